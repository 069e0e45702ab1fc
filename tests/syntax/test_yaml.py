"""YAML is read as raw text, with exact positions and bounded size."""

import pytest

from hackdsl.diagnostics import Report, Source
from hackdsl.syntax.expressions import parse_expression
from hackdsl.syntax.nodes import Removal
from hackdsl.syntax.positions import make_locator
from hackdsl.syntax.templates import parse_template
from hackdsl.syntax.yaml_reader import read_yaml
from tests.syntax.outline import format_tree

# The second prefix forces the pure-Python parser: only it accepts that line.
BOTH_PARSERS = pytest.mark.parametrize("prefix", ["", "q: {ask: Who?}\n"])


def read_text(text):
    report = Report()
    return read_yaml(Source("a.yaml", text), report), report.diagnostics


@BOTH_PARSERS
def test_scalars_are_kept_as_typed(prefix):
    texts = ["00", "08", "1:30", "no", "on", "1e3", "null"]
    root, diagnostics = read_text(prefix + "".join(f"{text}: '{text}'\n" for text in texts))
    assert [root.get(text).text for text in texts] == texts
    assert diagnostics == []


def test_only_a_written_null_is_a_removal():
    root, _ = read_text("a: null\nb: ~\nc:\nd: none\ne: 'null'")
    assert [name for name in root.entries if isinstance(root.get(name), Removal)] == ["a", "b"]


@BOTH_PARSERS
@pytest.mark.parametrize(
    "source_text",
    [
        "é😀 and {a + target}",
        "first line\n    and {a +\n\n  target} more",
        "'it''s {a + target}'",
        r'"\"q\" \t\u00e9\x20\\ \U0001F600 {a + target}"',
        '"folded \\\n   over\n  {a + target}"',
        "| # target\n  one\n    {a + target}\n",
        ">-\n  one\n  two\n\n  {a\n  + target}\n",
        "&label x {a + target}\nuse: *label",
    ],
)
def test_positions_inside_scalars(prefix, source_text):
    text = f"{prefix}títle: 😀\nsay: {source_text}\n"
    root, diagnostics = read_text(text)
    scalar = root.get("say")
    placeholder = parse_template(scalar.text, make_locator(scalar), Report()).parts[1]
    assert placeholder.right.span[1:] == (text.rindex("target"), text.rindex("target") + 6)
    assert diagnostics == []


def test_an_error_in_a_folded_expression_has_its_own_line_and_column():
    scalar = read_text("when: >\n  a and\n  b = 1\n")[0].get("when")
    report = Report()
    parse_expression(scalar.text, make_locator(scalar), report)
    assert [(diagnostic.span.line, diagnostic.span.column) for diagnostic in report.errors] == [
        (3, 5)
    ]


@BOTH_PARSERS
def test_a_block_loses_its_last_newline(prefix):
    root, _ = read_text(prefix + "a: |\n  one\n  two\nb: >\n  one\n  two\n")
    assert (root.get("a").text, root.get("b").text) == ("one\ntwo", "one two")


@pytest.mark.parametrize(
    ("text", "expected", "error_count"),
    [
        ("It's {n} {{braces}}", "It's |‹n›| {braces}", 0),
        ("""{"}" if a else '{'}!""", "‹('}' if a else '{')›|!", 0),
        ("{ {a: 1}.a }{b}", "‹{a: 1}.a›|‹b›", 0),
        ("{{{n}}}", "{|‹n›|}", 0),
        ("{} and {1 +}", "‹?›| and |‹?›", 2),
        ("open {n", "open |‹?›|n", 1),
        ("shut n}", "shut n|‹?›", 1),
    ],
)
def test_templates(text, expected, error_count):
    scalar = read_text(f"say: |\n  {text}")[0].get("say")
    report = Report()
    assert format_tree(parse_template(scalar.text, make_locator(scalar), report)) == expected
    assert len(report.errors) == error_count


