"""An odds query built from command-line options."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, NamedTuple

from hackdsl import HackdslError, Odds, Ruleset, Spread, Tally, open_game
from hackdsl.cli.expressions import compute_expression_odds
from hackdsl.cli.formatting import JsonObject
from hackdsl.cli.progress import Progress


class Simulation(NamedTuple):
    games: int
    policy: Literal["best", "random"]
    mistakes: Fraction
    seed: int
    workers: int


class Query(NamedTuple):
    """A query for the odds of a scene, or of an expression in its scope."""

    ruleset: Ruleset
    scene: str | None
    settings: Mapping[str, object]
    budget: int | None = None
    goal: Sequence[str] | None = None
    of: Sequence[str] = ()
    maximise: str | None = None
    minimise: str | None = None
    tactics: str | None = None
    after: Path | None = None
    exact: bool = False
    expression: str | None = None
    simulation: Simulation | None = None  # If set, games are played instead of solved.
    aimed_measures: Sequence[str] = ()  # Expressions that only `--aim` names.

    @property
    def description(self) -> JsonObject:
        return self.ruleset.describe(self.scene)

    @property
    def score_label(self) -> str:
        return self.maximise or self.minimise or "score"

    def solve(
        self, varied_settings: JsonObject, progress: Progress = None
    ) -> Odds | Spread | Tally:
        # Complete rosters come first, so that they do not overwrite single-cell settings.
        rosters = {
            name: value for name, value in varied_settings.items() if isinstance(value, Path)
        }
        settings = {**rosters, **self.settings, **varied_settings}
        if self.expression is not None:
            expression = self.ruleset.expression(self.expression, self.scene, settings)
            return compute_expression_odds(expression, self.budget, self.exact, progress)
        options: dict[str, Any] = {
            "goal": self.goal,
            "of": [*self.of, *self.aimed_measures],
            "maximise": self.maximise,
            "minimise": self.minimise,
            "tactics": self.tactics,
            "after": open_game(self.after) if self.after else None,
            "budget": self.budget,
            "progress": progress,
        }
        if self.simulation is None:
            return self.ruleset.odds(self.scene, settings, exact=self.exact, **options)
        options |= self.simulation._asdict() | {"mistakes": float(self.simulation.mistakes)}
        return self.ruleset.simulate(self.scene, settings, **options)

    def try_solve(
        self, varied_settings: JsonObject, progress: Progress = None
    ) -> Odds | Spread | Tally | HackdslError:
        try:
            return self.solve(varied_settings, progress)
        except HackdslError as error:
            return error
