"""Run the `examples` of a ruleset."""

from collections.abc import Iterator
from itertools import product
from math import prod

from hackdsl import limits
from hackdsl.analysis.sweeps import parse_sweep_values
from hackdsl.diagnostics import (
    Diagnostic,
    HackdslError,
    InputError,
    MoveError,
    Report,
    Span,
    quote_text,
)
from hackdsl.encounters.compiled_ruleset import CompiledRuleset
from hackdsl.encounters.encounter import Encounter, resolve_setting_precedence
from hackdsl.encounters.secret_inputs import require_hidden_inputs
from hackdsl.engine.dice_source import DiceSource
from hackdsl.engine.move_parsing import format_legal_move
from hackdsl.engine.play import Play
from hackdsl.ir.domains import resolve_name, serialise_value
from hackdsl.ir.plan import Plan
from hackdsl.limits import Budget
from hackdsl.model.definitions import GM, Example, LocatedString
from hackdsl.model.files import FileResolver
from hackdsl.model.settings_file import parse_settings
from hackdsl.runtime.setup import Setting, parse_var_value, split_subscript
from hackdsl.syntax.scalars import parse_boolean, parse_number
from hackdsl.values import format_value, to_json

# The number of seeds tried for an example that has unscripted dice.
_SEED_COUNT = 24
_WORK_PER_SETTING = 10_000
_SYNTHETIC_SOURCE_PREFIXES = "<carried", "<of>", "<maximise>", "<minimise>"


class _ExampleFailedError(HackdslError):
    def __init__(self, span: Span, message: str, hint: str | None = None) -> None:
        super().__init__("example-failed", message, span, hint)


def run_examples(
    compiled_ruleset: CompiledRuleset,
    library: FileResolver,
    report: Report,
    budget: int | None = None,
) -> dict[str, Encounter]:
    """Report each failing example to `report`, and return the encounters of the others by name."""
    encounters: dict[str, Encounter] = {}
    examples = compiled_ruleset.document.examples
    # All examples share one budget, so that their count cannot multiply the work limit.
    work_budget = Budget(budget)
    for name, example in examples.items():
        varied_settings: list[Setting] = []
        try:
            scene = (
                compiled_ruleset.resolve_scene(*example.scene)
                if example.scene
                else compiled_ruleset.resolve_scene(None)
            )
            previous_encounter = _find_previous_encounter(
                example, list(examples)[: list(examples).index(name)], encounters
            )
            file_settings, explicit_settings = (
                _read_file_settings(example, library),
                [Setting(*pair) for pair in example.set],
            )
            for varied_settings in _iter_varied_settings(compiled_ruleset.plans[scene], example):
                if varied_settings:
                    work_budget.charge_work(_WORK_PER_SETTING)
                settings = resolve_setting_precedence(
                    compiled_ruleset,
                    scene,
                    file_settings,
                    [*explicit_settings, *varied_settings],
                    previous_encounter,
                ).merge()
                if encounter := _run_example(
                    compiled_ruleset, scene, settings, previous_encounter, example, work_budget
                ):
                    encounters[name] = encounter
        except HackdslError as error:
            for diagnostic in error.attach_span(example.span).diagnostics:
                report.add(_add_example_context(name, example, varied_settings, diagnostic))
    return encounters


def _run_example(
    compiled_ruleset: CompiledRuleset,
    scene: str,
    settings: list[Setting],
    previous_encounter: Encounter | None,
    example: Example,
    work_budget: Budget,
) -> Encounter | None:
    has_expected_odds = example.odds or example.mean
    is_scripted = example.moves or example.faces or not has_expected_odds
    has_play_expectations = example.outcome or example.vars or example.says or example.refused
    encounter = (
        _play_example(compiled_ruleset, scene, settings, example)
        if is_scripted or has_play_expectations
        else None
    )
    if has_expected_odds:
        from hackdsl.analysis.example_odds import check_example_odds  # Lazy: it imports the solver.

        work_budget.reset()
        work_budget.limit.check(work_budget.previously_used)
        if diagnostics := list(
            check_example_odds(
                compiled_ruleset, scene, settings, previous_encounter, example, work_budget
            )
        ):
            raise _ExampleFailedError.from_diagnostics(diagnostics)
    return encounter


def _find_previous_encounter(
    example: Example, preceding_names: list[str], encounters: dict[str, Encounter]
) -> Encounter | None:
    if not example.after:
        return None
    name = resolve_name("earlier example", example.after.text, preceding_names, example.after.span)
    if name not in encounters:
        raise _ExampleFailedError(example.after.span, f"{quote_text(name)} did not finish a game")
    return encounters[name]


def _iter_varied_settings(plan: Plan, example: Example) -> Iterator[list[Setting]]:
    """Return every combination of the values under `vary`, or one empty combination if there are
    none.
    """
    axes = []
    for name, (text, span) in example.vary:
        input_definition = plan.rules.find_input(name.text)
        values = parse_sweep_values(
            text.strip("[]"),
            input_definition.step if input_definition else 1,
            (input_definition and input_definition.options) or (),
        )
        if not values:
            raise _ExampleFailedError(
                span, "this names no values", "write `1..5` or `[easy, hard]`"
            )
        limits.GRID_CELLS.check(len(values))
        axes.append([Setting(name, LocatedString(format_value(value), span)) for value in values])
    limits.GRID_CELLS.check(prod(map(len, axes)))
    return map(list, product(*axes))


