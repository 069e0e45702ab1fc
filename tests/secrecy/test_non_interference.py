"""Games that differ only in their secret inputs must be indistinguishable to other viewers."""

import json
import os
from pathlib import Path
from random import Random

import pytest

import hackdsl
from tests.secrecy import ruleset_generator
from tests.web.support import Server, assert_success

# For a longer run: HACKDSL_SEEDS=0,2000
SEEDS = range(*map(int, os.environ.get("HACKDSL_SEEDS", "0,32").split(",")))
UNPRIVILEGED_VIEWERS = ["ann", None]


class RandomSource:
    """The dice and moves of one game: public ones from `seed`, the others from `secret_seed`."""

    def __init__(self, seed, secret_seed):
        self.public_rng, self.secret_rng = Random(seed), Random(f"{seed}/{secret_seed}")
        self.public_faces, self.public_moves = [], []
        self.move_log = []

    def roll_die(self, request):
        if request.die != "d4":
            return self.secret_rng.choice(request.faces)
        self.public_faces.append(self.public_rng.choice(request.faces))
        return self.public_faces[-1]

    def choose_move(self, moves):
        moves = [move for move in moves if move["name"] != "guess"]
        is_public = moves[0]["name"].startswith("open")
        rng = self.public_rng if is_public else self.secret_rng
        move = rng.choice(moves)
        choices = (arg.get("options") or [*arg["some_of"], "none"] for arg in move["args"])
        text = " ".join([move["name"], *map(rng.choice, choices)])
        self.public_moves += [text] * is_public
        return text


def call_or_format_error(function, *args, **options):
    try:
        return function(*args, **options)
    except hackdsl.HackdslError as error:
        return str(error)


def collect_observations(game, with_hints):
    results = [
        [game.view(seat), game.events(seat), game.why(seat), game.why(seat, detail=True)]
        for seat in UNPRIVILEGED_VIEWERS
    ]
    results += [
        call_or_format_error(game.move, text, "ann") for text in ("", "hush", "guess 3", "opem")
    ]
    return [
        *results,
        call_or_format_error(game.hint, "ann", budget=2_000_000) if with_hints else None,
    ]


def build_settings(ruleset, secret_seed):
    return (
        {"guards": ruleset_generator.GUARDS[secret_seed % 2]}
        if ruleset.describe()["rosters"]
        else {}
    )


def play_game(ruleset, seed, secret_seed):
    """Return the game, its random source, and Ann's observations at each turn and wait."""
    source = RandomSource(seed, secret_seed)
    game, observations = (
        ruleset.start(
            None, build_settings(ruleset, secret_seed), seed=secret_seed, dice=source.roll_die
        ),
        [],
    )
    while True:
        if game.to_move in ("ann", None) or "waiting" in game.view("ann"):
            observations.append(collect_observations(game, with_hints=seed % 8 == 0))
        else:
            # The duration of a wait is not compared, but its existence and what it shows are.
            waiting_view = [game.view("ann"), game.events("ann")]
            observations += [waiting_view] * (observations[-1:] != [waiting_view])
        if game.outcome:
            return game, source, observations
        # In a simultaneous choice the warden moves first, so that a leak would reach Ann.
        seat = game.view("gm").get("waiting", [game.to_move])[-1]
        source.move_log.append((seat, source.choose_move(game.view(seat)["moves"])))
        game.move(source.move_log[-1][1], seat)


@pytest.mark.parametrize(
    ("generate_text", "seed"),
    [(ruleset_generator.generate_ruleset_text, seed) for seed in SEEDS]
    + [(ruleset_generator.generate_host_text, seed) for seed in SEEDS[1::10]],
)
def test_secrets_do_not_affect_observations(generate_text, seed):
    ruleset = hackdsl.loads(generate_text(seed))
    runs = [play_game(ruleset, seed, secret_seed) for secret_seed in range(3)]
    for game, source, observations in runs:
        assert observations == runs[0][2]
        # Hiding everything would pass the check above, so require every public roll and move.
        events = [
            event for event in game.events("ann") if event["event"] in ("roll", "draw", "move")
        ]
        assert [
            event.get("total") for event in events if event["event"] != "move"
        ] == source.public_faces
        assert [
            event["move"] for event in events if event["event"] == "move"
        ] == source.public_moves


def test_hints_are_among_what_is_compared():
    observations = play_game(hackdsl.loads(ruleset_generator.generate_ruleset_text(0)), 0, 0)[2]
    results = (result for observation in observations for result in observation[-1])
    assert any(isinstance(result, hackdsl.Hint) for result in results)


def test_the_games_do_differ_for_the_gm():
    def has_different_gm_views(seed):
        ruleset = hackdsl.loads(ruleset_generator.generate_ruleset_text(seed))
        first, second = (
            play_game(ruleset, seed, secret_seed)[0].view("gm") for secret_seed in range(2)
        )
        return first != second

    assert sum(map(has_different_gm_views, range(1, 12, 2))) >= 3


