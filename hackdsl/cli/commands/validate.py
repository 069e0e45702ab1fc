"""`hackdsl validate`: check rulesets and run their examples."""

import os
from collections.abc import Iterator, Sequence
from functools import partial

import click

import hackdsl
from hackdsl.cli import options
from hackdsl.cli.progress import show_progress
from hackdsl.cli.reports.ci import echo_annotations, echo_sarif
from hackdsl.cli.reports.findings import Finding, echo_findings, echo_findings_json
from hackdsl.diagnostics import Diagnostic, quote_text

# For fewer files, starting worker processes costs more time than it saves.
_MIN_PARALLEL_FILE_COUNT = 6
_REPORTERS = {
    "text": echo_findings,
    "json": echo_findings_json,
    "github": echo_annotations,
    "sarif": echo_sarif,
}


@click.command("validate")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--deep", is_flag=True, help="Explores each game at length, and adds design notes.")
@click.option("--strict", is_flag=True, help="Fails on warnings too.")
@click.option(
    "--variants", is_flag=True, help="Also checks their variants, in or below this directory."
)
@click.option("--no-examples", is_flag=True, help="Leaves the files' own examples out.")
@click.option(
    "--format", "output_format", type=click.Choice(list(_REPORTERS)), help="Text by default."
)
@options.budget
@options.as_json
def command(
    paths: Sequence[str],
    deep: bool,
    strict: bool,
    variants: bool,
    no_examples: bool,
    output_format: str | None,
    budget: int | None,
    as_json: bool,
) -> None:
    """Check rulesets, and run their examples.

    Each PATH is a file, a folder, or a name from `hackdsl list`.
    """
    from hackdsl.analysis.parallel import map_in_parallel

    if as_json and output_format not in (None, "json"):
        raise click.UsageError(f"--json and --format {output_format} cannot both be given.")
    files, findings = _collect_files(paths)
    if variants:
        from hackdsl.lint.dependents import find_dependents

        files += list(find_dependents(files, os.curdir))
    validate_file = partial(hackdsl.validate, deep=deep, examples=not no_examples, budget=budget)
    worker_count = (os.cpu_count() or 1) if deep or len(files) >= _MIN_PARALLEL_FILE_COUNT else 1
    with show_progress("Checking") as progress:
        for file_index, diagnostics in enumerate(
            map_in_parallel(validate_file, files, worker_count)
        ):
            findings += (Finding(files[file_index], diagnostic) for diagnostic in diagnostics)
            progress((file_index + 1) / len(files))
    findings = list(_deduplicate_findings(findings))
    _REPORTERS["json" if as_json else output_format or "text"](findings, len(files))
    failing_severities = ("error", "warning") if strict else ("error",)
    if any(finding.diagnostic.severity in failing_severities for finding in findings):
        click.get_current_context().exit(1)


def _collect_files(paths: Sequence[str]) -> tuple[list[str], list[Finding]]:
    """Return the distinct ruleset files in `paths`, and an error for each directory
    that has none."""
    from hackdsl.lint.discovery import find_rulesets

    files: dict[str, str] = {}
    empty_directory_findings = []
    for path in paths:
        ruleset_files = list(find_rulesets(path)) if os.path.isdir(path) else [path]  # noqa: PTH112
        for file in ruleset_files:
            files.setdefault(_canonicalise_path(file), file)
        if not ruleset_files:
            message = f"there is no ruleset in the folder {quote_text(path)}"
            hint = "a ruleset is named NAME.hack.yaml, or is a YAML file with a `hackdsl:` line"
            empty_directory_findings.append(
                Finding(path, Diagnostic("no-rulesets", message, hint=hint))
            )
    return list(files.values()), empty_directory_findings


def _canonicalise_path(file: str) -> str:
    return os.path.realpath(file) if file.isprintable() else file


def _deduplicate_findings(findings: list[Finding]) -> Iterator[Finding]:
    """Yield each finding once: a diagnostic in a base ruleset repeats for each file that extends
    it.
    """
    visited_keys = set()
    for finding in findings:
        code, _, span, _, severity = finding.diagnostic
        key = _canonicalise_path(finding.file), span and span[1:], code, severity
        if key not in visited_keys:
            visited_keys.add(key)
            yield finding
