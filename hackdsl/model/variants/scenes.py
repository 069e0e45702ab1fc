"""Merge each scene with the top-level rules of its ruleset."""

from hackdsl.diagnostics import Report, quote_text
from hackdsl.model.schema_errors import suggest_name
from hackdsl.model.variants.merging import Merger
from hackdsl.model.variants.ordering import ORDERED_STRATEGIES
from hackdsl.model.variants.scene_overrides import (
    NON_INHERITED_KEYS,
    get_like_scene,
    get_scene_layers,
)
from hackdsl.syntax.nodes import Entry, Mapping, Removal, Scalar
from hackdsl.syntax.ranges import IntervalSet, format_ranges


def apply_scenes(
    merged: Mapping, merger: Merger, report: Report
) -> tuple[Mapping, dict[str, Entry]]:
    """Return `merged` with one mapping of changes per scene, and each scene's complete rules."""
    scenes = merged.get("scenes")
    top_level = merged.omit_keys(*NON_INHERITED_KEYS)
    if not isinstance(scenes, Mapping) or not scenes.entries:
        span = next(iter(merged.entries.values())).key.span if merged.entries else merged.span
        return merged, {"main": Entry(Scalar(span, "main"), top_level)}
    layers = {name: get_scene_layers(entry.value) for name, entry in scenes.entries.items()}
    scene_rules: dict[str, Mapping] = {}
    changes: dict[str, Mapping] = {}
    for scene_name in layers:
        for name, like in reversed(
            _resolve_like_chain(scene_name, layers, scene_rules, report).items()
        ):
            base = rules = scene_rules[like].omit_keys(*NON_INHERITED_KEYS) if like else top_level
            for layer in layers[name]:
                rules = merger.merge(rules, layer)
            scene_rules[name] = rules
            changes[name] = (
                layers[name][0] if len(layers[name]) == 1 else _diff_mappings(base, rules)
            )
    keys = {name: entry.key for name, entry in scenes.entries.items()}
    scene_changes = Mapping(
        scenes.span, {name: Entry(key, changes[name]) for name, key in keys.items()}
    )
    entries = merged.entries | {"scenes": Entry(merged.entries["scenes"].key, scene_changes)}
    return Mapping(merged.span, entries), {
        name: Entry(key, scene_rules[name]) for name, key in keys.items()
    }


def _resolve_like_chain(
    name: str, layers: dict[str, list[Mapping]], resolved: dict[str, Mapping], report: Report
) -> dict[str, str | None]:
    """Map the scene `name` and each unresolved ancestor to the scene that it is `like`."""
    chain: dict[str, str | None] = {}
    while name not in resolved:
        chain[name] = None
        like = get_like_scene(layers[name])
        if like is None:
            break
        if like.text not in layers:
            message = f"no scene is called {quote_text(like.text)}"
            report.add_error(
                "unknown-name", like.span, message, suggest_name(like.text, layers, report)
            )
            break
        if like.text in chain:
            message = f"the scene {quote_text(like.text)} ends up `like` itself"
            report.add_error("cycle", like.span, message, "remove one `like`")
            break
        chain[name] = like.text
        name = like.text
    return chain


def _diff_mappings(base: Mapping, result: Mapping) -> Mapping:
    """Return a single variant that transforms `base` into `result`, for a scene that several files
    define.
    """
    if result.merge_strategy == "replace":
        return result
    covered = IntervalSet(interval for row in result.entries.values() for interval in row.ranges)
    removals = {}
    for name, (key, _, ranges) in base.entries.items():
        remaining = covered.find_uncovered(ranges)
        if name not in result.entries and (remaining or not ranges):
            removed_key = format_ranges(remaining) if remaining else name
            removals[removed_key] = Entry(key, Removal(key.span), remaining)
    entries = {}
    follows_new_entry = False
    keyword = ORDERED_STRATEGIES.get(result.merge_strategy or "")
    is_reordered = result.merge_strategy in ORDERED_STRATEGIES and (
        [name for name in result.entries if name in base.entries]
        != [name for name in base.entries if name in result.entries]
    )
    for name, entry in result.entries.items():
        old, new = base.get(name), entry.value
        # Only a rule that is written moves, so a reordered mapping restates its rules.
        is_restated = is_reordered and keyword is None
        if isinstance(old, Mapping) and isinstance(new, Mapping) and not is_restated:
            test = new.entries.get(keyword) if is_reordered and keyword else None
            new = Mapping(new.span, {}) if new is old else _diff_mappings(old, new)
            if keyword and test:
                new.entries[keyword] = test
        # An unchanged entry is included only to state a position.
        if entry.value is not old or follows_new_entry or is_reordered:
            entries[name] = entry._replace(value=new)
        follows_new_entry = old is None
    # A removal is also an anchor, which only a new final case needs.
    ordered = entries | removals if result.merge_strategy == "new-first" else removals | entries
    return Mapping(result.span, ordered, merge_strategy=result.merge_strategy)
