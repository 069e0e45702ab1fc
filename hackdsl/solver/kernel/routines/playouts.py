"""Play games with sampled dice under a policy."""

from hackdsl.solver.explore.graph import CHANCE
from hackdsl.solver.kernel.routines.game import (
    CHOICE,
    FINISH,
    FIRST_TERMINAL_KEY,
    RUN,
    UNENDING_KEY,
    apply_tactics,
    bind_move,
    get_block,
    get_move,
    get_program,
    get_side,
    keep_default_moves,
    list_legal_moves,
    raise_block_error,
    reset_move_work,
    run_blocks,
    write_terminal,
)
from hackdsl.solver.kernel.routines.memory import (
    FRAME_BASE,
    MEMO,
    REGISTERS,
    UNSET,
    Entry,
    Vector,
    extend_vector,
    find_entry,
    poll_host,
)
from hackdsl.solver.kernel.routines.sampling import (
    CHOICES,
    draw_index,
    draw_unit,
    seed_generators,
)
from hackdsl.solver.kernel.routines.states import write_key
from hackdsl.solver.kernel.routines.words import NONE, call_site
from hackdsl.wasm.language import Struct, Words, copy_memory, external, inline, routine

UNENDING = -1  # In place of a block index: the game has passed its limit on steps.
_TICKS_PER_MOVE, _TICKS_PER_GAME = 20, 40


class Playouts(Struct):
    seed: int
    max_steps: int  # Of choices and loop headers in one game.
    mistake_probability: float
    heap_threshold: int  # `play_games` returns early once the heap has passed this address.
    was_policy_queried: bool
    # Each game starts at `start_block`, in a copy of `start_frame`.
    start_block: int
    start_frame: int
    selection_request: int  # For `select_move_on_host`.
    context: int  # The address of further arguments, for a routine that replaces `play_games`.


PLAYOUTS = Playouts(320)
TALLY = Vector(416)  # The entry of each terminal that was reached. Its payload is the count.


@external
def select_move(block_index: int) -> int:
    """Return the position of the policy's move, among two or more that the tactics allow."""
    return draw_index(CHOICES, RUN.move_count)


@routine
def select_move_on_host(block_index: int) -> int:
    """Ask the host once for each state."""
    start = REGISTERS.stack_top
    start[0] = PLAYOUTS.selection_request
    key_length = write_key(get_block(block_index), block_index, Words(start + 8))
    REGISTERS.stack_top = Words(start + 8 * (1 + key_length))
    return call_site(start)


@inline
def play_move(position: int) -> int:
    """Play the legal move at `position`, and return the next block to stop at."""
    reset_move_work()
    REGISTERS.work += _TICKS_PER_MOVE
    RUN.loop_headers_left -= 1
    return run_blocks(bind_move(get_move(position)))


@routine
def advance_to_decision(block_index: int) -> int:
    """Play the GM's choices, mistakes, tactics and forced moves from a stop at `block_index`.

    Return a `FINISH` block, `UNENDING`, or a player's choice whose moves have been listed.
    """
    while get_block(block_index).kind == CHOICE and RUN.loop_headers_left >= 0:
        poll_host()
        is_gm = get_side(block_index) == CHANCE
        list_legal_moves(block_index)
        mistake_probability = 0.0 if is_gm else PLAYOUTS.mistake_probability
        if mistake_probability == 0.0 or draw_unit(CHOICES) >= mistake_probability:
            apply_tactics()
            if is_gm and get_block(block_index).has_defaults:
                keep_default_moves(block_index)
            if not is_gm and RUN.move_count > 1:
                return block_index
        block_index = play_move(draw_index(CHOICES, RUN.move_count) if RUN.move_count > 1 else 0)
    if get_block(block_index).kind == FINISH:
        return block_index
    if RUN.loop_headers_left >= 0:
        raise_block_error(block_index)
    return UNENDING


@routine
def start_game(game_index: int) -> int:
    """Start the game with the dice of `game_index`, and return its first stop."""
    seed_generators(PLAYOUTS.seed, game_index)
    RUN.loop_headers_left = PLAYOUTS.max_steps
    reset_move_work()
    REGISTERS.work += _TICKS_PER_GAME
    if PLAYOUTS.start_frame:
        copy_memory(FRAME_BASE, PLAYOUTS.start_frame, get_program().frame_bytes)
    return run_blocks(PLAYOUTS.start_block)


@routine
def count_terminal(block_index: int) -> Entry:
    """Add the finished game to `TALLY`, and return its terminal's entry."""
    key = REGISTERS.stack_top
    REGISTERS.stack_top = Words(key + 24)
    if block_index == UNENDING:
        key[0], key[1], key[2] = UNENDING_KEY, NONE, 0
    else:
        key[0] = FIRST_TERMINAL_KEY - get_block(block_index).outcome_index
        write_terminal(block_index, key)
    REGISTERS.stack_top = key
    entry = find_entry(MEMO, key, 3, True)
    if entry.payload == UNSET:
        entry.payload = 0
        Words(extend_vector(TALLY, 8))[0] = entry
    entry.payload += 1
    return entry


@routine
def play_games(first_index: int, end_index: int, work_limit: int) -> int:
    """Play the games from `first_index`, and return the index of the first that was not played."""
    for game_index in range(first_index, end_index):
        block_index = advance_to_decision(start_game(game_index))
        while block_index != UNENDING and get_block(block_index).kind == CHOICE:
            PLAYOUTS.was_policy_queried = True
            block_index = advance_to_decision(play_move(select_move(block_index)))
        count_terminal(block_index)
        poll_host()
        if REGISTERS.heap_top > PLAYOUTS.heap_threshold or REGISTERS.work > work_limit:
            return game_index + 1
    return end_index
