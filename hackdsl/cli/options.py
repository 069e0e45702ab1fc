"""Decorators for the options that commands share."""

import os
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import wraps
from pathlib import Path
from typing import Any

import click

import hackdsl
from hackdsl.analysis.parallel import MAX_WORKERS
from hackdsl.cli.files import register_input_path
from hackdsl.diagnostics import quote_text
from hackdsl.model.sheet_files import SPREADSHEET_SUFFIXES


class _ProtectedPath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        return register_input_path(Path(value))


# click does not validate these paths: I/O errors are reported on access, and are not usage errors.
OUTPUT_PATH = click.Path(path_type=Path, readable=False)
INPUT_PATH = (
    _ProtectedPath()
)  # A file that the command reads or updates; no output may overwrite it.


def parse_probability(
    context: click.Context, option: click.Parameter, text: str | None
) -> Fraction | None:
    from hackdsl.syntax.scalars import parse_number

    if text is None:
        return None
    number = parse_number(text.removesuffix("%").strip())
    denominator = 100 if text.endswith("%") else 1
    if number is None or not 0 <= number <= denominator:
        raise click.BadParameter(f"write a chance as 65% or 0.65, not {quote_text(text)}.")
    return Fraction(number, denominator)


def _parse_name_list(
    context: click.Context, option: click.Parameter, text: str | None
) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",")]


def parse_name_value_pair(text: str, option: str) -> tuple[str, str]:
    name, separator, value = text.partition("=")
    if not separator or not name.strip():
        raise click.BadParameter(f"write NAME=VALUE, not {quote_text(text)}.", param_hint=option)
    return name.strip(), value.strip()


def _parse_setting_option(pair: str) -> tuple[str, object]:
    """Parse one `--set` value.

    `party=heroes.csv` reads a roster from a file with a different name.
    """
    name, value = parse_name_value_pair(pair, "--set")
    is_sheet = value.lower().endswith((*SPREADSHEET_SUFFIXES, ".json"))
    return name, register_input_path(Path(value)) if is_sheet else value


def merge_settings(
    pairs: Sequence[str],
    files: Sequence[Path],
    picks: Sequence[str],
    map_path: Callable[[Path], Path] = Path,
) -> dict[str, object]:
    """Merge `--with`, `--pick` and `--set`, reading each file from `map_path(file)`."""
    file_settings = [
        pair for path in files for pair in hackdsl.read_settings(map_path(path)).items()
    ]
    merged: dict[str, object] = {}
    for name, value in [
        *file_settings,
        *_merge_picks(picks).items(),
        *map(_parse_setting_option, pairs),
    ]:
        merged.pop(name, None)
        merged[name] = map_path(value) if isinstance(value, Path) else value
    return merged


def _merge_picks(pairs: Sequence[str]) -> dict[str, str]:
    """Return a `ROSTER.pick` setting for each roster. Repeated picks for one roster accumulate."""
    items_by_roster: dict[str, list[str]] = {}
    for pair in pairs:
        roster, items = parse_name_value_pair(pair, "--pick")
        items_by_roster.setdefault(roster.lower(), []).append(items)
    return {f"{roster}.pick": ", ".join(items) for roster, items in items_by_roster.items()}


def add_settings_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add `--with`, `--pick` and `--set`, merged into a `settings` argument.

    Later values take precedence, and `--set` overrides `--with`.
    """

    @click.option(
        "--set", "pairs", multiple=True, metavar="NAME=VALUE", help="An input, var or roster cell."
    )
    @click.option(
        "--with", "files", multiple=True, type=INPUT_PATH, help="A character, or a roster's sheet."
    )
    @click.option(
        "--pick",
        "picks",
        multiple=True,
        metavar="ROSTER=ROWS",
        help='Takes rows from a roster or a bestiary, as in foes="2 Goblin, Wolf".',
    )
    @wraps(command)
    def call_with_settings(
        pairs: Sequence[str], files: Sequence[Path], picks: Sequence[str], **other_options: Any
    ) -> None:
        command(settings=merge_settings(pairs, files, picks), **other_options)

    return call_with_settings


scene = click.option("--scene", metavar="NAME", help="The scene; the first by default.")
seed = click.option("--seed", type=int, metavar="N", help="Makes the dice repeat.")
seat = click.option("--seat", metavar="NAME", help="Shows only what this seat sees.")
faces = click.option("--faces", metavar="A,B", help="Scripts the dice, in rolling order.")
goal = click.option(
    "--goal",
    metavar="A,B",
    callback=_parse_name_list,
    help="The outcomes to play for; the wins by default.",
)
of = click.option(
    "--of", multiple=True, metavar="EXPR", help="Also gives the odds of this value at the end."
)
after = click.option("--after", type=INPUT_PATH, help="Carries on from this finished game's save.")
exact = click.option("--exact", is_flag=True, help="Insists on fractions, or fails.")
budget = click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most work that solving may take. A million is about a second.",
)
out = click.option("--out", type=OUTPUT_PATH, help="Writes to this file.")
as_json = click.option("--json", "as_json", is_flag=True, help="Prints only JSON.")
scope_ruleset = click.option(
    "--in",
    "scope_ruleset",
    metavar="RULESET",
    help="Brings its dice, tables and functions into scope.",
)
vary = click.option(
    "--vary",
    multiple=True,
    metavar="NAME=A,B",
    help="Tries each of a list, a range such as 1..5 or a roster's files. A bare NAME tries all.",
)
aim = click.option(
    "--aim",
    multiple=True,
    metavar="65%",
    help="With --vary, names the nearest setting. Repeat it for more, as in stress=3..5.",
)
grid_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json", "csv", "svg"], case_sensitive=False),
    help="With --vary; by default, what --out ends in.",
)
workers = click.option(
    "--workers",
    type=click.IntRange(min=1, max=MAX_WORKERS),
    default=lambda: min(os.cpu_count() or 1, MAX_WORKERS),
    metavar="N",
    help="The most processes to use; one for each core by default.",
)


def add_strategy_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options `goal`, `maximise`, `minimise` and `tactics`."""
    command = click.option("--tactics", metavar="NAME", help="Plays by this habit.")(command)
    return add_objective_options(command)


def add_objective_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options `goal`, `maximise` and `minimise`."""
    for name, extreme in ("minimise", "lowest"), ("maximise", "highest"):
        option_names = f"--{name}", f"--{name.replace('ise', 'ize')}"
        help = f"Plays for the {extreme} mean of this at the end."
        command = click.option(*option_names, name, metavar="EXPR", help=help)(command)
    return goal(command)
