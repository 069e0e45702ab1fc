"""Construct, validate and roll dice."""

from collections.abc import Callable, Sequence
from functools import lru_cache, total_ordering
from math import floor
from typing import Any, NamedTuple, cast

from hackdsl import limits
from hackdsl.diagnostics import PlayError
from hackdsl.dice.faces import count_passing_faces, get_numeric_faces, get_trigger_test, has_symbols
from hackdsl.dice.modifiers import CLAMPS, DRAW_LIMIT, KEEPS, REPEATING, build_transform
from hackdsl.dice.spec import Dice, Die, Face, Modifier
from hackdsl.values import Bag, Number, Pool, format_value

FUDGE = Die("dF", range(-1, 2))
PERCENTILE = Die("d%", range(1, 101))

_ROUNDING_HINT = "round it, with floor(...) or ceil(...)"


class RollResult(NamedTuple):
    value: Pool | Bag
    faces: list[Face]  # Every face drawn, in rolling order.
    dropped: list[int]  # Indexes of the dropped or rerolled faces.


@lru_cache(maxsize=256)
def make_numbered_die(sides: Number) -> Die:
    if sides.denominator != 1:
        raise PlayError(
            "bad-dice", f"a die cannot have {format_value(sides)} sides", hint=_ROUNDING_HINT
        )
    if sides < 1:
        raise PlayError("bad-dice", f"a die needs at least 1 side, not {format_value(sides)}")
    limits.SIDES.check(int(sides))
    return Die(f"d{sides}", range(1, int(sides) + 1))


def make_dice(die_count: Number, die: Die, modifiers: tuple[Modifier, ...] = ()) -> Dice:
    """Return validated `Dice`. Raise PlayError if they cannot be rolled."""
    if die_count.denominator != 1:
        raise PlayError(
            "bad-dice", f"cannot roll {format_value(die_count)} dice", hint=_ROUNDING_HINT
        )
    if die_count < 0:
        hint = (
            f"write -({format_value(-die_count)}{die.name}) to subtract the roll, "
            f"or (max(0,n)){die.name} to roll nothing when n is negative"
        )
        raise PlayError("bad-dice", f"cannot roll {format_value(die_count)} dice", hint=hint)
    limits.DICE.check(int(die_count))
    if not modifiers:
        return Dice(int(die_count), die)
    if has_symbols(die):
        message = (
            f"{die.name} shows symbols, so '{_format_modifier(modifiers[0])}' cannot apply to it"
        )
        raise PlayError("bad-dice", message)
    return Dice(
        int(die_count), die, tuple([_validate_modifier(modifier, die) for modifier in modifiers])
    )


def _validate_modifier(modifier: Modifier, die: Die) -> Modifier:
    kind, amount, comparison, _ = modifier
    if amount is not None:
        if amount.denominator != 1:
            message = f"'{kind}' needs a whole number, not {format_value(amount)}"
            raise PlayError("bad-dice", message, hint=_ROUNDING_HINT)
        if kind in KEEPS and amount < 0:
            message = f"cannot {'keep' if kind[0] == 'k' else 'drop'} {format_value(amount)} dice"
            raise PlayError("bad-dice", message, hint=f"write {kind}(max(0,n))")
        modifier = Modifier(kind, int(amount), comparison)
    if kind in REPEATING and count_passing_faces(die, get_trigger_test(modifier, die)) == len(
        die.faces
    ):
        verb = "is rerolled" if kind == "rr" else "explodes"
        message = f"{die.name}{_format_modifier(modifier)} never ends: every face {verb}"
        constant_hint = f"write {format_value(die.faces[0])} for the number alone"
        hint = (
            constant_hint if len(die.faces) == 1 else "change the test so that some face fails it"
        )
        raise PlayError("endless-dice", message, hint=hint)
    return modifier


def format_dice(dice: Dice) -> str:
    """Return `dice` as an expression, such as `4d6kh3`."""
    die_count, die, modifiers = dice
    return f"{die_count}{die.name}{''.join(map(_format_modifier, modifiers)) if modifiers else ''}"


def _format_modifier(modifier: Modifier) -> str:
    kind, amount, comparison, faces = modifier
    if faces:
        return f"{kind}[{','.join(map(str, faces))}]"
    if amount is None:
        return kind
    return f"{kind}{'' if kind in KEEPS + CLAMPS else comparison}{amount}"


