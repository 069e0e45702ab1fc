"""The types of expressions, and their join."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hackdsl.diagnostics import format_list


class Type(NamedTuple):
    kind: str
    names: frozenset[str] = frozenset()  # The possible options, or the possible symbols.
    components: tuple[tuple[str, "Type"], ...] = ()  # A record's fields, or a list's one item type.

    @property
    def item(self) -> "Type":
        """The element type when iterated."""
        if self.kind == "list":
            return self.components[0][1]
        return NUMBER if self.kind == "pool" else self

    @property
    def fields(self) -> dict[str, "Type"]:
        return dict(self.components)

    @property
    def is_wildcard(self) -> bool:
        """Whether it is compatible with any type: `none`, or the type of an error term."""
        return self.kind in ("none", "unknown")

    @property
    def depth(self) -> int:
        return 1 + max((component.depth for _, component in self.components), default=0)

    def describe(self) -> str:
        if self.kind == "option":
            return f"an option ({format_list(sorted(self.names))})"
        if self.kind == "record":
            return f"a record of {format_list(self.fields, 'and')}"
        return _DESCRIPTIONS[self.kind]


NUMBER = Type("number")
BOOLEAN = Type("truth")
TEXT = Type("text")
POOL = Type("pool")
NONE = Type("none")
UNKNOWN = Type("unknown")

_DESCRIPTIONS = {
    "number": "a number",
    "truth": "true or false",
    "text": "text",
    "option": "an option",
    "pool": "a pool of dice",
    "symbols": "a roll of symbol dice",
    "list": "a list",
    "record": "a record",
    "none": "none",
    "unknown": "a value",
}


def describe_kind(kind: str) -> str:
    return _DESCRIPTIONS[kind]


def make_option_type(names: Iterable[str]) -> Type:
    return Type("option", frozenset(names))


def make_list_type(item: Type) -> Type:
    return Type("list", components=(("", item),))


ANY_LIST = make_list_type(NONE)


def make_record_type(fields: Mapping[str, Type]) -> Type:
    return Type("record", components=tuple(fields.items()))


def join_types(first: Type, second: Type) -> Type | None:
    """Return the least upper bound of `first` and `second`, or None if there is none."""
    if first is second or second.kind == "none" or first.kind == "unknown":
        return first
    if first.kind == "none" or second.kind == "unknown":
        return second
    if first.kind != second.kind:
        kinds = {first.kind, second.kind}
        if kinds == {"number", "pool"}:
            return NUMBER
        return TEXT if kinds == {"option", "text"} else None
    if not first.components and not second.components:
        return (
            first if second.names <= first.names else Type(first.kind, first.names | second.names)
        )
    second_fields = second.fields
    if first.fields.keys() != second_fields.keys():
        return None
    components = {
        name: join_types(component, second_fields[name]) for name, component in first.components
    }
    joined = tuple((name, component) for name, component in components.items() if component)
    return Type(first.kind, components=joined) if len(joined) == len(components) else None
