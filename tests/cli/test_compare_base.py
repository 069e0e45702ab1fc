"""`compare --base`. Expected probabilities are counts of the faces of a d10."""

from fractions import Fraction

import pytest

from hackdsl import Odds
from hackdsl.cli.revisions.outcome_changes import list_outcome_changes
from tests.cli.git_support import BASE, commit_all, create_repository, replace_text, run_git
from tests.cli.support import run_cli

VARIANT_PATH = "house/easy.hack.yaml"


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(create_repository(tmp_path))
    return tmp_path


def compare_with_head(*arguments):
    report = run_cli("compare", "--base", "HEAD", "--json", "--workers", 1, *arguments).json
    return {ruleset["path"]: ruleset for ruleset in report["rulesets"]}


def list_win_probabilities(ruleset):
    return [(odds["before"]["win"], odds["after"]["win"]) for odds in ruleset["odds"]]


def test_variant_uses_its_base_at_the_revision(repository, monkeypatch):
    replace_text(repository / "base.hack.yaml", "target: 4", "target: 9")
    status = run_git(repository, "status", "--porcelain")
    monkeypatch.chdir(repository / "house")
    rulesets = compare_with_head()
    assert list_win_probabilities(rulesets["base.hack.yaml"]) == [("7/10", "1/5")]
    assert list_win_probabilities(rulesets[VARIANT_PATH]) == [("4/5", "3/10")]
    assert rulesets["other.hack.yaml"]["status"] == "unchanged"
    assert list(compare_with_head(".")) == [VARIANT_PATH]
    assert run_git(repository, "status", "--porcelain") == status


@pytest.mark.parametrize(("limit", "exit_code"), [("9.9%", 1), ("10%", 0)])
def test_max_change_is_exclusive(repository, limit, exit_code):
    replace_text(repository / "base.hack.yaml", "target: 4", "target: 5")
    result = run_cli("compare", "--base", "HEAD", "--max-change", limit)
    assert (result.code, "over the limit" in result.out) == (exit_code, bool(exit_code))


@pytest.mark.parametrize(
    ("new_interval", "verdict"),
    [
        ((54, 62), "inconclusive"),
        ((58, 62), "exceeded"),
        ((49, 51), "within"),
        ((1, 9), "exceeded"),
    ],
)
@pytest.mark.parametrize("field", ["intervals", "bounds"])
def test_verdict_allows_for_uncertainty(field, new_interval, verdict):
    def make_estimate(low, high):
        ranges = {"win": (Fraction(low, 100), Fraction(high, 100))}
        return Odds(Fraction(low + high, 200), {}, ("opened",), "sampled", **{field: ranges})

    (change,) = list_outcome_changes(make_estimate(48, 52), make_estimate(*new_interval))
    assert change.get_verdict(Fraction(5, 100)) == verdict


def test_settings_files_are_read_at_the_revision(repository):
    (repository / "hero.yaml").write_text("bonus: 1\n")
    example = "examples:\n  hero: {with: hero.yaml, odds: {win: 0%..100%}}\n"
    (repository / "other.hack.yaml").write_text(BASE + example)
    commit_all(repository)
    (repository / "hero.yaml").write_text("bonus: 2\n")
    expected = [("4/5", "9/10")]
    assert list_win_probabilities(compare_with_head()["other.hack.yaml"]) == expected
    rulesets = compare_with_head("--with", "hero.yaml")
    assert list_win_probabilities(rulesets["base.hack.yaml"]) == expected


def test_renamed_entry_detaches_an_override(repository):
    replace_text(repository / "base.hack.yaml", "bonus", "skill")
    rulesets = compare_with_head()
    expected = [{"path": "inputs.bonus", "renamed_to": "skill"}]
    assert rulesets[VARIANT_PATH]["detached_overrides"] == expected
    assert rulesets["base.hack.yaml"]["detached_overrides"] == []


def test_added_removed_renamed_and_broken_files(repository):
    run_git(repository, "mv", "other.hack.yaml", "moved.hack.yaml")
    (repository / "base.hack.yaml").rename(repository / "untracked.hack.yaml")
    replace_text(repository / "moved.hack.yaml", "target: 4", "target: 5")
    run_git(repository, "checkout", "HEAD", "--", "base.hack.yaml")
    (repository / VARIANT_PATH).unlink()
    replace_text(repository / "base.hack.yaml", "go: opened", "go: nowhere")
    assert {path: ruleset["status"] for path, ruleset in compare_with_head().items()} == {
        "base.hack.yaml": "broken",
        VARIANT_PATH: "removed",
        "moved.hack.yaml": "changed",
        "untracked.hack.yaml": "added",
    }
    assert run_cli("compare", "--base", "HEAD").code == 1


