"""A state as one word, its *code*.

A state's *key* is a block's index and then its columns. A terminal's key starts with a negative
word. A code is positive if it packs the key in bit fields. Otherwise it is minus the address of the
interned key.
"""

from hackdsl.solver.kernel.routines.code_tables import CodeTable, find_bucket, insert_code
from hackdsl.solver.kernel.routines.game import BlockInfo, get_block, get_program
from hackdsl.solver.kernel.routines.memory import (
    LISTS,
    REGISTERS,
    Entry,
    Vector,
    extend_vector,
    find_entry,
)
from hackdsl.solver.kernel.routines.words import MISSING, is_integer
from hackdsl.wasm.language import Words, external, inline, routine

_TICKS_PER_KEY, _TICKS_PER_COLUMN = 30, 4


@external
def encode_state(block_index: int) -> int:
    """Return the code of the frame, which has stopped at `block_index`."""
    raise NotImplementedError


@external
def encode_guide_state(block_index: int) -> int:
    """Return the code that the program whose moves are followed has for the frame at a choice."""
    raise NotImplementedError


@external
def decode_state(code: int) -> None:
    """Write the frame of a state, with its counters at 0."""
    raise NotImplementedError


@inline
def get_state_block(code: int) -> int:
    """Return the first word of the key."""
    return (code & get_program().block_mask) - 1 if code > 0 else int(Entry(-code)[0])


@inline
def saturate_word(word: int, low: int, high: int) -> int:
    return min(max(word, low), high) if is_integer(word) else word


@inline
def write_key(block: BlockInfo, block_index: int, key: Words) -> int:
    """Write the key of the frame at `block_index`, and return its length."""
    columns, saturations = block.columns, block.saturations
    key[0] = block_index
    for index in range(columns.length):
        key[index + 1] = Words(columns[index])[0]
    for index in range(0, saturations.length, 3):
        low, high = saturations[index + 1], saturations[index + 2]
        key[saturations[index]] = saturate_word(key[saturations[index]], low, high)
    return columns.length + 1


@inline
def intern_key(key: Words, length: int) -> int:
    REGISTERS.work += _TICKS_PER_KEY + _TICKS_PER_COLUMN * length
    return -find_entry(LISTS, key, length, True)


@routine
def intern_state(block: BlockInfo, block_index: int) -> int:
    return intern_key(REGISTERS.stack_top, write_key(block, block_index, REGISTERS.stack_top))


@routine
def restore_interned_state(code: int) -> None:
    key = Entry(-code)
    columns, counters = get_block(key[0]).columns, get_block(key[0]).counters
    for index in range(columns.length):
        Words(columns[index])[0] = key[index + 1]
    for index in range(0, counters.length, 2):
        Words(counters[index])[0] = 0


@routine
def find_word_index(word: int, indexes: CodeTable, words: Vector, should_insert: bool) -> int:
    """Return the index of `word` in the dictionary `words`, or -1."""
    number = find_bucket(indexes, word ^ MISSING).payload
    if number == 0 and should_insert:
        Words(extend_vector(words, 8))[0] = word
        number = insert_code(indexes, word ^ MISSING, words.byte_count >> 3)
    return number - 1


@inline
def get_indexed_word(index: int, words: Vector) -> int:
    return int(Words(words.data)[index])
