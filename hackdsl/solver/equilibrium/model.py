"""The base class and helpers of the two models that convert a plan to a numeric game."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from hackdsl.ir.plan import Choice
from hackdsl.ir.slots import Slot
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import Machine
from hackdsl.runtime.move_generator import LegalMove
from hackdsl.solver.equilibrium.numeric.game import Game
from hackdsl.solver.equilibrium.numeric.sequence_form import SequenceForm, Treeplex
from hackdsl.solver.explore.enumerating_machine import EnumeratingMachine
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.graph.vectorised.arrays import Array
from hackdsl.solver.objective import evaluate_terminal, get_first_side
from hackdsl.solver.results import NONTERMINATING_OUTCOME, UnsupportedProblemError
from hackdsl.values import Number, Value

# An action's name and args, which identify a move in every machine for a plan.
MoveKey: TypeAlias = tuple[str, tuple[Value, ...]]

TRUNCATED = ~0  # The terminal that represents all truncated play.


class Decision(NamedTuple):
    """A seat's information set, as an index into its side's strategy."""

    side: int
    first_sequence: int  # The sequence of the first move.
    moves: list[MoveKey]  # By sequence. A move repeats when allies choose simultaneously.
    accrued_score: Value = 0  # The counters' score, excluding this stage's rewards.


class GameModel(ABC):
    """Position 0 is the start. Until the game is built, terminal n is encoded as the target ~n."""

    game: Game
    conditioned_stage: Game | None = None  # The actual first stage, if the GM has set a secret.
    has_truncated_dice = False
    is_truncated = False  # Whether the size limit excluded positions or histories.

    def __init__(self, machine: EnumeratingMachine, counters: Mapping[Slot, Number]) -> None:
        self.machine = machine
        allies = get_first_side(machine.plan)
        self.sides = {seat: int(seat not in allies) for seat in machine.plan.rules.seats}
        self.counter_rates = {slot.index: rate for slot, rate in counters.items()}
        self._terminal_ids: dict[Terminal | None, int] = {None: TRUNCATED}

    @property
    def terminals(self) -> list[Terminal | None]:
        return list(self._terminal_ids)

    @property
    def may_have_other_terminals(self) -> bool:
        """Whether the truncated part may reach terminals that are not in `terminals`."""
        return self.has_truncated_dice

    @abstractmethod
    def build_game(self, max_size: int | None) -> None:
        """Build `game`, truncated at about `max_size`."""

    def is_playable(self, strategies: list[Array]) -> bool:
        """Return whether each seat can execute its part of `strategies` from its own view."""
        return True

    def intern_terminal(self, frame: Frame, block_index: int) -> int:
        return self._terminal_ids.setdefault(
            evaluate_terminal(self.machine, frame, block_index), ~len(self._terminal_ids)
        )

    def intern_nonterminating(self) -> int:
        return self._terminal_ids.setdefault(
            Terminal(NONTERMINATING_OUTCOME, score=0), ~len(self._terminal_ids)
        )

    def get_candidate_moves(
        self, frame: Frame, block_index: int, legal_moves: list[LegalMove] | None = None
    ) -> list[LegalMove]:
        """Return a player's legal moves, or only the one that its tactics select."""
        machine = self.machine
        legal_moves = legal_moves or machine.get_legal_moves(frame, block_index)
        has_ratings = False
        for compiled_move, _ in legal_moves:
            if compiled_move.has_formula:
                raise UnsupportedProblemError
            has_ratings |= bool(compiled_move.move.ratings)
        if not has_ratings:
            return legal_moves
        return machine.tactics.select_moves(
            frame, machine.get_move_generator(block_index), legal_moves
        )


def get_move_key(move: LegalMove) -> MoveKey:
    return move.compiled_move.name, move.args


def is_deferred_choice(machine: Machine, frame: Frame, block_index: int) -> bool:
    """Return whether this is a simultaneous choice while other seats have yet to choose."""
    choice = machine.plan.blocks[block_index].terminator
    return isinstance(choice, Choice) and len(machine.get_pending_choices(frame, block_index)) > 1


def assemble_game(
    sides: list[Treeplex],
    sequences: list[Array],
    probabilities: Array,
    targets: Array,
    rewards: Array,
) -> Game:
    target_indices = np.where(targets < 0, sides[0].root_count + ~targets, targets)
    return Game(SequenceForm(sides, sequences, probabilities), target_indices, rewards)
