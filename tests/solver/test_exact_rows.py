"""The exact solver's big integers, against a search of every strategy in `Fraction`."""

from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

from hackdsl.limits import Budget
from hackdsl.solver.explore.graph import CHANCE, MAX, TERMINAL, Terminal
from hackdsl.solver.graph.vectorised.array_graph import ArrayGraph, WeightTable
from hackdsl.solver.graph.vectorised.exact import solve_exactly
from hackdsl.solver.graph.vectorised.schedule import Schedule
from hackdsl.solver.graph.vectorised.subgame import Subgame

LEAF_COUNT, STAGE_COUNT, COLUMN_COUNT = 5, 4, 2


def draw_integer(rng):
    """Return a positive number, which is often at the boundary of a limb."""
    power = 2 ** rng.choice([1, 3, 31, 32, 33, 63, 64, 65, 96, 200])
    return rng.choice([power - 1, power, power + 1, rng.randrange(1, power)])


def draw_fraction(rng):
    return Fraction(rng.choice([-1, 0, 1]) * draw_integer(rng), rng.choice([1, draw_integer(rng)]))


def generate_stages(rng):
    """Return stages of two rolls. A roll has a reward, and weights for retrying and for exits."""
    stages, exits = [], list(range(2, LEAF_COUNT))
    for index in range(STAGE_COUNT):
        choice = LEAF_COUNT + 3 * index
        stages.append(
            [
                (
                    draw_fraction(rng),
                    {
                        target: draw_integer(rng)
                        for target in [choice] * rng.randrange(2) + exits[-1:] + [rng.choice(exits)]
                    },
                )
                for _ in range(2)
            ]
        )
        exits.append(choice)
    return stages


def compute_best_row(stages, payoffs):
    def evaluate_strategy(strategy):
        rows = dict(payoffs)
        for index, (rolls, move) in enumerate(zip(stages, strategy, strict=True)):
            choice, (reward, weights) = LEAF_COUNT + 3 * index, rolls[move]
            total = sum(weights.values())
            exits = {target: weight for target, weight in weights.items() if target != choice}
            rows[choice] = [
                (
                    reward * total * (column == 0)
                    + sum(w * rows[t][column] for t, w in exits.items())
                )
                / sum(exits.values())
                for column in range(COLUMN_COUNT)
            ]
        return rows[choice]

    return max(map(evaluate_strategy, product(range(2), repeat=STAGE_COUNT)))


def build_graph(stages):
    nodes, weights, totals = [(TERMINAL, [], 0, 0)] * LEAF_COUNT, [], []
    for rolls in stages:
        nodes.append((MAX, [len(nodes) + 1, len(nodes) + 2], 0, 0))
        for reward, roll_weights in rolls:
            nodes.append((CHANCE, list(roll_weights), len(weights), reward))
            weights += roll_weights.values()
            totals += [sum(roll_weights.values())] * len(roll_weights)
    kinds, targets, offsets, rewards = zip(*nodes, strict=True)
    counts = np.array(list(map(len, targets)))
    return ArrayGraph(
        np.array(kinds, np.int8),
        counts.cumsum() - counts,
        counts,
        np.array(sum(targets, []), np.int32),  # noqa: RUF017
        np.array(offsets),
        WeightTable(weights, totals),
        dict.fromkeys(range(2, LEAF_COUNT), Terminal("end")),
        np.arange(len(nodes)),
        rewards,
    )


@pytest.mark.parametrize("first_seed", [0, 100])
def test_rows_equal_those_of_the_best_strategy(first_seed):
    for rng in map(Random, range(first_seed, first_seed + 100)):
        stages = generate_stages(rng)
        payoffs = {
            node: [draw_fraction(rng) for _ in range(COLUMN_COUNT)] for node in range(2, LEAF_COUNT)
        }
        graph, budget = build_graph(stages), Budget()
        game = Subgame(Schedule.from_graph(graph, budget), np.array([len(graph) - 3]), budget)
        assert solve_exactly(game, payoffs, 0).rows == [compute_best_row(stages, payoffs)]
