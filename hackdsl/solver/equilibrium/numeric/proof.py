"""Convert float strategies to rationals, and verify them by exact best responses."""

from collections import Counter
from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from itertools import chain
from typing import TypeAlias

import numpy as np

from hackdsl.limits import Budget
from hackdsl.solver.equilibrium.numeric.game import Layer
from hackdsl.solver.equilibrium.numeric.sequence_form import (
    SIGNS,
    Profile,
    SequenceForm,
    Treeplex,
    find_unique,
)
from hackdsl.solver.graph.linear import Rational, estimate_arithmetic_cost
from hackdsl.solver.graph.vectorised.arrays import Array
from hackdsl.util.rationals import mpq

# Coefficients by unknown. The terms sum to 0.
_Equation: TypeAlias = dict[int, Rational]

_MAX_DENOMINATOR = 10_000
# Each stage with mixed strategies multiplies the bit length of the fractions.
_MAX_BITS = 3_000
_TOLERANCE = 1e-10
_MAX_SMALL_CYCLE_SIZE = 50
_CONSTANT_TERM = -1  # The pseudo-unknown whose value is 1.
_ZERO, _ONE, _MINUS_ONE = mpq(0), mpq(1), mpq(-1)


def find_exact_equilibrium(
    layers: list[Layer], approximate: Profile, values: Array, rewards: Array
) -> Profile | None:
    """Return an exact equilibrium near `approximate`, or None.

    `values` holds the terminals' payoffs, and receives the positions' values.
    """
    profile = [np.ones(len(strategy), object) for strategy in approximate]
    for layer in layers:
        layer_profile = _find_exact_layer_profile(
            layer, layer.extract_profile(approximate), values, rewards[layer.leaves]
        )
        if layer_profile is None:
            return None
        layer.store_profile(profile, layer_profile)
    return profile


def _find_exact_layer_profile(
    layer: Layer, approximate: Profile, values: Array, rewards: Array
) -> Profile | None:
    form = layer.form
    bits = max(
        mpq(values[target]).denominator.bit_length() for target in find_unique(layer.targets)
    )
    if bits > _MAX_BITS and any(
        ((strategy > 0) & (strategy < 1)).any() for strategy in approximate
    ):
        return None
    layer.budget.charge_work(
        10 * form.work_per_pass + 2 * len(layer.targets) * estimate_arithmetic_cost(bits)
    )
    profile = [_rationalise_strategy(*pair) for pair in zip(form.sides, approximate, strict=True)]
    if layer.is_cyclic:
        # Elimination is expensive, so a large cycle requires a close rational fit first.
        tolerance = _TOLERANCE if form.size > _MAX_SMALL_CYCLE_SIZE else 1e-3
        if any(
            np.abs(exact.astype(float) - estimate).max() > tolerance
            for exact, estimate in zip(profile, approximate, strict=True)
        ):
            return None
        flows = form.compute_flows(profile)
        flows[layer.find_closed_positions(flows)[form.origins]] = 0
        exits = layer.sum_by_position(flows * (values[layer.targets] + rewards))
        values[layer.positions] = layer.solve_linear_system(flows, exits)
    payoffs = values[layer.targets] + rewards
    responses = [form.compute_response_values(side, profile[side], payoffs) for side in (0, 1)]
    for side in () if layer.is_cyclic else (0, 1):
        if (responses[0][: form.size] + responses[1][: form.size]).any():
            plan = _solve_indifference_equations(form, side, approximate, payoffs, layer.budget)
            profile[side] = form.sides[side].normalise_weights(plan, profile[side])
            responses[side] = form.compute_response_values(side, profile[side], payoffs)
    if (responses[0][: form.size] + responses[1][: form.size]).any():
        return None
    lower_bounds = responses[1][: form.size]
    if layer.is_cyclic and (lower_bounds != values[layer.positions]).any():
        return None
    for side in (0, 1) if layer.is_cyclic else ():
        suboptimal = form.sides[1 - side].compute_regrets(responses[side]) != 0
        if layer.find_end_component(
            side, profile[side], SIGNS[side] * lower_bounds > 0, suboptimal
        ).any():
            return None
    values[layer.positions] = lower_bounds
    return profile


def _round_to_fraction(number: float) -> Rational:
    """Return the last convergent of `number` whose denominator is at most `_MAX_DENOMINATOR`."""
    dividend, divisor = float(number).as_integer_ratio()
    previous_numerator, previous_denominator, numerator, denominator = 0, 1, 1, 0
    while divisor:
        quotient, remainder = divmod(dividend, divisor)
        if (next_denominator := previous_denominator + quotient * denominator) > _MAX_DENOMINATOR:
            break
        previous_numerator, numerator = numerator, previous_numerator + quotient * numerator
        previous_denominator, denominator = denominator, next_denominator
        dividend, divisor = divisor, remainder
    return mpq(numerator, denominator)


def _rationalise_strategy(treeplex: Treeplex, strategy: Array) -> Array:
    probabilities, inverse = np.unique(strategy, return_inverse=True)
    fractions = np.array(
        [_round_to_fraction(probability) for probability in probabilities.tolist()], object
    )
    return treeplex.normalise_weights(fractions[inverse], np.full(treeplex.size, mpq(1)))


