"""Parse YAML by recursive descent, into nodes that keep their raw text and source span.

The YAML libraries that report positions are either several times slower than this, or compiled
and unavailable under Pyodide. A ruleset must be read alike everywhere, so none is used.
"""

import re
import sys
from collections.abc import Callable
from typing import NamedTuple

from hackdsl import limits
from hackdsl.diagnostics import HackdslError, Report, RulesetError, Source, Span, quote_text
from hackdsl.syntax import yaml_errors
from hackdsl.syntax.nodes import InvalidNode, Mapping, Node, Scalar, Sequence, Style
from hackdsl.syntax.yaml_errors import QUOTE_HINT, YamlSyntaxError
from hackdsl.syntax.yaml_mappings import populate_mapping
from hackdsl.syntax.yaml_scalars import fold_whitespace, scan_block_scalar, scan_quoted_scalar

# The parser ends the text with NUL, which `check_characters` forbids within it.
_BLANKS = " \t\n\0"
# Values of `_Parser._indent` for a token that does not start a line, and for a document's end.
_SAME_LINE, _DOCUMENT_END = sys.maxsize, -1


def _compile_plain_patterns(terminators: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Return the patterns of the first line of a plain scalar, and of a later line."""
    word, colon = rf"[^ \t\n\0:{terminators}]", r":(?![ \t\n\0])"
    next_word = rf"(?=(?!#){word}|{colon})"
    line = rf"{word}*(?:(?:[ \t]+{next_word}|{colon}){word}*)*"
    first = r"""(?![ \t\n\0,\[\]{}#&*!|>'"%@`]|[-?:][ \t\n\0])"""
    return re.compile(first + line), re.compile(rf"[ \t]*{next_word}({line})")


_BLOCK_PLAIN = _compile_plain_patterns("")
_FLOW_PLAIN = _compile_plain_patterns(r",\[\]{}")
# The commonest entry, in one match: a plain key, its colon, and any plain value on that line.
_BLOCK_ENTRY = re.compile(
    r"({0})[ \t]*(:)(?=[ \t\n\0])(?:[ \t]+({0}))?".format(_BLOCK_PLAIN[0].pattern)
)
_SEPARATION = re.compile(r"[ \t\n]*(?:#[^\n\0]*[ \t\n]*)*")
_DOCUMENT_MARKER = re.compile(r"(?:---|\.\.\.)[ \t\n\0]")
_DIRECTIVE = re.compile(r"%(?:TAG[ \t]+(\S+)[ \t]+([^\s\0]+)|YAML[ \t])[^\n\0]*")
_ANCHOR_NAME = re.compile(r"[0-9A-Za-z_-]++(?=[ \t\n\0?:,\]}%@`])|[^ \t\n\0,\[\]{}]+")
_TAG = re.compile(r"!<([^>\s]*)>|(!(?:[\w-]*!)?)([^ \t\n\0,\]}]*)")
_STRING_TAG = "tag:yaml.org,2002:str"


def read_yaml(source: Source, report: Report) -> Node | None:
    """Return the single document in `source`, or None after adding an error to `report`."""
    parse_report = Report()
    try:
        limits.RULESET_BYTES.check(len(source.text), Span(source, 0, 0))
        yaml_errors.check_characters(source)
        root = _Parser(source, parse_report).parse_stream()
    except YamlSyntaxError as error:
        report.add(yaml_errors.translate_yaml_error(source, error).diagnostics[0])
    except HackdslError as error:
        report.add(error.diagnostics[0])
    else:
        report.extend(parse_report)
        return root
    return None


class _Properties(NamedTuple):
    """The anchor and the tag before a node."""

    start: int
    end: int
    anchor: str | None
    tag: str | None


class _AnchoredNode(NamedTuple):
    """A node, and its size with its aliases expanded."""

    node: Node
    node_count: int
    character_count: int
    height: int


class _Parser:
    """Each `_parse` method starts at a token, and leaves `_offset` at the next one."""

    def __init__(self, source: Source, report: Report) -> None:
        self._source = source
        self._report = report
        self._text = source.text + "\0"
        self._offset = 0
        self._indent = 0  # The column of the token at `_offset`, if it starts a line.
        self._flow_starts: list[int] = []  # The offsets of the open brackets.
        self._depth = self._max_depth = 0
        self._node_count = self._character_count = 0
        self._anchors: dict[str, _AnchoredNode] = {}
        self._unused_anchors: dict[str, Span] = {}
        self._tag_prefixes = {"!!": "tag:yaml.org,2002:"}

    def parse_stream(self) -> Node:
        text, documents = self._text, []
        self._advance(0)
        while text[self._offset] != "\0":
            if self._indent == _DOCUMENT_END:
                self._advance(self._offset + 3)
            elif self._indent == 0 and (directive := _DIRECTIVE.match(text, self._offset)):
                self._tag_prefixes[directive[1]] = directive[2]
                self._advance(directive.end())
            else:
                documents.append(self._parse_block_node(-1, self._offset, is_compact=True))
                if self._indent != _DOCUMENT_END and not _DIRECTIVE.match(text, self._offset):
                    raise self._make_error("indentation")
        documents = [document for document in documents if document.span.text]
        if len(documents) > 1:
            message = "a second document starts here, and a file holds only one"
            hint = "remove the `---` line above, or move the rest to a file of its own"
            raise RulesetError("yaml-syntax", message, documents[1].span, hint)
        for name, span in self._unused_anchors.items():
            message = (
                f"YAML takes {quote_text('&' + name)} as a label, and leaves it out of the text"
            )
            self._report.add_warning("needs-quotes", span, message, QUOTE_HINT)
        return documents[0] if documents else Mapping(Span(self._source, 0, 0), {})

    def _advance(self, end: int) -> None:
        """Move to the first token at or after the offset `end`."""
        text = self._text
        self._offset = offset = _SEPARATION.match(text, end).end()  # type: ignore[union-attr]
        line_start = text.rfind("\n", end, offset) + 1
        if text[offset] == "\0":
            self._indent = _DOCUMENT_END
        elif end and not line_start:
            self._indent = _SAME_LINE
        elif offset == line_start:
            self._indent = _DOCUMENT_END if _DOCUMENT_MARKER.match(text, offset) else 0
        else:
            # A tab cannot indent a block, so it is the next token, which no rule accepts.
            if (tab := text.find("\t", line_start, offset)) >= 0 and not self._flow_starts:
                self._offset = offset = tab
            self._indent = offset - line_start

    def _is_at_indicator(self, indicators: str) -> bool:
        return self._text[self._offset] in indicators and self._text[self._offset + 1] in _BLANKS

    def _make_error(self, kind: yaml_errors.ErrorKind) -> YamlSyntaxError:
        if self._flow_starts:
            return YamlSyntaxError(self._offset, self._flow_starts[-1], "flow")
        return YamlSyntaxError(self._offset, self._offset, kind)

    def _parse_block_node(
        self, parent_indent: int, empty_offset: int, is_compact: bool, is_value: bool = False
    ) -> Node:
        """Parse a child of the collection at the column `parent_indent`.

        If `is_compact`, a block collection may start in mid-line, as after `- `. If `is_value`, a
        sequence may start at `parent_indent`. An omitted node is located at `empty_offset`.
        """
        text = self._text
        outer_properties: list[_Properties] = []
        while text[self._offset] in "&!" and not self._is_block_ended(parent_indent, is_value):
            start, indent = self._offset, self._indent
            properties = self._scan_properties()
            if self._indent == _SAME_LINE:  # They belong to the first key, if this is a mapping.
                self._offset, self._indent = start, indent
                break
            if len(outer_properties) == 2:
                raise self._make_error("indentation")
            outer_properties.append(properties)
        if not outer_properties:
            return self._parse_block_content(parent_indent, empty_offset, is_compact, is_value)
        first, last = outer_properties[0], outer_properties[-1]
        return self._parse_with_properties(
            _Properties(first.start, last.end, first.anchor or last.anchor, first.tag or last.tag),
            lambda: self._parse_block_content(parent_indent, last.end, False, is_value),
        )

    def _is_block_ended(self, parent_indent: int, is_value: bool) -> bool:
        if self._indent != parent_indent or parent_indent < 0:
            return self._indent <= parent_indent
        return not (self._text[self._offset] in "|>" or (is_value and self._is_at_indicator("-")))

    def _parse_block_content(
        self, parent_indent: int, empty_offset: int, is_compact: bool, is_value: bool
    ) -> Node:
        start, column = self._offset, self._indent
        if column <= parent_indent and self._is_block_ended(parent_indent, is_value):
            return self._make_empty_scalar(empty_offset)
        if column == _SAME_LINE and is_compact:
            column = start - self._text.rfind("\n", 0, start) - 1
        if column != _SAME_LINE:
            if self._is_at_indicator("-"):
                return self._parse_block_sequence(column)
            if _BLOCK_ENTRY.match(self._text, start) or self._is_at_indicator("?"):
                return self._parse_block_mapping(column, start, None)
        node = self._parse_inline_node(parent_indent)
        if self._indent != _SAME_LINE or not self._is_at_indicator(":"):
            return node
        if column == _SAME_LINE or self._has_line_break_since(start):
            raise self._make_error("misplaced-colon")
        return self._parse_block_mapping(column, start, node)

    def _has_line_break_since(self, start: int) -> bool:
        return self._text.find("\n", start, self._offset) >= 0

    def _parse_block_sequence(self, column: int) -> Node:
        start, items = self._offset, list[Node]()
        self._enter_collection(start)
        while not items or (self._indent == column and self._is_at_indicator("-")):
            self._advance(end := self._offset + 1)
            items.append(self._parse_block_node(column, end, is_compact=True))
        return Sequence(self._leave_block(column, start, items[-1]), items)

    def _parse_block_mapping(self, column: int, start: int, key: Node | None) -> Node:
        """Parse the mapping at `start`, of which `key` has been parsed, if it is not None."""
        text = self._text
        pairs: list[tuple[Node, Node]] = []
        self._enter_collection(start)
        while key is not None or not pairs or self._indent == column:
            if key is not None:
                end = self._offset + 1
            elif entry := _BLOCK_ENTRY.match(text, self._offset):
                key, end = self._make_scalar(*entry.span(1), entry[1]), entry.end(2)
                if entry[3]:
                    value = self._parse_plain_scalar(*entry.span(3), column)
                    if self._indent == _SAME_LINE:
                        raise self._make_error("misplaced-colon")
                    pairs.append((key, value))
                    key = None
                    continue
            elif self._is_at_indicator("?"):
                pairs.append(self._parse_explicit_entry(column))
                continue
            else:
                key = self._parse_implicit_key(column)
                continue
            self._advance(end)
            pairs.append((key, self._parse_block_node(column, end, False, is_value=True)))
            key = None
        mapping = Mapping(self._leave_block(column, start, pairs[-1][1]), {})
        return populate_mapping(mapping, pairs, self._report)

    def _parse_implicit_key(self, column: int) -> Node:
        start = self._offset
        key = self._parse_inline_node(column)
        if not self._is_at_indicator(":") or self._has_line_break_since(start):
            raise YamlSyntaxError(self._offset, start, "missing-colon")
        return key

    def _parse_explicit_entry(self, column: int) -> tuple[Node, Node]:
        """Parse `? KEY`, and `: VALUE` if it follows."""
        self._advance(end := self._offset + 1)
        key = self._parse_block_node(column, end, True, is_value=True)
        if self._indent != column or not self._is_at_indicator(":"):
            return key, self._make_empty_scalar(self._offset)
        self._advance(end := self._offset + 1)
        return key, self._parse_block_node(column, end, True, is_value=True)

    def _leave_block(self, column: int, start: int, last_child: Node) -> Span:
        if self._indent > column:
            raise self._make_error("indentation")
        self._depth -= 1
        return Span(self._source, start, max(last_child.span.end, start))

    def _parse_inline_node(self, parent_indent: int) -> Node:
        """Parse any node but a block collection."""
        text, start = self._text, self._offset
        if match := (_FLOW_PLAIN if self._flow_starts else _BLOCK_PLAIN)[0].match(text, start):
            return self._parse_plain_scalar(start, match.end(), parent_indent)
        character = text[start]
        if character in "[{":
            return self._parse_flow_collection()
        if character in "'\"":
            value, end = scan_quoted_scalar(text, start)
            self._advance(end)
            return self._make_scalar(start, end, value, "single" if character == "'" else "double")
        if character in "|>" and not self._flow_starts:
            return self._parse_block_scalar(parent_indent)
        if character == "*":
            return self._parse_alias()
        if character in "&!":
            properties = self._scan_properties()
            if text[self._offset] in "&!*":
                raise self._make_error("indentation")
            is_empty = self._is_at_indicator(":") or (
                text[self._offset] in ",]}" if self._flow_starts else self._indent != _SAME_LINE
            )
            return self._parse_with_properties(
                properties,
                lambda: (
                    self._make_empty_scalar(properties.end)
                    if is_empty
                    else self._parse_inline_node(parent_indent)
                ),
            )
        raise self._make_error("character" if character in "%@`\t" else "indentation")

    def _parse_plain_scalar(self, start: int, end: int, parent_indent: int) -> Node:
        """Parse the plain scalar whose first line is from `start` to `end`."""
        text = self._text
        parts = [text[start:end]]
        self._advance(end)
        while parent_indent < self._indent < _SAME_LINE and "#" not in text[end : self._offset]:
            line = (_FLOW_PLAIN if self._flow_starts else _BLOCK_PLAIN)[1].match(text, self._offset)
            if not line:
                break
            parts += fold_whitespace(text[end : self._offset]), line[1]
            self._advance(end := line.end())
        return self._make_scalar(start, end, "".join(parts))

    def _parse_block_scalar(self, parent_indent: int) -> Node:
        start = self._offset
        value, end = scan_block_scalar(self._text, start, parent_indent)
        self._advance(end)
        span = Span(self._source, start, min(end + 1, len(self._source.text)))
        if not value and span.text[1:2].isdigit():
            message = f"YAML takes {quote_text(span.text[:2])} as the start of a block of text"
            self._report.add_error("needs-quotes", span, message, QUOTE_HINT)
            return InvalidNode(span)
        return self._make_scalar(start, span.end, value, "block")

    def _parse_flow_collection(self) -> Node:
        text, start = self._text, self._offset
        closer = "]" if text[start] == "[" else "}"
        items: list[Node] = []
        pairs: list[tuple[Node, Node]] = []
        self._enter_collection(start)
        self._flow_starts.append(start)
        self._advance(start + 1)
        while text[self._offset] != closer:
            entry_start = self._offset
            key, value = self._parse_flow_entry(closer == "}")
            if closer == "}":
                pairs.append((key, value or self._make_empty_scalar(self._offset)))
            elif value is None:
                items.append(key)
            else:
                pair = Mapping(Span(self._source, entry_start, self._offset), {}, True)
                items.append(populate_mapping(pair, [(key, value)], self._report))
            if text[self._offset] == ",":
                self._advance(self._offset + 1)
            elif text[self._offset] != closer:
                raise self._make_error("flow")
        self._flow_starts.pop()
        self._depth -= 1
        span = Span(self._source, start, self._offset + 1)
        self._advance(span.end)
        if closer == "]":
            return Sequence(span, items, True)
        return populate_mapping(Mapping(span, {}, True), pairs, self._report)

    def _parse_flow_entry(self, is_in_mapping: bool) -> tuple[Node, Node | None]:
        """Parse `KEY: VALUE`, or a single node, for which the value is None."""
        text, start = self._text, self._offset
        if self._indent == _DOCUMENT_END:
            raise self._make_error("flow")
        if is_explicit := text[start] == "?":
            self._advance(start + 1)
        if (is_explicit and text[self._offset] in ",:]}") or (
            text[start] == ":" and (is_in_mapping or self._is_at_indicator(":"))
        ):
            key: Node = self._make_empty_scalar(start + is_explicit)
        else:
            key = self._parse_inline_node(-1)
        if text[self._offset] != ":":
            return key, self._make_empty_scalar(self._offset) if is_explicit else None
        if not is_explicit and self._has_line_break_since(start):
            raise self._make_error("flow")
        self._advance(end := self._offset + 1)
        if text[self._offset] in ",]}":
            return key, self._make_empty_scalar(end)
        return key, self._parse_inline_node(-1)

    def _scan_properties(self) -> _Properties:
        start = end = self._offset
        anchor = tag = None
        while end == start or self._indent == _SAME_LINE or self._flow_starts:
            if self._text[self._offset] == "&" and anchor is None:
                anchor, end = self._scan_anchor_name()
            elif tag is None and (match := _TAG.match(self._text, self._offset)):
                tag = match[1] or f"{self._tag_prefixes.get(match[2], '!')}{match[3]}"
                end = match.end()
            else:
                break
            self._advance(end)
        return _Properties(start, end, anchor, tag)

    def _scan_anchor_name(self) -> tuple[str, int]:
        if not (match := _ANCHOR_NAME.match(self._text, self._offset + 1)):
            raise YamlSyntaxError(self._offset + 1, self._offset, "character")
        return match[0], match.end()

    def _parse_with_properties(self, properties: _Properties, parse: Callable[[], Node]) -> Node:
        node_count, character_count = self._node_count, self._character_count
        outer_max_depth, self._max_depth = self._max_depth, self._depth
        node = parse()
        span = node.span._replace(start=properties.start)
        if properties.anchor and isinstance(node, Scalar) and node.style == "plain":
            self._unused_anchors[properties.anchor] = span
        if properties.tag not in (None, _STRING_TAG):
            message = "YAML takes a `!` at the start as a tag, and leaves it out"
            hint = f"{QUOTE_HINT}; in an expression, write `not`"
            self._report.add_error("needs-quotes", span, message, hint)
            node = InvalidNode(node.span) if isinstance(node, Scalar) else node
        if properties.anchor:
            self._anchors[properties.anchor] = _AnchoredNode(
                node,
                self._node_count - node_count,
                self._character_count - character_count,
                self._max_depth - self._depth,
            )
        self._max_depth = max(self._max_depth, outer_max_depth)
        return node

    def _parse_alias(self) -> Node:
        name, end = self._scan_anchor_name()
        span = Span(self._source, self._offset, end)
        if name not in self._anchors:
            message = "YAML takes a `*` at the start as a copy of a label, and there is none above"
            raise RulesetError("needs-quotes", message, span, QUOTE_HINT)
        node, node_count, character_count, height = self._anchors[name]
        self._unused_anchors.pop(name, None)
        self._node_count += node_count
        self._character_count += character_count
        self._check_size(span, height)
        self._advance(end)
        return node

    def _make_empty_scalar(self, offset: int) -> Node:
        return self._make_scalar(offset, offset, "")

    def _make_scalar(self, start: int, end: int, text: str, style: Style = "plain") -> Node:
        span = Span(self._source, start, end)
        self._node_count += 1
        self._character_count += len(text)
        if self._node_count > limits.YAML_NODES.maximum:
            raise limits.YAML_NODES.make_error(span)
        return Scalar(span, text, style)

    def _enter_collection(self, start: int) -> None:
        self._node_count += 1
        self._depth += 1
        if self._depth > self._max_depth or self._node_count > limits.YAML_NODES.maximum:
            self._check_size(Span(self._source, start, start + 1), 0)

    def _check_size(self, span: Span, height: int) -> None:
        self._max_depth = max(self._max_depth, self._depth + height)
        limits.RULESET_BYTES.check(self._character_count, span)
        limits.YAML_NODES.check(self._node_count, span)
        limits.YAML_DEPTH.check(self._max_depth, span)
