"""Parse a command-line expression, which may contain spaces or start with a minus sign."""

import re
from collections.abc import Mapping, Sequence

import click

import hackdsl
from hackdsl.cli.loading import load_ruleset
from hackdsl.cli.progress import Progress

# If -h were an option, click would match it inside `-4d6kh3`.
CONTEXT_SETTINGS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def join_arguments(context: click.Context, argument: click.Parameter, tokens: Sequence[str]) -> str:
    option_names = [name for option in context.command.params for name in option.opts]
    for token in tokens:
        if token == "-h":
            click.echo(context.get_help())
            context.exit()
        if re.match(r"--[a-z]{2}", token):
            raise click.NoSuchOption(
                token.partition("=")[0], possibilities=option_names, ctx=context
            )
    return " ".join(tokens)


def expand_table_name(text: str, ruleset: "hackdsl.Ruleset", scene: str | None) -> str:
    """Return `roll(text)` if `text` is a table name, and otherwise `text`."""
    return f"roll({text})" if text.strip() in ruleset.describe(scene)["tables"] else text


def compile_expression(
    text: str, scope_ruleset: str | None, scene: str | None, settings: Mapping[str, object]
) -> "hackdsl.Expression":
    if scope_ruleset is not None:
        ruleset = load_ruleset(scope_ruleset, scene, settings)
        return ruleset.expression(expand_table_name(text, ruleset, scene), scene, settings)
    if scene is not None or settings:
        raise click.UsageError("With an expression, --scene, --set and --with need --in RULESET.")
    return hackdsl.Expression(text)


def compute_expression_odds(
    expression: "hackdsl.Expression", budget: int | None, exact: bool, progress: Progress
) -> "hackdsl.Spread":
    spread = expression.odds(budget=budget, progress=progress)
    if exact and not spread.exact:
        raise hackdsl.BudgetError("limit", f"there is no exact figure: {spread.method}")
    return spread
