"""A ruleset that exceeds a limit raises an error that names the limit."""

import json
import re
from pathlib import Path

import pytest

import hackdsl
from hackdsl import limits


def build_ruleset_text(state, **sections):
    rules = {"hackdsl": 1, "states": {"here": state}, "outcomes": {"done": {}}, **sections}
    return json.dumps(rules)


def build_definition_chain(template, first, levels):
    names = {f"x{n}": template.replace("@", f"x{n - 1}") for n in range(1, levels)}
    return {"x0": first, **names}


OVER_LIMIT_RULESETS = {
    "dice in a roll": build_ruleset_text({"let": {"n": "9999 + 9", "x": "(n)d6"}, "go": "done"}),
    "digits": build_ruleset_text({"let": build_definition_chain("@ * @", "99", 40), "go": "done"}),
    "items in a list": build_ruleset_text(
        {"let": build_definition_chain("@ + @", "[1]", 40), "go": "done"}
    ),
    "characters in a text": build_ruleset_text(
        {"let": build_definition_chain("@ + @", "'ab'", 40), "go": "done"}
    ),
    "items in a list or": build_ruleset_text(
        {"let": {"x": "[1..99999 for i in 1..99999]"}, "go": "done"}
    ),
    "automatic states": build_ruleset_text({"go": "here"}),
    "work in one move": build_ruleset_text(
        {"let": {"x": "x28"}, "go": "done"}, functions=build_definition_chain("@ + @", "1", 29)
    ),
    "units of work": build_ruleset_text(
        {"let": {"x": "sum(sum(1..9999) for i in 1..99999)"}, "go": "done"}
    ),
    "of work in one": build_ruleset_text(
        {"let": {"x": "sum(9999d6 for i in 1..99999)"}, "go": "done"}
    ),
    "levels of calls": build_ruleset_text(
        {"let": {"x": "x39"}, "go": "done"}, functions=build_definition_chain("@", "1", 40)
    ),
    "of calls": build_ruleset_text(
        {"say": "{roll(t)}", "go": "done"}, tables={"t": {"rows": {"a": "{roll(t)}"}}}
    ),
    "parts in the rules": build_ruleset_text(
        {"do": "x29", "go": "done"},
        steps={"x0": {"say": "Hi"}} | {f"x{n}": {"do": [f"x{n - 1}"] * 2} for n in range(1, 30)},
    ),
    "legal moves": build_ruleset_text({"actions": {"a": {"args": {"x": "1..999", "y": "1..999"}}}}),
    "numbers offered": build_ruleset_text(
        {"actions": {"a": {"args": {"x": {"formula": "1..30"}}}}}
    ),
}


@pytest.mark.parametrize("limit", OVER_LIMIT_RULESETS)
def test_refusal_names_the_limit(limit):
    with pytest.raises(hackdsl.HackdslError, match=f"past the limit of [\\d,]+ .*{limit}"):
        hackdsl.loads(OVER_LIMIT_RULESETS[limit]).start()


def test_too_many_values_in_a_distribution():
    with pytest.raises(hackdsl.LimitError, match="values in a distribution"):
        hackdsl.odds("1d2000000")


def test_the_docs_list_every_limit():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text("utf-8")
    documented_limits = re.findall(r"^\| ([\d,]+) \| (.*?) \|$", page, re.M)
    defined_limits = [value for value in vars(limits).values() if isinstance(value, limits.Limit)]
    assert documented_limits == [
        (f"{limit.maximum:,}", limit.description) for limit in defined_limits
    ]


def test_a_state_limit_error_has_the_states_span_though_once_is_tested_first():
    rules = """hackdsl: 1
vars: {n: 0}
states:
  count: {set: {n: n + 1}, go: count}
outcomes:
  done: {once: n == 90000, win: true}
  lost: {once: n < 0}
"""
    with pytest.raises(hackdsl.LimitError) as raised:
        hackdsl.loads(rules).start()
    assert raised.value.diagnostics[0].span.text == "count"
