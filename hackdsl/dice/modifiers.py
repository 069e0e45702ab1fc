"""The effect of each modifier on a list of rolled numbers."""

from collections.abc import Callable
from typing import Any, TypeAlias

from hackdsl import limits
from hackdsl.dice.faces import build_predicate, get_trigger_test
from hackdsl.dice.spec import Die, Modifier

KEEPS = ("kh", "kl", "dh", "dl")
EXPLOSIONS = ("!", "!!", "!p")
SPAWNING = ("!", "!p")  # The explosions that add dice to the pool.
REROLLS = ("ro", "rr")
REPEATING = ("rr", *EXPLOSIONS)  # Those that repeat while a new face triggers them.
CLAMPS = ("min", "max")

# A roll becomes a list, so it shares the list length limit.
DRAW_LIMIT = limits.LENGTH._replace(description="dice in a roll, counting rerolls and explosions")

# Items are numbers, or proxies that compare, add and subtract like numbers. A transform may mutate
# its argument.
PoolTransform: TypeAlias = Callable[[list[Any]], list[Any]]


def get_keep_slice(modifier: Modifier) -> slice:
    """Return the slice of an ascending pool that a keep or drop `modifier` retains."""
    amount = 1 if modifier.amount is None else modifier.amount
    match modifier.kind:
        case "kh":
            return slice(-amount, None) if amount else slice(0)
        case "kl":
            return slice(amount)
        case "dh":
            return slice(-amount or None)
    return slice(amount, None)


def get_explosion_penalty(kind: str) -> int:
    """Return the amount that an explosion of `kind` subtracts from each extra die."""
    return int(kind == "!p")


def build_transform(modifier: Modifier, die: Die, draw: Callable[[], Any]) -> PoolTransform:
    """Return `modifier` as a function of the current pool. `draw` supplies extra faces."""
    if modifier.kind in KEEPS:
        return _build_keep(get_keep_slice(modifier))
    if modifier.kind in CLAMPS:
        return build_clamp(modifier)
    build = _build_reroll if modifier.kind in REROLLS else _build_explosion
    return build(modifier.kind, build_predicate(get_trigger_test(modifier, die)), draw)


def _build_keep(keep_slice: slice) -> PoolTransform:
    def keep(pool: list[Any]) -> list[Any]:
        pool.sort()
        return pool[keep_slice]

    return keep


def build_clamp(modifier: Modifier) -> PoolTransform:
    bound = modifier.amount
    # Subtract instead of substituting `bound`, so that a proxy retains its identity as a die.
    if modifier.kind == "min":
        return lambda pool: [face - (face - bound) if face < bound else face for face in pool]
    return lambda pool: [face - (face - bound) if face > bound else face for face in pool]


def _build_reroll(
    kind: str, is_triggered: Callable[[Any], bool], draw: Callable[[], Any]
) -> PoolTransform:
    if kind == "ro":
        return lambda pool: [draw() if is_triggered(face) else face for face in pool]

    def reroll(pool: list[Any]) -> list[Any]:
        final_faces = []
        for face in pool:
            while is_triggered(face):
                face = draw()
            final_faces.append(face)
        return final_faces

    return reroll


def _build_explosion(
    kind: str, is_triggered: Callable[[Any], bool], draw: Callable[[], Any]
) -> PoolTransform:
    depths = range(limits.EXPLOSIONS.maximum)
    is_compounding, penalty = kind == "!!", get_explosion_penalty(kind)

    def explode(pool: list[Any]) -> list[Any]:
        exploded_pool = []
        for face in pool:
            exploded_pool.append(face)
            if is_triggered(face):
                for _ in depths:
                    face = draw()
                    if is_compounding:
                        exploded_pool[-1] += face
                    else:
                        exploded_pool.append(face - penalty)
                    if not is_triggered(face):
                        break
        return exploded_pool

    return explode
