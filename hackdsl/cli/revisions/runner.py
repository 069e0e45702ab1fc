"""Run `hackdsl compare --base`."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import click

from hackdsl import InputError
from hackdsl.analysis.parallel import map_in_parallel
from hackdsl.cli import exit_codes
from hackdsl.cli.progress import show_progress
from hackdsl.cli.reports import revisions as reports
from hackdsl.cli.revisions import comparison
from hackdsl.cli.revisions.git import open_snapshot
from hackdsl.diagnostics import quote_text

# For fewer rulesets, starting worker processes costs more time than it saves.
_MIN_PARALLEL_RULESET_COUNT = 6
_REPORTERS = {
    "text": reports.echo_text_report,
    "markdown": reports.echo_markdown_report,
    "json": reports.echo_json_report,
}


def run_revision_comparison(
    revision: str,
    paths: Sequence[str],
    scene: str | None,
    settings: Mapping[str, object],
    odds_options: Mapping[str, Any],
    max_change: Fraction | None,
    output_format: str,
    worker_count: int,
) -> None:
    context = click.get_current_context()
    first_path = Path(paths[0] if paths else "").resolve()
    directory = next(path for path in (first_path, *first_path.parents) if path.is_dir())
    with open_snapshot(revision, directory) as snapshot, show_progress("Comparing") as progress:
        old_settings = comparison.read_base_settings(
            snapshot, *(context.params[name] for name in ("pairs", "files", "picks"))
        )
        request = comparison.ComparisonRequest(
            snapshot, scene, old_settings, settings, odds_options
        )
        path_pairs = comparison.pair_ruleset_paths(snapshot, paths)
        if len(path_pairs) < _MIN_PARALLEL_RULESET_COUNT:
            worker_count = 1
        compare_paths = partial(comparison.compare_ruleset, request)
        rulesets = []
        for ruleset in map_in_parallel(compare_paths, path_pairs, worker_count):
            rulesets.append(ruleset)
            progress(len(rulesets) / len(path_pairs))
    _check_options_used(rulesets, scene, settings)
    report = reports.RevisionReport(revision, snapshot.commit, max_change, rulesets)
    _REPORTERS[output_format](report)
    if not report.has_passed:
        context.exit(exit_codes.FAILURE)


def _check_options_used(
    rulesets: Sequence[comparison.RulesetComparison],
    scene: str | None,
    settings: Mapping[str, object],
) -> None:
    """Reject a misspelt `scene` or setting, which would otherwise pass every check."""
    if any(ruleset.status == "broken" for ruleset in rulesets):
        return
    if scene and not any(ruleset.has_scene for ruleset in rulesets):
        raise InputError("bad-value", f"no ruleset has a playable scene {quote_text(scene)}")
    for name in settings:
        if not any(name in ruleset.setting_names for ruleset in rulesets):
            message = f"no ruleset has an input, var or roster {quote_text(name)}"
            raise InputError("bad-value", message)
