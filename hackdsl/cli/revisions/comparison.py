"""Compare each ruleset in the working tree with its version in a `Snapshot`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import hackdsl
from hackdsl import HackdslError, InputError, Odds, Ruleset
from hackdsl.analysis.comparison import DetachedOverride, find_detached_overrides
from hackdsl.cli.options import merge_settings
from hackdsl.cli.revisions.git import Snapshot
from hackdsl.cli.revisions.outcome_changes import OutcomeChange, list_outcome_changes
from hackdsl.diagnostics import Report, quote_text
from hackdsl.ir.domains import match_name
from hackdsl.lint.discovery import find_rulesets
from hackdsl.model.files import DiskResolver, read_source
from hackdsl.model.loading import load_document
from hackdsl.model.settings_file import parse_settings
from hackdsl.rosters.settings import find_target_tables
from hackdsl.runtime.setup import Setting


class ComparisonRequest(NamedTuple):
    snapshot: Snapshot
    scene: str | None
    old_settings: Mapping[str, object]
    new_settings: Mapping[str, object]
    odds_options: Mapping[str, Any]  # Keyword arguments of `Ruleset.odds`.


class Scenario(NamedTuple):
    """A scene, with the settings files that an example names in `with`."""

    scene: str
    files: tuple[str, ...] = ()


class ScenarioComparison(NamedTuple):
    scenario: Scenario
    # An error message if solving failed, or None if that version lacks the scenario.
    before: Odds | str | None
    after: Odds | str | None

    def list_changes(self) -> list[OutcomeChange]:
        if isinstance(self.before, Odds) and isinstance(self.after, Odds):
            return list_outcome_changes(self.before, self.after)
        return []


class RulesetComparison(NamedTuple):
    path: str
    status: str  # "unchanged", "changed", "added", "removed", "broken" or "repaired".
    error: str | None = None
    changes: Sequence[Mapping[str, str | None]] = ()
    detached_overrides: Sequence[DetachedOverride] = ()
    scenarios: Sequence[ScenarioComparison] = ()
    setting_names: frozenset[str] = frozenset()  # The requested settings that it declares.
    has_scene: bool = True  # Whether it has the requested scene.


def read_base_settings(
    snapshot: Snapshot, pairs: Sequence[str], files: Sequence[Path], picks: Sequence[str]
) -> dict[str, object]:
    """Read `--set` and `--with` at the base revision. A file that is absent there is read as is."""

    def map_existing_path(path: Path) -> Path:
        return old_path if (old_path := snapshot.map_path(path)).is_file() else path

    return merge_settings(pairs, files, picks, map_existing_path)


def pair_ruleset_paths(snapshot: Snapshot, paths: Sequence[str]) -> list[tuple[Path, Path]]:
    """Return (base path, working-tree path) for each ruleset that `paths` has in either version."""
    old_paths: dict[Path, Path] = {}
    for path in map(Path, paths or [str(snapshot.repository_root)]):
        if not path.resolve().is_relative_to(snapshot.repository_root):
            raise InputError("bad-value", f"{quote_text(str(path))} is outside the git repository")
        new_files, old_files = _list_rulesets(path), _list_rulesets(snapshot.map_path(path))
        if not new_files and not old_files:
            message = f"there is no ruleset at {quote_text(str(path))} in either version"
            raise InputError("no-rulesets", message, hint="name a ruleset file or a directory")
        old_paths |= {file: snapshot.map_path(file) for file in new_files}
        new_paths = {old_path: new_path for new_path, old_path in snapshot.renames.items()}
        for file in old_files:
            default_path = snapshot.repository_root / os.path.relpath(file, snapshot.directory)
            old_paths.setdefault(new_paths.get(file, default_path), file)
    return [(old_path, new_path) for new_path, old_path in sorted(old_paths.items())]


def _list_rulesets(path: Path) -> list[Path]:
    names = find_rulesets(str(path)) if path.is_dir() else [str(path)] * path.is_file()
    return [Path(name).resolve() for name in names]


def compare_ruleset(request: ComparisonRequest, paths: tuple[Path, Path]) -> RulesetComparison:
    old_path, new_path = paths
    name = new_path.relative_to(request.snapshot.repository_root).as_posix()
    if not new_path.is_file():
        return RulesetComparison(name, "removed")
    old = _try_load(old_path, request.snapshot) if old_path.is_file() else None
    new = _try_load(new_path, request.snapshot)
    if isinstance(new, str):
        # A detached override is often incomplete, and so the cause of the error.
        overrides = (
            _find_overrides_in_invalid_file(old, new_path) if isinstance(old, Ruleset) else []
        )
        status = "unchanged" if new == old else "broken"
        return RulesetComparison(name, status, new, detached_overrides=overrides)
    setting_names = frozenset(
        setting_name
        for scene in new.scenes
        for setting_name in _filter_settings(new, scene, request.new_settings)
    )
    has_scene = request.scene is None or bool(_list_scenarios(new, request.scene))
    result = RulesetComparison(name, "unchanged", setting_names=setting_names, has_scene=has_scene)
    if not isinstance(old, Ruleset):
        scenarios = _compare_scenarios(request, None, new)
        return result._replace(status="repaired" if old else "added", scenarios=scenarios)
    scenarios = _compare_scenarios(request, old, new)
    if not scenarios and _list_source_texts(old) == _list_source_texts(new):
        return result
    return result._replace(
        status="changed",
        changes=old.changes(new),
        detached_overrides=find_detached_overrides(
            old.compiled_ruleset.document, new.compiled_ruleset.document
        ),
        scenarios=scenarios,
    )


def _find_overrides_in_invalid_file(old: Ruleset, path: Path) -> list[DetachedOverride]:
    try:
        document = load_document(read_source(path), DiskResolver(), Report(), yaml_only=True)
    except HackdslError:
        return []
    return find_detached_overrides(old.compiled_ruleset.document, document) if document else []


def _try_load(path: Path, snapshot: Snapshot) -> Ruleset | str:
    try:
        return hackdsl.load(path)
    except HackdslError as error:
        return _describe_error(error, snapshot)


def _describe_error(error: HackdslError, snapshot: Snapshot) -> str:
    """Return the first line of `error`, with paths relative to the repository root."""
    text = str(error).splitlines()[0]
    for root in snapshot.directory, snapshot.repository_root:
        text = text.replace(f"{root}{os.sep}", "")
    return text


def _list_source_texts(ruleset: Ruleset) -> list[str]:
    return [file["text"] for file in ruleset.compiled_ruleset.document.bundle["files"]]


def _list_scenarios(ruleset: Ruleset | None, requested_scene: str | None) -> list[Scenario]:
    if ruleset is None:
        return []
    scenes = ruleset.scenes
    scenarios = [Scenario(scene) for scene in scenes]
    for example in ruleset.compiled_ruleset.document.examples.values():
        scene = match_name(example.scene.text, scenes) if example.scene else scenes[0]
        if scene:
            scenarios.append(Scenario(scene, tuple(file.text for file in example.files)))
    return [
        scenario
        for scenario in dict.fromkeys(scenarios)
        if (requested_scene is None or match_name(requested_scene, scenes) == scenario.scene)
        and ruleset.describe(scenario.scene)["playable"]
    ]


def _compare_scenarios(
    request: ComparisonRequest, old: Ruleset | None, new: Ruleset
) -> list[ScenarioComparison]:
    """Solve both versions of each scenario, unless its files and settings are identical."""
    old_scenarios, new_scenarios = (_list_scenarios(each, request.scene) for each in (old, new))
    has_same_sources = old is not None and _list_source_texts(old) == _list_source_texts(new)
    comparisons = []
    for scenario in dict.fromkeys(new_scenarios + old_scenarios):
        old_version = (old, request.old_settings) if old and scenario in old_scenarios else None
        new_version = (new, request.new_settings) if scenario in new_scenarios else None
        if has_same_sources and old_version and new_version:
            old_texts = _read_setting_texts(scenario, *old_version)
            if old_texts == _read_setting_texts(scenario, *new_version):
                continue
        before, after = (
            _solve_scenario(request, scenario, *version) if version else None
            for version in (old_version, new_version)
        )
        comparisons.append(ScenarioComparison(scenario, before, after))
    return comparisons


def _filter_settings(
    ruleset: Ruleset, scene: str, settings: Mapping[str, object]
) -> dict[str, object]:
    """Return the `settings` that `scene` declares, since one command covers many rulesets."""
    rules = ruleset.compiled_ruleset.document.scenes[scene]
    rosters = [name for name, table in rules.tables.items() if table.ask is not None]
    names = [*rules.inputs, *rules.vars, *rosters]
    return {
        name: value
        for name, value in settings.items()
        if match_name(name.partition(".")[0], names)
        or (isinstance(value, Setting) and find_target_tables(value.name, rosters))
    }


def _read_settings(
    scenario: Scenario, ruleset: Ruleset, settings: Mapping[str, object]
) -> dict[str, object]:
    source = ruleset.compiled_ruleset.document.source
    file_settings: dict[str, object] = {
        name.text: Setting(name, value)
        for file in scenario.files
        for name, value in parse_settings(DiskResolver().resolve_settings(file, source))
    }
    return file_settings | _filter_settings(ruleset, scenario.scene, settings)


def _read_setting_texts(
    scenario: Scenario, ruleset: Ruleset, settings: Mapping[str, object]
) -> list[tuple[str, str]] | None:
    """Return the settings without their file paths, or None if a file cannot be read."""
    try:
        resolved = ruleset.resolve_settings(
            scenario.scene, _read_settings(scenario, ruleset, settings)
        )
    except HackdslError:
        return None
    return [(setting.name.text, setting.value.text) for setting in resolved.merge()]


def _solve_scenario(
    request: ComparisonRequest, scenario: Scenario, ruleset: Ruleset, settings: Mapping[str, object]
) -> Odds | str:
    try:
        settings = _read_settings(scenario, ruleset, settings)
        return ruleset.odds(scenario.scene, settings, **request.odds_options)
    except HackdslError as error:
        return _describe_error(error, request.snapshot)
