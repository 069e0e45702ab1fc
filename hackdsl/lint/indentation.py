"""Suggest the correct indentation of a line by trying it one level in or out.

A misindented line can fail YAML parsing, schema validation or name resolution, so no single stage
can diagnose it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from hackdsl.diagnostics import Diagnostic, Report, Source, Span, quote_text
from hackdsl.encounters.compiled_ruleset import check_with_subgames
from hackdsl.lint.checks.misindented_keywords import find_misindented_keywords
from hackdsl.model.files import FileResolver
from hackdsl.model.loading import load_document
from hackdsl.model.schema import get_format_keywords
from hackdsl.model.schema_errors import correct_keyword
from hackdsl.syntax.nodes import Node, get_entries

_KEY_PATTERN = re.compile(r""" *("[^"]*"|'[^']*'|[^\s#\-"'\[{][^:#]*):(?=\s|$)""")
_LAYOUT_ERROR_CODES = (
    "yaml-syntax",
    "unknown-word",
    "wrong-shape",
    "missing-word",
    "missing-value",
    "bad-name",
)
# These bound the cost for a large ruleset.
_MAX_LINES = 2_000
_MAX_CHARACTERS_READ = 300_000


class _Line(NamedTuple):
    line_index: int
    indent: int
    key: str | None  # "-" for a list item.
    opens_block: bool  # Nothing follows its colon, or it is a list item that begins a mapping.


class _Reindent(NamedTuple):
    lines: Sequence[_Line]
    shift: int


def add_indentation_hint(
    errors: list[Diagnostic], source: Source, library: FileResolver
) -> list[Diagnostic]:
    """If reindenting a line fixes some `errors`, add a hint to one and drop the others it fixes."""
    candidates = [error for error in errors if _is_indentation_candidate(error, source)]
    primary_error = min(
        candidates, key=lambda error: error.code not in _LAYOUT_ERROR_CODES, default=None
    )
    if primary_error is None or primary_error.span is None or source.text.count("\n") > _MAX_LINES:
        return errors
    layout = _Layout(primary_error.span.source.text, source.name, library)
    error_line_index = primary_error.span.line - 1
    line_indexes = {
        error_line_index,
        *(error.span.line - 1 for error in candidates[:2] if error.span),
    }
    other_errors = {_get_error_key(error) for error in errors if error is not primary_error}
    fixes = list(_find_fixes(layout, line_indexes, other_errors, source.name, library))
    best_fix = min(fixes, key=lambda fix: len(fix[1]), default=None)
    if hint := layout.suggest_section(error_line_index, best_fix[0] if best_fix else None):
        return [error._replace(hint=hint) if error is primary_error else error for error in errors]
    if best_fix is None:
        return errors
    first_line, remaining_errors = best_fix[0].lines[0], best_fix[1]
    # A line between two levels, such as a `go` among the actions, may be valid at either.
    fixes_by_shift = {
        reindent.shift: reindent
        for reindent, fix_errors in fixes[::-1]
        if (reindent.lines[0], fix_errors) == (first_line, remaining_errors)
    }
    hinted_error = _describe_fix(primary_error, primary_error.span, layout, fixes_by_shift)
    return [
        hinted_error if error is primary_error else error
        for error in errors
        if error is primary_error or _get_error_key(error) in remaining_errors
    ]


def _describe_fix(
    error: Diagnostic, span: Span, layout: "_Layout", fixes_by_shift: dict[int, _Reindent]
) -> Diagnostic:
    """Return `error` with the fixes as its hint, at the line that they move."""
    reindents = [fixes_by_shift[shift] for shift in sorted(fixes_by_shift, reverse=True)]
    # Reindents to the same parent differ only in style.
    by_parent = {layout.find_parent(reindent): reindent for reindent in reindents}
    line = reindents[0].lines[0]
    key, line_number = line.key or "", line.line_index + 1
    advice = "; ".join(map(layout.format_hint, by_parent.values()))
    hint = f"{quote_text(key)} on line {line_number}: {advice}"
    if (error.hint or "").startswith("did you mean"):
        hint += f". If not, {error.hint}"
    if span.line == line_number:
        return error._replace(hint=hint)
    start = span.source.line_starts[line.line_index] + line.indent
    message = f"this line's indentation does not fit with line {span.line}"
    return error._replace(
        message=message if error.code == "yaml-syntax" else f"{message}: {error.message}",
        span=Span(span.source, start, start + len(key)),
        hint=hint,
    )


def _is_indentation_candidate(error: Diagnostic, source: Source) -> bool:
    if error.span is None or error.span.source.name != source.name or error.severity != "error":
        return False
    if error.code == "yaml-syntax":
        return True
    line = _parse_line(0, error.span.source.get_line(error.span.line))
    is_keyword = (line.key or "").lower() in get_format_keywords()
    if error.code not in _LAYOUT_ERROR_CODES:
        return is_keyword and error.span.text == line.key
    return (
        is_keyword or line.opens_block or not correct_keyword(line.key or "", get_format_keywords())
    )


