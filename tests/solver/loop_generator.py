"""Generate two-sided games with cycles, and enumerate their stationary strategies."""

from itertools import product
from random import Random

OUTCOMES = ["gold", "silver", "lead"]


def generate_game(seed):
    rng = Random(seed)
    names = [f"room{index}" for index in range(rng.randint(2, 7))]
    targets = names * 2 + OUTCOMES
    return {
        name: (
            rng.choice(["dice", "dice", "ann", "bob"]),
            rng.choices(targets, k=rng.randint(2, 3)),
        )
        for name in names
    }


def list_strategies(game, seat):
    choice_states = {name: targets for name, (actor, targets) in game.items() if actor == seat}
    return [
        dict(zip(choice_states, selection, strict=True))
        for selection in product(*choice_states.values())
    ]
