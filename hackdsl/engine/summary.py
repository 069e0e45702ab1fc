"""Summarise what decided a result: the dice, the test and the author's `explain` text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, takewhile
from typing import Any, NamedTuple

from hackdsl.diagnostics import format_list
from hackdsl.engine.substitution import (
    collapse_whitespace,
    format_display_value,
    get_print_style,
    is_comparison,
)
from hackdsl.engine.tracing import Evaluation, TraceEntry
from hackdsl.ir.constructs import as_effect_test, as_entry
from hackdsl.ir.plan import Plan
from hackdsl.ir.slots import Slot, can_see
from hackdsl.ir.subgames import find_definition
from hackdsl.ir.terms import Apply, Call, Const, Field, If, Load, Lookup, MakeRecord, Reveal, Roll
from hackdsl.model.definitions import Function
from hackdsl.values import SWAPPED_COMPARISONS, Pool, format_value

_MAX_FACES = 20
_MAX_ADDENDS = 8  # A longer sum is shown only as its total.
_ROLL_SAMPLE_SIZE = 8  # Taken from each end of a long turn.
# For each operator, the text for a false comparison and for a true one.
_VERDICTS = {
    ">=": ("too low", "high enough"), ">": ("not higher", "higher"),
    "<=": ("too high", "low enough"), "<": ("not lower", "lower"),
    "==": ("not the same", "the same"), "!=": ("the same", "not the same"),
}  # fmt: skip


class _Decision(NamedTuple):
    entry: TraceEntry
    comparison: Evaluation
    verdict: str | None = None  # The source-level name of the comparison's result.


class Summary:
    def __init__(self, plan: Plan, seat: str | None, entries: Sequence[TraceEntry]) -> None:
        self._plan, self._rules = plan, plan.rules
        self._seat = seat
        self._entries = [entry for entry in entries if entry.are_values_visible or entry.rolls]
        self._entry_indexes = {entry: index for index, entry in enumerate(self._entries)}

    def build_lines(
        self, latest_entries: Sequence[TraceEntry], max_lines: int, is_game_over: bool
    ) -> list[str]:
        """Return up to `max_lines` lines. Priority: first roll, final test, deciding rolls."""
        rolls = [entry for entry in self._entries if entry.rolls]
        rolls = list(dict.fromkeys(rolls[:_ROLL_SAMPLE_SIZE] + rolls[-_ROLL_SAMPLE_SIZE:]))
        decisions = {roll: self._find_decision(roll) for roll in rolls}
        groups: dict[object, list[TraceEntry]] = {}
        for roll, decision in decisions.items():
            groups.setdefault(decision.comparison if decision else roll, []).append(roll)
        lines = {
            group[0]: self._format_group(group, decisions[group[0]]) for group in groups.values()
        }
        move_entries = set(takewhile(lambda entry: entry.is_in_move, self._entries))
        optional_entries = sorted(
            list(lines)[:0:-1], key=lambda entry: (entry not in move_entries, not decisions[entry])
        )
        required_entries = list(lines)[:1]
        passed_test = self._find_last_passed_test(latest_entries)
        is_informative = passed_test and (
            is_game_over or not (rolls or _is_input_only_test(passed_test.entry))
        )
        if passed_test and is_informative and passed_test.comparison not in groups:
            lines[passed_test.entry] = self._format_line([], passed_test)
            required_entries.append(passed_test.entry)
        selected_entries = sorted(
            [*required_entries, *optional_entries][:max_lines], key=self._entry_indexes.__getitem__
        )
        selected_lines = (
            list(dict.fromkeys(lines[entry] for entry in selected_entries))
            or self._format_changes(latest_entries)[-max_lines:]
        )
        rule_explanation = self._find_rule_explanation(
            selected_entries[0] if selected_entries else None
        )
        is_new = (
            rule_explanation
            and len(selected_lines) < max_lines
            and not any(rule_explanation[1:-1] in line for line in selected_lines)
        )
        return (
            [rule_explanation, *selected_lines] if rule_explanation and is_new else selected_lines
        )

    def _find_decision(self, roll: TraceEntry) -> _Decision | None:
        """Return the first passing test of `roll`, or else the one with the smallest margin."""
        if not roll.are_values_visible:
            return self._find_secret_comparison(roll)
        later_entries = [
            entry
            for entry in self._entries[self._entry_indexes[roll] :]
            if entry.are_values_visible
        ]
        tests = [
            candidate
            for test in filter(_is_source_test, later_entries)
            if (candidate := _find_deciding_comparison(test, roll))
        ]
        direct_tests = [
            candidate for candidate in tests if roll in candidate.entry.evaluation.roll_dependencies
        ]
        unnamed_tests = [candidate for candidate in direct_tests if not candidate.verdict]
        unnamed_tests.sort(key=lambda candidate: _get_margin(candidate.comparison) or 0)
        candidates = chain(
            (candidate for candidate in direct_tests if candidate.entry.evaluation.value),
            (
                candidate
                for candidate in unnamed_tests
                if _get_operator(candidate.comparison) not in ("==", "!=")
            ),
            self._iter_named_comparisons(roll),
            unnamed_tests,
            (
                candidate
                for candidate in tests
                if _is_passed_test(candidate.entry) and not candidate.comparison.roll_dependencies
            ),
        )
        decision = next(candidates, None)
        # A draw (of a target, say) is not decided by a test of the attack's own dice.
        is_unrelated = (
            decision
            and not _has_dice(roll)
            and any(map(_has_dice, decision.comparison.roll_dependencies))
        )
        return None if is_unrelated else decision

    def _iter_named_comparisons(self, roll: TraceEntry) -> Iterator[_Decision]:
        """Yield the comparisons of `roll` that have a name, such as `passed`, in rule order."""
        for entry in self._entries[self._entry_indexes[roll] :]:
            if entry.are_values_visible and roll in entry.evaluation.roll_dependencies:
                for node in entry.evaluation.walk():
                    if node.name and is_comparison(node.term) and roll in node.roll_dependencies:
                        yield _Decision(entry, node, _format_verdict(node))

    def _format_group(self, rolls: list[TraceEntry], decision: _Decision | None) -> str:
        """Format `decision`, after the rolls' first named result if it is a later one."""
        first = next(self._iter_named_comparisons(rolls[0]), None)
        if decision and decision.verdict and first and first.comparison is not decision.comparison:
            return f"{self._format_line(rolls, first)} {self._format_line([], decision)}"
        return self._format_line(rolls, decision)

    def _find_secret_comparison(self, roll: TraceEntry) -> _Decision | None:
        node = roll.evaluation
        if not (roll.is_execution_visible and is_comparison(node.term)):
            return None
        left, right = node.term.args
        is_visible = all(can_see(self._seat, slot.audience) for slot in left.uses.reads)
        return _Decision(roll, node) if is_visible and not right.uses.rolls_dice else None

    def _find_last_passed_test(self, entries: Sequence[TraceEntry]) -> _Decision | None:
        for test in filter(_is_source_test, reversed(entries)):
            if _is_passed_test(test) and (decision := _find_deciding_comparison(test, None)):
                has_constant_operand = any(
                    isinstance(arg, Const) for arg in decision.comparison.term.args
                )
                if _get_margin(decision.comparison) is not None or not has_constant_operand:
                    return decision
        return None

    def _format_line(self, rolls: list[TraceEntry], decision: _Decision | None) -> str:
        events = [event for roll in rolls for event in roll.rolls]
        title = next((event["title"] for event in events if event.get("title")), None)
        operands = self._get_operands(rolls, decision)
        purpose = (
            self._get_roll_purpose(rolls[0])
            if not decision and rolls[0].are_values_visible
            else None
        )
        sums = [_format_sum(operand) for operand in operands]
        is_expanded = sum(count for _, count in sums) == len(events) and bool(operands)
        texts = [
            f"{self._get_display_name(operand)} "
            f"{sum_text if is_expanded else format_display_value(operand.value)}".strip()
            for operand, (sum_text, _) in zip(operands, sums, strict=True)
        ]
        if is_expanded and (title or (events and not self._get_display_name(operands[0]))):
            prefix = title or (f"{purpose}: rolled" if purpose else "Rolled")
            texts[0] = f"{prefix} {sums[0][0]}"
        elif not is_expanded:
            dice, title = format_roll_events(events), title or purpose
            prefix = f"{title}: {dice[0].lower()}{dice[1:]}" if title else dice
            texts[:1] = [", so ".join([prefix, *texts[:1]])]
        if decision and not decision.entry.are_values_visible:
            texts.append("something hidden")
        is_named_result = bool(
            operands and self._get_display_name(operands[0])
        ) and _is_constant_match(decision, operands)
        line = ", against ".join(texts[:1] if is_named_result else texts)
        if effects := self._list_applied_effects(
            [*operands, *(roll.evaluation for roll in rolls if roll.are_values_visible)]
        ):
            line += f" (with {format_list(effects, 'and')})"
        explanation = self._find_decision_explanation(decision, rolls)
        if decision and decision.verdict and explanation not in (None, decision.verdict):
            explanation = f"{decision.verdict}. {explanation}"
        if not (explanation or is_named_result) and decision and decision.entry.are_values_visible:
            explanation = _VERDICTS[_get_operator(decision.comparison)][
                bool(decision.comparison.value)
            ]
        return _as_sentence(f"{line}: {explanation}" if explanation else line)

    def _list_applied_effects(self, roots: list[Evaluation]) -> list[str]:
        """Return the display names of the visible effects that changed the values of `roots`."""
        slots: dict[Slot, None] = {}
        visited = set(roots)
        for root in roots:
            for node in root.walk():
                if node.source and node.source not in visited:
                    visited.add(node.source)
                    roots.append(node.source)
                if node.value is True and (slot := as_effect_test(node.term)):
                    slots[slot] = None
        return [
            self._rules.get_var(slot.name).title or slot.name.replace("_", " ")
            for slot in slots
            if can_see(self._seat, slot.audience)
        ]

    def _get_roll_purpose(self, roll: TraceEntry) -> str | None:
        """Return the name of the table that `roll` indexed, or of the var that it was added to."""
        node = roll.evaluation
        lookups = (
            descendant
            for descendant in node.walk()
            if isinstance(descendant.term, Lookup) and descendant.get_arg(0).events
        )
        named_node = next(lookups, None) or (node if _get_update_delta(node) is not node else None)
        return self._get_display_name(named_node) if named_node else None

    def _get_operands(
        self, rolls: list[TraceEntry], decision: _Decision | None
    ) -> list[Evaluation]:
        """Return the compared operands, rolled one first, or the roll's result if no `decision`."""
        if decision:
            left, right = decision.comparison.get_arg(0), decision.comparison.get_arg(1)
            if not decision.entry.are_values_visible:
                return [left]
            return [right, left] if _is_mirrored(decision.comparison) else [left, right]
        results = (
            node
            for entry in self._entries[self._entry_indexes[rolls[0]] :]
            if entry.are_values_visible
            and rolls[0].are_values_visible
            and rolls[0] in entry.evaluation.roll_dependencies
            for node in [
                candidate for candidate in entry.evaluation.walk() if candidate.name is not None
            ][-1:]
            if node.term.type.kind == "number" or _format_sum(node)[1]
            if not any(event.get("item") == node.value for event in rolls[0].rolls)
        )
        return [_get_update_delta(candidate) for candidate in [next(results, None)] if candidate]

    def _get_display_name(self, node: Evaluation) -> str:
        """Return the user-facing name of the value of `node`."""
        term = node.term
        if node.name:
            name = node.name.partition("[")[0]
        elif isinstance(term, Load):
            name = term.slot.name
        elif isinstance(term, Field):
            name = term.name
        elif isinstance(term, Call | Lookup):
            callee_name = term.function.name if isinstance(term, Call) else term.table.name
            field = term.span.text.rpartition(".")[2]
            name = field if field.isidentifier() else callee_name
        else:
            inner = _get_forwarded_source(node) or (
                node.get_arg(0) if get_print_style(term) == "with value" else None
            )
            return self._get_display_name(inner) if inner else ""
        definition = find_definition(self._plan, name, term.span)
        display_name = (definition.title if definition else None) or name.replace("_", " ")
        # An update of one record entry, as in `health[foe]`, includes the key.
        entry_reads = (
            descendant
            for descendant in node.walk()
            if isinstance(descendant.term, Apply) and as_entry(descendant.term)
        )
        key = next(
            (
                descendant.get_arg(1)
                for descendant in entry_reads
                if collapse_whitespace(descendant.term.span.text) == node.name
            ),
            None,
        )
        return f"{display_name} ({format_display_value(key.value)})" if key else display_name

    def _find_decision_explanation(
        self, decision: _Decision | None, rolls: list[TraceEntry]
    ) -> str | None:
        """Return the `explain` text of the step that a test or draw led to, or its verdict."""
        start = decision.entry if decision else rolls[0]
        for entry in (
            self._entries[self._entry_indexes[start] + 1 :] if start.are_values_visible else ()
        ):
            if (
                entry.kind == "explain"
                and entry.block.origin
                and entry.block.origin.kind != "state"
            ):
                return str(entry.evaluation.value)
            if entry.kind != "test" or (entry.evaluation.value is True and start.kind == "test"):
                break
        return decision.verdict if decision and start.are_values_visible else None

    def _find_rule_explanation(self, first_entry: TraceEntry | None) -> str | None:
        """Return the `explain` text of the function or step that contains `first_entry`."""
        move_entries = [entry for entry in self._entries if entry.is_in_move]
        preceding_entries = (
            self._entries[: self._entry_indexes[first_entry]] if first_entry else move_entries
        )
        texts = [entry.evaluation.value for entry in preceding_entries if entry.kind == "explain"]
        for node in (
            first_entry.evaluation.walk() if first_entry and first_entry.are_values_visible else ()
        ):
            if isinstance(node.term, Call) and node.events:
                function = find_definition(self._plan, node.term.function.name, node.term.span)
                texts.append(function.explain if isinstance(function, Function) else None)
        return next((_as_sentence(text) for text in reversed(texts) if text), None)

    def _format_changes(self, entries: Sequence[TraceEntry]) -> list[str]:
        """Format the vars that a move set and the number that its `go` read, as a fallback."""
        lines = []
        for entry in (
            candidate
            for candidate in entries
            if candidate.are_values_visible and candidate.is_in_move
        ):
            slot, named_nodes = (
                entry.statement.slot,
                [node for node in entry.evaluation.walk() if node.name],
            )
            if slot and slot.kind == "var":
                is_informative = (
                    not entry.statement.assigns_start and self._rules.get_var(slot.name).show
                )
                lines += [
                    f"{self._get_display_name(named_nodes[-1])}: now "
                    f"{format_display_value(named_nodes[-1].value)}"
                ] * is_informative
            elif entry.kind == "test":
                numbers = [node for node in named_nodes if node.term.type.kind == "number"]
                lines += [
                    f"{self._get_display_name(node)} {format_display_value(node.value)}"
                    for node in numbers[-1:]
                ]
        return list(dict.fromkeys(map(_as_sentence, lines)))


