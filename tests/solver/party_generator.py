"""Generate small party rulesets, with reference implementations of their score and tactics."""

import json
from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import NamedTuple

SCORES = {
    "loot": lambda values: values["loot"],
    "2 * loot - turns": lambda values: 2 * values["loot"] - values["turns"],
    "sum(health) - turns / 2": lambda values: (
        sum(values["health"].values()) - Fraction(values["turns"], 2)
    ),
    "loot * turns - 2": lambda values: values["loot"] * values["turns"] - 2,
    "loot if foe == 0 else -turns": lambda values: (
        values["loot"] if values["foe"] == 0 else -values["turns"]
    ),
}
# For each action: rating expressions, and equivalent functions of the vars, seat and args text.
RATINGS = {
    "strike": {
        "foe": lambda values, me, args: values["foe"],
        "3 if health[me] > 1 else none": lambda values, me, args: (
            3 if values["health"][me] > 1 else None
        ),
    },
    "aid": {
        "2 - health[friend]": lambda values, me, args: 2 - values["health"][args],
        "2 if friend != me else none": lambda values, me, args: 2 if args != me else None,
    },
    "grab": {"sum(taken) - 1": lambda values, me, args: sum(_parse_numbers(args)) - 1},
    "search": {
        "2": lambda values, me, args: 2,
        "none if turns > 0 else 1": lambda values, me, args: None if values["turns"] else 1,
    },
}


class Party(NamedTuple):
    text: str
    score: Callable  # Takes a finished game.
    rate_move: Callable  # Takes a seat's view and a move.


def _parse_numbers(text):
    return [] if text == "none" else [int(item) for item in text.split(", ")]


def _get_var_values(view):
    return {name: var["value"] for name, var in view["vars"].items()}


def generate_party(seed):
    rng = Random(seed)
    actions = rng.sample(list(RATINGS), 2)
    ratings = {name: rng.choice(list(RATINGS[name])) for name in actions[: rng.randint(1, 2)]}
    score = rng.choice(list(SCORES))

    extension_rng = Random(f"{seed}/extensions")
    is_ordered = extension_rng.random() < 0.4
    ordered_rules = [
        {"action": name, "when": f"({rating}) != none", "minimise": rating}
        for name, rating in ratings.items()
    ]

    def rate_move(view, move):
        name, _, args = move.partition(" ")
        rating = RATINGS[name][ratings[name]] if name in ratings else None
        value = rating and rating(_get_var_values(view), view["seat"], args)
        return (-list(ratings).index(name), -value) if is_ordered and value is not None else value

    rules = _generate_rules(rng, actions) | {
        "score": f"1 + ({score})",
        "tactics": {"habit": ordered_rules if is_ordered else ratings},
    }
    _add_turns_and_effects(extension_rng, rules)
    rules["scenes"] = {"main": {"title": "Tonight", "score": "inherited - 1"}}
    return Party(
        json.dumps(rules, indent=1),
        lambda game: SCORES[score](_get_var_values(game.view("gm"))),
        rate_move,
    )


def _generate_rules(rng, actions):
    rows = {
        name: {"health": rng.randint(1, 2), "damage": rng.choice(["1", "1d2 - 1", "1d2"])}
        for name in ["Ann", "Old Bo"]
    }
    is_together = rng.random() < 0.3
    has_warden = not is_together and rng.random() < 0.3
    secret = rng.choice(["1d2", "shuffle([1, 2])[0]"]) if rng.random() < 0.35 else None
    return {
        "hackdsl": 1,
        "tables": {
            "party": {"ask": "Who goes in?", "gives": "number", "rows": rows},
            "finds": {
                "gives": "steps",
                "roll": "1d2",
                "rows": {
                    "1": rng.choice(["Dust.", {"set": {"foe": "foe + 1"}}]),
                    "2": {"set": {"loot": "loot + weak"}, "say": "A glint."},
                },
            },
        },
        "seats": {"heroes": {"each": "party"}} | ({"warden": {}} if has_warden else {}),
        "vars": {
            "health": {"each": "who in party", "start": "party(who).health", "range": "0..2"},
            "foe": {"start": str(rng.randint(1, 2)), "range": "0..3"},
            "weak": {"start": secret, "secret": True} if secret else "1",
            "chest": rng.choice(["[1, 1]", "[1, 2]", "[2, 1]" if secret else "shuffle([1, 2])"]),
            "loot": {"start": "reveal(0)" if secret else "0", "secret": bool(secret)},
            "turns": "0",
            "rounds": str(rng.randint(1, 2)),
        },
        "states": {
            "act": {
                "for": f"me in {'party' if is_together else _generate_turn_order(rng)}",
                "together": is_together,
                "when": "health[me] > 0",
                "seat": "me",
                "actions": {name: _generate_action(rng, name) for name in actions},
                "go": "answer",
            },
            "answer": _generate_response_state(rng, has_warden),
            "rest": {
                "set": {"rounds": "rounds - 1"},
                "go": "act if rounds > 0 else fled",
            },
        },
        "outcomes": {
            "cleared": {"once": "foe == 0", "win": True},
            "fled": {},
            "fallen": {"once": "sum(health) == 0"},
        },
    }


