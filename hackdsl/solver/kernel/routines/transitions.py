"""The successors of a state."""

from hackdsl.solver.explore.graph import CHANCE
from hackdsl.solver.kernel.routines.arithmetic import add_numbers, multiply_numbers
from hackdsl.solver.kernel.routines.game import (
    CHOICE,
    FINISH,
    FIRST_TERMINAL_KEY,
    ROLL,
    RUN,
    TRUNCATED_KEY,
    BlockInfo,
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
from hackdsl.solver.kernel.routines.memory import REGISTERS, STATE_LIMIT, request_host
from hackdsl.solver.kernel.routines.outcomes import TRUNCATED, get_outcome, get_outcome_table
from hackdsl.solver.kernel.routines.states import (
    decode_state,
    encode_state,
    get_state_block,
    intern_key,
)
from hackdsl.solver.kernel.routines.words import NONE
from hackdsl.wasm.language import Struct, Words, external, inline, routine

# After this many turns of a loop with no roll, a state is recorded, so that a cycle is noticed.
_MAX_LOOP_HEADERS = 64
_TICKS_PER_SUCCESSOR = 12


class Successor(Struct):
    probability: float
    reward: int
    code: int
    target: int  # For the search's own use.


class Transitions(Struct):
    """A stack of successors, and facts about the last expansion."""

    top: Successor
    end: int  # No successor may pass this address.
    signature_index: int  # For equally likely successors, minus their count.
    rounding_count: int


TRANSITIONS = Transitions(576)
SUCCESSOR_BYTES = Successor.get_offset()


@external
def narrow_moves(block_index: int) -> None:
    """Reduce a player's listed moves to those that a policy follows. By default, keep all."""


@inline
def get_following(successor: Successor) -> Successor:
    return Successor(successor + SUCCESSOR_BYTES)


@routine
def _extract_reward(block: BlockInfo) -> int:
    """Zero the live counters, and return what they add to the score."""
    reward = 0
    for index in range(0, block.counters.length, 2):
        counter = Words(block.counters[index])
        if counter[0] != 0 and counter[0] != NONE:
            rate = block.counters[index + 1]
            gain = multiply_numbers(rate, counter[0], get_program().multiply_request)
            reward, counter[0] = add_numbers(reward, gain, get_program().add_request), 0
    return reward


@routine
def _intern_terminal(block_index: int) -> int:
    if get_block(block_index).kind != FINISH:
        raise_block_error(block_index)
    key = REGISTERS.stack_top
    key[0] = FIRST_TERMINAL_KEY - get_block(block_index).outcome_index
    REGISTERS.stack_top = Words(key + 24)
    write_terminal(block_index, key)
    REGISTERS.stack_top = key
    return intern_key(key, 3)


@inline
def _write_successor(successor: Successor, block_index: int) -> None:
    """Describe the frame, which has stopped at `block_index`."""
    block = get_block(block_index)
    successor.reward = _extract_reward(block) if block.has_counters else 0
    is_terminal = block.kind >= FINISH
    successor.code = _intern_terminal(block_index) if is_terminal else encode_state(block_index)


@inline
def _run_to_stop(block_index: int) -> int:
    reset_move_work()
    RUN.loop_headers_left = _MAX_LOOP_HEADERS
    return run_blocks(block_index)


@inline
def _push_successors(count: int) -> Successor:
    first = TRANSITIONS.top
    TRANSITIONS.top = Successor(first + SUCCESSOR_BYTES * count)
    if TRANSITIONS.top > TRANSITIONS.end:
        request_host(STATE_LIMIT, 0, 0)
    REGISTERS.work += _TICKS_PER_SUCCESSOR * count
    return first


@routine
def _expand_roll(code: int, block_index: int) -> None:
    table, resumption = get_outcome_table(block_index), get_program().block_count + block_index
    TRANSITIONS.signature_index = table.signature_index
    TRANSITIONS.rounding_count = table.rounding_count
    successor = _push_successors(table.count)
    for index in range(table.count):
        outcome = get_outcome(table, index)
        successor.probability, RUN.roll_result = outcome.probability, outcome.result
        if outcome.result == TRUNCATED:
            REGISTERS.stack_top[0] = TRUNCATED_KEY
            successor.reward, successor.code = 0, intern_key(REGISTERS.stack_top, 1)
        else:
            if index > 0:
                decode_state(code)
            _write_successor(successor, _run_to_stop(resumption))
        successor = get_following(successor)


@routine
def push_root(block_index: int) -> Successor:
    """Push the frame at `block_index`, after running it to a stop if it is not at a choice."""
    root, is_stop = _push_successors(1), get_block(block_index).kind == CHOICE
    root.probability = 1.0
    _write_successor(root, block_index if is_stop else _run_to_stop(block_index))
    return root


@routine
def expand_state(code: int) -> int:
    """Push each successor of a state onto `TRANSITIONS`, and return the node's kind."""
    block_index = get_state_block(code)
    block = get_block(block_index)
    decode_state(code)
    reset_move_work()
    if block.kind == ROLL:
        _expand_roll(code, block_index)
        return CHANCE
    TRANSITIONS.signature_index, TRANSITIONS.rounding_count = -1, 1
    if block.kind != CHOICE:
        push_root(block_index)
        return CHANCE
    side = get_side(block_index)
    list_legal_moves(block_index)
    apply_tactics()
    if side != CHANCE:
        narrow_moves(block_index)
    elif block.has_defaults:
        keep_default_moves(block_index)
    TRANSITIONS.signature_index = -RUN.move_count
    successor, probability = _push_successors(RUN.move_count), 1.0 / RUN.move_count
    for position in range(RUN.move_count):
        decode_state(code)
        successor.probability = probability
        _write_successor(successor, _run_to_stop(bind_move(get_move(position))))
        successor = get_following(successor)
    return side
