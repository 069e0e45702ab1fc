"""Generate small games for two opposed seats, with every kind of hidden information."""

import json
from random import Random

SEATS = ["ann", "bo"]


def _generate_condition(rng, names):
    a, b = rng.sample(names, 2)
    return rng.choice([f"{a} == {b}", f"{a} > {b}", f"{a} + {b} == 3", f"{a} == 1"])


def _generate_state(rng, successor, index):
    me = rng.choice(SEATS)
    private_var = f"{me}_hid"
    names = ["ann_hid", "bo_hid", "buried", "shown", "hand[ann]", "hand[bo]"]
    test = _generate_condition(rng, names)
    gain = {"coins": f"coins + reveal({rng.randint(1, 3)} if {test} else {rng.randint(-3, 0)})"}
    kind = rng.choice(["hide", "hide", "bet", "bet", "together", "whisper", "roll", "linger"])
    if kind == "hide":
        put = {"to": me, "args": {"n": "1..2"}, "set": {private_var: "n"}}
        return {"seat": me, "actions": {"put": put}, "go": successor}
    if kind == "bet":
        push = {"set": gain} if rng.random() < 0.6 else {"set": {"shown": "3 - shown"}}
        stay = {"go": "reckoning"} if rng.random() < 0.4 else {}
        if rng.random() < 0.3:
            stay["when"] = f"{private_var} == 1"
        return {"seat": me, "actions": {"push": push, "stay": stay}, "go": successor}
    if kind == "together":
        pick = {"args": {"n": "1..2"}, "set": {"picks[me]": "n"}}
        actions = {"pick": pick}
        return {"for": "me in [ann, bo]", "together": True, "seat": "me", "actions": actions} | {
            "go": successor
        }
    if kind == "whisper":
        noise = rng.choice(["", " or 1d2 == 1"])
        step = {"let": {"news": f"{test}{noise}"}, "say": "It is {reveal(news)}."}
        return step | {"to": me, "go": successor}
    if kind == "roll":
        roll = rng.choice(
            ["1d2", "1 if 1d3 > 1 else 2", f"1 if 1d2 == reveal({private_var}) else 2"]
        )
        target = rng.choice(["shown", private_var, "buried"])
        return {"set": {target: roll}, "go": successor}
    # A hidden repeated choice that is available only for some values of the secret.
    again = {
        "to": me,
        "when": f"{private_var} == 1",
        "set": {private_var: "reveal(2)"},
        "go": f"s{index}",
    }
    return {"seat": me, "actions": {"again": again, "done": {"to": me}}, "go": successor}


def generate_ruleset_text(seed):
    rng = Random(seed)
    state_count = rng.randint(2, 4)
    starts = ["1d1", "1d1", "1d2"]  # A start without dice would be a literal secret.
    names = ["ann_hid", "bo_hid", "buried", "shown", "hand[ann]", "hand[bo]"]
    names += ["picks[ann]", "picks[bo]"] * 2 + ["ann_hid", "bo_hid"]
    won = f"({_generate_condition(rng, names)}) != ({_generate_condition(rng, names)})"
    rules = {
        "hackdsl": 1,
        "seats": SEATS,
        "vars": {
            "ann_hid": {"start": rng.choice(starts), "secret": ["ann"]},
            "bo_hid": {"start": rng.choice(starts), "secret": ["bo"]},
            "buried": {"start": rng.choice(starts), "secret": True},
            "hand": {"each": "who in [ann, bo]", "secret": "who", "start": rng.choice(starts)},
            "picks": {"each": "who in [ann, bo]", "start": 0},
            "shown": 1,
            "coins": 0,
        },
        "states": {
            f"s{index}": _generate_state(
                rng, f"s{index + 1}" if index + 1 < state_count else "reckoning", index
            )
            for index in range(state_count)
        },
        "outcomes": {"won": {"win": True}, "lost": {}},
    }
    rules["states"]["reckoning"] = {
        "set": {"coins": f"coins + reveal(2 if {won} else -1)"},
        "go": "won if coins > 0 else lost",
    }
    if rng.random() < 0.5:
        rules["score"] = "coins"
        rules["states"]["reckoning"]["go"] = f"won if {won} else lost"
    return json.dumps(rules)
