"""The reference implementation of odds: run `roll` on every sequence of faces."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache
from unittest.mock import patch

from hackdsl import limits
from hackdsl.dice import modifiers, rolling
from hackdsl.dice.spec import Die, Modifier
from hackdsl.values import COMPARISONS

DICE = {
    "dF": rolling.FUDGE,
    "d[odd]": Die("d[odd]", (4, -2, 0, 4)),
    "d[half]": Die("d[half]", (Fraction(1, 2), 3, Fraction(-4, 3))),
    "d[far]": Die("d[far]", (1, 2, 10**9)),
}
_MODIFIER = re.compile(r"(kh|kl|dh|dl|!!|!p|!|ro|rr|min|max)([<>=!]=|[<>])?(-?\d+)?(?:\[(.*)\])?")


def parse_dice(text):
    """Parse `text`, which has a space before each modifier: `4d6 ro<2 kh3`."""
    head, *modifier_texts = text.split()
    number, name = re.fullmatch(r"(\d+)(d.*)", head).groups()
    parts = [_MODIFIER.fullmatch(word).groups() for word in modifier_texts]
    return rolling.make_dice(
        int(number),
        DICE.get(name) or rolling.make_numbered_die(int(name[1:])),
        tuple(
            Modifier(kind, amount and int(amount), test or "==", _parse_faces(faces))
            for kind, test, amount, faces in parts
        ),
    )


def _parse_faces(faces):
    return tuple(map(int, faces.split(","))) if faces else ()


def limit_explosions(max_explosions):
    """Return a context that limits each die to `max_explosions`, so that rolls are enumerable."""
    return patch.object(limits, "EXPLOSIONS", limits.EXPLOSIONS._replace(maximum=max_explosions))


class _FacesExhaustedError(Exception):
    pass


@cache
def enumerate_rolls(dice, max_explosions=2):
    """Return the probability of each value of `dice`."""
    probabilities, worklist = Counter(), [((), Fraction(1))]
    face_stack = [dice.die.faces]

    def draw_face(die):
        for face in script:
            return face
        raise _FacesExhaustedError(face_stack[-1])

    def apply_modifier(modifier, die, draw_extra):
        # Rerolling until a face fails the test is a uniform draw from the faces that fail it.
        faces = die.faces
        if modifier.kind == "rr" and modifier.faces:
            faces = [face for face in faces if face not in modifier.faces]
        elif modifier.kind == "rr":
            faces = [
                face
                for face in faces
                if not COMPARISONS[modifier.comparison](face, modifier.amount)
            ]
        face_stack.append(faces)
        return modifiers.build_transform(modifier, die, draw_extra)

    with limit_explosions(max_explosions), patch.object(rolling, "build_transform", apply_modifier):
        while worklist:
            drawn, probability = worklist.pop()
            script = iter(drawn)
            del face_stack[1:]
            try:
                probabilities[rolling.roll_dice(dice, draw_face).value] += probability
            except _FacesExhaustedError as error:
                (faces,) = error.args
                worklist += [((*drawn, face), probability / len(faces)) for face in faces]
    return probabilities


def map_distribution(probabilities, project):
    result = Counter()
    for value, probability in probabilities.items():
        result[project(value)] += probability
    return dict(result)


def to_probabilities(distribution):
    assert all(weight > 0 for weight in distribution.weights.values())
    return {
        value: Fraction(weight, distribution.total)
        for value, weight in distribution.weights.items()
    }
