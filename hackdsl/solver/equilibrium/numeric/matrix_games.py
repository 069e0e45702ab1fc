"""Solve a batch of matrix games of one shape, in floats. The row player maximises."""

import numpy as np

from hackdsl.limits import Budget
from hackdsl.solver.graph.vectorised.arrays import Array

_OPTIMALITY_TOLERANCE = 4e-15
_MIN_PIVOT = 1e-11


def solve_matrices(matrices: Array, budget: Budget) -> tuple[Array, Array]:
    """Return the row and column probabilities of each game."""
    budget.charge_work(50 + matrices.size // 30)
    rows, maximin = _find_maximin_rows(matrices)
    columns, negated_minimax = _find_maximin_rows(-matrices.transpose(0, 2, 1))
    mixed = np.flatnonzero(maximin < -negated_minimax)
    if len(mixed):
        rows[mixed], columns[mixed] = _solve_by_simplex(matrices[mixed], budget)
    return rows, columns


def _find_maximin_rows(matrices: Array) -> tuple[Array, Array]:
    """Return each game's maximin row, one-hot, and its value. Ties go to the largest row sum."""
    row_minima = matrices.min(axis=2)
    maximin = row_minima.max(axis=1)
    best_rows = np.where(row_minima == maximin[:, None], matrices.sum(axis=2), -np.inf).argmax(
        axis=1
    )
    return (np.arange(row_minima.shape[1]) == best_rows[:, None]).astype(float), maximin


def _solve_by_simplex(matrices: Array, budget: Budget) -> tuple[Array, Array]:
    """Maximise sum(y) subject to matrix @ y <= 1, with the entries scaled to [1, 2]."""
    count, height, width = matrices.shape
    low = matrices.min(axis=(1, 2), keepdims=True)
    tableaux = np.ones((count, height + 1, width + 1))
    tableaux[:, :-1, :-1] += (matrices - low) / (matrices.max(axis=(1, 2), keepdims=True) - low)
    tableaux[:, -1, :-1], tableaux[:, -1, -1] = -1, 0
    # Variables are numbered with each row's slack first, then each column.
    basic = np.tile(np.arange(height), (count, 1))
    nonbasic = np.tile(height + np.arange(width), (count, 1))
    active_games = np.arange(count)
    for _ in range(10 * (height + width)):
        active_games = active_games[
            tableaux[active_games, -1, :-1].min(axis=1) < -_OPTIMALITY_TOLERANCE
        ]
        if not len(active_games):
            break
        tableau, batch_indices = tableaux[active_games], np.arange(len(active_games))
        budget.charge_work(80 + tableau.size // 50)
        entering = tableau[:, -1, :-1].argmin(axis=1)
        column = tableau[batch_indices, :, entering]
        # The epsilon breaks ties in favour of the largest pivot.
        ratios = (tableau[:, :-1, -1].clip(0) + 1e-18) / column[:, :-1].clip(_MIN_PIVOT)
        leaving = np.where(column[:, :-1] > _MIN_PIVOT, ratios, np.inf).argmin(axis=1)
        pivot = column[batch_indices, leaving, None].clip(_MIN_PIVOT)
        row = tableau[batch_indices, leaving] / pivot
        tableau -= column[:, :, None] * row[:, None, :]
        tableau[batch_indices, leaving] = row
        tableau[batch_indices, :, entering] = -column / pivot
        tableau[batch_indices, leaving, entering] = 1 / pivot[:, 0]
        tableaux[active_games] = tableau
        basic[active_games, leaving], nonbasic[active_games, entering] = (
            nonbasic[active_games, entering],
            basic[active_games, leaving],
        )
    duals, primals = np.zeros((2, count, height + width))
    np.put_along_axis(duals, nonbasic, tableaux[:, -1, :-1].clip(0), axis=1)
    np.put_along_axis(primals, basic, tableaux[:, :-1, -1].clip(0), axis=1)
    return duals[:, :height], primals[:, height:]