def format_roll_events(events: Sequence[dict[str, Any]]) -> str:
    rolls = [event for event in events if "faces" in event]
    drawn_texts = [_join_truncated(str(event["item"]) for event in events if "item" in event)]
    symbols = sum((Counter[str](event.get("symbols")) for event in rolls), Counter[str]())
    faces = [f"{count} {name}" for name, count in sorted(symbols.items())]
    faces += [
        str(face)
        for event in rolls
        if "total" in event
        for face in event["faces"] or [event["total"]]
    ]
    dice = _join_truncated((event["dice"] for event in rolls), " + ")
    parts = [f"rolled {dice} ({_join_truncated(faces) or 'blank'})"] if rolls else []
    text = (
        " and ".join(parts + [f"drew {drawn_text}" for drawn_text in drawn_texts if drawn_text])
        or "drew nothing"
    )
    return text[0].upper() + text[1:]


def _join_truncated(texts: Iterable[str], separator: str = ", ") -> str:
    items = list(texts)
    return separator.join(items[:_MAX_FACES] + ["…"] * (len(items) > _MAX_FACES))


def _as_sentence(text: str) -> str:
    text = " ".join(text.split())
    return text[:1].upper() + text[1:] + "." * (not text.endswith((".", "!", "?", "…")))


def _get_forwarded_source(node: Evaluation) -> Evaluation | None:
    """Return the evaluation whose value `node` forwards unchanged, if any."""
    term = node.term
    if isinstance(term, Field):
        record = list(_iter_forwarding_chain(node.get_arg(0)))[-1]
        names = record.term.names if isinstance(record.term, MakeRecord) else ()
        return record.get_arg(names.index(term.name)) if term.name in names else None
    if isinstance(term, Call | Lookup | If):
        return (
            node.children[-1] if node.children and node.children[-1].value == node.value else None
        )
    is_implied_sum = len(term.args) == 1 and term.args[0].span == term.span
    if isinstance(term, Reveal) or is_implied_sum:
        return node.get_arg(0)
    is_within_range = get_print_style(term) == "first arg" and node.get_arg(0).value == node.value
    return node.get_arg(0) if is_within_range else node.source


