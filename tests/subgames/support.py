"""Hosts for any ruleset, and a differential run of a ruleset alone and as a subgame."""

import json
import random

import hackdsl


def build_host(ruleset, scene=None, settings=None, moves=None, seat_prefix="", others=None):
    """Return a host that plays `ruleset` to its end, `moves` at a time, and ends as it does."""
    alone = load_ruleset(ruleset, others)
    description = alone.describe(scene, settings)
    seats = {name: make_host_seat(name, seat_prefix) for name in description["seats"]}
    call = {"subgame": "inner", "seats": {name: json.dumps(seat) for name, seat in seats.items()}}
    outcomes = description["outcomes"]
    host = {
        "hackdsl": 1,
        "subgames": {
            "inner": {"ruleset": ruleset, "scene": description["scene"], "set": settings or {}}
        },
        "seats": {seats[name]: {"side": side} for name, side in description["seats"].items()},
        "states": {
            "hosting": {
                "play": call | ({"moves": moves} if moves else {}),
                "go": "hosting if inner.outcome == none else inner.outcome",
            }
        },
        "outcomes": {outcome["name"]: {"win": outcome["win"]} for outcome in outcomes},
    }
    return hackdsl.loads(json.dumps(host, indent=1), others=others)


def make_host_seat(name, prefix):
    return prefix + name.replace(" ", "_") if name not in (None, "gm") else name


def load_ruleset(name, others=None):
    return hackdsl.loads(others[name], name, others) if others else hackdsl.load(name)


def choose_random_move(view, generator):
    move = generator.choice(view["moves"])
    words = [move["name"]]
    for arg in move["args"]:
        if "formula" in arg:
            numbers = generator.sample(arg["formula"], generator.randint(1, len(arg["formula"])))
            words.append(generator.choice("+*").join(map(str, numbers)))
        elif "range" in arg:
            words.append(str(generator.randint(*arg["range"])))
        elif "some_of" in arg:
            items = generator.sample(arg["some_of"], generator.randint(*arg["count"]))
            words.append(", ".join(items) or "none")
        else:
            words.append(generator.choice(arg["options"]))
    return " ".join(words)


def observe_game(game, seat, var_prefix="", seat_prefix=""):
    """Return what `seat` sees of the ruleset, without a host's names and announcements."""
    view = game.view(make_host_seat(seat, seat_prefix) if var_prefix else seat)

    def map_seat(name):
        return name if var_prefix else make_host_seat(name, seat_prefix)

    events = [
        event | {"seat": map_seat(event.get("seat")), "to": {*map(map_seat, event.get("to", ()))}}
        for event in game.events(view["seat"])
        if event["event"] != "outcome" and " ends: " not in event.get("text", "")
    ]
    variables = {
        name.removeprefix(var_prefix): var | {"show": view["outcome"] or var.get("show")}
        for name, var in view["vars"].items()
        if name != "inner.outcome"
    }
    return events, variables, view["moves"], map_seat(view["to_move"]), view["outcome"]


def assert_same_play(alone, hosted, seed, seat_prefix="", max_moves=60):
    """Make the same random moves in both games, comparing what every seat sees after each."""
    generator = random.Random(seed)
    for _ in range(max_moves):
        for seat in (*alone.seats, None):
            expected = observe_game(alone, seat, "", seat_prefix)
            assert observe_game(hosted, seat, "inner.", seat_prefix) == expected
        if alone.outcome:
            return
        move = choose_random_move(alone.view(alone.to_move), generator)
        assert try_move(hosted, move) == try_move(alone, move)


def try_move(game, move):
    try:
        return game.move(move)
    except hackdsl.MoveError as error:
        return error.code
