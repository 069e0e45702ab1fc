"""`hackdsl odds`."""

import os
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

import hackdsl
from hackdsl.cli import expressions, options
from hackdsl.cli.files import write_json
from hackdsl.cli.loading import load_ruleset
from hackdsl.cli.output import echo
from hackdsl.cli.output_options import OutputOptions, pop_output_options
from hackdsl.cli.progress import show_progress
from hackdsl.model.files import SUFFIX

if TYPE_CHECKING:
    from hackdsl.cli.queries import Query

# A single word with three consecutive letters, which dice notation has only in `min` and `max`.
_RULESET_NAME_PATTERN = re.compile(
    r"(?=.*(?!min|max)[^\W\d]{3})[\w./\\:~-]+|.*\.ya?ml", re.IGNORECASE
)


@click.command("odds", context_settings=expressions.CONTEXT_SETTINGS)
@click.argument(
    "text", nargs=-1, required=True, metavar="EXPR|RULESET", callback=expressions.join_arguments
)
@options.scope_ruleset
@options.scene
@options.add_settings_options
@options.after
@options.add_strategy_options
@options.of
@options.exact
@click.option("--all", "show_all_values", is_flag=True, help="Lists every value, however many.")
@options.vary
@options.aim
@options.grid_format
@options.out
@options.budget
@options.workers
@options.as_json
def command(
    text: str,
    scope_ruleset: str | None,
    scene: str | None,
    settings: Mapping[str, object],
    budget: int | None,
    show_all_values: bool,
    **query_options: Any,
) -> None:
    """Work out exact odds: of dice, or of a ruleset under best play."""
    output_options = pop_output_options(query_options)
    is_ruleset = scope_ruleset is None and _is_ruleset_name(text)
    for name, value in query_options.items():
        if value and not is_ruleset and name != "exact":
            raise click.UsageError(f"--{name} is for a ruleset, not an expression.")
    if is_ruleset or (scope_ruleset is not None and output_options.vary):
        from hackdsl.cli.queries import Query

        ruleset = load_ruleset(scope_ruleset or text, scene, settings)
        expression = None if is_ruleset else expressions.expand_table_name(text, ruleset, scene)
        query = Query(ruleset, scene, settings, budget, expression=expression, **query_options)
        if output_options.vary:
            from hackdsl.cli.grid_runner import run_grid

            run_grid(query, output_options)
        else:
            _solve_scene(query, output_options, show_all_values)
        return
    compiled_expression = expressions.compile_expression(text, scope_ruleset, scene, settings)
    if output_options.vary:
        raise click.UsageError("With an expression, --vary needs --in RULESET.")
    with show_progress("Solving") as progress:
        spread = expressions.compute_expression_odds(
            compiled_expression, budget, query_options["exact"], progress
        )
    if output_options.output_format == "json":
        write_json(spread.to_json(), output_options.out)
    else:
        from hackdsl.cli.reports.spreads import echo_spread

        echo_spread(spread, show_all_values)


def _is_ruleset_name(text: str) -> bool:
    """Return whether `text` names a ruleset.

    A valid expression never does; otherwise existing files decide, and then the name pattern.
    """
    is_file = os.path.isfile(text + SUFFIX)  # noqa: PTH113
    try:
        hackdsl.Expression(text)
    except hackdsl.HackdslError:
        return is_file or os.path.exists(text) or bool(_RULESET_NAME_PATTERN.fullmatch(text))  # noqa: PTH110
    if is_file:
        echo(f"These are the odds of {text}. For the ruleset, name {text}{SUFFIX}.", err=True)
    return False


def _solve_scene(query: "Query", output_options: OutputOptions, show_all_values: bool) -> None:
    odds = None
    try:
        with show_progress("Solving", defer_interrupt=True) as progress:
            odds = query.solve({}, progress)
    except KeyboardInterrupt as interrupt:
        odds = interrupt.odds if isinstance(interrupt, hackdsl.Interrupted) else odds
        if odds is not None:
            _show_scene(query, odds, output_options.redirect_to_stdout(), show_all_values)
        raise
    _show_scene(query, odds, output_options, show_all_values)


def _show_scene(
    query: "Query", odds: object, output_options: OutputOptions, show_all_values: bool
) -> None:
    from hackdsl.cli.reports.cells import describe_play
    from hackdsl.cli.reports.outcomes import echo_heading, echo_odds

    assert isinstance(odds, hackdsl.Odds)
    if output_options.output_format == "json":
        write_json(odds.to_json(), output_options.out)
    else:
        echo_heading(query, describe_play(query, [odds]))
        echo_odds(odds, query, show_all_values)
