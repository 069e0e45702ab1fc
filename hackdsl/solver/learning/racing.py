"""Find the best of several strategies by successive halving, on the same dice."""

from collections.abc import Sequence
from math import ceil, log2, sqrt

from hackdsl.solver.learning.environment import Environment, Sample
from hackdsl.solver.learning.program import Strategy

_SEED, _FIRST_GAMES, _DECISIVE_LEAD, _MIN_DEVIATION = 1, 100, 3.0, 1e-9


def race_strategies(
    environment: Environment,
    strategies: Sequence[Strategy],
    work: float,
    max_games: int,
    min_lead: float,
) -> tuple[Strategy, Sample]:
    """Return the strategy with the best mean payoff, and its games.

    The first strategy wins unless another leads it by more than `min_lead` standard errors.
    """
    samples = dict.fromkeys(strategies, Sample())
    budget, game_count = environment.budget, _FIRST_GAMES
    end = budget.used + work
    while True:
        round_count = 1 + ceil(log2(len(samples)))
        share = (end - budget.used) / round_count / len(samples)
        for strategy, sample in samples.items():
            if budget.used < end or strategy is strategies[0]:
                games = range(sample.game_count, game_count)
                more = environment.sample_games(strategy, _SEED, games, max(0, share))
                samples[strategy] = sample.merge(more)
        # Ranking by a lower bound keeps a few lucky games from beating many good ones.
        deviation = max(sample.deviation for sample in samples.values()) or _MIN_DEVIATION
        lower_bounds = {
            strategy: sample.mean - deviation / sqrt(sample.game_count)
            for strategy, sample in samples.items()
            if sample.game_count
        }
        ranking = sorted(lower_bounds, key=lower_bounds.__getitem__, reverse=True)
        leader = samples[ranking[0]]
        # The last few are dropped only when they are clearly behind.
        samples = {
            strategy: samples[strategy]
            for strategy in ranking[: max(4, len(ranking) // 2)]
            if leader.compute_lead(samples[strategy]) < _DECISIVE_LEAD
        }
        if len(samples) == 1 or game_count >= max_games or budget.used > end - work / 10:
            first = samples.get(strategies[0])
            if first and leader.compute_lead(first) <= min_lead:
                return strategies[0], first
            return ranking[0], leader
        game_count *= 2
