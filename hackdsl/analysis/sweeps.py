"""Parse the values of a parameter sweep, such as `1..5, 8`."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from hackdsl import limits
from hackdsl.syntax.scalars import parse_number
from hackdsl.values import Number


class NumberRange(Sequence[Number]):
    """The numbers from `first` to `last` inclusive, ascending or descending, computed on demand."""

    def __init__(self, first: Number, last: Number, step: Number) -> None:
        length = (max(first, last) - min(first, last)) // step + 1
        limits.RANGE_VALUES.check(length)
        self._indexes = range(length)
        self._first, self._step = first, step if first <= last else -step

    def __len__(self) -> int:
        return len(self._indexes)

    def __getitem__(self, index: Any) -> Any:
        return self._first + self._step * self._indexes[index]


def parse_sweep_values(
    text: str, step: Number = 1, options: Collection[str] = ()
) -> Sequence[Number | str]:
    """Return the distinct values in `text`: numbers, expanded ranges, and other items verbatim."""
    values: list[Number | str] = []
    parts = list(filter(None, map(str.strip, text.split(","))))
    for part in parts:
        endpoints = [
            parse_number(endpoint.strip()) for endpoint in re.split(r"\.\.|(?<=\d)[-–]", part)
        ]
        numbers = [endpoint for endpoint in endpoints if endpoint is not None]
        part_values: Sequence[Number | str] = [part]
        if part not in options and len(numbers) == len(endpoints) <= 2:
            part_values = NumberRange(numbers[0], numbers[-1], step)
        if len(parts) == 1:
            return part_values
        limits.GRID_CELLS.check(len(values) + len(part_values))
        values += part_values
    return list(dict.fromkeys(values))
