"""The host interface, which supplies dice to compiled rules and receives their output."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from hackdsl import limits
from hackdsl.dice.spec import Dice
from hackdsl.ir.slots import Audience
from hackdsl.values import Value

# The host, then the value of each slot at its index. A list is the fastest type to index.
Frame: TypeAlias = list[Any]
Code: TypeAlias = Callable[[Frame], Value]


class Host(ABC):
    is_recording = False  # Whether `on_move` must be called for each move.

    def __init__(self) -> None:
        self.work = 0
        self.depth = 0  # The recursion depth of table lookups.
        self.dice_audience: Audience = None
        self.dice_title: str | None = None

    def charge_work(self, units: int) -> None:
        self.work += units
        if self.work > limits.MOVE_WORK.maximum:
            raise limits.MOVE_WORK.make_error()

    @abstractmethod
    def roll(self, dice: Dice) -> Value:
        """Roll `dice`, and return a `Pool` or `Bag`."""

    @abstractmethod
    def pick(self, items: Sequence[Value]) -> int:
        """Return the index of a random item of `items`."""

    def say(self, text: str, audience: Audience) -> None:  # noqa: B027
        """Receive output `text`. The default implementation discards it."""


class DiceNeededError(Exception):
    """Raised to stop a trial run at its first roll."""


class NoDiceHost(Host):
    def roll(self, dice: Dice) -> Value:
        raise DiceNeededError

    def pick(self, items: Sequence[Value]) -> int:
        raise DiceNeededError
