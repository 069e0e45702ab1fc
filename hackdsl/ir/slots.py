"""Storage slots, and the dependencies of a term on them."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from hackdsl.diagnostics import Span
from hackdsl.ir.types import Type
from hackdsl.model.definitions import GM
from hackdsl.values import Record, Value

# The seats that see something besides the GM; None is everyone.
Audience: TypeAlias = frozenset[str] | None
# A "let" has one assignment, and a "local" has several.
SlotKind: TypeAlias = Literal["input", "var", "let", "arg", "local"]


def can_see(seat: str | None, audience: Audience) -> bool:
    """Return whether `seat` is the GM or in `audience`. A `seat` of None is an onlooker."""
    return audience is None or seat == GM or seat in audience


class Slot:
    """The storage of one named value. There is no recursion, so its frame index is fixed."""

    __slots__ = (
        "audience",
        "has_per_seat_entries",
        "index",
        "is_effect",
        "is_inferable",
        "kind",
        "name",
        "span",
        "type",
    )

    def __init__(self, index: int, name: str, kind: SlotKind, type: Type, span: Span) -> None:
        self.index = index
        self.name = name  # Empty for a value that the author did not name.
        self.kind = kind
        self.type = type
        self.span = span
        self.audience: Audience = None
        self.is_effect = False
        self.is_inferable = False  # For a secret var: whether everyone can infer its value.
        self.has_per_seat_entries = False  # Whether each seat also sees the entry with its name.

    def get_visible_value(self, seat: str | None, value: Value) -> Value:
        """Return the part of `value` that `seat` may see, or `HIDDEN`."""
        if can_see(seat, self.audience):
            return value
        if self.has_per_seat_entries and seat in self.type.fields and value:
            return Record(((seat,), value[value[0].index(seat) + 1]))
        return HIDDEN


def is_secret(slot: Slot, seats: Iterable[str]) -> bool:
    """Return whether `slot` is hidden from any of `seats`."""
    return not all(can_see(seat, slot.audience) for seat in seats)


HIDDEN = object()
Slots = frozenset[Slot]
NO_SLOTS: Slots = frozenset()


class Uses(NamedTuple):
    """The dependencies of a term, including those of the functions and tables that it calls."""

    reads: Slots = NO_SLOTS
    tainting_reads: Slots = NO_SLOTS  # Slots read outside any `reveal`.
    control_dependencies: Slots = NO_SLOTS  # Slots that determine which dice are rolled.
    rolls_dice: bool = False

    @staticmethod
    def merge_all(all_uses: Iterable["Uses"]) -> "Uses":
        merged = NO_USES
        for uses in all_uses:
            if merged is NO_USES:
                merged = uses
            elif uses is not NO_USES and uses is not merged:
                merged = Uses(
                    merged.reads | uses.reads,
                    merged.tainting_reads | uses.tainting_reads,
                    merged.control_dependencies | uses.control_dependencies,
                    merged.rolls_dice or uses.rolls_dice,
                )
        return merged

    def add_control_dependency(self, condition: "Uses", rolls_dice: bool) -> "Uses":
        """Return these uses, control dependent on `condition` if `rolls_dice` is true."""
        return (
            self._replace(control_dependencies=self.control_dependencies | condition.tainting_reads)
            if rolls_dice
            else self
        )

    def bind_slot(self, slot: Slot, value: "Uses") -> "Uses":
        """Return these uses as seen outside the scope that binds `slot` to `value`."""
        bound = {slot}
        return Uses(
            self.reads - bound | value.reads,
            self.tainting_reads - bound
            | (value.tainting_reads if slot in self.tainting_reads else NO_SLOTS),
            self.control_dependencies - bound
            | value.control_dependencies
            | (value.tainting_reads if slot in self.control_dependencies else NO_SLOTS),
            self.rolls_dice or value.rolls_dice,
        )


NO_USES = Uses()
