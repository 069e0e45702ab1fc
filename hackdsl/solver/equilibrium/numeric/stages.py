"""Solve every stage of a game in floats, each by the cheapest applicable method."""

from importlib.util import find_spec

import numpy as np

from hackdsl.limits import Budget
from hackdsl.solver.equilibrium.numeric.cfr import approximate_plans
from hackdsl.solver.equilibrium.numeric.matrix_games import solve_matrices
from hackdsl.solver.equilibrium.numeric.sequence_form import Profile, SequenceForm, sum_by_index
from hackdsl.solver.graph.vectorised.arrays import Array

_MAX_MATRIX_CELLS = 40_000
_MIN_PROBABILITY = 1e-13


class StageSolver:
    def __init__(self, form: SequenceForm, budget: Budget) -> None:
        self._budget = budget
        self._sizes = [side.size for side in form.sides]
        is_matrix, shapes = np.ones(form.size, bool), []
        for side, sequences in zip(form.sides, form.sequences, strict=True):
            infoset_counts = np.bincount(side.positions[side.parents], minlength=form.size)
            # Each side has at most one information set, and reaches it on every chance outcome.
            moveless_leaf_counts = np.bincount(
                sequences[sequences < form.size], minlength=form.size
            )
            is_matrix &= (infoset_counts == 0) | (
                (infoset_counts == 1) & (moveless_leaf_counts == 0)
            )
            shapes.append(np.bincount(side.positions).astype(np.int64) - infoset_counts.clip(0, 1))
        is_matrix &= shapes[0] * shapes[1] <= _MAX_MATRIX_CELLS
        shape_codes = np.where(is_matrix, shapes[0] * (_MAX_MATRIX_CELLS + 1) + shapes[1], 0)
        unique_codes, labels = np.unique(shape_codes, return_inverse=True)
        self._subgames = list(
            zip(unique_codes > 0, form.split_by_label(labels, len(unique_codes)), strict=True)
        )
        self.is_all_matrices = bool(is_matrix.all())

    def solve(self, payoffs: Array, work: int) -> Profile:
        """Return an equilibrium profile. `work` limits an iterative method."""
        profile = [np.ones(size) for size in self._sizes]
        for is_matrix, subgame in self._subgames:
            subgame_payoffs = payoffs[subgame.leaves]
            subgame_profile = (
                self._solve_matrix_stages(subgame.form, subgame_payoffs)
                if is_matrix
                else self._solve_tree_stages(subgame.form, subgame_payoffs, work)
            )
            for strategy, sequences, probabilities in zip(
                profile, subgame.sequences, subgame_profile, strict=True
            ):
                strategy[sequences] = probabilities
        return profile

    def _solve_matrix_stages(self, form: SequenceForm, payoffs: Array) -> Profile:
        cells, shape, moves = form.origins, [form.size], []
        for side, sequences in zip(form.sides, form.sequences, strict=True):
            first_sequences = np.arange(form.size)
            first_sequences[side.parents] = side.first_sequences
            shape.append(int(side.sizes.max(initial=1)))
            cells = cells * shape[-1] + sequences - first_sequences[form.origins]
            moves.append(first_sequences[:, None] + np.arange(shape[-1]))
        matrices = sum_by_index(
            cells, form.float_probabilities * payoffs, int(np.prod(shape))
        ).reshape(shape)
        results = zip(form.sides, moves, solve_matrices(matrices, self._budget), strict=True)
        return [
            side.normalise_weights(sum_by_index(move_sequences.ravel(), weights.ravel(), side.size))
            for side, move_sequences, weights in results
        ]

    def _solve_tree_stages(self, form: SequenceForm, payoffs: Array, work: int) -> Profile:
        scales = np.full(form.size, 1e-300)
        np.maximum.at(scales, form.origins, np.abs(payoffs))
        payoffs, plans = payoffs / scales[form.origins], None
        if find_spec("highspy"):  # It is unavailable on WebAssembly.
            from hackdsl.solver.equilibrium.numeric.linear_program import compute_optimal_plans

            plans = compute_optimal_plans(form, payoffs, self._budget)
        work = min(work, self._budget.remaining // 2)
        plans = plans or approximate_plans(form, payoffs, work, self._budget)
        plans = [np.where(plan > _MIN_PROBABILITY, plan, 0) for plan in plans]
        profile = []
        for side_index, (side, opponent) in enumerate(
            zip(form.sides, form.sides[::-1], strict=True)
        ):
            # Off the path of its plan, a side best-responds to a trembling opponent.
            trembling_plan = opponent.to_realisation_plan(
                opponent.normalise_weights(opponent.normalise_weights(plans[1 - side_index]) + 1e-6)
            )
            profile.append(
                side.normalise_weights(
                    plans[side_index],
                    side.compute_best_response(
                        form.compute_gains(side_index, trembling_plan, payoffs)
                    ),
                )
            )
        return profile
