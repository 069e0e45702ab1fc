"""The solver's result types, with their bounds, intervals and JSON forms."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import log, sqrt
from typing import Any, Literal, NamedTuple, TypeAlias

from hackdsl.diagnostics import InputError, LimitError
from hackdsl.dice.distribution import Distribution
from hackdsl.util.bounded_values import Qualifier
from hackdsl.util.percentages import round_down, round_up
from hackdsl.values import Bag, Number, Record, Value, format_value

Bounds: TypeAlias = tuple[Fraction, Fraction]

NONTERMINATING_OUTCOME = "unending"
TRUNCATION_REASON = "an endless tail of rolls or turns was cut off; the bounds are certain"
DECIMALS_REASON = "too large for fractions, so worked out in decimals; the bounds are certain"
TRIVIAL_BOUNDS: Bounds = Fraction(0), Fraction(1)
# Z-scores for two-sided confidence levels of 95% and 99.999%.
Z_95, Z_99_999 = 1.96, 4.42

_SIGNIFICANCE = 1e-5  # That of `Z_99_999`.
_DECIMAL_PLACES = 12
_MAX_SAMPLED_SCORE = 10**100
_FLOAT_ERROR = Fraction(1, 10**10)
# Python limits the length of int-to-str conversion, which is also slow for long integers.
_MAX_PRINTABLE_BITS = 10_000


class UnsupportedProblemError(Exception):
    """A solving method does not support this problem, so the caller should try the next."""


class MixedStrategyError(InputError):
    """A game of bluff has no equilibrium that hackdsl can compute."""


class StateLimitError(UnsupportedProblemError):
    """The game has too many states to enumerate."""


class RollLimitError(StateLimitError):
    """One roll has too many results to enumerate."""


def format_fraction(number: Number) -> str:
    if max(number.numerator.bit_length(), number.denominator.bit_length()) < _MAX_PRINTABLE_BITS:
        return str(number)
    from hackdsl.util.rationals import digits, mpq

    return str(digits(mpq(number)))


def as_fraction(number: Value) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))


def round_decimal(number: Fraction | float) -> Fraction:
    return round(Fraction(number), _DECIMAL_PLACES)


def format_decimal(number: Fraction | float) -> str:
    """Format an inexact `number` as a decimal without trailing zeros."""
    text = f"{Decimal(f'{int(round_decimal(number) * 10**_DECIMAL_PLACES)}e-{_DECIMAL_PLACES}'):f}"
    return text.rstrip("0").removesuffix(".")


def round_bounds_outwards(low: Fraction, high: Fraction) -> Bounds:
    return round_down(low, _DECIMAL_PLACES), round_up(high, _DECIMAL_PLACES)


def pad_bounds(low: float, high: float) -> Bounds:
    """Widen `low` and `high` to cover floating-point rounding error."""
    error = _FLOAT_ERROR * int(max(1, abs(low), abs(high)))
    return round_down(low, _DECIMAL_PLACES) - error, round_up(high, _DECIMAL_PLACES) + error


def pad_probability_bounds(low: float, high: float) -> Bounds:
    """Apply `pad_bounds` and clamp the result to [0, 1]."""
    padded_low, padded_high = pad_bounds(low, high)
    return max(Fraction(0), padded_low), min(Fraction(1), padded_high)


def is_wide(bounds: Bounds | None) -> bool:
    """Return whether sampling would be more precise than these `bounds` on a probability."""
    return bounds is not None and bounds[1] - bounds[0] > Fraction(1, 1000)


def derive_outcome_bounds(
    outcomes: Iterable[str], goal: tuple[str, ...], low: Fraction, high: Fraction
) -> dict[str, Bounds]:
    """Return the bounds on each outcome implied by a goal probability in [`low`, `high`]."""
    outcome_bounds = {name: (Fraction(0), high if name in goal else 1 - low) for name in outcomes}
    win_bounds = dict.fromkeys(["win", *goal] if len(goal) == 1 else ["win"], (low, high))
    return win_bounds | outcome_bounds | win_bounds


def compute_wilson_interval(count: int, game_count: int, z: float) -> tuple[float, float]:
    """Return the Wilson score interval for `count` successes in `game_count` trials."""
    centre = (count + z * z / 2) / (game_count + z * z)
    half_width = (
        z * sqrt(count * (game_count - count) / game_count + z * z / 4) / (game_count + z * z)
    )
    low = max(0.0, centre - half_width) if count else 0.0
    high = min(1.0, centre + half_width) if count < game_count else 1.0
    return low, high


def compute_sampling_error(sample_count: int, significance: float) -> float:
    """Return a simultaneous error bound for all values (Dvoretzky-Kiefer-Wolfowitz inequality)."""
    return 2 * sqrt(log(2 / significance) / (2 * sample_count))


def compute_score_interval(terminal_counts: Mapping[Any, int]) -> tuple[Fraction, float]:
    """Return the mean score and the half-width of its 95% confidence interval."""
    scores, game_count = (
        [(as_fraction(terminal.score), count) for terminal, count in terminal_counts.items()],
        sum(terminal_counts.values()),
    )
    if any(abs(score) > _MAX_SAMPLED_SCORE for score, _ in scores):
        raise LimitError("limit", "a score of more than 100 digits is too large to sample")
    mean = sum((score * count for score, count in scores), Fraction(0)) / game_count
    squared_deviations = sum((score - mean) ** 2 * count for score, count in scores)
    return mean, Z_95 * sqrt(squared_deviations / max(1, game_count - 1) / game_count)


def _bounds_to_json(bounds: Mapping[str, Bounds]) -> dict[str, list[str]]:
    return {
        name: [
            format_decimal(round_down(low, _DECIMAL_PLACES)),
            format_decimal(round_up(high, _DECIMAL_PLACES)),
        ]
        for name, (low, high) in bounds.items()
    }


def _negate_score_bounds(bounds: Mapping[str, Bounds]) -> dict[str, Bounds]:
    return {
        name: (-pair[1], -pair[0]) if name == "score" else pair for name, pair in bounds.items()
    }


def to_public_value(value: Value) -> Value:
    """Convert `value` to a built-in hashable type. Symbols and records become text."""
    if isinstance(value, Bag):
        return value.format_label()
    if isinstance(value, Record):
        return format_value(value)
    if isinstance(value, tuple):
        return tuple(map(to_public_value, value))
    if value is None or isinstance(value, int | str):
        return value
    return int(value) if value.denominator == 1 else as_fraction(value)


def _is_number(value: Value) -> bool:
    return type(value) in (int, Fraction)


class Spread:
    """The distribution of a value: each value's probability is its weight over `total`.

    If it is not `exact`, `method` gives the reason, and each probability may be up to `cut` higher,
    or differ by `error` in either direction. The mean may still be exact. If it is `tied`, equally
    good moves would give a different distribution. `get_bounds` and `get_interval` give the range
    of a single probability.
    """

    tied = False
    is_bounded = True  # False if it measures a policy that may not be best play.
    exact_mean: Fraction | None = None

    def __init__(
        self,
        distribution: Distribution[Value],
        method: str | None = None,
        error: float = 0,
        is_sampled: bool = False,
    ) -> None:
        """With `is_sampled`, the weights count samples."""
        self.is_sampled = is_sampled
        if not all(type(value) is int for value in distribution.weights):
            distribution = distribution.map(to_public_value)
        self.weights: Mapping[Value, int] = distribution.weights
        self.total = distribution.total
        self.cut = Fraction(distribution.truncated_weight, self.total)
        self.error = round_decimal(error)
        self.method = method or ("an endless tail of rolls was cut off" if self.cut else None)
        self.exact = self.method is None

    @cached_property
    def outcomes(self) -> dict[Value, Fraction]:
        """Each value's probability: numbers and booleans ascending, other values
        likeliest first."""
        weights = self.weights
        is_ordered = all(isinstance(value, int | Fraction) for value in weights)
        values = (
            sorted(weights) if is_ordered else sorted(weights, key=lambda value: -weights[value])
        )
        return {value: Fraction(weights[value], self.total) for value in values}

    @cached_property
    def mean(self) -> Fraction | None:
        """None unless every value is a number."""
        return self._compute_moment(1) if self.exact_mean is None else self.exact_mean

    @property
    def is_mean_exact(self) -> bool:
        return self.exact or self.exact_mean is not None

    @property
    def deviation(self) -> float | None:
        mean, square = self._compute_moment(1), self._compute_moment(2)
        if mean is None or square is None or square > 1e300:
            return None
        return sqrt(square - mean * mean)

    def _compute_moment(self, power: int) -> Fraction | None:
        if not self.weights or not all(map(_is_number, self.weights)):
            return None
        weighted_sum = sum(value**power * weight for value, weight in self.weights.items())
        return Fraction(weighted_sum, sum(self.weights.values()))

    def at_least(self, number: Number) -> Fraction:
        return Fraction(
            sum(weight for value, weight in self.weights.items() if value >= number), self.total
        )

    def at_most(self, number: Number) -> Fraction:
        return Fraction(
            sum(weight for value, weight in self.weights.items() if value <= number), self.total
        )

    def get_bounds(self, probability: Fraction) -> Bounds:
        """Return bounds on a probability. If sampled, they hold 99.999% of the time."""
        if not self.is_bounded:
            return TRIVIAL_BOUNDS
        if self.is_sampled:
            low, high = self._compute_wilson_interval(probability, Z_99_999)
        else:
            low, high = probability - self.error, probability + self.error
        return max(Fraction(0), low), min(Fraction(1), high + self.cut)

    def get_interval(self, probability: Fraction) -> Bounds | None:
        """Return the 95% confidence interval of a probability, or None if it was not sampled."""
        return self._compute_wilson_interval(probability, Z_95) if self.is_sampled else None

    def _compute_wilson_interval(self, probability: Fraction, z: float) -> Bounds:
        count = round(probability * self.total)
        return pad_probability_bounds(*compute_wilson_interval(count, self.total, z))

    def discard_bounds(self, method: str) -> None:
        """Mark the distribution as that of a policy which may not be best play."""
        self.method, self.exact = self.method or method, False
        self.is_bounded, self.exact_mean = False, None

    def to_json(self) -> dict[str, Any]:
        probabilities = {
            (str if _is_number(value) else format_value)(value): probability
            for value, probability in self.outcomes.items()
        }
        fields: dict[str, Any] = {
            "exact": self.exact,
            "mean": None if self.mean is None else format_fraction(self.mean),
            "deviation": self.deviation,
            "outcomes": {
                name: format_fraction(probability) for name, probability in probabilities.items()
            },
        } | ({"tied": True} if self.tied else {})
        if self.exact:
            return fields
        bounds = {name: self.get_bounds(probability) for name, probability in probabilities.items()}
        if self.is_sampled:
            fields["intervals"] = _bounds_to_json(
                {
                    name: self._compute_wilson_interval(probability, Z_95)
                    for name, probability in probabilities.items()
                }
            )
        return fields | {
            "method": self.method,
            "exact_mean": self.is_mean_exact,
            "cut": format_fraction(self.cut),
            "bounds": {name: list(map(format_fraction, pair)) for name, pair in bounds.items()},
        }


def build_sampled_spread(
    value_counts: Mapping[Value, int], sample_count: int, method: str | None = None
) -> Spread:
    return Spread(
        Distribution(dict(value_counts), sample_count),
        method or f"from {sample_count:,} simulated games",
        compute_sampling_error(sample_count, _SIGNIFICANCE),
        is_sampled=True,
    )


def _measures_to_json(measures: Mapping[str, Spread]) -> dict[str, Any]:
    if len(measures) < 2:
        return {}
    return {"measures": {text: spread.to_json() for text, spread in measures.items()}}


class Odds(NamedTuple):
    """A scene's probabilities under best play, or under the substitute that `play` names.

    `outcomes` includes `unending` if play may not terminate.
    """

    win: Fraction  # The probability of the goal.
    outcomes: Mapping[str, Fraction]
    goal: tuple[str, ...]
    method: str | None = None  # The reason that the result is inexact.
    # If inexact: bounds for "win", for each outcome, and for "score" if it is bounded.
    bounds: Mapping[str, Bounds] = {}
    of: Spread | None = None
    score: Fraction | None = None  # The expected score.
    best: "Odds | None" = None  # Best play's odds, if these are for tactics.
    intervals: Mapping[str, Bounds] = {}  # 95% confidence intervals, if sampled.
    # Whether play is a mixed-strategy equilibrium. If so, only the primary criterion has the same
    # value in every equilibrium.
    mixed: bool = False
    # Whether the figures are precise, because any unexplored play has negligible probability.
    has_converged: bool = False
    # False if the moves may differ from best play's, so that `of` has no bounds for best play.
    is_policy_proven: bool = True
    # Whose figures these are, wherever no tactics decide: best play's, or else those of a stand-in.
    play: Literal["best", "found", "random"] = "best"
    # For "win" or "score", if its figure only limits the true value, or says nothing of it.
    qualifiers: Mapping[str, Qualifier] = {}
    measures: Mapping[str, Spread] = {}  # By expression. `of` is the first.

    @property
    def exact(self) -> bool:
        return self.method is None

    def get_values(self) -> dict[str, Fraction]:
        """Return the point values, with the same keys as `bounds`."""
        score = {} if self.score is None else {"score": self.score}
        return {"win": self.win, **score, **self.outcomes}

    def with_trivial_bounds(self, method: str) -> "Odds":
        """Return a copy that is marked inexact by `method`, with every bound set to [0, 1]."""
        return self._replace(
            method=method,
            bounds=dict.fromkeys(["win", *self.outcomes], TRIVIAL_BOUNDS),
            has_converged=False,
            is_policy_proven=False,
        )

    def with_score_sign(self, sign: int) -> "Odds":
        """Restore the score's original sign, if it was negated for minimisation (`sign` < 0)."""
        if sign > 0 or self.score is None:
            return self
        return self._replace(
            score=-self.score,
            bounds=_negate_score_bounds(self.bounds),
            intervals=_negate_score_bounds(self.intervals),
        )

    def to_json(self) -> dict[str, Any]:
        format_number = format_fraction if self.exact else format_decimal
        fields: dict[str, Any] = {
            "exact": self.exact,
            "win": format_number(self.win),
            "outcomes": {
                name: format_number(probability) for name, probability in self.outcomes.items()
            },
            "goal": list(self.goal),
        }
        if self.score is not None:
            fields["score"] = format_number(self.score)
        if not self.exact:
            fields |= {"method": self.method, "bounds": _bounds_to_json(self.bounds)}
        if self.intervals:
            fields["intervals"] = _bounds_to_json(self.intervals)
        fields |= {"play": self.play} if self.play != "best" else {}
        fields |= {"qualifiers": dict(self.qualifiers)} if self.qualifiers else {}
        fields |= _measures_to_json(self.measures)
        fields |= {"mixed": True} if self.mixed else {}
        nested_results = {"of": self.of, "best": self.best}
        return fields | {
            name: result.to_json() for name, result in nested_results.items() if result
        }


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped the solver. `odds` is the best answer so far."""

    def __init__(self, odds: Odds) -> None:
        super().__init__(odds)
        self.odds = odds


class Tally(NamedTuple):
    """The outcome counts of simulated games."""

    games: int
    outcomes: Mapping[str, int]
    goal: tuple[str, ...]
    score: Fraction | None = None  # The mean score.
    score_interval: tuple[float, float] | None = None  # The 95% confidence interval.
    of: Spread | None = None
    method: str | None = None  # Set if the policy used a literal secret that it could not observe.
    found: bool = False  # Whether a learned policy replaced best play, which was intractable.
    measures: Mapping[str, Spread] = {}  # By expression. `of` is the first.

    @property
    def wins(self) -> int:
        return sum(self.outcomes[name] for name in self.goal)

    def interval(self, outcome: str | None = None) -> tuple[float, float]:
        """Return the 95% confidence interval for the probability of `outcome`, or of the goal."""
        return compute_wilson_interval(
            self.wins if outcome is None else self.outcomes[outcome], self.games, Z_95
        )

    def to_json(self) -> dict[str, Any]:
        intervals = {name: list(self.interval(name)) for name in self.outcomes}
        fields = {
            "games": self.games,
            "wins": self.wins,
            "outcomes": dict(self.outcomes),
            "goal": list(self.goal),
        }
        if self.score is not None and self.score_interval:
            fields["score"] = format_decimal(self.score)
            intervals["score"] = list(self.score_interval)
        fields["intervals"] = intervals | {"win": list(self.interval())}
        fields |= {"method": self.method} if self.method else {}
        fields |= _measures_to_json(self.measures)
        fields |= {"found": True} if self.found else {}
        return fields | ({"of": self.of.to_json()} if self.of else {})


class MoveValue(NamedTuple):
    """The value of a move, from which a `Hint` is built."""

    win: Fraction
    score: Fraction | None
    bounds: Bounds | None
    is_played: bool


class Hint(NamedTuple):
    """A legal move, and the probability of the goal under best play after it."""

    move: str
    win: Fraction
    best: bool
    outcome: str | None = None  # Set if the move is certain to end the game with this outcome.
    bounds: Bounds | None = None  # Set if the values are estimates.
    score: Fraction | None = None  # The expected final score.
    share: Fraction | None = None  # The move's probability, if best play is a mixed strategy.
    interval: Bounds | None = None  # The 95% confidence interval of `win`, if it was sampled.

    def to_json(self) -> dict[str, Any]:
        format_number = format_fraction if self.bounds is None else format_decimal
        fields = {"move": self.move, "win": format_number(self.win), "best": self.best}
        fields |= {"exact": self.bounds is None, "outcome": self.outcome}
        extras = {"score": self.score, "share": self.share}
        fields |= {
            name: format_number(value) for name, value in extras.items() if value is not None
        }
        ranges = {"bounds": self.bounds, "interval": self.interval}
        return fields | _bounds_to_json({name: pair for name, pair in ranges.items() if pair})
