"""Generate small rulesets in which the GM changes a secret, often by hidden moves.

The GM and the player use the same action names.
"""

import json
from random import Random

NAMES = ["wait", "left", "right"]
SIDES = ["left", "right"]


def generate_ruleset_text(seed):
    rng = Random(seed)
    names = [f"stage{index}" for index in range(rng.randint(3, 4))]
    states = {
        name: _generate_state(
            rng, is_gm=rng.random() < (0.55 if index else 0.8), later_states=names[index + 1 :]
        )
        for index, name in enumerate(names)
    }
    states["guess"] = {
        "actions": {side: {"go": f"found if side == {side} else lost"} for side in SIDES}
    }
    start = rng.choice(["left if 1d2 == 1 else right", "left if 1d3 == 1 else right"])
    rules = {
        "hackdsl": 1,
        "vars": {"side": {"start": start, "options": SIDES, "secret": True}},
        "states": states,
        "outcomes": {"found": {"win": True}, "lost": {}},
    }
    return json.dumps(rules, indent=1)


def _generate_state(rng, is_gm, later_states):
    names = rng.sample(NAMES, 2)
    state = {
        "actions": {
            name: _generate_action(rng, is_gm, [*later_states[:2], "guess"][:2]) for name in names
        }
    }
    if is_gm:
        state["seat"] = "gm"
        if rng.random() < 0.3:
            state["default"] = f"{names[0]} if side == left else {rng.choice(names)}"
        elif rng.random() < 0.3:
            state["actions"][names[0]]["when"] = "side == right"
    return state


def _generate_action(rng, is_gm, targets):
    action = {"go": rng.choice(targets)}
    if rng.random() < 0.3:
        action["go"] = f"{targets[0]} if side == left else {targets[-1]}"
    if rng.random() < 0.4:
        # A player's move would otherwise store a literal secret, which rules out hints.
        values = [side if is_gm else f"reveal({side})" for side in SIDES]
        action["set"] = {
            "side": rng.choice([*values, "{} if side == right else {}".format(*values)])
        }
    if rng.random() < 0.3:
        action["cases"] = {"noise": {"when": "side == left and 1d2 == 1", "say": "A creak."}}
    if is_gm and rng.random() < 0.45:
        action["to"] = ["gm"]
    return action
