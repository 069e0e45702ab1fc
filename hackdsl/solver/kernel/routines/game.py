"""The functions that a plan is lowered to, and the rules for moves that are built on them."""

from hackdsl import limits
from hackdsl.solver.kernel.routines.arithmetic import is_greater
from hackdsl.solver.kernel.routines.memory import FRAME_BASE, REGISTERS, Entry, request_host
from hackdsl.solver.kernel.routines.words import NONE
from hackdsl.wasm.language import Struct, Words, constant, copy_memory, external, inline, routine

AUTOMATIC, ROLL, CHOICE, FINISH, REFUSAL, DEAD_END = range(6)
# A terminal's key starts with one of these: the last, minus the index of its outcome.
TRUNCATED_KEY, UNENDING_KEY, FIRST_TERMINAL_KEY = -14, -15, -16
NO_TACTICS = -1
MAX_MOVES = limits.LEGAL_MOVES.maximum
_TICKS_PER_LOOP_UNIT, _TRIAL_LOOP_HEADERS = 2, limits.AUTOMATIC_STATES.maximum


class BlockInfo(Struct):
    kind: int
    outcome_index: int
    error_request: int  # Raises the closures' error for the frame at this block.
    has_defaults: bool
    has_counters: bool
    can_refuse: bool
    columns: Entry  # The frame addresses of the words that make up a state's key.
    saturations: Entry  # Triples: a position in the key, and its least and greatest value.
    counters: Entry  # Pairs: the address of a live counter, and its coefficient.
    roll_inputs: Entry  # The frame addresses of the words that its roll depends on.
    is_transient: bool  # Whether each of its states follows from only one state and move.
    page_shift: int  # Of the field in its packed codes that indexes a page of values.
    page_mask: int  # The low bits of that field that do.
    memo_credit: int  # How many more of its outcome tables may be stored.


class Move(Struct):
    """A legal move. Its array holds the args."""

    index: int  # Among the actions of all the plan's choices.


class Program(Struct):
    """The tables of one lowered plan."""

    blocks: BlockInfo
    move_names: Words  # By `Move.index`.
    moves: Move  # The buffer that `list_legal_moves` fills.
    move_bytes: int
    saved_frame: int
    frame_bytes: int
    tactics_index: int  # Of the tactics in force, or `NO_TACTICS`.
    rating_request: int  # Compares two ratings.
    add_request: int
    multiply_request: int
    block_count: int
    block_mask: int  # See `StateCodec`.


class Run(Struct):
    move_count: int
    loop_headers_left: int  # `run_blocks` stops at a loop header once this is negative.
    is_trial: bool  # Whether a sampling program must stop before a roll.
    roll_result: int


RUN = Run(288)
BLOCK_BYTES = BlockInfo.get_offset()


@constant
def get_program() -> Program:
    raise NotImplementedError


@external
def run_blocks(block_index: int) -> int:
    """Run from `block_index` to a choice or an end. An enumerating program stops at a roll too.

    A roll block's index plus `Program.block_count` resumes it with `RUN.roll_result`.
    """
    raise NotImplementedError


@external
def get_seat(block_index: int) -> int:
    raise NotImplementedError


@external
def get_side(block_index: int) -> int:
    """Return `MAX` or `MIN` for a player's choice, and `CHANCE` for the GM's."""
    raise NotImplementedError


@external
def list_offered_moves(block_index: int) -> None:
    """Append each move whose guard holds, in written order."""
    raise NotImplementedError


@external
def bind_move(move: Move) -> int:
    """Store the args of `move` in the frame, and return the index of its target block."""
    raise NotImplementedError


@external
def rate_move(move: Move, tactics_index: int) -> int:
    """Return the rating of a bound move, or `NONE`."""
    raise NotImplementedError


@external
def rate_gm_move(move: Move) -> int:
    """Return the rating that `gm_tactics` give a bound move, or `NONE`."""
    raise NotImplementedError


@external
def get_default_name(block_index: int) -> int:
    raise NotImplementedError


@external
def has_default_args(move: Move) -> bool:
    """Return whether each arg of a bound move equals its default, where it has one."""
    raise NotImplementedError


@external
def write_terminal(block_index: int, key: Words) -> None:
    """Write the measure to `key[1]` and the score to `key[2]`."""
    raise NotImplementedError


