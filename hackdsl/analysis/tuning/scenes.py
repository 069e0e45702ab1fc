"""Tune a scene by its odds, one setting after another."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from hackdsl.analysis.tuning.axes import resolve_axes
from hackdsl.analysis.tuning.conclusion import Tuning, conclude_search
from hackdsl.analysis.tuning.search import Search
from hackdsl.analysis.tuning.targets import list_measures, parse_targets
from hackdsl.diagnostics import HackdslError, InputError
from hackdsl.solver.results import Odds

Progress: TypeAlias = Callable[[float], None]


def tune_scene(
    description: Mapping[str, Any],
    vary: Mapping[str, str | Iterable[object] | None],
    aims: Sequence[str],
    solve: Callable[[Mapping[str, object], Sequence[str], Progress], Odds],
    timeout_seconds: float | None,
    progress: Progress | None,
) -> Tuning:
    """`solve` takes the varied settings, the expressions to measure, and a progress callback."""
    if not (vary and aims):
        raise InputError("bad-value", "tuning needs an input in `vary`, and a target in `aim`")
    targets = parse_targets(aims, description)

    def report_progress(_: float) -> None:
        if progress:
            progress(search.get_progress())

    def evaluate(grid: list[dict[str, object]]) -> Iterator[Odds | HackdslError]:
        for settings in grid:
            report_progress(0)
            try:
                yield solve(settings, list_measures(targets), report_progress)
            except HackdslError as error:
                yield error

    search = Search(resolve_axes(vary.items(), [description]), targets, evaluate, timeout_seconds)
    search.run()
    return conclude_search(search)
