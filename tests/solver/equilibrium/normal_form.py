"""The reference implementation of equilibria: enumerate every game and every pure strategy.

It shares no code with the solver. Games run on the engine, with each die forced to each face, and a
seat's information set is its events and views.
"""

import json
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog

from tests.solver.brute_force import DiceExhaustedError, GameLimitError, start_scripted_game


class Leaf(NamedTuple):
    probability: Fraction
    payoff: Fraction
    moves: tuple  # For each seat, the (infoset, move) pairs that lead here.


def iter_legal_moves(game, seat):
    for move in game.view(seat)["moves"]:
        choices = [
            range(arg["range"][0], arg["range"][1] + 1) if "range" in arg else arg["options"]
            for arg in move["args"]
        ]
        for args in product(*choices):
            yield " ".join([move["name"], *map(str, args)])


class NormalForm:
    """The normal form of a two-seat game. In a simultaneous choice, the last seat moves first."""

    def __init__(self, ruleset, max_games, max_strategies=600):
        self._ruleset, self._remaining_games = ruleset, max_games
        self._max_strategies = max_strategies
        self.seats = list(ruleset.describe()["seats"])
        self.leaves = []
        # By seat and information set: the parent pair, the moves, and the games in that set.
        self.choices = [{}, {}]
        self._expand_tree((), Fraction(1), (), ((), ()))

    def _replay_game(self, dice, moves):
        game, views = start_scripted_game(self._ruleset, None, dice), [[], []]
        for move in [None, *moves]:
            if move:
                game.move(*move)
            for seat, seat_views in zip(self.seats, views, strict=True):
                view = [len(game.events(seat)), game.view(seat)]
                seat_views += [view] * (view not in seat_views[-1:])
        return game, [
            json.dumps([seat_views, game.events(seat)])
            for seat, seat_views in zip(self.seats, views, strict=False)
        ]

    def _expand_tree(self, dice, probability, moves, sequences):
        self._remaining_games -= 1
        if self._remaining_games < 0:
            raise GameLimitError
        try:
            game, infosets = self._replay_game(dice, moves)
        except DiceExhaustedError as error:
            for face in range(sides := error.args[0]):
                self._expand_tree((*dice, face), probability / sides, moves, sequences)
            return
        view = game.view("gm")
        if game.outcome:
            self.leaves.append(
                Leaf(probability, Fraction(view.get("score", view["win"])), sequences)
            )
            return
        seat = view.get("waiting", [game.to_move])[-1]
        side, options = self.seats.index(seat), list(iter_legal_moves(game, seat))
        infoset = infosets[side]
        self.choices[side].setdefault(infoset, (sequences[side][-1:], options, []))[2].append(game)
        for move in options:
            next_sequences = [*sequences]
            next_sequences[side] += ((infoset, move),)
            self._expand_tree(dice, probability, (*moves, (move, seat)), tuple(next_sequences))

    def _list_pure_strategies(self, side, prefix=()):
        """Return the pure strategies below `prefix`, as sets of (infoset, move) pairs."""
        parts = [
            [
                {(infoset, move)} | rest
                for move in moves
                for rest in self._list_pure_strategies(side, ((infoset, move),))
            ]
            for infoset, (parent, moves, _) in self.choices[side].items()
            if parent == prefix
        ]
        if prod(map(len, parts)) > self._max_strategies:
            raise GameLimitError
        return [set().union(*combination) for combination in product(*parts)]

    def compute_value(self):
        rows, columns = (
            np.array(
                [
                    [strategy.issuperset(leaf.moves[side]) for leaf in self.leaves]
                    for strategy in strategies
                ]
            )
            for side, strategies in enumerate(
                [self._list_pure_strategies(0), self._list_pure_strategies(1)]
            )
        )
        matrix = rows * [float(leaf.probability * leaf.payoff) for leaf in self.leaves] @ columns.T
        return solve_matrix_game(matrix)

    def compute_guaranteed_payoff(self, side, probabilities):
        """Return the payoff when `side` plays `probabilities` against a best response."""
        weighted_payoffs = [
            leaf.probability * leaf.payoff * prod(probabilities[pair] for pair in leaf.moves[side])
            for leaf in self.leaves
        ]
        return (max if side else min)(
            sum(
                weighted_payoff
                for weighted_payoff, leaf in zip(weighted_payoffs, self.leaves, strict=True)
                if weighted_payoff and response.issuperset(leaf.moves[1 - side])
            )
            for response in self._list_pure_strategies(1 - side)
        )


def solve_matrix_game(matrix):
    height, width = matrix.shape
    result = linprog(
        [0] * height + [-1],
        np.hstack([-matrix.T, np.ones((width, 1))]),
        np.zeros(width),
        [[1] * height + [0]],
        [1],
        [(0, None)] * height + [(None, None)],
    )
    return -result.fun
