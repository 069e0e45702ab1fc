"""The kernel routine that records each game's payoff, with one action banned or forced."""

from hackdsl.solver.explore.graph import MAX
from hackdsl.solver.kernel.routines.game import (
    CHOICE,
    RUN,
    copy_move,
    get_block,
    get_move,
    get_program,
    get_side,
)
from hackdsl.solver.kernel.routines.memory import REGISTERS, poll_host
from hackdsl.solver.kernel.routines.playouts import (
    PLAYOUTS,
    UNENDING,
    advance_to_decision,
    play_move,
    start_game,
)
from hackdsl.solver.learning.routines.policy import select_learned_move
from hackdsl.solver.learning.routines.rewards import compute_payoff
from hackdsl.wasm.language import Floats, Struct, Words, inline, routine


class Recording(Struct):
    payoffs: Floats  # By game index.
    is_restricted: bool
    action: int  # The word of its name.
    is_forced: bool
    # By `Move.index`, unless they are 0: how often the first side made it in preference to another
    # action, and how often it preferred another.
    preferred_counts: Words
    declined_counts: Words


@inline
def _restrict_moves(recording: Recording) -> None:
    kept_count = 0
    for position in range(RUN.move_count):
        is_named = get_program().move_names[get_move(position).index] == recording.action
        if is_named == recording.is_forced:
            kept_count = copy_move(position, kept_count)
    RUN.move_count = kept_count if kept_count else RUN.move_count


@inline
def _count_preferences(recording: Recording, selected_position: int) -> None:
    selected_index = get_move(selected_position).index
    for position in range(RUN.move_count):
        if get_move(position).index != selected_index:
            recording.preferred_counts[selected_index] += 1
            recording.declined_counts[get_move(position).index] += 1


@routine
def record_games(first_index: int, end_index: int, work_limit: int) -> int:
    """Play as `playouts.play_games` does, but write to the `Recording` at `PLAYOUTS.context`."""
    recording = Recording(PLAYOUTS.context)
    for game_index in range(first_index, end_index):
        block_index = advance_to_decision(start_game(game_index))
        while block_index != UNENDING and get_block(block_index).kind == CHOICE:
            if recording.is_restricted and get_side(block_index) == MAX:
                _restrict_moves(recording)
            position = select_learned_move(block_index) if RUN.move_count > 1 else 0
            if recording.preferred_counts != 0 and get_side(block_index) == MAX:
                _count_preferences(recording, position)
            block_index = advance_to_decision(play_move(position))
        payoff = 0.0 if block_index == UNENDING else compute_payoff(block_index)
        recording.payoffs[game_index] = payoff
        poll_host()
        if REGISTERS.heap_top > PLAYOUTS.heap_threshold or REGISTERS.work > work_limit:
            return game_index + 1
    return end_index
