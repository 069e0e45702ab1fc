"""`hackdsl new`."""

import shlex
from pathlib import Path

import click

import hackdsl
from hackdsl.cli import options
from hackdsl.cli.files import format_base_reference, write_document
from hackdsl.cli.layout import echo_columns
from hackdsl.cli.output import StyledText, echo, echo_json
from hackdsl.model.files import SUFFIX

# These are inserted after the file's opening comment.
_STARTER_COMMANDS = """ After each change:
#   hackdsl play FILE        plays it; `--set skill=3` changes an input
#   hackdsl odds FILE        gives its exact odds under best play
#   hackdsl validate FILE    looks for slips, and runs the examples at the end
"""
_VARIANT_COMMANDS = """
#   hackdsl show ORIGINAL --merged    prints every rule that you can change
#   hackdsl compare ORIGINAL FILE     shows what your changes do to the odds
"""


@click.command("new")
@click.argument("file", required=False, type=options.OUTPUT_PATH)
@click.option("--extends", metavar="RULESET", help="Writes a variant of this ruleset.")
@click.option("--out", type=options.OUTPUT_PATH, help="The same as FILE.")
@options.as_json
def command(file: Path | None, extends: str | None, out: Path | None, as_json: bool) -> None:
    """Write a starter ruleset, or a variant. A FILE of - prints it.

    It never overwrites a file.
    """
    if file and out:
        raise click.UsageError("Name the file once: as FILE, or with --out.")
    base_name = Path(extends).name.partition(".")[0] if extends else "game"
    path = file or out or Path(f"my-{base_name}")
    writes_to_stdout = str(path) == "-"
    if not path.name.strip("."):
        raise click.UsageError("Name a file to write, such as heist.hack.yaml.")
    if path.suffix.lower() not in (".yaml", ".yml"):
        path = path.with_name(path.name.removesuffix(".hack") + SUFFIX)
    text = _render_template(extends, path)
    if not writes_to_stdout:
        write_document(text, path, overwrite=False, is_ruleset=True)
    if as_json:
        echo_json({"file": None if writes_to_stdout else str(path), "text": text})
    elif writes_to_stdout:
        write_document(text, None)
    else:
        _echo_next_steps(shlex.quote(path.as_posix()), extends)


def _render_template(extends: str | None, path: Path) -> str:
    from hackdsl.editor.starters import read_starter_template, render_variant_template

    if extends is None:
        return read_starter_template().replace("\n", _STARTER_COMMANDS, 1)
    base_ruleset = hackdsl.load(extends)
    name = format_base_reference(base_ruleset.name, path)
    return render_variant_template(base_ruleset, name).replace("\n", _VARIANT_COMMANDS, 1)


def _echo_next_steps(file: str, extends: str | None) -> None:
    odds_command = f"compare {shlex.quote(extends)}" if extends else "odds"
    echo(f"Wrote {file}. Edit it, and try:")
    subcommands = ("play", "validate", odds_command)
    echo_columns(
        [[StyledText(f"hackdsl {subcommand} {file}", "accent")] for subcommand in subcommands]
    )
