"""`inherited` is the expression that a variant or a scene replaces."""

from fractions import Fraction

import pytest

import hackdsl
from tests.model.support import load

BASE = """
hackdsl: 1
about: You have inherited a lock.
inputs: {skill: 2}
tables:
  bonus: {gives: number, rows: {pick: 1 + 1}}
  loot: {rows: {a: A coin}}
functions:
  aim: skill + 1
  kit:
    value:
      size: 1 + 2
      name: '"bag"'
vars: {n: 0}
steps:
  one: {set: {n: n + 1}}
  ten: {set: {n: n * 10}}
states:
  s:
    actions:
      try:
        do: [one, one]
        say: "Skill {skill}."
        cases:
          opened: {when: 1d6 + aim >= 8, go: open}
        go: shut
outcomes: {open: {win: true}, shut: {}}
"""


def load_variant(text, base=BASE, **others):
    texts = {"base": base} | {
        name: f"hackdsl: 1\n{other_text}" for name, other_text in others.items()
    }
    extends = ", ".join(texts)
    return hackdsl.loads(f"hackdsl: 1\nextends: [{extends}]\n{text}", others=texts)


def pair_with_merged(ruleset):
    """Return `ruleset` and the ruleset loaded from its merged YAML."""
    return ruleset, hackdsl.loads(ruleset.merged())


@pytest.mark.parametrize(
    ("text", "expression", "value"),
    [
        ("functions: {aim: inherited * 2}", "aim", 6),
        ("functions: {aim: inherited}", "aim", 3),
        ("functions: {aim: 'max(inherited, 1) - inherited'}", "aim", 0),
        ("functions: {aim: 'sum([inherited * x for x in 1..2])'}", "aim", 9),
        ("functions: {aim: (inherited)d1}", "aim", 3),
        ("functions: {kit: {value: {size: inherited * 2}}}", "kit.size", 6),
        ("functions: {kit: inherited.name}", "kit", "bag"),
        ("tables: {bonus: {rows: {pick: 3 * inherited}}}", "bonus(pick)", 6),
        ("tables: {loot: {rows: {a: inherited or bought}}}", "loot(a)", "inherited or bought"),
        ("tables: {loot: {rows: {a: '{inherited} {{x}}'}}}", "loot(a)", "A coin {x}"),
        ("functions: {aim: 6}\nscenes: {a: {functions: {aim: inherited + 1}}}", "aim", 7),
    ],
)  # fmt: skip
def test_it_is_the_replaced_expression_in_brackets(text, expression, value):
    assert [
        candidate.expression(expression).roll().total
        for candidate in pair_with_merged(load_variant(text))
    ] == [value] * 2


def test_each_file_builds_on_the_one_before():
    doubled = "extends: base\nfunctions: {aim: inherited * 2}"
    ruleset = load_variant("functions: {aim: inherited - 1}", doubled=doubled)
    assert [
        candidate.expression("aim").roll().total for candidate in pair_with_merged(ruleset)
    ] == [5, 5]
    assert hackdsl.loads(BASE).changes(ruleset) == [
        {"path": "functions.aim.value", "before": "skill + 1", "after": "((skill + 1) * 2) - 1"}
    ]


def test_a_change_applies_once_in_each_inherited_scene():
    scenes = "scenes: {a: {}, b: {functions: {aim: 10}}, c: {functions: {aim: {title: Aim}}}, "
    base = BASE + scenes + "d: {like: b}}"
    for ruleset in pair_with_merged(load_variant("functions: {aim: inherited + 1}", base)):
        assert [ruleset.expression("aim", scene).roll().total for scene in "abcd"] == [4, 11, 4, 11]


@pytest.mark.parametrize("steps", ["[inherited, ten]", "\n          - inherited\n          - ten"])
def test_steps_text_and_guards(steps):
    text = f"""states:
  s:
    actions:
      try:
        do: {steps}
        say: "{{inherited}} Now {{n}}."
        cases: {{opened: {{when: inherited and 1d2 == 1}}}}"""
    for ruleset in pair_with_merged(load_variant(text)):
        assert ruleset.odds().win == Fraction(2, 6) / 2
        game = ruleset.start(faces=[6, 1])
        game.move("try")
        assert [event["text"] for event in game.events("gm") if "text" in event][
            -1
        ] == "Skill 2. Now 20."
        assert game.why("gm")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("inputs: {inherited: 7}\nfunctions: {aim: inherited + 1}", 8),
        ("functions: {aim: {let: {inherited: 7}, value: inherited + 1}}", 8),
        ("functions: {f: {args: [inherited], value: inherited + 1}, aim: f(7)}", 8),
        ("functions: {aim: 'sum([inherited for inherited in 1..3])'}", 6),
        (
            "inputs: {how: {options: [inherited, bought], default: bought}}\n"
            "functions: {aim: 1 if how == inherited else 9}",
            9,
        ),
    ],
)
def test_an_authors_own_name_keeps_its_meaning(text, value):
    assert load_variant(text).expression("aim").roll().total == value


def test_the_other_new_keywords_are_not_reserved():
    text = "vars: {score: 2, title: 3}\nfunctions: {aim: score + title}\nscore: score"
    assert load_variant(text).expression("aim").roll().total == 5


def test_with_nothing_to_replace_it_is_an_error():
    _, [diagnostic] = load("extends: heist\nfunctions: {hlaf: inherited + 1}")
    assert (diagnostic.code, diagnostic.span.text) == ("unknown-name", "inherited")


def test_doubling_at_each_level_meets_a_limit():
    line = "functions: {half: inherited + inherited}"
    files = {
        f"v{level}": f"extends: {f'v{level + 1}' if level < 25 else 'heist'}\n{line}"
        for level in range(26)
    }
    assert [diagnostic.code for diagnostic in load("extends: v0", **files)[1]] == ["limit"]


def test_in_for_and_each_it_is_the_list():
    base = "\n".join(
        [
            "hackdsl: 1",
            "vars: {wounds: {each: 'limb in [arm, leg]', start: 1}}",
            "states: {s: {for: n in 1..2, say: '{n} of {sum(wounds)}', go: done}}",
            "outcomes: {done: {}}",
        ]
    )
    longer = "states: {s: {for: 'n in inherited + [7]'}}"
    text = "states: {s: {for: n in reverse(inherited)}}\n"
    text += "vars: {wounds: {each: 'it in inherited + [head]'}}"
    for ruleset in pair_with_merged(load_variant(text, base, longer=longer + "\nextends: base")):
        texts = [event["text"] for event in ruleset.start().events("gm") if "text" in event]
        assert texts == ["7 of 3", "2 of 3", "1 of 3"]
