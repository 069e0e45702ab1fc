"""Enumerate the outcomes of a roll, by evaluating it once for each path through its dice.

Floats give each outcome's probability. For exact weights, a *signature* records the paths: a
token `-1 - index` for each event that is entered, and the index of each path's outcome.
"""

from hackdsl.solver.kernel.routines.game import get_block, get_program, reset_move_work
from hackdsl.solver.kernel.routines.memory import (
    MEMO,
    OUTCOME_KEY,
    REGISTERS,
    ROLL_KEY,
    ROLL_LIMIT,
    SIGNATURE_KEY,
    UNSET,
    Entry,
    Vector,
    allocate_bytes,
    extend_vector,
    find_entry,
    poll_host,
    pop_entry,
    push_word,
    request_host,
)
from hackdsl.solver.kernel.routines.sampling import Event
from hackdsl.solver.kernel.routines.words import MISSING, call_site
from hackdsl.wasm.language import Struct, Words, copy_memory, external, inline, routine

TRUNCATED = MISSING  # The result that stands for the dropped tail of exploding dice.
_MAX_PATHS, _HOPELESS_PATHS = 4_000_000, 1e8
_TICKS_PER_PATH = 40


class Fork(Struct):
    event: Event
    index: int


class Outcome(Struct):
    result: int
    probability: float


class OutcomeTable(Struct):
    """A header, which is followed by `count` of `Outcome`."""

    count: int
    signature_index: int
    rounding_count: int  # Bounds the roundings in each probability.


class Enumeration(Struct):
    position: int  # Of the next fork on the current path.
    path_probability: float
    truncated_probability: float
    epoch: int


ENUMERATION = Enumeration(448)
FORKS, TOKENS, OUTCOMES, NUMBERED = Vector(480), Vector(504), Vector(528), Vector(552)
FORK_BYTES, OUTCOME_BYTES = Fork.get_offset(), Outcome.get_offset()
HEADER_BYTES = OutcomeTable.get_offset()


@external
def evaluate_roll(block_index: int) -> int:
    """Return the result of the roll at `block_index` on the current path."""
    raise NotImplementedError


@routine
def assign_number(entry: Entry) -> int:
    """Return the index of `entry` in `NUMBERED`, which the host reads."""
    if entry.payload == UNSET:
        entry.payload = NUMBERED.byte_count >> 3
        Words(extend_vector(NUMBERED, 8))[0] = entry
    return entry.payload


@inline
def _append_token(token: int) -> None:
    Words(extend_vector(TOKENS, 8))[0] = token


@routine
def choose_result(start: Words) -> int:
    """Pop a request and its arguments from `start`, and return this path's value of its event."""
    event = Event(call_site(start))
    if ENUMERATION.position == FORKS.byte_count:
        new_fork = Fork(extend_vector(FORKS, FORK_BYTES))
        new_fork.event, new_fork.index = event, 0
        ENUMERATION.truncated_probability += (
            ENUMERATION.path_probability * event.truncated_probability
        )
        _append_token(-1 - event.index)
    index = Fork(FORKS.data + ENUMERATION.position).index
    ENUMERATION.position += FORK_BYTES
    ENUMERATION.path_probability *= event.probabilities[index]
    return int(event[index])


@inline
def get_outcome(table: OutcomeTable, index: int) -> Outcome:
    return Outcome(table + HEADER_BYTES + index * OUTCOME_BYTES)


@routine
def _add_outcome(result: int, probability: float) -> int:
    """Add `probability` to the outcome with `result`, and return that outcome's index."""
    index = OutcomeTable(OUTCOMES.data).count - 1
    if index < 0 or get_outcome(OutcomeTable(OUTCOMES.data), index).result != result:
        start = REGISTERS.stack_top
        push_word(OUTCOME_KEY)
        push_word(result)
        entry = pop_entry(MEMO, start)
        if entry.payload >> 32 != ENUMERATION.epoch:
            entry.payload = ENUMERATION.epoch << 32 | index + 1
            new_outcome = Outcome(extend_vector(OUTCOMES, OUTCOME_BYTES))
            new_outcome.result, new_outcome.probability = result, 0.0
            OutcomeTable(OUTCOMES.data).count += 1
        index = entry.payload - (ENUMERATION.epoch << 32)
    get_outcome(OutcomeTable(OUTCOMES.data), index).probability += probability
    return index


@inline
def _estimate_path_count() -> float:
    path_count = 1.0
    for offset in range(0, FORKS.byte_count, FORK_BYTES):
        path_count *= Fork(FORKS.data + offset).event.count
    return path_count


@inline
def _advance_path() -> bool:
    while FORKS.byte_count > 0:
        fork = Fork(FORKS.data + FORKS.byte_count - FORK_BYTES)
        fork.index += 1
        if fork.index < fork.event.count:
            return True
        FORKS.byte_count -= FORK_BYTES
    return False


@routine
def _enumerate_paths(block_index: int) -> OutcomeTable:
    FORKS.byte_count, TOKENS.byte_count, OUTCOMES.byte_count = 0, 0, 0
    OutcomeTable(extend_vector(OUTCOMES, HEADER_BYTES)).count = 0
    _append_token(SIGNATURE_KEY)
    ENUMERATION.truncated_probability = 0.0
    ENUMERATION.epoch += 1
    for path_index in range(_MAX_PATHS + 1):
        ENUMERATION.position, ENUMERATION.path_probability = 0, 1.0
        reset_move_work()
        result = evaluate_roll(block_index)
        _append_token(_add_outcome(result, ENUMERATION.path_probability))
        REGISTERS.work += _TICKS_PER_PATH + ENUMERATION.position
        poll_host()
        if path_index == _MAX_PATHS or (
            path_index == 0 and _estimate_path_count() > _HOPELESS_PATHS
        ):
            request_host(ROLL_LIMIT, 0, 0)
        if not _advance_path():
            break
    if ENUMERATION.truncated_probability > 0.0:
        _add_outcome(TRUNCATED, ENUMERATION.truncated_probability)
    table, token_count = OutcomeTable(OUTCOMES.data), TOKENS.byte_count >> 3
    table.signature_index = assign_number(find_entry(MEMO, Words(TOKENS.data), token_count, True))
    table.rounding_count = 2 * token_count
    return table


@routine
def get_outcome_table(block_index: int) -> OutcomeTable:
    """Return the outcomes of the roll at `block_index`, which are valid until the next call."""
    block = get_block(block_index)
    if block.memo_credit <= 0:
        # Its inputs seldom repeat.
        return _enumerate_paths(block_index)
    start = REGISTERS.stack_top
    start[0], start[1] = ROLL_KEY, get_program() + (block_index << 32)
    for index in range(block.roll_inputs.length):
        start[index + 2] = Words(block.roll_inputs[index])[0]
    entry = find_entry(MEMO, start, block.roll_inputs.length + 2, True)
    block.memo_credit += 1
    if entry.payload == UNSET:
        table = _enumerate_paths(block_index)
        block.memo_credit -= 2
        entry.payload = allocate_bytes(OUTCOMES.byte_count)
        copy_memory(entry.payload, table, OUTCOMES.byte_count)
    return OutcomeTable(entry.payload)
