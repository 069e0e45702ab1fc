"""Report `compare --base` as text, Markdown or JSON."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from hackdsl import Odds
from hackdsl.analysis.metrics import get_odds_metric
from hackdsl.cli.formatting import JsonObject
from hackdsl.cli.layout import echo_columns, echo_paragraph, format_headings
from hackdsl.cli.output import StyledText, echo, echo_json, to_unstyled_text
from hackdsl.cli.reports.comparisons import echo_rule_changes, format_change, format_metric
from hackdsl.cli.revisions.comparison import RulesetComparison, ScenarioComparison
from hackdsl.util.percentages import format_percent

# GitHub rejects a job summary of more than 1 MiB.
_MAX_MARKDOWN_CHANGES = 50
_MAX_MARKDOWN_VALUE_LENGTH = 200
_VERDICT_LABELS = {"exceeded": "over the limit", "inconclusive": "inconclusive"}
_STATUS_LABELS = {"broken": "does not load", "repaired": "did not load before"}
_ODDS_HEADINGS = ["", "before", "after", "change", ""]


class RevisionReport(NamedTuple):
    revision: str
    commit: str
    max_change: Fraction | None
    rulesets: Sequence[RulesetComparison]

    def list_affected(self) -> list[RulesetComparison]:
        return [ruleset for ruleset in self.rulesets if ruleset.status != "unchanged"]

    def count_verdicts(self, verdict: str) -> int:
        return sum(
            change.get_verdict(self.max_change) == verdict
            for ruleset in self.rulesets
            for scenario in ruleset.scenarios
            for change in scenario.list_changes()
        )

    def count_failures(self) -> int:
        """Count the rulesets that no longer load, and the scenarios that no longer solve."""
        return sum(ruleset.status == "broken" for ruleset in self.rulesets) + sum(
            isinstance(scenario.before, Odds) and isinstance(scenario.after, str)
            for ruleset in self.rulesets
            for scenario in ruleset.scenarios
        )

    @property
    def has_passed(self) -> bool:
        return not self.count_failures() and not self.count_verdicts("exceeded")


def _summarise_report(report: RevisionReport) -> str:
    affected_count, total_count = len(report.list_affected()), len(report.rulesets)
    text = f"Rulesets changed since {report.revision}: {affected_count} of {total_count}."
    if failure_count := report.count_failures():
        text += f" New errors: {failure_count}."
    if report.max_change is not None:
        limit = format_percent(report.max_change, 2).replace("%", " points")
        text += f" Chances that moved by more than {limit}: {report.count_verdicts('exceeded')}."
        if inconclusive_count := report.count_verdicts("inconclusive"):
            text += f" Too uncertain to decide: {inconclusive_count}."
    return text


def _format_title(ruleset: RulesetComparison) -> str:
    return f"{ruleset.path}: {_STATUS_LABELS.get(ruleset.status, ruleset.status)}"


def _iter_warnings(ruleset: RulesetComparison) -> Iterator[str]:
    if ruleset.error:
        yield ruleset.error
    for path, renamed_to in ruleset.detached_overrides:
        cause = f"seems to have renamed it to {renamed_to}" if renamed_to else "no longer has it"
        yield f"{path} was an override and is now a new entry: the base {cause}."


def _format_scenario_title(comparison: ScenarioComparison) -> str:
    scene, files = comparison.scenario
    return f"Odds of scene {scene}" + f", with {', '.join(files)}" * bool(files)


def _build_odds_rows(comparison: ScenarioComparison, limit: Fraction | None) -> list[list[str]]:
    if changes := comparison.list_changes():
        return [
            [
                change.name,
                format_metric(change.before),
                format_metric(change.after),
                to_unstyled_text(format_change(change.before, change.after)),
                _VERDICT_LABELS.get(change.get_verdict(limit) or "", ""),
            ]
            for change in changes
        ]
    rows = []
    for column_index, odds in enumerate((comparison.before, comparison.after), 1):
        if isinstance(odds, Odds):
            for name, probability in odds.outcomes.items():
                row = [name, "-", "-", "", ""]
                row[column_index] = format_metric(get_odds_metric(odds, name, probability))
                rows.append(row)
    return rows


def _iter_remarks(comparison: ScenarioComparison) -> Iterator[str]:
    for label, result in ("before", comparison.before), ("after", comparison.after):
        if isinstance(result, str):
            yield f"{label}: {result}"
        elif result and not result.exact:
            yield f"{label}: not exact: {result.method}"
    if not all(change.is_unique for change in comparison.list_changes()):
        yield "Play is mixed, so another equilibrium may divide the outcomes differently."


def echo_text_report(report: RevisionReport) -> None:
    for ruleset in report.list_affected():
        echo(StyledText(_format_title(ruleset), "strong"))
        for warning in _iter_warnings(ruleset):
            echo_paragraph(warning, "warn", indent="  ")
        echo_rule_changes(ruleset.changes)
        for comparison in ruleset.scenarios:
            echo()
            echo(f"  {_format_scenario_title(comparison)}")
            if rows := _build_odds_rows(comparison, report.max_change):
                echo_columns([format_headings(*_ODDS_HEADINGS), *rows], right_aligned={1, 2, 3})
            for remark in _iter_remarks(comparison):
                echo_paragraph(remark, "warn", indent="  ")
        echo()
    echo_paragraph(_summarise_report(report))


def echo_markdown_report(report: RevisionReport) -> None:
    for block in _iter_markdown_blocks(report):
        for line in (*block.split("\n"), ""):
            echo(line)


def _iter_markdown_blocks(report: RevisionReport) -> Iterator[str]:
    from hackdsl.convert.exporting import markup

    def escape_value(text: str | None) -> str:
        is_long = len(text or "") > _MAX_MARKDOWN_VALUE_LENGTH
        return markup.escape_inline((text or "")[:_MAX_MARKDOWN_VALUE_LENGTH] + "…" * is_long)

    yield markup.format_heading(2, "Ruleset changes")
    yield markup.escape_block(_summarise_report(report))
    for ruleset in report.list_affected():
        yield markup.format_heading(3, _format_title(ruleset))
        yield from (f"> {markup.escape_block(warning)}" for warning in _iter_warnings(ruleset))
        if ruleset.changes:
            rows = [
                [escape_value(change[key]) for key in ("path", "before", "after")]
                for change in ruleset.changes[:_MAX_MARKDOWN_CHANGES]
            ]
            yield markup.format_table(["rule", "before", "after"], rows)
            if omitted_count := len(ruleset.changes) - len(rows):
                yield f"Rule changes not shown: {omitted_count}."
        for comparison in ruleset.scenarios:
            yield markup.format_bold(_format_scenario_title(comparison))
            if rows := _build_odds_rows(comparison, report.max_change):
                escaped_rows = (list(map(markup.escape_inline, row)) for row in rows)
                yield markup.format_table(_ODDS_HEADINGS, escaped_rows)
            yield from map(markup.escape_block, _iter_remarks(comparison))


def echo_json_report(report: RevisionReport) -> None:
    def serialise_result(result: Odds | str | None) -> JsonObject | None:
        return {"error": result} if isinstance(result, str) else result and result.to_json()

    def serialise_scenario(comparison: ScenarioComparison) -> JsonObject:
        return {
            "scene": comparison.scenario.scene,
            "with": comparison.scenario.files,
            "before": serialise_result(comparison.before),
            "after": serialise_result(comparison.after),
            "outcomes": {
                change.name: {
                    "change": float(change.after.number - change.before.number),
                    "range": list(map(float, change.compute_range())),
                    "verdict": change.get_verdict(report.max_change),
                }
                for change in comparison.list_changes()
            },
        }

    rulesets = [
        {
            "path": ruleset.path,
            "status": ruleset.status,
            "error": ruleset.error,
            "changes": ruleset.changes,
            "detached_overrides": [override._asdict() for override in ruleset.detached_overrides],
            "odds": list(map(serialise_scenario, ruleset.scenarios)),
        }
        for ruleset in report.rulesets
    ]
    echo_json({"base": report.commit, "passed": report.has_passed, "rulesets": rulesets})
