"""Keep CPython from allocating and freeing a chunk of its frame stack on every call.

Frames are stored in chunks of 16 KiB, and a chunk is unmapped as soon as it is empty. A hot call
that straddles a boundary therefore makes two system calls each time, and can run 25 times slower.
"""

from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

# A chunk's size is a power of two, so a frame just over 512 KiB leaves nearly as much again free.
_FRAME_SLOT_COUNT = 2**16


def call_with_reserved_stack(function: Callable[[], Result]) -> Result:
    """Call `function` from a frame whose chunk has room for thousands more."""
    return function()


call_with_reserved_stack.__code__ = call_with_reserved_stack.__code__.replace(
    co_stacksize=_FRAME_SLOT_COUNT
)