def _read_file_settings(example: Example, library: FileResolver) -> list[Setting]:
    settings = []
    for name, span in example.files:
        try:
            source = library.resolve_settings(name, span.source)
        except HackdslError as error:
            raise error.attach_span(span) from None
        settings += [Setting(*pair) for pair in parse_settings(source)]
    return settings


def _add_example_context(
    name: str, example: Example, varied_settings: list[Setting], diagnostic: Diagnostic
) -> Diagnostic:
    has_file_span = diagnostic.span and not diagnostic.span.source.name.startswith(
        _SYNTHETIC_SOURCE_PREFIXES
    )
    settings_suffix = "".join(
        f", at {setting.name.text}={setting.value.text}" for setting in varied_settings
    )
    return diagnostic._replace(
        message=f"in the example {quote_text(name)}{settings_suffix}: {diagnostic.message}",
        span=diagnostic.span if has_file_span else example.span,
    )


def _play_example(
    compiled_ruleset: CompiledRuleset, scene: str, settings: list[Setting], example: Example
) -> Encounter | None:
    expects_refusal = bool(example.refused and parse_boolean(example.refused.text) is not False)
    if not (expects_refusal or example.outcome or example.vars or example.says or example.moves):
        raise _ExampleFailedError(
            example.span, "it tests nothing", "add an `outcome`, `odds` or `vars`"
        )
    for seed in range(_SEED_COUNT):
        try:
            encounter = Encounter(
                compiled_ruleset, scene, settings, DiceSource(seed, example.faces)
            )
            require_hidden_inputs(encounter.play.setup.plan)
        except InputError as error:
            if not expects_refusal or example.moves or error.code not in ("refused", "bad-value"):
                raise
            _check_refusal(example, error)
            return None
        try:
            _check_game(encounter.play, example, expects_refusal)
        except _ExampleFailedError as error:
            if not encounter.play.dice.generator_offset:
                raise
            hint = "it rolls more dice than `faces` gives, so this may be down to them"
            raise _ExampleFailedError.from_diagnostics(
                [error.diagnostics[0]._replace(hint=hint)]
            ) from None
        if not encounter.play.dice.generator_offset:
            break
    return encounter


def _check_game(play: Play, example: Example, expects_refusal: bool) -> None:
    for move in example.moves:
        is_last = move is example.moves[-1]
        try:
            play.undo() if move.text == "undo" and len(play.turns) > 1 else play.make_move(
                move.text
            )
        except MoveError as error:
            if not (expects_refusal and is_last):
                message = f"the move {quote_text(move.text)} fails: {error.message}"
                raise _ExampleFailedError(move.span, message, error.hint) from None
            _check_refusal(example, error)
            expects_refusal = False
    if example.refused and expects_refusal:
        raise _ExampleFailedError(example.refused.span, "nothing was refused")
    if example.outcome:
        _check_outcome(play, example.outcome)
    unused_faces = example.faces[play.dice.script_offset :]
    if unused_faces:
        raise _ExampleFailedError(
            unused_faces[0].span, "no die is rolled for this face", "take it out"
        )
    plan, frame = play.machine.plan, play.turns[-1].frame
    for name, expected_text in example.vars:
        var_name, entry_name = split_subscript(name, plan.subgames)
        var = plan.vars[resolve_name("var", var_name, list(plan.vars), name.span)]
        expected_value = (
            parse_var_value(plan, var, entry_name, expected_text, play.copy_frame())
            if entry_name
            else var.domain.parse_value(*expected_text)
        )
        actual_value = frame[var.slot.index]
        # For a pool, a single number is compared with its sum, and a list with its faces.
        is_sum = not entry_name and parse_number(expected_text.text) is not None
        if (
            to_json(expected_value) != to_json(actual_value)
            if is_sum
            else expected_value != actual_value
        ):
            actual_description = (format_value if is_sum else serialise_value)(actual_value)[:100]
            expected_description = (
                serialise_value(expected_value) if entry_name else expected_text.text
            )
            raise _ExampleFailedError(
                expected_text.span,
                f"{quote_text(var_name)} is {actual_description}, not {expected_description[:100]}",
            )
    narration = _normalise_text(
        " ".join(event.fields["text"] for event in play.events if event.fields["event"] == "say")
    )
    for text in example.says:
        if _normalise_text(text.text) not in narration:
            raise _ExampleFailedError(text.span, f"{quote_text(text.text)} was never said")


def _check_outcome(play: Play, expected: LocatedString) -> None:
    expected_outcome = resolve_name(
        "outcome", expected.text, list(play.machine.plan.rules.outcomes), expected.span
    )
    # An example may omit the GM's picks, so make the default moves.
    for _ in range(100):
        if play.to_move != GM:
            break
        default_moves = play.machine.get_move_generator(
            play.turns[-1].block_index
        ).get_default_moves(play.copy_frame(), play.legal_moves)
        play.make_move(format_legal_move(default_moves[0]))
    if play.outcome is None:
        raise _ExampleFailedError(
            expected.span, f"the game is not over: {play.to_move} is still to move"
        )
    if play.outcome != expected_outcome:
        raise _ExampleFailedError(
            expected.span,
            f"it ends in {quote_text(play.outcome)}, not {quote_text(expected_outcome)}",
        )


def _normalise_text(text: str) -> str:
    return " ".join(text.casefold().split())


def _check_refusal(example: Example, error: HackdslError) -> None:
    expected = example.refused
    if (
        expected
        and parse_boolean(expected.text) is None
        and _normalise_text(expected.text) not in _normalise_text(error.message)
    ):
        raise _ExampleFailedError(expected.span, f"the refusal is: {error.message[:200]}")
