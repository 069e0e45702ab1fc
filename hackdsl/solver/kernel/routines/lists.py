"""Lowerings of the operations on lists and records, with the same convention as `arithmetic`."""

from hackdsl import limits
from hackdsl.solver.kernel.routines.arithmetic import (
    INCOMPARABLE,
    compare_words,
    round_down,
    round_up,
)
from hackdsl.solver.kernel.routines.memory import (
    LISTS,
    REGISTERS,
    UNSUPPORTED,
    Entry,
    find_entry,
    push_word,
    request_host,
)
from hackdsl.solver.kernel.routines.words import (
    LIST_TAG,
    MISSING,
    NONE,
    call_site_1,
    call_site_2,
    call_site_3,
    charge_move_work,
    check_nested_size,
    get_entry,
    is_integer,
    is_list,
    is_rational,
    pop_list,
)
from hackdsl.wasm.language import Words, inline, is_below_unsigned, routine

# The host handles longer lists, so that it applies the limits and no quadratic loop runs long.
_MAX_ITEMS = 512
_MAX_RANGE_ITEMS = limits.LENGTH.maximum
_TICKS_PER_LIST = 20


@inline
def is_short_list(word: int) -> bool:
    return is_list(word) and get_entry(word).length <= _MAX_ITEMS


@routine
def push_items(entry: Entry) -> Words:
    """Push the items of `entry`, and return the address of the first."""
    start = REGISTERS.stack_top
    for index in range(entry.length):
        start[index] = entry[index]
    REGISTERS.stack_top = Words(start + 8 * entry.length)
    REGISTERS.work += _TICKS_PER_LIST + 4 * entry.length
    return start


@inline
def find_item(entry: Entry, word: int) -> int:
    """Return the first index of `word` in `entry`, or -1."""
    for index in range(entry.length):
        if entry[index] == word:
            return index
    return -1


@inline
def require_list(word: int, site: int) -> Entry:
    """Return the entry of a list to loop over. For any other word, `site` raises the error."""
    if not is_list(word):
        call_site_1(site, word)
        request_host(UNSUPPORTED, 0, 0)
    return get_entry(word)


@inline
def get_entry_length(entry: Entry) -> int:
    return entry.length


@inline
def get_entry_item(entry: Entry, index: int) -> int:
    return int(entry[index])


@inline
def get_range_start(low: int, site: int) -> int:
    return low if is_integer(low) else round_up(low, site)


@routine
def count_range_items(low: int, high: int, site: int) -> int:
    if is_rational(low) and is_rational(high):
        count = round_down(high, site) - round_up(low, site) + 1
        if count <= _MAX_RANGE_ITEMS:
            return max(0, count)
    call_site_2(site, low, high)
    return request_host(UNSUPPORTED, 0, 0)


@routine
def make_range(low: int, high: int, site: int) -> int:
    if not (is_integer(low) and is_integer(high)) or high - low >= _MAX_ITEMS:
        return call_site_2(site, low, high)
    start = REGISTERS.stack_top
    for number in range(low, high + 1):
        push_word(number)
    return pop_list(start)


@inline
def get_length(word: int, site: int) -> int:
    return get_entry(word).length if is_list(word) else call_site_1(site, word)


@inline
def get_item(word: int, index: int, site: int) -> int:
    if is_list(word) and is_below_unsigned(index, get_entry(word).length):
        return int(get_entry(word)[index])
    return _get_item_from_end(word, index, site)


@routine
def _get_item_from_end(word: int, index: int, site: int) -> int:
    if is_list(word) and index < 0 and index >= -get_entry(word).length:
        return int(get_entry(word)[index + get_entry(word).length])
    return call_site_2(site, word, index)


@routine
def replace_item(word: int, index: int, item: int, site: int) -> int:
    if not (is_short_list(word) and is_below_unsigned(index, get_entry(word).length)):
        return call_site_3(site, word, index, item)
    start = push_items(get_entry(word))
    start[index] = item
    return pop_list(start)


@routine
def slice_list(word: int, first: int, last: int, site: int) -> int:
    if not (is_short_list(word) and is_integer(first) and is_integer(last)):
        return call_site_3(site, word, first, last)
    if first <= last and (first < 0 or last >= get_entry(word).length):
        return call_site_3(site, word, first, last)
    start = REGISTERS.stack_top
    for index in range(first, last + 1):
        push_word(get_entry(word)[index])
    return pop_list(start)