@inline
def get_block(block_index: int) -> BlockInfo:
    return BlockInfo(get_program().blocks + block_index * BLOCK_BYTES)


@inline
def get_move(position: int) -> Move:
    return Move(get_program().moves + position * get_program().move_bytes)


@inline
def append_move(block_index: int) -> Move:
    if RUN.move_count == MAX_MOVES:
        raise_block_error(block_index)
    RUN.move_count += 1
    return get_move(RUN.move_count - 1)


@routine
def raise_block_error(block_index: int) -> None:
    request_host(get_block(block_index).error_request, 0, 0)


@inline
def reset_move_work() -> None:
    REGISTERS.work += _TICKS_PER_LOOP_UNIT * REGISTERS.move_work
    REGISTERS.move_work = 0


@routine
def copy_move(source: int, destination: int) -> int:
    """Copy the move at position `source` to `destination`, and return the following position."""
    old, new = Words(get_move(source)), Words(get_move(destination))
    for index in range(get_program().move_bytes >> 3):
        new[index] = old[index]
    return destination + 1


@routine
def _drop_refused_moves() -> None:
    program, kept_count, loop_headers_left = get_program(), 0, RUN.loop_headers_left
    copy_memory(program.saved_frame, FRAME_BASE, program.frame_bytes)
    RUN.is_trial = True
    for position in range(RUN.move_count):
        RUN.loop_headers_left = _TRIAL_LOOP_HEADERS
        if get_block(run_blocks(bind_move(get_move(position)))).kind != REFUSAL:
            kept_count = copy_move(position, kept_count)
        copy_memory(FRAME_BASE, program.saved_frame, program.frame_bytes)
        REGISTERS.work += program.frame_bytes >> 4
    RUN.is_trial, RUN.move_count, RUN.loop_headers_left = False, kept_count, loop_headers_left


@inline
def list_legal_moves(block_index: int) -> None:
    RUN.move_count = 0
    list_offered_moves(block_index)
    if get_block(block_index).can_refuse:
        _drop_refused_moves()
    if RUN.move_count == 0:
        raise_block_error(block_index)


@routine
def find_rated_move(tactics_index: int) -> int:
    """Return the position of the first highest-rated legal move, or -1 if none is rated."""
    best_position, highest = -1, NONE
    for position in range(RUN.move_count):
        bind_move(get_move(position))
        rating = rate_move(get_move(position), tactics_index)
        if rating != NONE and (
            highest == NONE or is_greater(rating, highest, get_program().rating_request)
        ):
            best_position, highest = position, rating
    return best_position


@inline
def apply_tactics() -> None:
    """Keep only the move that the tactics in force select, if they select one."""
    if get_program().tactics_index != NO_TACTICS:
        position = find_rated_move(get_program().tactics_index)
        if position >= 0:
            RUN.move_count = copy_move(position, 0)


@inline
def _keep_highest_gm_ratings() -> None:
    kept_count, highest = 0, NONE
    for position in range(RUN.move_count):
        bind_move(get_move(position))
        rating = rate_gm_move(get_move(position))
        if rating == NONE:
            continue
        if highest == NONE or is_greater(rating, highest, get_program().rating_request):
            kept_count, highest = 0, rating
        if rating == highest:
            kept_count = copy_move(position, kept_count)
    RUN.move_count = kept_count if kept_count else RUN.move_count


@routine
def keep_default_moves(block_index: int) -> None:
    """Keep the moves that an absent GM draws from evenly."""
    _keep_highest_gm_ratings()
    name, kept_count = get_default_name(block_index), 0
    for position in range(RUN.move_count):
        if get_program().move_names[get_move(position).index] == name:
            kept_count = copy_move(position, kept_count)
    RUN.move_count = kept_count if kept_count else RUN.move_count
    kept_count, position = 0, 0
    while position < RUN.move_count:
        action, first, previous_count = get_move(position).index, position, kept_count
        while position < RUN.move_count and get_move(position).index == action:
            bind_move(get_move(position))
            if has_default_args(get_move(position)):
                kept_count = copy_move(position, kept_count)
            position += 1
        if kept_count == previous_count:
            for source in range(first, position):
                kept_count = copy_move(source, kept_count)
    RUN.move_count = kept_count
