"""Load a ruleset, and describe, play or solve it."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from hackdsl.api.arguments import (
    Faces,
    Progress,
    Settings,
    is_ask_mode,
    parse_scripted_faces,
    partition_settings,
    resolve_seed,
)
from hackdsl.api.dice import Expression
from hackdsl.api.games import BaseGame
from hackdsl.diagnostics import Diagnostic, Report, RulesetError, SaveError, Source
from hackdsl.encounters.bot_seats import assign_bots
from hackdsl.encounters.compiled_ruleset import CompiledRuleset
from hackdsl.encounters.description import describe_scene
from hackdsl.encounters.encounter import Encounter, ResolvedSettings, resolve_setting_precedence
from hackdsl.engine.dice_source import DiceCallback, DiceSource
from hackdsl.limits import Budget
from hackdsl.model import files, settings_file
from hackdsl.model.loading import load_document
from hackdsl.runtime.setup import Setting
from hackdsl.storage.migrations import migrate_save
from hackdsl.storage.save_files import SaveFile
from hackdsl.storage.saves import restore_encounter

if TYPE_CHECKING:
    from hackdsl.analysis.odds_query import OddsQuery
    from hackdsl.analysis.report.document import Analysis
    from hackdsl.analysis.strategy.results import Strategy
    from hackdsl.analysis.tuning.conclusion import Tuning
    from hackdsl.solver.results import Odds, Tally


class Game(BaseGame):
    """A game created by `Ruleset.start`, `restore` or `open_game`."""

    def __init__(self, ruleset: "Ruleset", encounter: Encounter) -> None:
        super().__init__(encounter)
        self.ruleset = ruleset

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle as a save, because compiled rules are closures."""
        return _unpickle_game, (self.save(), self._play.dice.callback)


def _unpickle_game(data: object, dice: DiceCallback | None) -> Game:
    game = restore(data)
    game._play.dice.callback = dice
    return game


