"""Write YAML with ruamel.yaml's emitter, such that `read_yaml` returns each scalar's text."""

import io
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from ruamel.yaml import YAML, events
from ruamel.yaml.emitter import RoundTripEmitter
from ruamel.yaml.error import CommentMark
from ruamel.yaml.tokens import CommentToken

from hackdsl.syntax.yaml_mappings import NULLS

# None is written as `null`, and every string as itself: `1` is not quoted.
YamlValue: TypeAlias = "str | Sequence[YamlValue] | Mapping[str, YamlValue] | Decorated | None"

_INDENT = 2


class Decorated(NamedTuple):
    """A value with comments or a layout."""

    value: YamlValue
    comment: str = ""  # At the end of its first line.
    lines_above: Sequence[str] = ()  # Comments above its key. An empty one is a blank line.
    is_flow: bool = False


class _Emitter(RoundTripEmitter):
    def choose_scalar_style(self) -> Any:
        # Prefer double quotes, in which an apostrophe needs no escape.
        return '"' if self.event.style or super().choose_scalar_style() else ""


def format_yaml(value: YamlValue) -> str:
    yaml, stream = YAML(pure=True), io.StringIO()
    yaml.Emitter, yaml.width = _Emitter, sys.maxsize
    yaml.indent(mapping=_INDENT, sequence=2 * _INDENT, offset=_INDENT)
    start = events.StreamStartEvent(), events.DocumentStartEvent(explicit=False)
    end = events.DocumentEndEvent(explicit=False), events.StreamEndEvent()
    yaml.emit([*start, *_iter_events(value, 0), *end], stream)
    # The library leaves some invisible characters as they are. All are within double quotes.
    return re.sub(r"[^\n -~]", _escape_invisible_character, stream.getvalue())


def _escape_invisible_character(match: re.Match[str]) -> str:
    return match[0] if match[0].isprintable() else f"\\U{ord(match[0]):08x}"


def _iter_events(item: YamlValue, column: int) -> Iterator[Any]:
    value, text, _, is_flow = item if isinstance(item, Decorated) else (item, "", (), False)
    comment = [CommentToken(f" # {text}\n", CommentMark(0)), None] if text else None
    if value is None:
        yield events.ScalarEvent(None, None, (True, True, True), "null", comment=comment)
    elif isinstance(value, str):
        yield _make_scalar_event(value, comment)
    elif isinstance(value, Mapping):
        is_flow = is_flow or not value
        yield events.MappingStartEvent(
            None, None, True, flow_style=is_flow, comment=None if is_flow else comment
        )
        for key, child in value.items():
            lines = child.lines_above if isinstance(child, Decorated) else ()
            tokens = [
                CommentToken(f"# {line}\n" if line else "\n", CommentMark(column if line else 0))
                for line in lines
            ]
            yield _make_scalar_event(key, [None, tokens] if tokens else None)
            yield from _iter_events(child, column + _INDENT)
        yield events.MappingEndEvent(comment=comment if is_flow else None)
    else:
        is_flow = is_flow or not value
        yield events.SequenceStartEvent(
            None, None, True, flow_style=is_flow, comment=None if is_flow else comment
        )
        for child in value:
            yield from _iter_events(child, column + 2 * _INDENT)
        yield events.SequenceEndEvent(comment=comment if is_flow else None)


def _make_scalar_event(text: str, comment: object) -> Any:
    can_be_plain = text.isprintable() and text not in (*NULLS, "<<", "")
    style = None if can_be_plain else '"'
    return events.ScalarEvent(None, None, (True, True, True), text, style=style, comment=comment)
