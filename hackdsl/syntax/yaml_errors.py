"""Translate YAML errors into diagnostics for users who do not know YAML."""

import re
from collections.abc import Iterable
from typing import Literal, TypeAlias

from hackdsl.diagnostics import Report, RulesetError, Source, Span, quote_text
from hackdsl.syntax.nodes import Scalar

QUOTE_HINT = "put the whole value in quotes"

# Characters that YAML forbids, or treats as line breaks where editors do not.
_CONTROL_CHARACTER = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]"
)
_WIDE_SPACES = "\xa0\u2002\u2003\u2009\u202f\u3000"
_KEY_AND_VALUE = r"""[ -]*+(?:(?:"[^"]*"|'[^']*'|[^"'#\[{][^:]*): +)?(?P<value>.*)"""
_MAX_SUGGESTION_LENGTH = 100


ErrorKind: TypeAlias = Literal[
    "character",
    "escape",
    "flow",
    "indentation",
    "misplaced-colon",
    "missing-colon",
    "unclosed-quote",
]


class YamlSyntaxError(Exception):
    """An unexpected token at `offset`, in the construct that starts at `context_offset`."""

    def __init__(self, offset: int, context_offset: int, kind: ErrorKind) -> None:
        self.kind = kind
        self.offset = offset
        self.context_offset = context_offset


def check_characters(source: Source) -> None:
    if match := _CONTROL_CHARACTER.search(source.text):
        message = f"there is an invisible character here (U+{ord(match[0]):04X})"
        raise RulesetError("yaml-syntax", message, Span(source, *match.span()), "delete it")


def check_indent(key: Scalar) -> None:
    if key.style == "plain" and key.text and key.text[0] in _WIDE_SPACES:
        raise _make_wide_space_error(key.span._replace(end=key.span.start + 1))


def report_duplicate(key: Scalar, first: Scalar, report: Report) -> None:
    message = (
        f"{quote_text(key.text)} is written twice, on lines {first.span.line} and {key.span.line}"
    )
    report.add_error("duplicate-key", key.span, message, "rename one, or join them")


def deduplicate_names(names: Iterable[Scalar], report: Report) -> dict[str, Scalar]:
    """Return the first occurrence of each of `names`, and report the duplicates."""
    unique_names: dict[str, Scalar] = {}
    for name in names:
        if (first := unique_names.setdefault(name.text, name)) is not name:
            report_duplicate(name, first, report)
    return unique_names


def translate_yaml_error(source: Source, error: YamlSyntaxError) -> RulesetError:
    kind, offset, context_offset = error.kind, error.offset, error.context_offset
    problem_span, context_span = (
        Span(source, offset, offset + 1),
        Span(source, context_offset, context_offset + 1),
    )
    line, line_start = source.get_line(problem_span.line), offset - problem_span.column + 1

    if tab := re.match(r" *(\t)|[^\t]*:(\t)", line):
        span = Span(source, line_start + tab.end() - 1, line_start + tab.end())
        return RulesetError("yaml-syntax", "YAML does not allow a tab here", span, "use spaces")
    # YAML detects a missing space after a colon only on the next line.
    previous_line_start = source.line_starts[max(problem_span.line - 2, 0)]
    wide_space = re.compile(f"(?m)(?:^ *|:)([{_WIDE_SPACES}])")
    if wide_space_match := wide_space.search(
        source.text, previous_line_start, line_start + len(line)
    ):
        return _make_wide_space_error(Span(source, *wide_space_match.span(1)))
    if line.startswith("```"):
        return RulesetError(
            "yaml-syntax", "this line is Markdown, not YAML", problem_span, "delete it"
        )
    if kind == "escape":
        return _make_escape_error(problem_span)
    if kind == "unclosed-quote":
        return RulesetError("yaml-syntax", "this quote is never closed", context_span)
    is_one_line = context_span.line == problem_span.line
    in_entry = ": " in source.text[context_offset:offset] and source.text[offset - 1] not in "]}"
    if kind == "flow" and problem_span.text in ("[", "{") and (in_entry or not is_one_line):
        message = "between brackets, YAML cannot read a value with brackets of its own"
        hint = f"{QUOTE_HINT}, or write one entry to a line without the outer brackets"
        return RulesetError("needs-quotes", message, problem_span, hint)
    if kind == "flow" and not is_one_line:
        hint = f"close it; if it is part of a text, {QUOTE_HINT}"
        return RulesetError("yaml-syntax", "this bracket is never closed", context_span, hint)
    if kind == "missing-colon":
        return _make_missing_colon_error(context_span)
    if quoting_error := _diagnose_unquoted_value(source, line, line_start, offset):
        return quoting_error
    previous_line = source.text[previous_line_start:line_start].removesuffix("\n")
    if kind == "misplaced-colon" and (name := re.fullmatch(r" *(\w+(?::\S.*)?)", previous_line)):
        return _make_missing_colon_error(
            Span(source, line_start - 1 - len(name[1]), line_start - 1)
        )
    if kind in ("indentation", "misplaced-colon"):
        hint = "line it up with the lines it belongs with, and check the line above for a `: `"
        return RulesetError(
            "yaml-syntax", "this line does not fit with those above", problem_span, hint
        )
    found = quote_text(problem_span.text) if problem_span.text.strip() else "the end of the line"
    message = f"this is not valid YAML: {found} is unexpected here"
    return RulesetError("yaml-syntax", message, problem_span, f"if it is text, {QUOTE_HINT}")


def _make_escape_error(span: Span) -> RulesetError:
    message = "between double quotes, a backslash starts a special character"
    return RulesetError("yaml-syntax", message, span, "use single quotes, or write `\\\\`")


def _diagnose_unquoted_value(
    source: Source, line: str, line_start: int, offset: int
) -> RulesetError | None:
    """Return an error if the value on `line` would be valid YAML when quoted."""
    match = re.match(_KEY_AND_VALUE, line.rstrip())
    if not match or not (value := match["value"]):
        return None
    span = Span(source, line_start + match.start("value"), line_start + match.end())
    if offset < span.start:
        return None
    if value[0] in "{[\"'*&!|>%@`,?" or value.startswith("- "):
        message = f"YAML gives a meaning of its own to the `{value[0]}` that starts this"
    elif ": " in value or (
        value.endswith(":") and match.start("value") > len(line) - len(line.lstrip(" -"))
    ):
        message = "YAML takes the colon in this text as the end of a name"
    else:
        return None
    hint = QUOTE_HINT
    if value[0] in "{[" and ": " in value:
        hint = "write one entry to a line without the brackets, or quote the values inside them"
    elif len(value) <= _MAX_SUGGESTION_LENGTH:
        escaped = value.replace("'", "''")
        hint += f": '{escaped}'" if '"' in value or "\\" in value else f': "{value}"'
    return RulesetError("needs-quotes", message, span, hint)


def _make_missing_colon_error(span: Span) -> RulesetError:
    hint = "write `name: value`, with a space after the colon"
    return RulesetError("yaml-syntax", "this line has no `: ` after its name", span, hint)


def _make_wide_space_error(span: Span) -> RulesetError:
    message = f"this looks like a space, but is not one (U+{ord(span.text):04X})"
    return RulesetError("yaml-syntax", message, span, "retype it with the space bar")
