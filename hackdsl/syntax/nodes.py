"""YAML nodes. Scalars keep their raw text, and every node has a source span."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from hackdsl.diagnostics import Span
from hackdsl.syntax.ranges import Ranges

# "flow" is the source text of a `[...]` or `{...}`. "split" is an unquoted scalar split by a comma.
Style: TypeAlias = Literal["plain", "single", "double", "block", "flow", "split"]


@dataclass(slots=True, eq=False)
class Node:
    span: Span


@dataclass(slots=True, eq=False)
class Scalar(Node):
    text: str
    style: Style = "plain"


@dataclass(slots=True, eq=False)
class Sequence(Node):
    items: list[Node]
    flow: bool = False


class Entry(NamedTuple):
    key: Scalar
    value: Node
    ranges: Ranges = ()  # The numbers that a table row covers.


@dataclass(slots=True, eq=False)
class Mapping(Node):
    entries: dict[str, Entry]
    flow: bool = False
    has_bare_key: bool = False  # The first key has no colon, as in `{name}`.
    merge_strategy: str | None = None  # The schema's `x-merge`, if it is not the default.

    def get(self, key: str) -> Node | None:
        entry = self.entries.get(key)
        return entry.value if entry else None

    def omit_keys(self, *keys: str) -> "Mapping":
        filtered_entries = {key: entry for key, entry in self.entries.items() if key not in keys}
        return Mapping(self.span, filtered_entries)


@dataclass(slots=True, eq=False)
class Removal(Node):
    """An explicit `null` or `~` as the value of a key."""


@dataclass(slots=True, eq=False)
class InvalidNode(Node):
    """Placeholder for a value whose error has been reported."""


def is_blank(node: Node) -> bool:
    """Return whether `node` is an omitted value, as after `sealed:`."""
    return isinstance(node, Scalar) and node.style == "plain" and not node.text


def get_scalars(node: Node | None) -> list[Scalar]:
    """Return the scalar items of `node`. A single scalar is treated as a one-item list."""
    items = node.items if isinstance(node, Sequence) else [node]
    return [item for item in items if isinstance(item, Scalar)]


def get_entries(node: Node | None) -> list[Entry]:
    return list(node.entries.values()) if isinstance(node, Mapping) else []


def find_node(node: Node | None, *path: str) -> Node | None:
    for key in path:
        node = node.get(key) if isinstance(node, Mapping) else None
    return node
