"""Format a merged ruleset as YAML."""

from collections.abc import Iterator

from hackdsl.diagnostics import Source, replace_control_characters
from hackdsl.model.definitions import Document
from hackdsl.model.desugar import format_flow_value
from hackdsl.model.files import is_builtin_ruleset, list_builtin_rulesets
from hackdsl.model.variants.scene_overrides import HEADER_KEYS
from hackdsl.syntax.nodes import Mapping, Node, Removal, Sequence, get_entries
from hackdsl.syntax.yaml_emitter import Decorated, YamlValue, format_yaml


def format_merged_yaml(document: Document, show_origins: bool = True) -> str:
    """Return YAML that loads to the same rules.

    With `show_origins`, a comment marks each change of source file.
    """
    root = document.merged
    header = {key: root.entries[key] for key in HEADER_KEYS if key in root.entries}
    ordered = Mapping(root.span, header | root.entries)
    value = _to_yaml_value(ordered, document.source if show_origins else None)
    assert isinstance(value, dict)
    files = _embed_subgame_files(document)
    return format_yaml(value | {"files": files} if files else value)


def _embed_subgame_files(document: Document) -> dict[str, YamlValue]:
    """Return the text of each file that a subgame names, other than a shipped ruleset."""
    files: dict[str, YamlValue] = {}
    rulesets: dict[str, Document] = {}
    shipped_names = list_builtin_rulesets()
    for subgame in (item for rules in document.scenes.values() for item in rules.subgames.values()):
        if subgame.source is None:
            continue
        for (name, _), file in zip(subgame.files, subgame.source.settings_files, strict=True):
            files[name] = file.text
        inner, name = subgame.source.document, subgame.ruleset.text if subgame.ruleset else ""
        is_shipped = name in shipped_names and is_builtin_ruleset(inner.source)
        if inner.source is not document.source and not is_shipped:
            scenes = {**rulesets.get(name, inner).scenes, **inner.scenes}
            rulesets[name] = inner._replace(scenes=scenes)
    return files | {name: format_merged_yaml(inner, False) for name, inner in rulesets.items()}


def flatten_document(document: Document) -> dict[str, str]:
    """Return each value's text by dotted path, in source order. A list is one value."""
    return dict(_iter_leaf_values(document.merged, ""))


def _iter_leaf_values(mapping: Mapping, prefix: str) -> Iterator[tuple[str, str]]:
    for name, (_, value, _) in mapping.entries.items():
        if isinstance(value, Mapping) and value.entries:
            yield from _iter_leaf_values(value, f"{prefix}{name}.")
        else:
            yield prefix + name, format_flow_value(value)


def _to_yaml_value(node: Node, origin: Source | None) -> YamlValue:
    """Convert `node`. A child from another file than `origin` gets a comment that names its own."""
    if isinstance(node, Sequence):
        return [_to_commented_value(item, item, origin) for item in node.items]
    if not isinstance(node, Mapping):
        return None if isinstance(node, Removal) else format_flow_value(node)
    if node.merge_strategy == "replace":
        # Only list syntax replaces a scene's inherited value.
        return [
            {name: _to_commented_value(key, value, origin)}
            if get_entries(value)
            else _to_commented_value(key, key, origin)
            for name, (key, value, _) in node.entries.items()
        ]
    return {
        name: _to_commented_value(key, value, origin)
        for name, (key, value, _) in node.entries.items()
    }


def _to_commented_value(key: Node, value: Node, origin: Source | None) -> YamlValue:
    # A mapping's origin is the first file to define it; any other value's is the last to set it.
    source = (key if isinstance(value, Mapping) else value).span.source
    converted = _to_yaml_value(value, origin and source)
    if origin is None or source is origin:
        return converted
    return Decorated(converted, "from " + " ".join(replace_control_characters(source.name).split()))
