"""Expressions parse to the expected trees, and syntax errors have spans and hints."""

import ast
import random
import subprocess
import sys

import pytest

from hackdsl import limits
from hackdsl.syntax import tree
from hackdsl.syntax.tokens import is_name
from tests.syntax.outline import format_tree, parse_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.5 + .25 + 3½", "((1/2 + 1/4) + 7/2)"),
        ("1..n + 1", "(1 .. (n + 1))"),
        ("x in 1..4", "(x in (1 .. 4))"),
        ("xs[1..2]", "xs[(1 .. 2)]"),
        ("2 × 3 − 4 ÷ 5 ≥ 1", "(((2 * 3) - (4 / 5)) >= 1)"),
        ("+3", "3"),
        ("[true, False, none,]", "[True, False, None]"),
        (r"""'it\'s' + "a\nb" """, r"""("it's" + 'a\nb')"""),
        ("{hits: 2, 'two words': x}.hits", "{hits: 2, two words: x}.hits"),
        ("any(x > 2 for x in xs)", "any([(x > 2) for x in xs])"),
        ("[a for a in xs if a for b in a]", "[a for a in xs if a for b in a]"),
        ("größe + 力 + शक्ति", "((größe + 力) + शक्ति)"),
        ("notch in index", "(notch in index)"),
        ("[d % 2 for d in ds]", "[(d % 2) for d in ds]"),
        ("d[0] + d20roll + d6_bonus", "((d[0] + d20roll) + d6_bonus)"),
        ("row.d6..d6", "(row.d6 .. <1 d 6>)"),
        ("x%min(a)", "(x % min(a))"),
        ("(a)!=3", "(a != 3)"),
        ("3d6", "<3 d 6>"),
        ("d6", "<1 d 6>"),
        ("3D6", "<3 d 6>"),
        ("0d6", "<0 d 6>"),
        ("(1d4)d6", "<<1 d 4> d 6>"),
        ("2d(n+1)kh(k)", "<2 d (n + 1) kh==k>"),
        ("4dF + d% + d(66)", "((<4 d F> + <1 d %>) + <1 d 66>)"),
        ("(size)d[spark].hit", "<size d [spark]>.hit"),
        ("4d6KH3", "<4 d 6 kh==3>"),
        ("4d6dl-1", "(<4 d 6 dl==1> - 1)"),
        ("d6! + d6!! + d6!p", "((<1 d 6 !> + <1 d 6 !!>) + <1 d 6 !p>)"),
        ("d6!-1", "(<1 d 6 !> - 1)"),
        ("d6!>=5", "<1 d 6 !>=5>"),
        ("d6!>=(n)", "<1 d 6 !>=n>"),
        ("d6! >= 5", "(<1 d 6 !> >= 5)"),
        ("d6 != 3", "(<1 d 6> != 3)"),
        ("2d6ro<3rr1", "<2 d 6 ro<3 rr==1>"),
        ("4d6min2max5", "<4 d 6 min==2 max==5>"),
        ("4dFmin-1", "<4 d F min==-1>"),
        ("2d6!kh1", "<2 d 6 ! kh==1>"),
        ("2d6kh1!", "<2 d 6 kh==1 !>"),
        ("5d10>7", "(<5 d 10> > 7)"),
        ("-2d6", "(- <2 d 6>)"),
    ],
)
def test_tree(text, expected):
    expression, diagnostics = parse_text(text)
    assert (format_tree(expression), diagnostics) == (expected, [])


def generate_expression(rng, depth):
    if depth == 0:
        return rng.choice(["a", "b", "7", "xs[0]", "r.hit", "f(a, 1)"])
    templates = ["{} + {}", "{} - {}", "{} * {}", "{} / {}", "{} % {}", "-{}", "({})", "({} < {})"]
    templates += ["({} not in {})", "(not {} or {} and {})", "{} if ({}) else {}", "[{}, {}]"]
    return rng.choice(templates).format(*(generate_expression(rng, depth - 1) for _ in range(3)))


def test_operators_bind_as_they_do_in_python():
    rng = random.Random(1)
    compared = 0
    for _ in range(400):
        text = generate_expression(rng, 3)
        expression, diagnostics = parse_text(text)
        assert not diagnostics, text
        assert ast.dump(ast.parse(format_tree(expression))) == ast.dump(ast.parse(text))
        compared += isinstance(expression, tree.Binary)
    assert compared > 100


def test_every_node_has_its_span():
    expression, _ = parse_text(" max(2d[ spark ], (a + b) * 3) ")
    roll, product = expression.args
    nodes = [expression, roll, roll.die_name, product, product.left, product.left.inner.right]
    assert [node.span.text for node in nodes] == [
        "max(2d[ spark ], (a + b) * 3)",
        "2d[ spark ]",
        "spark",
        "(a + b) * 3",
        "(a + b)",
        "b",
    ]