def _get_error_key(error: Diagnostic) -> object:
    return error.code, error.message, error.span and error.span.line


def _find_fixes(
    layout: "_Layout",
    error_line_indexes: set[int],
    other_errors: set[object],
    name: str,
    library: FileResolver,
) -> Iterator[tuple[_Reindent, set[object]]]:
    """Yield each reindent that leaves only `other_errors`, with those left, most likely first."""
    reindents = {
        reindent for index in error_line_indexes for reindent in layout.iter_reindents(index)
    }
    candidates = sorted(
        (layout.rank(reindent), len(reindent.lines), reindent) for reindent in reindents
    )
    worst_rank, characters_read = layout.rank(None), 0
    for rank, _, reindent in candidates:
        if rank > worst_rank or characters_read > _MAX_CHARACTERS_READ:
            return
        report, text = Report(), layout.apply_reindent(reindent)
        document = load_document(Source(name, text), library, report)
        characters_read += (
            sum(len(file["text"]) for file in document.bundle["files"]) if document else len(text)
        )
        if (
            document is None
            or not {_get_error_key(error) for error in report.errors} <= other_errors
        ):
            continue
        check_with_subgames(document, report)
        remaining_errors = {_get_error_key(error) for error in report.errors}
        if remaining_errors <= other_errors and not any(find_misindented_keywords(document)):
            worst_rank = worst_rank if remaining_errors else rank
            yield reindent, remaining_errors


class _Layout:
    """The indentation structure of a text that may not be valid YAML."""

    def __init__(self, text: str, name: str, library: FileResolver) -> None:
        self._texts = text.split("\n")
        self._lines = [
            _parse_line(index, line_text)
            for index, line_text in enumerate(self._texts)
            if _has_content(line_text)
        ]
        indent_counts = Counter(
            line.indent - parent.indent
            for parent, line in _iter_parent_child_pairs(self._lines)
            if parent
        )
        self._indent_width = indent_counts.most_common(1)[0][0] if indent_counts else 2
        self._inherited_paths = _load_inherited_paths(text, name, library)

    def iter_reindents(self, error_line_index: int) -> Iterator[_Reindent]:
        """Yield reindents of lines near the error: alone, with descendants, and with siblings."""
        lines = self._lines
        before = [line for line in lines if line.line_index <= error_line_index]
        if not before:
            return
        after = lines[len(before) :]
        next_block = after[len(_take_indented_lines(after, before[-1].indent + 1)) :]
        nearby_lines = {
            *_get_ancestor_chain(before),
            *_get_ancestor_chain(before[:-1]),
            *after[:1],
            *next_block[:1],
        }
        for index in map(lines.index, _get_ancestor_chain(before)[:-1]):
            nearby_lines.update(lines[max(index - 1, 0) : index + 2])
        for line in (candidate for candidate in nearby_lines if candidate.key):
            start = lines.index(line)
            block = [line, *_take_indented_lines(lines[start + 1 :], line.indent + 1)]
            extents = {
                len(candidate): candidate
                for candidate in ([line], block, _take_indented_lines(lines[start:], line.indent))
            }
            for shift in self._list_shifts(line):
                yield from (_Reindent(tuple(extent), shift) for extent in extents.values())

    def _list_shifts(self, line: _Line) -> set[int]:
        """Return the shifts of `line` to its adjacent levels, and to each inherited parent."""
        width, misalignment = self._indent_width, line.indent % self._indent_width
        shifts = {-misalignment, width - misalignment} if misalignment else {-width, width}
        ancestors = _get_ancestor_chain(self._lines[: self._lines.index(line)])
        for depth, parent in enumerate(ancestors, 1):
            if _get_path([*ancestors[:depth], line]) in self._inherited_paths:
                shifts |= {parent.indent + step - line.indent for step in (width, 2)}
        return {shift for shift in shifts if shift and line.indent + shift >= 0}

    def _shift_lines(self, reindent: _Reindent | None) -> list[_Line]:
        shifts = {line.line_index: reindent.shift for line in reindent.lines} if reindent else {}
        return [
            line._replace(indent=line.indent + shifts.get(line.line_index, 0))
            for line in self._lines
        ]

    def rank(self, reindent: _Reindent | None) -> tuple[int, int]:
        """Return a sort key for `reindent`: most inherited keys first, then fewest anomalies."""
        pairs = list(_iter_parent_child_pairs(self._shift_lines(reindent)))
        chains: dict[_Line | None, list[_Line]] = {None: []}
        for parent, line in pairs if self._inherited_paths else ():
            chains[line] = [*chains[parent], line]
        anomaly_counts = (
            sum(_is_anomalous(parent, line, width) for parent, line in pairs if line.key)
            for width in {self._indent_width, 2}
        )
        inherited_count = sum(
            _get_path(chain) in self._inherited_paths for chain in chains.values()
        )
        return -inherited_count, min(anomaly_counts)

    def suggest_section(self, line_index: int, reindent: _Reindent | None) -> str | None:
        """Return a hint if a top-level key is inherited from a section that `reindent` misses."""
        line = _parse_line(line_index, self._texts[line_index])
        [key] = _get_path([line])
        sections = [path[0] for path in self._inherited_paths if path[1:] == (key,)]
        if line.indent or key in get_format_keywords() or not sections:
            return None
        if reindent and self.rank(reindent)[0] < self.rank(None)[0]:
            return None
        return (
            f"the inherited {quote_text(line.key or '')} is under `{min(sections)}:`, "
            "so put it below that line, indented"
        )

    def find_parent(self, reindent: _Reindent) -> _Line | None:
        """Return the parent of the first line of `reindent`, once that has moved."""
        lines = self._shift_lines(reindent)[: self._lines.index(reindent.lines[0]) + 1]
        return [None, *_get_ancestor_chain(lines)][-2]

    def apply_reindent(self, reindent: _Reindent) -> str:
        texts = list(self._texts)
        for line in reindent.lines:
            texts[line.line_index] = " " * (line.indent + reindent.shift) + texts[
                line.line_index
            ].lstrip(" ")
        return "\n".join(texts)

    def format_hint(self, reindent: _Reindent) -> str:
        first_line, width = reindent.lines[0], abs(reindent.shift)
        parent = self.find_parent(reindent)
        location = f"under {quote_text(parent.key or '-')}" if parent else "at the top level"
        target_text = (
            "it"
            if len(reindent.lines) == 1
            else f"lines {first_line.line_index + 1}-{reindent.lines[-1].line_index + 1} by"
        )
        shift_text = (
            f"{width} space{'s' * (width > 1)} to the {'right' if reindent.shift > 0 else 'left'}"
        )
        return f"if it belongs {location}, move {target_text} {shift_text}"


