"""The static structure of a roll whose numeric arguments are evaluated at run time."""

from collections.abc import Sequence
from typing import NamedTuple

from hackdsl.dice import rolling
from hackdsl.dice.spec import Dice, Die, Modifier
from hackdsl.values import Value, normalise_number


class RollShape(NamedTuple):
    """A roll's args are the dice count, the sides unless `die` is set, then each
    modifier amount."""

    die: Die | None
    modifiers: tuple[tuple[Modifier, bool], ...]  # Each with whether it takes an amount.

    def build_dice(self, args: Sequence[Value]) -> Dice:
        """Return the `Dice` for the evaluated `args`."""
        values: Value = map(normalise_number, args)
        dice_count = next(values)
        die = self.die or rolling.make_numbered_die(next(values))
        modifiers = tuple(
            modifier._replace(amount=next(values)) if has_amount else modifier
            for modifier, has_amount in self.modifiers
        )
        return rolling.make_dice(dice_count, die, modifiers)
