"""Check one scene and lower it to a plan."""

from collections.abc import Set

from hackdsl import limits
from hackdsl.check import calls, expressions, fields, operators, rolls
from hackdsl.check.builder import BlockBuilder
from hackdsl.check.context import CheckContext, InferenceState, Scope
from hackdsl.check.effects import declare_effect, order_var_declarations
from hackdsl.check.expressions import Checker, CheckHandler
from hackdsl.check.free_text import check_free_text_uses
from hackdsl.check.functions import check_function
from hackdsl.check.hooks import check_unused_hooks, emit_hooks
from hackdsl.check.picks import emit_pick
from hackdsl.check.states import emit_outcome, emit_state
from hackdsl.check.steps import StepEmitter
from hackdsl.check.subgames.instance import SubgameInstance
from hackdsl.check.subgames.linking import link_subgames
from hackdsl.check.variables import declare_var
from hackdsl.diagnostics import InputError, LimitError, Report, Span, quote_text, suggest_spelling
from hackdsl.ir import types
from hackdsl.ir.domains import Domain
from hackdsl.ir.passes.secrecy.analysis import analyse_secrecy
from hackdsl.ir.plan import Jump, Plan, Variable
from hackdsl.ir.slots import Slot
from hackdsl.model.definitions import OUTCOME, Input, Rules, Var
from hackdsl.syntax import tree
from hackdsl.syntax.scalars import parse_boolean, parse_number

_HANDLERS: dict[type, CheckHandler] = {
    tree.Invalid: expressions.check_invalid,
    tree.Literal: expressions.check_literal,
    tree.Name: expressions.check_name,
    tree.Group: expressions.check_group,
    tree.Conditional: expressions.check_conditional,
    tree.ListOf: expressions.check_list,
    tree.RecordOf: expressions.check_record,
    tree.Comprehension: expressions.check_comprehension,
    tree.Index: fields.check_index,
    tree.Field: fields.check_field,
    tree.Template: expressions.check_template,
    tree.Unary: operators.check_unary,
    tree.Binary: operators.check_binary,
    tree.Roll: rolls.check_roll,
    tree.Call: calls.check_call,
}
# Each pass propagates a var's type through one more assignment.
_MAX_PASSES = 20


def check_scene(
    rules: Rules,
    report: Report,
    *,
    measure: tree.Expr | None = None,
    unused: Set[Span] = frozenset(),
    work_used: int = 0,
) -> tuple[Plan, int]:
    """Return the plan and the cumulative work used. The plan is executable only if `report` has no
    errors.

    `unused` holds the spans of unreferenced definitions to check as well. Raises LimitError.
    """
    plan, context = _lower_scene(rules, measure, unused, work_used)
    check_free_text_uses(plan, context.report)
    analyse_secrecy(plan, context.report)
    for diagnostic in context.report.diagnostics:
        report.add(diagnostic)
    return plan, context.work_used


def _lower_scene(
    rules: Rules, measure: tree.Expr | None, unused: Set[Span], work_used: int
) -> tuple[Plan, CheckContext]:
    """Return the plan before the secrecy pass, and the context of the last checking pass."""
    inferred = InferenceState()
    for _ in range(_MAX_PASSES):
        inferred.changed_span = None
        context = CheckContext(rules, inferred)
        context.work_used = work_used
        try:
            plan = _run_pass(context, measure, unused)
        except RecursionError:
            raise limits.EXPRESSION_DEPTH.make_error(rules.span) from None
        work_used = context.work_used
        if inferred.changed_span is None:
            break
    else:
        raise LimitError(
            "wrong-type", "this gives its var an ever larger type", inferred.changed_span
        )
    return plan, context


def _declare_subgames(context: CheckContext) -> None:
    for name, subgame in context.rules.subgames.items():
        if subgame.setup is None:
            continue
        if name not in context.subgames:
            # Its diagnostics were reported when it was set up.
            plan, inner = _lower_scene(subgame.setup.rules, None, frozenset(), context.work_used)
            context.work_used = inner.work_used
            context.subgames[name] = SubgameInstance(name, subgame, subgame.setup, plan)
        context.subgames[name].call_sites.clear()
        for slot in context.subgames[name].list_entry_slots():
            context.entry_key_sets.add(frozenset(context.get_field_order(slot.type.fields)))
        if OUTCOME in subgame.setup.rules.vars:
            location = subgame.setup.rules.vars[OUTCOME].span.format_location()
            message = f"`{name}.outcome` is its ending, so it cannot be the var at {location}"
            context.report_error("duplicate-name", subgame.span, message, "rename the var")
            del context.subgames[name]


