"""Read one probability or mean, with its uncertainty, from a result."""

from fractions import Fraction
from math import sqrt

from hackdsl.solver.results import Z_95, Odds, Spread, Tally
from hackdsl.util.bounded_values import BoundedValue


def get_odds_metric(
    odds: Odds, name: str, number: Fraction, is_probability: bool = True
) -> BoundedValue:
    return BoundedValue(
        number,
        is_probability,
        odds.exact,
        odds.bounds.get(name),
        odds.intervals.get(name),
        odds.qualifiers.get(name),
    )


def get_win_metric(result: Odds | Tally) -> BoundedValue | None:
    """Return the probability of the goal, or None if there is no goal."""
    if not result.goal:
        return None
    if isinstance(result, Odds):
        return get_odds_metric(result, "win", result.win)
    return BoundedValue(Fraction(result.wins, result.games), True, False, None, result.interval())


def get_score_metric(result: Odds | Tally) -> BoundedValue | None:
    if result.score is None:
        return None
    if isinstance(result, Odds):
        return get_odds_metric(result, "score", result.score, False)
    return BoundedValue(result.score, False, False, None, result.score_interval)


def get_outcome_metric(result: Odds | Tally, name: str) -> BoundedValue:
    if isinstance(result, Odds):
        return get_odds_metric(result, name, result.outcomes[name])
    frequency = Fraction(result.outcomes[name], result.games)
    return BoundedValue(frequency, True, False, None, result.interval(name))


def get_spread_metric(spread: Spread) -> BoundedValue | None:
    """Return the mean of a number, the probability of a test, or None for any other value."""
    if (mean := spread.mean) is not None:
        interval = None
        if spread.is_sampled and not spread.is_mean_exact and spread.deviation is not None:
            half_width = Fraction(Z_95 * spread.deviation / sqrt(spread.total))
            interval = mean - half_width, mean + half_width
        return BoundedValue(mean, False, spread.is_mean_exact, None, interval)
    if not all(isinstance(value, bool) for value in spread.weights):
        return None
    probability = spread.outcomes.get(True, Fraction(0))
    bounds = None if spread.exact else spread.get_bounds(probability)
    return BoundedValue(probability, True, spread.exact, bounds, spread.get_interval(probability))
