"""Rewrite the rules in an old save, so that they mean today what they meant when it was written.

The result is an ordinary bundle: the saved files with calls inserted, under one more variant.
"""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import Any

from hackdsl.check.document import check_document
from hackdsl.diagnostics import HackdslError, Report, Source, Span
from hackdsl.ir.operations import SAME_SEAT
from hackdsl.ir.passes.secrecy.data_flow import has_unrevealed_roll
from hackdsl.ir.plan import Choice, Plan, collect_statements
from hackdsl.ir.terms import Apply, Reveal
from hackdsl.model.bundles import BundleResolver
from hackdsl.model.definitions import Document, Rules
from hackdsl.model.loading import build_document
from hackdsl.model.variants.extending import RulesetFile, collect_files
from hackdsl.model.variants.inheriting import INHERITED, format_expression, is_inherited_shadowed
from hackdsl.model.variants.merging import Merger
from hackdsl.model.variants.ordering import ORDERED_STRATEGIES, insert_new_keys
from hackdsl.syntax import tree
from hackdsl.syntax.nodes import Mapping, Node, find_node

JsonObject = dict[str, Any]


class _InheritedOrderMerger(Merger):
    """Merges as releases 1 and 2 did, in which a variant never moved an inherited entry."""

    order_keys = staticmethod(insert_new_keys)


@lru_cache(maxsize=16)
def migrate_bundle(bundle_json: str, is_from_release_1: bool) -> str:
    """Return the migrated bundle. A damaged one is unchanged, so that replay reports it."""
    bundle = json.loads(bundle_json)
    try:
        resolver, report = BundleResolver(bundle), Report()
        if not (files := collect_files(resolver.root, resolver, report)):
            return bundle_json
        document = build_document(files, report, merger_class=_InheritedOrderMerger)
        if report.errors:
            return bundle_json
        changes = _restate_order(document, files)
        if is_from_release_1:
            calls = _migrate_release_1(document, changes)
            for file, source in zip(bundle["files"], resolver.sources, strict=True):
                file["text"] = _insert_calls(source, calls)
    except HackdslError:
        return bundle_json
    if any(changes.values()):
        bundle["files"].append(_build_variant_file(document, changes, len(bundle["files"]) - 1))
    return json.dumps(bundle)


def _restate_order(document: Document, files: list[RulesetFile]) -> dict[str, JsonObject]:
    """Return, for each scene, a variant that restores the entry order of `document`."""
    current_scenes = build_document(files, Report()).scene_entries
    paths = sorted(
        {
            path
            for name, scene in document.scene_entries.items()
            for path in _iter_reordered_paths(scene.value, current_scenes[name].value, ())
        }
    )
    can_inherit = bool(paths) and not is_inherited_shadowed(file.tree for file in files)
    changes: dict[str, JsonObject] = {name: {} for name in document.scenes}
    # Every scene restates every path, because a scene passes its order to those that are `like` it.
    for name, scene in document.scene_entries.items():
        for path in paths:
            _restate_path(scene.value, path, changes[name], can_inherit)
    return changes


def _iter_reordered_paths(
    old: Node, new: Node | None, path: tuple[str, ...]
) -> Iterator[tuple[str, ...]]:
    if isinstance(old, Mapping) and isinstance(new, Mapping) and old is not new:
        if list(old.entries) != list(new.entries):
            yield path
        for name, entry in old.entries.items():
            yield from _iter_reordered_paths(entry.value, new.get(name), (*path, name))


def _restate_path(
    node: Node, path: tuple[str, ...], changes: JsonObject, can_inherit: bool
) -> None:
    """Add `path` to `changes`, and rewrite each entry of the mapping there in its order."""
    if not isinstance(mapping := find_node(node, *path), Mapping):
        return
    for key in path:
        changes = changes.setdefault(key, {})
    keyword = ORDERED_STRATEGIES[mapping.merge_strategy or ""]
    for name, (_, value, _) in mapping.entries.items():
        rule = find_node(value, keyword) if keyword else value
        entry: object
        if rule is None or (isinstance(rule, Mapping) and not rule.entries):
            entry = {"when": "true"} if keyword == "when" else {}
        else:
            # Under `rows`, the bare word would declare an option.
            text = f"({INHERITED})" if can_inherit else format_expression(rule)
            entry = {keyword: text} if keyword else text
        changes[name] = entry


