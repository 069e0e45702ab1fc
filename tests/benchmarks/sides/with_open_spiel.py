"""The bluffing job, implemented with OpenSpiel. Each function returns the first player's value."""

import pyspiel
from open_spiel.python.algorithms import sequence_form_lp

from tests.benchmarks.sides.timing import dispatch_command, measure_time


def measure_linear_program(name, exploitability):
    # The first solve triggers cvxpy's lazy imports.
    sequence_form_lp.solve_zero_sum_game(pyspiel.load_game("kuhn_poker"))
    with measure_time():
        value, *_ = sequence_form_lp.solve_zero_sum_game(pyspiel.load_game(name))
    return {"value": value, "error": min(1e-6, exploitability)}


def measure_cfr_plus(name, exploitability):
    """Time the C++ CFR+ solver, excluding the convergence checks."""
    with measure_time():
        game = pyspiel.load_game(name)
        solver = pyspiel.CFRPlusSolver(game)
    iteration_count = 0
    while (
        not iteration_count
        or pyspiel.exploitability(game, solver.average_policy()) > exploitability
    ):
        batch_size = max(20, iteration_count // 10)
        iteration_count += batch_size
        with measure_time():
            for _ in range(batch_size):
                solver.evaluate_and_update_policy()
    state, policy = game.new_initial_state(), solver.average_policy()
    value = pyspiel.expected_returns(state, policy, -1, True)[0]
    return {"value": value, "error": 2 * exploitability}


if __name__ == "__main__":
    dispatch_command({"linear_program": measure_linear_program, "cfr_plus": measure_cfr_plus})