def _solve_indifference_equations(
    form: SequenceForm, side: int, approximate: Profile, payoffs: Array, budget: Budget
) -> Array:
    """Return the exact plan with the support of `approximate` that keeps its best responses tied.

    The unknowns are its sequences, and then the values of the opponent's information sets.
    """
    treeplex, opponent = form.sides[side], form.sides[1 - side]
    approximate_plan = treeplex.to_realisation_plan(approximate[side])
    approximate_plan[approximate_plan < _TOLERANCE] = 0
    float_payoffs = payoffs.astype(float)
    responses = form.compute_response_values(side, approximate[side], float_payoffs)
    is_tied = opponent.compute_regrets(responses) <= _TOLERANCE * np.abs(float_payoffs).max()
    is_played = opponent.to_realisation_plan(approximate[1 - side]) > _TOLERANCE
    rows: list[_Equation] = [{} for _ in range(opponent.size)]
    leaf_sequences, opponent_sequences = form.sequences[side], form.sequences[1 - side]
    used = np.flatnonzero((approximate_plan[leaf_sequences] > 0) & is_tied[opponent_sequences])
    gains = SIGNS[1 - side] * form.probabilities[used] * payoffs[used]
    for row, unknown, gain in zip(
        opponent_sequences[used].tolist(), leaf_sequences[used].tolist(), gains, strict=True
    ):
        rows[row][unknown] = rows[row].get(unknown, 0) + gain
    # Responses in the support must tie. Other ties may be rounding artefacts, so they come last.
    ties: list[_Equation] = []
    doubtful_ties: list[_Equation] = []
    infosets = zip(
        opponent.parents.tolist(),
        opponent.first_sequences.tolist(),
        opponent.sizes.tolist(),
        strict=True,
    )
    tied_sequences = set(np.flatnonzero(is_tied).tolist())
    played_sequences = set(np.flatnonzero(is_played).tolist())
    for unknown, (parent, first, size) in reversed(list(enumerate(infosets, treeplex.size))):
        tied = [sequence for sequence in range(first, first + size) if sequence in tied_sequences]
        if any(map(rows.__getitem__, tied)):
            rows[parent][unknown] = _ONE
            required = played_sequences.intersection(tied) or tied[:1]
            for sequence in tied:
                rows[sequence][unknown] = _MINUS_ONE
                (ties if sequence in required else doubtful_ties).append(rows[sequence])
    solution = {_CONSTANT_TERM: _ONE}
    equations = [*_iter_flow_equations(treeplex, approximate_plan), *ties, *doubtful_ties]
    for unknown, terms in reversed(_triangularise(equations, treeplex.size, budget)):
        total = _ZERO
        for variable, coefficient in terms.items():
            if variable not in solution:
                is_sequence = variable < treeplex.size
                solution[variable] = _round_to_fraction(is_sequence and approximate_plan[variable])
            total += coefficient * solution[variable]
        solution[unknown] = total
    plan = np.full(treeplex.size, _ZERO)
    for unknown, value in solution.items():
        if 0 <= unknown < treeplex.size and value > _ZERO:
            plan[unknown] = value
    return plan


def _iter_flow_equations(treeplex: Treeplex, approximate_plan: Array) -> Iterator[_Equation]:
    for root in range(treeplex.root_count):
        yield {root: _ONE, _CONSTANT_TERM: _MINUS_ONE}
    infosets, weights = (
        np.flatnonzero(approximate_plan[treeplex.parents]),
        approximate_plan.tolist(),
    )
    columns = treeplex.parents, treeplex.first_sequences, treeplex.sizes
    for parent, first, size in zip(*(column[infosets].tolist() for column in columns), strict=True):
        moves = range(first, first + size)
        yield {sequence: _ONE for sequence in moves if weights[sequence]} | {parent: _MINUS_ONE}


def _triangularise(
    equations: list[_Equation], first_preferred: int, budget: Budget
) -> list[tuple[int, _Equation]]:
    """Express each pivot in terms of later or free unknowns.

    Unknowns from `first_preferred` up are chosen as pivots first. An equation that is redundant or
    inconsistent with earlier ones is dropped.
    """
    priorities = {
        unknown: (unknown < first_preferred, use_count, -unknown)
        for unknown, use_count in Counter(chain.from_iterable(equations)).items()
    }
    solved: list[tuple[int, _Equation]] = []
    pivot_indices: dict[int, int] = {}
    for equation in equations:
        queue = [pivot_indices[variable] for variable in equation if variable in pivot_indices]
        heapify(queue)
        while queue:
            unknown, terms = solved[heappop(queue)]
            if factor := equation.pop(unknown):
                budget.charge_work(
                    1 + len(terms) * estimate_arithmetic_cost(2 * factor.denominator.bit_length())
                )
                for other, coefficient in terms.items():
                    if other in equation:
                        equation[other] += factor * coefficient
                        continue
                    equation[other] = factor * coefficient
                    if other in pivot_indices:
                        heappush(queue, pivot_indices[other])
        terms = {unknown: coefficient for unknown, coefficient in equation.items() if coefficient}
        if unknowns := terms.keys() - {_CONSTANT_TERM}:
            pivot = min(unknowns, key=priorities.__getitem__)
            scale = _MINUS_ONE / terms.pop(pivot)
            pivot_indices[pivot] = len(solved)
            solved.append(
                (pivot, {variable: coefficient * scale for variable, coefficient in terms.items()})
            )
    return solved
