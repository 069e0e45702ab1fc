"""Runtime values of the rules, and their text and JSON formats.

All are immutable and hashable, so that the solver can use them as keys. Text and options are `str`,
lists are tuples, and numbers are `int` or an exact rational.
"""

import operator
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from hackdsl import limits

Number: TypeAlias = int | Fraction
# The checker proves the type of each value before play, which Python's types cannot express.
Value: TypeAlias = Any

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# Each comparison's logical negation, and its equivalent with the operands swapped.
NEGATED_COMPARISONS = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
NEGATED_COMPARISONS |= {"in": "not in", "not in": "in"}
SWAPPED_COMPARISONS = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
OVERFLOW_THRESHOLD = 10**limits.DIGITS.maximum

# The only value of a free-text arg. Play substitutes the typed text in the events that it emits.
FREE_TEXT_PLACEHOLDER = "\N{MIDLINE HORIZONTAL ELLIPSIS}"

_GLYPHS = {(1, 2): "½", (1, 3): "⅓", (2, 3): "⅔", (1, 4): "¼", (3, 4): "¾"}


class Pool(tuple[Number, ...]):
    """The kept faces of a roll of numeric dice, in ascending order."""

    __slots__ = ()


class Bag(tuple[tuple[str, int], ...]):
    """A multiset of symbols: (symbol, count) pairs sorted by symbol, with no zero counts."""

    __slots__ = ()

    @classmethod
    def from_bags(cls, bags: Iterable[Iterable[tuple[str, int]]]) -> "Bag":
        counts: dict[str, int] = {}
        for bag in bags:
            for symbol, count in bag:
                counts[symbol] = counts.get(symbol, 0) + count
        return cls(sorted(counts.items()))

    def format_label(self) -> str:
        """Format as a die face in ruleset syntax: `hit+hit` or `blank`."""
        return "+".join(symbol for symbol, count in self for _ in range(count)) or "blank"


class Record(tuple[Any, ...]):
    """A tuple of field names followed by each value. Stored as a tuple for fast hashing."""

    __slots__ = ()

    @classmethod
    def from_fields(cls, fields: Mapping[str, Value]) -> "Record":
        return cls((tuple(fields), *fields.values()))

    def to_dict(self) -> dict[str, Value]:
        return dict(zip(self[0], self[1:], strict=True))


class Announcement(str):
    """The text of a move that was chosen earlier in secret."""

    __slots__ = ()

    @classmethod
    def from_move(cls, seat: str, name: str, *args: Value) -> "Announcement":
        return cls(f"{seat}\n{format_move(name, args)}")

    def split_seat_and_move(self) -> tuple[str, str]:
        seat, _, move = self.partition("\n")
        return seat, move


def format_move(name: str, args: Iterable[Value]) -> str:
    """Format a move with all its `args`, as a player would type it."""
    return " ".join([name, *("none" if arg == () else format_value(arg) for arg in args)])


def normalise_number(number: Number) -> Number:
    """Return `number` as an `int` if its denominator is 1."""
    return int(number.numerator) if number.denominator == 1 else number


def check_digit_limit(number: Number) -> Number:
    if abs(number.numerator) >= OVERFLOW_THRESHOLD or number.denominator >= OVERFLOW_THRESHOLD:
        raise limits.DIGITS.make_error()
    return number


def format_value(value: Value) -> str:
    """Format `value` for display to players."""
    if type(value) is int and abs(value) < OVERFLOW_THRESHOLD:
        return str(value)
    if isinstance(value, str):
        return value
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Pool):
        return format_value(sum(value))
    if isinstance(value, Bag):
        return ", ".join(f"{count} {symbol}" for symbol, count in value) or "blank"
    if isinstance(value, Record):
        return ", ".join(f"{name} {format_value(field)}" for name, field in value.to_dict().items())
    if isinstance(value, tuple):
        return ", ".join(
            f"({format_value(item)})" if isinstance(item, tuple) else format_value(item)
            for item in value
        )
    return _format_number(check_digit_limit(value))


def _format_number(number: Number) -> str:
    integer_part, remainder = divmod(abs(number.numerator), number.denominator)
    glyph = _GLYPHS.get((remainder, number.denominator))
    if glyph is None:
        return str(number)
    return f"{'-' if number < 0 else ''}{integer_part or ''}{glyph}"


def to_json(value: Value) -> Any:
    """Convert `value` to JSON data. A fraction becomes a string such as `7/2`, a pool its sum."""
    if (
        value is None
        or type(value) in (str, bool)
        or (type(value) is int and abs(value) < OVERFLOW_THRESHOLD)
    ):
        return value
    if isinstance(value, Pool):
        return to_json(sum(value))
    if isinstance(value, Bag):
        return dict(value)
    if isinstance(value, Record):
        return {name: to_json(field) for name, field in value.to_dict().items()}
    if isinstance(value, tuple):
        return [to_json(item) for item in value]
    number = normalise_number(check_digit_limit(value))
    return number if isinstance(number, int) else str(number)
