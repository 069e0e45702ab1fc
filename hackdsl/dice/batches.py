"""Vectorised rolling of the same dice many times."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hackdsl import limits
from hackdsl.dice.faces import (
    FaceTest,
    count_passing_faces,
    get_numeric_faces,
    get_sorted_faces,
    get_trigger_test,
    has_symbols,
)
from hackdsl.dice.modifiers import (
    CLAMPS,
    DRAW_LIMIT,
    KEEPS,
    REPEATING,
    SPAWNING,
    get_explosion_penalty,
    get_keep_slice,
)
from hackdsl.dice.spec import Dice, Die, Modifier
from hackdsl.values import COMPARISONS

Integers: TypeAlias = NDArray[np.int64]
Score: TypeAlias = Callable[[Integers], NDArray[Any]]

_CHUNK_SIZE = 65_536  # Dice per chunk, small enough for the CPU cache.
_MAX_MAGNITUDE = 2**62 // DRAW_LIMIT.maximum  # No sum of such numbers overflows int64.


def roll_batch_totals(
    dice: Dice, roll_count: int, generator: np.random.Generator
) -> Integers | None:
    """Return the sums of `roll_count` rolls, or None if `dice` cannot be vectorised."""
    return _roll_batch(dice, lambda faces: faces, roll_count, generator)


def roll_batch_counts(
    dice: Dice, test: FaceTest, roll_count: int, generator: np.random.Generator
) -> Integers | None:
    """Return how many faces pass `test` in each roll, or None if `dice` cannot be vectorised."""
    return (
        _roll_batch(dice, _build_array_predicate(test), roll_count, generator)
        if _is_safe_integer(test[1])
        else None
    )


def _roll_batch(
    dice: Dice, score: Score, roll_count: int, generator: np.random.Generator
) -> Integers | None:
    if not _can_vectorise(dice):
        return None
    draw = _build_sampler(dice.die, generator)
    results = np.empty(roll_count, np.int64)
    rows_per_chunk = max(1, _CHUNK_SIZE // max(1, dice.die_count))
    for start in range(0, roll_count, rows_per_chunk):
        chunk = results[start : start + rows_per_chunk]
        chunk[:] = 0
        pools = draw(len(chunk) * dice.die_count).reshape(len(chunk), dice.die_count)
        for modifier in dice.modifiers:
            if modifier.kind in SPAWNING:
                chunk += _sum_rows(_score_extra_dice(pools, modifier, dice.die, draw, score))
            else:
                pools = _apply_modifier(pools, modifier, dice.die, draw)
        chunk += _sum_rows(score(pools))
    return results


def _sum_rows(matrix: NDArray[Any]) -> Integers:
    # On short rows this is several times as fast as `sum`.
    sums: Integers = np.einsum("ij->i", matrix, dtype=np.int64)
    return sums


def _is_safe_integer(number: object) -> bool:
    return isinstance(number, int) and abs(number) < _MAX_MAGNITUDE


def _can_vectorise(dice: Dice) -> bool:
    die_count, die, modifiers = dice
    # Extra dice would make rows of uneven length for the next modifier.
    if has_symbols(die) or any(modifier.kind in SPAWNING for modifier in modifiers[:-1]):
        return False
    faces = get_sorted_faces(die)
    amounts = [
        amount for modifier in modifiers for amount in (modifier.amount or 0, *modifier.faces)
    ]
    checked_faces = (faces[0], faces[-1]) if isinstance(faces, range) else faces
    if not all(map(_is_safe_integer, [*checked_faces, *amounts])):
        return False
    # Leave a roll that might exceed `DRAW_LIMIT` to the scalar roller, which reports the error.
    draw_estimate = die_count
    for modifier in modifiers:
        if modifier.kind in REPEATING:
            miss_count = len(faces) - count_passing_faces(die, get_trigger_test(modifier, die))
            draw_estimate += (2 * die_count + 100) * len(faces) // miss_count
        elif modifier.kind == "ro":
            draw_estimate += die_count
    return draw_estimate <= DRAW_LIMIT.maximum


def _build_sampler(die: Die, generator: np.random.Generator) -> Callable[[int], Integers]:
    faces = get_numeric_faces(die)
    if isinstance(faces, range) and faces.step == 1:
        return lambda count: generator.integers(faces.start, faces.stop, count)
    table = np.array(faces, np.int64)
    return lambda count: table[generator.integers(0, len(table), count)]


def _build_array_predicate(test: FaceTest) -> Score:
    comparison, operand = test
    compare = np.isin if comparison == "in" else COMPARISONS[comparison]
    return lambda faces: np.asarray(compare(faces, operand))


def _apply_modifier(
    pools: Integers, modifier: Modifier, die: Die, draw: Callable[[int], Integers]
) -> Integers:
    """Apply a `modifier` that preserves equal row lengths to `pools`, which has one
    pool per row."""
    if modifier.kind in KEEPS:
        return np.sort(pools, axis=1)[:, get_keep_slice(modifier)]
    if modifier.kind in CLAMPS:
        clamp = np.maximum if modifier.kind == "min" else np.minimum
        return np.asarray(clamp(pools, modifier.amount or 0))
    if modifier.kind == "!!":
        return pools + _score_extra_dice(pools, modifier, die, draw, lambda faces: faces)
    test, faces = _build_array_predicate(get_trigger_test(modifier, die)), pools.ravel()
    indexes = np.flatnonzero(test(faces))
    while len(indexes):
        faces[indexes] = new_faces = draw(len(indexes))
        indexes = indexes[test(new_faces)] if modifier.kind == "rr" else indexes[:0]
    return faces.reshape(pools.shape)


def _score_extra_dice(
    pools: Integers, modifier: Modifier, die: Die, draw: Callable[[int], Integers], score: Score
) -> Integers:
    """Return, for each die in `pools`, the summed `score` of the extra dice that it
    explodes into."""
    test, penalty = (
        _build_array_predicate(get_trigger_test(modifier, die)),
        get_explosion_penalty(modifier.kind),
    )
    extras = np.zeros(pools.size, np.int64)
    indexes = np.flatnonzero(test(pools))
    for _ in range(limits.EXPLOSIONS.maximum):
        if not len(indexes):
            break
        new_faces = draw(len(indexes))
        extras[indexes] += score(new_faces - penalty)
        indexes = indexes[test(new_faces)]
    return extras.reshape(pools.shape)
