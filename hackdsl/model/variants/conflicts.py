"""Warn where two unrelated bases replace the same rule, so that the later one silently wins."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from hackdsl.diagnostics import Report, Source, Span, quote_text
from hackdsl.model.desugar import format_flow_value
from hackdsl.model.variants.extending import RulesetFile
from hackdsl.model.variants.inheriting import mentions_inherited
from hackdsl.model.variants.scene_overrides import NON_INHERITED_KEYS
from hackdsl.syntax.nodes import Mapping, Node

_Path: TypeAlias = tuple[str, ...]

_MAX_LISTED_CONFLICTS = 5
_LABEL_KEYWORDS = ("title", "explain", "help")


class _Write(NamedTuple):
    source: Source
    value: Node
    is_replacement: bool  # Whether it discards an inherited value.


class _Conflict(NamedTuple):
    earlier: _Write
    later: _Write


def report_conflicts(
    files: Sequence[RulesetFile], changes_by_file: Sequence[Mapping], report: Report
) -> None:
    """`files` are in merge order, and `changes_by_file` has the mapping that each one applies."""
    if all(len(file.bases) < 2 for file in files):
        return
    ancestry = {file.source: file.collect_ancestry({}).keys() for file in files}
    last_writes: dict[_Path, _Write] = {}
    paths_below: dict[_Path, dict[_Path, None]] = {}
    conflicts: dict[_Path, _Conflict] = {}
    for file, changes in zip(files, changes_by_file, strict=True):
        ancestors = ancestry[file.source]
        for written_path, value in _iter_rules(changes, ()):
            # Replacing or removing a mapping replaces every rule in it.
            for path in [*paths_below.get(written_path, [written_path])]:
                earlier = last_writes.get(path)
                is_inherited = earlier or (path[0] == "scenes" and path[2:] in last_writes)
                write = _Write(
                    file.source, value, bool(is_inherited) and not mentions_inherited(value)
                )
                if all(side.source in ancestors for side in conflicts.get(path, ())):
                    conflicts.pop(path, None)
                if earlier and earlier.source not in ancestors and _is_conflict(earlier, write):
                    conflicts[path] = _Conflict(earlier, write)
                last_writes[path] = write
                for length in range(1, len(path) + 1):
                    paths_below.setdefault(path[:length], {})[path] = None
    descriptions: dict[Span, list[str]] = {}
    for path, (earlier, later) in conflicts.items():
        joining_file = next(
            file for file in files if {earlier.source, later.source} <= ancestry[file.source]
        )
        first, second = (write.value.span.format_location() for write in (earlier, later))
        descriptions.setdefault(joining_file.tree.entries["extends"].key.span, []).append(
            f"{quote_text('.'.join(path))}, so {second} undoes {first}"
        )
    for span, texts in descriptions.items():
        message = f"two bases replace {'; and '.join(texts[:_MAX_LISTED_CONFLICTS])}"
        if len(texts) > _MAX_LISTED_CONFLICTS:
            message += f"; and {len(texts) - _MAX_LISTED_CONFLICTS} more rules"
        hint = "write each such rule in this file, or use `inherited` in the later base"
        report.add_warning("conflicting-variants", span, message, hint)


def _is_conflict(earlier: _Write, later: _Write) -> bool:
    return (
        earlier.is_replacement
        and later.is_replacement
        and format_flow_value(earlier.value).split() != format_flow_value(later.value).split()
    )


def _iter_rules(mapping: Mapping, prefix: _Path) -> Iterator[tuple[_Path, Node]]:
    """Yield the path of each value that replaces what it inherits. A label is not a rule."""
    for name, (_, value, _) in mapping.entries.items():
        is_header = name in NON_INHERITED_KEYS and name != "scenes" and not prefix
        if is_header or (mapping.merge_strategy == "explained" and name in _LABEL_KEYWORDS):
            continue
        if isinstance(value, Mapping) and value.merge_strategy != "replace":
            yield from _iter_rules(value, (*prefix, name))
        else:
            yield (*prefix, name), value
