"""A scene with the GM's settings applied: input values, and initial values of vars."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from hackdsl import limits
from hackdsl.diagnostics import (
    Diagnostic,
    InputError,
    Source,
    Span,
    format_list,
    quote_text,
    suggest_spelling,
)
from hackdsl.ir.constructs import as_range_clamp
from hackdsl.ir.domains import Domain, match_name, resolve_name, serialise_value, unquote_text
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS
from hackdsl.ir.plan import Plan, Variable
from hackdsl.ir.rewriting import replace_initialisers
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Const, Term
from hackdsl.ir.types import NUMBER
from hackdsl.model.definitions import LocatedString
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.host import DiceNeededError, Frame, Host, NoDiceHost
from hackdsl.values import Record, Value, format_value

_SUBSCRIPT_PATTERN = re.compile(r"([^.[]+)(?:\[(.+)\]|\.(.+))")


class Setting(NamedTuple):
    name: LocatedString
    value: LocatedString

    @classmethod
    def from_text(cls, name: str, value: str, source_name: str = "<set>") -> "Setting":
        """Create a setting with a synthetic one-line source, for error messages."""
        source = Source(source_name, f"{name}={value}")
        value_span = Span(source, len(name) + 1, len(source.text))
        return cls(
            LocatedString(name, Span(source, 0, len(name))), LocatedString(value, value_span)
        )


class Setup(NamedTuple):
    plan: Plan
    inputs: Mapping[Slot, Value]
    initial_values: Mapping[Slot, Value]

    def make_frame(self, host: Host) -> Frame:
        frame: Frame = [host] + [None] * len(self.plan.slots)
        for slot, value in self.inputs.items():
            frame[slot.index] = value
        return frame

    def compute_constants(self) -> dict[Slot, Value]:
        """Return the inputs, with those of the subgames that they determine."""
        constants, evaluate = dict(self.inputs), self.make_evaluator()
        for subgame in self.plan.subgames.values():
            for slot, term in subgame.fixed_inputs.items():
                if term.uses.reads <= constants.keys():
                    with suppress(*EVALUATION_ERRORS):
                        constants[slot] = evaluate(term, constants)
        return constants

    def build_initialised_plan(self) -> Plan:
        """Return the plan with the initialisers replaced by `initial_values`."""
        return replace_initialisers(self.plan, self.initial_values, self.make_initialiser)

    def build_folded_plan(self) -> Plan:
        """Return the initialised plan, constant-folded with the inputs."""
        from hackdsl.ir.passes.fold import fold_constants  # Lazy: play does not need gmpy2.

        return fold_constants(self.build_initialised_plan(), self.inputs, self.make_evaluator())

    def make_evaluator(self) -> Callable[[Term, Mapping[Slot, Value]], Value]:
        """Return a function that evaluates a term, given the values of the slots that it reads."""
        compiler, frame = Compiler(), self.make_frame(NoDiceHost())

        def evaluate(term: Term, constants: Mapping[Slot, Value]) -> Value:
            frame[0].work = 0
            for slot in term.uses.reads:
                frame[slot.index] = constants[slot]
            return compiler.compile_term(term)(frame)

        return evaluate

    def make_initialiser(self, slot: Slot, original: Term) -> Term:
        initial_value = Const(self.initial_values[slot], original.span, slot.type)
        return (
            original.with_args((initial_value, *original.args[1:]))
            if as_range_clamp(original)
            else initial_value
        )


def apply_settings(plan: Plan, settings: Iterable[Setting]) -> Setup:
    """Apply `settings` to `plan`; later ones override. Raise InputError with every diagnostic."""
    inputs = {
        slot: domain.parse_value(*plan.rules.inputs[name].default)
        for name, (slot, domain) in plan.inputs.items()
    }
    setup = Setup(plan, inputs, initial_values := {})
    diagnostics: list[Diagnostic] = []
    var_settings: dict[str, list[tuple[LocatedString | None, LocatedString]]] = {}
    for setting_name, value in settings:
        base_name, subscript = split_subscript(setting_name)
        name = match_name(base_name, [*plan.vars] if subscript else [*plan.inputs, *plan.vars])
        try:
            if name is None:
                raise _make_unknown_setting_error(plan, setting_name)
            if name in plan.inputs:
                slot, domain = plan.inputs[name]
                inputs[slot] = domain.parse_value(*value)
            else:
                earlier = var_settings.get(name, []) if subscript else []
                var_settings[name] = [*earlier, (subscript, value)]
        except InputError as error:
            diagnostics += error.diagnostics
    frame = setup.make_frame(NoDiceHost())
    for name, var in plan.vars.items() if var_settings else ():
        try:
            for subscript, value in var_settings.get(name, ()):
                frame[var.slot.index] = initial_values[var.slot] = parse_var_value(
                    plan, var, subscript, value, frame
                )
            if name not in var_settings:
                # Another var's range may read this one.
                with suppress(DiceNeededError, *EVALUATION_ERRORS):
                    frame[var.slot.index] = Compiler().compile_term(var.initialiser.term)(frame)
        except InputError as error:
            diagnostics += error.diagnostics
    if diagnostics:
        raise InputError.from_diagnostics(diagnostics)
    return setup


def _make_unknown_setting_error(plan: Plan, setting_name: LocatedString) -> InputError:
    hint = suggest_spelling(setting_name.text, [*plan.inputs, *plan.vars])
    row_name = setting_name.text.partition(".")[0]
    for name, table in plan.rules.tables.items():
        if (
            table.ask is not None
            and "." in setting_name.text
            and row_name in (row.key.text for row in table.rows)
        ):
            hint = f"name the roster too: `{name}.{setting_name.text}`"
    hint = hint or f"this scene's inputs are: {format_list(plan.inputs, 'and') or 'none'}"
    message = f"no input or var is called {quote_text(setting_name.text)}"
    return InputError("unknown-name", message, setting_name.span, hint)


def split_subscript(
    name: LocatedString, subgames: Iterable[str] = ()
) -> tuple[str, LocatedString | None]:
    """Split `health[Old Grib]` or `kit.picks` into the var name and its subscript.

    A var's name may start with one of `subgames`, as `fight.health` does.
    """
    text = name.text.strip()
    prefixes = (f"{subgame}." for subgame in subgames if text.startswith(f"{subgame}."))
    prefix = max(prefixes, key=len, default="")
    if match := _SUBSCRIPT_PATTERN.fullmatch(text.removeprefix(prefix)):
        return prefix + match[1], name._replace(text=match[2] or match[3])
    return name.text, None


def parse_var_value(
    plan: Plan,
    var: Variable,
    subscript: LocatedString | None,
    value_text: LocatedString,
    frame: Frame,
) -> Value:
    """Parse `value_text` for `var` or its `subscript`, checking the bounds that `frame` defines."""
    if subscript:
        value_text = value_text._replace(
            text=serialise_value(_replace_element(var, subscript, value_text, frame))
        )
    has_entries = (
        plan.rules.get_var(var.slot.name).each and value_text.text.strip().lower() != "none"
    )
    value = (
        _parse_partial_record(var, value_text, frame)
        if has_entries
        else var.domain.parse_value(*value_text)
    )
    if var.slot.is_effect:
        _check_effect_value(var.slot.name, value, value_text.span)
    from hackdsl.check.supplied_items import (
        check_supplied_items,
    )  # Lazy: `--help` needs no checker.

    check_supplied_items(plan.rules, var.slot, value, value_text.span)
    reads = {slot for bound in var.bounds or () for slot in bound.uses.reads}
    if var.bounds and all(frame[slot.index] is not None for slot in reads):
        low, high = (Compiler().compile_term(bound)(frame) for bound in var.bounds)
        for key, number in value.to_dict().items() if isinstance(value, Record) else [("", value)]:
            bounds = [
                bound.to_dict()[key] if isinstance(bound, Record) else bound
                for bound in (low, high)
            ]
            _check_bounds(var.slot.name, number, bounds[0], bounds[1], value_text.span)
    return value


def _check_effect_value(name: str, value: Value, span: Span) -> None:
    for number in value[1:] if value else [None]:
        if type(number) is not int or number < 0:
            message = f"the effect {quote_text(name)} is a whole number, 0 or more, for each holder"
            raise InputError("bad-value", message, span, "give 0 to remove it")
        limits.EFFECT_VALUE.check(number, span)


def _replace_element(
    var: Variable, subscript: LocatedString, value_text: LocatedString, frame: Frame
) -> Value:
    container, type, name = (
        _get_current_value(var, frame, value_text.span),
        var.slot.type,
        var.slot.name,
    )
    if isinstance(container, Record):
        key = resolve_name(
            f"part of {quote_text(name)}",
            unquote_text(subscript.text.strip()),
            container[0],
            subscript.span,
        )
        return container.to_dict() | {
            key: var.domain._replace(type=type.fields[key]).parse_value(*value_text)
        }
    if type.kind != "list" or not container:
        message = f"{quote_text(name)} has no parts"
        raise InputError(
            "unknown-name", message, subscript.span, f"set {quote_text(name)} as a whole"
        )
    index_domain = Domain(
        f"the place in {name}", NUMBER, range=(-len(container), len(container) - 1), step=1
    )
    items = list(container)
    items[index_domain.parse_value(*subscript)] = var.domain._replace(type=type.item).parse_value(
        *value_text
    )
    return items


def _parse_partial_record(var: Variable, value_text: LocatedString, frame: Frame) -> Record:
    overrides = var.domain.parse_fields(*value_text)
    if overrides.keys() == var.slot.type.fields.keys():
        return Record.from_fields(overrides)
    return Record.from_fields(_get_current_value(var, frame, value_text.span).to_dict() | overrides)


def _get_current_value(var: Variable, frame: Frame, span: Span) -> Value:
    """Return the value of `var` in `frame`, or else evaluate its initialiser."""
    if frame[var.slot.index] is not None:
        return frame[var.slot.index]
    try:
        return Compiler().compile_term(var.initialiser.term)(frame)
    except (DiceNeededError, *EVALUATION_ERRORS):
        message = f"{quote_text(var.slot.name)} has no value for its other parts"
        hint = "its start is rolled, so set a value for every entry"
        raise InputError("bad-value", message, span, hint) from None


def _check_bounds(name: str, number: Value, low: Value, high: Value, span: Span) -> None:
    if number is not None and not low <= number <= high:
        message = (
            f"{quote_text(name)} must be from {format_value(low)} to "
            f"{format_value(high)}, not {format_value(number)}"
        )
        raise InputError("bad-value", message, span)
