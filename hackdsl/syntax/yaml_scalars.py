"""Scan YAML's quoted and block scalars."""

import re

from hackdsl.syntax.yaml_errors import YamlSyntaxError

_QUOTED = {
    "'": re.compile(r"'((?:[^']++|'{2})*+)'"),
    '"': re.compile(r'(?s)"((?:[^"\\]++|\\.)*+)"'),
}
_DOCUMENT_MARKER = re.compile(r"\n(?:---|\.\.\.)[ \t\n]")
_WHITESPACE = re.compile(r"[ \t\n]+")
_WHITESPACE_OR_ESCAPE = re.compile(
    r"(?s)[ \t\n]+|\\(?:\n[ \t\n]*|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)"
)
_ESCAPES = dict(
    zip('0abt\tnvfre "/\\N_LP', '\0\a\b\t\t\n\v\f\r\x1b "/\\\x85\xa0\u2028\u2029', strict=True)
)
_BLOCK_HEADER = re.compile(r"[|>](?:([1-9])[+-]?|[+-]([1-9])?)?[ \t]*(?:#[^\n\0]*)?")
_LEADING_BLANK_LINES = re.compile(r"[ \n]*")
_LINE = re.compile(r"\n( *)([^\n\0]*)")


def fold_whitespace(whitespace: str) -> str:
    """Return the text that `whitespace` stands for between two words of a scalar."""
    line_break_count = whitespace.count("\n")
    return whitespace if not line_break_count else "\n" * (line_break_count - 1) or " "


def scan_quoted_scalar(text: str, start: int) -> tuple[str, int]:
    """Return the value and the end offset of the quoted scalar at `start`."""
    match = _QUOTED[text[start]].match(text, start)
    if not match or ("\n" in match[1] and _DOCUMENT_MARKER.search(match[1])):
        raise YamlSyntaxError(start, start, "unclosed-quote")
    value = match[1]

    def decode_match(part: re.Match[str]) -> str:
        if part[0][0] != "\\":
            return fold_whitespace(part[0])
        escape = part[0][1:]
        if escape[0] == "\n":
            return "\n" * (escape.count("\n") - 1)
        if escape in _ESCAPES:
            return _ESCAPES[escape]
        code_point = int(escape[1:] or "-1", 16)
        if not 0 <= code_point <= 0x10FFFF or 0xD800 <= code_point <= 0xDFFF:
            raise YamlSyntaxError(start + 1 + part.start(), start, "escape")
        return chr(code_point)

    if text[start] == "'":
        value = value.replace("''", "'")
        value = _WHITESPACE.sub(decode_match, value) if "\n" in value else value
    elif "\\" in value or "\n" in value:
        value = _WHITESPACE_OR_ESCAPE.sub(decode_match, value)
    return value, match.end()


def scan_block_scalar(text: str, start: int, parent_indent: int) -> tuple[str, int]:
    """Return the value of the `|` or `>` scalar at `start`, and the offset of its last line's end.

    The value has no trailing line breaks, whatever its chomping indicator.
    """
    header = _BLOCK_HEADER.match(text, start)
    assert header
    end = header.end()
    if text[end] not in "\n\0":
        raise YamlSyntaxError(end, start, "character")
    if indicator := header[1] or header[2]:
        indent = max(parent_indent, 0) + int(indicator)
    else:
        blank_lines = _LEADING_BLANK_LINES.match(text, end)
        assert blank_lines
        indent = max(parent_indent + 1, 1, *map(len, blank_lines[0].split("\n")))
    parts: list[str] = []
    blank_line_count, can_fold = 0, False
    while (line := _LINE.match(text, end)) and (len(line[1]) >= indent or not line[2]):
        end = line.end()
        if not (content := line[0][indent + 1 :]):
            blank_line_count += 1
            continue
        is_foldable = text[start] == ">" and content[0] not in " \t"
        if can_fold and is_foldable:
            parts += "\n" * blank_line_count or " ", content
        else:
            parts += "\n" * (blank_line_count + bool(parts)), content
        blank_line_count, can_fold = 0, is_foldable
    return "".join(parts), end
