"""Translate the shorthands of chat dice bots: `3#1d20+4`, `4d6-L` and `1d20+5 adv`."""

import re

from hackdsl.syntax.rolls import make_ambiguity_error

_DICE = r"[0-9]*d(?:[0-9]+|[f%])"
_REPETITION = re.compile(
    rf"(?P<count>[0-9]+)(?:\s*(?P<sign>[#x])\s*|\s+)(?P<roll>\(?{_DICE}.*)", re.I | re.S
)
_REMARK_WORD = re.compile(r"[^#]*?\w\s+[^\W\d]")
_DROP = re.compile(rf"(?<![\w.])({_DICE})\s?[-−–]\s?([0-9]*)([lh])(?![\w(.\[])", re.I)
_ADVANTAGE = re.compile(
    r"(?P<roll>.*?\S)\s+(?:with )?(?P<prefix>dis|(?=adv))(?:adv|advantage)?\s*(?P<remark>#.*)?",
    re.I,
)
_PLAIN_DICE = re.compile(r"(?<![\w.])([0-9]{0,9})d([0-9]+)(?![\w!])", re.I)


def split_repetition(text: str) -> tuple[str | None, str]:
    """Return the count of a repeated roll, or None, and the roll.

    Raises RulesetError if the count may mean something else.
    """
    if not (match := _REPETITION.fullmatch(text)):
        return None, text
    count, sign, roll = match["count"], match["sign"], match["roll"]
    roll = translate_shorthands(roll)
    if sign == "#" and _REMARK_WORD.match(roll):
        return None, text  # A number with a remark, such as `5 # d20 check`.
    if sign == "#" or (not sign and roll[0].isdigit()):
        return count, roll
    if not sign:
        return None, text  # `2 d6` is two dice.
    hint = (
        f"write `{format_repetition(count, roll)}` to repeat it, "
        f"or `{count} * ({roll})` to multiply it"
    )
    raise make_ambiguity_error(text, "may repeat the roll, or multiply it", hint)


def format_repetition(count: str, roll: str) -> str:
    variable = "n" if not re.search(r"\bn\b", roll, re.I) else "repetition"
    return f"[{roll} for {variable} in 1..{count}]"


def translate_shorthands(text: str) -> str:
    """Translate dropped dice and advantage in `text`. Raises RulesetError if it is ambiguous."""
    text = _DROP.sub(lambda match: f"{match[1]}d{match[3].lower()}{match[2] or 1}", text)
    match = _ADVANTAGE.fullmatch(text)
    if not match or not (dice_terms := list(_PLAIN_DICE.finditer(match["roll"]))):
        return text
    roll, keep, function = match["roll"], *(("kl", "min") if match["prefix"] else ("kh", "max"))
    d20_terms = [term for term in dice_terms if term[2] == "20"]
    term = (d20_terms or dice_terms)[0]
    count = int(term[1] or 1)
    with_extra_die = f"{roll[: term.start()]}{count + 1}d{term[2]}{keep}{count}{roll[term.end() :]}"
    if count == 1 and len(d20_terms or dice_terms) == 1:
        return with_extra_die
    raise make_ambiguity_error(
        text,
        "may roll one more die, or roll everything twice",
        f"write `{with_extra_die}` for one more die, or `{function}({roll}, {roll})` to roll twice",
    )