def _run_pass(context: CheckContext, measure: tree.Expr | None, unused: Set[Span]) -> Plan:
    rules = context.rules
    checker = Checker(context, Scope({}, context.globals), _HANDLERS)
    builder = BlockBuilder(context)
    emitter = StepEmitter(context, builder, emit_pick, emit_hooks)
    context.charge_work(
        rules.span, len(context.options) + sum(len(table.rows) for table in rules.tables.values())
    )
    _check_name_collisions(context)
    _declare_subgames(context)
    inputs = {
        name: _declare_input(context, name, definition) for name, definition in rules.inputs.items()
    }
    declared_vars = {
        name: _declare_var(emitter, checker, name, rules.vars[name])
        for name in order_var_declarations(rules)
    }
    variables = {name: declared_vars[name] for name in rules.vars}
    emitter.entry_blocks = {
        name: builder.create_loop_header() for name in (*rules.states, *rules.outcomes)
    }
    start = rules.start.text if rules.start else next(iter(rules.states), None)
    if rules.start and context.resolve_name(
        "state", rules.start.text, rules.start.span, emitter.entry_blocks
    ):
        context.references[rules.start.span] = context.options[rules.start.text]
    if start in emitter.entry_blocks:
        builder.terminate_block(Jump(emitter.entry_blocks[start]))
    end_conditions = {
        name: checker.require_no_rolls(checker.check_boolean(outcome.once), "`once`")
        for name, outcome in rules.outcomes.items()
        if outcome.once
    }
    emitter.end_conditions = [
        (test, emitter.entry_blocks[name]) for name, test in end_conditions.items()
    ]
    for name, state in rules.states.items():
        emit_state(emitter, checker, name, state)
    for name, outcome in rules.outcomes.items():
        emit_outcome(emitter, checker, name, outcome)
    _check_unused(emitter, checker, unused)
    measure_term = checker.check_expr(measure) if measure else None
    score = (
        checker.require_no_rolls(checker.check_number(rules.score), "the score")
        if rules.score
        else None
    )
    is_last_pass = context.inferred.changed_span is None
    link_result = link_subgames(context, builder) if is_last_pass else None
    plan = Plan(
        rules,
        context.slots,
        builder.finalise_blocks() if is_last_pass else [],
        inputs,
        variables,
        emitter.entry_blocks,
        context.tables,
        [*context.functions.values(), *context.linked_functions],
        context.references,
        (0,),
        measure_term,
        score,
        end_conditions,
    )
    return link_result.apply(context, plan) if link_result else plan


def _check_name_collisions(context: CheckContext) -> None:
    rules = context.rules
    states = {name: state.step.span for name, state in rules.states.items()}
    outcomes = {name: outcome.step.span for name, outcome in rules.outcomes.items()}
    inputs, variables, functions, tables = (
        {name: definition.span for name, definition in definitions.items()}
        for definitions in (rules.inputs, rules.vars, rules.functions, rules.tables)
    )
    _check_disjoint_names(context, ("an input", inputs), ("a var", variables))
    _check_disjoint_names(context, ("a function", functions), ("a table", tables))
    _check_disjoint_names(context, ("a state", states), ("an outcome", outcomes))
    subgames = {name: subgame.span for name, subgame in rules.subgames.items()}
    for other in (
        ("an input", inputs),
        ("a var", variables),
        ("a function", functions),
        ("a table", tables),
    ):
        _check_disjoint_names(context, other, ("a subgame", subgames))
    for name in rules.outcomes.keys() & {"unending"}:
        message = "the odds use 'unending' for a game that never ends"
        context.report_error("duplicate-name", rules.outcomes[name].step.span, message, "rename it")


def _check_disjoint_names(
    context: CheckContext, first: tuple[str, dict[str, Span]], second: tuple[str, dict[str, Span]]
) -> None:
    for name in first[1].keys() & second[1]:
        # If the definitions are in different files, either may be the error, so report both.
        in_different_files = first[1][name].source is not second[1][name].source
        for (_, spans), (other_kind, _) in [(second, first), (first, second)][
            : 1 + in_different_files
        ]:
            suggestion = (
                suggest_spelling(name, spans.keys() - {name}) if in_different_files else None
            )
            message = f"{quote_text(name)} is already the name of {other_kind}"
            context.report_error(
                "duplicate-name",
                spans[name],
                message,
                suggestion or "give one of them another name",
            )


def _declare_input(context: CheckContext, name: str, definition: Input) -> tuple[Slot, Domain]:
    text = definition.default.text
    if definition.options is not None:
        numbers = tuple(map(parse_number, definition.options))
        if numbers and None not in numbers:
            domain = Domain(name, types.NUMBER, numbers)
        else:
            domain = Domain(name, types.make_option_type(definition.options), definition.options)
    elif definition.range is None and parse_boolean(text) is not None:
        domain = Domain(name, types.BOOLEAN)
    else:
        number = parse_number(text)
        is_continuous = (
            definition.range is None and definition.step == 1 and number and number.denominator != 1
        )
        domain = Domain(
            name, types.NUMBER, None, definition.range, None if is_continuous else definition.step
        )
    try:
        domain.parse_value(*definition.default)
    except InputError as error:
        hint = error.hint or (
            "list its `options`" if text.isalpha() and not definition.options else None
        )
        context.report_error("bad-default", definition.default.span, error.message, hint)
    slot = context.globals[name] = context.create_slot(name, "input", domain.type, definition.span)
    return slot, domain


def _declare_var(emitter: StepEmitter, checker: Checker, name: str, var: Var) -> Variable:
    is_effect = name in checker.context.rules.effects
    slot, initial_value, bounds = (declare_effect if is_effect else declare_var)(checker, name, var)
    emitter.builder.title = var.title
    start = emitter.builder.emit_store(slot, initial_value, var.span)
    emitter.builder.title = None
    return Variable(slot, start, bounds, Domain(name, slot.type, is_nullable=not is_effect))


def _check_unused(emitter: StepEmitter, checker: Checker, unused: Set[Span]) -> None:
    """Check the definitions in `unused`, emitting them into unreachable blocks."""
    rules = emitter.context.rules
    for name, table in rules.tables.items():
        if table.span in unused:
            calls.check_table(checker, name, None)
    for name, function in rules.functions.items():
        if function.span in unused:
            check_function(checker, name, (types.UNKNOWN,) * len(function.args))
    # A library's steps reference the vars and states of the files that extend it.
    for name, named_step in rules.steps.items():
        if named_step.step.span in unused and rules.states:
            emitter.emit_unreachable_step(name, checker)
    if rules.states:
        check_unused_hooks(emitter, checker, unused)
