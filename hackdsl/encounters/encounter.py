"""An encounter with the data needed to replay it, and the values that it carries to the next."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hackdsl.diagnostics import Diagnostic, InputError, Report, quote_text
from hackdsl.encounters.compiled_ruleset import CompiledRuleset
from hackdsl.encounters.secret_inputs import (
    SECRET_PREFIX,
    is_carried_to_secret_input,
    is_for_seats_only,
    is_revealed,
    make_seats_only_marker,
    make_secret_marker,
    require_hidden_inputs,
    strip_marker_prefix,
)
from hackdsl.encounters.subgames import select_carried_rosters
from hackdsl.engine.dice_source import DiceSource
from hackdsl.engine.play import Play
from hackdsl.ir.domains import match_name, normalise_name, serialise_value
from hackdsl.ir.passes.secrecy.leaks import is_leak
from hackdsl.ir.plan import Plan
from hackdsl.ir.slots import Slot
from hackdsl.ir.types import NUMBER
from hackdsl.runtime.host import Frame
from hackdsl.runtime.setup import Setting, split_subscript
from hackdsl.values import Pool, Record, Value


class Encounter:
    def __init__(
        self,
        compiled_ruleset: CompiledRuleset,
        scene: str,
        settings: Sequence[Setting],
        dice: DiceSource,
        *,
        carried_settings: Sequence[Setting] = (),
        previous_encounters: Sequence[Any] = (),
        gm_plays: bool = True,
        strict_secrecy: bool = False,
    ) -> None:
        """With `strict_secrecy`, refuse rules whose moves would show a carried secret, and pause
        for the GM where a hidden choice is bypassed. A save made without it must replay without it.
        """
        self.strict_secrecy = strict_secrecy
        self.compiled_ruleset = compiled_ruleset
        self.scene = scene
        self.settings = compiled_ruleset.inline_roster_settings(scene, settings)
        self.carried_settings = carried_settings  # Overridden by `settings`.
        self.previous_encounters = previous_encounters  # The save data of the preceding encounters.
        self.inherited_settings = _exclude_overridden(carried_settings, settings)
        setup = compiled_ruleset.create_setup(scene, [*self.inherited_settings, *self.settings])
        if strict_secrecy:
            require_hidden_inputs(setup.plan)
        machine = compiled_ruleset.get_machine(scene, setup, strict_secrecy and gm_plays)
        self.play = Play(setup, machine, dice, gm_plays)

    @property
    def current_settings(self) -> list[Setting]:
        """`settings`, with the rosters as rulings have changed them."""
        return self.merge_rosters(self.play.scene.changed_rosters)

    def merge_rosters(self, rosters: Sequence[Setting]) -> list[Setting]:
        return [*_exclude_overridden(self.settings, rosters), *rosters]

    def get_carried_settings(self, next_plan: Plan) -> list[Setting]:
        if self.play.outcome is None:
            hint = "finish it first; the GM can end it with a ruling"
            raise InputError("not-over", "the earlier encounter is not over yet", hint=hint)
        plan = self.play.machine.plan
        gm_set_slots, secrecy_markers = (
            self.play.ruled_vars.union(self.play.setup.initial_values),
            [],
        )
        for source, target in iter_carry_pairs(plan, next_plan):
            if is_carried_to_secret_input(
                plan, source, next_plan, is_set_by_gm=source in gm_set_slots
            ):
                secrecy_markers.append(make_secret_marker(target, source))
            elif is_for_seats_only(plan, source, target, next_plan):
                secrecy_markers.append(make_seats_only_marker(target))
            elif (
                target.kind == "var"
                and is_leak(source, target, frozenset(next_plan.rules.seats))
                and not is_revealed(plan, source, next_plan)
            ):
                message = (
                    f"the secret {quote_text(source.name)} would be "
                    "carried into a var that is in view"
                )
                raise InputError("leaked-secret", message, target.span, "make this var secret too")
        values = serialise_carried_values(plan, next_plan, self.play.turns[-1].frame)
        return secrecy_markers + [
            Setting.from_text(slot.name, text, "<carried>") for slot, text in values.items()
        ]

    @property
    def has_secret_inputs(self) -> bool:
        """Whether a secret was carried into an input of this encounter or a preceding one."""
        carried_names = (
            name for record in self.previous_encounters for name in record.get("carried", ())
        )
        return bool(self.play.setup.plan.rules.secret_inputs) or any(
            SECRET_PREFIX in name for name in carried_names
        )


class ResolvedSettings(NamedTuple):
    """Settings in increasing precedence: from files, carried, then explicit."""

    settings: list[Setting]  # Excludes file settings that carried values override.
    carried_settings: list[Setting]
    notes: Sequence[Diagnostic] = ()  # What the rosters did not use of their input.

    def merge(self) -> list[Setting]:
        return [*_exclude_overridden(self.carried_settings, self.settings), *self.settings]


def resolve_setting_precedence(
    compiled_ruleset: CompiledRuleset,
    scene: str,
    file_settings: Sequence[Setting],
    explicit_settings: Sequence[Setting],
    previous_encounter: Encounter | None,
) -> ResolvedSettings:
    scene_file_settings = compiled_ruleset.filter_settings_for_scene(scene, file_settings)
    rosters, report = compiled_ruleset.get_rosters(scene), Report()
    roster_settings = rosters.read_settings(
        [*scene_file_settings, *explicit_settings],
        select_carried_rosters(
            previous_encounter.play.setup.plan.rules,
            compiled_ruleset.document.scenes[scene],
            previous_encounter.current_settings,
        )
        if previous_encounter
        else (),
        report,
    )
    scene_file_settings = [*roster_settings, *rosters.exclude_roster_settings(scene_file_settings)]
    explicit_settings = rosters.exclude_roster_settings(explicit_settings)
    if previous_encounter is None:
        return ResolvedSettings([*scene_file_settings, *explicit_settings], [], report.diagnostics)
    carried_settings = previous_encounter.get_carried_settings(
        compiled_ruleset.resolve_plan(scene, [*scene_file_settings, *explicit_settings])[0]
    )
    return ResolvedSettings(
        [*_exclude_overridden(scene_file_settings, carried_settings), *explicit_settings],
        carried_settings,
        report.diagnostics,
    )


def _exclude_overridden(settings: Sequence[Setting], overrides: Sequence[Setting]) -> list[Setting]:
    overridden_names = {normalise_name(setting.name.text) for setting in overrides}
    settings_with_base_names = (
        (setting, strip_marker_prefix(split_subscript(setting.name)[0])) for setting in settings
    )
    return [
        setting
        for setting, name in settings_with_base_names
        if normalise_name(name) not in overridden_names
    ]


def iter_carry_pairs(plan: Plan, next_plan: Plan) -> Iterator[tuple[Slot, Slot]]:
    """Yield the slot of each carried var, with the input or var slot of `next_plan` that receives
    it.
    """
    for name, var in plan.rules.vars.items():
        target = var.carry and (
            next_plan.inputs.get(var.carry.text) or next_plan.vars.get(var.carry.text)
        )
        if target:
            yield plan.vars[name].slot, target[0]


def serialise_carried_values(plan: Plan, next_plan: Plan, frame: Frame) -> dict[Slot, str]:
    values = ((target, frame[source.index]) for source, target in iter_carry_pairs(plan, next_plan))
    return {
        target: serialise_value(_coerce_to_target(value, target, plan, next_plan))
        for target, value in values
        if value is not None
    }


def _coerce_to_target(value: Value, target: Slot, plan: Plan, next_plan: Plan) -> Value:
    if (
        isinstance(value, Record)
        and target.kind == "var"
        and next_plan.rules.vars[target.name].each
    ):
        # Drop the values of rows that are no longer in the roster.
        transient_rows = plan.rules.transient_rows
        matched_fields = {
            match_name(name, target.type.fields): field_value
            for name, field_value in value.to_dict().items()
            if name not in transient_rows
        }
        return {
            name: field_value for name, field_value in matched_fields.items() if name is not None
        }
    return sum(value) if isinstance(value, Pool) and target.type == NUMBER else value
