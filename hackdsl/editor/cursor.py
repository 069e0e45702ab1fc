"""Locate the cursor in a ruleset from its text alone, which is seldom valid YAML during an edit."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hackdsl.diagnostics import Source, Span
from hackdsl.model.schema import Schema, load_ruleset_schema

ANY_NAME = "*"

_NAME_VALUED_KEYS = frozenset(["extends", "ruleset", "pick", "like", "scene", "tactics"])
_QUOTED = r""""(?:[^"\\]|\\.)*+"|'[^']*+'"""
_KEY = re.compile(rf"""({_QUOTED}|[^\s#{{\["'](?:(?! #).)*?) *:(?:\s|$)""")
_INDENT = re.compile(r" *(?:- +)*")
_FLOW_TOKEN = re.compile(rf"{_QUOTED}|:\s|[{{}}\[\](),]")
_WITH_COMMENT = re.compile(rf"(?:{_QUOTED}|[^\"'])*?(?<!\S)#")


class Cursor(NamedTuple):
    offset: int
    keys: tuple[str, ...]  # Enclosing keys, outermost first. Keywords are lower case.
    schema_path: tuple[str, ...]  # `keys`, with ANY_NAME for each user-defined name.
    schema: Schema  # The schema of the last key's value.
    value: str | None  # The value's text before the cursor. None at a key.
    word: Span  # The word at the cursor, which may be empty.

    @property
    def scene(self) -> str | None:
        return self.keys[1] if self.schema_path[:2] == ("scenes", ANY_NAME) else None

    def is_at(self, *suffixes: str) -> bool:
        """Return whether `schema_path` ends with one of `suffixes`, such as `inputs * default`."""
        return f" {' '.join(self.schema_path)}".endswith(tuple(f" {suffix}" for suffix in suffixes))


def locate_cursor(source: Source, offset: int) -> Cursor | None:
    """Return the cursor at `offset`, or None inside a comment."""
    line_number, column = source.get_position(offset)
    line_prefix = source.get_line(line_number)[: column - 1]
    if _WITH_COMMENT.match(line_prefix):
        return None
    source_keys, value = _parse_block_context(source, line_number, line_prefix, offset)
    if value is not None:
        source_keys, value = _parse_flow_context(source, source_keys, value)
    keys, schema_path, schema = _resolve_schema(source, source_keys)
    if value is None and not _is_mapping_schema(schema):
        value = line_prefix.lstrip()
    elif value is not None and (shorthand_key := schema.get("x-shorthand")):
        keys, schema_path, schema = _resolve_schema(source, [*keys, shorthand_key])
    # A hyphen is the minus operator in an expression, and part of a name elsewhere.
    is_name = value is None or not _NAME_VALUED_KEYS.isdisjoint(schema_path[-1:])
    word_pattern = r"[\w./-]*" if is_name else r"\w*"
    length_before = _get_match_length(word_pattern, line_prefix[::-1])
    length_after = _get_match_length(word_pattern, source.get_line(line_number)[column - 1 :])
    return Cursor(
        offset,
        keys,
        schema_path,
        schema,
        value,
        Span(source, offset - length_before, offset + length_after),
    )


def _get_match_length(pattern: str, text: str) -> int:
    match = re.match(pattern, text)
    return match.end() if match else 0


def _parse_block_context(
    source: Source, line_number: int, line_prefix: str, offset: int
) -> tuple[list[str], str | None]:
    keys: list[str] = []
    for start, line in reversed(list(_iter_enclosing_lines(source, line_number, line_prefix))):
        indent = _get_match_length(_INDENT.pattern, line)
        key = _KEY.match(line, indent)
        is_cursor_line = start + len(line) == offset
        if key is None:
            is_item = "-" in line[:indent]
            is_value = is_item or not is_cursor_line or line.startswith("{", indent)
            return keys, source.text[start + indent : offset] if is_value else None
        keys.append(key[1].strip("\"'"))
        if is_cursor_line or re.match(r"\s*(?:&\S+\s*)?+[^\s#]", line[key.end() :]):
            return keys, source.text[start + key.end() : offset]
    return keys, None


