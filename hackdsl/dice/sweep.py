"""Pool distributions of identical dice, by dynamic programming over the faces in sorted order."""

from collections.abc import Callable
from math import ceil, comb, lcm, log2
from typing import Any, NamedTuple

from hackdsl import limits
from hackdsl.dice.costs import (
    FACE_BITS,
    charge_memory,
    check_budget,
    estimate_memory_cost,
    estimate_products_cost,
    get_remaining_capacity,
)
from hackdsl.dice.distribution import Distribution, make_constant
from hackdsl.dice.pool_statistics import PoolReads
from hackdsl.limits import Budget
from hackdsl.values import Number, Pool

# Maps a key, which encodes the statistics so far, to a weight and one representative face list.
Layer = dict[Any, list[Any]]


class FaceGroup(NamedTuple):
    """Faces that the statistics cannot distinguish, and what each such die adds to a key."""

    face: Number
    weight: int
    score: Any  # A number, or a one-face tuple when entire pools are read.
    first_increment: Any
    last_increment: Any


def sweep_pools(
    die: Distribution[Number], die_count: int, window: range, reads: PoolReads, budget: Budget
) -> Distribution[Pool]:
    """Return one pool per value of `reads`, for the dice at the ascending indexes in `window`."""
    if not window:
        return make_constant(Pool())
    # Start at the nearer end, because dice beyond the window need not be assigned a face.
    is_descending = die_count - window.start < window.stop
    start, stop = (
        (die_count - window.stop, die_count - window.start)
        if is_descending
        else (window.start, window.stop)
    )
    groups = _group_faces(die, reads, is_descending, is_ordered=len(window) < die_count)
    bits = ceil(die_count * log2(die.total))
    _check_size(groups, len(window), bits, reads, budget)
    final_layer = _distribute_dice(groups, die_count, start, stop, bits, budget)
    direction = -1 if is_descending else 1
    pools = {Pool(faces[::direction]): weight for weight, faces in final_layer.values()}
    return Distribution(pools, die.total**die_count)


def _group_faces(
    die: Distribution[Number], reads: PoolReads, is_descending: bool, is_ordered: bool
) -> list[FaceGroup]:
    faces = sorted(die.weights, reverse=is_descending)
    if reads.faces:
        return [FaceGroup(face, die.weights[face], (face,), (), ()) for face in faces]
    score, face_count = _build_scorer(faces, reads), len(faces)
    reads_first, reads_last = (
        (reads.highest, reads.lowest) if is_descending else (reads.lowest, reads.highest)
    )
    groups: dict[object, FaceGroup] = {}
    run_index, previous = 0, None
    for index, face in enumerate(faces):
        increments = (
            score(face) * face_count * face_count,
            index * reads_first,
            index * face_count * reads_last,
        )
        # When order matters, only adjacent faces can share a group.
        run_index += is_ordered and increments != previous
        previous = increments
        representative, weight = groups.get((run_index, increments), (face, 0))[:2]
        groups[run_index, increments] = FaceGroup(
            representative, weight + die.weights[face], *increments
        )
    return list(groups.values())


def _build_scorer(faces: list[Number], reads: PoolReads) -> Callable[[Number], int]:
    counter = reads._replace(size=False).build_counter()
    if not reads.total:
        return counter
    count_radix = (limits.DICE.maximum * max(map(counter, faces)) + 1) | 1
    scale = count_radix * lcm(*[face.denominator for face in faces])
    return lambda face: int(face * scale) + counter(face)


def _check_size(
    groups: list[FaceGroup], size: int, bits: int, reads: PoolReads, budget: Budget
) -> None:
    score_count = len({group.score for group in groups})
    # A lower bound: every multiset, or those that use two or three adjacent scores.
    degrees_of_freedom = (
        score_count - 1 if reads.faces else min(score_count - 1, 1 if reads.total else 2)
    )
    min_pool_count = comb(size + degrees_of_freedom, min(size, degrees_of_freedom, 30))
    limits.DISTRIBUTION_VALUES.check(min_pool_count)
    check_budget(estimate_memory_cost(min_pool_count, bits + FACE_BITS * size), budget)


def _distribute_dice(
    groups: list[FaceGroup], die_count: int, start: int, stop: int, bits: int, budget: Budget
) -> Layer:
    """Return the layer that fills the window. `layers[n]` has the weights with n dice assigned."""
    zero_key = groups[0].score * 0
    layers: list[Layer] = [{zero_key: [1, ()]}] + [{} for _ in range(stop)]
    later_weight = sum(group.weight for group in groups)
    entry_bits = 600 + bits + FACE_BITS * (stop - start)
    entry_count = 0
    for face, weight, score, first_increment, last_increment in groups:
        later_weight -= weight
        sources = [
            (assigned_count, layers[assigned_count])
            for assigned_count in reversed(range(stop))
            if layers[assigned_count]
        ]
        transition_count = sum(
            (stop - assigned_count if later_weight else 1) * (len(source) + 6)
            for assigned_count, source in sources
        )
        budget.charge_work(
            estimate_products_cost(transition_count, bits // 2, bits // 2)
            + transition_count * (1 + (stop - start) // 50) // 4
        )
        capacity = get_remaining_capacity(entry_bits, budget)
        for assigned_count, source in sources:
            for added_count, combination_count in _compute_binomial_splits(
                die_count - assigned_count, stop - assigned_count, weight, later_weight
            ):
                kept_count = assigned_count + added_count - max(assigned_count, start)
                key_delta, added_faces = (
                    (score * kept_count, (face,) * kept_count) if kept_count > 0 else (zero_key, ())
                )
                if kept_count > 0 and assigned_count <= start:
                    key_delta += first_increment
                if assigned_count + added_count == stop:
                    key_delta += last_increment
                target = layers[assigned_count + added_count]
                entry_count -= len(target)
                for key, (prefix_weight, faces) in source.items():
                    entry = target.get(key + key_delta)
                    if entry:
                        entry[0] += prefix_weight * combination_count
                    else:
                        target[key + key_delta] = [
                            prefix_weight * combination_count,
                            faces + added_faces,
                        ]
                entry_count += len(target)
                if entry_count > capacity:
                    charge_memory(entry_count, entry_bits, budget)
    charge_memory(len(layers[stop]), entry_bits, budget)
    return layers[stop]


def _compute_binomial_splits(
    remaining_count: int, required_count: int, weight: int, later_weight: int
) -> list[tuple[int, int]]:
    """Return (count, weight) pairs for how many of `remaining_count` dice show one face.

    The last entry covers `required_count` or more, and includes the combinations of later faces on
    the other dice.
    """
    if not later_weight:
        return [(required_count, weight**remaining_count)]
    splits, combination_count, shortfall_weight = [], 1, 1
    for count in range(1, required_count):
        combination_count = combination_count * (remaining_count - count + 1) * weight // count
        splits.append((count, combination_count))
        shortfall_weight = shortfall_weight * later_weight + combination_count
    splits.append(
        (
            required_count,
            (weight + later_weight) ** remaining_count
            - shortfall_weight * later_weight ** (remaining_count - required_count + 1),
        )
    )
    return splits
