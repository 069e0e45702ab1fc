"""The LALR(1) tables of the expression grammar, and the parse tree that they build.

lark generates the tables. They are cached, because importing it and generating them takes 60 ms.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from hackdsl import limits
from hackdsl.util.disk_cache import get_cache_path, load_cached_bytes
from hackdsl.util.resources import GRAMMARS

_NON_EXPRESSION_RULES = ("pair", "clause", "die")
_START_SYMBOL = "expr"
_CACHE_FORMAT = 1


class ParseTree:
    """A grammar rule with its tokens and subtrees. `depth` is its expression nesting depth."""

    __slots__ = ("children", "depth", "end", "rule", "start")

    def __init__(self, rule: str, children: list[Any]) -> None:
        self.rule, self.children = rule, children
        self.start: int = children[0].start
        self.end: int = children[-1].end
        self.depth: int = max([child.depth for child in children]) + (
            rule not in _NON_EXPRESSION_RULES
        )
        # Check during parsing: in WebAssembly, freeing a very deep tree overflows the stack.
        limits.EXPRESSION_DEPTH.check(self.depth)


class ParseTables(NamedTuple):
    # By state and symbol: the state to shift to, or `~index` of the production to reduce by.
    actions: list[dict[str, int]]
    # Each has its nonterminal, its length, its tree's rule, and whether an only child replaces it.
    productions: list[tuple[str, int, str, bool]]
    start_state: int
    accept_state: int
    literals: dict[str, str]  # The terminal of each keyword and punctuation mark.
    patterns: dict[str, str]  # The regular expression of each other terminal, in priority order.


@cache
def load_parse_tables() -> ParseTables:
    grammar = (GRAMMARS / "expression.lark").read_text("utf-8")
    return load_cached_tables(grammar, get_cache_path("parse_tables"))


def load_cached_tables(grammar: str, cache_path: Path) -> ParseTables:
    """Read the tables of `grammar` from `cache_path`. Regenerate them if it is stale or damaged."""
    key = f"{_CACHE_FORMAT}{grammar}".encode()
    content = load_cached_bytes(
        cache_path, key, lambda: json.dumps(_generate_tables(grammar)).encode()
    )
    return ParseTables(*json.loads(content))


def _generate_tables(grammar: str) -> ParseTables:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    parser: Any = Lark(
        grammar, parser="lalr", start=_START_SYMBOL, lexer="basic", keep_all_tokens=True
    )
    table = parser.parse_interactive("").parser_state.parse_conf.parse_table
    terminals = sorted(parser.terminals, key=lambda terminal: (-terminal.priority, terminal.name))
    return ParseTables(
        [
            {
                str(symbol): target if action is Shift else ~parser.rules.index(target)
                for symbol, (action, target) in table.states[state].items()
            }
            for state in range(len(table.states))
        ],
        [
            (
                str(rule.origin.name),
                len(rule.expansion),
                str(rule.alias or rule.origin.name),
                rule.options.expand1 and not rule.alias,
            )
            for rule in parser.rules
        ],
        table.start_states[_START_SYMBOL],
        table.end_states[_START_SYMBOL],
        {
            terminal.pattern.value: terminal.name
            for terminal in terminals
            if terminal.pattern.type == "str"
        },
        {
            terminal.name: terminal.pattern.to_regexp()
            for terminal in terminals
            if terminal.pattern.type == "re" and terminal.name not in parser.ignore_tokens
        },
    )