@pytest.mark.parametrize(
    ("text", "suggestions"),
    [
        ("4d6k3", ["4d6kh3"]),
        ("4d6d1", ["4d6dl1"]),
        ("1d4d6", ["(1d4)d6"]),
        ("2d6r1", ["2d6ro<=1", "2d6rr<=1"]),
        ("2d6r<3", ["2d6ro<3", "2d6rr<3"]),
        ("1d6x10", ["1d6*10", "1d6!"]),
        ("d6!=3", ["d6 != 3"]),
        ("d6!>5", ["d6!>=5", "(d6!) > 5"]),
        ("d1!", ["1"]),
        ("(-2)d6", ["-(2d6)", "(max(0,n))d6"]),
        ("d66", ["1d6*10 + 1d6"]),
    ],
)
def test_ambiguous_dice_are_refused_with_rewrites_that_parse(text, suggestions):
    expression, [diagnostic] = parse_text(f"1 + {text}")
    assert isinstance(expression, tree.Invalid)
    assert diagnostic.span.text == text
    assert all(f"`{suggestion}`" in diagnostic.hint for suggestion in suggestions)
    assert [
        parse_text(suggestion)[1]
        for suggestion in diagnostic.hint.split("`")[1::2]
        if parse_text(suggestion)[1]
    ] == []


@pytest.mark.parametrize(
    ("text", "span_text", "expected_message"),
    [
        ("a = 1", "=", "`==`"),
        ("a => 1", "=", "`>=`"),
        ("a && b", "&", "`and`"),
        ("a || b", "|", "`or`"),
        ("!alive", "!", "`not`"),
        ("a AND b", "AND", "lower case"),
        ("a == “hi”", "“", '`"`'),
        ("'open", "'", "close the text"),
        ("1 < x <= 5", "<=", "do not chain"),
        (">= 7", ">=", "both sides"),
        ("2 ^ 3", "^", "no powers"),
        ("2 x 3", "x", "`*`"),
        ("a ? b : c", "?", "A if TEST else B"),
        ("a if b", "b", "A if TEST else B"),
        ("max(1, (2)", "(", "add `)`"),
        ("[1, 2)", ")", "write `]`"),
        ("1 + 2)", ")", "nothing opens"),
        ("4d6 kh3", "kh3", "no spaces"),
        ("n d6", "d6", "`(n)d6`"),
        ("d6!>= 5", "5", "no spaces"),
        ("2d6ro", "2d6ro", "`2d6ro2`"),
        ("d00", "d00", "`d100`"),
        ("1.5d6", "1.5d6", "whole"),
        ("{a: 1, a: 2}", "a", "twice"),
        ("a\u200b", "\u200b", "U+200B"),
        ("  ", "  ", "empty"),
    ],
)
def test_mistake(text, span_text, expected_message):
    expression, [diagnostic] = parse_text(text)
    assert isinstance(expression, tree.Invalid)
    assert diagnostic.span.text == span_text
    assert expected_message in f"{diagnostic.message} {diagnostic.hint}"


@pytest.mark.parametrize(
    "build_nested",
    [
        lambda n: "+".join("1" * n),
        lambda n: "(" * (n - 1) + "1" + ")" * (n - 1),
        lambda n: "-" * (n - 1) + "1",
        lambda n: "[" * n + "]" * n,
        lambda n: "x" + ".y" * (n - 1),
        lambda n: "d6" + "kh1" * (n - 1),
    ],
)
def test_depth_limit(build_nested):
    max_depth = limits.EXPRESSION_DEPTH.maximum
    assert parse_text(build_nested(max_depth))[1] == []
    for depth in (max_depth + 1, 5_000):
        assert [diagnostic.code for diagnostic in parse_text(build_nested(depth))[1]] == ["limit"]


def test_a_long_list_is_not_deep():
    items = (limits.LENGTH.maximum - 2) // 2
    assert len(parse_text(f"[{'1,' * items}]")[0].items) == items


@pytest.mark.parametrize("template", ["{}", "1.{}", "d{}", "d6kh{}"])
def test_digit_limit(template):
    assert [diagnostic.code for diagnostic in parse_text(template.format("9" * 5_000))[1]] == [
        "limit"
    ]


def test_names():
    assert all(map(is_name, ["x", "_x1", "größe", "d", "dice", "d20roll", "iffy"]))
    assert not any(map(is_name, ["", "1x", "a b", " a", "a-b", "d6", "dF", "d6kh1", "if", "none"]))


def test_parsing_imports_no_heavy_library():
    script = (
        "import sys; from tests.syntax.outline import parse_text; parse_text('4d6kh3 + 1');"
        "print(*sorted({'ruamel', 'jsonschema'} & set(sys.modules)))"
    )
    root = __file__.rpartition("tests")[0]
    process = subprocess.run(
        [sys.executable, "-c", script], cwd=root, capture_output=True, check=True
    )
    assert process.stdout.strip() == b""


def test_walk_goes_outermost_first_and_skips_what_is_rejected():
    expression, _ = parse_text("f(a + 1, [b for b in (n)d6kh(k)])")
    names = [
        node.name for node in tree.walk({"value": (expression,)}) if isinstance(node, tree.Name)
    ]
    assert names == ["f", "a", "b", "b", "n", "k"]
    outer = tree.walk(expression, lambda node: not isinstance(node, tree.Comprehension))
    assert [node.span.text for node in outer] == [expression.span.text, "f", "a + 1", "a", "1"]
