"""Evaluate rule lists by sampled games in a kernel. The lists are compared on paired dice."""

from collections.abc import Sequence
from math import inf, sqrt

import numpy as np

from hackdsl.analysis.strategy import routines
from hackdsl.analysis.strategy.actions import Action
from hackdsl.analysis.strategy.decisions import Array, DecisionTable, Evaluator
from hackdsl.analysis.strategy.routines import INTERPRETER, ROW_HEADER_LENGTH, RULE_BYTES
from hackdsl.analysis.strategy.rule_lists import NO_KEY, Condition, RuleList
from hackdsl.diagnostics import HackdslError
from hackdsl.ir.plan import Plan
from hackdsl.limits import STRATEGY_RULES, Budget
from hackdsl.solver.kernel.playouts import GARBAGE_BYTES
from hackdsl.solver.kernel.program import Kernel, KernelProgram
from hackdsl.solver.kernel.routines.game import NO_TACTICS
from hackdsl.solver.kernel.routines.memory import FRAME_BASE, REGISTERS
from hackdsl.solver.kernel.routines.playouts import PLAYOUTS
from hackdsl.solver.objective import SCORE, Criterion, prune_to_payoff
from hackdsl.wasm.language import WORD_BYTES
from hackdsl.wasm.translation import Routine

_UNLIMITED_WORK, _MAX_STEPS = 2**62, 3_000
_PILOT_GAMES, _MAX_GAMES, _MAX_ROWS = 200, 2**18, 8_000
_STAGE_COUNT = 14  # The tabulations and comparisons that share the work.
_MIN_PRECISE_GAMES, _MAX_STAGE_GAMES, _MIN_EDITS = 40_000, 150_000, 8
_SURVIVOR_COUNTS = 6, 2, 1  # Of successive halving. The list at index 0 always survives too.
_SLOWDOWN_LIMIT = 4  # A list whose games take this many times longer forfeits the rest.
_SAMPLING_PROBABILITY = 0.25
_ALWAYS = Condition(NO_KEY, -inf, inf)


