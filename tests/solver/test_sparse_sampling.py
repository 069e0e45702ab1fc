"""Hints in a game with formulas that is too large to explore."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

import hackdsl
from hackdsl.solver.evaluate.hints import _rank_moves
from hackdsl.solver.explore.graph import MAX, MIN
from hackdsl.solver.portfolio import force_methods
from hackdsl.solver.results import MoveValue


def start_hidden_lock(faces, **settings):
    return hackdsl.load("keys-and-locks").start(
        None, {"hidden_lock": True, **settings}, faces=faces
    )


def get_best_move(hints):
    (move,) = [hint.move for hint in hints if hint.best]
    return move


def test_five_keys_get_a_probe_near_the_middle_of_the_range():
    game = start_hidden_lock([1, 2, 3, 5, 6, 7], proficiency="master")
    work_fractions = []
    hints = game.hint(progress=work_fractions.append)
    # The lock is from 26 to 45, and the keys can make each of those values.
    assert 31 <= hackdsl.roll(get_best_move(hints).removeprefix("calculate ")).total <= 40
    assert all(hint.bounds == (0, 1) for hint in hints)
    assert max(work_fractions) < 0.15


@pytest.mark.parametrize("keys", [(5, 7), (2, 9), (4, 6)])
def test_the_sampled_game_picks_a_move_that_the_exact_solution_rates_highly(keys):
    settings = {"proficiency": "novice", "turns": 2}
    exact_values = {
        hint.move: hint.win for hint in start_hidden_lock([1, *keys], **settings).hint()
    }
    with force_methods("sparse_sampling"):
        move = get_best_move(start_hidden_lock([1, *keys], **settings).hint())
    assert exact_values[move] >= max(exact_values.values()) - Fraction(1, 50)


@pytest.mark.parametrize(("side", "proven_value"), [(MAX, "0.99"), (MIN, "0.01")])
def test_an_unexplored_move_does_not_outrank_one_that_is_proven_good(side, proven_value):
    graph = SimpleNamespace(restore_state=lambda node: (), get_side=lambda: side)
    objective = SimpleNamespace(is_goal_first=True, counters={})
    value = Fraction(proven_value)
    values = [
        MoveValue(Fraction(0), None, (Fraction(0), Fraction(1)), is_played=True),
        MoveValue(value, None, (value, value), is_played=False),
    ]
    assert _rank_moves(SimpleNamespace(graph=graph, objective=objective), 0, values) == [1, 0]
