"""Sample the states of a game, for an estimate of their number."""

from hackdsl.solver.explore.graph import CHANCE
from hackdsl.solver.kernel.routines.code_tables import CodeTable, find_bucket, insert_code
from hackdsl.solver.kernel.routines.game import get_block
from hackdsl.solver.kernel.routines.memory import (
    REGISTERS,
    Vector,
    extend_vector,
    poll_host,
)
from hackdsl.solver.kernel.routines.sampling import CHOICES, draw_index, draw_unit, seed_generators
from hackdsl.solver.kernel.routines.states import get_state_block
from hackdsl.solver.kernel.routines.transitions import (
    SUCCESSOR_BYTES,
    TRANSITIONS,
    Successor,
    expand_state,
    push_root,
)
from hackdsl.wasm.language import Struct, Words, inline, routine

_MAX_REVISITS, _STRETCH_LENGTH = 4, 20


class Sample(Struct):
    states: CodeTable  # The payload has a bit for each walker that found the state.
    codes: Vector
    restarts: Vector  # The states that the current walker has found.


@routine
def encode_root(block_index: int) -> int:
    root = push_root(block_index)
    TRANSITIONS.top = root
    return root.code


@inline
def _draw_successor(code: int, choice_bias: float, chance_bias: float) -> int:
    """Return a nonterminal successor, or 0. A bias below 1 is a fraction of their count."""
    first, count = TRANSITIONS.top, 0
    bias = chance_bias if expand_state(code) == CHANCE else choice_bias
    end, TRANSITIONS.top = TRANSITIONS.top, first
    for address in range(first, end, SUCCESSOR_BYTES):
        if get_state_block(Successor(address).code) >= 0:
            Words(first)[count], count = Successor(address).code, count + 1
    index = int(count * (bias if bias < 1.0 else draw_unit(CHOICES)))
    return int(Words(first)[index]) if count else 0


@inline
def _record_state(sample: Sample, code: int, walker_bit: int) -> bool:
    """Return whether the state is new to the walker."""
    bucket = find_bucket(sample.states, code)
    if bucket.payload & walker_bit:
        return False
    if bucket.payload:
        bucket.payload |= walker_bit
    else:
        insert_code(sample.states, code, walker_bit)
        Words(extend_vector(sample.codes, 8))[0] = code
    return True


@routine
def walk_states(sample: Sample, root: int, walker: int, step_count: int, work_limit: int) -> None:
    """Make walks, each from a random state that `walker` has found already.

    Half the stretches of a walk keep to one move, or one result, to reach unlikely states.
    """
    seed_generators(0, walker)
    sample.restarts.byte_count = 0
    code, revisit_count, choice_bias, chance_bias = root, 0, 1.0, 1.0
    for _ in range(step_count):
        revisit_count += 1
        if code != 0 and _record_state(sample, code, 1 << walker):
            Words(extend_vector(sample.restarts, 8))[0] = code
            revisit_count = 0
        if code == 0 or revisit_count > _MAX_REVISITS:
            index = draw_index(CHOICES, sample.restarts.byte_count >> 3)
            code, revisit_count = Words(sample.restarts.data)[index], 0
        if draw_index(CHOICES, _STRETCH_LENGTH) == 0:
            choice_bias, chance_bias = 2.0 * draw_unit(CHOICES), 2.0 * draw_unit(CHOICES)
        code = _draw_successor(code, choice_bias, chance_bias)
        poll_host()
        if REGISTERS.work > work_limit:
            return


@routine
def count_states(sample: Sample, counts: Words) -> None:
    """Count the states by the walkers that found them, in pairs: all, and those not transient."""
    for index in range(sample.codes.byte_count >> 3):
        code = Words(sample.codes.data)[index]
        walker_mask = find_bucket(sample.states, code).payload
        counts[2 * walker_mask] += 1
        counts[2 * walker_mask + 1] += not get_block(get_state_block(code)).is_transient