@routine
def contains_item(item: int, word: int, site: int) -> int:
    if not is_short_list(word):
        return call_site_2(site, item, word)
    return find_item(get_entry(word), item) >= 0


@routine
def require_member(item: int, word: int, site: int) -> int:
    if is_short_list(word) and find_item(get_entry(word), item) >= 0:
        return item
    return call_site_2(site, item, word)


@routine
def concatenate_lists(left: int, right: int, site: int) -> int:
    if not (is_short_list(left) and is_short_list(right)):
        return call_site_2(site, left, right)
    start = push_items(get_entry(left))
    push_items(get_entry(right))
    return pop_list(start)


@routine
def flatten_lists(word: int, site: int) -> int:
    if not is_short_list(word):
        return call_site_1(site, word)
    start, entry = REGISTERS.stack_top, get_entry(word)
    for index in range(entry.length):
        if not is_short_list(entry[index]) or REGISTERS.stack_top - start > 8 * _MAX_ITEMS:
            REGISTERS.stack_top = start
            return call_site_1(site, word)
        push_items(get_entry(entry[index]))
    return pop_list(start)


@inline
def remove_stacked_item(start: Words, index: int) -> None:
    """Remove one word from the list that is on the stack from `start`."""
    REGISTERS.stack_top = Words(REGISTERS.stack_top - 8)
    for position in range(index, (REGISTERS.stack_top - start) >> 3):
        start[position] = start[position + 1]


@routine
def remove_items(word: int, removed: int, site: int) -> int:
    if not (is_short_list(word) and is_short_list(removed)):
        return call_site_2(site, word, removed)
    start, removals = push_items(get_entry(word)), get_entry(removed)
    for position in range(removals.length):
        for index in range((REGISTERS.stack_top - start) >> 3):
            if start[index] == removals[position]:
                remove_stacked_item(start, index)
                break
    REGISTERS.work += removals.length * get_entry(word).length
    return pop_list(start)


@routine
def reverse_list(word: int, site: int) -> int:
    if not is_short_list(word):
        return call_site_1(site, word)
    start, entry = REGISTERS.stack_top, get_entry(word)
    for index in range(entry.length - 1, -1, -1):
        push_word(entry[index])
    return pop_list(start)


@routine
def sort_stacked_items(keys: Words, items: Words, count: int) -> bool:
    """Sort `keys`, and `items` with them, stably. Return False if two keys are incomparable."""
    for position in range(1, count):
        key, item, index = keys[position], items[position], position
        while index > 0:
            previous = keys[index - 1]
            are_integers = is_integer(previous) and is_integer(key)
            order = int(previous > key) if are_integers else compare_words(previous, key)
            if order == INCOMPARABLE:
                return False
            if order <= 0:
                break
            items[index], keys[index] = items[index - 1], previous
            index -= 1
        items[index], keys[index] = item, key
    REGISTERS.work += count * count
    return True


@routine
def sort_list(word: int, site: int) -> int:
    if is_short_list(word):
        start = push_items(get_entry(word))
        if sort_stacked_items(start, start, get_entry(word).length):
            return pop_list(start)
        REGISTERS.stack_top = start
    return call_site_1(site, word)


@routine
def sort_pairs_by_key(word: int, site: int) -> int:
    """Return the second field of each record in `word`, ordered by the first."""
    if is_short_list(word):
        start, pairs = REGISTERS.stack_top, get_entry(word)
        keys = Words(start + 8 * pairs.length)
        for index in range(pairs.length):
            keys[index], start[index] = get_entry(pairs[index])[1], get_entry(pairs[index])[2]
        if sort_stacked_items(keys, start, pairs.length):
            REGISTERS.stack_top = keys
            return pop_list(start)
    return call_site_1(site, word)


