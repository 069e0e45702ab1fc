"""Queries on a die's faces that do not enumerate them, since a die may have a billion sides."""

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

from hackdsl.dice.spec import Die, Modifier
from hackdsl.values import COMPARISONS, SWAPPED_COMPARISONS, Bag, Number

FaceTest = tuple[str, Any]  # A comparison and a number, or "in" and a tuple of numbers.


def has_symbols(die: Die) -> bool:
    return isinstance(die.faces[0], Bag)


def get_numeric_faces(die: Die) -> Sequence[Number]:
    """Return the faces of a numeric `die`, in declaration order."""
    return cast(Sequence[Number], die.faces)


def get_sorted_faces(die: Die) -> Sequence[Number]:
    faces = get_numeric_faces(die)
    return faces if isinstance(faces, range) and faces.step > 0 else sorted(faces)


def get_trigger_test(modifier: Modifier, die: Die) -> FaceTest:
    """Return the test that triggers an explosion or reroll `modifier`."""
    if modifier.faces:
        return "in", modifier.faces
    return modifier.comparison, get_sorted_faces(die)[
        -1
    ] if modifier.amount is None else modifier.amount


def build_predicate(test: FaceTest) -> Callable[[Number], bool]:
    comparison, operand = test
    if comparison == "in":
        return partial(operator.contains, operand)
    return partial(COMPARISONS[SWAPPED_COMPARISONS[comparison]], operand)


def count_passing_faces(die: Die, test: FaceTest) -> int:
    comparison, operand = test
    if comparison == "in":
        return sum(count_passing_faces(die, ("==", face)) for face in operand)
    faces, compare = get_sorted_faces(die), COMPARISONS[comparison]
    start, end = bisect_left(faces, operand), bisect_right(faces, operand)
    below, equal, above = start, end - start, len(faces) - end
    return below * compare(-1, 0) + equal * compare(0, 0) + above * compare(1, 0)
