"""Run a command up to the next choice of a person, without recording it."""

from collections.abc import Callable, Sequence
from itertools import chain

from hackdsl import limits
from hackdsl.diagnostics import HackdslError, MoveError
from hackdsl.engine.dice_source import DiceSource, Draws
from hackdsl.engine.events import GameHost, build_outcome_event
from hackdsl.engine.roster_changes import ChangeRoster
from hackdsl.engine.rulings import SetVar
from hackdsl.engine.turns import Command, MakeMove, Turn
from hackdsl.ir.plan import Refuse
from hackdsl.model.definitions import GM
from hackdsl.runtime.host import DiceNeededError, Frame, NoDiceHost
from hackdsl.runtime.machine import NOBODY, Machine
from hackdsl.runtime.move_generator import LegalMove, fill_formula_placeholder


def compute_legal_moves(
    machine: Machine, frame: Frame, block_index: int, actor: str
) -> list[LegalMove]:
    if actor == NOBODY:
        return []
    move_generator = machine.get_move_generator(block_index)
    if move_generator.constant_moves:
        return move_generator.constant_moves
    scratch_frame = [NoDiceHost(), *frame[1:]]
    # A seat with no legal move must fail this move, not a later view.
    for other_block_index in (
        machine.get_pending_choices(scratch_frame, block_index)[1:]
        if move_generator.choice.pending_flag
        else ()
    ):
        machine.get_move_generator(other_block_index).get_legal_moves(
            scratch_frame, is_abbreviated=True
        )
    return move_generator.get_legal_moves(scratch_frame, is_abbreviated=True)


def run_command(
    machine: Machine, frame: Frame, previous_turn: Turn, command: Command, gm_plays: bool
) -> tuple[int, str]:
    """Run `command`, and return the index of the block where it stops and the actor there."""
    block_index = command.run(machine, frame, previous_turn.block_index)
    is_edit = isinstance(command, ChangeRoster) or (
        isinstance(command, SetVar) and command.rechecks
    )
    for _ in range(limits.AUTOMATIC_STATES.maximum):
        if isinstance(refusal := machine.plan.blocks[block_index].terminator, Refuse):
            raise MoveError("refused", machine.get_checked_code(refusal.text)(frame))
        actor = machine.get_actor(frame, block_index)
        if actor == NOBODY:
            # An error in the score must fail this move, not a later view.
            outcome, _ = machine.get_payoff(frame, block_index)
            if not (is_edit and previous_turn.actor == NOBODY):
                frame[0].events.append(build_outcome_event(machine.plan, outcome))
        if actor != GM or gm_plays:
            return block_index, actor
        moves = machine.get_default_moves(frame, block_index)
        block_index = machine.apply_move(
            frame, block_index, moves[frame[0].choose_for_gm(len(moves))]
        )
    raise limits.AUTOMATIC_STATES.make_error()


def is_deadlocked(
    turn: Turn,
    command: Command,
    legal_moves: Sequence[LegalMove],
    get_cached_draws: Callable[[Command], Draws],
    gm_plays: bool,
) -> bool:
    """Return whether `command` and all `legal_moves` after `turn` fail with their cached draws."""
    # They share one host, so that their total work is bounded by the limit for one move.
    host, machine = GameHost(_CachedOnlyDiceSource(0)), turn.scene.machine

    def is_certain_to_fail(candidate: Command) -> bool:
        host.source.begin_turn(get_cached_draws(candidate))
        frame = [host, *turn.frame[1:]]
        try:
            position = run_command(machine, frame, turn, candidate, gm_plays)
            compute_legal_moves(machine, frame, *position)
        except DiceNeededError:
            return False
        except HackdslError:
            return True
        return False

    alternatives = (
        MakeMove(turn.block_index, turn.actor, fill_formula_placeholder(move))
        for move in legal_moves
    )
    return all(map(is_certain_to_fail, chain([command], alternatives)))


class _CachedOnlyDiceSource(DiceSource):
    def generate_index(self, position: int, side_count: int) -> int:
        raise DiceNeededError
