"""Read a reference to another ruleset, and check the version that it requires."""

from typing import TYPE_CHECKING, NamedTuple

from hackdsl import limits
from hackdsl.diagnostics import Report, quote_text
from hackdsl.model.desugar import find_keyword_value
from hackdsl.syntax.nodes import Mapping, Node, Scalar, is_blank

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet
    from packaging.version import Version


class Reference(NamedTuple):
    """`NAME`, or `{ruleset: NAME, version: REQUIREMENT}`."""

    name: Scalar
    requirement: Scalar | None


def read_reference(node: Node | None, report: Report) -> Reference | None:
    """Return None if `node` names no ruleset. The schema reports any wrong shape."""
    if not isinstance(node, Mapping):
        return Reference(node, None) if isinstance(node, Scalar) and not is_blank(node) else None
    name, requirement = (_find_text(node, keyword) for keyword in ("ruleset", "version"))
    if name is None and node.entries:
        hint = "write `{ruleset: NAME, version: '>=1.2,<2'}`"
        report.add_error("missing-word", node.span, "this reference has no `ruleset`", hint)
    return Reference(name, requirement) if name else None


def check_version(root: Node, report: Report) -> "Version | None":
    """Return the `version` of the ruleset `root`, and report it if it is invalid."""
    if (scalar := _find_text(root, "version")) is None:
        return None
    from packaging.version import InvalidVersion, Version

    limits.VERSION_LENGTH.check(len(scalar.text), scalar.span)
    try:
        return Version(scalar.text)
    except InvalidVersion:
        message = f"`version` is numbers with dots between them, not {quote_text(scalar.text)}"
        report.add_error("bad-value", scalar.span, message, "write it as in `1.2` or `1.2.3`")
        return None


def check_requirement(reference: Reference, root: Node, report: Report) -> None:
    """Report an error unless the ruleset `root` has a version that `reference` accepts."""
    name, requirement = reference
    if requirement is None or (specifiers := _parse_requirement(requirement, report)) is None:
        return
    expected = f"this needs version {quote_text(requirement.text)} of {quote_text(name.text)}"
    if (stated := _find_text(root, "version")) is None:
        message = f"{expected}, but {root.span.source.name} states no `version`"
        hint = "add `version:` to that file, or remove this requirement"
    else:
        version = check_version(root, Report())
        if version is None or specifiers.contains(version, prereleases=True):
            return
        message = f"{expected}, but it is {stated.text} ({stated.span.format_location()})"
        hint = f"use a version that fits, or check your rules against {stated.text} and allow it"
    report.add_error("wrong-version", requirement.span, message, hint)


def _parse_requirement(requirement: Scalar, report: Report) -> "SpecifierSet | None":
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    text = requirement.text.strip()
    limits.VERSION_LENGTH.check(len(text), requirement.span)
    if requirement.style == "split":
        return None  # The missing quotes are reported with the schema's errors.
    try:
        # A bare `1.2` accepts 1.2 and each 1.2.x.
        return SpecifierSet(f"=={text.removesuffix('.*')}.*" if text[:1].isdigit() else text)
    except InvalidSpecifier:
        message = f"{quote_text(text)} is not a range of versions"
        hint = 'write one version, as in `1.2`, or comparisons, as in `">=1.2,<2"`'
        report.add_error("bad-value", requirement.span, message, hint)
        return None


def _find_text(node: Node, keyword: str) -> Scalar | None:
    value = find_keyword_value(node, keyword)
    return value if isinstance(value, Scalar) and not is_blank(value) else None