def _iter_enclosing_lines(
    source: Source, line_number: int, line_prefix: str
) -> Iterator[tuple[int, str]]:
    """Yield (offset, text) for `line_prefix`, then for each less indented line above it."""
    yield source.line_starts[line_number - 1], line_prefix
    depth = _get_match_length(_INDENT.pattern, line_prefix)
    while depth and (line_number := line_number - 1):
        line = source.get_line(line_number)
        indent = _get_match_length(_INDENT.pattern, line)
        if indent < depth and line[indent:].strip()[:1] not in ("", "#"):
            depth = indent
            yield source.line_starts[line_number - 1], line


def _parse_flow_context(source: Source, keys: list[str], text: str) -> tuple[list[str], str | None]:
    """Extend `keys` through the flow mappings in `text`, and return them with the
    remaining value."""
    start, bracket_depth, mapping_depth, is_in_key = 0, 0, 0, False
    for token in _FLOW_TOKEN.finditer(text):
        delimiter, preceding_text = token[0][0], text[start : token.start()].strip()
        if (
            delimiter == "{"
            and not (bracket_depth or preceding_text or is_in_key)
            and _is_mapping_schema(_resolve_schema(source, keys)[2])
        ):
            start, mapping_depth, is_in_key = token.end(), mapping_depth + 1, True
        elif delimiter in "{[(":
            bracket_depth += 1
        elif bracket_depth:
            bracket_depth -= delimiter in ")]}"
        elif delimiter == ":" and is_in_key:
            keys, start, is_in_key = [*keys, preceding_text.strip("\"'")], token.end(), False
        elif delimiter in ",}" and mapping_depth:
            keys = keys if is_in_key else keys[:-1]
            start, mapping_depth, is_in_key = (
                token.end(),
                mapping_depth - (delimiter == "}"),
                delimiter == ",",
            )
    return keys, None if is_in_key else text[start:].lstrip()


def _is_mapping_schema(schema: Schema) -> bool:
    return "additionalProperties" in schema and schema.get("x-kind") != "cell"


def _resolve_schema(
    source: Source, source_keys: Sequence[str]
) -> tuple[tuple[str, ...], tuple[str, ...], Schema]:
    keys, schema_path, schema = [], [], load_ruleset_schema()
    for key in source_keys:
        if key.lower() in schema.get("items", {}).get("properties", ()):
            schema = schema["items"]  # An ordered rule of tactics, whose list item has no key.
        property_schema = schema.get("properties", {}).get(key.lower())
        keys.append(key.lower() if property_schema else key)
        schema_path.append(key.lower() if property_schema else ANY_NAME)
        if schema.get("x-kind") not in ("expression", "cell"):
            schema = property_schema or schema.get("additionalProperties") or {}
        if schema_path[-4:] == ["tables", ANY_NAME, "rows", ANY_NAME] and _is_step_table(
            source, keys[-3]
        ):
            schema = _resolve_schema(source, ["states", ANY_NAME, "cases", ANY_NAME])[2]
    return tuple(keys), tuple(schema_path), schema


def _is_step_table(source: Source, table: str) -> bool:
    matches = re.finditer(rf"(?m)^(?:tables *: *{{)? *{re.escape(table)} *:", source.text)
    return any(
        re.search(r"gives *: *steps", get_entry_span(source, match.start()).text)
        for match in matches
    )


def get_entry_span(source: Source, offset: int) -> Span:
    """Return the span of the line at `offset` and the lines indented under it."""
    start = source.line_starts[source.get_position(offset)[0] - 1]
    entry = re.compile(r"( *+).*(?:\n(?:\1 .*| *(?=\n)))*").match(source.text, start)
    return Span(source, start, entry.end() if entry else start)
