"""Play on from a seat's choice in a game in progress."""

from hackdsl.solver.kernel.routines.game import (
    CHOICE,
    RUN,
    get_block,
    get_move,
    get_program,
    get_seat,
    list_legal_moves,
)
from hackdsl.solver.kernel.routines.memory import REGISTERS, UNSUPPORTED, poll_host, request_host
from hackdsl.solver.kernel.routines.playouts import (
    PLAYOUTS,
    UNENDING,
    advance_to_decision,
    count_terminal,
    play_move,
    start_game,
)
from hackdsl.solver.learning.routines.policy import select_learned_move
from hackdsl.wasm.language import Struct, Words, routine


class Start(Struct):
    seat: int
    states: Words  # Two words for each game index: a block index, and the address of a frame.
    move: Words  # The name of the move to try, and then its args.
    arg_count: int


START = Start(3968)


@routine
def advance_to_seat(game_index: int) -> int:
    """List the seat's moves, after those who choose simultaneously. Return the block index."""
    PLAYOUTS.start_block = START.states[2 * game_index]
    PLAYOUTS.start_frame = START.states[2 * game_index + 1]
    block_index = start_game(game_index)
    PLAYOUTS.start_block, PLAYOUTS.start_frame = 0, 0
    while get_block(block_index).kind == CHOICE:
        list_legal_moves(block_index)
        if get_seat(block_index) == START.seat:
            return block_index
        block_index = play_move(select_learned_move(block_index))
    return request_host(UNSUPPORTED, 0, 0)


@routine
def _find_start_move() -> int:
    """Match by name and args, as choices that look alike may order their moves differently."""
    for position in range(RUN.move_count):
        move = get_move(position)
        difference = get_program().move_names[move.index] ^ START.move[0]
        for index in range(START.arg_count):
            difference |= move[index] ^ START.move[index + 1]
        if difference == 0:
            return position
    return request_host(UNSUPPORTED, 0, 0)


@routine
def play_from_start(first_index: int, end_index: int, work_limit: int) -> int:
    """Play as `playouts.play_games` does, but from `START`."""
    for game_index in range(first_index, end_index):
        advance_to_seat(game_index)
        block_index = advance_to_decision(play_move(_find_start_move()))
        while block_index != UNENDING and get_block(block_index).kind == CHOICE:
            block_index = advance_to_decision(play_move(select_learned_move(block_index)))
        count_terminal(block_index)
        poll_host()
        if REGISTERS.heap_top > PLAYOUTS.heap_threshold or REGISTERS.work > work_limit:
            return game_index + 1
    return end_index
