"""A roll event reports what the rules read from the roll, unless that could leak a secret."""

import pytest

import hackdsl


def get_roll_readings(step, extra_states=""):
    text = f"""
hackdsl: 1
inputs: {{target: 5}}
vars: {{kept: none, code: {{start: 1 + 1, secret: true}}}}
functions:
  successes: {{args: [pool], value: count(pool >= target)}}
states:
  try: {{{step}, go: done}}
  {extra_states}
outcomes: {{done: {{}}}}
"""
    game = hackdsl.loads(text).start(faces="6,1,5")
    (roll,) = [event for event in game.events(None) if event["event"] == "roll"]
    return roll.get("read")


@pytest.mark.parametrize(
    ("step", "readings"),
    [
        ("let: {total: 3d6 + 1}", None),
        ("let: {hits: count(3d6 > 4)}", ["hits: 2"]),
        ("let: {x: successes(3d6) + 1}", ["successes: 2"]),
        ("let: {x: count(3d6 >= target + 1) + 1}", ["1 at 6+"]),
        (
            "let: {p: 3d6, x: p + 1, y: max(p) - count(p == 1)}",
            ["sum 12", "highest 6", "1 showing 1"],
        ),
        ("let: {p: 3d6}, cases: {a: {when: min(p) == 1, say: Oh.}}", ["lowest 1"]),
        ("let: {keys: 3d6}, actions: {add: {args: {x: {formula: keys}}}}", []),
        ("set: {kept: sort(3d6)}", []),
        ("let: {x: '[n * 2 for n in 3d6]'}", []),
        ("let: {x: count(3d6 >= code)}", None),
        ("let: {p: 3d6}, cases: {a: {when: code == 2, let: {x: max(p)}}}", None),
        ("let: {p: 3d6}, cases: {a: {to: gm, let: {x: max(p)}}}", None),
    ],
)
def test_what_is_read(step, readings):
    assert get_roll_readings(step) == readings


def test_indistinguishable_states_are_not_distinguished_by_their_readings():
    ruleset = hackdsl.loads("""
hackdsl: 1
vars: {code: {start: 1d2, secret: true}}
states:
  fork: {go: left if code == 1 else right}
  left: {actions: {try: {let: {x: max(2d6)}}}, go: done}
  right: {actions: {try: {let: {x: min(2d6)}}}, go: done}
outcomes: {done: {}}
""")
    games = [ruleset.start(faces=[code, 3, 4]) for code in (1, 2)]
    for game in games:
        game.move("try")
    assert games[0].events("player") == games[1].events("player")
