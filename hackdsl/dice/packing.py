"""Kronecker substitution: pack weights into one integer, so that a product convolves two dice."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import Any, NamedTuple

from hackdsl import limits
from hackdsl.dice.costs import check_packing_memory, estimate_packed_cost
from hackdsl.limits import Budget
from hackdsl.values import Number, normalise_number

# Up to this size Python's integers are about as fast as GMP's, which are slow to import.
_SMALL_BITS = 4_000


class Grid(NamedTuple):
    """An arithmetic progression, with one slot for each of its values."""

    spacing: Number

    @classmethod
    def from_values(cls, *groups: Collection[Number]) -> "Grid":
        """Return the coarsest grid that contains each of `groups`, relative to its own minimum."""
        offsets: list[Any] = []
        for group in groups:
            first = next(iter(group))
            offsets += [value - first for value in group]
        if isinstance(sum(offsets), int):
            return cls(gcd(*offsets) or 1)
        scale = lcm(*(offset.denominator for offset in offsets))
        return cls(
            normalise_number(
                Fraction(gcd(*(int(offset * scale) for offset in offsets)) or 1, scale)
            )
        )

    def to_slots(self, weights: Mapping[Number, int]) -> dict[int, int]:
        minimum, spacing = min(weights), self.spacing
        return {(value - minimum) // spacing: weight for value, weight in weights.items()}

    def to_weights(self, minimum: Number, coefficients: Sequence[int]) -> dict[Number, int]:
        """Map the value of each slot to its coefficient, omitting zeros."""
        limits.DISTRIBUTION_VALUES.check(len(coefficients) - coefficients.count(0))
        spacing = self.spacing
        if isinstance(minimum, int) and isinstance(spacing, int):
            values = range(minimum, minimum + spacing * len(coefficients), spacing)
            return {
                value: weight for value, weight in zip(values, coefficients, strict=True) if weight
            }
        return {
            normalise_number(minimum + spacing * slot): weight
            for slot, weight in enumerate(coefficients)
            if weight
        }


class Packer:
    """Packs polynomials for a result of `length` slots, whose weights each fit in `bits`."""

    def __init__(self, length: int, bits: int, budget: Budget) -> None:
        check_packing_memory(length, bits, budget)
        budget.charge_work(estimate_packed_cost(length, bits))
        self.bits = bits
        self._gmp: Any = None
        self.integer_type: Any = int
        if length * bits > _SMALL_BITS:
            from hackdsl.util import rationals

            self._gmp, self.integer_type = rationals, rationals.mpz

    def pack(self, slots: Mapping[int, int]) -> Any:
        bits = self.bits
        if not self._gmp:
            return sum([weight << slot * bits for slot, weight in slots.items()])
        coefficients = [0] * (max(slots) + 1)
        for slot, weight in slots.items():
            coefficients[slot] = weight
        return self._gmp.pack(coefficients, bits)

    def unpack(self, packed: Any) -> list[int]:
        if self._gmp:
            return list(map(int, self._gmp.unpack(packed, self.bits)))
        mask = (1 << self.bits) - 1
        return [packed >> start & mask for start in range(0, packed.bit_length(), self.bits)]
