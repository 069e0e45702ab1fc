"""Linear memory: registers, a value stack, a bump allocator and interning hash tables.

All state is in memory, not in globals, so that the modules of one kernel share it.
"""

from hackdsl.wasm.hosting import HOST_FAILED
from hackdsl.wasm.language import (
    Struct,
    Words,
    call_host,
    copy_memory,
    grow_memory,
    inline,
    routine,
    shift_right_unsigned,
    trap,
)

FRAME_BASE, STACK_BASE, HEAP_BASE = 2**12, 2**20, 2**24
# The host requests that every kernel has. The emitters register more.
POLL, DISCARD, MEMORY_LIMIT, MOVE_WORK_LIMIT, STATE_LIMIT, ROLL_LIMIT, UNSUPPORTED = range(7)
# A key in `MEMO` starts with a request, one of these, or a terminal's key.
ROLL_KEY, OUTCOME_KEY, SIGNATURE_KEY, REWARD_KEY = range(-4, 0)
UNSET = -(2**62)  # The payload of a new entry.
HASH_MULTIPLIER = 0x9E3779B97F4A7C15
_MIN_BUCKETS, _GROWTH_PAGES, _PAGE_BYTES, _LOW_HALF = 1024, 256, 2**16, 2**32 - 1
MIN_DISCARDED_BYTES = 2**22


class Registers(Struct):
    stack_top: Words
    heap_top: int
    heap_end: int
    heap_limit: int
    work: int  # In ticks of about a nanosecond.
    next_poll: int
    move_work: int  # In the closures' units, since the last move or roll.
    span_index: int  # Of the running statement, for error positions.


class Table(Struct):
    """An open-addressing set of entries. A bucket holds 32 bits of hash, then an address."""

    buckets: Words
    mask: int
    count: int


class Entry(Struct):
    """An interned sequence of words."""

    length: int
    payload: int


class Vector(Struct):
    data: int
    byte_count: int
    capacity: int


REGISTERS = Registers(64)
LISTS, MEMO = Table(192), Table(224)
ENTRY_BYTES = Entry.get_offset()


@routine
def request_host(request: int, address: int, count: int) -> int:
    """Send the `count` words at `address` to the host. Trap if the host raises."""
    result = call_host(request, address, count)
    if result == HOST_FAILED:
        trap()
    return result


@inline
def poll_host() -> None:
    """Let the host charge the work so far, show progress and see Ctrl-C."""
    if REGISTERS.work > REGISTERS.next_poll:
        request_host(POLL, 0, 0)


@routine
def allocate_bytes(byte_count: int) -> int:
    """Return the address of `byte_count` zeroed bytes, which must be a multiple of 8."""
    address = REGISTERS.heap_top
    end = address + byte_count
    if end > REGISTERS.heap_end:
        page_count = (end - REGISTERS.heap_end) // _PAGE_BYTES + _GROWTH_PAGES
        if end > REGISTERS.heap_limit or grow_memory(page_count) < 0:
            request_host(MEMORY_LIMIT, 0, 0)
        REGISTERS.heap_end += page_count * _PAGE_BYTES
    REGISTERS.heap_top = end
    return address


@inline
def extend_vector(vector: Vector, byte_count: int) -> int:
    """Append `byte_count` zeroed bytes and return their address. The data may move."""
    if vector.byte_count + byte_count > vector.capacity:
        _grow_vector(vector, byte_count)
    vector.byte_count += byte_count
    return vector.data + vector.byte_count - byte_count


@routine
def _grow_vector(vector: Vector, byte_count: int) -> None:
    capacity = (2 * vector.capacity + byte_count + 4096) & -8
    data = allocate_bytes(capacity)
    copy_memory(data, vector.data, vector.byte_count)
    if vector.byte_count > MIN_DISCARDED_BYTES:
        request_host(DISCARD, vector, 2)
    vector.data, vector.capacity = data, capacity


@inline
def push_word(word: int) -> None:
    top = REGISTERS.stack_top
    top[0] = word
    REGISTERS.stack_top = Words(top + 8)


@inline
def _hash_words(words: Words, count: int) -> int:
    digest = count
    for index in range(count):
        digest = digest * HASH_MULTIPLIER + words[index]
    digest = (digest ^ shift_right_unsigned(digest, 29)) * HASH_MULTIPLIER
    return shift_right_unsigned(digest, 32)


@inline
def has_words(entry: Entry, words: Words, count: int) -> bool:
    if entry.length != count:
        return False
    difference = 0
    for index in range(count):
        difference |= entry[index] ^ words[index]
    return difference == 0


@routine
def find_entry(table: Table, words: Words, count: int, should_insert: bool) -> Entry:
    """Return the entry of `table` for `count` words. If there is none, insert it or return 0."""
    digest = _hash_words(words, count)
    index = digest & table.mask
    while table.buckets[index] != 0:
        bucket = table.buckets[index]
        entry = Entry(bucket & _LOW_HALF)
        if shift_right_unsigned(bucket, 32) == digest and has_words(entry, words, count):
            return entry
        index = (index + 1) & table.mask
    if not should_insert:
        return Entry(0)
    entry = Entry(allocate_bytes(ENTRY_BYTES + 8 * count))
    entry.length, entry.payload = count, UNSET
    for position in range(count):
        entry[position] = words[position]
    table.buckets[index] = digest << 32 | entry
    table.count += 1
    if 2 * table.count > table.mask:
        grow_table(table)
    return entry


@routine
def grow_table(table: Table) -> None:
    """Double the buckets of `table`, or give a zeroed table its first."""
    size = max(_MIN_BUCKETS, 2 * (table.mask + 1))
    buckets = Words(allocate_bytes(8 * size))
    for old_index in range(table.mask + 1 if table.buckets else 0):
        bucket = table.buckets[old_index]
        if bucket != 0:
            index = shift_right_unsigned(bucket, 32) & (size - 1)
            while buckets[index] != 0:
                index = (index + 1) & (size - 1)
            buckets[index] = bucket
    table.buckets, table.mask = buckets, size - 1


@inline
def pop_entry(table: Table, start: Words) -> Entry:
    """Intern and pop the words on the stack from `start`."""
    count = (REGISTERS.stack_top - start) >> 3
    REGISTERS.stack_top = start
    return find_entry(table, start, count, True)


@routine
def drop_entries(table: Table, first_address: int) -> None:
    """Remove the entries at or above `first_address`. No older probe sequence crosses them."""
    for index in range(table.mask + 1):
        if table.buckets[index] & _LOW_HALF >= first_address:
            table.buckets[index] = 0