class KernelEvaluator(Evaluator):
    is_sampled = True

    def __init__(
        self, plan: Plan, actions: Sequence[Action], criterion: Criterion, max_ticks: int
    ) -> None:
        """`plan` is folded, and rated as `compile_features` leaves it."""
        kernel = Kernel(plan, Budget(_UNLIMITED_WORK))
        exports: list[Routine] = [routines.score_games, routines.sample_decisions]
        self._program = KernelProgram(kernel, prune_to_payoff(plan), exports, is_sampling=True)
        self._heap, self._actions, self._max_ticks = kernel.heap, actions, max_ticks
        self._feature_count, self._seed = len(plan.rules.tactics), 0
        self._row_bytes = WORD_BYTES * (ROW_HEADER_LENGTH + self._feature_count)
        self.undefined_features = set()
        self._allocate_buffers(criterion)
        self._unending_payoff, self._ticks_per_game = 0.0, 1.0
        self._activate(RuleList(), 1)
        payoffs = self._score_games(_PILOT_GAMES, max_ticks // _STAGE_COUNT, is_reference=True)
        self.is_precise = self._stage_games >= _MIN_PRECISE_GAMES
        self.edit_count = self.edit_count if self.is_precise else _MIN_EDITS
        # A list must not gain by never ending the game.
        self._unending_payoff = min(0.0, float(payoffs.min()))
        self._heap.set_fields(INTERPRETER, unending_payoff=self._unending_payoff)

    def _allocate_buffers(self, criterion: Criterion) -> None:
        heap, program, action_count = self._heap, self._program, len(self._actions)
        indexes = {action.name: index for index, action in enumerate(self._actions)}
        rule_blocks = {index for action in self._actions for index in action.moves}
        rule_moves = {
            id(move) for index in rule_blocks for move in program.plan.blocks[index].moves
        }
        action_indexes = [
            indexes[move.name] if id(move) in rule_moves else -1 for move in program.moves
        ]
        payoffs = [float(criterion.get_payoff(name, 0)) for name in program.plan.rules.outcomes]
        self._rows = heap.allocate_bytes(self._row_bytes * (_MAX_ROWS + routines.MAX_SAMPLED_MOVES))
        heap.set_fields(program.address, tactics_index=NO_TACTICS)
        heap.set_fields(PLAYOUTS, max_steps=_MAX_STEPS)
        heap.set_fields(
            INTERPRETER,
            rules=heap.allocate_bytes(RULE_BYTES * (STRATEGY_RULES.maximum + action_count + 1)),
            action_indexes=heap.allocate_words(action_indexes),
            feature_count=self._feature_count,
            is_disabled=heap.allocate_bytes(WORD_BYTES * action_count * self._feature_count),
            active_feature=-1,
            outcome_payoffs=0 if criterion == SCORE else heap.allocate_words(payoffs),
            payoffs=heap.allocate_bytes(WORD_BYTES * _MAX_GAMES),
            sampling_probability=_SAMPLING_PROBABILITY,
            saved_frame=heap.allocate_bytes(program.kernel.layout.end - FRAME_BASE),
            row_limit=self._rows + self._row_bytes * _MAX_ROWS,
        )
        heap.discard_checkpoint()

    @property
    def _ticks(self) -> int:
        return self._heap.get_field(REGISTERS, "work")

    @property
    def _stage_games(self) -> int:
        return int(min(_MAX_STAGE_GAMES, self._max_ticks / _STAGE_COUNT / self._ticks_per_game))

    @property
    def used_share(self) -> float:
        return self._ticks / self._max_ticks

    def _activate(self, rule_list: RuleList, exploration: float) -> None:
        words: list[int | float] = []
        for rule in rule_list.expand(self._actions):
            words += [rule.action_index, rule.key_index, float(rule.key_sign)]
            for index, low, high in (*rule.conditions, _ALWAYS, _ALWAYS)[:2]:
                words += [index, float(low), float(high)]
        self._heap.write_words(self._heap.get_field(INTERPRETER, "rules"), [*words, -1])
        self._heap.set_fields(INTERPRETER, exploration=float(exploration))

    def _run_games(self, routine: Routine, game_count: int, max_ticks: float) -> int:
        """Run `routine` until it stops for any reason but garbage. Return the games played."""
        heap, game_index, work_limit = self._heap, 0, self._ticks + int(max_ticks)
        heap_threshold = heap.ensure_checkpoint() + GARBAGE_BYTES
        heap.set_fields(PLAYOUTS, seed=self._seed, heap_threshold=heap_threshold)
        heap.set_fields(INTERPRETER, next_row=self._rows)
        while game_index < game_count:
            next_row = heap.get_field(INTERPRETER, "next_row")
            try:
                game_index = self._program.call(routine, game_index, game_count, work_limit)
            except HackdslError:
                if (feature_id := heap.get_field(INTERPRETER, "active_feature")) < 0:
                    raise
                self.undefined_features.add(divmod(feature_id, self._feature_count))
                flags = heap.get_field(INTERPRETER, "is_disabled")
                heap.write_words(flags + WORD_BYTES * feature_id, [1])
                heap.set_fields(INTERPRETER, active_feature=-1, next_row=next_row)
                continue
            if heap.get_field(REGISTERS, "heap_top") <= heap_threshold:
                break
            heap.roll_back()
        return game_index

    def _score_games(self, game_count: int, max_ticks: float, is_reference: bool) -> Array:
        """Return the payoffs of the games that `max_ticks` pays for."""
        start_ticks = self._ticks
        played_count = self._run_games(routines.score_games, game_count, max_ticks)
        if is_reference:
            self._ticks_per_game = (self._ticks - start_ticks) / played_count
        address = self._heap.get_field(INTERPRETER, "payoffs")
        return np.frombuffer(self._heap.store.read(address, WORD_BYTES * played_count))

    def sample_payoffs(self, rule_lists: Sequence[RuleList], game_count: int) -> Array:
        """Return a row of payoffs for each list, on the same fresh dice."""
        self._seed += 1
        payoffs = np.full((len(rule_lists), game_count), self._unending_payoff)
        max_ticks = _SLOWDOWN_LIMIT * game_count * self._ticks_per_game
        for index, rule_list in enumerate(rule_lists):
            self._activate(rule_list, 0)
            sample = self._score_games(game_count, max_ticks, is_reference=False)
            payoffs[index, : len(sample)] = sample
        return payoffs

    def select_best(self, rule_lists: Sequence[RuleList], penalties: Array) -> int:
        survivors, payoffs = np.arange(len(rule_lists)), np.zeros((len(rule_lists), 0))
        for survivor_count in _SURVIVOR_COUNTS if len(rule_lists) > 1 else ():
            game_count = max(2, self._stage_games // len(_SURVIVOR_COUNTS) // len(survivors))
            sample = self.sample_payoffs([rule_lists[i] for i in survivors.tolist()], game_count)
            payoffs = np.hstack([payoffs, sample])
            scores = payoffs.mean(1) - penalties[survivors]
            kept = [0, *(1 + np.argsort(-scores[1:], kind="stable")[:survivor_count])]
            survivors, payoffs = survivors[kept], payoffs[kept]
        if len(survivors) == 1:
            return 0
        differences, extra_penalty = payoffs[1] - payoffs[0], penalties[survivors[1]] - penalties[0]
        # Only a simpler list is accepted on a difference that is within the sampling error.
        margin = differences.std() / sqrt(len(differences)) * (extra_penalty >= 0)
        return int(survivors[1]) if differences.mean() - extra_penalty > margin else 0

    def tabulate(self, rule_list: RuleList, exploration: float) -> tuple[DecisionTable, Array]:
        heap = self._heap
        self._seed += 1
        self._activate(rule_list, exploration)
        self._score_games(_PILOT_GAMES, self._max_ticks / _STAGE_COUNT / 20, is_reference=True)
        rollout_count = 1 + self._stage_games // _MAX_ROWS
        heap.set_fields(INTERPRETER, rollout_count=rollout_count)
        max_ticks = self._stage_games * self._ticks_per_game
        game_count = self._run_games(routines.sample_decisions, _MAX_GAMES, max_ticks)
        data = heap.store.read(self._rows, heap.get_field(INTERPRETER, "next_row") - self._rows)
        rows = np.frombuffer(data).reshape(-1, ROW_HEADER_LENGTH + self._feature_count)
        features = rows[:, ROW_HEADER_LENGTH:]
        table = DecisionTable(
            np.cumsum(rows[:, 0] == 0) - 1,
            rows[:, 1].astype(int),
            np.where(features == routines.UNDEFINED, np.nan, features),
        )
        self.undefined_features.update(table.find_undefined_features())
        return table, rows[:, 2] / (rollout_count * game_count * _SAMPLING_PROBABILITY)
