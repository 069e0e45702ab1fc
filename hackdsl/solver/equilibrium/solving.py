"""Choose a model for a game that needs mixed strategies, and solve it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hackdsl.diagnostics import BudgetError
from hackdsl.ir.slots import NO_SLOTS, Slot, Slots
from hackdsl.ir.terms import Term
from hackdsl.runtime.machine import StateKey
from hackdsl.solver.equilibrium.hidden_information import HiddenInformationModel
from hackdsl.solver.equilibrium.model import Decision, GameModel, MoveKey
from hackdsl.solver.equilibrium.numeric.sequence_form import SIGNS
from hackdsl.solver.equilibrium.numeric.solution import Solution
from hackdsl.solver.equilibrium.simultaneous import SimultaneousModel, has_only_simultaneous_secrets
from hackdsl.solver.evaluate.policy_evaluation import exclude_measured_counters
from hackdsl.solver.explore.enumerating_machine import EnumeratingMachine
from hackdsl.solver.graph.linear import Rational
from hackdsl.solver.graph.vectorised.arrays import Array
from hackdsl.solver.objective import SCORE, Criterion, Objective, prune_to_payoff
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import (
    NONTERMINATING_OUTCOME,
    Hint,
    UnsupportedProblemError,
    as_fraction,
    pad_probability_bounds,
    round_decimal,
)
from hackdsl.values import Value, format_move

# The maximum gap between the bounds, as a fraction of the largest payoff.
_MAX_GAP = 0.05
_MAX_GAP_IF_TRUNCATED = 1e-6
_TOLERANCE = 1e-9
_POSITION_LIMITS = 1_000, None
_HISTORY_LIMITS = 3_000, 25_000, 200_000


class _MoveValue(NamedTuple):
    win: Rational
    score: Rational
    outcome: str | None


class Equilibrium:
    def __init__(self, model: GameModel, objective: Objective) -> None:
        self.model, self.objective = model, objective
        self.is_scored = not objective.is_goal_first
        self.is_truncated = bool((model.game.targets == model.game.form.size).any())
        payoffs = self._compute_payoffs(objective.criteria[objective.primary_index])
        truncated_bounds = (min(payoffs), max(payoffs)) if self.is_scored else (0, 1)
        if self.is_scored and (
            model.may_have_other_terminals or (self.is_truncated and self._has_rewards)
        ):
            raise UnsupportedProblemError  # The score of the truncated part is unbounded.
        if self._has_rewards and any(
            terminal and terminal.outcome == NONTERMINATING_OUTCOME for terminal in model.terminals
        ):
            raise UnsupportedProblemError
        payoff_bounds = [
            truncated_bounds if self.is_truncated else (0, 0),
            *((payoff, payoff) for payoff in payoffs[1:]),
        ]
        try:
            with np.errstate(over="raise", invalid="raise", under="ignore"):
                self.solution = solution = Solution(
                    model.game, payoff_bounds, self.is_scored, model.machine.budget
                )
        except (ArithmeticError, np.linalg.LinAlgError):
            raise UnsupportedProblemError from None  # The values exceed the range of floats.
        self.relative_gap = (solution.high - solution.low) / solution.scale
        if not model.is_playable(solution.profile) or (
            self._has_rewards and solution.may_not_terminate
        ):
            raise UnsupportedProblemError

    @cached_property
    def _has_rewards(self) -> bool:
        return bool(self.model.game.rewards.any())

    def _compute_payoffs(self, criterion: Criterion) -> list[Value]:
        return [
            criterion.get_payoff(terminal.outcome, terminal.score or 0) if terminal else 0
            for terminal in self.model.terminals
        ]

    def to_fraction(self, number: Rational) -> Fraction:
        return as_fraction(number) if self.solution.is_exact else round_decimal(float(number))

    def get_move_probabilities(self, decision: Decision) -> dict[MoveKey, Rational]:
        probabilities = dict.fromkeys(decision.moves, 0)
        strategy = self.solution.profile[decision.side][decision.first_sequence :]
        for move, probability in zip(decision.moves, strategy, strict=False):
            probabilities[move] += probability
        return probabilities

    @cached_property
    def _leaf_means(self) -> tuple[Array, Array]:
        wins = self._compute_payoffs(self.objective.criteria[self.objective.goal_index])
        return self.solution.compute_leaf_means(wins, False), self.solution.compute_leaf_means(
            self._compute_payoffs(SCORE), True
        )

    def _evaluate_move(self, decision: Decision, sequence: int) -> _MoveValue:
        leaves, probabilities = self.solution.compute_leaf_posterior(decision.side, sequence)
        win, score = ((means[leaves] * probabilities).sum() for means in self._leaf_means)
        game, terminals = self.model.game, self.model.terminals
        # A move has a certain outcome only if every leaf of its sequence has that outcome.
        form, size = game.form, game.form.size
        targets = set(game.targets[form.leaves_by_sequence[decision.side][sequence]].tolist())
        outcomes = {
            target >= size and (terminal := terminals[target - size]) and terminal.outcome
            for target in targets
        }
        is_last = sequence not in form.sides[decision.side].children
        outcome = outcomes.pop() if is_last and len(outcomes) == 1 else None
        return _MoveValue(win, score + decision.accrued_score, outcome or None)

    def build_hints(self, decision: Decision) -> list[Hint]:
        """Return a hint for each move, evaluated against the opponent's equilibrium strategy."""
        solution, sign = self.solution, SIGNS[decision.side]
        probabilities, values = (
            self.get_move_probabilities(decision),
            dict[MoveKey, list[_MoveValue]](),
        )
        for sequence, move in enumerate(decision.moves, decision.first_sequence):
            values.setdefault(move, []).append(self._evaluate_move(decision, sequence))
        best_move, hints = max(probabilities, key=probabilities.__getitem__), []
        for move, move_values in values.items():
            # Assume that allies who choose simultaneously choose optimally.
            win, score, outcome = max(
                move_values,
                key=lambda move_value: (
                    sign * (move_value.score if self.is_scored else move_value.win)
                ),
            )
            error = self.relative_gap * (not self.is_scored)
            hints.append(
                Hint(
                    format_move(*move),
                    self.to_fraction(win),
                    move == best_move,
                    outcome,
                    None if solution.is_exact else pad_probability_bounds(win - error, win + error),
                    None if self.objective.score_index is None else self.to_fraction(score),
                    self.to_fraction(probabilities[move]),
                )
            )
        return hints


