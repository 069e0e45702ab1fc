"""Evaluate a term ahead of time for each option that one slot can hold."""

from collections.abc import Mapping
from contextlib import suppress

from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS
from hackdsl.ir.slots import Slot
from hackdsl.runtime.host import Code, Frame, Host, NoDiceHost
from hackdsl.values import Value

_MAX_OPTIONS, _MAX_WORK = 1_000, 2_000


def create_frame(host: Host, slot_count: int, values: Mapping[Slot, Value]) -> Frame:
    """Return a frame in which only the slots of `values` are set."""
    frame: Frame = [host, *[None] * slot_count]
    for slot, value in values.items():
        frame[slot.index] = value
    return frame


def tabulate_code(
    code: Code,
    slot: Slot,
    slot_count: int,
    constants: Mapping[Slot, Value] = {},
) -> dict[Value, Value]:
    """Return the value of `code` for `none` and each option, or nothing if that is slow.

    An option for which it raises an error is left out.
    """
    host, values = NoDiceHost(), {}
    frame = create_frame(host, slot_count, constants)
    for option in (None, *sorted(slot.type.names)) if len(slot.type.names) <= _MAX_OPTIONS else ():
        frame[slot.index] = option
        with suppress(*EVALUATION_ERRORS):
            values[option] = code(frame)
        if host.work > _MAX_WORK:
            return {}
    return values
