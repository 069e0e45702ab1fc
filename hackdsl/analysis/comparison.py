"""Diff the rules of two rulesets."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from hackdsl.diagnostics import Source
from hackdsl.model.definitions import Document, SubgameSource
from hackdsl.model.printing import flatten_document
from hackdsl.model.variants.scene_overrides import METADATA_KEYS
from hackdsl.syntax.nodes import Mapping, Node
from hackdsl.syntax.ranges import parse_ranges

# The order of named rows sets the turn order, and that of actions breaks ties between tactics'
# ratings.
_ORDERED_KEYS = ("cases", "outcomes", "let", "set", "seats", "rows", "actions", "effects", "change")


def diff_rules(first: Document, second: Document) -> list[dict[str, str | None]]:
    """Return the changes to the rules, and then those within each subgame that both have."""
    changes = _diff_own_rules(first, second)
    old_sources, new_sources = _collect_subgame_sources(first), _collect_subgame_sources(second)
    for key, new in new_sources.items():
        if old := old_sources.get(key):
            name = key[0]
            if old.document.source is not first.source:
                changes += [
                    change | {"path": f"subgames.{name} → {change['path']}"}
                    for change in diff_rules(old.document, new.document)
                ]
            changes += [
                {
                    "path": f"subgames.{name} → {file_name}",
                    "before": before.text,
                    "after": after.text,
                }
                for file_name, before, after in zip(
                    key[2:], old.settings_files, new.settings_files, strict=True
                )
                if before.text != after.text
            ]
    return changes


def _collect_subgame_sources(document: Document) -> dict[tuple[str, ...], SubgameSource]:
    """Key each subgame by its name, and by the names of its ruleset and its settings files."""
    return {
        (
            name,
            subgame.ruleset.text if subgame.ruleset else "",
            *(file.text for file in subgame.files),
        ): subgame.source
        for rules in document.scenes.values()
        for name, subgame in rules.subgames.items()
        if subgame.source
    }


def _diff_own_rules(first: Document, second: Document) -> list[dict[str, str | None]]:
    before, after = (
        {
            path: " ".join(text.split())
            for path, text in flatten_document(document).items()
            if path.split(".")[0] not in (*METADATA_KEYS, "files")
        }
        for document in (first, second)
    )
    value_changes = [
        {"path": path, "before": before.get(path), "after": after.get(path)}
        for path in {**after, **before}
        if before.get(path) != after.get(path)
    ]
    old_orders, new_orders = _collect_key_orders(before, after), _collect_key_orders(after, before)
    return value_changes + [
        {
            "path": f"{path} (order)",
            "before": ", ".join(names),
            "after": ", ".join(new_orders[path]),
        }
        for path, names in old_orders.items()
        if list(names) != list(new_orders[path])
    ]


def _collect_key_orders(
    paths: dict[str, str], other_paths: dict[str, str]
) -> dict[str, dict[str, None]]:
    """Return the order of the entries also in `other_paths`, for each mapping whose order is
    significant.
    """
    orders: dict[str, dict[str, None]] = {}
    for parts in (path.split(".") for path in paths if path in other_paths):
        for child_index, part in enumerate(parts[:-1], 1):
            if part in _ORDERED_KEYS and not (part == "rows" and parse_ranges(parts[child_index])):
                orders.setdefault(".".join(parts[:child_index]), {})[parts[child_index]] = None
    return orders


class DetachedOverride(NamedTuple):
    """A variant's entry that overrode an inherited one, which its bases no longer have."""

    path: str
    renamed_to: str | None  # The most similar name that the bases have gained in that mapping.


def find_detached_overrides(before: Document, after: Document) -> list[DetachedOverride]:
    """Compare two versions of a variant. A merged key's span is in the first file to define it."""

    def visit_mapping(old: Node, new: Node, prefix: str) -> Iterator[DetachedOverride]:
        if not (isinstance(old, Mapping) and isinstance(new, Mapping)):
            return
        added_names = [
            name
            for name, entry in new.entries.items()
            if name not in old.entries and entry.key.span.source != after.source
        ]
        for name, (old_key, old_value, _) in old.entries.items():
            if name not in new.entries or (not prefix and name in METADATA_KEYS):
                continue
            new_key, new_value, _ = new.entries[name]
            is_detached = (
                old_key.span.source != before.source and new_key.span.source == after.source
            )
            # A top-level key is a section, whose entries are the overrides.
            if not (prefix and is_detached):
                yield from visit_mapping(old_value, new_value, f"{prefix}{name}.")
            elif _has_value_from(old_value, before.source):
                matches = get_close_matches(name, added_names, n=1, cutoff=0)
                yield DetachedOverride(prefix + name, next(iter(matches), None))

    return list(visit_mapping(before.merged, after.merged, ""))


def _has_value_from(node: Node, source: Source) -> bool:
    if isinstance(node, Mapping) and node.entries:
        return any(_has_value_from(entry.value, source) for entry in node.entries.values())
    return node.span.source == source