def _iter_forwarding_chain(node: Evaluation | None) -> Iterator[Evaluation]:
    while node:
        yield node
        node = _get_forwarded_source(node)


def _get_update_delta(node: Evaluation) -> Evaluation:
    """Return the rolled operand if `node` adds it to or subtracts it from a var, else `node`."""
    *_, origin = _iter_forwarding_chain(node)
    if (
        isinstance(origin.term, Apply)
        and len(origin.term.op.signs) == 2
        and not origin.get_arg(0).roll_dependencies
    ):
        is_update = node.name and collapse_whitespace(origin.term.args[0].span.text) == node.name
        return origin.get_arg(1) if is_update else node
    return node


def _format_sum(node: Evaluation) -> tuple[str, int]:
    """Return text such as `14 + 5 = 19`, and the number of rolls that it shows."""
    addends: list[tuple[int, str]] = []
    roll_count, worklist = 0, [(1, node)]
    while worklist and len(addends) <= _MAX_ADDENDS:
        sign, operand = worklist.pop()
        origin = list(_iter_forwarding_chain(operand))[-1]
        if isinstance(origin.term, Roll) and isinstance(origin.value, Pool) and origin.events:
            event = origin.events[-1]
            if "dropped" in event or (len(origin.value) > 1 and operand.term.type.kind == "pool"):
                return format_display_value(node.value), 0
            roll_count += 1
            addends += [(sign, str(face)) for face in event["faces"] or [event["total"]]]
        elif (
            isinstance(origin.term, Apply)
            and len(origin.term.op.signs) == 2
            and origin.roll_dependencies
        ):
            worklist += [
                (sign * origin.term.op.signs[arg_index], origin.get_arg(arg_index))
                for arg_index in (1, 0)
            ]
        elif operand.value != 0 or not addends:
            addends.append((sign, format_display_value(operand.value)))
    if worklist or len(addends) < 2:
        return format_display_value(node.value), 0 if worklist else roll_count
    sum_text = "".join(f" {'+' if sign > 0 else '-'} {text}" for sign, text in addends)
    return f"{sum_text[3:].replace('+ -', '- ')} = {format_value(node.value)}", roll_count


