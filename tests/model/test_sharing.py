"""Versions, licences, credits and conflicts between variants."""

import pytest

import hackdsl
from tests.cli.support import run_cli

BASE = """hackdsl: 1
title: Base
version: 1.10.2
license: CC-BY-4.0
credit: By Ana.
functions: {target: 8, bonus: 0}
states:
  s:
    cases:
      hit: {when: 2d6 + bonus >= target, go: won}
    go: lost
outcomes: {won: {win: true}, lost: {}}
"""


def load_variant(text, base=BASE, **variants):
    others = {name: f"hackdsl: 1\nextends: base\n{body}" for name, body in variants.items()}
    return hackdsl.loads(f"hackdsl: 1\n{text}", others={"base": base, **others})


def list_conflicts(ruleset):
    return [each.message for each in ruleset.warnings() if each.code == "conflicting-variants"]


@pytest.mark.parametrize("requirement", [">=1.2,<2", "1.10", "1", "1.10.2", "!=1.9", "> 1.9"])
@pytest.mark.parametrize("template", ["extends: REF", "extends: [REF]"])
def test_a_version_that_fits_is_accepted(template, requirement):
    reference = f"{{ruleset: base, version: '{requirement}'}}"
    ruleset = load_variant(template.replace("REF", reference) + "\nversion: 0.10")
    assert (ruleset.version, ruleset.license) == ("0.10", None)
    assert hackdsl.restore(ruleset.start(seed=1).save()).ruleset.version == "0.10"


@pytest.mark.parametrize(
    ("reference", "version", "code", "expected_message"),
    [
        ("{ruleset: base, version: '>=2'}", "version: 1.10.2", "wrong-version", "1.10.2 (base:3"),
        ("{ruleset: base, version: 1.1}", "version: 1.10.2", "wrong-version", "'1.1' of 'base'"),
        ("{ruleset: base, version: 1}", "", "wrong-version", "states no `version`"),
        ("{ruleset: base, version: ^1.2}", "version: 1.2", "bad-value", "range of versions"),
        ("{ruleset: base, version: 1.2, <2}", "version: 1.2", "needs-quotes", "comma"),
        ("{version: 1}", "version: 1", "missing-word", "no `ruleset`"),
        ("{ruleset: base, verison: 1}", "version: 1", "unknown-word", "verison"),
        ("base", "version: second", "bad-value", "'second'"),
        ("base", "version: " + "9" * 5000, "limit", "version"),
    ],
    ids=range(9),
)
def test_version_errors(reference, version, code, expected_message):
    with pytest.raises(hackdsl.RulesetError) as error_info:
        load_variant(f"extends: [{reference}]", BASE.replace("version: 1.10.2", version))
    assert error_info.value.code == code
    assert expected_message in error_info.value.message


def test_credits_accumulate_once_each_with_the_licences_of_bases():
    ruleset = load_variant(
        "extends: [a, b, c]\ncredit: By Di.\nlicence: MIT",
        a="credit: By Bo.",
        b="credit: By Cy.",
        c="credit: By Bo.",
    )
    expected = ["By Ana. (licence: CC-BY-4.0)", "By Bo.", "By Cy.", "By Di."]
    for each in ruleset, hackdsl.loads(ruleset.merged()):
        assert (each.credit.splitlines(), each.license) == (expected, "MIT")


@pytest.mark.parametrize(
    ("first", "second", "joining", "conflict_count"),
    [
        ("functions: {target: 7}", "functions: {target: 9}", "", 1),
        ("functions: {target: 7}", "functions: {target: 9}", "functions: {bonus: 1}", 1),
        ("functions: {target: 7}", "functions: {target: 9}", "functions: {target: 8}", 0),
        ("functions: {target: 7}", "functions: {target: 9}", "functions: {target: inherited}", 0),
        ("functions: {target: 7}", "functions: {target: inherited + 1}", "", 0),
        ("functions: {target: inherited - 1}", "functions: {target: 9}", "", 0),
        ("functions: {target: 7}", "functions: {target: {value: 7}}", "", 0),
        ("functions: {target: 7}", "functions: {bonus: 1}", "", 0),
        ("states: {s: {cases: {hit: {go: lost}}}}", "states: {s: {cases: {hit: null}}}", "", 1),
    ],
)
@pytest.mark.parametrize("has_scenes", [False, True])
def test_conflicts(first, second, joining, conflict_count, has_scenes):
    header, _, rules = BASE.partition("functions")
    scene = "".join(f"    {line}\n" for line in f"functions{rules}".splitlines())
    base = f"{header}scenes:\n  only:\n{scene}" if has_scenes else BASE
    ruleset = load_variant(f"extends: [a, b]\n{joining}", base, a=first, b=second)
    assert len(list_conflicts(ruleset)) == conflict_count


def test_one_warning_names_every_conflicting_rule():
    changes = {name: f"functions: {{target: {n}, bonus: {n}}}" for n, name in enumerate("ab", 1)}
    [message] = list_conflicts(load_variant("extends: [a, b]", **changes))
    assert ("functions.target" in message, "functions.bonus" in message) == (True, True)


def test_a_variant_of_a_variant_is_no_conflict():
    others = {"base": BASE, "a": "hackdsl: 1\nextends: base\nfunctions: {target: 7}"}
    others["b"] = "hackdsl: 1\nextends: a\nfunctions: {target: 9}"
    assert list_conflicts(hackdsl.loads("hackdsl: 1\nextends: [a, b]", others=others)) == []


@pytest.fixture
def joining_path(tmp_path):
    (tmp_path / "base.hack.yaml").write_text(BASE)
    for name, target in ("a", 7), ("b", 9):
        text = f"hackdsl: 1\nextends: base\ncredit: By {name}.\nfunctions: {{target: {target}}}\n"
        (tmp_path / f"{name}.hack.yaml").write_text(text)
    path = tmp_path / "both.hack.yaml"
    path.write_text("hackdsl: 1\nversion: 3.1\nlicense: CC0-1.0\nextends: [a, b]\n")
    return path


@pytest.mark.parametrize("command", ["validate", "play", "odds", "simulate", "show"])
def test_every_command_names_both_sides_of_a_conflict(joining_path, command):
    result = run_cli(command, joining_path)
    [line] = [line for line in (result.out + result.err).splitlines() if "conflicting-" in line]
    assert all(part in line for part in ("both.hack.yaml:4", "a.hack.yaml:4", "b.hack.yaml:4"))


@pytest.mark.parametrize(
    "command", ["show", "show --json", "export --to markdown", "export --to json"]
)
def test_outputs_carry_the_version_the_licences_and_every_credit(joining_path, command):
    output = run_cli(*command.split(), joining_path).out
    expected = ["3.1", "CC0-1.0", "By Ana.", "CC-BY-4.0", "By a.", "By b."]
    assert [text for text in expected if text not in output] == []
