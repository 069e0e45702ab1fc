"""The settings to vary, and the values that each may take."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple

from hackdsl import limits
from hackdsl.analysis.sweeps import NumberRange, parse_sweep_values
from hackdsl.diagnostics import InputError, format_list, quote_text, suggest_spelling
from hackdsl.syntax.scalars import parse_number
from hackdsl.values import to_json

_BOOLEANS = {"true": True, "false": False}


class Axis(NamedTuple):
    name: str
    values: Sequence[Any]
    is_ordered: bool  # Whether the values are numbers in ascending or descending order.

    def get_value(self, index: int) -> object:
        value = self.values[index]
        return to_json(value) if isinstance(value, Fraction) else value


def count_settings(axes: Iterable[Axis]) -> int:
    return prod(len(axis.values) for axis in axes)


def iter_points(axes: Iterable[Axis]) -> Iterator[tuple[int, ...]]:
    """Yield each combination of value indexes, with the last axis varying fastest."""
    return product(*(range(len(axis.values)) for axis in axes))


def get_settings(axes: Sequence[Axis], point: Sequence[int]) -> dict[str, object]:
    return {axis.name: axis.get_value(index) for axis, index in zip(axes, point, strict=True)}


def build_settings_grid(axes: Sequence[Axis]) -> list[dict[str, object]]:
    limits.GRID_CELLS.check(count_settings(axes))
    return [get_settings(axes, point) for point in iter_points(axes)]


def resolve_axes(
    requests: Iterable[tuple[str, str | Iterable[object] | None]],
    scenes: Iterable[Mapping[str, Any]],
) -> list[Axis]:
    """Return an axis for each name and its values: text such as `1..5, 8`, a list, or None for all.

    `scenes` are descriptions, which define the inputs.
    """
    inputs = {
        definition["name"]: definition
        for scene in scenes
        for definition in (*scene["inputs"], *scene["rosters"])
    }
    axes: dict[str, Axis] = {}
    for requested_name, values in requests:
        key = requested_name.casefold().replace("-", "_")
        name = next((name for name in inputs if name.casefold() == key), requested_name)
        if name in axes:
            raise InputError("bad-value", f"{quote_text(name)} is varied twice")
        axes[name] = _build_axis(name, _list_values(name, values, inputs))
        limits.VARIED_SETTINGS.check(len(axes))
    return list(axes.values())


def _build_axis(name: str, values: Sequence[object]) -> Axis:
    if not values:
        raise InputError("bad-value", f"there are no values to try for {quote_text(name)}")
    if isinstance(values, NumberRange | range):
        return Axis(name, values, True)
    numbers = [number for value in values if (number := parse_number(str(value))) is not None]
    is_sorted = sorted(numbers) in (numbers, numbers[::-1])
    return Axis(name, values, len(numbers) == len(values) and is_sorted)


def _list_values(
    name: str, values: str | Iterable[object] | None, inputs: Mapping[str, Mapping[str, Any]]
) -> Sequence[object]:
    definition = inputs.get(name, {})
    step, options = Fraction(definition.get("step") or 1), definition.get("options", ())
    if values is None:
        return _list_input_values(name, inputs, step)
    if not isinstance(values, str):
        return values if isinstance(values, range) else list(values)
    parsed_values = parse_sweep_values(values, step, options)
    if isinstance(parsed_values, NumberRange):
        return parsed_values
    return [
        value if value in options else _BOOLEANS.get(str(value).lower(), value)
        for value in parsed_values
    ]


def _list_input_values(
    name: str, inputs: Mapping[str, Mapping[str, Any]], step: Fraction
) -> Sequence[object]:
    match inputs.get(name):
        case {"options": options}:
            return list(options)
        case {"kind": "truth"}:
            return [False, True]
        case {"range": [low, high]}:
            return NumberRange(Fraction(low), Fraction(high), step)
        case {"rows": _}:
            message = (
                f"name some files, as in {name}=a.csv,b.csv, or a cell: {name}.ROW.COLUMN=1..5"
            )
            raise InputError("bad-value", message)
        case None if "." not in name:
            hint = suggest_spelling(name, inputs) or f"the inputs are: {format_list(inputs, 'and')}"
            raise InputError("unknown-name", f"no input is called {quote_text(name)}", hint=hint)
    message = f"{quote_text(name)} has no range, so give its values, as in {name}=1..5"
    raise InputError("bad-value", message)
