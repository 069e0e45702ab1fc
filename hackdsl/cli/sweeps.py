"""Solve a query for each combination of the `--vary` values."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import click

from hackdsl import HackdslError, InputError, Odds, Spread, Tally
from hackdsl.analysis.parallel import map_in_parallel
from hackdsl.analysis.tuning.axes import Axis, resolve_axes
from hackdsl.cli.files import register_input_path
from hackdsl.cli.formatting import JsonObject
from hackdsl.cli.options import parse_name_value_pair
from hackdsl.cli.progress import Progress, scale_progress
from hackdsl.cli.queries import Query
from hackdsl.ir.domains import match_name

_PARALLEL_THRESHOLD_SECONDS = 0.5


class GridCell(NamedTuple):
    query: Query
    varied_settings: JsonObject
    result: Odds | Spread | Tally | HackdslError

    def to_json(self) -> JsonObject:
        fields = self.result.to_json()
        is_error = isinstance(self.result, HackdslError)
        varied_settings = {
            name: str(value) if isinstance(value, Path) else value
            for name, value in self.varied_settings.items()
        }
        return {"set": varied_settings, **({"error": fields} if is_error else fields)}


@contextmanager
def convert_to_usage_error(option: str) -> Iterator[None]:
    """Report a `bad-value` error as a wrong use of `option`."""
    try:
        yield
    except InputError as error:
        if error.code != "bad-value":
            raise
        message = "; ".join(filter(None, [error.message, error.hint]))
        raise click.BadParameter(f"{message}.", param_hint=option) from None


def parse_axes(vary_options: Sequence[str], scenes: Sequence[JsonObject]) -> list[Axis]:
    rosters = [roster["name"] for scene in scenes for roster in scene["rosters"]]

    def parse_option(text: str) -> tuple[str, str | list[Path] | None]:
        if "=" not in text:
            return text, None
        name, values_text = parse_name_value_pair(text, "--vary")
        if not match_name(name, rosters) or "." in name:
            return name, values_text
        file_names = dict.fromkeys(filter(None, map(str.strip, values_text.split(","))))
        return name, [register_input_path(Path(file_name)) for file_name in file_names]

    with convert_to_usage_error("--vary"):
        return resolve_axes(map(parse_option, vary_options), scenes)


class GridInterrupt(KeyboardInterrupt):
    def __init__(self, cells: list[GridCell]) -> None:
        self.cells = cells  # Unsolved cells hold an error.


def solve_grid(
    query: Query, grid: Sequence[JsonObject], worker_count: int, progress: Progress
) -> list[GridCell]:
    """Solve each setting in `grid`.

    A failed cell holds its error; if all fail, the first error is raised.
    """
    cells: list[GridCell] = []
    try:
        for varied_settings, result in zip(
            grid, iter_grid_results(query, grid, worker_count, progress), strict=True
        ):
            # Report progress first, because it raises if Ctrl-C interrupted this cell.
            if progress:
                progress((len(cells) + 1) / len(grid))
            cells.append(GridCell(query, varied_settings, result))
    except KeyboardInterrupt:
        if all(isinstance(cell.result, HackdslError) for cell in cells):
            raise
        stopped_error = HackdslError("stopped", "Ctrl-C came before this was solved")
        raise GridInterrupt(
            cells
            + [
                GridCell(query, unsolved_settings, stopped_error)
                for unsolved_settings in grid[len(cells) :]
            ]
        ) from None
    errors = [cell.result for cell in cells if isinstance(cell.result, HackdslError)]
    if len(errors) == len(cells):
        raise errors[0]
    return cells


def iter_grid_results(
    query: Query, grid: Sequence[JsonObject], worker_count: int, progress: Progress
) -> Iterator[Odds | Spread | Tally | HackdslError]:
    start_time = time.monotonic()
    for index, varied_settings in enumerate(grid):
        # Start worker processes only once the work has proved slow.
        if (
            min(worker_count, len(grid) - index) > 1
            and time.monotonic() - start_time > _PARALLEL_THRESHOLD_SECONDS
        ):
            yield from map_in_parallel(query.try_solve, grid[index:], worker_count)
            return
        yield query.try_solve(varied_settings, scale_progress(progress, index, len(grid)))
