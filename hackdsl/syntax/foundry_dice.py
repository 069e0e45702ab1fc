"""Translate Foundry VTT dice formulas to hackdsl notation."""

import re

from hackdsl.dice.spec import format_numbered_die

# Matches `/r`, `/roll`, `/gmroll`, `/br` and similar commands, and Roll20's `/gr`.
ROLL_COMMAND = re.compile(r"/(?:gm?|b(?:lind)?|s(?:elf)?|p(?:ublic)?)?r(?:oll)?\s+", re.IGNORECASE)

_FLAVOUR_TEXT = re.compile(r"\[[^\[\]]*\]|#.*")
_TOKEN = re.compile(
    r"(?:(?P<number>[0-9]*)d(?P<sides>[0-9]+|[f%c]|\([-+*/0-9 ]+\))|(?P<close>\}))"
    r"(?P<modifiers>(?:[a-z<>=][a-z0-9<>=]*+)?)"
    r"|(?P<open>(?:floor|ceil|round|abs|min|max)?\(|\{)|[-+*/%),.\s]|[0-9]+"
)
_MODIFIER = re.compile(
    r"(even|odd|min|max|rr?|xo?|cs|cf|df|sf|ms|[kd][hl]?)([<>]=?|=)?([0-9]{0,9})(?![0-9<>=])"
)
_KEEP_MODIFIERS = {"k": "kh", "kh": "kh", "kl": "kl", "d": "dl", "dh": "dh", "dl": "dl"}
_REPEAT_MODIFIERS = {"r": "ro", "rr": "rr", "x": "!"}
_MAX_LENGTH = 1_000


class _UntranslatableError(Exception):
    pass


def from_foundry(formula: str) -> str | None:
    """Return an expression with the same distribution as `formula`, or None.

    It may exceed a limit.
    """
    text = _FLAVOUR_TEXT.sub("", ROLL_COMMAND.sub("", formula[:_MAX_LENGTH])).strip().lower()
    try:
        return _translate(text) if len(formula) <= _MAX_LENGTH else None
    except _UntranslatableError:
        return None


def _translate(text: str) -> str:
    # One entry per open bracket: the opening token, then the items parsed so far.
    stack, offset = [["", ""]], 0
    while offset < len(text):
        if not (token := _TOKEN.match(text, offset)):
            raise _UntranslatableError
        offset = token.end()
        if token["open"]:
            stack.append([token["open"], ""])
        elif token[0] == ",":
            stack[-1].append("")
        elif token[0] == ")" or token["close"]:
            opening, *items = stack.pop()
            if not opening or (opening == "{") != bool(token["close"]):
                raise _UntranslatableError
            stack[-1][-1] += _translate_brackets(
                opening, [item.strip() for item in items], token["modifiers"]
            )
        elif token["sides"]:
            count_match = re.search(r"\([^()]*\)$", stack[-1][-1])
            stack[-1][-1] = stack[-1][-1][: count_match.start() if count_match else None]
            dice_count = count_match[0] if count_match else token["number"] or "1"
            stack[-1][-1] += _translate_roll(dice_count, token["sides"], token["modifiers"])
        else:
            stack[-1][-1] += token[0]
    if len(stack) > 1 or len(stack[0]) > 2:
        raise _UntranslatableError
    return stack[0][1]


def _translate_brackets(opening: str, items: list[str], modifier_text: str | None) -> str:
    inner = ", ".join(items)
    if opening != "{":
        # JavaScript rounds halves towards positive infinity.
        return f"floor({inner} + 1/2)" if opening == "round(" else f"{opening}{inner})"
    pool, modifiers = f"[{inner}]", _parse_modifiers(modifier_text or "")
    if modifiers and modifiers[0][0] in _KEEP_MODIFIERS:
        keyword, _, amount = modifiers.pop(0)
        kind, size = _KEEP_MODIFIERS[keyword], min(int(amount or 0) or 1, len(items))
        keep_count, is_highest = size if kind[0] == "k" else len(items) - size, kind in ("kh", "dl")
        if keep_count == 1 < len(items) and not modifiers:
            return f"{'max' if is_highest else 'min'}({inner})"
        if not keep_count:
            raise _UntranslatableError
        pool = f"sort({pool})[{f'-{keep_count}..-1' if is_highest else f'0..{keep_count - 1}'}]"
    return _translate_scoring(pool, None, modifiers) if modifiers else f"sum({pool})"