def _format_verdict(node: Evaluation) -> str | None:
    name = node.name and node.name.replace("_", " ")
    return (name if node.value else f"not {name}") if name else None


def _is_source_test(entry: TraceEntry) -> bool:
    """Return whether `entry` is a visible source test, not one generated for a loop or `go`."""
    reads = entry.statement.term.uses.reads
    is_internal = any(slot.kind == "local" and not slot.name for slot in reads)
    is_internal |= as_effect_test(entry.statement.term) is not None
    return entry.kind == "test" and entry.are_values_visible and not is_internal


def _is_passed_test(test: TraceEntry) -> bool:
    """Return whether `test` was true. State guards only select the actor, and are excluded."""
    target_origin = test.block.get_successors()[0].origin
    return test.evaluation.value is True and not (target_origin and target_origin.kind == "state")


def _is_input_only_test(test: TraceEntry) -> bool:
    return all(slot.kind == "input" for slot in test.statement.term.uses.reads)


def _is_constant_match(decision: _Decision | None, operands: list[Evaluation]) -> bool:
    """Return whether `decision` is an equality test against a constant, as in case dispatch."""
    is_equality = decision is not None and _get_operator(decision.comparison) in ("==", "!=")
    return is_equality and len(operands) == 2 and isinstance(operands[1].term, Const)