def test_merge_keys_yield_to_written_ones():
    root, diagnostics = read_text(
        "a: &a {x: 1, y: 2}\nb: &b {y: 3, z: 4}\nc:\n  <<: [*a, *b]\n  x: 5"
    )
    merged = {name: entry.value.text for name, entry in root.get("c").entries.items()}
    assert (merged, diagnostics) == ({"x": "5", "y": "2", "z": "4"}, [])


def test_document_markers_are_harmless():
    root, diagnostics = read_text("%YAML 1.2\n---\na: 1\n---\n")
    assert (list(root.entries), diagnostics) == (["a"], [])


@pytest.mark.parametrize(
    ("text", "code", "line", "expected_message"),
    [
        ("when: ! alive", "needs-quotes", 1, "`not`"),
        ("when: >7", "needs-quotes", 1, "quotes"),
        ("when: >= 7", "needs-quotes", 1, '">= 7"'),
        ("text: {name} wins", "needs-quotes", 1, '"{name} wins"'),
        ("text: Alarm: run", "needs-quotes", 1, '"Alarm: run"'),
        ("text: *click*", "needs-quotes", 1, "quotes"),
        ("text: &more of it", "needs-quotes", 1, "quotes"),
        ('go: "a" if x else "b"', "needs-quotes", 1, """'"a" if x else "b"'"""),
        ("a: [1,\n  xs[0]]", "needs-quotes", 2, "quotes"),
        ("a: &a [*a]", "needs-quotes", 1, "none above"),
        ("a: 1\nb: 2\na: 3", "duplicate-key", 3, "lines 1 and 3"),
        ("a:\n\tb: 1", "yaml-syntax", 2, "use spaces"),
        ("a:\n\xa0\xa0b: 1", "yaml-syntax", 2, "U+00A0"),
        ("a:\xa01\nb: 2", "yaml-syntax", 1, "U+00A0"),
        ("```yaml\na: 1\n```", "yaml-syntax", 1, "Markdown"),
        ("a:\n    b: 1\n  c: 2", "yaml-syntax", 3, "line it up"),
        ("a:\n  b:1\n  c: 2", "yaml-syntax", 2, "space after the colon"),
        ("a: 1\nb:2\nc: 3", "yaml-syntax", 2, "space after the colon"),
        ("a: 'open\nb: 2", "yaml-syntax", 1, "never closed"),
        ("a: [1, 2\nb:\n  c: 3", "yaml-syntax", 1, "never closed"),
        ('a: "C:\\dir"', "yaml-syntax", 1, "backslash"),
        ('q: {ask: Who?}\na: "\\ud800"', "yaml-syntax", 2, "backslash"),
        ("a: 1\n---\nb: 2", "yaml-syntax", 3, "second document"),
        ("a: 1\nb: \x1b[2J", "yaml-syntax", 2, "U+001B"),
        ("a:\n  <<: 3", "yaml-syntax", 2, "copies a mapping"),
    ],
)
def test_syntax_errors(text, code, line, expected_message):
    _, [diagnostic] = read_text(text + "\n")
    assert (diagnostic.code, diagnostic.span.line) == (code, line)
    assert expected_message in f"{diagnostic.message} {diagnostic.hint}"


def build_alias_chain(first, template, count):
    lines = [f"a{n}: &a{n} " + template.replace("*", f"*a{n - 1}") for n in range(1, count)]
    return "\n".join([f"a0: &a0 {first}", *lines])


@pytest.mark.parametrize(
    ("text", "limit_name"),
    [
        (build_alias_chain("[x, x]", "[*, *, *]", 30), "YAML nodes"),
        (build_alias_chain("[x]", "[*]", 100), "YAML nesting"),
        (build_alias_chain("x" * 10_000, "[*, *]", 12), "bytes"),
    ],
    ids=["wide", "deep", "long"],
)
def test_aliases_are_bounded(text, limit_name):
    root, [diagnostic] = read_text(text)
    assert (root, diagnostic.code, diagnostic.span.text[0]) == (None, "limit", "*")
    assert limit_name in diagnostic.message


def test_nesting_is_bounded():
    assert read_text("[" * 64 + "]" * 64)[1] == []
    assert [diagnostic.code for diagnostic in read_text("[" * 100_000)[1]] == ["limit"]
