"""A checked ruleset, from which scenes are set up."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from itertools import filterfalse

from hackdsl import limits
from hackdsl.check.document import LazyPlans, check_document
from hackdsl.diagnostics import (
    LimitError,
    Report,
    RulesetError,
    Span,
)
from hackdsl.encounters.granted_effects import apply_granted_effects
from hackdsl.encounters.secret_inputs import apply_secrecy_markers
from hackdsl.encounters.subgames import SubgameConfigurator, is_subgame_setting
from hackdsl.engine.dice_source import DiceSource
from hackdsl.engine.play import Play
from hackdsl.engine.roll_annotations import AnnotatingMachine
from hackdsl.ir.domains import match_name, resolve_name
from hackdsl.ir.passes.secrecy.pauses import insert_pauses
from hackdsl.ir.plan import DeadEnd, Plan
from hackdsl.model.definitions import Document, LocatedString, Rules
from hackdsl.model.loading import load_bundle
from hackdsl.model.sheet_files import is_spreadsheet
from hackdsl.rosters.scenes import SceneRosters
from hackdsl.rosters.settings import find_target_tables, to_roster_settings
from hackdsl.runtime.program import make_dead_end_error
from hackdsl.runtime.setup import Setting, Setup, apply_settings


class CompiledRuleset:
    def __init__(
        self,
        document: Document | None,
        report: Report,
        is_prevalidated: bool = False,
        is_subgame: bool = False,
    ) -> None:
        """Check `document` into `report`, and raise `RulesetError` if `report` then has errors.

        If `is_prevalidated`, as a shipped or saved ruleset is, each scene is checked on first use.
        So is the scene of a subgame, as its default rosters may never be needed.
        """
        self.plans: Mapping[str, Plan] = {}
        if document:
            self._configurator = SubgameConfigurator(document, compile_subgame)
            document = self._configurator.configure_document(report)
            self.plans = (
                LazyPlans(document)
                if is_subgame or is_prevalidated
                else check_document(document, report)
            )
        if document is None or report.errors:
            raise RulesetError.from_diagnostics(report.errors)
        self.document = document
        self._machines: dict[tuple[str, bool], tuple[Plan, AnnotatingMachine]] = {}
        self._rosters: dict[str, SceneRosters] = {}
        self._get_overridden_rosters = lru_cache(maxsize=8)(self._create_rosters)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle as source text, which the other process recompiles, because closures cannot be
        pickled.
        """
        return compile_bundle, (json.dumps(self.document.bundle),)

    def resolve_scene(self, name: str | None, span: Span | None = None) -> str:
        return (
            next(iter(self.plans))
            if name is None
            else resolve_name("scene", name, list(self.plans), span)
        )

    def resolve_goal(self, scene: str, outcome_names: Sequence[str] | None) -> tuple[str, ...]:
        outcomes = self.plans[scene].rules.outcomes
        if outcome_names is None:
            return tuple(name for name, outcome in outcomes.items() if outcome.win)
        return tuple(
            dict.fromkeys(resolve_name("outcome", name, list(outcomes)) for name in outcome_names)
        )

    def get_rosters(self, scene: str) -> SceneRosters:
        if scene not in self._rosters:
            self._rosters[scene] = self._create_rosters(scene, ())
        return self._rosters[scene]

    def _create_rosters(self, scene: str, subgame_settings: tuple[Setting, ...]) -> SceneRosters:
        configure = partial(self._configurator.configure_scene, scene, subgame_settings)
        return SceneRosters(
            self.document.scenes[scene], self.document.scene_entries[scene], configure
        )

    def resolve_plan(self, scene: str, settings: Sequence[Setting]) -> tuple[Plan, list[Setting]]:
        """Return the plan with the rosters in `settings`, and the remaining settings."""
        roster_overrides, remaining_settings = self.get_rosters(scene).split_settings(settings)
        is_for_subgame = partial(is_subgame_setting, self.document.scenes[scene])
        if subgame_settings := tuple(filter(is_for_subgame, remaining_settings)):
            plan = self._get_overridden_rosters(scene, subgame_settings).get_plan(roster_overrides)
            remaining_settings = list(filterfalse(is_for_subgame, remaining_settings))
        elif roster_overrides:
            plan = self.get_rosters(scene).get_plan(roster_overrides)
        else:
            plan = self.plans[scene]
        plan = apply_granted_effects(plan, remaining_settings)
        return apply_secrecy_markers(plan, remaining_settings)

    def inline_roster_settings(self, scene: str, settings: Sequence[Setting]) -> list[Setting]:
        """Return `settings` with each roster serialised as one text that needs no file."""
        roster_overrides, remaining_settings = self.get_rosters(scene).split_settings(settings)
        if roster_overrides:
            self.get_rosters(scene).get_plan(
                roster_overrides
            )  # Validate while errors can still point at the file.
        return [*to_roster_settings(roster_overrides), *remaining_settings]

    def filter_settings_for_scene(
        self, scene: str, file_settings: Sequence[Setting]
    ) -> list[Setting]:
        """Drop the settings that only other scenes declare, because one settings file serves every
        scene.
        """

        def is_declared(rules: Rules, name: LocatedString) -> bool:
            rosters = [
                table_name for table_name, table in rules.tables.items() if table.ask is not None
            ]
            value_names = [] if is_spreadsheet(name.span.source) else [*rules.inputs, *rules.vars]
            return bool(match_name(name.text, value_names) or find_target_tables(name, rosters))

        scenes = self.document.scenes
        return [
            setting
            for setting in file_settings
            if is_declared(scenes[scene], setting.name)
            or not any(is_declared(rules, setting.name) for rules in scenes.values())
        ]

    def create_setup(self, scene: str, settings: Sequence[Setting]) -> Setup:
        plan, settings = self.resolve_plan(scene, settings)
        if not plan.rules.states and not plan.rules.start:
            raise make_dead_end_error(DeadEnd(None))
        return apply_settings(plan, settings)

    def create_validated_setup(self, scene: str, settings: Sequence[Setting]) -> Setup:
        """Return a setup, after checking that the rules do not refuse it."""
        setup = self.create_setup(scene, settings)
        try:
            Play(setup, self.get_machine(scene, setup), DiceSource(0))
        except LimitError as error:
            # The solver treats a game that exceeds the automatic-state limit as nonterminating.
            if not limits.AUTOMATIC_STATES.is_cause_of(error):
                raise
        return setup

    def get_machine(self, scene: str, setup: Setup, has_pauses: bool = False) -> AnnotatingMachine:
        """Return the scene's shared machine, or a new one if `setup` overrides an initial value."""
        cached = None if setup.initial_values else self._machines.get((scene, has_pauses))
        if cached and cached[0] is setup.plan:
            return cached[1]
        plan = setup.build_initialised_plan()
        machine = AnnotatingMachine(insert_pauses(plan) if has_pauses else plan)
        if not setup.initial_values:
            self._machines[scene, has_pauses] = setup.plan, machine
        return machine


def compile_subgame(document: Document, report: Report) -> CompiledRuleset:
    return CompiledRuleset(document, report, is_subgame=True)


def check_with_subgames(document: Document, report: Report) -> dict[str, Plan]:
    """Like `check_document`, for a `document` whose subgames are not yet set up."""
    configurator = SubgameConfigurator(document, compile_subgame)
    return check_document(configurator.configure_document(report), report)


@lru_cache(maxsize=16)
def compile_bundle(bundle_json: str) -> CompiledRuleset:
    """Compile a document's JSON bundle.

    Cached, because a server restores many games of a few rulesets.
    """
    report = Report()
    document = load_bundle(json.loads(bundle_json), report)
    return CompiledRuleset(document, report, is_prevalidated=True)
