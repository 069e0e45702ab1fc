"""Build the graph of a game, breadth first, and follow its solved moves."""

from hackdsl.solver.explore.graph import CHANCE, TERMINAL, UNEXPANDED, UNKNOWN
from hackdsl.solver.kernel.routines.code_tables import CodeTable, find_bucket, insert_code
from hackdsl.solver.kernel.routines.game import (
    MAX_MOVES,
    RUN,
    TRUNCATED_KEY,
    copy_move,
)
from hackdsl.solver.kernel.routines.memory import (
    MEMO,
    REGISTERS,
    REWARD_KEY,
    UNSUPPORTED,
    Vector,
    extend_vector,
    find_entry,
    poll_host,
    request_host,
)
from hackdsl.solver.kernel.routines.outcomes import assign_number
from hackdsl.solver.kernel.routines.states import encode_guide_state, get_state_block
from hackdsl.solver.kernel.routines.transitions import (
    TRANSITIONS,
    Successor,
    expand_state,
    get_following,
    push_root,
)
from hackdsl.wasm.language import Bytes, Int32s, Struct, Words, inline, routine

# The columns of a node. `REWARD` is a number plus 1.
KIND, START, COUNT, SIGNATURE, REWARD = range(5)
NODE_BYTES, EDGE_BYTES = 20, 4
WORSE, TIED, PLAYED = range(3)
_TICKS_PER_NODE, _TICKS_PER_EDGE = 80, 15


class Search(Struct):
    states: CodeTable  # The payload is a node.
    nodes: Vector
    codes: Vector  # By node.
    edges: Vector
    next_node: int
    level_end: int  # The first node of the next level.
    depth: int


class Guide(Struct):
    """A solved graph, whose moves another program follows."""

    search: Search
    ranks: Bytes  # By edge.
    min_rank: int


GUIDE = Guide(608)


@inline
def _get_node(search: Search, node: int) -> Int32s:
    return Int32s(search.nodes.data + node * NODE_BYTES)


@inline
def _count_nodes(search: Search) -> int:
    return search.codes.byte_count >> 3


@routine
def add_node(search: Search, kind: int, code: int) -> int:
    Int32s(extend_vector(search.nodes, NODE_BYTES))[KIND] = kind
    Words(extend_vector(search.codes, 8))[0] = code
    REGISTERS.work += _TICKS_PER_NODE
    return _count_nodes(search) - 1


@routine
def _add_state(search: Search, code: int) -> int:
    if get_state_block(code) == TRUNCATED_KEY:
        return UNKNOWN
    kind = TERMINAL if get_state_block(code) < 0 else UNEXPANDED
    return insert_code(search.states, code, add_node(search, kind, code))


@routine
def _intern_reward(search: Search, target: int, reward: int) -> int:
    key = REGISTERS.stack_top
    key[0], key[1] = REWARD_KEY, reward
    number = 1 + assign_number(find_entry(MEMO, key, 2, True))
    # No interned key has so high an address.
    code = -(number << 32 | target)
    node_index = find_bucket(search.states, code).payload
    if node_index == 0:
        node_index = insert_code(search.states, code, add_node(search, CHANCE, code))
        node = _get_node(search, node_index)
        node[START], node[COUNT], node[SIGNATURE] = search.edges.byte_count >> 2, 1, -1
        node[REWARD] = number
        Int32s(extend_vector(search.edges, EDGE_BYTES))[0] = target
    return node_index


@inline
def _intern_successor(search: Search, successor: Successor) -> int:
    node = find_bucket(search.states, successor.code).payload
    if node == 0:
        node = _add_state(search, successor.code)
    return _intern_reward(search, node, successor.reward) if successor.reward else node


@routine
def add_root(search: Search, block_index: int) -> int:
    """Return the node of the frame at `block_index`."""
    root = push_root(block_index)
    TRANSITIONS.top = root
    return _intern_successor(search, root)


@routine
def _expand_node(search: Search, node_index: int) -> None:
    first, count = TRANSITIONS.top, 0
    kind = expand_state(Words(search.codes.data)[node_index])
    successor = first
    while successor < TRANSITIONS.top:
        successor.target = _intern_successor(search, successor)
        successor, count = get_following(successor), count + 1
    node = _get_node(search, node_index)
    node[START], node[COUNT] = search.edges.byte_count >> 2, count
    node[KIND], node[SIGNATURE] = kind, TRANSITIONS.signature_index
    targets, successor = Int32s(extend_vector(search.edges, EDGE_BYTES * count)), first
    for index in range(count):
        targets[index], successor = successor.target, get_following(successor)
    TRANSITIONS.top = first
    REGISTERS.work += _TICKS_PER_EDGE * count


@routine
def expand_nodes(search: Search, max_nodes: int, max_edges: int, max_depth: int) -> bool:
    """Expand nodes until one of the limits is passed. Return whether the graph is complete."""
    while search.next_node < _count_nodes(search):
        if search.next_node >= search.level_end:
            search.depth, search.level_end = search.depth + 1, _count_nodes(search)
        is_full = _count_nodes(search) > max_nodes or search.edges.byte_count >> 2 > max_edges
        if is_full or search.depth > max_depth:
            return False
        if _get_node(search, search.next_node)[KIND] == UNEXPANDED:
            _expand_node(search, search.next_node)
            poll_host()
        search.next_node += 1
    return True


@inline
def _find_ranks(block_index: int) -> Bytes:
    """Return the ranks of the listed moves in the guide."""
    node = find_bucket(GUIDE.search.states, encode_guide_state(block_index)).payload
    if node == 0 or _get_node(GUIDE.search, node)[COUNT] != RUN.move_count:
        request_host(UNSUPPORTED, 0, 0)
    REGISTERS.work += _TICKS_PER_EDGE
    return Bytes(GUIDE.ranks + _get_node(GUIDE.search, node)[START])


@routine
def select_ranked_move(block_index: int) -> int:
    ranks = _find_ranks(block_index)
    for position in range(RUN.move_count):
        if ranks[position] == PLAYED:
            return position
    return request_host(UNSUPPORTED, 0, 0)


@routine
def keep_ranked_moves(block_index: int) -> None:
    """Keep the move that the guide plays, followed by any others of at least its `min_rank`."""
    if RUN.move_count == 1:
        return
    ranks, played, kept_count = _find_ranks(block_index), select_ranked_move(block_index), 0
    copy_move(played, MAX_MOVES)
    for position in range(RUN.move_count):
        if position != played and ranks[position] >= GUIDE.min_rank:
            kept_count = copy_move(position, kept_count)
    RUN.move_count = copy_move(0, kept_count)
    copy_move(MAX_MOVES, 0)
