"""Find faces that give a roll a stated total, for a player who reports only that total."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import cast

from hackdsl.diagnostics import LimitError
from hackdsl.dice.faces import build_predicate, get_sorted_faces, get_trigger_test
from hackdsl.dice.modifiers import REPEATING
from hackdsl.dice.rolling import roll_dice
from hackdsl.dice.spec import Dice, Face
from hackdsl.values import Number, Pool

_MAX_SEARCH_DRAWS = 200_000
_MAX_SEARCH_SIDES = 1_000


def can_search_totals(dice: Dice) -> bool:
    return _is_plain(dice) or len(dice.die.faces) * dice.die_count <= _MAX_SEARCH_SIDES


def _is_plain(dice: Dice) -> bool:
    return not dice.modifiers and isinstance(faces := dice.die.faces, range) and faces.step == 1


def find_faces_for_total(dice: Dice, total: Number) -> Sequence[Face] | None:
    """Return faces, in rolling order, with which the numeric `dice` sum to `total`, or None."""
    faces = get_sorted_faces(dice.die)
    if not _is_plain(dice):
        return _search_faces(dice, faces, total)
    quotient, remainder = divmod(total, dice.die_count)
    is_possible = total.denominator == 1 and faces[0] <= total / dice.die_count <= faces[-1]
    return (
        [quotient + (index < remainder) for index in range(dice.die_count)] if is_possible else None
    )


def _search_faces(dice: Dice, faces: Sequence[Number], total: Number) -> Sequence[Face] | None:
    """Search face sequences depth-first, closest total first.

    A prefix is completed with the lowest face that ends the roll, and pruned if that overshoots.
    """
    triggers = [
        (modifier.kind, build_predicate(get_trigger_test(modifier, dice.die)))
        for modifier in dice.modifiers
        if modifier.kind in REPEATING
    ]
    filler = next((face for face in faces if not any(test(face) for _, test in triggers)), faces[0])
    # A face that is always rerolled leads to no other total.
    rerolls = [test for kind, test in triggers if kind == "rr"]
    faces = [face for face in dict.fromkeys(faces) if not any(test(face) for test in rerolls)]
    stack: list[tuple[Number, ...]] = [()]
    draw_count = 0
    while stack and draw_count < _MAX_SEARCH_DRAWS:
        prefix = stack.pop()
        candidates: list[tuple[Number, Number]] = []
        for face in faces:
            stream = chain(prefix, [face], repeat(filler))
            try:
                value, drawn_faces, _ = roll_dice(dice, lambda die: next(stream))  # noqa: B023
            except LimitError:
                continue
            draw_count += len(drawn_faces)
            candidate_total: Number = sum(cast(Pool, value))
            if candidate_total == total:
                return drawn_faces
            if len(drawn_faces) > len(prefix) + 1 and (candidate_total < total or filler < 0):
                candidates.append((min(total - candidate_total, candidate_total - total), face))
        stack += [(*prefix, face) for _, face in sorted(candidates)]
    return None
