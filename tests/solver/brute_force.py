"""The reference implementation of best play: enumerate every game, grouped by observations.

It shares no code with the solver. Games run on the engine, with each die forced to each face.
"""

import json
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple

from hackdsl import Game, MoveError
from hackdsl.api.arguments import convert_settings
from hackdsl.encounters.encounter import Encounter
from hackdsl.engine.dice_source import DiceSource

SCORE = object()


class GameLimitError(Exception):
    pass


class DiceExhaustedError(Exception):
    pass


class _ScriptedDiceSource(DiceSource):
    def __init__(self, indexes):
        super().__init__(0)
        self._indexes = indexes

    def generate_index(self, position, sides):
        if position == len(self._indexes):
            raise DiceExhaustedError(sides)
        return self._indexes[position]


def start_scripted_game(ruleset, settings, dice):
    compiled_ruleset, overrides = ruleset.compiled_ruleset, convert_settings(settings)
    return Game(
        ruleset,
        Encounter(
            compiled_ruleset,
            compiled_ruleset.resolve_scene(None),
            overrides,
            _ScriptedDiceSource(dice),
            gm_plays=False,
        ),
    )


def _replay_game(ruleset, settings, dice, moves):
    """Return the game after `moves`, and the first seat's observation history as JSON."""
    game, views = start_scripted_game(ruleset, settings, dice), []
    for move in [None, *moves]:
        if move:
            game.move(move)
        seat = game.seats[0]
        legal_moves = game.view(game.to_move)["moves"]
        views.append([len(game.events(seat)), game.view(seat), legal_moves])
    return game, json.dumps([views, game.events(seat), moves])


def group_by_observations(ruleset, settings, histories, moves):
    """Extend the dice of `histories` through `moves`, and group the games by observations."""
    groups, worklist = {}, list(histories)
    while worklist:
        dice, probability = worklist.pop()
        try:
            game, observations = _replay_game(ruleset, settings, dice, moves)
        except DiceExhaustedError as error:
            (sides,) = error.args
            worklist += [((*dice, face), probability / sides) for face in range(sides)]
        else:
            groups.setdefault(observations, (game, []))[1].append((dice, probability))
    return groups


def _list_arg_texts(arg):
    if "some_of" in arg:
        sizes = range(arg["count"][0], arg["count"][1] + 1)
        subsets = (
            subset for size in sizes for subset in combinations(sorted(arg["some_of"]), size)
        )
        return list(dict.fromkeys(", ".join(subset) or "none" for subset in subsets))
    return range(arg["range"][0], arg["range"][1] + 1) if "range" in arg else arg["options"]


def iter_legal_moves(game):
    for move in game.view(game.to_move)["moves"]:
        for args in product(*map(_list_arg_texts, move["args"])):
            yield " ".join([move["name"], *map(str, args)])


class Position(NamedTuple):
    game: Game
    best: str
    wins: dict  # By move.
    scores: dict
    ranks: dict


class BruteForce:
    """`score(game)` is called at terminals. `rate_move(view, move)` returns a rating or None."""

    def __init__(self, ruleset, max_games, score=None, rate_move=None, goal=None):
        self._remaining_games = max_games
        self._score, self._rate_move, self._is_goal_first = score, rate_move, goal is not None
        self.ruleset = ruleset
        scene = ruleset.describe()
        self.outcomes = [outcome["name"] for outcome in scene["outcomes"]]
        self.wins = goal or [outcome["name"] for outcome in scene["outcomes"] if outcome["win"]]
        self.sides = scene["seats"]
        self.positions = {}  # By observation history.
        self.probabilities = self._evaluate_histories([((), Fraction(1))], [])
        self.score = self.probabilities.pop(SCORE, 0)

    def _evaluate_histories(self, histories, moves):
        total = Counter()
        for observations, (game, group) in group_by_observations(
            self.ruleset, None, histories, moves
        ).items():
            weight = sum(probability for _, probability in group)
            self._remaining_games -= len(group)
            if self._remaining_games < 0:
                raise GameLimitError
            if game.outcome:
                total[game.outcome] += weight
                for dice, probability in group if self._score else ():
                    total[SCORE] += probability * self._score(
                        _replay_game(self.ruleset, None, dice, moves)[0]
                    )
                continue
            options = {}
            for move in self._list_candidate_moves(game):
                try:
                    options[move] = self._evaluate_histories(group, [*moves, move])
                except MoveError:
                    continue
            ranks = {
                move: self.get_rank_key(probabilities) for move, probabilities in options.items()
            }
            is_ally = self.sides[game.to_move] == self.sides[game.seats[0]]
            best = (max if is_ally else min)(ranks, key=ranks.get)
            wins = {
                move: self._sum_wins(distribution) / weight
                for move, distribution in options.items()
            }
            scores = {move: distribution[SCORE] / weight for move, distribution in options.items()}
            self.positions[observations] = Position(game, best, wins, scores, ranks)
            total.update(options[best])
        return total

    def _list_candidate_moves(self, game):
        moves, view = list(iter_legal_moves(game)), game.view(game.to_move)
        ratings = {move: self._rate_move(view, move) for move in moves} if self._rate_move else {}
        rated = [move for move, rating in ratings.items() if rating is not None]
        return [max(rated, key=ratings.get)] if rated else moves

    def _sum_wins(self, probabilities):
        return sum(probabilities[name] for name in self.wins)

    def get_rank_key(self, probabilities):
        primary = [probabilities[SCORE], self._sum_wins(probabilities)][
            :: -1 if self._is_goal_first else 1
        ]
        return [*primary, *(probabilities[name] for name in self.outcomes)]

    def evaluate_policy(self, settings, measure, histories=(((), Fraction(1)),), moves=()):
        """Return the distribution of `measure(game)` when the same policy runs with `settings`.

        Raise KeyError on an observation that was impossible with the default settings.
        """
        total = Counter()
        for observations, (game, group) in group_by_observations(
            self.ruleset, settings, histories, moves
        ).items():
            if game.outcome:
                total[measure(game)] += sum(probability for _, probability in group)
            else:
                total.update(
                    self.evaluate_policy(
                        settings, measure, group, [*moves, self.positions[observations].best]
                    )
                )
        return total
