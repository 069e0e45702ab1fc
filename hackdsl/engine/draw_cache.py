"""Cache the draws of undone or refused moves, for reuse when they are retried."""

from collections import Counter

from hackdsl.engine.dice_source import Draws
from hackdsl.engine.turns import Command


class DrawCache:
    """Gives the nth occurrence of a move the draws of any earlier nth occurrence.

    Neither an undo nor an intervening move therefore yields a new roll. The draws of a failed move
    apply only at the same turn count; otherwise one bad roll would block that move permanently.
    """

    def __init__(self) -> None:
        self._turn_count = 0  # Excludes undone turns.
        self._occurrence_counts: dict[Command, int] = {}
        self._undone: dict[tuple[Command, int], Draws] = {}  # Keyed by prior occurrence count.
        self._failed: dict[tuple[Command, int], Draws] = {}  # Keyed by turn count.

    def get_draws(self, move: Command) -> Draws:
        if not (self._failed or self._undone):
            return ()
        failed = self._failed.get((move, self._turn_count))
        return failed or self._undone.get((move, self._occurrence_counts.get(move, 0)), ())

    def was_undone(self, move: Command) -> bool:
        return (move, self._occurrence_counts.get(move, 0)) in self._undone

    def record_success(self, move: Command, draws: Draws) -> Draws:
        """Record that `move` succeeded, and return the draws to pass to `record_undo`."""
        if self._failed or self._undone:
            draws = self._merge_draws(move, draws)
            self._failed.pop((move, self._turn_count), None)
        self._turn_count += 1
        self._occurrence_counts[move] = self._occurrence_counts.get(move, 0) + 1
        return draws

    def record_failure(self, move: Command, draws: Draws) -> None:
        self._failed[move, self._turn_count] = self._merge_draws(move, draws)
        self._undone.pop((move, self._occurrence_counts.get(move, 0)), None)

    def record_undo(self, move: Command, draws: Draws) -> None:
        self._turn_count -= 1
        self._occurrence_counts[move] -= 1
        if draws:
            self._undone[move, self._occurrence_counts[move]] = draws

    def _merge_draws(self, move: Command, draws: Draws) -> Draws:
        """Return `draws` plus the cached draws of `move` that they do not replace.

        After a ruling, or with different physical dice, a move may roll fewer dice than before.
        """
        replacement_counts, unused_draws = Counter(kind for kind, _, _ in draws), []
        for draw in self.get_draws(move):
            replacement_counts[draw[0]] -= 1
            if replacement_counts[draw[0]] < 0:
                unused_draws.append(draw)
        return *draws, *unused_draws