class Ruleset:
    """A ruleset created by `load` or `loads`. A `scene` of `None` means the first scene."""

    def __init__(
        self, compiled_ruleset: CompiledRuleset, load_diagnostics: Sequence[Diagnostic] = ()
    ) -> None:
        self._load_diagnostics = load_diagnostics
        self.compiled_ruleset = compiled_ruleset  # Internal: used by hackdsl's converters.
        self.name = compiled_ruleset.document.source.name
        self.title = compiled_ruleset.document.title
        self.about = compiled_ruleset.document.about
        self.version = compiled_ruleset.document.version
        self.license = compiled_ruleset.document.license
        self.credit = compiled_ruleset.document.credit
        self.scenes = list(compiled_ruleset.plans)

    def warnings(self) -> list[Diagnostic]:
        """Return warnings about rules that silently fail to apply, such as a variant's misspelt
        name.
        """
        document = self.compiled_ruleset.document
        if files.is_builtin_ruleset(document.source):
            return []
        from hackdsl.lint.quick_checks import run_inherited_quick_checks, run_quick_checks
        from hackdsl.lint.suppression import is_suppressed

        diagnostics = [
            *self._load_diagnostics,
            *run_inherited_quick_checks(document),
            *run_quick_checks(document, self.compiled_ruleset.plans),
        ]
        return [diagnostic for diagnostic in diagnostics if not is_suppressed(diagnostic)]

    def notes(self, scene: str | None = None, settings: Settings | None = None) -> list[Diagnostic]:
        """Return notes on the columns and remarks in `settings` that the rosters do not use."""
        return list(
            self.resolve_settings(self.compiled_ruleset.resolve_scene(scene), settings).notes
        )

    def describe(
        self, scene: str | None = None, settings: Settings | None = None
    ) -> dict[str, Any]:
        """Describe a scene as JSON data, with the rosters in `settings`, including secret ones."""
        scene = self.compiled_ruleset.resolve_scene(scene)
        return describe_scene(
            self.compiled_ruleset,
            scene,
            self.resolve_settings(scene, settings).merge(),
            include_secrets=True,
        )

    def goal(self, scene: str | None = None, goal: Sequence[str] | None = None) -> tuple[str, ...]:
        """Return the outcomes named in `goal`, ignoring case, or by default the winning
        outcomes."""
        return self.compiled_ruleset.resolve_goal(self.compiled_ruleset.resolve_scene(scene), goal)

    def merged(self, origins: bool = True) -> str:
        """Return the ruleset merged with its base rulesets, as one YAML text."""
        from hackdsl.model.printing import format_merged_yaml

        return format_merged_yaml(self.compiled_ruleset.document, origins)

    def changes(self, other: "Ruleset") -> list[dict[str, str | None]]:
        """Return the rules that `other` adds, changes or removes."""
        from hackdsl.analysis.comparison import diff_rules

        return diff_rules(self.compiled_ruleset.document, other.compiled_ruleset.document)

    def start(
        self,
        scene: str | None = None,
        settings: Settings | None = None,
        *,
        seed: int | None = None,
        faces: Faces | None = None,
        dice: DiceCallback | Literal["ask"] | None = None,
        after: Game | None = None,
        gm_plays: bool = True,
        bots: Mapping[str, str] | None = None,
        progress: Progress | None = None,
    ) -> Game:
        scene = self.compiled_ruleset.resolve_scene(scene)
        resolved_settings = self.resolve_settings(scene, settings, after)
        callback = dice if callable(dice) else None
        dice_source = DiceSource(resolve_seed(seed), parse_scripted_faces(faces), callback)
        dice_source.asks_by_default = is_ask_mode(dice)
        encounter = Encounter(
            self.compiled_ruleset,
            scene,
            resolved_settings.settings,
            dice_source,
            carried_settings=resolved_settings.carried_settings,
            previous_encounters=after.save()["encounters"] if after else (),
            gm_plays=gm_plays,
            strict_secrecy=True,
        )
        game = Game(self, encounter)
        assign_bots(encounter.play, bots or {})
        game._continue_play(progress)
        return game

    def expression(
        self, text: str, scene: str | None = None, settings: Settings | None = None
    ) -> Expression:
        """Compile an expression in the scope of this ruleset's dice, tables, functions, inputs and
        vars.
        """
        scene = self.compiled_ruleset.resolve_scene(scene)
        plan, remaining_settings = self.compiled_ruleset.resolve_plan(
            scene, self.resolve_settings(scene, settings).merge()
        )
        return Expression(
            text, plan.rules, {setting.name.text: setting for setting in remaining_settings}
        )

    def odds(
        self,
        scene: str | None = None,
        settings: Settings | None = None,
        *,
        goal: Sequence[str] | None = None,
        of: str | Sequence[str] | None = None,
        maximise: str | None = None,
        minimise: str | None = None,
        tactics: str | None = None,
        after: Game | None = None,
        exact: bool = False,
        budget: int | None = None,
        progress: Progress | None = None,
    ) -> "Odds":
        from hackdsl.analysis.measures import collect_measures
        from hackdsl.analysis.odds_query import resolve_query
        from hackdsl.solver.evaluate.odds import compute_scene_odds

        query = self._build_query(scene, settings, after, budget, goal, maximise, minimise)
        query = query._replace(tactics=tactics, exact=exact)

        def solve(measure: str | None) -> "Odds":
            setup, preferences = resolve_query(self.compiled_ruleset, query._replace(of=measure))
            return compute_scene_odds(setup, preferences, Budget(budget, progress))

        return collect_measures(of, solve)

    def tune(
        self,
        scene: str | None = None,
        settings: Settings | None = None,
        *,
        vary: Mapping[str, str | Iterable[object] | None],
        aim: str | Sequence[str],
        timeout: float | None = None,
        progress: Progress | None = None,
        **odds_options: Any,
    ) -> "Tuning":
        """Return the values of `vary` that come nearest to `aim`. `timeout` is in seconds."""
        from hackdsl.analysis.tuning.scenes import tune_scene

        def solve(varied_settings: Settings, measures: Sequence[str], report: Progress) -> "Odds":
            all_settings = {**(settings or {}), **varied_settings}
            return self.odds(scene, all_settings, of=measures, progress=report, **odds_options)

        aims = [aim] if isinstance(aim, str) else aim
        return tune_scene(self.describe(scene), vary, aims, solve, timeout, progress)

    def simulate(
        self,
        scene: str | None = None,
        settings: Settings | None = None,
        *,
        games: int = 10_000,
        policy: Literal["best", "random"] = "best",
        mistakes: float = 0,
        goal: Sequence[str] | None = None,
        of: str | Sequence[str] | None = None,
        maximise: str | None = None,
        minimise: str | None = None,
        tactics: str | None = None,
        after: Game | None = None,
        seed: int | None = None,
        budget: int | None = None,
        workers: int = 1,
        progress: Progress | None = None,
    ) -> "Tally":
        from hackdsl.analysis.measures import collect_measures
        from hackdsl.analysis.simulation import SimulationJob, run_simulation

        query = self._build_query(scene, settings, after, budget, goal, maximise, minimise)
        query = query._replace(tactics=tactics)
        job = SimulationJob(query, policy, mistakes, resolve_seed(seed), budget)

        def simulate_games(measure: str | None) -> "Tally":
            measured_job = job._replace(query=query._replace(of=measure))
            return run_simulation(self.compiled_ruleset, measured_job, games, workers, progress)

        return collect_measures(of, simulate_games)

    def strategy(
        self,
        scene: str | None = None,
        settings: Settings | None = None,
        *,
        rules: int = 6,
        goal: Sequence[str] | None = None,
        maximise: str | None = None,
        minimise: str | None = None,
        after: Game | None = None,
        budget: int | None = None,
        progress: Progress | None = None,
    ) -> "Strategy":
        """Fit at most `rules` rules and a last rule for the first side, and measure them."""
        from hackdsl.analysis.strategy.fitting import fit_strategy

        query = self._build_query(scene, settings, after, budget, goal, maximise, minimise)
        return fit_strategy(self.compiled_ruleset, query, rules, lambda: Budget(budget, progress))

    def analyse(
        self,
        scene: str | None = None,
        settings: Settings | None = None,
        *,
        goal: Sequence[str] | None = None,
        maximise: str | None = None,
        minimise: str | None = None,
        after: Game | None = None,
        budget: int | None = None,
        progress: Progress | None = None,
    ) -> "Analysis":
        """Report on skill, length, and the effect of each action, input, roster cell and effect."""
        from hackdsl.analysis.report.building import analyse_scene

        query = self._build_query(scene, settings, after, budget, goal, maximise, minimise)
        return analyse_scene(self.compiled_ruleset, query, budget, progress)

    analyze = analyse

    def _build_query(
        self,
        scene: str | None,
        settings: Settings | None,
        after: Game | None,
        budget: int | None,
        goal: Sequence[str] | None,
        maximise: str | None,
        minimise: str | None,
    ) -> "OddsQuery":
        from hackdsl.analysis.odds_query import OddsQuery

        scene = self.compiled_ruleset.resolve_scene(scene)
        effective_settings = self.resolve_settings(scene, settings, after).merge()
        query = OddsQuery(scene, effective_settings, goal, None, maximise, minimise)
        if after:
            return query.attach_prior(self.compiled_ruleset, after._encounter, Budget(budget))
        return query

    def resolve_settings(
        self, scene: str, settings: Settings | None, after: Game | None = None
    ) -> ResolvedSettings:
        """Convert `settings` to the form that `compiled_ruleset` takes.

        Internal: used by hackdsl's converters.
        """
        file_settings, explicit_settings = partition_settings(
            settings, self.compiled_ruleset.get_rosters(scene).rosters
        )
        return resolve_setting_precedence(
            self.compiled_ruleset,
            scene,
            file_settings,
            explicit_settings,
            after._encounter if after else None,
        )


