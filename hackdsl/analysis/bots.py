"""Choose moves for bot seats, using only each seat's observations."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from random import Random
from typing import TYPE_CHECKING

from hackdsl import limits
from hackdsl.diagnostics import HackdslError, LimitError, MoveError, PlayError
from hackdsl.encounters.bot_seats import RANDOM_BOT, assign_bots
from hackdsl.engine.move_parsing import format_legal_move
from hackdsl.engine.play import Play
from hackdsl.limits import Budget
from hackdsl.runtime.host import Frame
from hackdsl.runtime.move_generator import LegalMove, SelectionPlaceholder, has_formula_placeholder

if TYPE_CHECKING:
    from hackdsl.analysis.hints import Hinter
    from hackdsl.solver.tactics import Tactics


# Formulas and large selections are sampled without a legality check, so the rules may refuse them.
_MAX_RANDOM_ATTEMPTS = 300

Progress = Callable[[float], None] | None


def undo_last_human_turn(play: Play) -> None:
    """Revert the last human move or ruling, and all later bot moves."""
    turn_count = 1
    while turn_count < len(play.turns) and play.turns[-turn_count].mover in play.bots:
        turn_count += 1
    if turn_count == len(play.turns):
        raise MoveError("nothing-to-undo", "there is no move to take back")
    play.undo_turns(turn_count)


class BotRunner:
    def __init__(self, play: Play, get_hinter: Callable[[], "Hinter"]) -> None:
        self._play = play
        self._get_hinter = get_hinter
        self._tactics: tuple[object, Tactics] | None = None  # Keyed by the machine.

    def run(self, progress: Progress) -> None:
        """Make bot moves until a human must choose.

        A bot that cannot move is removed from its seat.
        """
        play, move_count = self._play, 0
        while play.bots and (
            seat := next(
                (
                    pending_seat
                    for pending_seat in play.get_pending_choices()
                    if pending_seat in play.bots
                ),
                None,
            )
        ):
            move_count += 1
            if move_count > limits.BOT_MOVES.maximum or not self._try_move(seat, progress):
                assign_bots(play, {seat: None})

    def _try_move(self, seat: str, progress: Progress) -> bool:
        play, attempted_moves = self._play, set()
        # Seed by this seat's turn count: an undo then repeats the same draw, and unlike the total
        # turn count it leaks no hidden moves.
        seat_turn_count = sum(turn.mover == seat for turn in play.turns)
        seed = f"{play.dice.seed}/{seat}/{seat_turn_count}"
        choice = play.machine.get_move_generator(play.get_pending_choices()[seat]).choice
        # A simultaneous choice that was revealed and reopened must not be predictable.
        rng = Random(seed + "/reopened" * play.undone_reveal_count if choice.pending_flag else seed)
        for move_text in self._iter_candidate_moves(seat, rng, progress):
            if move_text not in attempted_moves:
                attempted_moves.add(move_text)
                with suppress(MoveError, PlayError, LimitError):
                    play.make_move(move_text, seat)
                    return True
        return False

    def _iter_candidate_moves(self, seat: str, rng: Random, progress: Progress) -> Iterator[str]:
        """Chain the move sources in order of preference. A source with no result yields nothing."""
        kind, declared_tactics = self._play.bots[seat], self._play.setup.plan.rules.tactics
        best_moves, random_moves = (
            self._iter_best_moves(seat, rng, progress),
            self._iter_random_moves(seat, rng),
        )
        if kind in declared_tactics:
            return chain(self._iter_tactics_moves(seat, kind), best_moves, random_moves)
        if kind == RANDOM_BOT:
            return chain(random_moves, best_moves)
        return chain(
            best_moves,
            *(self._iter_tactics_moves(seat, tactics_name) for tactics_name in declared_tactics),
            random_moves,
        )

    def _iter_best_moves(self, seat: str, rng: Random, progress: Progress) -> Iterator[str]:
        with suppress(HackdslError):
            probabilities = self._get_hinter().compute_move_probabilities(progress, seat)
            yield rng.choices(list(probabilities), list(probabilities.values()))[0]

    def _get_tactics(self) -> "Tactics":
        from hackdsl.solver.tactics import Tactics

        if self._tactics is None or self._tactics[0] is not self._play.machine:
            self._tactics = self._play.machine, Tactics(self._play.machine, Budget())
        return self._tactics[1]

    def _iter_tactics_moves(self, seat: str, tactics_name: str) -> Iterator[str]:
        play, tactics = self._play, self._get_tactics()
        frame, move_generator = (
            play.copy_frame(),
            play.machine.get_move_generator(play.get_pending_choices()[seat]),
        )
        tactics.budget.reset()
        with suppress(HackdslError):
            legal_moves = move_generator.get_legal_moves(frame)
            top_rated_moves = tactics.select_moves(frame, move_generator, legal_moves, tactics_name)
            entry, args = move = top_rated_moves[0]
            if top_rated_moves is legal_moves or has_formula_placeholder(move):
                return
            if entry.has_formula:
                move = LegalMove(entry, (*args[:-1], tactics.format_formula(move, legal_moves)))
            yield format_legal_move(move)

    def _iter_random_moves(self, seat: str, rng: Random) -> Iterator[str]:
        legal_moves = self._play.get_legal_moves(self._play.get_pending_choices()[seat])
        for _ in range(_MAX_RANDOM_ATTEMPTS):
            yield format_legal_move(
                _complete_move_randomly(rng.choice(legal_moves), self._play.copy_frame(), rng)
            )


def _complete_move_randomly(move: LegalMove, frame: Frame, rng: Random) -> LegalMove:
    """Return `move` with a random formula or selection, if its last argument is unbound."""
    entry, args = move
    if not move.has_placeholder:
        return move
    if isinstance(args[-1], SelectionPlaceholder):
        entry.bind_args(frame, args)
        items, sizes = entry.get_selection_domain(frame, -1)
        size = rng.choice(
            [int(allowed_size) for allowed_size in sizes if 0 <= allowed_size <= len(items)]
        )
        return LegalMove(entry, (*args[:-1], tuple(rng.sample(items, size))))
    numbers = rng.sample(args[-1], rng.randint(1, len(args[-1])))
    first, *rest = (str(number) if number >= 0 else f"({number})" for number in numbers)
    return LegalMove(
        entry, (*args[:-1], first + "".join(rng.choice("+-*/") + operand for operand in rest))
    )