def solve_equilibrium(
    problem: Problem,
    measure: Term | None = None,
    fixed_starts: Mapping[Slot, Value] | None = None,
    start: StateKey | None = None,
    unmerged_slots: Slots = NO_SLOTS,
) -> Equilibrium:
    """Solve `problem`, or raise UnsupportedProblemError or a LimitError.

    If only simultaneous moves are hidden, `start` is the initial state, and equivalent rolls in
    `unmerged_slots` are kept distinct.
    """
    setup = problem.believed_setup._replace(
        plan=problem.believed_setup.plan._replace(measure=measure)
    )
    plan, objective, budget = (
        setup.build_folded_plan(),
        exclude_measured_counters(problem.objective, setup),
        problem.budget,
    )
    pruned_plan = prune_to_payoff(plan)
    if has_only_simultaneous_secrets(plan, pruned_plan):
        machine = EnumeratingMachine(pruned_plan, budget, exact_slots=unmerged_slots)
        model = SimultaneousModel(machine, objective.counters, start)
        return _solve_with_size_limits(
            model, objective, [None] if objective.exact else _POSITION_LIMITS
        )
    with budget.cap_work(budget.remaining // 2):
        hidden_model = HiddenInformationModel(
            plan, objective.counters, problem.overridden_secrets, fixed_starts or {}, budget
        )
    return _solve_with_size_limits(
        hidden_model, objective, _HISTORY_LIMITS if hidden_model.has_cyclic_stage else [None]
    )


def _solve_with_size_limits(
    model: GameModel, objective: Objective, size_limits: Sequence[int | None]
) -> Equilibrium:
    """Solve `model` at increasing `size_limits`, until the truncation error is negligible."""
    budget = model.machine.budget
    for size_limit in size_limits[:-1]:
        model.build_game(size_limit)
        if not model.is_truncated:
            break
        with suppress(UnsupportedProblemError, BudgetError), budget.cap_work(budget.remaining // 8):
            if (equilibrium := Equilibrium(model, objective)).relative_gap < _TOLERANCE:
                return equilibrium
    else:
        model.build_game(size_limits[-1])
    if model.is_truncated and len(size_limits) == 1:
        raise UnsupportedProblemError
    equilibrium = Equilibrium(model, objective)
    if equilibrium.relative_gap > (_MAX_GAP_IF_TRUNCATED if equilibrium.is_truncated else _MAX_GAP):
        raise UnsupportedProblemError
    return equilibrium
