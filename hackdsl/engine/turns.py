"""The turns of a game: each one's command and resulting state."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias, TypeVar

from hackdsl.engine.dice_source import Draws, TurnDice
from hackdsl.engine.events import Event, TurnContext
from hackdsl.engine.roll_requests import RollRequest
from hackdsl.engine.roster_changes import ChangeRoster, CompiledScene
from hackdsl.engine.rulings import GoTo, SetVar
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import Machine
from hackdsl.runtime.move_generator import LegalMove
from hackdsl.values import Announcement

# Each command advances a frame from a block to the next yield point. Equal commands reuse the same
# draws, so no command stores its typed text.


class Start(NamedTuple):
    def run(self, machine: Machine, frame: Frame, block_index: int) -> int:
        return machine.advance(frame, block_index)


class MakeMove(NamedTuple):
    block_index: int  # In a `together` state, the block of this seat's choice.
    seat: str
    move: LegalMove

    def run(self, machine: Machine, frame: Frame, block_index: int) -> int:
        return machine.apply_move(frame, self.block_index, self.move)


Command: TypeAlias = Start | MakeMove | SetVar | GoTo | ChangeRoster


class Suspension(NamedTuple):
    """A turn's roll request, and what is needed to run the turn again once it is answered."""

    request: RollRequest
    cached_draws: Draws
    public_frame: Frame  # The frame at the last request that everyone could see.


@dataclass(slots=True)
class Turn:
    command: Command
    dice: TurnDice
    events: Sequence[Event]
    event_range: tuple[int, int]  # Indexes into `Play.events`. It may enclose notes.
    block_index: int  # Meaningless while the turn is suspended.
    frame: Frame  # Must not be mutated.
    actor: str
    scene: CompiledScene
    context: TurnContext
    suspension: Suspension | None = None
    merged_draws: Draws = ()  # `dice.draws`, and the command's cached draws that it left unused.

    @property
    def mover(self) -> str | None:
        return self.command.seat if isinstance(self.command, MakeMove) else None

    @property
    def is_uncommitted_choice(self) -> bool:
        """Whether it only recorded one seat's simultaneous choice, with others still pending."""
        return len(self.events) == 1 and self.events[0].fields["event"] == "choice"

    @property
    def reveals_choices(self) -> bool:
        """Whether it announced simultaneous choices."""
        subjects = [event.observation[1] for event in self.events if event.observation]
        return Announcement in map(type, subjects)


class _PerTurn(Protocol):
    @property
    def turn(self) -> Turn: ...


Update = TypeVar("Update", bound=_PerTurn)


def sync_turn_updates(
    updates: list[Update],
    turns: Sequence[Turn],
    compute_update: Callable[[Update | None, Turn], Update],
) -> Update:
    """Drop the `updates` of undone turns, append one for each new turn, and return the last."""
    del updates[len(turns) :]
    while updates and updates[-1].turn is not turns[len(updates) - 1]:
        updates.pop()
    for turn in turns[len(updates) :]:
        updates.append(compute_update(updates[-1] if updates else None, turn))
    return updates[-1]
