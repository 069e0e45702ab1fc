"""Measure differences on paired dice, with one learned policy for every changed game.

All the edits are compiled into one program, and a slot selects among them for each batch of games.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import fsum, inf, sqrt
from statistics import pvariance

from hackdsl.analysis.report.move_counts import MoveCounters, MoveCounts
from hackdsl.analysis.report.parameters import Edit, apply_selectable_edits
from hackdsl.analysis.report.restrictions import Restriction
from hackdsl.analysis.report.results import Verdict, select_verdict
from hackdsl.analysis.report.routines import Recording, record_games
from hackdsl.diagnostics import HackdslError
from hackdsl.ir.slots import Slot
from hackdsl.limits import Budget
from hackdsl.solver.kernel.routines.playouts import PLAYOUTS
from hackdsl.solver.learning.search import StrategySearch
from hackdsl.solver.methods.learned import LearnedSolution
from hackdsl.solver.portfolio import Portfolio
from hackdsl.solver.results import Z_95, UnsupportedProblemError, pad_bounds, round_decimal
from hackdsl.util.bounded_values import BoundedValue
from hackdsl.values import Value
from hackdsl.wasm.language import WORD_BYTES

_SEED = 7
_FIRST_GAMES, _MAX_GAMES, _COUNTED_GAMES = 40, 50_000, 20_000
_COUNTING_FRACTION = 0.04
_GROWTH = 1.5
_TARGET_HALF_WIDTH = 0.004  # Of a probability, or in standard deviations of a score.
_UNLIMITED_WORK = 2**62


def find_learned_play(portfolio: Portfolio) -> StrategySearch:
    """Return the play that gave the portfolio's odds, or train it now if the game was solved."""
    solution, budget = portfolio.get_solution("learned"), portfolio.problem.budget
    assert isinstance(solution, LearnedSolution)
    budget.reset()
    with budget.cap_work(budget.limit.maximum // 2):
        return solution.get_search(None)


@dataclass
class _PairedSample:
    game_count: int = 0
    total: float = 0
    square_total: float = 0
    has_failed: bool = False

    def compute_half_width(self, scale: float) -> float:
        """One extra difference of `scale` keeps the interval honest where few games differ."""
        squared_deviations = self.square_total - self.total**2 / self.game_count
        return Z_95 * sqrt(max(0, squared_deviations) + 2 * scale**2) / self.game_count


class PairedSampler:
    """`search` was trained on a plan with the unused slots `selector` and those of `counters`."""

    def __init__(
        self,
        search: StrategySearch,
        changes: Sequence[Edit | Restriction],
        selector: Slot,
        counters: MoveCounters,
    ) -> None:
        environment, edits = search.environment, [c for c in changes if isinstance(c, Edit)]
        self._changes, self._counters, self._heap = changes, counters, environment.heap
        self._edit_numbers = {edit: number for number, edit in enumerate(edits, 1)}
        self._is_probability = environment.criterion.outcomes is not None
        # Each batch has its own limit.
        self._heap.budget = self._budget = Budget(_UNLIMITED_WORK)
        setup = apply_selectable_edits(environment.problem.setup, edits, selector)
        setup = setup._replace(plan=counters.instrument_plan(setup.plan))
        self._program = environment.compile_setup(setup, [record_games])
        self._program.activate_strategy(search.strategy)
        self._selector_address = self._program.kernel.layout.get_address(selector)
        self._action_words = {
            change.action: self._heap.encode_value(change.action)
            for change in changes
            if isinstance(change, Restriction)
        }
        self._payoffs_address = self._heap.allocate_bytes(WORD_BYTES * _MAX_GAMES)
        self._preferred_counts, self._declined_counts = (
            self._heap.allocate_words([0] * len(self._program.moves)) for _ in range(2)
        )
        self._recording = self._heap.allocate_struct(
            Recording, payoffs=self._payoffs_address, declined_counts=self._declined_counts
        )
        self._heap.set_fields(PLAYOUTS, context=self._recording)
        self._heap.discard_checkpoint()
        self._baseline: list[float] = []

    def _select_change(self, change: Edit | Restriction | None) -> None:
        number = self._edit_numbers[change] if isinstance(change, Edit) else 0
        self._heap.write_words(self._selector_address, [self._heap.encode_value(number)])
        self._heap.set_fields(
            self._recording,
            is_restricted=isinstance(change, Restriction),
            preferred_counts=0 if change else self._preferred_counts,
        )
        if isinstance(change, Restriction):
            word = self._action_words[change.action]
            self._heap.set_fields(self._recording, action=word, is_forced=change.is_forced)

    def _play_games(self, change: Edit | Restriction | None, games: range) -> Sequence[float]:
        self._select_change(change)
        self._program.play_games(_SEED, games, routine=record_games)
        return self._heap.read_floats(self._payoffs_address + WORD_BYTES * games.start, len(games))

    def _extend_baseline(self, game_count: int) -> None:
        if game_count > len(self._baseline):
            self._baseline += self._play_games(None, range(len(self._baseline), game_count))

    def count_moves(self, max_work: int) -> MoveCounts:
        self._select_change(None)
        terminal_counts = self._program.play_games(
            _SEED, range(_COUNTED_GAMES), max_work=int(_COUNTING_FRACTION * max_work)
        )
        game_counts = Counter[Value]()
        for terminal, count in terminal_counts.items():
            game_counts[terminal.measure] += count
        return self._counters.summarise_samples(game_counts)

    def measure_differences(
        self, weights: Sequence[float], max_work: int, progress: Callable[[float], None]
    ) -> list[BoundedValue | None]:
        """Return the change in the payoff for each change, or None if it has no games or fails.

        The next batch goes to the change whose interval, times its weight, is the widest.
        """
        work_before = self._budget.used
        self._extend_baseline(_FIRST_GAMES)
        scale = 1 if self._is_probability else sqrt(pvariance(self._baseline)) or 1
        samples = [_PairedSample() for _ in self._changes]
        queue = [(-inf, index) for index in range(len(weights))]
        while queue and (fraction := (self._budget.used - work_before) / max_work) < 1:
            progress(fraction)
            sample = samples[index := heapq.heappop(queue)[1]]
            self._extend_sample(sample, self._changes[index])
            if sample.has_failed or sample.game_count == _MAX_GAMES:
                continue
            if (half_width := sample.compute_half_width(scale)) > _TARGET_HALF_WIDTH * scale:
                heapq.heappush(queue, (-weights[index] * half_width, index))
        return [self._build_difference(sample, scale) for sample in samples]

    def judge_actions(self) -> dict[str, Verdict]:
        """Judge by the policy's choices in the unchanged games of `measure_differences`."""
        moves = self._program.moves
        preferred, declined = (
            {
                move.name
                for move, count in zip(
                    moves, self._heap.read_words(address, len(moves)), strict=True
                )
                if count
            }
            for address in (self._preferred_counts, self._declined_counts)
        )
        return {
            name: select_verdict(name in preferred, name in declined)
            for name in preferred | declined
        }

    def _extend_sample(self, sample: _PairedSample, change: Edit | Restriction) -> None:
        end = min(max(_FIRST_GAMES, int(_GROWTH * sample.game_count)), _MAX_GAMES)
        games = range(sample.game_count, end)
        self._extend_baseline(end)
        try:
            payoffs = self._play_games(change, games)
        except (HackdslError, UnsupportedProblemError):
            sample.has_failed = True
            return
        differences = [new - self._baseline[i] for i, new in zip(games, payoffs, strict=True)]
        sample.game_count = end
        sample.total += fsum(differences)
        sample.square_total += fsum(difference**2 for difference in differences)

    def _build_difference(self, sample: _PairedSample, scale: float) -> BoundedValue | None:
        if sample.has_failed or not sample.game_count:
            return None
        mean, half_width = sample.total / sample.game_count, sample.compute_half_width(scale)
        interval = pad_bounds(mean - half_width, mean + half_width)
        return BoundedValue(round_decimal(mean), self._is_probability, False, interval=interval)