def _parse_modifiers(text: str) -> list[tuple[str, str, str]]:
    """Return the keyword, normalised comparison and amount of each modifier in `text`."""
    if _MODIFIER.sub("", text):
        raise _UntranslatableError
    matches = _MODIFIER.findall(text)
    if any(
        comparison and (not amount or keyword in (*_KEEP_MODIFIERS, "min", "max"))
        for keyword, comparison, amount in matches
    ):
        raise _UntranslatableError
    return [
        (keyword, comparison if comparison.strip("=") else "==", amount)
        for keyword, comparison, amount in matches
    ]


def _translate_roll(dice_count: str, sides: str, modifier_text: str) -> str:
    modifiers = _parse_modifiers(modifier_text)
    if sides == "c":
        return _translate_scoring(f"{dice_count}d2", None, [("cs", "==", "2"), *modifiers])
    # In Foundry `d66` is one die.
    sides = format_numbered_die({"f": "F", "%": "100"}.get(sides, sides))[1:]
    dice = f"{dice_count}d{sides}"
    while modifiers:
        keyword, comparison, amount = modifiers[0]
        if keyword in _KEEP_MODIFIERS:
            dice += f"{_KEEP_MODIFIERS[keyword]}{int(amount or 0) or 1}"
        elif keyword == "x" and comparison in "<>":
            dice += f"!{comparison}={int(amount) + (1 if comparison == '>' else -1)}"
        elif keyword in _REPEAT_MODIFIERS:
            dice += _REPEAT_MODIFIERS[keyword] + (
                comparison + amount if amount else "==1" * (keyword != "x")
            )
        elif keyword in ("min", "max") and amount and len(modifiers) == 1:
            # A later modifier would read the rolled face instead of the clamped value.
            dice += keyword + amount
        else:
            return _translate_scoring(dice, sides, modifiers)
        del modifiers[0]
    return dice


def _translate_scoring(pool: str, sides: str | None, modifiers: list[tuple[str, str, str]]) -> str:
    """Return an expression for the total of `pool` under `modifiers` that change each
    die's value."""
    (keyword, comparison, amount), *remaining_modifiers = modifiers
    max_face = "1" if sides == "F" else sides
    amount = amount or {"cs": max_face, "xo": max_face, "cf": "1"}.get(keyword) or ""
    condition = {"even": "x % 2 == 0", "odd": "x % 2 != 0"}.get(
        keyword
    ) or f"x {comparison} {amount}"
    if condition.endswith(" ") or len(remaining_modifiers) > 1:
        raise _UntranslatableError
    match keyword, remaining_modifiers:
        case "cs" | "cf", []:
            return f"count({pool} {comparison} {amount})"
        case "even" | "odd", []:
            return f"count({condition} for x in {pool})"
        case "ms", [] if sides:
            return f"({amount} - {pool})" if "<" in comparison else f"({pool} - {amount})"
        case "xo", [] if sides:
            die_value = f"x + (1d{sides} if {condition} else 0)"
        case "df" | "sf", []:
            die_value = f"{'-1' if keyword == 'df' else '-x'} if {condition} else x"
        case "cs" | "cf" | "even" | "odd", [
            ("df" | "sf" as penalty_keyword, failure_comparison, bound)
        ]:
            penalty = "-1" if penalty_keyword == "df" else "-x"
            if keyword == "cf" and bound:
                raise _UntranslatableError
            if bound:
                die_value = (
                    f"{penalty} if x {failure_comparison} {bound} else 1 if {condition} else 0"
                )
            else:
                die_value = (
                    f"{penalty} if {condition} else 0"
                    if keyword == "cf"
                    else f"1 if {condition} else {penalty}"
                )
        case _:
            raise _UntranslatableError
    return f"sum({die_value} for x in {pool})"
