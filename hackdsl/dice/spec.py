"""The specification of a roll: a die, a count, and modifiers in source order."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from hackdsl.values import Bag, Number

Face: TypeAlias = Number | Bag
ModifierKind: TypeAlias = Literal[
    "kh", "kl", "dh", "dl", "!", "!!", "!p", "ro", "rr", "min", "max"
]  # fmt: skip

# Side counts that rulebooks also use for several dice read as digits, such as `d66` and `d888`.
DIGIT_DICE = r"([468])\1{1,3}"


def format_numbered_die(sides: int | str) -> str:
    """Return the notation for one die with `sides`, parenthesised if it would match
    `DIGIT_DICE`."""
    return f"d({sides})" if re.fullmatch(DIGIT_DICE, str(sides)) else f"d{sides}"


class Die(NamedTuple):
    name: str  # As written after the count: d6, dF, d%, d[spark].
    faces: Sequence[Face]  # A range or a tuple, equally likely. All numbers, or all bags.


class Modifier(NamedTuple):
    kind: ModifierKind
    # The count to keep or drop, the clamp bound, or the comparison's operand. None on an explosion
    # means the die's highest face.
    amount: int | None = None
    comparison: str = "=="
    faces: tuple[int, ...] = ()  # The triggering faces, instead of a comparison.


class Dice(NamedTuple):
    die_count: int
    die: Die
    modifiers: tuple[Modifier, ...] = ()
