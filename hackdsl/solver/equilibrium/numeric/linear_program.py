"""Solve the sequence form as a linear program, with HiGHS, in floats."""

from concurrent.futures import ThreadPoolExecutor

import highspy
import numpy as np

from hackdsl.limits import Budget
from hackdsl.solver.equilibrium.numeric.sequence_form import (
    Profile,
    SequenceForm,
    Treeplex,
    sum_by_index,
)
from hackdsl.solver.graph.vectorised.arrays import Array

# Each side first trembles with this probability, so that its opponent exploits mistakes.
_TREMBLE = 1e-4


def compute_optimal_plans(form: SequenceForm, payoffs: Array, budget: Budget) -> Profile | None:
    """Return both realisation plans, or None if that needs over half the remaining `budget`.

    The unknowns are side 0's plan, then the value of each of side 1's information sets. There is a
    row for each sequence of side 1, whose dual is that side's plan, then side 0's flow rows.
    """
    maximiser, minimiser = form.sides
    flow_rows, flow_columns, flow_entries = _build_flow_matrix(maximiser)
    value_columns, value_rows, value_entries = _build_flow_matrix(minimiser)
    height = minimiser.size + maximiser.root_count + len(maximiser.sizes)
    width = maximiser.size + minimiser.root_count + len(minimiser.sizes)
    rows = np.concatenate([form.sequences[1], value_rows, minimiser.size + flow_rows])
    columns = np.concatenate([form.sequences[0], maximiser.size + value_columns, flow_columns])
    cells, cell_indices = np.unique(columns.astype(np.int64) * height + rows, return_inverse=True)
    entries = np.concatenate([-form.float_probabilities * payoffs, value_entries, flow_entries])

    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = width, height
    program.a_matrix_.start_ = np.searchsorted(cells // height, np.arange(width + 1))
    program.a_matrix_.index_ = cells % height
    program.a_matrix_.value_ = sum_by_index(cell_indices, entries, len(cells))
    costs, limits = np.zeros(width), np.zeros(height)
    costs[maximiser.size : maximiser.size + minimiser.root_count] = -1
    limits[minimiser.size : minimiser.size + maximiser.root_count] = 1
    program.col_lower_ = np.where(np.arange(width) < maximiser.size, 0, -np.inf)
    program.col_upper_ = np.full(width, np.inf)
    program.row_lower_ = np.where(np.arange(height) < minimiser.size, -np.inf, limits)
    trembles = [
        _TREMBLE * treeplex.to_realisation_plan(treeplex.make_uniform_strategy())
        for treeplex in form.sides
    ]
    program.col_cost_ = costs - np.pad(
        form.compute_gains(0, trembles[1], payoffs), (0, width - maximiser.size)
    )
    program.row_upper_ = limits - np.pad(
        form.compute_gains(1, trembles[0], payoffs), (0, height - minimiser.size)
    )

    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("primal_feasibility_tolerance", 1e-10)
    solver.setOptionValue("dual_feasibility_tolerance", 1e-10)
    solver.passModel(program)
    budget.charge_work(1_000 + len(cells))
    if not _run_simplex(solver, len(cells), budget):
        return None
    basis, program.col_cost_, program.row_upper_ = solver.getBasis(), costs, limits
    solver.passModel(program)
    solver.setBasis(basis)
    if not _run_simplex(solver, len(cells), budget):
        return None
    solution = solver.getSolution()
    return [
        np.array(solution.col_value[: maximiser.size]),
        -np.array(solution.row_dual[: minimiser.size]),
    ]


def _run_simplex(solver: highspy.Highs, entry_count: int, budget: Budget) -> bool:
    """Run `solver` on at most half the remaining `budget`; return whether it reached an optimum."""
    cost = 20 + entry_count // 3_000
    max_iterations = budget.remaining // (2 * cost)
    solver.setOptionValue("simplex_iteration_limit", min(max_iterations, 2**31 - 1))
    # HiGHS fixes the thread count of each calling thread at its first run, and fails any run that
    # asks for another. A new thread neither meets nor sets the count of a host program.
    with ThreadPoolExecutor(1) as executor:
        if executor.submit(solver.run).result() == highspy.HighsStatus.kError:
            return False
    budget.charge_work(cost * max(0, solver.getInfo().simplex_iteration_count))
    return solver.getModelStatus() == highspy.HighsModelStatus.kOptimal


def _build_flow_matrix(treeplex: Treeplex) -> tuple[Array, Array, Array]:
    """Return the flow constraints as (rows, columns, entries).

    The moves of each information set sum to its parent sequence.
    """
    infosets = np.concatenate(
        [treeplex.infoset_ids, treeplex.root_count + np.arange(len(treeplex.sizes))]
    )
    sequences = np.concatenate([np.arange(treeplex.size), treeplex.parents])
    return infosets, sequences, np.where(np.arange(len(infosets)) < treeplex.size, 1.0, -1.0)
