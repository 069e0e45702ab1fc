"""Each mistake with a subgame gets a message that names its cause, and both locations."""

import pytest

import hackdsl

FILES = {
    "duel": """hackdsl: 1
version: 1.4
seats: [red, blue]
inputs: {skill: {default: 1, range: 0..3}}
vars:
  plan: {start: 1d2, secret: [red]}
  mood: {start: calm, options: [calm, angry], carry: true}
states:
  fight: {actions: {yield: {go: lost}}}
outcomes: {lost: {}}
""",
    "tally": "hackdsl: 1\nvars: {mood: 0}\nstates: {end: {go: over}}\noutcomes: {over: {}}",
    "ping": "hackdsl: 1\nsubgames: {next: pong}\nstates: {end: {go: end}}",
    "pong": "hackdsl: 1\n\nsubgames: {next: ping}\nstates: {end: {go: end}}",
    "notes": "password: swordfish",
    "library": "hackdsl: 1\ndice: {coin: [0, 1]}",
}


def find_errors(subgames, step, seats="[red, blue]", files=FILES):
    text = (
        f"hackdsl: 1\nseats: {seats}\nsubgames: {{{subgames}}}\n"
        f"states:\n  main: {{{step}, go: done}}\noutcomes: {{done: {{win: true}}}}"
    )
    diagnostics = hackdsl.validate_text(text, "host", files)
    return [str(diagnostic) for diagnostic in diagnostics if diagnostic.severity == "error"]


@pytest.mark.parametrize(
    ("subgames", "step", "expected"),
    [
        ("a: ping", "play: a", "contains itself: pong (ping:2) → ping (pong:3)"),
        ("a: {scene: main}", "play: a", "contains itself: main (host:3)"),
        ("a: dule", "play: a", "no file or shipped ruleset is called 'dule'"),
        ("a: notes", "play: a", "'notes' is not a ruleset"),
        ("a: library", "play: a", "in the subgame 'a': this ruleset has no states"),
        ("a: {ruleset: duel, scene: x}", "play: a", "has no scene called 'x'"),
        ("a: {ruleset: {ruleset: duel, version: '>=2'}}", "play: a", "it is 1.4 (duel:2)"),
        ("a: {ruleset: duel, set: {skill: 9}}", "play: a", "in the subgame 'a': 'skill' must be"),
        ("a: {ruleset: duel, after: a}", "play: a", "comes `after` itself"),
        ("a: {ruleset: duel, after: b}", "play: a", "no subgame is called 'b'"),
        ("a: duel, b: {ruleset: tally, after: a}", "play: b", "'b.mood' (tally:2), which holds"),
        ("a: duel", "play: b", "no subgame is called 'b'"),
        ("a: duel", "play: {subgame: a, set: {skill: 7}}", "not '7' (duel:4)"),
        ("a: duel", "play: {subgame: a, set: {mood: 1}}", "is a var of 'a' (duel:7)"),
        ("a: duel", "play: {subgame: a, seats: {green: red}}", "no seat of 'a' is called 'green'"),
        ("a: duel", "play: {subgame: a, moves: -1}", "`moves` is a whole number"),
        ("a: duel", "play: a, to: red", "cannot hide a subgame"),
        ("a: duel", "play: a, set: {a.mood: 1}", "whose vars only its own rules change"),
        ("a: duel", "play: a, say: '{a.plan}'", "the secret 'a.plan' is given away to blue"),
        ("a: duel", "play: a, say: '{a.mod}'", "did you mean 'mood'?"),
        ("a: duel", "play: a, say: '{a}'", "read `a.outcome`"),
        ("a: duel", "play: a, when: done == a.outcome", "'a.outcome' is never 'done'"),
        (
            "a: duel",
            "for: me in seats, play: {subgame: a, seats: {red: me}}",
            "the secret 'plan' (duel:6) is shown to 'red', so one fixed seat must play it",
        ),
    ],
)
def test_error_message(subgames, step, expected):
    errors = find_errors(subgames, step)
    assert len(errors) == 1
    assert expected in errors[0]


def test_an_unmapped_seat_names_both_locations():
    (error,) = find_errors("a: duel", "play: a", "[red]")
    assert error.startswith("host:5:16: error[unmapped-seat]")
    assert "has the seat 'blue' (duel:3)" in error


def test_a_refusal_of_the_settings_is_an_error():
    (error,) = find_errors("a: {ruleset: crack-hack-smack, set: {sequence: hack}}", "play: a")
    assert "the subgame 'a' (host:3) refuses its settings" in error


@pytest.mark.parametrize(
    ("depth", "width", "expected"), [(30, 1, "8 levels of subgames"), (7, 10, "100 subgames")]
)
def test_nesting_and_expansion_are_limited(depth, width, expected):
    files = {f"level{depth}": FILES["tally"]}
    for level in range(depth):
        entries = ", ".join(f"game{index}: level{level + 1}" for index in range(width))
        files[f"level{level}"] = f"{FILES['tally']}\nsubgames: {{{entries}}}"
    (error,) = find_errors("a: level0", "play: a", files=files)
    assert expected in error