def load(path_or_name: str | Path) -> Ruleset:
    """Read and check a file or a shipped ruleset. Raise `RulesetError` with all the errors."""
    return _load_source(files.find_ruleset_source(path_or_name), files.DiskResolver())


def loads(text: str, name: str = "<ruleset>", others: Mapping[str, str] | None = None) -> Ruleset:
    """Like `load`, from `text`.

    It may extend only shipped rulesets and those in `others`, by name.
    """
    return _load_source(Source(name, text), files.InMemoryResolver(others or {}))


def _load_source(source: Source, library: files.FileResolver) -> Ruleset:
    report = Report()
    document = load_document(source, library, report)
    is_prevalidated = isinstance(library, files.DiskResolver) and files.is_builtin_ruleset(source)
    try:
        return Ruleset(CompiledRuleset(document, report, is_prevalidated), report.diagnostics)
    except RulesetError as error:
        from hackdsl.lint.indentation import add_indentation_hint

        raise RulesetError.from_diagnostics(
            add_indentation_hint(error.diagnostics, source, library)
        ) from None


def restore(data: object) -> Game:
    """Restore a game from the result of `Game.save`, under the rules that it started with."""
    encounter = restore_encounter(migrate_save(data))
    return Game(Ruleset(encounter.compiled_ruleset), encounter)


def open_game(path: str | Path) -> Game:
    save_file = SaveFile(Path(path))
    data = save_file.read()
    try:
        game = restore(data)
    except SaveError as error:
        raise save_file.make_error(
            error.code, error.message, error.hint or "it was left as it is"
        ) from None
    game._save_files[save_file.path.resolve()] = save_file
    return game


def shipped() -> dict[str, Path]:
    """Return the paths of the shipped rulesets, by name."""
    return files.list_builtin_rulesets()


def catalogue() -> list[dict[str, Any]]:
    """Return the metadata of each shipped ruleset, without checking the rulesets."""
    from hackdsl.model.catalogue import list_catalogue_entries

    return list_catalogue_entries()


def read_settings(path: str | Path) -> dict[str, object]:
    """Read a settings file, such as a character or a roster's CSV, to pass as `settings`."""
    return {
        name.text: Setting(name, value) for name, value in settings_file.read_settings(Path(path))
    }
