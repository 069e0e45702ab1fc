"""The stages of many positions, as one game in sequence form.

A side's *sequence* is the list of its moves so far in a stage. A *strategy* maps each sequence to
the probability of its last move, and a realisation *plan* to the probability of all its moves.
Arrays hold floats or, with dtype object, exact rationals; the same code serves both.
"""

from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from hackdsl.solver.graph.vectorised.arrays import (
    Array,
    compute_segment_ids,
    compute_starts,
    concatenate_ranges,
)

Profile: TypeAlias = list[Array]  # A strategy for each side.

SIGNS = 1, -1


def sum_by_index(indices: Array, values: Array, size: int) -> Array:
    totals = np.zeros(size, values.dtype)
    np.add.at(totals, indices, values)
    return totals


def find_unique(numbers: Array) -> Array:
    # With `return_counts`, numpy does not import its masked arrays.
    return np.unique(numbers, return_counts=True)[0]


def group_indices(labels: Array, label_count: int) -> list[Array]:
    """Return, for each label, the indices at which it occurs in `labels`."""
    ends = np.cumsum(np.bincount(labels, minlength=label_count))
    return np.split(np.argsort(labels, kind="stable"), ends[:-1])[:label_count]


class Level(NamedTuple):
    """The information sets at one depth of a treeplex."""

    parents: Array
    sizes: Array
    starts: Array  # The offset of each information set in `sequences`.
    sequences: Array


class Treeplex:
    """One side's sequences: an empty one for each position, then each information set's moves."""

    def __init__(self, root_count: int, parents: Array, sizes: Array) -> None:
        """`parents` holds each information set's parent sequence, which precedes its moves."""
        self.root_count, self.parents, self.sizes = root_count, parents, sizes
        self.first_sequences = root_count + compute_starts(sizes)
        depths, positions = [0] * root_count, list(range(root_count))
        for parent, size in zip(parents.tolist(), sizes.tolist(), strict=True):
            depths += [depths[parent] + 1] * size
            positions += [positions[parent]] * size
        self.size = len(depths)
        self.positions = np.array(positions, np.intp)
        # By sequence. A position's empty sequence is a singleton information set.
        self.infoset_ids = np.concatenate(
            [np.arange(root_count), root_count + compute_segment_ids(sizes)]
        )
        self.levels = [
            Level(
                parents[infosets],
                sizes[infosets],
                compute_starts(sizes[infosets]),
                concatenate_ranges(self.first_sequences[infosets], sizes[infosets]),
            )
            for infosets in group_indices(np.array(depths, np.intp)[parents], max(depths))
        ]

    @cached_property
    def parent_sequences(self) -> Array:
        """By sequence, the sequence without its last move."""
        previous: Array = np.concatenate([np.arange(self.root_count), self.parents])[
            self.infoset_ids
        ]
        return previous

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """By sequence, the information sets whose parent it is."""
        children: dict[int, list[int]] = {}
        for infoset, parent in enumerate(self.parents.tolist()):
            children.setdefault(parent, []).append(infoset)
        return children

    def to_realisation_plan(self, strategy: Array) -> Array:
        plan = strategy.copy()
        for level in self.levels:
            plan[level.sequences] *= np.repeat(plan[level.parents], level.sizes)
        return plan

    def sum_by_infoset(self, weights: Array) -> Array:
        """Return, for each sequence, the sum of `weights` over its information set."""
        totals: Array = sum_by_index(self.infoset_ids, weights, self.root_count + len(self.sizes))[
            self.infoset_ids
        ]
        return totals

    def normalise_weights(self, weights: Array, fallback: Array | None = None) -> Array:
        """Return the strategy proportional to `weights`.

        An information set whose weights are all 0 uses `fallback`, or is uniform.
        """
        unweighted = self.sum_by_infoset(weights) == 0
        weights = np.where(unweighted, 1 if fallback is None else fallback, weights)
        strategy: Array = weights / self.sum_by_infoset(weights)
        return strategy

    def make_uniform_strategy(self) -> Array:
        return self.normalise_weights(np.zeros(self.size))

    def compute_best_values(self, gains: Array) -> Array:
        """Return each sequence's gain plus the optimal gain of its subtree."""
        values = gains.copy()
        for level in reversed(self.levels):
            best = np.maximum.reduceat(values[level.sequences], level.starts)
            np.add.at(values, level.parents, best)
        return values

    def evaluate_strategy(self, gains: Array, strategy: Array) -> Array:
        """Return each sequence's gain plus the expected gain of its subtree under `strategy`."""
        values = gains.copy()
        for parents, _, starts, sequences in reversed(self.levels):
            means = np.add.reduceat(values[sequences] * strategy[sequences], starts)
            np.add.at(values, parents, means)
        return values

    def compute_regrets(self, values: Array) -> Array:
        """Return each sequence's difference from the maximum of its information set."""
        best = values[np.concatenate([np.arange(self.root_count), self.first_sequences])]
        np.maximum.at(best, self.infoset_ids, values)
        regrets: Array = best[self.infoset_ids] - values
        return regrets

    def compute_best_response(self, gains: Array) -> Array:
        """Return the pure strategy that maximises `gains`. Ties go to the first move."""
        best = np.flatnonzero(self.compute_regrets(self.compute_best_values(gains)) == 0)
        strategy = np.zeros(self.size)
        strategy[best[np.unique(self.infoset_ids[best], return_index=True)[1]]] = 1
        return strategy