BYPASSED_PICK = """
hackdsl: 1
vars:
  trap: {start: 1d2 == 1, secret: true}
  kind: {start: 0, secret: true}
lists:
  traps: {items: {darts: {set: {kind: 1}}, gas: {set: {kind: 2}}}}
states:
  setup: {cases: {armed: {when: trap, pick: traps}}, go: room}
  room: {actions: {open: {go: hurt if kind > 0 else rich}}}
outcomes: {rich: {win: true}, hurt: {}}
"""


def test_a_wait_for_a_hidden_pick_does_not_show_whether_there_is_one():
    ruleset = hackdsl.loads(BYPASSED_PICK)
    armed, unarmed = ruleset.start(faces=[1]), ruleset.start(faces=[2])
    assert armed.view("player") == unarmed.view("player")
    armed.move("gas")
    unarmed.move("continue")
    unarmed = hackdsl.restore(unarmed.save())
    for observe in (hackdsl.Game.view, hackdsl.Game.events, hackdsl.Game.why):
        assert observe(armed, "player") == observe(unarmed, "player")
    assert ruleset.start(faces=[2], gm_plays=False).to_move == "player"


CARRYING_RULES = """
hackdsl: 1
vars: {alarm: {start: 1d3, secret: true, carry: level}}
states: {only: {actions: {walk: {go: out}}}}
outcomes: {out: {win: true}}
"""
RECEIVING_RULES = """
hackdsl: 1
seats: [ann, bob]
inputs: {level: {default: 1, range: 1..3}}
vars: {dread: level + 1}
tactics: {shy: {run: RATING}}
states: {only: {seat: SEAT, actions: {sneak: ACTION, run: {go: out}}, go: out}}
outcomes: {out: {win: true}}
"""


@pytest.mark.parametrize(
    ("placeholder", "text", "is_refused"),
    [
        ("ACTION", "{when: level < 3}", True),
        ("ACTION", "{when: dread < 4}", True),
        ("ACTION", "{args: {steps: 1..level}}", True),
        ("ACTION", "{cases: {loud: {when: level == 3, refuse: No.}}}", True),
        ("SEAT", "ann if level < 3 else bob", True),
        ("RATING", "level", True),
        ("ACTION", "{say: 'It is {level}.'}", False),
        ("ACTION", "{let: {steps: (level)d6}, set: {dread: steps}}", False),
    ],
)
def test_a_carried_secret_does_not_affect_observations(placeholder, text, is_refused):
    rules = RECEIVING_RULES.replace(placeholder, text)
    rules = rules.replace("ACTION", "{}").replace("SEAT", "ann").replace("RATING", "1")

    def observe(alarm):
        first = hackdsl.loads(CARRYING_RULES).start(faces=[alarm])
        first.move("walk")
        game = hackdsl.loads(rules).start(after=first)
        view = game.view("ann")
        game.move("sneak")
        return view, game.events("ann"), game.why("ann", detail=True)

    results = [call_or_format_error(observe, alarm) for alarm in (1, 2, 3)]
    assert results[0] == results[1] == results[2]
    assert ("`carry: reveal(level)`" in results[0]) == is_refused


@pytest.mark.parametrize(
    ("name", "outcome"), [("carried-secret", "out"), ("bypassed-pick", "rich")]
)
def test_a_save_from_before_these_checks_still_opens(name, outcome):
    path = Path(__file__).parents[1] / "data" / f"save-2.0.0-{name}.json"
    game = hackdsl.restore(json.loads(path.read_text("utf-8")))
    assert hackdsl.restore(game.save()).outcome == outcome


def collect_server_output(server, name, ruleset, seed, secret_seed):
    """Return all that the server sends Ann, with the dice and moves of `play_game`."""
    game, source, _ = play_game(ruleset, seed, secret_seed)
    events, moves = game.events("gm"), source.move_log
    faces = [face for event in events for face in event.get("faces", [event.get("item")]) if face]
    table, sent = server.start(name, faces=faces, settings=build_settings(ruleset, secret_seed)), []
    with table.open_stream("ann") as stream:
        sent.append(next(stream))
        for seat, move in moves:
            table.move(seat, move)
            if (state := table.get_state("ann", since=sent[-1][0])) != sent[-1][1] | {"events": []}:
                sent.append(next(stream))
                assert sent[-1][1] == state
        explanations = [assert_success(table.get("ann", "/why"))]
    # The number of notifications during a wait is not compared.
    views = [state["view"] for _, state in sent if state["view"]["to_move"] == "ann"]
    return [event for _, state in sent for event in state["events"]], views, explanations


def test_secrets_do_not_affect_server_output(tmp_path):
    texts = {f"game{seed}": ruleset_generator.generate_ruleset_text(seed) for seed in range(1, 4)}
    for name, text in texts.items():
        (tmp_path / f"{name}.hack.yaml").write_text(text, encoding="utf-8")
    with Server(tmp_path / "games.db", *tmp_path.glob("*.yaml")) as server:
        for seed, (name, text) in enumerate(texts.items(), 1):
            first, second = (
                collect_server_output(server, name, hackdsl.loads(text), seed, secret_seed)
                for secret_seed in (0, 1)
            )
            assert first == second
            assert first[0][-1]["event"] == "outcome"
