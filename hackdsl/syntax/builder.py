"""Convert a parse tree to an abstract syntax tree."""

import re
from typing import Any

from hackdsl import limits
from hackdsl.diagnostics import RulesetError, Span, quote_text
from hackdsl.syntax import rolls, tree
from hackdsl.syntax.grammar import ParseTree
from hackdsl.syntax.scalars import parse_number_literal
from hackdsl.syntax.tokens import Locate, Token
from hackdsl.syntax.tree import Expr, Name

_ASCII_OPERATORS = {"−": "-", "–": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="}
_CONSTANTS = {"true": True, "false": False, "none": None}
_ESCAPE = r"""\\([\\"'n])"""


class AstBuilder:
    """Each `build_<rule>` method takes the rule's span, then its children, including
    punctuation."""

    def __init__(self, locate: Locate) -> None:
        self._locate = locate

    def build(self, parsed: ParseTree) -> Any:
        children = [
            child if type(child) is Token else self.build(child) for child in parsed.children
        ]
        return getattr(self, f"build_{parsed.rule}")(
            self._locate(parsed.start, parsed.end), *children
        )

    def build_number(self, span: Span, token: Token) -> Expr:
        return tree.Literal(span, parse_number_literal(token.text, span))

    def build_string(self, span: Span, token: Token) -> Expr:
        text = token.text[1:-1]
        if "\\" in text:
            text = re.sub(_ESCAPE, lambda escape: escape[1].replace("n", "\n"), text)
        return tree.Literal(span, text)

    def build_name(self, span: Span, token: Token) -> Expr:
        return Name(span, token.text)

    def build_constant(self, span: Span, token: Token) -> Expr:
        return tree.Literal(span, _CONSTANTS[token.text.lower()])

    def build_group(self, span: Span, _open: Token, inner: Expr, _close: Token) -> Expr:
        return tree.Group(span, inner)

    def build_unary(self, span: Span, operator: Token, operand: Expr) -> Expr:
        if operator.text == "+":
            return operand
        return tree.Unary(span, _ASCII_OPERATORS.get(operator.text, operator.text), operand)

    def build_binary(self, span: Span, left: Expr, operator: Token, right: Expr) -> Expr:
        return tree.Binary(span, _ASCII_OPERATORS.get(operator.text, operator.text), left, right)

    def build_not_in(self, span: Span, left: Expr, _not: Token, _in: Token, right: Expr) -> Expr:
        return tree.Binary(span, "not in", left, right)

    def build_conditional(
        self, span: Span, then: Expr, _if: Token, test: Expr, _else: Token, otherwise: Expr
    ) -> Expr:
        return tree.Conditional(span, test, then, otherwise)

    def build_index(
        self, span: Span, target: Expr, _open: Token, index: Expr, _close: Token
    ) -> Expr:
        return tree.Index(span, target, index)

    def build_field(self, span: Span, target: Expr, _dot: Token, field: Name) -> Expr:
        return tree.Field(span, target, field)

    def build_call(self, span: Span, callee: Name, *children: Any) -> Expr:
        return tree.Call(span, callee, _strip_punctuation(children))

    def build_list_of(self, span: Span, *children: Any) -> Expr:
        return tree.ListOf(span, _strip_punctuation(children))

    def build_bracketed(
        self, span: Span, _open: Token, comprehension: tree.Comprehension, _close: Token
    ) -> Expr:
        return tree.Comprehension(span, comprehension.item, comprehension.clauses)

    def build_record(self, span: Span, *children: Any) -> Expr:
        fields = {}
        for key, value in _strip_punctuation(children):
            name = key.name if isinstance(key, Name) else key.value
            if name in fields:
                raise RulesetError(
                    "duplicate-key", f"{quote_text(name)} is written twice", key.span
                )
            fields[name] = value
        return tree.RecordOf(span, fields)

    def build_pair(self, _: Span, key: Expr, _colon: Token, value: Expr) -> tuple[Expr, Expr]:
        return key, value

    def build_comprehension(self, span: Span, item: Expr, *clauses: tree.Clause) -> Expr:
        # Each clause is a nested loop, so it adds one level of depth.
        limits.EXPRESSION_DEPTH.check(len(clauses), span)
        return tree.Comprehension(span, item, clauses)

    def build_clause(
        self, _: Span, _for: Token, name: Name, _in: Token, source: Expr, *test: Any
    ) -> tree.Clause:
        return tree.Clause(name, source, test[1] if test else None)

    def build_die(self, _: Span, token: Token, *sides: Any) -> rolls.Sides:
        return (_wrap_in_group(sides[0]), None) if sides else rolls.parse_sides(token, self._locate)

    def build_roll(self, span: Span, *children: Any) -> Expr:
        return rolls.build_unmodified_roll(
            span, children[0] if len(children) > 1 else None, children[-1]
        )

    def build_modified(self, span: Span, roll: tree.Roll, token: Token, *amount: Any) -> Expr:
        return rolls.parse_modifier(
            span, roll, token, _wrap_in_group(amount[0]) if amount else None, self._locate
        )


def _wrap_in_group(inner: Expr) -> Expr:
    """Preserve parentheses in a roll: `d(666)` is unambiguous and `d666` is not."""
    return tree.Group(inner.span, inner)


def _strip_punctuation(children: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return `children` without the brackets and commas."""
    return children[1:-1:2]
