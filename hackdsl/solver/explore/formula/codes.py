"""Integer encoding of a formula's values, and subsets of its operands."""

from functools import lru_cache
from itertools import combinations
from typing import TypeAlias

from hackdsl.util.rationals import mpq
from hackdsl.values import Number, Value

Multiset: TypeAlias = tuple[Number, ...]

# A code packs a reduced fraction into one integer, with the numerator in the high bits. Code 0
# represents division by zero.
DENOMINATOR_BITS = 31
DENOMINATOR_MASK = (1 << DENOMINATOR_BITS) - 1


def decode_fraction(code: int) -> Value:
    numerator, denominator = code >> DENOMINATOR_BITS, code & DENOMINATOR_MASK
    if denominator == 0:
        return None
    return numerator if denominator == 1 else mpq(numerator, denominator)


@lru_cache(maxsize=8192)
def list_subsets(operands: Multiset, size: int) -> tuple[Multiset, ...]:
    return tuple(dict.fromkeys(combinations(operands, size)))


@lru_cache(maxsize=4096)
def list_subsets_by_size(operands: Multiset) -> tuple[Multiset, ...]:
    return tuple(
        subset for size in range(len(operands)) for subset in list_subsets(operands, size + 1)
    )
