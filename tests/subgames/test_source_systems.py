"""A ruleset plays and solves the same as a subgame as it does alone."""

import json
from random import Random

import pytest

import hackdsl
from tests.subgames.support import (
    assert_same_play,
    build_host,
    choose_random_move,
    observe_game,
    try_move,
)

SYSTEMS = {
    "crack-hack-smack": {},
    "keys-and-locks": {"hidden_lock": True, "turns": 2, "proficiency": "novice"},
    "mage-hacking": {"hours": 4},
    "slicing": {"rounds": 2, "programs": 1},
}
HEIST_VARIANTS = {
    "crack-hack-smack": "",
    "keys-and-locks": """
subgames: {terminal: keys-and-locks}
functions:
  is_open: terminal.outcome in [critical, success, partial]""",
    "mage-hacking": """
subgames: {terminal: mage-hacking}
functions: {is_open: terminal.outcome == done}""",
    "slicing": """
subgames: {terminal: slicing}
functions: {is_open: terminal.outcome == succeeded}
steps:
  work_on_terminal: {play: {seats: {intruder: wren, defender: gm}}}""",
}


@pytest.mark.parametrize("moves", [None, 1])
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_seat_sees_the_same_game_and_odds(system, moves):
    settings, alone = SYSTEMS[system], hackdsl.load(system)
    host = build_host(system, None, settings, moves, "host_")
    for seed in range(2):
        assert_same_play(
            alone.start(None, settings, seed=seed), host.start(seed=seed), seed, "host_"
        )
    odds = host.odds(exact=True)
    assert odds.outcomes == alone.odds(None, settings).outcomes


def test_hints_match_those_of_the_game_alone():
    games = [
        ruleset.start(faces=[3, "crack", "hack", "smack"])
        for ruleset in (hackdsl.load("crack-hack-smack"), build_host("crack-hack-smack", moves=1))
    ]
    for move in ("try crack", "try smack", "try hack"):
        alone_hints, hosted_hints = ([(h.move, h.win) for h in game.hint()] for game in games)
        assert hosted_hints == alone_hints
        for game in games:
            game.move(move)


@pytest.mark.parametrize("link", ["after", "restart"])
@pytest.mark.parametrize(
    ("system", "scene", "settings", "faces", "moves"),
    [
        (
            "crack-hack-smack",
            "main",
            {},
            [3, "crack", "hack", "smack"],
            ["crack", "smack", "leave"],
        ),
        ("keys-and-locks", "main", {}, [5, 6, 5, 0], ["6*5", "extra_key"]),
        ("mage-hacking", "active", {"hours": 4}, [], None),
    ],
)
def test_carried_values_match_a_following_encounter(system, scene, settings, faces, moves, link):
    entry = {"ruleset": system, "scene": scene, "set": settings}
    first_name = "inner" if link == "restart" else "first"
    subgames = {first_name: entry} | {
        "inner": entry | {"after": "first"} if link == "after" else entry
    }
    states = {"one": {"play": first_name, "go": "two"}, "two": {"play": "inner", "go": "over"}}
    rules = {"hackdsl": 1, "seats": ["hacker"], "subgames": subgames, "states": states}
    host = hackdsl.loads(json.dumps(rules | {"outcomes": {"over": {}}}))
    alone, generator = hackdsl.load(system), Random(0)
    first = alone.start(scene, settings, seed=1, faces=faces)
    played_moves = [first.move(move) for move in moves or ()]
    while not first.outcome:
        move = choose_random_move(first.view(first.to_move), generator)
        played_moves.append(first.move(move))
    second = alone.start(scene, settings, seed=2, after=first)
    all_faces = [
        face
        for game in (first, second)
        for event in game.events("gm")
        if event["event"] in ("roll", "draw")
        for face in event.get("faces", [event.get("item")])
    ]
    hosted = host.start(faces=all_faces)
    for move in played_moves:
        hosted.move(move)
    for seat in ("hacker", "gm"):
        expected_events, expected_vars, expected_moves, *_ = observe_game(second, seat)
        events, variables, legal_moves, *_ = observe_game(hosted, seat, "inner.")
        assert events[-len(expected_events) :] == expected_events
        assert {name: variables[name] for name in variables if "." not in name} == expected_vars
        assert legal_moves == expected_moves


@pytest.mark.parametrize("system", HEIST_VARIANTS)
def test_the_heist_takes_any_system(system):
    heist = hackdsl.loads(f"hackdsl: 1\nextends: heist{HEIST_VARIANTS[system]}")
    for seed in range(40):
        game, generator = heist.start(seed=seed, gm_plays=False), Random(seed)
        for _ in range(40):
            if game.outcome:
                break
            view = game.view(game.to_move)
            names = [move["name"] for move in view["moves"]]
            move = next((name for name in ("hack", "fight") if name in names), None)
            try_move(game, move or choose_random_move(view, generator))
        if game.outcome == "inside" and "terminal.outcome" in game.view("gm")["vars"]:
            outcome = game.view("gm")["vars"]["terminal.outcome"]["value"]
            if outcome in hackdsl.load(system).goal():
                assert hackdsl.restore(game.save()).events("wren") == game.events("wren")
                return
    pytest.fail("Wren never opened the terminal")
