"""A value as one 64-bit word, and memoised calls to the closures.

Equal values have equal words. The high half says what a word is: 0 or -1 for a 32-bit integer or
a boolean, the denominator of a small fraction, or a tag. Lists, records and pools are interned in
`LISTS`. Text, `none` and large numbers are atoms, which only the host can read.
"""

from hackdsl import limits
from hackdsl.solver.kernel.routines.memory import (
    LISTS,
    MEMO,
    MOVE_WORK_LIMIT,
    REGISTERS,
    UNSET,
    Entry,
    find_entry,
    pop_entry,
    push_word,
    request_host,
)
from hackdsl.wasm.language import Words, extend_low_half, inline, is_below_unsigned, routine

DENOMINATOR_LIMIT = 2**29
ATOM_TAG, LIST_TAG = 2**30, 2**30 + 1
# Its low half is 0, so that the low half of a boolean or `none` is its truth value.
NONE = ATOM_TAG << 32
MISSING = UNSET  # No value has this word.
_MAX_MOVE_WORK, _MAX_LENGTH = limits.MOVE_WORK.maximum, limits.LENGTH.maximum


@inline
def is_integer(word: int) -> bool:
    return extend_low_half(word) == word


@inline
def is_rational(word: int) -> bool:
    """Return whether `word` is an integer or a fraction that is not an atom."""
    return is_below_unsigned((word >> 32) + 1, DENOMINATOR_LIMIT + 1)


@inline
def is_list(word: int) -> bool:
    return word >> 32 == LIST_TAG


@inline
def get_entry(list_word: int) -> Entry:
    return Entry(list_word - (LIST_TAG << 32))


@routine
def pop_list(start: Words) -> int:
    """Pop the words on the stack from `start`, and return their list."""
    return LIST_TAG << 32 | pop_entry(LISTS, start)


@routine
def intern_lists(words: Words, count: int) -> None:
    """Replace `count` sequences at `words`, each after its length, by their lists."""
    sequence = words
    for index in range(count):
        length = sequence[0]
        words[index] = LIST_TAG << 32 | find_entry(LISTS, Words(sequence + 8), length, True)
        sequence = Words(sequence + 8 * (1 + length))


@inline
def charge_loop(item_count: int, units_per_item: int) -> None:
    if units_per_item:
        charge_move_work(item_count * units_per_item)
    else:
        REGISTERS.work += item_count


@inline
def charge_move_work(units: int) -> None:
    REGISTERS.move_work += units
    if REGISTERS.move_work > _MAX_MOVE_WORK:
        request_host(MOVE_WORK_LIMIT, 0, 0)


@routine
def _measure_size(word: int, size: int) -> int:
    if not is_list(word):
        return size + 1
    entry = get_entry(word)
    for index in range(entry.length):
        size = _measure_size(entry[index], size)
        if size > 2 * _MAX_LENGTH:
            break
    return size


@routine
def check_nested_size(word: int, site: int) -> int:
    """Return `word`. If it may be past the limit on length, the request `site` measures it."""
    size = _measure_size(word, 0)
    if size > _MAX_LENGTH:
        call_site_1(site, word)
    REGISTERS.work += size
    return word


@inline
def load_dense(key: int, first_key: int, key_count: int, values: Words) -> int:
    """Return the value for `key` in a table of consecutive keys, or `MISSING`."""
    index = key - first_key
    return values[index] if is_below_unsigned(index, key_count) else MISSING


@inline
def look_up_dense(key: int, first_key: int, key_count: int, values: Words, site: int) -> int:
    if is_below_unsigned(key - first_key, key_count) and values[key - first_key] != MISSING:
        return int(values[key - first_key])
    return call_site_1(site, key)


@routine
def call_site(start: Words) -> int:
    """Pop a request and its arguments from `start`, and return the host's memoised answer."""
    entry = find_entry(MEMO, start, (REGISTERS.stack_top - start) >> 3, True)
    if entry.payload == UNSET:
        entry.payload = request_host(start[0], start + 8, entry.length - 1)
    REGISTERS.stack_top = start
    return entry.payload


@routine
def call_site_1(site: int, first: int) -> int:
    start = REGISTERS.stack_top
    push_word(site)
    push_word(first)
    return call_site(start)


@routine
def call_site_2(site: int, first: int, second: int) -> int:
    start = REGISTERS.stack_top
    push_word(site)
    push_word(first)
    push_word(second)
    return call_site(start)


@routine
def call_site_3(site: int, first: int, second: int, third: int) -> int:
    start = REGISTERS.stack_top
    push_word(site)
    push_word(first)
    push_word(second)
    push_word(third)
    return call_site(start)
