"""Load a ruleset and its transitive bases, in merge order."""

import re
from typing import NamedTuple

from hackdsl import limits
from hackdsl.diagnostics import HackdslError, Report, RulesetError, Source, Span, quote_text
from hackdsl.model.desugar import desugar, find_keyword_value, find_step_tables
from hackdsl.model.files import FileResolver
from hackdsl.model.references import check_requirement, check_version, read_reference
from hackdsl.syntax.nodes import InvalidNode, Mapping, Node, Scalar, Sequence
from hackdsl.syntax.scalars import parse_number
from hackdsl.syntax.yaml_reader import read_yaml

FORMAT_VERSION = 1

_VERSION_HINT = f"start the file with the line `hackdsl: {FORMAT_VERSION}`"


class RulesetFile(NamedTuple):
    source: Source
    tree: Mapping
    bases: dict[str, "RulesetFile"]  # Keyed by the name in `extends`.
    step_tables: frozenset[str]  # Includes inherited tables.

    def collect_ancestry(self, files: dict[Source, "RulesetFile"]) -> dict[Source, "RulesetFile"]:
        """Add this file to `files` after its bases, and return `files`."""
        if self.source not in files:
            for base in self.bases.values():
                base.collect_ancestry(files)
            files[self.source] = self
        return files


def collect_files(
    source: Source, resolver: FileResolver, report: Report
) -> list[RulesetFile] | None:
    """Return each file once, after its bases. Return None if any file cannot be read."""
    return _FileCollector(resolver, report).collect(source, read_yaml(source, report))


def collect_referenced_files(
    source: Source, reference: Span, resolver: FileResolver, report: Report
) -> list[RulesetFile] | None:
    """Like `collect_files`, for a `source` that another file names, and that may be no ruleset."""
    collector = _FileCollector(resolver, report)
    try:
        root = collector.read_ruleset(source, Scalar(reference, reference.text))
    except HackdslError as error:
        report.add(error.diagnostics[0]._replace(span=reference))
        return None
    return collector.collect(source, root)


class _FileCollector:
    def __init__(self, resolver: FileResolver, report: Report) -> None:
        self.files: dict[object, RulesetFile | None] = {}
        self._resolver = resolver
        self._report = report
        self._stack: list[object] = []

    def collect(self, source: Source, root: Node | None) -> list[RulesetFile] | None:
        if self.visit(source, self._resolver.get_identity(source), root) is None:
            return None
        return [file for file in self.files.values() if file]

    def visit(self, source: Source, identity: object, root: Node | None) -> RulesetFile | None:
        file = None
        if root and self._check_header(root):
            check_version(root, self._report)
            extends = find_keyword_value(root, "extends")
            items = extends.items if isinstance(extends, Sequence) else [extends]
            references = [*filter(None, (read_reference(item, self._report) for item in items))]
            names = [reference.name for reference in references]
            # Each base is merged over the previous one, so it adds one level of depth.
            limits.EXTENDS_DEPTH.check(len(names), names[-1].span if names else None)
            self._stack.append(identity)
            bases = {name.text: self._load_base(name, source) for name in names}
            self._stack.pop()
            loaded_bases = {name: base for name, base in bases.items() if base}
            for reference in references:
                if base := bases[reference.name.text]:
                    check_requirement(reference, base.tree, self._report)
            inherited = (base.step_tables for base in loaded_bases.values())
            step_tables = frozenset(find_step_tables(root)).union(*inherited)
            tree = desugar(root, self._report, step_tables)
            # Without its base, every inherited name would be reported as unknown.
            has_all_bases = len(loaded_bases) == len(bases)
            if (
                has_all_bases
                and isinstance(tree, Mapping)
                and not isinstance(tree.get("extends"), InvalidNode)
            ):
                file = RulesetFile(source, tree, loaded_bases, step_tables)
        self.files[identity] = file
        return file

    def _load_base(self, name: Scalar, referrer: Source) -> RulesetFile | None:
        try:
            limits.EXTENDS_DEPTH.check(len(self._stack))
            source = self._resolver.resolve(name.text, referrer)
            identity = self._resolver.get_identity(source)
            if identity in self._stack:
                message = f"{quote_text(name.text)} ends up extending itself"
                raise RulesetError("cycle", message, hint="remove one `extends`")
            if identity in self.files:
                return self.files[identity]
            root = self.read_ruleset(source, name)
        except HackdslError as error:
            self._report.add(error.diagnostics[0]._replace(span=name.span))
            return None
        return self.visit(source, identity, root)

    def read_ruleset(self, source: Source, name: Scalar) -> Node | None:
        """Parse `source`. Diagnostics, which quote its contents, are reported only if it is a
        ruleset.
        """
        parse_report = Report()
        root = read_yaml(source, parse_report)
        if not (
            find_keyword_value(root, "hackdsl")
            if root
            else re.search(r"(?im)^hackdsl:[^\S\n]*\d", source.text)
        ):
            message = f"{quote_text(name.text)} is not a ruleset: it has no `hackdsl:` line"
            raise RulesetError("not-a-ruleset", message)
        self._report.extend(parse_report)
        return root

    def _check_header(self, root: Node) -> bool:
        start = Span(root.span.source, root.span.start, root.span.start)
        if not isinstance(root, Mapping) or not root.entries:
            message = "this is not a ruleset" if root.span.text else "this file is empty"
            self._report.add_error("not-a-ruleset", start, message, _VERSION_HINT)
            return False
        version = find_keyword_value(root, "hackdsl")
        number = parse_number(version.text) if isinstance(version, Scalar) else None
        if version is None:
            self._report.add_error("missing-word", start, "`hackdsl` is missing", _VERSION_HINT)
        elif number is not None and number > FORMAT_VERSION:
            message = f"this file is for a newer hackdsl: this one reads format {FORMAT_VERSION}"
            self._report.add_error("format-version", version.span, message, "upgrade hackdsl")
            return False
        elif number != FORMAT_VERSION:
            message = "this is not a version of the format"
            self._report.add_error("format-version", version.span, message, _VERSION_HINT)
        return True
