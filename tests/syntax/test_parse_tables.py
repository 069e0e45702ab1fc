"""The parser builds the same trees as lark's own, from tables that survive a bad cache."""

import random
import subprocess
import sys

import pytest
from lark import Lark, Token, UnexpectedToken

from hackdsl.syntax.expressions import _run_parser
from hackdsl.syntax.grammar import ParseTree, load_cached_tables
from hackdsl.util.resources import GRAMMARS

GRAMMAR = (GRAMMARS / "expression.lark").read_text("utf-8")
TEMPLATES = (
    "@ if @ else @", "@ or @", "not @", "@ not in @", "@..@", "@ + @", "@ * -@", "(@)", "x[@].y",
    "f()", "f(@, @, @,)", "[@]", "[@ for x in @ if @ for y in @]", "{a: @, 'b': @}", "(@)d(@)kh(@)",
    "2d6!kh1", "none", "@ @", "@,",
)  # fmt: skip


def generate_expression(rng, depth):
    first, *parts = rng.choice(TEMPLATES if depth else ("x", "1", "d6")).split("@")
    return first + "".join(generate_expression(rng, rng.randrange(depth)) + part for part in parts)


def to_tuples(tree):
    if isinstance(tree, ParseTree):
        return tree.rule, *map(to_tuples, tree.children)
    if isinstance(tree, tuple | str):
        return tree.type
    return tree.data, *map(to_tuples, tree.children)


def test_trees_and_rejections_match_larks():
    reference, rng = (
        Lark(GRAMMAR, parser="lalr", start="expr", keep_all_tokens=True),
        random.Random(1),
    )
    accepted_count = 0
    for _ in range(1000):
        tree, tokens = _run_parser(text := generate_expression(rng, 4))
        parser = reference.parse_interactive("")
        *prefix, last = [Token(token.type, token.text) for token in tokens]
        for token in prefix:
            parser.feed_token(token)
        if tree is None:
            with pytest.raises(UnexpectedToken):
                parser.feed_token(last)
        else:
            assert to_tuples(tree) == to_tuples(parser.feed_token(last)), text
            accepted_count += 1
    assert 300 < accepted_count < 900


@pytest.mark.parametrize("content", [b"", b"\xff", b"7", b"[1, 2]"])
def test_a_damaged_or_stale_cache_is_replaced(tmp_path, content):
    (cache_path := tmp_path / "tables.json").write_bytes(content)
    for word in "old", "new", "new":
        assert list(load_cached_tables(f'expr: "{word}"', cache_path).literals) == [word]
    assert list(tmp_path.iterdir()) == [cache_path]


def test_an_unwritable_cache_is_ignored(tmp_path):
    assert load_cached_tables('expr: "a"', tmp_path / "missing" / "tables.json").literals


def test_a_warm_start_does_not_import_lark(tmp_path):
    program = "import sys, hackdsl; hackdsl.roll('d6'); print('lark' in sys.modules)"
    # -E ignores PYTHONDONTWRITEBYTECODE, so that the cache's directory is created.
    command = [sys.executable, "-E", "-X", f"pycache_prefix={tmp_path}", "-c", program]
    outputs = [subprocess.check_output(command, text=True, cwd=GRAMMARS.parent) for _ in range(2)]
    assert outputs == ["True\n", "False\n"]
