"""Apply a variant that defines no scenes to the scenes that it inherits.

For example, `inputs: {rounds: 8}` overrides `rounds` in whichever scene defines it.
"""

from collections.abc import Iterator

from hackdsl.syntax.nodes import Entry, Mapping, Removal, Scalar, Sequence

# A section keyword and an entry name. The name is None for `start` and `seats`.
EntryPath = tuple[str, str | None]

HEADER_KEYS = ("hackdsl", "title", "about", "version", "license", "credit")
# Top-level keys that describe one file, and that no variant inherits.
METADATA_KEYS = (*HEADER_KEYS, "examples")
# Top-level keys that scenes do not inherit.
NON_INHERITED_KEYS = (*METADATA_KEYS, "files", "like", "scenes")


def distribute_scene_overrides(inherited: Mapping, changes: Mapping) -> Mapping:
    """Return `changes`, with each entry that an inherited scene defines moved into that scene."""
    scenes = inherited.get("scenes")
    if not isinstance(scenes, Mapping) or "scenes" in changes.entries:
        return changes
    changed_paths, top_level_paths = (
        dict.fromkeys(_iter_entry_paths(changes)),
        set(_iter_entry_paths(inherited)),
    )
    layers = {name: get_scene_layers(entry.value) for name, entry in scenes.entries.items()}
    paths_by_scene = {
        name: {
            path
            for layer in file_layers
            for path in _iter_entry_paths(layer, include_removals=False)
            if path in changed_paths
        }
        for name, file_layers in layers.items()
    }
    scene_paths = set[EntryPath]().union(*paths_by_scene.values())
    if not scene_paths:
        return changes
    # New entries go to the scenes that the rest of `changes` modifies.
    new_paths = (
        changed_paths.keys() - top_level_paths - scene_paths
        if scene_paths - top_level_paths
        else set()
    )
    entries = {}
    for name, paths in paths_by_scene.items():
        like = get_like_scene(layers[name])
        if paths := paths - paths_by_scene.get(like.text if like else "", set()):
            entries[name] = Entry(
                scenes.entries[name].key, _select_entries(changes, paths | new_paths)
            )
    top_level_entries = _select_entries(
        changes, changed_paths.keys() - new_paths - (scene_paths - top_level_paths)
    ).entries
    non_inherited_entries = {
        keyword: entry
        for keyword, entry in changes.entries.items()
        if keyword in NON_INHERITED_KEYS
    }
    scenes_entry = Entry(
        inherited.entries["scenes"].key, Mapping(changes.span, entries, merge_strategy="layers")
    )
    return Mapping(
        changes.span, non_inherited_entries | top_level_entries | {"scenes": scenes_entry}
    )


def get_scene_layers(node: object) -> list[Mapping]:
    """Return a scene's definition from each file that has one."""
    items = node.items if isinstance(node, Sequence) else []
    return [layer for layer in items if isinstance(layer, Mapping)]


def get_like_scene(layers: list[Mapping]) -> Scalar | None:
    """Return the scene's `like`, from the last of `layers` that sets it."""
    like = next((value for layer in reversed(layers) if (value := layer.get("like"))), None)
    return like if isinstance(like, Scalar) else None


def _iter_entry_paths(rules: Mapping, include_removals: bool = True) -> Iterator[EntryPath]:
    for keyword, (_, section, _) in rules.omit_keys(*NON_INHERITED_KEYS).entries.items():
        if not isinstance(section, Mapping) or section.merge_strategy == "replace":
            yield keyword, None
            continue
        for name, entry in section.entries.items():
            if include_removals or not isinstance(entry.value, Removal):
                yield keyword, name


def _select_entries(rules: Mapping, paths: set[EntryPath]) -> Mapping:
    entries = {}
    for keyword, entry in rules.entries.items():
        section = entry.value
        if (keyword, None) in paths:
            entries[keyword] = entry
        elif isinstance(section, Mapping):
            selected = {
                name: child for name, child in section.entries.items() if (keyword, name) in paths
            }
            if selected:
                entries[keyword] = entry._replace(
                    value=Mapping(section.span, selected, merge_strategy=section.merge_strategy)
                )
    return Mapping(rules.span, entries)