@total_ordering
class _TracedNumber:
    """A number with the `indexes` of the drawn faces that contributed to it."""

    __slots__ = ("indexes", "number")

    def __init__(self, number: Number, indexes: frozenset[int]) -> None:
        self.number = number
        self.indexes = indexes

    def __eq__(self, other: object) -> bool:
        return bool(self.number == getattr(other, "number", other))

    def __lt__(self, other: object) -> bool:
        return self.number < cast(Number, getattr(other, "number", other))

    def __add__(self, other: "_TracedNumber") -> "_TracedNumber":
        return _TracedNumber(self.number + other.number, self.indexes | other.indexes)

    def __sub__(self, other: object) -> "_TracedNumber":
        return _TracedNumber(
            self.number - cast(Number, getattr(other, "number", other)), self.indexes
        )


def roll_dice(dice: Dice, draw: Callable[[Die], Face]) -> RollResult:
    """Roll `dice` once and record the faces.

    Initial dice are drawn before any modifier's extras.
    """
    die_count, die, modifiers = dice
    faces: list[Any] = [draw(die) for _ in range(die_count)]
    if not modifiers:
        return RollResult(
            Bag.from_bags(faces) if has_symbols(die) else Pool(sorted(faces)), faces, []
        )

    def draw_extra() -> _TracedNumber:
        DRAW_LIMIT.check(len(faces) + 1)
        faces.append(draw(die))
        return _TracedNumber(faces[-1], frozenset([len(faces) - 1]))

    pool = [_TracedNumber(face, frozenset([index])) for index, face in enumerate(faces)]
    for modifier in modifiers:
        pool = build_transform(modifier, die, draw_extra)(pool)
    kept_indexes = {index for traced in pool for index in traced.indexes}
    dropped = [index for index in range(len(faces)) if index not in kept_indexes]
    return RollResult(Pool(sorted([traced.number for traced in pool])), faces, dropped)


def build_roller(dice: Dice, random: Callable[[], float]) -> Callable[[], Pool | Bag]:
    """Return a function that rolls `dice` without recording the faces."""
    if has_symbols(dice.die):
        return _build_general_roller(dice, random, Bag.from_bags)
    if dice.die_count == 1 and not dice.modifiers and (sides := len(dice.die.faces)) <= 1_000:
        pools = [Pool((face,)) for face in get_numeric_faces(dice.die)]
        return lambda: pools[floor(random() * sides)]
    return _build_general_roller(dice, random, lambda pool: Pool(sorted(pool)))


def build_total_roller(dice: Dice, random: Callable[[], float]) -> Callable[[], Number]:
    """Return a function that rolls numeric `dice` and returns their sum."""
    if dice.modifiers:
        return _build_general_roller(dice, random, sum)
    faces, sides, iterations = (
        _get_indexable_faces(dice.die),
        float(len(dice.die.faces)),
        (None,) * dice.die_count,
    )
    if dice.die_count == 1:
        return lambda: faces[floor(random() * sides)]

    def roll_total() -> Number:
        total: Number = 0
        for _ in iterations:
            total += faces[floor(random() * sides)]
        return total

    return roll_total


def _build_general_roller(
    dice: Dice, random: Callable[[], float], finalise: Callable[[list[Any]], Any]
) -> Callable[[], Any]:
    die_count, die, modifiers = dice
    faces, sides, iterations = _get_indexable_faces(die), float(len(die.faces)), (None,) * die_count
    max_extra_count = DRAW_LIMIT.maximum - die_count
    extra_count = 0

    def draw_extra() -> Number:
        nonlocal extra_count
        extra_count += 1
        if extra_count > max_extra_count:
            raise DRAW_LIMIT.make_error()
        return faces[floor(random() * sides)]

    transforms = [build_transform(modifier, die, draw_extra) for modifier in modifiers]

    def roll_pool() -> Any:
        nonlocal extra_count
        extra_count = 0
        pool = []
        for _ in iterations:
            pool.append(faces[floor(random() * sides)])
        for transform in transforms:
            pool = transform(pool)
        return finalise(pool)

    return roll_pool


def _get_indexable_faces(die: Die) -> Sequence[Number]:
    # A tuple is indexed several times faster than a range.
    return tuple(get_numeric_faces(die)) if len(die.faces) <= 1_000 else get_numeric_faces(die)
