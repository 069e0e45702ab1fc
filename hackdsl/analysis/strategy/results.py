"""The fitted rules, their measured value and their JSON form."""

from collections.abc import Mapping, Sequence
from math import floor
from typing import Any, NamedTuple

from hackdsl.solver.results import Odds
from hackdsl.syntax.yaml_emitter import Decorated, YamlValue, format_yaml

TACTICS_NAME = "simple"
_MIN_GAP = 1e-9  # Bounded decimals may differ by less than this for equal values.


class StrategyRule(NamedTuple):
    """One rule of ordered tactics. Each expression is source text."""

    action: str
    when: str | None = None
    minimise: str | None = None
    maximise: str | None = None

    def to_json(self) -> dict[str, str]:
        return {key: text for key, text in self._asdict().items() if text is not None}


class Strategy(NamedTuple):
    """Ordered rules for the first side, and the odds of playing exactly those rules."""

    rules: Sequence[StrategyRule]
    otherwise: Sequence[StrategyRule]  # They cover every choice that `rules` do not match.
    steps: Sequence[str]  # In words: one for each of `rules`, and a last for `otherwise`.
    simple: Odds
    random: Odds  # The first side moves at random.
    best: Odds
    objective: str  # The key of `Odds.get_values` that the rules are fitted to: win or score.
    limitations: Mapping[str, str]  # By code, a sentence on what the rules cannot express.
    scene: str | None  # None if the ruleset declares no scenes.

    @property
    def is_best_known(self) -> bool:
        """False if no better play was found, so that `best` holds the odds of random play."""
        return self.best.play != "random"

    @property
    def best_label(self) -> str:
        return "found play" if self.best.play == "found" else "best play"

    @property
    def gap_closed(self) -> float | None:
        """The share of the gap from `random` to `best`, or None if no gap is measurable."""
        name, both = self.objective, (self.random, self.best)
        ranges = [odds.intervals.get(name) or (odds.get_values()[name],) * 2 for odds in both]
        separation = max(low for low, _ in ranges) - min(high for _, high in ranges)
        if separation < _MIN_GAP or not self.is_best_known:
            return None
        random, best = (odds.get_values()[name] for odds in both)
        return float((self.simple.get_values()[name] - random) / (best - random))

    def format_summary(self) -> str:
        """Return a sentence on `gap_closed`."""
        if not self.is_best_known:
            return "Best play is out of reach, so there is no gap to measure."
        if (share := self.gap_closed) is None:
            return f"Random play is as good as {self.best_label}, as far as can be measured."
        if share < 0:
            return "These rules do worse than random play."
        # Rounding down reserves 100% for rules that lose nothing.
        percentage = f"{floor(100 * share + _MIN_GAP)}%"
        all_odds = self.random, self.simple, self.best
        amount = "about " * any(odds.intervals for odds in all_odds) + percentage
        return f"These rules close {amount} of the gap between random play and {self.best_label}."

    def format_variant(self, extends: str) -> str:
        """Return a variant of the ruleset `extends` that has the rules as the tactics `simple`."""
        return format_variant([*self.rules, *self.otherwise], extends, self.scene)

    def to_json(self) -> dict[str, Any]:
        return {
            "rules": [rule.to_json() for rule in self.rules],
            "otherwise": [rule.to_json() for rule in self.otherwise],
            "steps": list(self.steps),
            "summary": self.format_summary(),
            "objective": self.objective,
            "gap_closed": self.gap_closed,
            "limitations": dict(self.limitations),
            **{name: getattr(self, name).to_json() for name in ("simple", "random", "best")},
        }


def format_variant(rules: Sequence[StrategyRule], extends: str, scene: str | None) -> str:
    items = [Decorated(rule.to_json(), is_flow=True) for rule in rules]
    changes: dict[str, YamlValue] = {"tactics": {TACTICS_NAME: items}} if items else {}
    if scene is not None and changes:
        changes = {"scenes": {scene: changes}}
    return format_yaml({"hackdsl": "1", "extends": extends, **changes})
