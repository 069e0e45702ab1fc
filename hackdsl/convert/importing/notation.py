"""Parse a table's dice and ranges in the notation of printed rulebooks."""

import re
from functools import lru_cache

from hackdsl.convert.cell_markup import split_roll_markup, unescape_formula
from hackdsl.convert.importing.tables import Cell, Dice, Link, Table
from hackdsl.convert.row_odds import compute_roll_odds
from hackdsl.diagnostics import quote_text
from hackdsl.dice.spec import format_numbered_die
from hackdsl.syntax.foundry_dice import from_foundry
from hackdsl.syntax.ranges import Range, Ranges, get_lower_bound, get_upper_bound, parse_ranges
from hackdsl.syntax.rolls import GERMAN_DIE

_DICE_TERM = r"[0-9]*(?:d[0-9]+\b|w(?!1\b)[0-9]+\b|[dw]%)"
TITLE_DICE = re.compile(
    rf"(?<!\w){_DICE_TERM}(?: ?[-+] ?(?:{_DICE_TERM}|[0-9]+\b))*", re.IGNORECASE
)
_DIE = re.compile(r"(?<![^\W\d])d(?:[0-9]|%|f\b|\()", re.IGNORECASE)
_THOUSANDS = re.compile(r"(?<![0-9,])([1-9][0-9]?),(?=[0-9]{3}(?![0-9,]))")
_LIST_MARKER = re.compile(r"(?<=[0-9])(?:\.0*|[):])$")
_SINGLE_DIE = re.compile(r"1?d([1-9][0-9]{0,8}|00|%)", re.IGNORECASE)
_DIGIT_DICE = re.compile(r"([2-9])\1{1,2}")
_ROLL_WORDS = re.compile(r"^(?:roll|dice|die|wurf|würfel)\b[\s:]*|\s+roll$|:$", re.IGNORECASE)
_MAX_LABEL_LENGTH = 200


@lru_cache(maxsize=4096)
def parse_row_ranges(text: str) -> Ranges | None:
    """Parse `text` as ranges, also accepting `1.`, `1)`, and a spreadsheet's `1.0` and `1,200`."""
    ungrouped = _THOUSANDS.sub(r"\1", text) if "," in text else text
    return parse_ranges(_LIST_MARKER.sub("", ungrouped))


def translate_german_dice(label: str) -> str:
    return GERMAN_DIE.sub("d", label)


def is_dice(label: str) -> bool:
    return len(label) < _MAX_LABEL_LENGTH and bool(_DIE.search(translate_german_dice(label)))


def parse_foundry_roll(formula: str) -> str | None:
    """Return `formula` in hackdsl's notation, or None if it cannot be rolled."""
    dice = from_foundry(formula)
    return dice if dice and compute_roll_odds(dice) else None


def parse_roll_or_link(text: str) -> Dice | Link:
    """Parse the `text` in a cell's `[[text]]`.

    Obsidian refers to a table as `Note^id` or `Note#Heading`.
    """
    if is_dice(text) and compute_roll_odds(dice := translate_german_dice(text).strip()):
        return Dice(dice)
    target = re.split(r"#\^?|(?=\^)", text.partition("|")[0].strip().lower())[-1]
    if "^" in text:
        target = f"^{target.lstrip('^')}"
    return Link((text.strip().lower(), target.strip()), f"[[{text}]]")


def parse_cell(text: str) -> Cell:
    """Parse `text`, in which the only markup is `[[...]]`."""
    text = unescape_formula(text.strip())
    if "[[" not in text:
        return (text,) if text else ()
    parts = (
        part
        for literal, roll_text in split_roll_markup(text)
        for part in (literal, roll_text and parse_roll_or_link(roll_text))
    )
    return tuple(filter(None, parts))


def assign_dice(table: Table, label: str) -> None:
    """Set `table.roll` to the dice that the header `label` names, or else infer it from
    the rows."""
    text = _ROLL_WORDS.sub("", translate_german_dice(label)).strip()
    text = text[1:-1] if re.fullmatch(r"\([^()]*\)", text) else text
    if single_die := _SINGLE_DIE.fullmatch(text):
        table.roll = _resolve_die_notation(
            table, "100" if single_die[1] in ("%", "00") else single_die[1]
        )
    elif is_dice(text) and compute_roll_odds(text):
        table.roll = text
    elif is_dice(text) and (match := TITLE_DICE.search(text)) and compute_roll_odds(match[0]):
        assign_dice(table, match[0])
        message = f"{quote_text(label)} is rolled as {table.roll}; the rest of it cannot be read"
        table.log.warn("bad-dice", message, table.span, "finish its `roll:` line by hand")
    else:
        _infer_dice(table)


def _list_endpoints(table: Table) -> list[int]:
    return [
        endpoint
        for row in table.rows
        for interval in row.ranges
        for endpoint in interval
        if endpoint is not None
    ]


def _resolve_die_notation(table: Table, sides: str) -> str:
    endpoints, max_face = _list_endpoints(table), int(sides)
    if _DIGIT_DICE.fullmatch(sides):
        digits = set("123456789"[: int(sides[0])])
        if all(
            len(str(endpoint)) == len(sides) and set(str(endpoint)) <= digits
            for endpoint in endpoints
        ):
            exponents = reversed(range(len(sides)))
            return " + ".join(
                f"1d{sides[0]}" + f" * {10**exponent}" * (exponent > 0) for exponent in exponents
            )
        return f"1{format_numbered_die(max_face)}"
    if max_face in (10, 100) and min(endpoints) == 0 and max(endpoints) < max_face:
        # A d10 or d100 shows its maximum as 0: either the last row is `9-0`, or the rows start at
        # 0.
        last_row = table.rows[-1]
        if last_row.ranges[-1][1] != 0:
            return f"1d{max_face} - 1" if max_face - 1 in endpoints else f"1d{max_face}"
        last_range: Range = (last_row.ranges[-1][0] or max_face, max_face)
        table.rows[-1] = last_row._replace(ranges=(*last_row.ranges[:-1], last_range))
    return f"1d{max_face}"


def _infer_dice(table: Table) -> None:
    intervals = [interval for row in table.rows for interval in row.ranges]
    low, high = min(map(get_lower_bound, intervals)), max(map(get_upper_bound, intervals))
    hint = "to be sure, put the dice, such as `2d6`, above the numbers"
    if low == 1 and high in _list_endpoints(table):
        table.roll = _resolve_die_notation(table, str(high))
        return
    if (low, high) in ((11, 66), (111, 666)):
        table.roll = _resolve_die_notation(table, str(high))
    elif low in (2, 3, 4) and high / low in (4, 6, 8, 10, 12, 20):
        table.roll = f"{low}d{int(high / low)}"
    consequence = (
        f"is taken to roll {table.roll}" if table.roll else "can be looked up, but not rolled"
    )
    message = f"{quote_text(table.title)} names no dice, so it {consequence}"
    table.log.warn("guessed", message, table.span, hint)
