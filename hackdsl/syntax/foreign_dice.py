"""Translate the chat rolls of Foundry, Roll20 and dice bots to hackdsl notation."""

import re

from hackdsl.diagnostics import RulesetError, quote_text
from hackdsl.syntax.chat_dice import format_repetition, split_repetition, translate_shorthands
from hackdsl.syntax.foundry_dice import ROLL_COMMAND, from_foundry
from hackdsl.syntax.rolls import GERMAN_DIE, make_ambiguity_error
from hackdsl.syntax.tokens import STRING, Locate

_DICE = r"(?<![\w.])[0-9]*[dw](?:[0-9]+|[f%c])"
_INLINE_ROLL = re.compile(rf"{STRING}|\[\[(?=[^\[\],]*?{_DICE})([^\[\],]{{1,200}})\]\]", re.I)
_LABEL = r"(?:\s?\[[^\W\d][^\[\]]*\])"
_TOKEN = re.compile(
    rf"{STRING}|(?P<remark>#.*|&\{{[^{{}}]*\}})"
    rf"|(?P<dice>{_DICE})(?P<modifiers>[a-z0-9<>=!]*+){_LABEL}?|\b(?P<number>[0-9]+){_LABEL}"
    r"|\{(?P<pool>[^{}:]*)\}(?P<keep>[a-z0-9<>=]*+)|\b1t\[(?P<table>[\w-]+)\]",
    re.IGNORECASE,
)
_FOUNDRY_ONLY_MODIFIER = re.compile(r"even|odd|df|sf|ms|xo|c[sf](?:[<>]=|(?![0-9<>=]))|x(?![0-9])")
# In Roll20 these modifiers only sort the dice, mark matches or colour the result.
_SORTING = re.compile(r"(?<![a-z])(?:s[ad]?|m[0-9]*)(?![a-z0-9])")
_COLOURING = re.compile(r"c[sf][<>=]?[0-9]+")
_SUCCESSES = re.compile(r"(.*?)([<>]=|[<>=])([0-9]+)f([<>]=|[<>=]?)([0-9]+)")
_ROLL20_COMPARISONS = {">": ">=", ">=": ">=", "<": "<=", "<=": "<=", "=": "==", "": "=="}
_MAX_LENGTH = 1_000


def replace_inline_rolls(text: str) -> str:
    """Replace the brackets of an inline roll such as `[[1d20+5]]` with parentheses.

    In a ruleset that syntax is a nested list.
    """
    return _INLINE_ROLL.sub(lambda match: f" ({match[1]}) " if match[1] else match[0], text)


def translate_foreign_dice(text: str, locate: Locate) -> str:
    """Translate the foreign notation in `text`. Raises RulesetError if it is ambiguous."""
    if len(text) > _MAX_LENGTH:
        return text
    command = ROLL_COMMAND.match(text, len(text) - len(text.lstrip()))
    start = command.end() if command else 0

    try:
        repeat_count, roll = split_repetition(text[start:].strip())
        translated_roll = translate_shorthands(roll)
    except RulesetError as error:
        raise error.attach_span(locate(start, len(text))) from None

    def translate_match(match: re.Match[str]) -> str:
        try:
            return _translate_token(match)
        except RulesetError as error:
            offset = text.find(match[0], start)
            span = (
                locate(offset, offset + len(match[0])) if offset >= 0 else locate(start, len(text))
            )
            raise error.attach_span(span) from None

    translated_roll = replace_inline_rolls(_TOKEN.sub(translate_match, translated_roll)).strip()
    return format_repetition(repeat_count, translated_roll) if repeat_count else translated_roll


def _translate_token(match: re.Match[str]) -> str:
    if match["remark"] or match["number"]:
        return match["number"] or ""
    if match["table"]:
        return f"roll({match['table'].replace('-', '_')})"
    if match["dice"]:
        dice = GERMAN_DIE.sub("d", match["dice"]).lower()
        return (
            _translate_roll(dice, match["modifiers"].lower(), match.string[match.end() :])
            or match[0]
        )
    if match["pool"]:
        return _translate_pool(match["pool"], match["keep"].lower()) or match[0]
    return match[0]