class Subgame(NamedTuple):
    """A subset of positions as a separate game, with its indices in the parent game."""

    form: "SequenceForm"
    positions: Array
    sequences: list[Array]
    leaves: Array


class SequenceForm:
    """A *leaf* is one end of a stage: a sequence of each side, and a chance probability."""

    def __init__(self, sides: list[Treeplex], sequences: list[Array], probabilities: Array) -> None:
        self.sides = sides
        self.sequences = sequences  # By side, then by leaf.
        self.probabilities = probabilities
        self.size = sides[0].root_count
        self.origins = sides[0].positions[sequences[0]]

    @cached_property
    def float_probabilities(self) -> Array:
        return self.probabilities.astype(float)

    @cached_property
    def work_per_pass(self) -> int:
        """The work units of one pass in floats."""
        return (
            20
            + len(self.probabilities) // 100
            + sum(10 * len(treeplex.levels) for treeplex in self.sides)
        )

    @cached_property
    def leaves_by_sequence(self) -> list[list[Array]]:
        """By side, then by sequence."""
        return [
            group_indices(sequences, side.size)
            for sequences, side in zip(self.sequences, self.sides, strict=True)
        ]

    def get_probabilities_like(self, numbers: Array) -> Array:
        return self.probabilities if numbers.dtype == object else self.float_probabilities

    def compute_gains(self, side: int, opponent_plan: Array, payoffs: Array) -> Array:
        """Return the gain of each sequence of `side`. `payoffs` is by leaf, for side 0."""
        reach = opponent_plan[self.sequences[1 - side]]
        # Exact arithmetic is expensive, and most leaves have zero reach.
        used = np.flatnonzero(reach) if reach.dtype == object else slice(None)
        terms = reach[used] * self.get_probabilities_like(reach)[used] * payoffs[used]
        return SIGNS[side] * sum_by_index(self.sequences[side][used], terms, self.sides[side].size)

    def compute_response_values(self, side: int, strategy: Array, payoffs: Array) -> Array:
        """Return the opponent's best-response values against `strategy` of `side`."""
        gains = self.compute_gains(
            1 - side, self.sides[side].to_realisation_plan(strategy), payoffs
        )
        return self.sides[1 - side].compute_best_values(gains)

    def compute_flows(self, profile: Profile) -> Array:
        """Return the probability of each leaf from its position, under `profile`."""
        flows = self.get_probabilities_like(profile[0])
        for side, strategy, sequences in zip(self.sides, profile, self.sequences, strict=True):
            flows = flows * side.to_realisation_plan(strategy)[sequences]
        return flows

    def split_by_label(self, labels: Array, label_count: int) -> list[Subgame]:
        """Return one subgame for each label. `labels` is indexed by position."""
        if label_count == 1:
            sequences = [np.arange(side.size) for side in self.sides]
            return [Subgame(self, np.arange(self.size), sequences, np.arange(len(self.origins)))]
        infosets = [
            group_indices(labels[treeplex.positions[treeplex.parents]], label_count)
            for treeplex in self.sides
        ]
        groups = (
            group_indices(labels, label_count),
            group_indices(labels[self.origins], label_count),
            *infosets,
        )
        return [self._extract_subgame(*group) for group in zip(*groups, strict=True)]

    def _extract_subgame(self, positions: Array, leaves: Array, *infosets: Array) -> Subgame:
        sides, global_sequences, sequences = [], [], []
        for side, side_infosets, leaf_sequences in zip(
            self.sides, infosets, self.sequences, strict=True
        ):
            global_sequences.append(
                np.concatenate(
                    [
                        positions,
                        concatenate_ranges(
                            side.first_sequences[side_infosets], side.sizes[side_infosets]
                        ),
                    ]
                )
            )
            parents = np.searchsorted(global_sequences[-1], side.parents[side_infosets])
            sides.append(Treeplex(len(positions), parents, side.sizes[side_infosets]))
            sequences.append(np.searchsorted(global_sequences[-1], leaf_sequences[leaves]))
        form = SequenceForm(sides, sequences, self.probabilities[leaves])
        form.float_probabilities = self.float_probabilities[leaves]
        return Subgame(form, positions, global_sequences, leaves)
