"""Parse an expression with an LALR(1) parser."""

import re
from functools import lru_cache, partial
from typing import Any

from hackdsl import limits
from hackdsl.diagnostics import BudgetError, Diagnostic, HackdslError, Report, Source, Span
from hackdsl.limits import Budget
from hackdsl.syntax.builder import AstBuilder
from hackdsl.syntax.grammar import ParseTree, load_parse_tables
from hackdsl.syntax.syntax_errors import make_syntax_error
from hackdsl.syntax.tokens import END, Locate, Token, get_lexer
from hackdsl.syntax.tree import Expr, Invalid

# A token costs about twice as much time as other units of `limits.RULE_PARTS`.
_WORK_PER_TOKEN = 2
_MAX_CACHED_LENGTH = 120


def parse_expression(
    text: str, locate: Locate, report: Report, depth: int = 0, budget: Budget | None = None
) -> Expr:
    """Parse `text`, or add a diagnostic to `report` and return `Invalid`.

    `depth` is the enclosing nesting depth. Raises BudgetError if `budget`, which the ruleset
    shares, is exhausted.
    """
    try:
        limits.LENGTH.check(len(text))
        parse_tree = _build_parse_tree(text, locate, budget)
        limits.EXPRESSION_DEPTH.check(depth + parse_tree.depth)
        expr: Expr = AstBuilder(locate).build(parse_tree)
        return expr
    except BudgetError as error:
        raise error.attach_span(locate(0, len(text))) from None
    except HackdslError as error:
        full_span = locate(0, len(text))
        diagnostic = error.attach_span(full_span).diagnostics[0]
        report.add(
            _diagnose_foreign_notation(text, locate) or diagnostic
            if diagnostic.code == "syntax"
            else diagnostic
        )
        return Invalid(full_span)


def parse_source(source: Source, report: Report) -> Expr:
    """Parse all of `source` as one expression."""
    return parse_expression(source.text, partial(Span, source), report)


def _diagnose_foreign_notation(text: str, locate: Locate) -> Diagnostic | None:
    """Return a diagnostic if `text` is in another dice roller's notation."""
    from hackdsl.syntax.foreign_dice import translate_foreign_dice

    try:
        translated = translate_foreign_dice(text, locate)
    except HackdslError as error:
        return error.diagnostics[0]
    if translated == text.strip() or not re.search("d[0-9F%(]", translated):
        return None
    try:
        _build_parse_tree(translated, locate, None)
    except HackdslError:
        return None
    message = "this is the notation of another dice roller"
    return Diagnostic("syntax", message, locate(0, len(text)), f"write `{translated}`")


def _build_parse_tree(text: str, locate: Locate, budget: Budget | None) -> ParseTree:
    parse_tree, tokens = (_run_parser_cached if len(text) <= _MAX_CACHED_LENGTH else _run_parser)(
        text
    )
    if budget:
        budget.charge_work(_WORK_PER_TOKEN * len(tokens))
    if parse_tree is None:
        raise make_syntax_error(text, tokens[-1], tokens[:-1], locate)
    return parse_tree


def _run_parser(text: str) -> tuple[ParseTree | None, list[Token]]:
    """Return the parse tree and the tokens consumed.

    If the tree is None, the last token was rejected.
    """
    actions, productions, start_state, accept_state, *_ = load_parse_tables()
    read_token = get_lexer().read_token
    tokens: list[Token] = []
    states = [start_state]
    values: list[Any] = []  # A token, a tree, or the children of a rule that is inlined.
    while True:
        token = read_token(text, tokens[-1].end if tokens else 0, actions[states[-1]])
        tokens.append(token)
        while (action := actions[states[-1]].get(token.type)) is not None and action < 0:
            nonterminal, length, rule, is_transparent = productions[~action]
            if length > 1 or not is_transparent:
                children = _flatten_children(values[-length:])
                values[-length:] = [children if rule[0] == "_" else ParseTree(rule, children)]
            states[-length:] = [actions[states[-length - 1]][nonterminal]]
            if token.type == END and states[-1] == accept_state:
                return values[0], tokens
        if action is None:
            return None, tokens
        states.append(action)
        values.append(token)


def _flatten_children(values: list[Any]) -> list[Any]:
    """Splice in the lists among `values`. The first is reused, so left recursion is linear."""
    children = values[0] if type(values[0]) is list else [values[0]]
    for value in values[1:]:
        if type(value) is list:
            children += value
        else:
            children.append(value)
    return children


# Short expressions such as `alarm + 1` recur, and a base file's are reparsed for each variant.
_run_parser_cached = lru_cache(maxsize=1024)(_run_parser)
