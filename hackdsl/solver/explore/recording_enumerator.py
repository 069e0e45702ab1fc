"""An enumerator that also records one seat's observations."""

from collections.abc import Sequence

from hackdsl.dice.spec import Dice
from hackdsl.limits import Budget
from hackdsl.runtime.observations import Observation, ObservationRecorder, make_roll_observation
from hackdsl.solver.explore.enumerator import Enumerator, PathDiscarded
from hackdsl.values import Value


class RecordingEnumerator(ObservationRecorder, Enumerator):
    """If `expected` is set, the dice that the seat observes are conditioned on matching it."""

    def __init__(self, budget: Budget, seat: str | None) -> None:
        super().__init__(budget)
        self.seat, self.observations = seat, []
        self.expected: Sequence[Value] | None = None
        self.is_observing = False

    def roll(self, dice: Dice) -> Value:
        if self.expected is None or not dice.die_count:
            return super().roll(dice)
        # The same dice give a result the same likelihood in every state, so it cancels out.
        next_expected = self._peek_expected()
        if next_expected[:-1] != make_roll_observation(dice, None)[:-1]:
            raise PathDiscarded
        self.observations.append(next_expected)
        return next_expected[-1]

    def pick(self, items: Sequence[Value]) -> int:
        if not self.is_observing:
            return Enumerator.pick(self, items)
        next_expected, index = self._peek_expected(), super().pick(items)
        if self.expected is not None and next_expected != self.observations[-1]:
            raise PathDiscarded
        return index

    def _peek_expected(self) -> Observation:
        remaining = (self.expected or ())[len(self.observations) :]
        return remaining[0] if remaining else ()
