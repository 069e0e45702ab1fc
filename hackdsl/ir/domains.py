"""Parse the text of an input, var or arg value, and validate it against its domain."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple
from unicodedata import normalize

from hackdsl import limits
from hackdsl.diagnostics import InputError, Span, format_list, quote_text, suggest_spelling
from hackdsl.ir.types import NUMBER, POOL, TEXT, Type
from hackdsl.syntax.scalars import parse_boolean, parse_number
from hackdsl.values import Bag, Number, Pool, Record, Value, format_value, normalise_number

_QUOTED_PATTERN = r"""(?:"(?:[^"\\]|\\.)*"|'[^']*')"""
# A quotation mark opens text only at the start of an item, a field's name or a field's value.
_TOKEN_PATTERN = re.compile(rf"\s*{_QUOTED_PATTERN}|[][{{}},:]|[^][{{}},:]+")
_FIELD_PATTERN = re.compile(rf"({_QUOTED_PATTERN}|[^:]*)\s*:(.*)", re.DOTALL)
_PUNCTUATION_TRANSLATION = str.maketrans("- ‘’", "__''")
_ACCENT_PATTERN = re.compile("[\u0300-\u036f]")
_BARE_WORD_PATTERN = re.compile(r"\w([\w -]*\w)?")


class Domain(NamedTuple):
    name: str
    type: Type
    choices: tuple[Value, ...] | None = None
    range: tuple[Number, Number] | None = None
    step: Number | None = None
    is_nullable: bool = False

    def parse_value(self, text: str, span: Span | None) -> Value:
        """Parse and validate `text`. Raise InputError if it is invalid."""
        try:
            value = _parse_value(text.strip(), self.type, self.is_nullable)
        except _ParseError as error:
            raise self._make_error(text, span, error.hint) from None
        if value is not None and not self._is_allowed(value):
            raise self._make_error(text, span, None)
        return value

    def parse_fields(self, text: str, span: Span | None) -> dict[str, Value]:
        """Parse `text` as a subset of a record's fields. Raise InputError if it is invalid."""
        try:
            return _parse_fields(text.strip(), self.type)
        except _ParseError as error:
            raise self._make_error(text, span, error.hint) from None

    def _is_allowed(self, value: Value) -> bool:
        if self.choices is not None:
            return value in self.choices
        low, high = self.range or (0, 0)
        if self.range and not low <= value <= high:
            return False
        return not self.step or (value - low) % self.step == 0

    def describe(self) -> str:
        if self.choices is not None:
            return format_list(map(format_value, self.choices))
        if self.type.kind == "option":
            return format_list(sorted(self.type.names))
        if self.type.kind != "number":
            return self.type.describe()
        bounds = (
            f" from {format_value(self.range[0])} to {format_value(self.range[1])}"
            if self.range
            else ""
        )
        steps = f" in steps of {format_value(self.step)}" if self.step and self.step != 1 else ""
        return f"{'a whole number' if self.step == 1 else 'a number'}{bounds}{steps}"

    def _make_error(self, text: str, span: Span | None, hint: str | None) -> InputError:
        message = f"{quote_text(self.name)} must be {self.describe()}, not {quote_text(text)}"
        return InputError("bad-value", message, span, hint)


class _ParseError(Exception):
    def __init__(self, hint: str | None = None) -> None:
        self.hint = hint


def match_name(text: str, names: Iterable[str]) -> str | None:
    """Return the one of `names` that matches `text`, ignoring case, spaces, dashes and accents."""
    candidates = list(names)
    if text in candidates:
        return text
    normalisers = normalise_name, strip_accents
    return next(
        (
            name
            for normalise in normalisers
            for name in candidates
            if normalise(name) == normalise(text)
        ),
        None,
    )


def resolve_name(kind: str, text: str, names: Sequence[str], span: Span | None = None) -> str:
    name = match_name(text.strip(), names)
    if name is None:
        hint = suggest_spelling(text, names) or (f"choose {format_list(names)}" if names else None)
        raise InputError("unknown-name", f"no {kind} is called {quote_text(text)}", span, hint)
    return name


def normalise_name(name: str) -> str:
    return normalize("NFC", name.casefold()).translate(_PUNCTUATION_TRANSLATION)


def strip_accents(name: str) -> str:
    """Normalise `name` and remove its accents, which some keyboards cannot type."""
    return _ACCENT_PATTERN.sub("", normalize("NFD", normalise_name(name)))


