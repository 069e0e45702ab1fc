"""The statistics that rules read from a pool, and monoids that track only those statistics."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import reduce
from math import inf
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from hackdsl.dice import sums
from hackdsl.dice.costs import FACE_BITS, estimate_products_cost
from hackdsl.dice.distribution import (
    Distribution,
    add_distributions,
    combine_distributions,
    make_constant,
)
from hackdsl.dice.faces import FaceTest, build_predicate
from hackdsl.limits import Budget
from hackdsl.values import Number, Pool, normalise_number

K = TypeVar("K")
Faces: TypeAlias = tuple[Number, ...]

# Larger than any die count that a budget allows, and odd so that its powers hash well.
_COUNT_RADIX = 1_000_000_007


class PoolReads(NamedTuple):
    faces: bool = False  # The entire multiset is needed.
    total: bool = False
    size: bool = False
    highest: bool = False
    lowest: bool = False
    tests: tuple[FaceTest, ...] = ()  # The count of passing faces is read for each.

    def build_counter(self) -> Callable[[Number], int]:
        """Return a face score whose sum encodes each test's count, and the pool's size if it is
        read.
        """
        tests = [build_predicate(test) for test in self.tests]

        def score_face(face: Number) -> int:
            digits = int(self.size)
            for test in tests:
                digits = digits * _COUNT_RADIX + test(face)
            return digits

        return score_face


class Statistic(ABC, Generic[K]):
    """Maps a pool to a key, such that the key of a union is `join_keys` of the parts' keys."""

    empty_key: K

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    @abstractmethod
    def get_face_key(self, face: Number) -> K: ...

    @abstractmethod
    def join_keys(self, a: K, b: K) -> K: ...

    @abstractmethod
    def convolve(self, a: Distribution[K], b: Distribution[K]) -> Distribution[K]: ...

    def get_pool_key(self, faces: Iterable[Number]) -> K:
        return reduce(self.join_keys, map(self.get_face_key, faces), self.empty_key)

    def convolve_repeatedly(
        self, die: Distribution[K], die_count: int, inverse_tolerance: int
    ) -> Distribution[K]:
        if not die_count:
            return make_constant(self.empty_key)
        return sums.convolve_repeatedly(
            die, die_count, self.convolve, inverse_tolerance, self.budget
        )

    def _join_all_pairs(self, a: Distribution[K], b: Distribution[K], size: int) -> Distribution[K]:
        """Join every pair of keys, which represent pools of up to `size` dice."""
        pair_count = len(a.weights) * len(b.weights)
        self.budget.charge_work(estimate_products_cost(pair_count, 0, 0) * (20 + size) // 8)
        return combine_distributions(a, b, self.join_keys, self.budget, FACE_BITS * (size + 6))


class ScoreStatistic(Statistic[Number]):
    """The key is the sum of a score for each face."""

    empty_key = 0

    def __init__(self, score: Callable[[Number], Number], budget: Budget) -> None:
        super().__init__(budget)
        self._score = score

    def get_face_key(self, face: Number) -> Number:
        return self._score(face)

    def join_keys(self, a: Number, b: Number) -> Number:
        return normalise_number(a + b)

    def convolve(self, a: Distribution[Number], b: Distribution[Number]) -> Distribution[Number]:
        return add_distributions(a, b, self.budget)

    def convolve_repeatedly(
        self, die: Distribution[Number], die_count: int, inverse_tolerance: int
    ) -> Distribution[Number]:
        return sums.sum_dice(die, die_count, inverse_tolerance, self.budget)


class MultisetStatistic(Statistic[Faces]):
    """The key is the sorted faces within `keep_slice`."""

    empty_key = ()

    def __init__(self, keep_slice: slice, budget: Budget) -> None:
        super().__init__(budget)
        self._keep_slice = keep_slice

    def get_face_key(self, face: Number) -> Faces:
        return self.join_keys((face,), ())

    def join_keys(self, a: Faces, b: Faces) -> Faces:
        return tuple(sorted(a + b))[self._keep_slice]

    def convolve(self, a: Distribution[Faces], b: Distribution[Faces]) -> Distribution[Faces]:
        size = max(map(len, a.weights), default=0) + max(map(len, b.weights), default=0)
        return self._join_all_pairs(a, b, len(range(size)[self._keep_slice]))


Summary: TypeAlias = tuple[int, Number, Any, Any]


class SummaryStatistic(Statistic[Summary]):
    """The key is (counts, total, highest, lowest), each at its identity value unless it is read."""

    empty_key = (0, 0, -inf, inf)

    def __init__(self, reads: PoolReads, budget: Budget) -> None:
        super().__init__(budget)
        self._reads, self._counter = reads, reads.build_counter()
        self._witnesses: dict[Summary, Faces] = {self.empty_key: ()}

    def get_witness_pool(self, key: Summary) -> Pool:
        """Return a representative pool with `key`."""
        return Pool(sorted(self._witnesses[key]))

    def get_face_key(self, face: Number) -> Summary:
        reads = self._reads
        highest, lowest = face if reads.highest else -inf, face if reads.lowest else inf
        key = (self._counter(face), face if reads.total else 0, highest, lowest)
        self._witnesses.setdefault(key, (face,))
        return key

    def join_keys(self, a: Summary, b: Summary) -> Summary:
        highest, lowest = a[2] if a[2] > b[2] else b[2], a[3] if a[3] < b[3] else b[3]
        key, witnesses = (a[0] + b[0], a[1] + b[1], highest, lowest), self._witnesses
        if key not in witnesses:
            witnesses[key] = witnesses[a] + witnesses[b]
            self.budget.charge_work(len(witnesses[key]))
        return key

    def convolve(self, a: Distribution[Summary], b: Distribution[Summary]) -> Distribution[Summary]:
        return self._join_all_pairs(a, b, 4)
