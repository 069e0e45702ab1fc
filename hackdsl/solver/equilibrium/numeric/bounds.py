"""Compute both sides' strategies in floats, and a proven lower bound on each side's payoff.

Cycles use Everett's certificate: values are lower bounds if, from every position, the strategy's
expected change over one stage is non-negative, and is positive wherever the value exceeds 0, the
payoff of nontermination. Every rounding error is subtracted from the bound.
"""

from typing import TypeAlias

import numpy as np

from hackdsl.solver.equilibrium.numeric.game import Layer
from hackdsl.solver.equilibrium.numeric.sequence_form import SIGNS, Profile
from hackdsl.solver.equilibrium.numeric.stages import StageSolver
from hackdsl.solver.graph.vectorised.arrays import Array
from hackdsl.solver.results import UnsupportedProblemError

# This discount barely changes the values, but makes the leading side prefer to terminate.
_DISCOUNT = 2.0**-44
# In an end component, rounding may dominate the discount. Schedules of decreasing discounts are
# then tried, each solve warm-starting the next.
_DISCOUNT_SCHEDULES = (
    (_DISCOUNT,),
    (2.0**-8, 2.0**-16, 2.0**-24, 2.0**-32),
    (2.0**-8, 2.0**-16, 2.0**-28),
)
_MIN_PROBABILITY = 1e-3  # The last schedule drops rarer moves as artefacts of the discount.
_TOLERANCE = 1e-10
_MAX_ITERATIONS = 400
_INITIAL_SWEEPS = 32
_INITIAL_WORK = 20_000
_MAX_LOSS_IN_STEPS = 100_000
_ATTEMPTS_PER_STEP_SIZE = 12
_UNBOUNDED = -np.inf, np.inf

Range: TypeAlias = tuple[float, float]


def compute_lower_bounds(
    layers: list[Layer], profile: Profile, lows: Array, highs: Array, rewards: Array
) -> list[Array]:
    """Return each side's guaranteed payoff by target, and store its strategy in `profile`.

    `lows` and `highs` are indexed by target, and bound the terminals' payoffs.
    """
    values, lower_bounds = (lows + highs) / 2, [lows.copy(), -highs]
    has_rewards = bool(rewards.any())
    min_payoffs = [-np.inf if has_rewards else min(0, bounds.min()) for bounds in lower_bounds]
    budget = layers[0].budget
    work_per_leaf = budget.remaining / (2 * len(rewards))
    for layer in layers:
        work = int(work_per_leaf * len(layer.leaves))
        solver = _LayerSolver(layer, values, lower_bounds, rewards[layer.leaves], work)
        layer_profile = (
            solver.solve_cyclic(min_payoffs) if layer.is_cyclic else solver.solve_acyclic()
        )
        layer.store_profile(profile, layer_profile)
        candidates = np.full(layer.form.size, layer.is_cyclic)
        if has_rewards and any(
            layer.find_end_component(side, layer_profile[side], candidates).any() for side in (0, 1)
        ):
            raise UnsupportedProblemError
    return lower_bounds