def test_markdown_escapes_ruleset_text(repository):
    replace_text(repository / "base.hack.yaml", "caught: {}", "caught: {say: '<img> | [a](b)'}")
    report = run_cli("compare", "--base", "HEAD", "--format", "markdown").out
    assert r"\<img\> \| \[a\](b)" in report
    assert "| opened | 70.00% | 70.00% | none |" in report


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--base", "missing"], "no revision"),
        (["--base", "HEAD", "missing"], "no ruleset at"),
        (["--base", "HEAD", "--set", "bonsu=1"], "no ruleset has an input"),
        (["--base", "HEAD", "--scene", "missing"], "playable scene"),
        (["--base", "HEAD", "--vary", "bonus=1,2"], "cannot be combined"),
        (["base", "other", "--max-change", "5%"], "need --base"),
        (["base"], "two rulesets"),
    ],
)
def test_invalid_arguments(repository, arguments, message):
    result = run_cli("compare", *arguments)
    assert result.code != 0
    assert message in result.err


@pytest.mark.parametrize("option", [("--with", "big party.csv"), ("--set", "party=big party.csv")])
def test_roster_is_read_at_the_revision(repository, option):
    roster = "tables:\n  party: {ask: Who, gives: number, rows: {Ann: {nerve: 0}}}\n"
    rules = BASE.replace("+ bonus", "+ bonus + sum(party(name).nerve for name in party)")
    (repository / "other.hack.yaml").write_text(rules + roster)
    (repository / "big party.csv").write_text("name,nerve\nIlsa,1\n")
    commit_all(repository)
    assert compare_with_head(*option)["other.hack.yaml"]["status"] == "unchanged"
    (repository / "big party.csv").write_text("name,nerve\nIlsa,1\nTom,1\n")
    rulesets = compare_with_head(*option)
    assert list_win_probabilities(rulesets["other.hack.yaml"]) == [("4/5", "9/10")]
    assert rulesets["base.hack.yaml"]["status"] == "unchanged"


def test_base_in_a_submodule(repository):
    library = repository / "library"
    library.mkdir()
    create_repository(library)
    replace_text(repository / VARIANT_PATH, "../base", "../library/base")
    commit_all(repository)
    replace_text(library / "base.hack.yaml", "target: 4", "target: 9")
    commit_all(library)
    assert list_win_probabilities(compare_with_head()[VARIANT_PATH]) == [("4/5", "3/10")]


def test_detached_override_is_reported_when_it_breaks_the_variant(repository):
    override = "states:\n  attempt:\n    cases:\n      success: {when: 1d10 >= 2, go: opened}\n"
    (repository / VARIANT_PATH).write_text("hackdsl: 1\nextends: ../base\n" + override)
    commit_all(repository)
    replace_text(repository / "base.hack.yaml", "success", "succeeds")
    expected = [{"path": "states.attempt.cases.success", "renamed_to": "succeeds"}]
    assert compare_with_head()[VARIANT_PATH]["detached_overrides"] == expected
    replace_text(repository / "base.hack.yaml", "opened", "entered")
    variant = compare_with_head()[VARIANT_PATH]
    assert (variant["status"], variant["detached_overrides"]) == ("broken", expected)


def test_detached_override_of_a_scene_entry(repository):
    (repository / "base.hack.yaml").write_text(
        "hackdsl: 1\noutcomes: {won: {win: true}, lost: {}}\nscenes:\n  duel:\n    states:\n"
        "      turn: {cases: {hit: {when: 1d6 > 3, go: won}, miss: {go: lost}}}\n"
    )
    override = "states: {turn: {cases: {hit: {when: 1d6 > 1, go: won}}}}\n"
    (repository / VARIANT_PATH).write_text("hackdsl: 1\nextends: ../base\n" + override)
    commit_all(repository)
    replace_text(repository / "base.hack.yaml", "hit", "strike")
    expected = [{"path": "scenes.duel.states.turn.cases.hit", "renamed_to": "strike"}]
    assert compare_with_head()[VARIANT_PATH]["detached_overrides"] == expected
