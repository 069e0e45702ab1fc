"""Notation from other rollers is parsed or rejected, and likely mistakes are detected."""

from fractions import Fraction

import pytest

import hackdsl


def build_ruleset_text(expression):
    return f"hackdsl: 1\nfunctions:\n  f: '{expression}'"


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("1W20 + w4", "13"),
        ("2d6kh1[fire] + 2 [good luck]", "233/36"),
        ("/r 1d20+5 # it's to hit", "31/2"),
        ("/gmroll 1d20 &{tracker}", "21/2"),
        ("[[1d20+5]]", "31/2"),
        ("[[1d4]]d6", "35/4"),
        ("{1d20,1d20}kh1", "553/40"),
        ("{1d20, 1d20}>10", "11/10"),
        ("10d10cs>=8", "3"),
        ("10d10!cs>=8", "10/3"),
        ("1d6x", "21/5"),
        ("3d6>3f1", "3/2"),
        ("5 # d20 check", "5"),
        ("/r 2 d6", "7"),
        ("4d6>=4f1", "4/3"),
        ("4d6>=5f<=2", "0"),
        ("4d6-L", "15869/1296"),
        ("2d20 - H + 1", "327/40"),
        ("1d20+5 adv", "753/40"),
        ("/r d20 + 1d4 with disadvantage # save", "387/40"),
        ("8d6sd", "28"),
        ("d20![10,20]", "35/3"),
        ("d20!![10, 20]", "35/3"),
        ("d8rr[1,3]", "16/3"),
        ("d(666)", "667/2"),
        ("1d20kh(1)", "21/2"),
    ],
)
def test_unambiguous_notation_is_accepted(text, mean):
    assert float(hackdsl.odds(text).mean) == pytest.approx(float(Fraction(mean)), abs=1e-9)


@pytest.mark.parametrize("text", ["3#1d20+4", "3 # d20+4", "/r 3 1d20+4 # swings"])
def test_a_roll_is_repeated(text):
    assert list(hackdsl.Expression(text).roll(faces=[1, 10, 20]).total) == [5, 14, 24]


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("6x4d6kh3", ["[4d6kh3 for n in 1..6]", "6 * (4d6kh3)"]),
        ("2d6+1 adv", ["3d6kh2+1", "max(2d6+1, 2d6+1)"]),
        ("4d6>=4f<2", ["4d6>=4f<=2", "4d6>=4f<=1"]),
    ],
)
def test_each_meaning_is_offered(text, meanings):
    with pytest.raises(hackdsl.RulesetError) as caught:
        hackdsl.Expression(text)
    assert caught.value.hint.split("`")[1::2] == meanings
    for meaning in meanings:
        hackdsl.Expression(meaning)


@pytest.mark.parametrize("text", ["4d6>=4f1 +", "3#1d20+", "4d6-L )"])
def test_a_syntax_error_quotes_what_was_typed(text):
    with pytest.raises(hackdsl.RulesetError) as caught:
        hackdsl.Expression(text)
    assert caught.value.diagnostics[0].span.source.text == text


def test_ruleset_names_shadow_dice_notation():
    rules = hackdsl.loads("hackdsl: 1\ninputs: {w6: 40}")
    assert rules.expression("w6 + 1").roll().total == 41


@pytest.mark.parametrize(
    ("text", "suggestions"),
    [
        ("1d10x8", ["1d10*8", "1d10!8"]),
        ("3d10!>8", ["3d10!>=8", "3d10!>=9", "(3d10!) > 8"]),
        ("2d6r<3", ["2d6ro<3", "2d6rr<=3"]),
        ("5d10>7", ["count(5d10 >= 7)"]),
        ("1d20cs>19", ["count(1d20 > 19)", "1d20"]),
        ("{2d6+1d8}kh1", ["(2d6+1d8)", "sort(2d6) + sort(1d8)"]),
        ("/r 4d6k3", ["4d6kh3"]),
    ],
)
def test_ambiguous_notation_suggests_each_meaning(text, suggestions):
    with pytest.raises(hackdsl.HackdslError) as error_info:
        hackdsl.roll(text)
    assert all(f"`{suggestion}`" in error_info.value.hint for suggestion in suggestions)
    assert all(hackdsl.roll(suggestion).total is not None for suggestion in suggestions)


@pytest.mark.parametrize(
    ("text", "suggestion", "mean"),
    [
        ("d8!>=10", "(1d8!) >= 10", 4.5),
        ("2d6ro<1", "2d6ro<=1", 7),
        ("2d6rr7", "2d6rr1", 7),
        ("2d6max10", "min(2d6, 10)", 7),
        ("2d6min1", "max(2d6, 1)", 7),
        ("1d20kh", "2d20kh1", 10.5),
        ("2d6dl0", "2d6dl1", 7),
        ("d666", "1d6*100 + 1d6*10 + 1d6", 333.5),
        ("d88", "d(88)", 44.5),
        ("d4rr1rr2", "1d4rr[1,2]", 29 / 9),
    ],
)
def test_a_likely_mistake_is_an_error_in_roll_but_a_warning_in_rulesets(text, suggestion, mean):
    with pytest.raises(hackdsl.HackdslError) as error_info:
        hackdsl.roll(text)
    assert f"`{suggestion}`" in error_info.value.hint
    assert hackdsl.roll(suggestion).total is not None
    (warning,) = hackdsl.validate_text(build_ruleset_text(text))
    assert (warning.severity, warning.hint) == ("warning", error_info.value.hint)
    assert hackdsl.loads(build_ruleset_text(text)).expression("f").odds().mean == pytest.approx(
        mean
    )


def test_a_ruleset_is_given_the_translation():
    (error,) = hackdsl.validate_text(build_ruleset_text("{1d20,1d20}kh1 + 3d6cs>=5"))
    assert error.hint == "write `max(1d20, 1d20) + count(3d6 >= 5)`"


def test_listed_faces_in_play_and_in_batches():
    assert hackdsl.roll("d20![10,20]", faces=[10, 20, 10, 3]).total == 43
    assert set(hackdsl.rolls("d4rr[1,3]", 200, seed=1)) == {2, 4}
    assert hackdsl.rolls("d20![10,20]", 200_000, seed=1).mean() == pytest.approx(35 / 3, abs=0.1)


def test_a_likely_mistake_in_a_roster_setting_is_rejected():
    rules = hackdsl.loads("hackdsl: 1\ntables: {party: {ask: Who, gives: number, rows: {a: 1d8}}}")
    with pytest.raises(hackdsl.InputError, match="never explodes"):
        rules.describe(settings={"party": "Name,value\nWren,d8!>=10"})