class _LayerSolver:
    def __init__(
        self, layer: Layer, values: Array, lower_bounds: list[Array], rewards: Array, work: int
    ) -> None:
        self._layer, self._values, self._lower_bounds, self._rewards = (
            layer,
            values,
            lower_bounds,
            rewards,
        )
        self._stage_solver = StageSolver(layer.form, layer.budget)
        self._work = work // 8 if layer.is_cyclic else work
        self._scale = np.abs(rewards).max() + max(
            np.abs(bounds[layer.targets]).max() for bounds in lower_bounds
        )
        form = layer.form
        operation_count = sum(
            int(level.sizes.max()) + 3 for treeplex in form.sides for level in treeplex.levels
        )
        self._relative_error = (
            np.bincount(form.origins).max() + 2 * operation_count + 16
        ) * 2.0**-52

    def solve_acyclic(self) -> Profile:
        layer, values, lower_bounds = self._layer, self._values, self._lower_bounds
        payoffs = values[layer.targets] + self._rewards
        profile = self._stage_solver.solve(payoffs, self._work)
        values[layer.positions] = layer.sum_by_position(layer.form.compute_flows(profile) * payoffs)
        for side, bounds in enumerate(lower_bounds):
            bounds[layer.positions] = self._compute_guaranteed_values(
                side, profile[side], bounds[layer.targets]
            )
        return profile

    def solve_cyclic(self, min_payoffs: list[float]) -> Profile:
        layer, values, lower_bounds = self._layer, self._values, self._lower_bounds
        exits = np.delete(layer.targets, layer.internal_leaves)
        if -(lower_bounds[0] + lower_bounds[1])[exits].min(initial=0) <= _TOLERANCE * self._scale:
            profile = self._solve_with_certificates(values, min_payoffs, (0, 1))
        else:
            # The game is truncated, so each side assumes its worst payoff there.
            profile = [
                self._solve_with_certificates(
                    SIGNS[side] * lower_bounds[side], min_payoffs, (side,)
                )[side]
                for side in (0, 1)
            ]
            self._evaluate_profile(values, profile)
        low, high = lower_bounds[0][layer.positions], -lower_bounds[1][layer.positions]
        values[layer.positions] = values[layer.positions].clip(low, high)
        return profile

    def _solve_with_certificates(
        self, values: Array, min_payoffs: list[float], sides: tuple[int, ...]
    ) -> Profile:
        """Return the strategies with the best proven bounds over all discount schedules."""
        layer, lower_bounds = self._layer, self._lower_bounds
        candidates: list[list[tuple[Array, Array]]] = [[], []]
        for discounts in _DISCOUNT_SCHEDULES:
            # Uniform play gives initial values that already distinguish distant positions.
            self._evaluate_profile(
                values, [treeplex.make_uniform_strategy() for treeplex in layer.form.sides]
            )
            for discount in discounts:
                profile = self._solve_by_newton(values, discount)
            if discounts is _DISCOUNT_SCHEDULES[-1]:
                pairs = zip(layer.form.sides, profile, strict=True)
                profile = [
                    side.normalise_weights(
                        np.where(probabilities > _MIN_PROBABILITY, probabilities, 0)
                    )
                    for side, probabilities in pairs
                ]
            self._evaluate_profile(values, profile)
            losses = []
            for side in sides:
                side_values = SIGNS[side] * values
                strategy = self._certify_strategy(
                    side, profile[side], side_values, min_payoffs[side]
                )
                candidates[side].append((lower_bounds[side][layer.positions], strategy))
                best_bounds, profile[side] = max(
                    candidates[side], key=lambda candidate: candidate[0].sum()
                )
                lower_bounds[side][layer.positions] = best_bounds
                losses.append((side_values[layer.positions] - best_bounds).max())
            if max(losses) <= 2 * _TOLERANCE * self._scale:
                break
        if discounts is not _DISCOUNT_SCHEDULES[0]:
            self._evaluate_profile(values, profile)
        return profile

    def _evaluate_profile(self, values: Array, profile: Profile) -> None:
        layer = self._layer
        flows = layer.form.compute_flows(profile)
        is_closed = layer.find_closed_positions(flows)
        values[layer.positions[is_closed]] = flows[is_closed[layer.form.origins]] = 0
        residuals = layer.sum_by_position(
            flows * (self._compute_value_deltas(values) + self._rewards)
        )
        values[layer.positions] += layer.solve_linear_system(flows, residuals, decay=_DISCOUNT)

    def _compute_guaranteed_values(self, side: int, strategy: Array, payoffs: Array) -> Array:
        """Return the minimum expected payoff of `side`. `payoffs` is by leaf, without rewards."""
        form, sign = self._layer.form, SIGNS[side]
        self._layer.budget.charge_work(3 * form.work_per_pass)
        error = self._relative_error * (np.abs(payoffs) + np.abs(self._rewards))
        pessimistic_payoffs = payoffs + sign * self._rewards - error
        return -form.compute_response_values(side, strategy, sign * pessimistic_payoffs)[
            : form.size
        ]

    def _compute_value_deltas(self, values: Array) -> Array:
        """Return each leaf's change in `values`, which is exactly 0 for a self-loop."""
        deltas: Array = values[self._layer.targets] - values[self._layer.source_positions]
        return deltas

    def _solve_by_newton(
        self,
        values: Array,
        discount: float,
        penalties: Array | float = 0,
        value_range: Range = _UNBOUNDED,
    ) -> Profile:
        """Solve the game with `discount` or `penalties` on each stage, within `value_range`.

        Newton's method may cycle, so value iteration follows each step that fails to reduce the
        residual.
        """
        layer, scale = self._layer, self._scale
        best_norm, pending_sweeps, stall_count = np.inf, 0, 0
        for _ in range(
            _MAX_ITERATIONS if self._stage_solver.is_all_matrices else _MAX_ITERATIONS // 10
        ):
            layer.budget.charge_work(4 * layer.form.work_per_pass)
            payoffs, current = (
                self._compute_value_deltas(values) + self._rewards,
                values[layer.positions],
            )
            profile = self._stage_solver.solve(payoffs, self._work)
            flows = layer.form.compute_flows(profile)
            unclipped = layer.sum_by_position(flows * payoffs) - discount * current + penalties
            residuals = unclipped.clip(value_range[0] - current, value_range[1] - current)
            norm = np.abs(residuals).max()
            if norm <= scale * _DISCOUNT / 32 or best_norm <= norm <= scale * _DISCOUNT:
                break
            if pending_sweeps:
                pending_sweeps -= 1
                values[layer.positions] += residuals / (1 + discount)
                continue
            if norm >= best_norm:
                stall_count += 1
                pending_sweeps = 2 ** (stall_count // 2) - 1
            best_norm = min(best_norm, norm)
            flows[(residuals != unclipped)[layer.form.origins]] = 0
            # Damp the step after repeated stalls.
            damping = max(discount, _DISCOUNT) + (stall_count > 4) * norm / scale
            decay = np.where(residuals == unclipped, damping, 1)
            updated = current + layer.solve_linear_system(flows, residuals, decay=decay)
            values[layer.positions] = updated.clip(*value_range)
        return profile

    def _certify_strategy(
        self, side: int, strategy: Array, values: Array, min_payoff: float
    ) -> Array:
        """Prove lower bounds for `side` close to `values`, and return their strategy."""
        layer, sign, lower_bounds = self._layer, SIGNS[side], self._lower_bounds[side]
        lower_bounds[layer.positions] = values[layer.positions]
        target = values[layer.positions] - (values - lower_bounds)[layer.targets].max(initial=0)
        minimum = np.where(values[layer.positions] >= 0, 0, min_payoff)
        step, sweep_count = 2.0 ** (np.frexp(self._scale)[1] - 48), _INITIAL_SWEEPS
        lower_bounds[layer.positions] = target = target.clip(minimum)
        if self._relax_bounds(
            side,
            strategy,
            min_payoff,
            step,
            max(sweep_count, _INITIAL_WORK // layer.form.work_per_pass),
        ):
            return strategy
        # A penalty on each stage leaves slack for rounding, except in end components, where it
        # would accumulate without bound.
        lower_bounds[layer.positions] = target
        penalties = np.where(
            layer.find_end_component(side, strategy, target <= 0), 0, -4 * sign * step
        )
        penalised_values = sign * lower_bounds
        value_range = (-np.inf, -min_payoff) if side else (min_payoff, np.inf)
        strategy = self._solve_by_newton(penalised_values, 0, penalties, value_range)[side]
        lower_bounds[layer.positions] = sign * penalised_values[layer.positions]
        is_near = (target - lower_bounds[layer.positions]).max() < step * _MAX_LOSS_IN_STEPS
        if is_near and self._relax_bounds(side, strategy, min_payoff, step, sweep_count):
            return strategy
        # In an end component, a strategy is certified only if it was computed for low enough
        # bounds.
        while True:
            lower_bounds[layer.positions] = (target - 16 * step).clip(min_payoff)
            for _ in range(_ATTEMPTS_PER_STEP_SIZE):
                payoffs = sign * self._compute_value_deltas(lower_bounds) + self._rewards
                strategy = self._stage_solver.solve(payoffs, self._work)[side]
                if self._relax_bounds(side, strategy, min_payoff, step, 1 + layer.form.size // 50):
                    return strategy
            step *= 4

    def _relax_bounds(
        self, side: int, strategy: Array, min_payoff: float, step: float, sweep_count: int
    ) -> bool:
        """Decrease the bounds that violate the certificate, and return whether it then holds.

        Bounds are multiples of `step`, so that those in one end component become equal.
        """
        lower_bounds, positions = self._lower_bounds[side], self._layer.positions
        current = lower_bounds[positions]
        for _ in range(sweep_count):
            lower_bounds[positions] = current = (np.floor(current / step) * step).clip(min_payoff)
            gains = self._compute_guaranteed_values(
                side, strategy, self._compute_value_deltas(lower_bounds)
            )
            failing = ((gains < 0) | ((gains == 0) & (current > 0))) & (current > min_payoff)
            if not failing.any():
                return True
            lowered = current - step * np.ceil(-0.999 * gains / step).clip(1)
            current = np.where(failing, np.where(current > 0, lowered.clip(0), lowered), current)
        return False