def serialise_value(value: Value) -> str:
    """Serialise a runtime or Python `value` as text that `Domain.parse_value` accepts."""
    if isinstance(value, str) and (
        not _BARE_WORD_PATTERN.fullmatch(value) or value.lower() == "none"
    ):
        return _serialise_element(value)
    if isinstance(value, Bag):
        return value.format_label()
    if isinstance(value, Record):
        value = value.to_dict()
    if isinstance(value, dict):
        fields = (
            f"{serialise_value(key)}: {_serialise_element(field)}" for key, field in value.items()
        )
        return "{" + ", ".join(fields) + "}"
    if isinstance(value, tuple | list):
        return "[" + ", ".join(map(_serialise_element, value)) + "]"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def _serialise_element(value: Value) -> str:
    return (
        json.dumps(value, ensure_ascii=False) if isinstance(value, str) else serialise_value(value)
    )


def _parse_value(text: str, type: Type, is_nullable: bool = True) -> Value:
    if is_nullable and text.lower() == "none" and "none" not in type.names:
        return None
    match type.kind:
        case "number":
            return normalise_number(_require_parsed(parse_number(text)))
        case "truth":
            return _require_parsed(parse_boolean(text))
        case "text":
            limits.LENGTH.check(len(text := unquote_text(text)))
            return text
        case "option":
            return _parse_name(unquote_text(text), type.names)
        case "list" if type.item.is_wildcard:
            return tuple(_parse_untyped(element, 1) for element in _split_elements(text, "[]"))
        case "list":
            return tuple(
                _parse_element(element, type.item) for element in _split_elements(text, "[]")
            )
        case "pool":
            return Pool(
                sorted(
                    _parse_value(element, type.item, False)
                    for element in _split_elements(text, "[]")
                )
            )
        case "symbols":
            symbols = [] if text == "blank" else text.split("+")
            return Bag.from_bags(
                [(_parse_name(symbol.strip(), type.names), 1)] for symbol in symbols
            )
        case "record":
            return _parse_record(text, type)
    raise _ParseError("the rules never give it a value, so there is nothing to set")


def _parse_element(text: str, type: Type) -> Value:
    if type.kind == "number" and text.startswith("["):
        return sum(_parse_value(text, POOL))
    return _parse_value(text, type)


def _parse_untyped(text: str, depth: int) -> Value:
    """Parse an item of a list with no item type, inferring the type from `text`."""
    limits.YAML_DEPTH.check(depth)
    if text.startswith("["):
        return tuple(_parse_untyped(element, depth + 1) for element in _split_elements(text, "[]"))
    if text.startswith("{"):
        raise _ParseError("the rules never put a record in it")
    if text.lower() in ("true", "false"):
        return parse_boolean(text)
    return _parse_value(text, TEXT if parse_number(text) is None else NUMBER)


def _parse_fields(text: str, type: Type) -> dict[str, Value]:
    pairs = (
        _require_parsed(_FIELD_PATTERN.fullmatch(element)).groups()
        for element in _split_elements(text, "{}")
    )
    field_texts = {
        _parse_name(unquote_text(name.strip()), type.fields): field_text.strip()
        for name, field_text in pairs
    }
    return {
        name: _parse_element(field_texts[name], field_type)
        for name, field_type in type.components
        if name in field_texts
    }


def _parse_record(text: str, type: Type) -> Record:
    fields = _parse_fields(text, type)
    if len(fields) < len(type.components):
        raise _ParseError("write {" + format_list((f"{name}: …" for name in type.fields), "") + "}")
    return Record.from_fields(fields)


def _require_parsed(value: Value) -> Value:
    if value is None:
        raise _ParseError
    return value


def _parse_name(text: str, names: Iterable[str]) -> str:
    name = match_name(text, names)
    if name is None:
        raise _ParseError(suggest_spelling(text, names))
    return name


def unquote_text(text: str) -> str:
    if text.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(text))
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def _split_elements(text: str, brackets: str) -> list[str]:
    """Split `text` at top-level commas. The enclosing `brackets` are optional."""
    tokens = _TOKEN_PATTERN.findall(text)
    depths = list(accumulate((token in ("[", "{")) - (token in ("]", "}")) for token in tokens))
    # In `[1], [2]` the first bracket closes early, so the outer pair does not enclose the text.
    is_bracketed = text[:1] + text[-1:] == brackets and all(depths[:-1])
    token_depths = list(zip(tokens, depths, strict=True))
    elements: list[list[str]] = [[]]
    for token, depth in token_depths[1:-1] if is_bracketed else token_depths:
        if token == "," and depth == is_bracketed:
            elements.append([])
        else:
            elements[-1].append(token)
    limits.LENGTH.check(len(elements))
    return [joined for element in elements if (joined := "".join(element).strip())]
