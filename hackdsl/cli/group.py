"""The `hackdsl` command group, which imports only the requested subcommand."""

from collections import Counter
from importlib import import_module
from keyword import iskeyword

import click

from hackdsl.diagnostics import quote_text, suggest_spelling

COMMANDS = (
    "play", "roll", "odds", "simulate", "strategy", "compare", "analyse", "validate", "list",
    "show", "new", "export", "import", "serve", "site", "discord", "lsp", "schema",
)  # fmt: skip
_ALIASES = {"analyze": "analyse"}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command:
        name = _ALIASES.get(name, name)
        if name not in COMMANDS:
            hint = suggest_spelling(name, COMMANDS) or f"did you mean `hackdsl play {name}`?"
            ctx.fail(f"There is no command {quote_text(name)}; {hint}")
        module = import_module(f"hackdsl.cli.commands.{name}{'_' if iskeyword(name) else ''}")
        command: click.Command = module.command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, command_args = super().resolve_command(ctx, args)
        if command:
            settings = {**command.context_settings, "resilient_parsing": True}
            _reject_repeats(click.Context(command, ctx, name, **settings), command_args)
        return name, command, command_args


def _reject_repeats(context: click.Context, args: list[str]) -> None:
    """Fail if one of `args` would replace an earlier one, which click allows in silence."""
    values, _, occurrences = context.command.make_parser(context).parse_args(list(args))
    for option, count in Counter(occurrences).items():
        if count < 2 or not isinstance(option, click.Option) or option.is_flag:
            continue
        if not option.multiple:
            context.fail(f"{option.opts[0]} is given {count} times, and takes only one value.")
        if (option.metavar or "").startswith(("NAME=", "SEAT[=")):
            pairs: dict[str, str] = {}
            for pair in values[option.name or ""]:
                name = pair.partition("=")[0].strip()
                if (first := pairs.setdefault(name.lower(), pair)) != pair:
                    context.fail(
                        f"{option.opts[0]} gives {quote_text(name)} twice, as {quote_text(first)}"
                        f" and {quote_text(pair)}; keep one."
                    )


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hackdsl", message="hackdsl %(version)s")
def group() -> None:
    """Tabletop minigames as YAML: play them, check them and solve them exactly.

    Start with `hackdsl play`. A RULESET is a file, or a name from `hackdsl list`.
    """
