"""Exact distributions of symbol dice, projected onto the linear forms that the rules read."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from math import prod
from typing import Any, NamedTuple, cast

from hackdsl.dice.costs import FACE_BITS, charge_memory
from hackdsl.dice.distribution import Distribution
from hackdsl.dice.spec import Dice
from hackdsl.dice.sums import sum_dice_groups
from hackdsl.limits import Budget
from hackdsl.values import Bag, Number

LinearForm = Mapping[str, int]


class DiceGroup(NamedTuple):
    die_count: int
    faces: Counter[Bag]


class Encoding(NamedTuple):
    """A mixed-radix encoding of several forms' values, so that adding codes adds every form."""

    radices: list[int]
    codes: dict[Bag, int]


def compute_bag_distribution(
    groups: Sequence[Dice], forms: Sequence[LinearForm] | None, budget: Budget
) -> Distribution[Bag]:
    """Return one bag per combination of the values of `forms`, or every bag if `forms` is None."""
    dice_groups = _build_dice_groups(groups)
    symbols = sorted(
        {symbol for group in dice_groups for face in group.faces for symbol, _ in face}
    )
    full_encoding = _build_encoding(dice_groups, [{symbol: 1} for symbol in symbols], budget)
    form_encoding = full_encoding if forms is None else _build_encoding(dice_groups, forms, budget)
    key_distribution = _sum_codes(dice_groups, form_encoding, budget)
    charge_memory(len(key_distribution.weights), 2 * FACE_BITS * len(symbols), budget)
    decode_bag = _build_decoder(symbols, full_encoding.radices)
    if forms is None:
        return Distribution(
            {decode_bag(key): weight for key, weight in key_distribution.weights.items()},
            key_distribution.total,
        )
    representatives = _find_representatives(dice_groups, form_encoding, full_encoding, budget)
    weights = {
        decode_bag(representatives[key]): weight for key, weight in key_distribution.weights.items()
    }
    return Distribution(weights, key_distribution.total)


def compute_form_distribution(
    groups: Sequence[Dice], form: LinearForm, budget: Budget
) -> Distribution[Number]:
    """Return the distribution of one `form`, such as successes minus failures."""
    dice_groups = _build_dice_groups(groups)
    return _sum_codes(dice_groups, _build_encoding(dice_groups, [form], budget), budget)


def _build_dice_groups(groups: Sequence[Dice]) -> list[DiceGroup]:
    return [
        DiceGroup(dice.die_count, Counter(cast(Sequence[Bag], dice.die.faces)))
        for dice in groups
        if dice.die_count
    ]


def _sum_codes(
    dice_groups: Sequence[DiceGroup], encoding: Encoding, budget: Budget
) -> Distribution[Any]:
    groups: list[tuple[Distribution[Number], int]] = [
        (Distribution(faces, faces.total()).map(encoding.codes.__getitem__), die_count)
        for die_count, faces in dice_groups
    ]
    return sum_dice_groups(groups, budget)


def _build_encoding(
    dice_groups: Sequence[DiceGroup], forms: Sequence[LinearForm], budget: Budget
) -> Encoding:
    codes = {face: 0 for group in dice_groups for face in group.faces}
    budget.charge_work(10 + len(codes) * len(forms) * (1 + len(forms) // 1_000))
    radices, multiplier = [], 1
    for form in forms:
        values = dict.fromkeys(codes, 0)
        for face in codes:
            for symbol, count in face:
                if symbol in form:
                    values[face] += form[symbol] * count
            codes[face] += values[face] * multiplier
        value_range = 0
        for die_count, faces in dice_groups:
            face_values = [0, *map(values.__getitem__, faces)]
            value_range += die_count * (max(face_values) - min(face_values))
        radices.append(value_range + 1)
        multiplier *= value_range + 1
    return Encoding(radices, codes)


def _find_representatives(
    dice_groups: Sequence[DiceGroup],
    form_encoding: Encoding,
    full_encoding: Encoding,
    budget: Budget,
) -> dict[int, int]:
    """Map each reachable key of `form_encoding` to the `full_encoding` code of one roll with that
    key.

    This is a breadth-first search from the roll with every die on its first face. Changing one more
    die only has to be tried on the frontier of the previous change.
    """
    first_faces = [(die_count, next(iter(faces))) for die_count, faces in dice_groups]
    start = sum(die_count * form_encoding.codes[face] for die_count, face in first_faces)
    representatives = {
        start: sum(die_count * full_encoding.codes[face] for die_count, face in first_faces)
    }
    for die_count, faces in sorted(dice_groups, key=lambda group: -len(group.faces)):
        first, *other_faces = faces
        deltas = {
            form_encoding.codes[face] - form_encoding.codes[first]: full_encoding.codes[face]
            - full_encoding.codes[first]
            for face in other_faces
        }
        frontier = representatives
        for _ in range(die_count):
            budget.charge_work(1 + len(frontier) * len(deltas) // 8)
            frontier = {
                key + key_delta: full_code + code_delta
                for key_delta, code_delta in deltas.items()
                for key, full_code in frontier.items()
                if key + key_delta not in representatives
            }
            representatives |= frontier
    return representatives


def _build_decoder(symbols: Sequence[str], radices: Sequence[int]) -> Callable[[int], Bag]:
    """Return a function from a full code to a bag.

    Each half of the code recurs often, so is cached.
    """
    midpoint = len(symbols) // 2

    def build_half_decoder(symbol_slice: slice) -> Callable[[int], tuple[tuple[str, int], ...]]:
        digits = list(zip(symbols[symbol_slice], radices[symbol_slice], strict=True))

        @cache
        def decode_counts(code: int) -> tuple[tuple[str, int], ...]:
            symbol_counts = []
            for symbol, radix in digits:
                code, count = divmod(code, radix)
                if count:
                    symbol_counts.append((symbol, count))
            return tuple(symbol_counts)

        return decode_counts

    decode_low, decode_high, divisor = (
        build_half_decoder(slice(midpoint)),
        build_half_decoder(slice(midpoint, None)),
        prod(radices[:midpoint]),
    )
    return lambda code: Bag(decode_low(code % divisor) + decode_high(code // divisor))
