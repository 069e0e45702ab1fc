"""Parse dice notation, rejecting forms that other dice rollers interpret inconsistently."""

import re
from typing import TypeAlias, cast

from hackdsl.diagnostics import HackdslError, RulesetError, Span, quote_text
from hackdsl.dice.spec import ModifierKind
from hackdsl.syntax.scalars import parse_number_literal
from hackdsl.syntax.tokens import Locate, Token
from hackdsl.syntax.tree import Expr, Group, Literal, Name, Roll, RollModifier, Unary

# The `sides` and `die_name` fields of a `Roll`.
Sides: TypeAlias = tuple[Expr | str | None, Name | None]

# German notation uses `W` for `d`.
GERMAN_DIE = re.compile(r"(?<![^\W\d])w(?=%|[0-9]{2}|[2-9])", re.IGNORECASE)

_MODIFIER = r"([a-z!]+)([<>=]*)(-?[0-9]*)"
_KEEP_OR_DROP = ("kh", "kl", "dh", "dl")


def parse_sides(token: Token, locate: Locate) -> Sides:
    sides_text = token.text[1:]
    if sides_text.startswith("["):
        name = sides_text[1:-1].strip()
        start = token.start + 1 + sides_text.index(name)
        return None, Name(locate(start, start + len(name)), name)
    if not sides_text.isdigit():
        return sides_text.upper(), None
    span = locate(token.start, token.end)
    sides = parse_number_literal(sides_text, span)
    if sides == 66:
        raise _make_located_ambiguity_error(
            span,
            "may be two d6 read as digits, or one die with 66 sides",
            "write `1d6*10 + 1d6` for the digits, or make a named die; `d(66)` has 66 sides",
        )
    if sides == 0:
        hint = "write `d100` for percentile dice" if sides_text == "00" else None
        raise RulesetError("bad-dice", "a die needs at least one side", span, hint)
    return Literal(locate(token.start + 1, token.end), sides), None


def build_unmodified_roll(span: Span, dice_count: Expr | None, sides: Sides) -> Roll:
    match dice_count:
        case Literal(value=value) if not isinstance(value, int):
            raise RulesetError("bad-dice", "the number of dice must be whole", span)
        case Group(inner=Unary(operator="-", operand=Literal() as size)) if size.value:
            die = span.source.text[dice_count.span.end : span.end]
            raise _make_located_ambiguity_error(
                span,
                "may mean no dice, or a roll that is taken away",
                f"write `-({size.span.text}{die})` to take the roll away, "
                f"or `(max(0,n)){die}` for no dice when n is below zero",
            )
    return Roll(span, dice_count or Literal(span, 1), *sides, ())


def parse_modifier(
    span: Span, roll: Roll, token: Token, amount: Expr | None, locate: Locate
) -> Roll:
    """Return `roll` with the modifier in `token` appended.

    `amount` is its parenthesised argument, if any.
    """
    keyword, _, face_list = token.text.lower().partition("[")
    if face_list:
        faces = {
            int(parse_number_literal(face.strip(), span)) for face in face_list[:-1].split(",")
        }
        return _append_modifier(
            span, roll, RollModifier(cast(ModifierKind, keyword), None, "==", tuple(sorted(faces)))
        )
    ((kind, comparison, digits),) = re.findall(_MODIFIER, token.text.lower())
    if digits.strip("-"):
        amount_span = locate(token.end - len(digits), token.end)
        amount = Literal(amount_span, parse_number_literal(digits, amount_span))
    if ambiguity := _describe_ambiguity(roll.span.text, kind, comparison, digits if amount else ""):
        raise _make_located_ambiguity_error(span, *ambiguity)
    if amount is None:
        if kind in _KEEP_OR_DROP:
            amount = Literal(locate(token.start, token.end), 1)
        elif comparison or not kind.startswith("!"):
            prefix = f"{roll.span.text}{kind}{comparison}"
            hint = f"write `{prefix}2`, or `{prefix}(n)` for a value, with no spaces"
            raise RulesetError("bad-dice", f"{quote_text(token.text)} needs a number", span, hint)
        elif isinstance(roll.sides, Literal) and roll.sides.value == 1:
            count = roll.number.value if isinstance(roll.number, Literal) else roll.number.span.text
            message = "a one-sided die would explode for ever"
            raise RulesetError("bad-dice", message, span, f"write `{count}`")
    comparison = "==" if comparison in ("", "=") else comparison
    return _append_modifier(span, roll, RollModifier(cast(ModifierKind, kind), amount, comparison))


def _append_modifier(span: Span, roll: Roll, modifier: RollModifier) -> Roll:
    return Roll(span, roll.number, roll.sides, roll.die_name, (*roll.modifiers, modifier))


def _describe_ambiguity(
    dice: str, kind: str, comparison: str, digits: str
) -> tuple[str, str] | None:
    """Return the interpretations of an ambiguous modifier and a hint, or None if it is
    unambiguous."""
    amount = digits or "1"
    if kind == "k":
        return (
            f"may keep the best {amount}, or only the dice that show {amount}",
            f"write `{dice}kh{amount}` to keep the highest, or `{dice}kl{amount}` the lowest",
        )
    if kind == "d":
        return (
            "may drop the lowest dice, or roll for the number of dice",
            f"write `{dice}dl{amount}` to drop the lowest, or "
            f"`({dice})d{amount}` to roll that many dice",
        )
    if kind == "r":
        test = f"{comparison or ('<=' if amount == '1' else '==')}{amount}"
        hint = f"write `{dice}ro{test}` to reroll once, or `{dice}rr{test}` to keep rerolling"
        if comparison in ("<", ">"):
            hint += f"; Roll20 includes {amount}, which is `{dice}rr{comparison}={amount}`"
        return "may reroll once, or again and again", hint
    if kind == "x":
        return (
            "may multiply the roll, or explode it",
            f"write `{dice}*{digits or 'N'}` to multiply, `{dice}!{digits}` to explode"
            + f" on {digits}" * bool(digits)
            + f", or `{dice}!` to explode on the highest face" * bool(digits),
        )
    if not kind.startswith("!") or len(comparison) != 1:
        return None
    amount = digits or "N"
    if comparison == "=":
        return (
            f"may test that the roll is not {amount}, or explode on {amount}",
            f"write `{dice}{kind[:-1]} != {amount}` for the test, or "
            f"`{dice}{kind}=={amount}` to explode",
        )
    adjacent_face = (
        int(amount) + (1 if comparison == ">" else -1)
        if len(amount) < 10 and amount[-1].isdigit()
        else None
    )
    return (
        f"may explode with {amount} or without it, or test the total",
        f"write `{dice}{kind}{comparison}={amount}` to explode on {amount} too, "
        + f"`{dice}{kind}{comparison}={adjacent_face}` to leave it out, "
        * (adjacent_face is not None)
        + f"or `({dice}{kind}) {comparison} {amount}` for the test",
    )


def make_ambiguity_error(text: str, interpretations: str, hint: str) -> RulesetError:
    return RulesetError("ambiguous-dice", f"{quote_text(text)} {interpretations}", hint=hint)


def _make_located_ambiguity_error(span: Span, interpretations: str, hint: str) -> HackdslError:
    return make_ambiguity_error(span.text, interpretations, hint).attach_span(span)
