"""Detect rolls that are valid but probably unintended.

In a ruleset these are warnings. In a standalone expression they are errors.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from hackdsl.diagnostics import Diagnostic, quote_text
from hackdsl.dice.faces import (
    build_predicate,
    count_passing_faces,
    get_sorted_faces,
    get_trigger_test,
)
from hackdsl.dice.modifiers import CLAMPS, KEEPS, SPAWNING
from hackdsl.dice.rolling import format_dice
from hackdsl.dice.spec import DIGIT_DICE, Dice, Modifier
from hackdsl.syntax import tree

_MAX_FACES = 100


def find_dice_warnings(expr: tree.Roll, dice: Dice) -> Iterator[Diagnostic]:
    """Yield the warnings for `expr`. A parenthesised number is treated as intentional."""

    def make_warning(code: str, reason: str, hint: str) -> Diagnostic:
        return Diagnostic(
            code, f"{quote_text(expr.span.text)} {reason}", expr.span, hint, "warning"
        )

    if isinstance(expr.sides, tree.Literal) and re.fullmatch(
        DIGIT_DICE, sides := dice.die.name[1:]
    ):
        digit_terms = [f"1d{sides[0]}*{10**exponent}" for exponent in reversed(range(len(sides)))]
        yield make_warning(
            "ambiguous-dice",
            f"may be d{sides[0]}s read as digits, or one die with {sides} sides",
            f"write `{' + '.join(digit_terms).removesuffix('*1')}` for the digits, or `d({sides})`",
        )
    is_literal = [
        isinstance(modifier.amount, tree.Literal) or bool(modifier.faces)
        for modifier in expr.modifiers
    ]
    dice_count = dice.die_count if isinstance(expr.number, tree.Literal) else None
    for index, modifier in enumerate(dice.modifiers):
        preceding_dice = dice._replace(modifiers=dice.modifiers[:index])
        if modifier.kind in KEEPS:
            no_op_warning = _describe_no_op_keep(preceding_dice, modifier, dice_count)
            dice_count = None
        else:
            no_op_warning = _describe_no_op_condition(preceding_dice, modifier)
            dice_count = None if modifier.kind in SPAWNING else dice_count
        if no_op_warning and is_literal[index]:
            yield make_warning("idle-modifier", *no_op_warning)
    for index, (first, second) in enumerate(pairwise(dice.modifiers)):
        is_pair = first.kind == second.kind and first.kind not in KEEPS + CLAMPS
        if (
            is_pair
            and is_literal[index]
            and is_literal[index + 1]
            and len(dice.die.faces) <= _MAX_FACES
        ):
            yield make_warning("ambiguous-dice", *_describe_repeated_modifier(dice, first.kind))
            return


def _describe_no_op_keep(
    dice: Dice, modifier: Modifier, dice_count: int | None
) -> tuple[str, str] | None:
    kind, amount = modifier.kind, modifier.amount or 0
    if kind[0] == "d" and not amount:
        return "drops no dice", f"write `{format_dice(dice)}{kind}1`, or `{format_dice(dice)}`"
    if kind[0] == "k" and dice_count and amount >= dice_count:
        larger_roll = format_dice(
            dice._replace(die_count=amount + 1, modifiers=(*dice.modifiers, modifier))
        )
        return (
            "keeps every die",
            f"roll more dice, as in `{larger_roll}`, or write `{format_dice(dice)}`",
        )
    return None


def _describe_no_op_condition(dice: Dice, modifier: Modifier) -> tuple[str, str] | None:
    if any(earlier.kind in ("!!", "!p", *CLAMPS) for earlier in dice.modifiers):
        return None
    kind, amount, comparison, listed_faces = modifier
    faces, dice_text = get_sorted_faces(dice.die), format_dice(dice)
    if kind in CLAMPS:
        if count_passing_faces(dice.die, ("<" if kind == "min" else ">", amount or 0)):
            return None
        bound = f"{'max' if kind == 'min' else 'min'}({dice_text}, {amount})"
        return "changes no die", f"`{kind}` bounds each die; to bound the total, write `{bound}`"
    verb = "explodes" if kind[0] == "!" else "rerolls"
    if missing := [
        face for face in listed_faces if not count_passing_faces(dice.die, ("==", face))
    ]:
        return f"never {verb} on {missing[0]}, which is not a face", "take it out of the list"
    if count_passing_faces(dice.die, get_trigger_test(modifier, dice.die)):
        return None
    reason = f"never {verb}, as its faces run from {faces[0]} to {faces[-1]}"
    if comparison in ("<", ">") and amount in (faces[0], faces[-1]):
        return reason, f"write `{dice_text}{kind}{comparison}={amount}` to include {amount}"
    if kind[0] != "!":
        return reason, f"name a face, as in `{dice_text}{kind}{faces[0]}`"
    test = f"({dice_text}{kind}) {comparison} {amount}"
    return (
        reason,
        f"write `{test}` to test the total, or `{dice_text}{kind}` to explode on {faces[-1]}",
    )


def _describe_repeated_modifier(dice: Dice, kind: str) -> tuple[str, str]:
    duplicates = [modifier for modifier in dice.modifiers if modifier.kind == kind]
    tests = [build_predicate(get_trigger_test(modifier, dice.die)) for modifier in duplicates]
    faces = sorted(
        {face for face in get_sorted_faces(dice.die) if any(test(face) for test in tests)}
    )
    modifiers = list(dice.modifiers)
    modifiers[modifiers.index(duplicates[0])] = duplicates[0]._replace(
        amount=None, faces=tuple(map(int, faces))
    )
    merged = dice._replace(
        modifiers=tuple(modifier for modifier in modifiers if modifier not in duplicates)
    )
    later_modifier = f"{kind}{duplicates[1].comparison}({duplicates[1].amount})"
    hint = (
        f"write `{format_dice(merged)}` for any of them; in turn, "
        f"the later one is `{later_modifier}`"
    )
    return "may act on any of these faces, or on one after the other", hint
