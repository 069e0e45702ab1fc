"""The observations that a seat makes in play, shared by events, beliefs and hints."""

from collections.abc import Sequence
from typing import TypeAlias

from hackdsl.dice.rolling import format_dice
from hackdsl.dice.spec import Dice
from hackdsl.ir.slots import Audience, can_see
from hackdsl.runtime.host import Host
from hackdsl.runtime.move_generator import LegalMove
from hackdsl.values import Value

# A kind tag, followed by the fields that distinguish observations of that kind.
Observation: TypeAlias = tuple[Value, ...]


def make_roll_observation(dice: Dice, result: Value) -> Observation:
    return "roll", format_dice(dice), result


def make_draw_observation(item: Value) -> Observation:
    return "draw", item


def make_move_observation(seat: str, name: str, args: tuple[Value, ...]) -> Observation:
    return "move", seat, name, args


class ObservationRecorder(Host):
    """A mixin that records observations. It must precede the dice-supplying host in the bases."""

    is_recording = True
    seat: str | None = None
    observations: list[Observation]

    def record_observation(self, observation: Observation, audience: Audience) -> None:
        """Append `observation` if `self.seat` can see it. Subclasses may override this."""
        if can_see(self.seat, audience):
            self.observations.append(observation)

    def roll(self, dice: Dice) -> Value:
        result = super().roll(dice)  # type: ignore[safe-super]
        if dice.die_count:
            self.record_observation(make_roll_observation(dice, result), self.dice_audience)
        return result

    def pick(self, items: Sequence[Value]) -> int:
        index: int = super().pick(items)  # type: ignore[safe-super]
        self.record_observation(make_draw_observation(items[index]), self.dice_audience)
        return index

    def say(self, text: str, audience: Audience) -> None:
        if text.strip():
            self.record_observation(("say", text), audience)

    def on_move(self, seat: str, move: LegalMove, audience: Audience) -> None:
        self.record_observation(
            make_move_observation(seat, move.compiled_move.name, move.args), audience
        )
