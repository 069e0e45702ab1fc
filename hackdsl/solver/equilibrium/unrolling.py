"""Unroll a graph into each stage's history tree, one vectorised level at a time."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from hackdsl.limits import Budget
from hackdsl.solver.equilibrium.model import TRUNCATED, assemble_game
from hackdsl.solver.equilibrium.numeric.game import Game
from hackdsl.solver.equilibrium.numeric.sequence_form import Treeplex, sum_by_index
from hackdsl.solver.equilibrium.observed_graph import ChoicePoint, Edge
from hackdsl.solver.graph.vectorised.arrays import (
    Array,
    compute_segment_ids,
    compute_starts,
    concatenate_ranges,
)
from hackdsl.solver.results import UnsupportedProblemError
from hackdsl.values import Value


class InformationSet(NamedTuple):
    first_sequence: int  # The sequence of the first move.
    choice_point: ChoicePoint
    accrued_reward: Value  # The stage's rewards so far.


class HistoryTrie:
    """One side's label sequences within a stage. The first ids are the positions' roots."""

    def __init__(self, position_count: int) -> None:
        self.children: dict[tuple[int, int], int] = {}  # By history id and label.
        self.infosets: dict[int, InformationSet] = {}  # By history id.
        self._position_count = self._history_count = self._sequence_count = position_count
        self._parents: list[int] = []

    def intern_child(self, history_id: int, label: int) -> int:
        if not label:
            return history_id
        child_id = self.children.setdefault((history_id, label), self._history_count)
        self._history_count += child_id == self._history_count
        return child_id

    def intern_infoset(
        self, history_id: int, parent: int, choice_point: ChoicePoint, accrued_reward: Value
    ) -> int:
        """Register the information set of `history_id`, and return its first sequence."""
        if history_id not in self.infosets:
            self.infosets[history_id] = InformationSet(
                self._sequence_count, choice_point, accrued_reward
            )
            self._parents.append(parent)
            self._sequence_count += len(choice_point.moves)
        if self.infosets[history_id].choice_point != choice_point:
            raise UnsupportedProblemError  # The legal moves give one ally private information.
        return self.infosets[history_id].first_sequence

    def build_treeplex(self) -> Treeplex:
        sizes = np.array(
            [len(infoset.choice_point.moves) for infoset in self.infosets.values()], np.intp
        )
        return Treeplex(self._position_count, np.array(self._parents, np.intp), sizes)


class _Histories(NamedTuple):
    nodes: Array
    probabilities: Array
    weighted_rewards: Array  # Probability times accumulated reward.
    history_ids: Array  # By side, then by history.
    sequences: Array

    def select_rows(self, indices: Array) -> "_Histories":
        return _Histories(*(column[..., indices] for column in self))

    def merge_rows(self, *keys: Array) -> "_Histories":
        """Merge the histories that are equal in all `keys`."""
        unique_rows, inverse = _find_unique_rows(*keys)
        if len(unique_rows) == len(inverse):
            return self
        probabilities, weighted_rewards = (
            sum_by_index(inverse, column, len(unique_rows))
            for column in (self.probabilities, self.weighted_rewards)
        )
        return self.select_rows(unique_rows)._replace(
            probabilities=probabilities, weighted_rewards=weighted_rewards
        )


def _find_unique_rows(*columns: Array) -> tuple[Array, Array]:
    """Return the first index of each unique row, and the inverse mapping."""
    order = np.lexsort(columns)
    is_new = np.arange(len(order)) == 0
    for column in columns:
        ordered = column[order]
        is_new[1:] |= ordered[1:] != ordered[:-1]
    inverse = np.empty(len(order), np.intp)
    inverse[order] = np.cumsum(is_new) - 1
    return order[is_new], inverse


class TreeUnroller:
    def __init__(
        self,
        edges: Mapping[int, list[Edge]],
        choice_points: Mapping[int, ChoicePoint],
        positions: list[int],
        budget: Budget,
    ) -> None:
        """`edges` may contain unreachable nodes, as roots for `build_game`."""
        self._choice_points, self._budget = choice_points, budget
        position_indices = {node: index for index, node in enumerate(positions)}
        self.history_tries = [HistoryTrie(len(positions)) for _ in (0, 1)]
        self.is_truncated = False
        nodes = sorted(edges)
        all_edges = [edge for node in nodes for edge in edges[node]]
        self._sizes = np.zeros(nodes[-1] + 1, np.intp)
        self._sizes[nodes] = [len(edges[node]) for node in nodes]
        self._starts = compute_starts(self._sizes)
        self._acting_sides, self._choice_point_ids = np.full((2, nodes[-1] + 1), -1)
        interned: dict[ChoicePoint, int] = {}
        for node, choice_point in choice_points.items():
            self._acting_sides[node] = choice_point.side
            self._choice_point_ids[node] = interned.setdefault(choice_point, len(interned))
        moves, targets, probabilities, labels, rewards, hidden_rolls, _ = zip(
            *all_edges, strict=True
        )
        self._moves, self._targets = np.array(moves, np.intp), np.array(targets, np.intp)
        self._labels = np.array(list(zip(*labels, strict=True)), np.intp)
        self._probabilities = np.fromiter(probabilities, object, len(all_edges))
        # By edge: the position that it leads to, or -1.
        self._exits = np.array([position_indices.get(target, -1) for target in targets], np.intp)
        self._hidden_roll_labels = np.zeros_like(self._labels)
        self._rewards = np.array(rewards, object) if any(rewards) else None
        for index, hidden_roll in enumerate(hidden_rolls):
            if hidden_roll in position_indices:
                self._exits[index] = position_indices[hidden_roll]
                self._hidden_roll_labels[:, index] = all_edges[index].hidden_roll_labels
                # Counters are rewarded at the next view, in the stage that the hidden roll begins.
                if self._rewards is not None:
                    self._rewards[index] = 0
        self._is_stochastic = self._probabilities != 1
        self._resets: list[dict[tuple[int, int], tuple[int, int]]] = [{}, {}]

    def build_game(self, nodes: list[int], capacity: int) -> Game:
        """Build the stages rooted at `nodes`, which become the first positions.

        Once the history count exceeds `capacity`, the frontier is truncated.
        """
        roots = np.tile(np.arange(len(nodes)), (2, 1))
        ones = np.ones(len(nodes), object)
        frontier, leaf_batches = _Histories(np.array(nodes), ones, 0 * ones, roots, roots), []
        while len(frontier.nodes):
            capacity -= int(self._sizes[frontier.nodes].sum())
            if capacity < 0:
                self.is_truncated = True
                leaf_batches.append(
                    frontier._replace(nodes=np.full(len(frontier.nodes), TRUNCATED))
                )
                break
            frontier, leaves = self._expand_frontier(frontier)
            leaf_batches.append(leaves)
        leaves = _Histories(
            *(np.concatenate(columns, axis=-1) for columns in zip(*leaf_batches, strict=True))
        )
        leaves = leaves.merge_rows(leaves.nodes, *leaves.sequences)
        for trie, resets in zip(self.history_tries, self._resets, strict=True):
            # A hidden roll's stage may end immediately, at another position.
            trie.children |= {
                key: trie.intern_child(*resets.get(reset, reset)) for key, reset in resets.items()
            }
        rewards = (
            leaves.weighted_rewards
            if self._rewards is None
            else leaves.weighted_rewards / leaves.probabilities
        )
        sides = [trie.build_treeplex() for trie in self.history_tries]
        return assemble_game(
            sides, list(leaves.sequences), leaves.probabilities, leaves.nodes, rewards
        )

    def _expand_frontier(self, frontier: _Histories) -> tuple[_Histories, _Histories]:
        """Extend `frontier` by one edge; return the histories that continue and the leaves."""
        sizes, first_sequences = self._sizes[frontier.nodes], self._intern_infosets(frontier)
        self._budget.charge_work(500 + int(sizes.sum()))
        edges, sources = (
            concatenate_ranges(self._starts[frontier.nodes], sizes),
            compute_segment_ids(sizes),
        )
        children, acting_sides = (
            frontier.select_rows(sources),
            self._acting_sides[frontier.nodes][sources],
        )
        # Most edges have probability 1, and exact arithmetic is expensive.
        stochastic = np.flatnonzero(self._is_stochastic[edges])
        children.probabilities[stochastic] *= self._probabilities[edges[stochastic]]
        if self._rewards is not None:
            children.weighted_rewards[:] = (
                children.weighted_rewards * self._probabilities[edges]
                + children.probabilities * self._rewards[edges]
            )
        targets, exits = self._targets[edges], self._exits[edges]
        children.nodes[:] = np.where(exits < 0, targets, exits)
        is_continuing = (targets >= 0) & (exits < 0)
        for side, trie in enumerate(self.history_tries):
            is_acting = acting_sides == side
            children.sequences[side, is_acting] = (
                first_sequences[sources[is_acting]] + self._moves[edges[is_acting]]
            )
            history_ids, labels = children.history_ids[side], self._labels[side][edges]
            exiting = np.flatnonzero((targets >= 0) & (exits >= 0))
            if len(exiting):
                exiting = exiting[_find_unique_rows(history_ids[exiting], labels[exiting])[0]]
                columns = history_ids, labels, exits, self._hidden_roll_labels[side][edges]
                rows = np.array([column[exiting] for column in columns]).T.tolist()
                for history_id, label, *start in rows:
                    self._resets[side][history_id, label] = tuple(start)
            pairs = np.array([history_ids[is_continuing], labels[is_continuing]])
            unique_rows, inverse = _find_unique_rows(*pairs)
            self._budget.charge_work(len(unique_rows) + len(exiting))
            child_ids = [trie.intern_child(*pair) for pair in pairs[:, unique_rows].T.tolist()]
            history_ids[is_continuing] = np.array(child_ids, np.intp)[inverse]
        continuing = children.select_rows(np.flatnonzero(is_continuing))
        return continuing.merge_rows(
            continuing.nodes, *continuing.history_ids
        ), children.select_rows(np.flatnonzero(~is_continuing))

    def _intern_infosets(self, frontier: _Histories) -> Array:
        """Return, for each history, the sequence of its first legal move."""
        first_sequences = np.zeros(len(frontier.nodes), np.intp)
        for side, trie in enumerate(self.history_tries):
            rows = np.flatnonzero(self._acting_sides[frontier.nodes] == side)
            unique_rows, inverse = _find_unique_rows(
                frontier.history_ids[side, rows], self._choice_point_ids[frontier.nodes[rows]]
            )
            self._budget.charge_work(3 * len(unique_rows))
            representatives = frontier.select_rows(rows[unique_rows])
            accrued_reward = (
                representatives.weighted_rewards
                if self._rewards is None
                else representatives.weighted_rewards / representatives.probabilities
            )
            choice_points = map(self._choice_points.__getitem__, representatives.nodes.tolist())
            history_ids, parents = (
                representatives.history_ids[side].tolist(),
                representatives.sequences[side].tolist(),
            )
            unique_sequences = list(
                map(trie.intern_infoset, history_ids, parents, choice_points, accrued_reward)
            )
            first_sequences[rows] = np.array(unique_sequences, np.intp)[inverse]
        return first_sequences