def _migrate_release_1(document: Document, changes: dict[str, JsonObject]) -> dict[Span, str]:
    """Add definitions to `changes`. Return the function to call on each span of source text."""
    report, calls = Report(), dict[Span, str]()
    texts = "".join(file["text"] for file in document.bundle["files"])
    identity_function = next(
        name for index in count() if (name := f"row{index}_in_full") not in texts
    )
    for name, plan in check_document(document, report).items():
        # Release 1 evaluated every column of a row. A function's argument is evaluated in full.
        if spans := list(_iter_row_spans(plan.rules)):
            calls |= dict.fromkeys(spans, identity_function)
            changes[name]["functions"] = {identity_function: {"args": ["row"], "value": "row"}}
        calls |= dict.fromkeys(_iter_passed_secret_spans(plan, report), "reveal")
        calls |= dict.fromkeys(_iter_initial_reveal_spans(plan), "reveal")
    return calls


def _iter_row_spans(rules: Rules) -> Iterator[Span]:
    """Yield each row that is read for one column, if its other columns could roll or fail."""
    definitions = {**rules.tables, **rules.functions}
    impure_names = {
        name
        for name, definition in definitions.items()
        if any(
            isinstance(expr, tree.Roll | tree.Call | tree.Index)
            or (isinstance(expr, tree.Binary) and expr.operator in "/%")
            for expr in tree.walk(definition)
        )
    }
    for expr in tree.walk(rules):
        if isinstance(expr, tree.Field | tree.Index) and any(
            isinstance(part, tree.Name) and part.name in impure_names
            for part in tree.walk(expr.target)
        ):
            yield expr.target.span


def _iter_passed_secret_spans(plan: Plan, report: Report) -> Iterator[Span]:
    """Yield each `to: me` secret that decides the legal moves of the seat that `me` changed to.

    Release 1 allowed that without `reveal`.
    """
    warned_spans = {
        diagnostic.span
        for diagnostic in report.diagnostics
        if diagnostic.code == "changed-audience"
    }
    for block in plan.blocks:
        match block.terminator:
            case Choice(seat=Apply(operation)) if operation is SAME_SEAT:
                for move in block.moves:
                    for term in move.iter_legality_terms():
                        reads = (part for part in term.walk() if part.span in warned_spans)
                        names = {read.span.text for read in reads}
                        yield from (part.span for part in term.walk() if part.span.text in names)


def _iter_initial_reveal_spans(plan: Plan) -> Iterator[Span]:
    """Yield each `reveal` of dice in a `start` that has no other roll.

    Release 1 showed those dice to every seat, even in a secret var.
    """
    for statement in collect_statements(plan.blocks):
        if statement.is_initialiser and not has_unrevealed_roll(statement.term):
            for term in statement.term.walk():
                if isinstance(term, Reveal) and term.uses.rolls_dice:
                    yield term.span


def _insert_calls(source: Source, calls: dict[Span, str]) -> str:
    """Return the text of `source`, with each span in `calls` passed to its function."""
    # At one offset, calls close before others open, and an outer call opens first.
    insertions = sorted(
        insertion
        for span, function in calls.items()
        if span.source is source
        for insertion in ((span.start, 1, -span.end, f"{function}("), (span.end, 0, 0, ")"))
    )
    parts, start = [], 0
    for offset, _, _, text in insertions:
        parts += [source.text[start:offset], text]
        start = offset
    return "".join(parts) + source.text[start:]


def _build_variant_file(
    document: Document, changes: dict[str, JsonObject], base_index: int
) -> JsonObject:
    header = {"hackdsl": 1, "extends": "saved", "title": document.title}
    header |= {"about": document.about} if document.about else {}
    has_scenes = isinstance(scenes := document.merged.get("scenes"), Mapping) and scenes.entries
    variant = header | ({"scenes": changes} if has_scenes else changes["main"])
    text = json.dumps(variant, ensure_ascii=False, indent=1)
    return {"name": document.source.name, "text": text, "extends": {"saved": base_index}}
