"""The abstract syntax tree of expressions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from hackdsl.diagnostics import Span
from hackdsl.dice.spec import ModifierKind
from hackdsl.values import Number

# Omitting the generated `__eq__` and `__repr__` cuts these classes' import time to a fifth.


@dataclass(slots=True, eq=False, repr=False)
class Expr:
    span: Span


@dataclass(slots=True, eq=False, repr=False)
class Invalid(Expr):
    """Placeholder for an expression whose error has been reported."""


@dataclass(slots=True, eq=False, repr=False)
class Literal(Expr):
    value: Number | bool | str | None


@dataclass(slots=True, eq=False, repr=False)
class Name(Expr):
    name: str


@dataclass(slots=True, eq=False, repr=False)
class Group(Expr):
    """Parentheses, preserved because `(5d10) > 7` is unambiguous and `5d10 > 7` is not."""

    inner: Expr


@dataclass(slots=True, eq=False, repr=False)
class Unary(Expr):
    operator: str  # - not
    operand: Expr


@dataclass(slots=True, eq=False, repr=False)
class Binary(Expr):
    operator: str  # + - * / % == != < <= > >= and or in .. and "not in"
    left: Expr
    right: Expr


@dataclass(slots=True, eq=False, repr=False)
class Conditional(Expr):
    test: Expr
    then: Expr
    otherwise: Expr


@dataclass(slots=True, eq=False, repr=False)
class Call(Expr):
    callee: Name
    args: tuple[Expr, ...]


@dataclass(slots=True, eq=False, repr=False)
class Index(Expr):
    target: Expr
    index: Expr


@dataclass(slots=True, eq=False, repr=False)
class Field(Expr):
    target: Expr
    field: Name


@dataclass(slots=True, eq=False, repr=False)
class ListOf(Expr):
    items: tuple[Expr, ...]


@dataclass(slots=True, eq=False, repr=False)
class RecordOf(Expr):
    fields: dict[str, Expr]


class Clause(NamedTuple):
    """`for name in source if test`."""

    name: Name
    source: Expr
    test: Expr | None


@dataclass(slots=True, eq=False, repr=False)
class Comprehension(Expr):
    item: Expr
    clauses: tuple[Clause, ...]


class RollModifier(NamedTuple):
    kind: ModifierKind
    amount: Expr | None  # None for an explosion with no condition, or if `faces` is set.
    comparison: str
    faces: tuple[int, ...] = ()


@dataclass(slots=True, eq=False, repr=False)
class Roll(Expr):
    number: Expr
    # An expression (`d6`, `d(n)`), "F" or "%". None if `die_name` is set (`d[spark]`).
    sides: Expr | str | None
    die_name: Name | None
    modifiers: tuple[RollModifier, ...]


@dataclass(slots=True, eq=False, repr=False)
class Template(Expr):
    """Text with `{expression}` placeholders."""

    parts: tuple[str | Expr, ...]


def walk(node: object, should_visit: Callable[[Expr], bool] | None = None) -> Iterator[Expr]:
    """Yield every expression in `node`, a tree or a definition that contains trees, in pre-order.

    A subtree whose root `should_visit` rejects is skipped.
    """
    stack = [node]
    while stack:
        node = stack.pop()
        if isinstance(node, Expr):
            if should_visit is None or should_visit(node):
                yield node
                field_names: tuple[str, ...] = node.__match_args__[1:]  # Excludes `span`.
                stack += [getattr(node, name) for name in reversed(field_names)]
        elif isinstance(node, dict):
            stack += reversed(node.values())
        elif isinstance(node, (tuple, list)) and not isinstance(node, Span):
            stack += reversed(node)


def strip_groups(expr: Expr) -> Expr:
    while isinstance(expr, Group):
        expr = expr.inner
    return expr
