"""Solve a game with no cycles by memoised depth-first search, without storing its edges.

A state's *cell* holds a value and an error radius for each criterion. Cells come in pages of
states that differ only in the low bits of one column, which saves keys and cache misses.
"""

from hackdsl.solver.explore.graph import CHANCE, MAX
from hackdsl.solver.kernel.routines.arithmetic import convert_to_float
from hackdsl.solver.kernel.routines.code_tables import CodeTable, find_bucket, insert_code
from hackdsl.solver.kernel.routines.game import (
    BLOCK_BYTES,
    FIRST_TERMINAL_KEY,
    TRUNCATED_KEY,
    BlockInfo,
    get_block,
)
from hackdsl.solver.kernel.routines.memory import (
    REGISTERS,
    UNSUPPORTED,
    Entry,
    allocate_bytes,
    poll_host,
    request_host,
)
from hackdsl.solver.kernel.routines.states import encode_guide_state, get_state_block
from hackdsl.solver.kernel.routines.transitions import (
    SUCCESSOR_BYTES,
    TRANSITIONS,
    Successor,
    expand_state,
    get_following,
    push_root,
)
from hackdsl.solver.kernel.routines.words import is_rational
from hackdsl.wasm.language import Floats, Struct, Words, inline, routine

# The low bits of a cell's first radius hold the position of the best move.
MOVE_MASK = 2**14 - 1
_UNVISITED, _ON_STACK = 0, -1
_EPSILON, _TINY, _INFLATION, _TIE_TOLERANCE = 2.0**-52, 1e-250, 1 + 1e-9, 1e-12
_TICKS_PER_STATE, _TICKS_PER_LOOKUP = 30, 8


class StackFrame(Struct):
    """A state that is being solved. Its successors follow it on `TRANSITIONS`."""

    parent: int
    cell: Floats
    kind: int
    rounding_count: int
    next_successor: Successor
    end: Successor


class Gain(Struct):
    """The start of a `Successor` that has its cell."""

    probability: float
    reward: float


class Solver(Struct):
    states: CodeTable  # The payload is a page.
    blocks: BlockInfo
    criterion_count: int
    cell_bytes: int
    score_position: int  # Among the criteria, or -1.
    payoffs: Floats  # By outcome, then by criterion.
    node_count: int
    edge_count: int


SOLVER = Solver(640)
STACK_FRAME_BYTES = StackFrame.get_offset()


@inline
def _get_index_mask(code: int, block: BlockInfo) -> int:
    """Return the bits of `code` that index its page."""
    return block.page_mask << block.page_shift if code > 0 else 0


@inline
def _find_page(page_code: int, block: BlockInfo) -> int:
    page = find_bucket(SOLVER.states, page_code).payload
    if page == 0:
        cell_count = block.page_mask + 1 if page_code > 0 else 1
        page = insert_code(SOLVER.states, page_code, allocate_bytes(SOLVER.cell_bytes * cell_count))
    return page


@inline
def _convert_score(word: int) -> float:
    if not is_rational(word):
        request_host(UNSUPPORTED, 0, 0)
    return convert_to_float(word)


@routine
def _find_terminal_cell(code: int) -> Floats:
    cell, key, count = Floats(_find_page(code, SOLVER.blocks)), Entry(-code), SOLVER.criterion_count
    if Words(cell)[1] != _UNVISITED:
        return cell
    if key[0] == TRUNCATED_KEY and SOLVER.score_position >= 0:
        # Nothing bounds the score of what was left out.
        request_host(UNSUPPORTED, 0, 0)
    for index in range(count):
        if key[0] == TRUNCATED_KEY:
            cell[2 * index], cell[2 * index + 1] = 0.0, 1.0
        else:
            payoff = SOLVER.payoffs[(FIRST_TERMINAL_KEY - key[0]) * count + index]
            if index == SOLVER.score_position:
                payoff = _convert_score(key[2])
            cell[2 * index], cell[2 * index + 1] = payoff, _TINY + _EPSILON * abs(payoff)
    return cell


@routine
def _assign_cells(first: Successor, end: Successor) -> bool:
    """Return whether all the successors are solved. Each reward becomes a float."""
    # Successors often share the page of the one before.
    page_code, page, index_mask, shift, lowest_state = 0, 0, 0, 0, 1
    for address in range(first, end, SUCCESSOR_BYTES):
        successor = Successor(address)
        code = successor.code
        if code - (code & index_mask) == page_code:
            successor.target = page + SOLVER.cell_bytes * ((code & index_mask) >> shift)
        elif get_state_block(code) < 0:
            successor.target = _find_terminal_cell(code)
        elif get_block(get_state_block(code)).is_transient:
            successor.target, Words(TRANSITIONS.top)[1] = TRANSITIONS.top, _UNVISITED
            TRANSITIONS.top = Successor(TRANSITIONS.top + SOLVER.cell_bytes)
        else:
            block = get_block(get_state_block(code))
            index_mask, shift = _get_index_mask(code, block), block.page_shift
            page_code = code - (code & index_mask)
            page = _find_page(page_code, block)
            successor.target = page + SOLVER.cell_bytes * ((code & index_mask) >> shift)
        if successor.reward != 0:
            Gain(successor).reward = _convert_score(successor.reward)
    REGISTERS.work += (end - first) * _TICKS_PER_LOOKUP // SUCCESSOR_BYTES
    # In a loop this short, with no branch on what it loads, the cache misses overlap.
    for address in range(first, end, SUCCESSOR_BYTES):
        lowest_state = min(lowest_state, Words(Successor(address).target)[1])
    return lowest_state > _UNVISITED


