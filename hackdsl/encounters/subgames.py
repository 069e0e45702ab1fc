"""Apply the settings of each subgame, which yields the rules that its host is checked with."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Protocol

from hackdsl import limits
from hackdsl.check.context import collect_names
from hackdsl.diagnostics import (
    Diagnostic,
    HackdslError,
    LimitError,
    Report,
    Source,
    quote_text,
    suggest_spelling,
)
from hackdsl.ir.domains import match_name
from hackdsl.ir.plan import Choice, Plan, find_used_inputs
from hackdsl.model.definitions import Document, Rules, Subgame, SubgameSetup, SubgameSource, Tactics
from hackdsl.model.settings_file import parse_settings
from hackdsl.rosters.roster import Roster
from hackdsl.rosters.scenes import SceneRosters
from hackdsl.rosters.settings import to_cell_texts
from hackdsl.runtime.setup import Setting, Setup, split_subscript
from hackdsl.syntax.nodes import find_node


class SetupFactory(Protocol):
    """The part of `CompiledRuleset` that sets up a subgame."""

    def filter_settings_for_scene(
        self, scene: str, file_settings: Sequence[Setting]
    ) -> list[Setting]: ...

    def get_rosters(self, scene: str) -> SceneRosters: ...

    def create_setup(self, scene: str, settings: Sequence[Setting]) -> Setup: ...


class SubgameConfigurator:
    def __init__(
        self, document: Document, compile_document: Callable[[Document, Report], SetupFactory]
    ) -> None:
        self._document = document
        self._compile_document = compile_document
        self._rulesets: dict[tuple[Source, str], SetupFactory] = {}

    def configure_document(self, report: Report) -> Document:
        """Return the document with the `setup` of each subgame."""
        scenes = {
            scene: self.configure_scene(scene, (), rules, {}, report)
            for scene, rules in self._document.scenes.items()
        }
        return self._document._replace(scenes=scenes)

    def configure_scene(
        self,
        scene: str,
        overrides: Sequence[Setting],
        rules: Rules,
        host_rows: Mapping[str, object],
        report: Report,
    ) -> Rules:
        """Return `rules` with the `setup` of each subgame.

        `overrides` are named `SUBGAME.NAME`. `host_rows` has the replaced rosters of `rules`.
        """
        if not rules.subgames:
            return rules
        subgames = {name: subgame._replace(setup=None) for name, subgame in rules.subgames.items()}
        applied_settings: dict[str, list[Setting]] = {}
        block_count, tactics = 0, dict(rules.tactics)
        for name in _order_subgames(subgames, report):
            subgame = subgames[name]
            source, after = subgame.source, subgame.after
            if source is None or (after and after.text not in applied_settings):
                continue
            previous = subgames[after.text].setup if after else None
            carried_rosters = (
                select_carried_rosters(previous.rules, source.rules, applied_settings[after.text])
                if after and previous
                else []
            )
            explicit_settings = [
                *self._iter_declared_settings(scene, subgame, source, host_rows),
                *_iter_overrides(name, overrides),
            ]
            try:
                setup, applied_settings[name] = self._create_setup(
                    source, carried_rosters, explicit_settings
                )
                block_count += len(setup.plan.blocks)
                limits.SUBGAME_BLOCKS.check(block_count, subgame.span)
            except HackdslError as error:
                for diagnostic in error.diagnostics:
                    report.add(_locate_diagnostic(diagnostic, name, subgame))
                if isinstance(error, LimitError):
                    break
                continue
            title = subgame.title or source.rules.title or source.document.title
            subgames[name] = subgame._replace(
                setup=_build_setup(
                    title, setup, applied_settings[name], explicit_settings, previous
                )
            )
            # A subgame's tactics rate its own moves, so the host only offers their names.
            for tactics_name in setup.plan.rules.tactics:
                tactics.setdefault(tactics_name, Tactics())
        return rules._replace(subgames=subgames, tactics=tactics)

    def _create_setup(
        self,
        source: SubgameSource,
        carried_rosters: list[Setting],
        explicit_settings: list[Setting],
    ) -> tuple[Setup, list[Setting]]:
        """Return the setup of `source`, and its settings with each roster as one text."""
        key = source.document.source, source.scene
        if key not in self._rulesets:
            self._rulesets[key] = self._compile_document(source.document, Report())
        ruleset = self._rulesets[key]
        file_settings = ruleset.filter_settings_for_scene(
            source.scene,
            [Setting(*pair) for file in source.settings_files for pair in parse_settings(file)],
        )
        rosters, settings = ruleset.get_rosters(source.scene), [*file_settings, *explicit_settings]
        settings = [
            *rosters.read_settings(settings, carried_rosters, Report()),
            *rosters.exclude_roster_settings(settings),
        ]
        return ruleset.create_setup(source.scene, settings), settings

    def _iter_declared_settings(
        self, scene: str, subgame: Subgame, source: SubgameSource, host_rows: Mapping[str, object]
    ) -> Iterator[Setting]:
        """Yield the entries of `set`. A roster may be given the name of a table of the host."""
        host_tables = self._document.scenes[scene].tables
        for name, value in subgame.set:
            table = source.rules.tables.get(name.text)
            if table is None or table.ask is None or value.text not in host_tables:
                yield Setting(name, value)
                continue
            rows = host_rows.get(value.text)
            if rows is None:
                node = find_node(self._document.scene_entries[scene].value, "tables", value.text)
                rows = to_cell_texts(Roster(value.text, host_tables[value.text], node).default_rows)
            yield Setting(name, value._replace(text=json.dumps(rows, ensure_ascii=False)))


def select_carried_rosters(
    rules: Rules, next_rules: Rules, settings: Sequence[Setting]
) -> list[Setting]:
    """Return the roster `settings` of `rules` for which some carried var has a value per row."""
    targets = {*next_rules.inputs, *next_rules.vars}
    lists = [var.each for var in rules.vars.values() if var.carry and var.carry.text in targets]
    rosters = {
        name
        for name in collect_names(lists)
        if name in next_rules.tables and next_rules.tables[name].ask is not None
        if name in rules.tables and rules.tables[name].carries_rows
    }
    return [setting for setting in settings if setting.name.text in rosters]


def is_subgame_setting(rules: Rules, setting: Setting) -> bool:
    prefix, dot, _ = setting.name.text.partition(".")
    return bool(dot and match_name(prefix.strip(), rules.subgames))


def _iter_overrides(name: str, overrides: Sequence[Setting]) -> Iterator[Setting]:
    for setting in overrides:
        prefix, _, inner_name = setting.name.text.partition(".")
        if match_name(prefix.strip(), [name]):
            yield setting._replace(name=setting.name._replace(text=inner_name))


def _order_subgames(subgames: Mapping[str, Subgame], report: Report) -> list[str]:
    """Return the names of `subgames`, each following its `after`."""
    sorter = TopologicalSorter[str]()
    for name, subgame in subgames.items():
        after = subgame.after
        if after and after.text not in subgames:
            message = f"no subgame is called {quote_text(after.text)}"
            hint = suggest_spelling(after.text, subgames) or "name another entry of `subgames`"
            report.add_error("unknown-name", after.span, message, hint)
        sorter.add(name, *([after.text] if after and after.text in subgames else []))
    try:
        return list(sorter.static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        chain = " → ".join(f"{name} (line {subgames[name].span.line})" for name in cycle)
        message = f"the subgame {quote_text(cycle[0])} comes `after` itself: {chain}"
        hint = "remove one `after`; a subgame that is played again carries its own values"
        report.add_error("cycle", subgames[cycle[0]].span, message, hint)
        return []


def _locate_diagnostic(diagnostic: Diagnostic, name: str, subgame: Subgame) -> Diagnostic:
    """Return `diagnostic` with the name of the subgame, and its location if that is elsewhere."""
    span = diagnostic.span or subgame.span
    location = "" if span.source is subgame.span.source else f" ({subgame.span.format_location()})"
    message = f"in the subgame {quote_text(name)}{location}: {diagnostic.message}"
    return diagnostic._replace(message=message, span=span)


def _build_setup(
    title: str,
    setup: Setup,
    settings: Sequence[Setting],
    explicit_settings: Sequence[Setting],
    previous: SubgameSetup | None,
) -> SubgameSetup:
    plan, previous_vars = setup.plan, previous.rules.vars.values() if previous else ()
    carried_effects = plan.rules.effects.keys() & {
        var.carry.text for var in previous_vars if var.carry
    }
    return SubgameSetup(
        title,
        tuple(settings),
        plan.rules._replace(granted_effects=plan.rules.granted_effects | carried_effects),
        inputs={slot.name: value for slot, value in setup.inputs.items()},
        starts={slot.name: value for slot, value in setup.initial_values.items()},
        overridden=frozenset(_iter_overridden(plan, explicit_settings)),
        used_inputs=frozenset(find_used_inputs(plan)),
        hidden_choices=frozenset(
            choice.span
            for block in plan.blocks
            if isinstance(choice := block.terminator, Choice) and block.trace_audience
            if not choice.pending_flag and all(move.audience for move in choice.moves)
        ),
        inferable_vars=frozenset(
            name
            for name, var in plan.vars.items()
            if var.slot.is_inferable and var.slot not in setup.initial_values
        ),
    )


def _iter_overridden(plan: Plan, settings: Sequence[Setting]) -> Iterator[tuple[str, str | None]]:
    for setting in settings:
        base_name, subscript = split_subscript(setting.name)
        if name := match_name(base_name, [*plan.inputs, *plan.vars]):
            keys = plan.vars[name].slot.type.fields if name in plan.vars else {}
            yield name, subscript and match_name(subscript.text.strip(" \"'"), keys)
