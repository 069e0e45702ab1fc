"""A game's initial values: each input's domain, and the vars that are initialised externally."""

from collections.abc import Iterator, Set
from itertools import zip_longest
from math import inf
from typing import TypeAlias

from hackdsl.ir.abstract_values import ANY, MAX_SET_SIZE, AbstractValue, make_interval
from hackdsl.ir.domains import Domain, normalise_name
from hackdsl.ir.plan import Plan
from hackdsl.ir.slots import Slot
from hackdsl.model.definitions import Document
from hackdsl.values import Value, normalise_number

Inputs: TypeAlias = dict[Slot, Value]


def enumerate_domain(domain: Domain) -> list[Value] | None:
    """Return every value of `domain`, or None if there are too many."""
    if domain.choices is not None:
        return list(domain.choices)
    if domain.type.kind == "truth":
        return [False, True]
    if not (domain.range and domain.step):
        return None
    (low, high), step = domain.range, domain.step
    count = (high - low) // step + 1
    return (
        [normalise_number(low + step * index) for index in range(count)]
        if count <= MAX_SET_SIZE
        else None
    )


def build_abstract_inputs(plan: Plan) -> dict[Slot, AbstractValue]:
    return {slot: _to_abstract_value(domain) for slot, domain in plan.inputs.values()}


def _to_abstract_value(domain: Domain) -> AbstractValue:
    if (values := enumerate_domain(domain)) is not None:
        return frozenset(values)
    if domain.step is None:
        return ANY
    low, high = domain.range or (-inf, inf)
    return make_interval(low, high, domain.step.denominator == 1 and (low == -inf or low % 1 == 0))


def is_unbounded(domain: Domain) -> bool:
    return domain.type.kind == "number" and domain.choices is None and domain.range is None


def get_default_inputs(plan: Plan, slots: Set[Slot] | None = None) -> Inputs:
    return {
        slot: domain.parse_value(*plan.rules.inputs[name].default)
        for name, (slot, domain) in plan.inputs.items()
        if slots is None or slot in slots
    }


def get_boundary_values(domain: Domain, default: Value) -> list[Value]:
    """Return test values other than `default`, those most likely to cause an error first."""
    if is_unbounded(domain):
        # A missing range does not imply that a count may be negative.
        values = [default + 1, 0, *([default - 1] if default >= 1 else [])]
    elif (values := enumerate_domain(domain) or []) and domain.choices is None:
        values = [values[-1], *values]
    elif domain.range:
        (low, high), step = domain.range, domain.step or 1
        maximum = low + (high - low) // step * step
        values = [
            maximum,
            low,
            *(value for value in (0, 1) if low <= value <= high and (value - low) % step == 0),
        ]
    return [value for value in dict.fromkeys(values) if value != default]


def iter_single_input_changes(plan: Plan, defaults: Inputs) -> Iterator[Inputs]:
    """Yield changes of one input each, round-robin over the inputs."""
    columns = (
        [{slot: value} for value in get_boundary_values(domain, defaults[slot])]
        for slot, domain in plan.inputs.values()
        if slot in defaults
    )
    return (change for row in zip_longest(*columns) for change in row if change)


def collect_external_names(document: Document) -> set[str]:
    """Return the normalised names that a `carry` or an example assigns."""
    scenes = document.scenes.values()
    carried = [var.carry for rules in scenes for var in rules.vars.values() if var.carry]
    example_names = [name for example in document.examples.values() for name, _ in example.set]
    return {normalise_name(name.text) for name in (*carried, *example_names)}


def get_external_vars(plan: Plan, names: set[str]) -> set[Slot]:
    return {var.slot for name, var in plan.vars.items() if normalise_name(name) in names}