@inline
def _get_value(successor: Successor, index: int) -> float:
    value = float(Floats(successor.target)[2 * index])
    return value + Gain(successor).reward if index == SOLVER.score_position else value


@inline
def _get_radius(successor: Successor, index: int) -> float:
    radius = float(Floats(successor.target)[2 * index + 1])
    if index == SOLVER.score_position and successor.reward != 0:
        magnitude = abs(Gain(successor).reward) + abs(_get_value(successor, index))
        return radius + _EPSILON * magnitude
    return radius


@routine
def _average_successors(frame: StackFrame) -> None:
    first, end = frame + STACK_FRAME_BYTES, frame.end
    rounding_count = frame.rounding_count + (end - first) // SUCCESSOR_BYTES
    for index in range(SOLVER.criterion_count):
        value, radius, magnitude = 0.0, _TINY, 0.0
        for address in range(first, end, SUCCESSOR_BYTES):
            probability = Successor(address).probability
            term = probability * _get_value(Successor(address), index)
            radius += probability * _get_radius(Successor(address), index)
            value, magnitude = value + term, magnitude + abs(term)
        # Subnormal numbers are slow, and the radius covers what is flushed.
        frame.cell[2 * index] = value if magnitude > _TINY else 0.0
        frame.cell[2 * index + 1] = _INFLATION * radius + _EPSILON * rounding_count * magnitude


@inline
def _is_preferred(candidate: Successor, incumbent: Successor, sign: float) -> bool:
    for index in range(SOLVER.criterion_count):
        lead = sign * (_get_value(candidate, index) - _get_value(incumbent, index))
        if abs(lead) > _TIE_TOLERANCE * abs(_get_value(incumbent, index)):
            return lead > 0.0
    return False


@routine
def _select_successor(frame: StackFrame) -> None:
    first = Successor(frame + STACK_FRAME_BYTES)
    sign = 1.0 if frame.kind == MAX else -1.0
    best, best_position, position, successor = first, 0, 1, get_following(first)
    optimum = sign * _get_value(first, 0)
    while successor < frame.end:
        optimum = max(optimum, sign * _get_value(successor, 0))
        if _is_preferred(successor, best, sign):
            best, best_position = successor, position
        successor, position = get_following(successor), position + 1
    floor = sign * _get_value(best, 0) - _get_radius(best, 0)
    for index in range(SOLVER.criterion_count):
        # Taking the optimum keeps the tolerance for ties out of the first radius.
        value = _get_value(best, index) if index else sign * optimum
        radius, successor = 0.0, first
        while successor < frame.end:
            if sign * _get_value(successor, 0) + _get_radius(successor, 0) >= floor:
                # True best play may make any move that is not proved worse.
                distance = abs(_get_value(successor, index) - value) if index else 0.0
                radius = max(radius, _get_radius(successor, index) + distance)
            successor = get_following(successor)
        frame.cell[2 * index], frame.cell[2 * index + 1] = value, _INFLATION * radius
    Words(frame.cell)[1] = (Words(frame.cell)[1] | MOVE_MASK) + 1 + best_position


@inline
def _push_frame(parent: int, state: Successor) -> StackFrame:
    frame = StackFrame(TRANSITIONS.top)
    successor = Successor(frame + STACK_FRAME_BYTES)
    frame.parent, frame.cell, frame.next_successor = parent, Floats(state.target), successor
    Words(frame.cell)[1], TRANSITIONS.top = _ON_STACK, successor
    frame.kind = expand_state(state.code)
    frame.end, frame.rounding_count = TRANSITIONS.top, TRANSITIONS.rounding_count
    if _assign_cells(successor, frame.end):
        frame.next_successor = frame.end
    SOLVER.node_count += 1
    SOLVER.edge_count += (frame.end - successor) // SUCCESSOR_BYTES
    REGISTERS.work += _TICKS_PER_STATE
    poll_host()
    return frame


@routine
def solve_state(block_index: int) -> Successor:
    """Solve the frame at `block_index`, and return its state, or 0 if the game has a cycle.

    A `StackFrame` with the state's successors stays on `TRANSITIONS`, at its top.
    """
    root = push_root(block_index)
    _assign_cells(root, get_following(root))
    frame, state = StackFrame(0), root
    while state != root or get_state_block(root.code) >= 0:
        frame = _push_frame(frame, state)
        while True:
            state = frame.next_successor
            while state < frame.end and Words(state.target)[1] > _UNVISITED:
                state = get_following(state)
            if state < frame.end:
                break
            if frame.kind == CHANCE:
                _average_successors(frame)
            else:
                _select_successor(frame)
            TRANSITIONS.top = Successor(frame)
            if frame.parent == 0:
                return root
            frame = StackFrame(frame.parent)
        if Words(state.target)[1] == _ON_STACK:
            return Successor(0)
        frame.next_successor = state
    return root


@routine
def select_solved_move(block_index: int) -> int:
    block = BlockInfo(SOLVER.blocks + block_index * BLOCK_BYTES)
    code = encode_guide_state(block_index)
    index_bits = code & _get_index_mask(code, block)
    page = _find_page(code - index_bits, block)
    state = Words(page + SOLVER.cell_bytes * (index_bits >> block.page_shift))[1]
    if state <= _UNVISITED:
        request_host(UNSUPPORTED, 0, 0)
    REGISTERS.work += _TICKS_PER_STATE
    return int(state & MOVE_MASK)
