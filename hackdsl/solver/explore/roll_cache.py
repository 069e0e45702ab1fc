"""Cache dice distributions across queries, such as the cells of a grid."""

from collections.abc import Callable, Hashable

from hackdsl.dice.distribution import Distribution
from hackdsl.limits import Budget
from hackdsl.values import Value

# In machine words, approximately.
_CAPACITY = 4_000_000


class RollCache:
    def __init__(self) -> None:
        self._entries: dict[Hashable, tuple[Distribution[Value], int]] = {}
        self._size = 0

    def get(
        self, key: Hashable, compute: Callable[[], Distribution[Value]], budget: Budget
    ) -> Distribution[Value]:
        """Return the distribution for `key`, calling `compute` on a miss.

        A hit charges `budget` the same work as a miss, so results do not depend on earlier queries.
        """
        if key in self._entries:
            distribution, work = self._entries[key]
            budget.charge_work(work)
            return distribution
        work_before, distribution = budget.used, compute()
        size = 100 + len(distribution.weights) * (30 + distribution.bits // 64)
        if self._size + size > _CAPACITY:
            self._entries, self._size = {}, 0
        if size <= _CAPACITY:
            self._entries[key] = distribution, budget.used - work_before
            self._size += size
        return distribution


ROLL_CACHE = RollCache()