@routine
def sort_stacked_pairs(start: Words, names: int, size_site: int, site: int) -> int:
    """Pop keys and items, which alternate from `start`, and do as `sort_pairs_by_key` does."""
    keys, count = REGISTERS.stack_top, (REGISTERS.stack_top - start) >> 4
    items = Words(keys + 8 * count)
    if count <= _MAX_ITEMS:
        for index in range(count):
            keys[index], items[index] = start[2 * index], start[2 * index + 1]
        if sort_stacked_items(keys, items, count):
            REGISTERS.stack_top = start
            return LIST_TAG << 32 | find_entry(LISTS, items, count, True)
    for index in range(count):
        keys[0], keys[1], keys[2] = names, start[2 * index], start[2 * index + 1]
        start[index] = LIST_TAG << 32 | find_entry(LISTS, keys, 3, True)
    REGISTERS.stack_top = Words(start + 8 * count)
    return call_site_1(site, check_nested_size(pop_list(start), size_site))


@routine
def _find_extremum(word: int, replacing_order: int, site: int) -> int:
    if not is_short_list(word) or get_entry(word).length == 0:
        return call_site_1(site, word)
    entry = get_entry(word)
    extremum = int(entry[0])
    for index in range(entry.length):
        if not is_rational(entry[index]):
            return call_site_1(site, word)
        if compare_words(entry[index], extremum) == replacing_order:
            extremum = entry[index]
    return extremum


@inline
def find_minimum(word: int, site: int) -> int:
    return _find_extremum(word, -1, site)


@inline
def find_maximum(word: int, site: int) -> int:
    return _find_extremum(word, 1, site)


@routine
def remove_duplicates(word: int, site: int) -> Entry:
    """Return the distinct items of a list, in order. `none` counts as an empty list."""
    start = REGISTERS.stack_top
    if word == NONE:
        return get_entry(pop_list(start))
    entry = require_list(word, site)
    charge_move_work(entry.length)
    if entry.payload == word:
        return entry
    if entry.length > _MAX_ITEMS:
        return get_entry(call_site_1(site, word))
    for index in range(entry.length):
        if find_item(entry, entry[index]) == index:
            push_word(entry[index])
    REGISTERS.work += entry.length * entry.length // 2
    distinct = pop_list(start)
    get_entry(distinct).payload = distinct
    return get_entry(distinct)


@inline
def get_field(word: int, index: int, site: int) -> int:
    return int(get_entry(word)[index]) if is_list(word) else call_site_1(site, word)


@routine
def count_symbol(word: int, name: int, site: int) -> int:
    if not is_list(word):
        return call_site_2(site, word, name)
    pairs = get_entry(word)
    for index in range(pairs.length):
        pair = get_entry(pairs[index])
        if pair[0] == name:
            return int(pair[1])
    return 0


@inline
def _find_field(word: int, name: int) -> int:
    """Return the index of the field `name` in the record `word`, or 0."""
    return find_item(get_entry(get_entry(word)[0]), name) + 1 if is_list(word) else 0


@routine
def get_record_entry(word: int, name: int, site: int) -> int:
    index = _find_field(word, name)
    return int(get_entry(word)[index]) if index else call_site_2(site, word, name)


@routine
def replace_record_entry(word: int, name: int, item: int, site: int) -> int:
    index = _find_field(word, name)
    if not index:
        return call_site_3(site, word, name, item)
    start = push_items(get_entry(word))
    start[index] = item
    return pop_list(start)


@routine
def load_record(fields: Words, names: int) -> int:
    """Return the record whose fields are stored one by one after the header word `fields[0]`."""
    fields[0] = names
    return LIST_TAG << 32 | find_entry(LISTS, fields, get_entry(names).length + 1, True)


@routine
def _fail_field(key: int, fields: Words, names: int, site: int) -> int:
    return call_site_2(site, load_record(fields, names), key)


@inline
def locate_field(
    key: int, first_key: int, key_count: int, addresses: Words, fields: Words, names: int, site: int
) -> int:
    """Return the address of the field `key` of a record that `load_record` would read."""
    if is_below_unsigned(key - first_key, key_count) and addresses[key - first_key] != MISSING:
        return int(addresses[key - first_key])
    return _fail_field(key, fields, names, site)


@routine
def store_record(word: int, fields: Words, names: int) -> None:
    if not is_list(word) or get_entry(word)[0] != names:
        request_host(UNSUPPORTED, 0, 0)
    for index in range(get_entry(word).length):
        fields[index] = get_entry(word)[index]