def _is_anomalous(parent: _Line | None, line: _Line, indent_width: int) -> bool:
    """Return whether `line` is not one level inside a block, or is a section among names."""
    if parent is None:
        return line.indent > 0
    if parent.key in ("let", "set") and line.opens_block and line.key in get_format_keywords():
        return True
    if (parent.key, line.key) == ("states", "outcomes"):
        return True
    return not parent.opens_block or line.indent != parent.indent + indent_width


def _load_inherited_paths(text: str, name: str, library: FileResolver) -> set[tuple[str, ...]]:
    """Return the key paths of the rulesets that `text` extends."""
    extends = re.search(r"(?m)^extends *:(?:.*\S.*|.*(?:\n *- .*)*)", text)
    header = f"hackdsl: 1\n{extends[0]}\n" if extends else None
    base = load_document(Source(name, header), library, Report()) if header else None
    return set(map(_normalise_path, _iter_key_paths(base.merged, ()))) if base else set()


def _iter_key_paths(node: Node, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for key, value, _ in get_entries(node):
        yield (*path, key.text)
        yield from _iter_key_paths(value, (*path, key.text))


def _get_path(chain: Sequence[_Line]) -> tuple[str, ...]:
    return _normalise_path([(line.key or "-").strip("\"'") for line in chain])


def _normalise_path(keys: Sequence[str]) -> tuple[str, ...]:
    """Drop the scene from `keys`, because a scene also inherits the top-level rules."""
    path = tuple(key.casefold() for key in keys)
    return path[2:] if path[:1] == ("scenes",) and len(path) > 2 else path


def _has_content(text: str) -> bool:
    return text.strip()[:1] not in ("", "#")


def _parse_line(index: int, text: str) -> _Line:
    indent = len(text) - len(text.lstrip(" "))
    if text.startswith("- ", indent):
        return _Line(index, indent, "-", bool(_KEY_PATTERN.match(text, indent + 2)))
    match = _KEY_PATTERN.match(text)
    opens_block = match is not None and not _has_content(text[match.end() :])
    return _Line(index, indent, match[1] if match else None, opens_block)


def _take_indented_lines(lines: Sequence[_Line], min_indent: int) -> list[_Line]:
    return list(takewhile(lambda line: line.indent >= min_indent, lines))


def _iter_parent_child_pairs(lines: Sequence[_Line]) -> Iterator[tuple[_Line | None, _Line]]:
    """Yield (parent, line) for each of `lines`. The parent is None at the top level."""
    ancestors: list[_Line] = []
    for line in lines:
        while ancestors and ancestors[-1].indent >= line.indent:
            ancestors.pop()
        yield ancestors[-1] if ancestors else None, line
        ancestors.append(line)


def _get_ancestor_chain(lines: Sequence[_Line]) -> list[_Line]:
    """Return the last of `lines` and its ancestors, outermost first."""
    ancestors: list[_Line] = []
    for line in reversed(lines):
        if not ancestors or line.indent < ancestors[0].indent:
            ancestors.insert(0, line)
    return ancestors