def _add_turns_and_effects(rng, rules):
    act, answer = rules["states"]["act"], rules["states"]["answer"]
    if rng.random() < 0.3:
        return
    rules["functions"] = {"toll": {"args": ["who"], "value": "0"}}
    rules["steps"] = {
        "end_turn": {"args": ["who"], "set": {"health[who]": "health[who] - toll(who)"}}
    }
    pattern = rng.choice(["end_turn(holder)", "end_turn(who)"])
    rules["effects"] = {
        "bleeding": {
            "start": rng.choice(["0", "1 if holder == Ann else 0"]),
            "countdown": pattern,
            "change": {"toll(holder)": rng.choice(["inherited + 1", "1d2 - 1"])},
        },
        "greedy": {
            "start": rng.choice(["0", "0 if holder == Ann else 1"]),
            rng.choice(["before", "after"]): {
                pattern: {"set": {"turns": "turns + 1", "bleeding[holder]": "1"}}
            },
        },
    }
    if act["together"]:
        next(iter(act["actions"].values()))["cases"] = {"always": {"do": "end_turn(me)"}}
    else:
        act["then"] = {"do": "end_turn(me)"}
        if rng.random() < 0.5:
            rules["vars"]["pace"] = "0"
            act |= {"set": {"pace": "2 if turns == 0 and me == Ann else 1"}, "while": "pace > 0"}
            for action in act["actions"].values():
                action["set"] = action["set"] | {"pace": "pace - 1"}
    if "actions" in answer and rng.random() < 0.7:
        answer["seat"] = "gm"
        del rules["seats"]["warden"]
        rules["gm_tactics"] = rng.choice(
            [{"hurt": "-health[who]"}, [{"action": "steal", "when": "loot > 0"}]]
        )


def _generate_turn_order(rng):
    return rng.choice(["party", "shuffle(party)", "sort_by(health[who] for who in party)"])


def _generate_action(rng, name):
    increment = {"turns": "turns + 1"}
    if name == "strike":
        hit = {
            "when": rng.choice(["weak == 1", "foe > 0"]),
            "set": {"foe": "foe - party(me).damage"},
        }
        return {"set": increment, "cases": {"hit": hit}}
    if name == "aid":
        healed = {"health[friend]": "health[friend] + 1"}
        return {"args": {"friend": {"options": "party"}}, "set": healed | increment}
    if name == "grab":
        return {
            "args": {"taken": {"some_of": "chest", "count": rng.choice(["0..1", "0..2"])}},
            "set": {"loot": "loot + sum(taken)", "health[me]": "health[me] - len(taken)"},
        }
    return {"do": rng.choice(["finds", "finds(2)"]), "set": increment}


def _generate_response_state(rng, has_warden):
    if has_warden:
        hurt = {"args": {"who": {"options": "party"}}, "set": {"health[who]": "health[who] - 1"}}
        steal = {"set": {"loot": "loot - 1"}}
        return {"seat": "warden", "actions": {"hurt": hurt, "steal": steal}, "go": "rest"}
    test = rng.choice(["health[who] > 1", "foe > 1", "who == Ann and 1d2 == 1"])
    hurt = {"when": test, "set": {"health[who]": "health[who] - 1"}}
    return {"for": "who in party", "cases": {"hurt": hurt}, "go": "rest"}
