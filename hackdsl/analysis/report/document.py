"""The whole report, as data, JSON or a page."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from hackdsl.analysis.report import sections
from hackdsl.analysis.report.html_page import render_page
from hackdsl.analysis.report.results import ActionValue, GameLength, Sensitivity
from hackdsl.analysis.strategy.results import Strategy
from hackdsl.solver.results import Odds


class Analysis(NamedTuple):
    """The designer's report on a scene."""

    strategy: Strategy
    length: GameLength | None
    actions: Mapping[str, ActionValue]
    sensitivity: Sequence[Sensitivity]  # The largest effect is first.
    # The play that the differences are for: best play of each changed game, or one found policy.
    policy: Literal["best", "found"] | None
    notes: Sequence[str]  # How the differences were measured, and which were not.
    title: str
    outcome_titles: Mapping[str, str]
    score_label: str

    @property
    def odds(self) -> Odds:
        return self.strategy.best

    @property
    def random(self) -> Odds:
        return self.strategy.random

    @property
    def simple(self) -> Odds:
        return self.strategy.simple

    def build_sections(self) -> list[sections.Section]:
        """Internal: used by hackdsl's front-ends."""
        is_goal = self.strategy.objective == "win"
        metric = "chance to win" if is_goal else f"mean {self.score_label}"
        unit = f"points of the {metric}" if is_goal else f"the {metric}"
        effects = [entry for entry in self.sensitivity if entry.kind == "effect"]
        settings = [entry for entry in self.sensitivity if entry.kind != "effect"]
        candidates = [
            sections.describe_odds(self.odds, self.outcome_titles),
            sections.describe_skill(self.strategy, metric),
            self.length and sections.describe_length(self.length),
            sections.describe_actions(self.actions, unit, self.policy == "found"),
            sections.describe_sensitivity("Held effects", effects, unit),
            sections.describe_sensitivity("Inputs and roster cells", settings, unit),
        ]
        *others, last = filter(None, candidates)
        notes = self.notes if self.actions or self.sensitivity else ()
        return [*others, last._replace(notes=[*last.notes, *notes])]

    def to_html(self) -> str:
        """Return the report as a self-contained page with charts."""
        return render_page(self.title, self.build_sections())

    def to_json(self) -> dict[str, Any]:
        strategy = self.strategy.to_json()
        return {
            **strategy.pop("best"),
            **{name: strategy.pop(name) for name in ("random", "simple", "objective")},
            "strategy": strategy,
            "length": self.length and self.length.to_json(),
            "actions": {name: action.to_json() for name, action in self.actions.items()},
            "sensitivity": [entry.to_json() for entry in self.sensitivity],
            "policy": self.policy,
            "notes": list(self.notes),
        }
