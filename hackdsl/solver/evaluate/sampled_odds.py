"""Build odds from sampled games, for play that could not be evaluated exactly."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from hackdsl.ir.plan import Plan
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.results import (
    NONTERMINATING_OUTCOME,
    Z_95,
    Z_99_999,
    Bounds,
    Odds,
    Spread,
    build_sampled_spread,
    compute_score_interval,
    compute_wilson_interval,
    derive_outcome_bounds,
    pad_bounds,
    pad_probability_bounds,
    round_decimal,
    to_public_value,
)
from hackdsl.values import Value


def build_sampled_odds(
    terminal_counts: Mapping[Terminal, int], plan: Plan, goal: tuple[str, ...], method: str
) -> Odds:
    """Return the odds of `terminal_counts`. The bounds apply to the sampled policy."""
    game_count = sum(terminal_counts.values())
    counts = Counter(dict.fromkeys(plan.rules.outcomes, 0))
    for terminal, count in terminal_counts.items():
        counts[terminal.outcome] += count
    counts_by_name = {"win": sum(counts[name] for name in goal), **counts}
    frequencies = {
        name: round_decimal(Fraction(count, game_count)) for name, count in counts_by_name.items()
    }
    bounds, intervals = (
        {
            name: pad_probability_bounds(*compute_wilson_interval(count, game_count, z))
            for name, count in counts_by_name.items()
        }
        for z in (Z_99_999, Z_95)
    )
    outcomes = {name: frequencies[name] for name in counts}
    odds = Odds(frequencies["win"], outcomes, goal, method, bounds, intervals=intervals)
    if plan.score:
        mean, half_width = compute_score_interval(terminal_counts)
        intervals["score"] = pad_bounds(mean - half_width, mean + half_width)
        odds = odds._replace(score=round_decimal(mean))
    return odds._replace(of=build_measure_spread(terminal_counts)) if plan.measure else odds


def build_measure_spread(terminal_counts: Mapping[Terminal, int]) -> Spread:
    """Return the sampled distribution of the measure. Nonterminating games have no value."""
    measure_counts = Counter[Value]()
    for terminal, count in terminal_counts.items():
        if terminal.outcome != NONTERMINATING_OUTCOME:
            measure_counts[to_public_value(terminal.measure)] += count
    return build_sampled_spread(measure_counts, sum(terminal_counts.values()))


def to_lower_bound(odds: Odds) -> Odds:
    """Convert the bounds of `odds` to bounds on best play, which wins at least as often."""
    low = odds.bounds["win"][0]
    bounds = derive_outcome_bounds(odds.outcomes, odds.goal, low, Fraction(1))
    return odds._replace(bounds=bounds, is_policy_proven=False)


def intersect_bounds(odds: Odds, proven_bounds: Mapping[str, Bounds]) -> Odds:
    """Intersect the bounds of `odds` with `proven_bounds`, which prevail if they are disjoint."""
    bounds = dict(odds.bounds)
    for name, (low, high) in proven_bounds.items():
        if name in odds.get_values():
            sampled_low, sampled_high = bounds.get(name, (low, high))
            intersection = max(low, sampled_low), min(high, sampled_high)
            bounds[name] = intersection if intersection[0] <= intersection[1] else (low, high)
    return odds._replace(bounds=bounds)