def _translate_roll(dice: str, modifiers: str, following_text: str) -> str | None:
    roll_text = dice + modifiers
    if modifiers.endswith("x") and re.match(r"\s*[\w(]", following_text):
        return None
    if _FOUNDRY_ONLY_MODIFIER.search(modifiers) or dice.endswith("c"):
        return from_foundry(re.sub(r"(?<!!)!(?![!p]|[<>]\d)", "x", roll_text))
    if _COLOURING.search(modifiers):
        count_expression = from_foundry(dice + _COLOURING.findall(modifiers)[0])
        sum_expression = dice + _COLOURING.sub("", modifiers)
        count_expression = (count_expression or "").replace(
            dice if dice[0].isdigit() else f"1{dice}", sum_expression, 1
        )
        interpretations = "counts dice in Foundry, but in Roll20 only colours their sum"
        raise make_ambiguity_error(
            roll_text,
            interpretations,
            f"write `{count_expression}` to count, or `{sum_expression}` for the sum",
        )
    if match := _SUCCESSES.fullmatch(modifiers):
        if len(match[2]) == 2 and match[4] in ("<", ">"):
            # Beside an explicit `>=`, a bare `<` may be strict, although Roll20's is not.
            prefix, bound = roll_text.removesuffix(match[5]), int(match[5])
            strict_bound = bound + (1 if match[4] == ">" else -1)
            hint = f"write `{prefix}={bound}` if it does, or `{prefix}={strict_bound}` if not"
            raise make_ambiguity_error(
                roll_text, f"may or may not count {bound} as a failure", hint
            )
        success_test, failure_test = (
            f"x {_ROLL20_COMPARISONS[match[index]]} {match[index + 1]}" for index in (2, 4)
        )
        return (
            f"sum((1 if {success_test} else 0) - (1 if {failure_test} "
            f"else 0) for x in {dice}{match[1]})"
        )
    if matching_modifier := re.search(r"mt([0-9]*)", modifiers):
        test = f"count(pool == face) >= {matching_modifier[1] or 2}"
        hint = f"name the dice `pool` in a `let`, and write `count({test} for face in 1..N)`"
        raise RulesetError("bad-dice", f"{quote_text(roll_text)} reads its dice twice", hint=hint)
    return dice + _SORTING.sub("", modifiers)


def _translate_pool(items_text: str, modifiers: str) -> str | None:
    """Translate a pool such as `{1d20, 1d20}kh1`.

    Its items are parsed as hackdsl expressions, since one may be `4d6k3`.
    """
    items = [item.strip() for item in re.split(r",(?![^()]*\))", items_text)]
    if not any(re.search(_DICE, item, re.IGNORECASE) for item in items):
        return None
    if len(items) == 1 and modifiers:
        dice = " + ".join(f"sort({summand.strip()})" for summand in items_text.split("+"))
        hint = f"write `({items_text})` for the total, or `{dice}` for a list of the dice"
        interpretations = "works on one total in Foundry, but on each die in Roll20"
        raise make_ambiguity_error(f"{{{items_text}}}{modifiers}", interpretations, hint)
    if match := re.fullmatch(r"([<>=])([0-9]+)", modifiers):
        modifiers = f"cs{match[1].strip('=')}={match[2]}"
    # Numeric placeholders replace the items, which `from_foundry` would interpret differently.
    placeholders = [f"{index}.0" for index in range(len(items))]
    template = from_foundry(f"{{{','.join(placeholders)}}}{modifiers}")
    items = [_TOKEN.sub(_translate_token, item) for item in items]
    return template and re.sub(r"\b([0-9]+)\.0", lambda match: items[int(match[1])], template)
