"""Determine the key order of a merged mapping."""

import re
from itertools import takewhile

from hackdsl.model.desugar import format_flow_value
from hackdsl.model.variants.inheriting import INHERITED
from hackdsl.syntax.nodes import (
    Entry,
    Mapping,
    Node,
    Removal,
    Scalar,
    Sequence,
    find_node,
    get_entries,
)

# The merge strategies of mappings whose entries run in order. Each has the keyword of an entry
# that makes its position significant, or None if any value does.
ORDERED_STRATEGIES = {
    "assignments": None,
    "bindings": None,
    "new-first": "when",
    "outcomes": "once",
}


def order_keys(inherited: dict[str, Entry], changes: Mapping) -> list[str]:
    """Return the merged key order, in which the rules that `changes` writes run in its order."""
    keys = insert_new_keys(inherited, changes)
    if changes.merge_strategy not in ORDERED_STRATEGIES:
        return keys
    written = _list_written_rules(inherited, changes)
    if changes.merge_strategy == "new-first":
        keys = _move_trailing_cases(keys, written, inherited, changes)
    index_by_key = {name: index for index, name in enumerate(keys)}
    sort_keys = {name: (index, 0) for name, index in index_by_key.items()}
    # An entry that would run after its written successor moves to just before that successor.
    successor = None
    for name in reversed(written):
        if successor and sort_keys[name] > successor:
            if changes.merge_strategy == "bindings" and any(
                successor <= sort_keys.get(word, (-1, 0)) < sort_keys[name]
                for word in _find_identifiers(changes.entries[name].value, inherited.get(name))
            ):
                continue  # It must stay below a name that it reads.
            sort_keys[name] = successor[0], successor[1] - 1
        successor = sort_keys[name]
    return sorted(keys, key=sort_keys.__getitem__)


def insert_new_keys(inherited: dict[str, Entry], changes: Mapping) -> list[str]:
    """Return the inherited keys, with each new key before the next inherited key in `changes`."""
    new_keys_before: dict[str, list[str]] = {}
    pending_keys: list[str] = []
    for name in changes.entries:
        if name in inherited:
            new_keys_before[name], pending_keys = pending_keys, []
        else:
            pending_keys.append(name)
    keys = [key for name in inherited for key in (*new_keys_before.get(name, ()), name)]
    return pending_keys + keys if changes.merge_strategy == "new-first" else keys + pending_keys


def _list_written_rules(inherited: dict[str, Entry], changes: Mapping) -> list[str]:
    """Return the keys of `changes` that must keep their relative order.

    An inherited entry that is only named, or only reworded, stays where it is, and so do the new
    entries that are placed before it.
    """
    keyword = ORDERED_STRATEGIES[changes.merge_strategy or ""]
    written, is_written = [], True
    for name, (_, value, _) in reversed(changes.entries.items()):
        if name in inherited:
            rule = find_node(value, keyword) if keyword else value
            is_written = isinstance(rule, Scalar | Sequence) or bool(get_entries(rule))
        if is_written and not isinstance(value, Removal):
            written.append(name)
    return written[::-1]


def _move_trailing_cases(
    keys: list[str], written: list[str], inherited: dict[str, Entry], changes: Mapping
) -> list[str]:
    """Move the new cases that end `changes` from the front to just after the last written test."""
    new_count = len([*takewhile(lambda name: name not in inherited, reversed(changes.entries))])
    predecessor = next((name for name in reversed(written) if name in inherited), None)
    index = keys.index(predecessor) + 1 if predecessor else new_count
    return keys[new_count:index] + keys[:new_count] + keys[index:]


def _find_identifiers(value: Node, replaced: Entry | None) -> list[str]:
    words = re.findall(r"\w+", format_flow_value(value))
    is_partial = INHERITED in words or (isinstance(value, Mapping) and bool(value.entries))
    return words + _find_identifiers(replaced.value, None) if replaced and is_partial else words
