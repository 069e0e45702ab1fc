"""Apply a variant's changes to what it inherits."""

from hackdsl import limits
from hackdsl.diagnostics import Report, Source, quote_text
from hackdsl.model.desugar import format_flow_value
from hackdsl.model.rows import sort_rows, subtract_overridden_ranges
from hackdsl.model.schema_errors import suggest_name
from hackdsl.model.variants.inheriting import INHERITED, link_override
from hackdsl.model.variants.ordering import order_keys
from hackdsl.syntax.nodes import Entry, Mapping, Node, Removal, Sequence, find_node
from hackdsl.syntax.ranges import IntervalSet

_TEXT_KEYWORDS = ("title", "explain", "help", "say", "refuse")


class Merger:
    """Merges without mutating nodes, so that unchanged subtrees stay shared."""

    order_keys = staticmethod(order_keys)

    def __init__(self, source: Source, report: Report, expands_inherited: bool) -> None:
        """`expands_inherited` is whether `inherited` refers to the replaced value."""
        self._expands_inherited = expands_inherited
        self.budget = limits.Budget(limit=limits.RULE_PARTS)
        self._source = source
        self._report = report

    def merge(self, base: Node | None, changes: Mapping) -> Mapping:
        if not isinstance(base, Mapping) or changes.merge_strategy == "replace":
            base = Mapping(changes.span, {}, merge_strategy=changes.merge_strategy)
        elif not changes.entries:
            return base
        inherited = base.entries
        self.budget.charge_work(len(inherited) + len(changes.entries))
        is_range_keyed = changes.merge_strategy == "ranges" and any(
            row.ranges for row in inherited.values()
        )
        if is_range_keyed:
            inherited = subtract_overridden_ranges(inherited, changes.entries)
        entries, unmatched_removals = {}, []
        for name in self.order_keys(inherited, changes) if inherited else changes.entries:
            old, new = inherited.get(name), changes.entries.get(name)
            if new is None:
                entries[name] = inherited[name]
            elif isinstance(new.value, Removal):
                if name not in base.entries:
                    unmatched_removals.append(new)
            else:
                value = self._merge_value(
                    old.value if old else None, new.value, changes.merge_strategy
                )
                key = old.key if old and not new.ranges else new.key
                is_same = key is new.key and value is new.value
                entries[name] = new if is_same else Entry(key, value, new.ranges)
        if unmatched_removals:
            self._check_removals(base.entries, unmatched_removals)
        if is_range_keyed:
            entries = sort_rows(entries)
        if "explain" in entries and _is_explanation_stale(base, changes):
            del entries["explain"]
        return Mapping(base.span, entries, merge_strategy=base.merge_strategy)

    def _merge_value(self, old: Node | None, new: Node, merge_strategy: str | None) -> Node:
        if merge_strategy == "layers":
            # A scene's removals and entry order can be resolved only when it is applied.
            return Sequence(new.span, [*(old.items if isinstance(old, Sequence) else ()), new])
        if not isinstance(new, Mapping):
            return link_override(old, new) if self._expands_inherited else new
        return (
            old
            if old and not new.entries and new.merge_strategy != "replace"
            else self.merge(old, new)
        )

    def _check_removals(self, inherited: dict[str, Entry], unmatched_removals: list[Entry]) -> None:
        covered = IntervalSet(interval for row in inherited.values() for interval in row.ranges)
        for key, _, ranges in unmatched_removals:
            # In a base file the removal may be redundant, because another base already removed the
            # entry.
            if key.span.source is self._source and covered.find_uncovered(ranges) == ranges:
                message = (
                    f"`null` removes an inherited entry, and there is no {quote_text(key.text)}"
                )
                hint = (
                    suggest_name(key.text, inherited, self._report) or "for no value, write `none`"
                )
                self._report.add_warning("removes-nothing", key.span, message, hint)


def _is_explanation_stale(base: Mapping, changes: Mapping) -> bool:
    """Return whether `changes` alters the behaviour that the `explain` of `base` describes."""
    return (
        base.merge_strategy == "explained"
        and "explain" not in changes.entries
        and _alters_behaviour(base, changes)
    )


def _alters_behaviour(old: Node | None, new: Node) -> bool:
    """Return whether `new` replaces or removes a rule of `old` at any depth, or adds a `go`."""
    if not isinstance(new, Mapping):
        text = format_flow_value(new)
        return old is not None and text.strip("()") != INHERITED and text != format_flow_value(old)
    if not isinstance(old, Mapping | None):
        return bool(new.entries)
    is_step = new.merge_strategy == "explained"
    if is_step and new.get("go") and not find_node(old, "go"):
        return True
    for name, (_, value, _) in new.entries.items():
        old_value = find_node(old, name)
        if is_step and name == "actions" and isinstance(value, Mapping):
            # A new action leaves what is said of the others true.
            value = value.omit_keys(
                *(key for key in value.entries if not find_node(old_value, key))
            )
        if not (is_step and name in _TEXT_KEYWORDS) and _alters_behaviour(old_value, value):
            return True
    return False
