"""Search a grid of settings for the one nearest the targets, by branch and bound.

If each figure is monotonic along each axis of a box, the box's corners bound it, so a box whose
corners cannot beat the best trial is discarded. The search then repeats from a finer partition,
to catch figures that rise and fall.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from heapq import heappop, heappush
from itertools import combinations, pairwise, product
from math import inf, prod
from time import monotonic
from typing import TypeAlias

from hackdsl import limits
from hackdsl.analysis.tuning.axes import Axis, count_settings, get_settings, iter_points
from hackdsl.analysis.tuning.targets import Result, Target
from hackdsl.analysis.tuning.trials import (
    Loss,
    Trial,
    build_trial,
    compute_distances,
    compute_loss,
    compute_min_distances,
    compute_trial_loss,
)
from hackdsl.diagnostics import HackdslError

Point: TypeAlias = tuple[int, ...]  # A value index for each axis.
Box: TypeAlias = tuple[tuple[int, int], ...]  # The first and last index on each axis.
Evaluator: TypeAlias = Callable[[list[dict[str, object]]], Iterable[Result | HackdslError]]

MAX_EXHAUSTIVE_SETTINGS = 250
_MAX_CORNERS = 64
# The number of segments on each axis of the finer partition, by the number of ordered axes.
_SEGMENT_COUNTS = {1: 16, 2: 6, 3: 3, 4: 2}
_REFINEMENT_SECONDS = 5  # Applies only to a search that has a timeout.
_NEGLIGIBLE_DISTANCE = 5e-5  # Less than the last digit that is printed.


class _SearchStoppedError(Exception):
    pass


class Search:
    def __init__(
        self,
        axes: Sequence[Axis],
        targets: Sequence[Target],
        evaluate: Evaluator,
        timeout_seconds: float | None = None,
    ) -> None:
        self.axes, self.targets = axes, targets
        self.setting_count = count_settings(axes)
        self.is_finished = False  # False if a limit or an interrupt ended the search.
        self._evaluate = evaluate
        self._deadline = inf if timeout_seconds is None else monotonic() + timeout_seconds
        self._trials: dict[Point, Trial] = {}
        self._best_point = tuple(len(axis.values) // 2 for axis in axes)
        self._best_loss: Loss = True, inf

    def list_trials(self) -> list[Trial]:
        """Return the trials so far, in the grid's order."""
        return [self._trials[point] for point in sorted(self._trials)]

    def get_progress(self) -> float:
        """Return a lower bound on the fraction of the search that is done."""
        return min(1, len(self._trials) / min(self.setting_count, limits.TUNING_TRIALS.maximum))

    def run(self, is_exhaustive: bool = False) -> None:
        """Search. If the grid is small, or `is_exhaustive`, try every setting."""
        is_exhaustive |= self.setting_count <= MAX_EXHAUSTIVE_SETTINGS
        if is_exhaustive and self._deadline == inf:
            limits.GRID_CELLS.check(self.setting_count)
            self._record_trials(list(iter_points(self.axes)))
            self.is_finished = True
            return
        with suppress(_SearchStoppedError):
            self._search_grid()
            for point in iter_points(self.axes) if is_exhaustive else ():
                self._try_points([point])

    def _search_grid(self) -> None:
        indexes = range(len(self.axes))
        is_small = self._count_corners(self._get_box(indexes)) <= _MAX_CORNERS
        # Coordinate descent finds a good trial cheaply, which lets most boxes be discarded.
        for size in [1] * (len(indexes) > 1) + [2] * (len(indexes) > 2 and not is_small):
            previous_loss = None
            while previous_loss != self._best_loss:
                previous_loss = self._best_loss
                for subset in combinations(indexes, size):
                    self._search_boxes([self._get_box(subset)])
        if not is_small and len(indexes) > 2:
            self.is_finished = self._is_good_enough()
            return
        self._search_boxes([self._get_box(indexes)])
        self.is_finished = True
        # The rest matters only to a figure that is not monotonic.
        if self._deadline < inf:
            self._deadline = min(self._deadline, monotonic() + _REFINEMENT_SECONDS)
        self._search_boxes(self._partition_grid())
        for index, axis in enumerate(self.axes):
            if axis.is_ordered:
                self._search_neighbours(index)

    def _search_neighbours(self, axis_index: int) -> None:
        """Step to each side of the best point, and halve the step when neither side is better."""
        length = len(self.axes[axis_index].values)
        step = max(1, length // 8)
        while step and not self._is_good_enough():
            point = self._best_point
            self._try_points(
                (*point[:axis_index], value_index, *point[axis_index + 1 :])
                for value_index in (point[axis_index] - step, point[axis_index] + step)
                if 0 <= value_index < length
            )
            if point == self._best_point:
                step //= 2

    def _get_box(self, free_indexes: Sequence[int]) -> Box:
        """Return the box through the best point that spans the axes `free_indexes`."""
        return tuple(
            (0, len(axis.values) - 1) if index in free_indexes else (value_index, value_index)
            for index, (axis, value_index) in enumerate(
                zip(self.axes, self._best_point, strict=True)
            )
        )

    def _partition_grid(self) -> Iterable[Box]:
        segment_count = _SEGMENT_COUNTS.get(sum(axis.is_ordered for axis in self.axes), 1)

        def list_segments(axis: Axis) -> list[tuple[int, int]]:
            last, count = len(axis.values) - 1, segment_count if axis.is_ordered else 1
            boundaries = sorted({last * index // count for index in range(count + 1)})
            return list(pairwise(boundaries)) or [(0, 0)]

        return product(*map(list_segments, self.axes))

    def _list_corner_indexes(self, box: Box) -> list[Sequence[int]]:
        """On an unordered axis, every value counts as a corner."""
        return [
            sorted({first, last}) if axis.is_ordered else range(first, last + 1)
            for axis, (first, last) in zip(self.axes, box, strict=True)
        ]

    def _count_corners(self, box: Box) -> int:
        return prod(map(len, self._list_corner_indexes(box)))

    def _search_boxes(self, boxes: Iterable[Box]) -> None:
        queue: list[tuple[Loss, int, Box]] = []

        def enqueue_box(box: Box) -> None:
            if not self._is_good_enough() and (loss := self._bound_loss(box)):
                # Among equal bounds the smallest box comes first, to reach single settings early.
                heappush(queue, (loss, prod(last - first + 1 for first, last in box), box))

        for box in boxes:
            enqueue_box(box)
        while queue and queue[0][0] < self._best_loss and not self._is_good_enough():
            for part in self._split_box(heappop(queue)[2]):
                enqueue_box(part)

    def _bound_loss(self, box: Box) -> Loss | None:
        """Return a lower bound on the loss in `box`, or None if no corner has a usable figure."""
        corners = self._try_points(product(*self._list_corner_indexes(box)))
        if not any(trial.is_usable for trial in corners):
            return None
        if not all(trial.is_usable for trial in corners):
            return False, 0
        return compute_loss(self.targets, compute_distances(self.targets, corners))

    def _split_box(self, box: Box) -> list[Box]:
        """Split an unordered axis or else the longest one. A box of only corners has no parts."""
        widths = [
            (last - first) * axis.is_ordered
            for axis, (first, last) in zip(self.axes, box, strict=True)
        ]
        if max(widths) < 2:
            return []
        unordered_indexes = [
            index for index, (first, last) in enumerate(box) if first < last and not widths[index]
        ]
        index = next(iter(unordered_indexes), widths.index(max(widths)))
        first, last = box[index]
        segments = [(first, (first + last) // 2), ((first + last) // 2, last)]
        if unordered_indexes:
            segments = [(value_index, value_index) for value_index in range(first, last + 1)]
        return [(*box[:index], segment, *box[index + 1 :]) for segment in segments]

    def _is_good_enough(self) -> bool:
        """Return whether no other setting could be told to be nearer than the best one."""
        trial = self._trials.get(self._best_point)
        if trial is None or not trial.is_usable:
            return False
        distances = compute_min_distances(self.targets, trial, "interval")
        return not self._best_loss[0] and max(distances) < _NEGLIGIBLE_DISTANCE

    def _try_points(self, points: Iterable[Point]) -> list[Trial]:
        point_list, new_points = [], []
        for point in points:
            point_list.append(point)
            new_points += [point] * (point not in self._trials)
            if len(self._trials) + len(new_points) > limits.TUNING_TRIALS.maximum:
                raise _SearchStoppedError
        if new_points:
            self._record_trials(new_points)
        return [self._trials[point] for point in point_list]

    def _record_trials(self, points: Sequence[Point]) -> None:
        grid = [get_settings(self.axes, point) for point in points]
        for point, settings, result in zip(points, grid, self._evaluate(grid), strict=True):
            trial = self._trials[point] = build_trial(settings, result, self.targets)
            if (
                trial.is_usable
                and (loss := compute_trial_loss(self.targets, trial)) < self._best_loss
            ):
                self._best_point, self._best_loss = point, loss
            if monotonic() > self._deadline:
                raise _SearchStoppedError