def _has_dice(roll: TraceEntry) -> bool:
    return any("faces" in event for event in roll.rolls)


def _find_deciding_comparison(test: TraceEntry, roll: TraceEntry | None) -> _Decision | None:
    """Return the comparison that determined `test`, traced through names and functions."""
    node: Evaluation | None = test.evaluation
    verdict = None
    while node and isinstance(node.value, bool) and _can_decide(node, roll):
        verdict = _format_verdict(node) or verdict
        if is_comparison(node.term):
            return _Decision(test, node, verdict)
        children = [*node.children, _get_forwarded_source(node)]
        node = next((child for child in children[::-1] if child and _can_decide(child, roll)), None)
    return None


def _can_decide(node: Evaluation, roll: TraceEntry | None) -> bool:
    if roll is None:
        return not isinstance(node.term, Const)
    return roll in node.roll_dependencies or roll in node.var_roll_dependencies


def _get_margin(comparison: Evaluation) -> float | None:
    left, right = comparison.get_arg(0), comparison.get_arg(1)
    are_numbers = all(
        operand.term.type.kind == "number" and operand.value is not None
        for operand in (left, right)
    )
    return abs(left.value - right.value) if are_numbers else None


def _get_operator(comparison: Evaluation) -> str:
    """Return the operator of `comparison`, with the rolled operand on the left."""
    term = comparison.term
    assert isinstance(term, Apply) and term.op.comparison
    return (
        SWAPPED_COMPARISONS[term.op.comparison] if _is_mirrored(comparison) else term.op.comparison
    )


def _is_mirrored(comparison: Evaluation) -> bool:
    """Return whether only the right operand depends on a roll."""
    return (
        bool(comparison.get_arg(1).roll_dependencies)
        and not comparison.get_arg(0).roll_dependencies
    )
