"""Dynamic arrays, and operations on segments: lists that are concatenated in one array.

Every index array is `intp`, which has 32 bits in a browser.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]

_RAMP = np.arange(2**18, dtype=np.intp)


class DynamicArray:
    """An array with amortised appends."""

    def __init__(self, dtype: DTypeLike, items: ArrayLike = ()) -> None:
        self.array = self._buffer = np.array(items, dtype)

    def __len__(self) -> int:
        return len(self.array)

    def append_zeros(self, count: int) -> Array:
        """Append `count` zeros, and return a view of them."""
        size = len(self.array)
        if size + count > len(self._buffer):
            # Pages of zeros take no memory until they are written to.
            self._buffer = np.zeros(2 * (size + count), self._buffer.dtype)
            self._buffer[:size] = self.array
        self.array = self._buffer[: size + count]
        return self.array[size:]

    def extend(self, items: Array | list[Any]) -> None:
        self.append_zeros(len(items))[:] = items


def make_indexes(count: int) -> Array:
    return np.arange(count, dtype=np.intp)


def find_nonzero(flags: Array) -> Array:
    return flags.nonzero()[0]


def compute_starts(counts: Array) -> Array:
    """Return the offset of each segment, given their lengths `counts`."""
    starts: Array = counts.astype(np.intp, copy=False).cumsum() - counts
    return starts


def compute_segment_ids(counts: Array) -> Array:
    """Return the segment of each item, given the segment lengths `counts`."""
    return make_indexes(len(counts)).repeat(counts)


def concatenate_ranges(starts: Array, counts: Array) -> Array:
    """Return the index of every item of the segments at `starts`."""
    shifts: Array = (starts - compute_starts(counts)).repeat(counts)
    shifts += _RAMP[: len(shifts)] if len(shifts) <= len(_RAMP) else make_indexes(len(shifts))
    return shifts


def find_distinct(numbers: Array, scratch: Array) -> Array:
    """Return `numbers` without duplicates or sorting. They must be valid indexes of `scratch`."""
    order = make_indexes(len(numbers))
    scratch[numbers] = order
    unique: Array = numbers[scratch.take(numbers) == order]
    return unique


def find_first_flags(flags: Array, starts: Array) -> Array:
    """Return the index of the first set flag in each segment. Every segment must have one."""
    matches = find_nonzero(flags)
    return matches.take(matches.searchsorted(starts))


def find_first_maxima(numbers: Array, counts: Array) -> Array:
    """Return the index of the first maximum of each segment. No segment may be empty."""
    starts = compute_starts(counts)
    return find_first_flags(numbers == np.maximum.reduceat(numbers, starts).repeat(counts), starts)


def sample_items(starts: Array, counts: Array, rng: "np.random.Generator") -> Array:
    """Return the index of a uniformly random item of each segment."""
    sampled: Array = starts + (rng.random(len(counts)) * counts).astype(np.intp)
    return sampled


def stable_argsort(keys: Array) -> Array:
    """Return a stable `argsort` of non-negative integers, using the much faster `sort`."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 62:
        return keys.argsort(kind="stable")
    packed: Array = keys.astype(np.int64) << bits | make_indexes(len(keys))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed.astype(np.intp, copy=False)
