"""The state of the checker for one scene: names, slots and diagnostics."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeAlias, TypeVar

from hackdsl import limits
from hackdsl.check.subgames.instance import SubgameInstance
from hackdsl.diagnostics import Report, Span, format_list, quote_text, suggest_spelling
from hackdsl.ir import types
from hackdsl.ir.slots import Slot, SlotKind
from hackdsl.ir.terms import FunctionDef, TableDef, Term, make_error_term
from hackdsl.ir.types import Type
from hackdsl.model.definitions import GM, CallPattern, Change, Function, Hook, NamedStep, Rules
from hackdsl.model.holdable_effects import find_dormant_effects
from hackdsl.model.walk import iter_moves
from hackdsl.syntax import tree

Bounds: TypeAlias = tuple[Term, Term]
Definition = TypeVar("Definition")

_MAX_HINTS = 20


class Scope:
    """A lexical scope. Lookup in a ChainMap takes four times as long."""

    def __init__(self, local_slots: dict[str, Slot], *outer: dict[str, Slot]) -> None:
        self.local_slots = local_slots
        self._levels = local_slots, *outer

    def create_child(self) -> "Scope":
        return Scope({}, *self._levels)

    def get(self, name: str) -> Slot | None:
        for names in self._levels:
            if name in names:
                return names[name]
        return None

    def list_names(self) -> list[str]:
        return [name for names in reversed(self._levels) for name in names]


class InferenceState:
    """Facts that a pass infers after they were needed.

    The scene is rechecked until a fixed point.
    """

    def __init__(self) -> None:
        self.var_types: dict[str, Type] = {}
        self.table_reads: dict[str, frozenset[str]] = {}
        self.subgames: dict[str, SubgameInstance] = {}  # Lowered, but not yet linked.
        self.changed_span: Span | None = None


class CheckContext:
    def __init__(self, rules: Rules, inferred: InferenceState) -> None:
        self.rules = rules
        self.inferred = inferred
        self.report = Report()
        self.slots: list[Slot] = []
        self.globals: dict[str, Slot] = {}
        self.functions: dict[tuple[str, tuple[Type, ...], frozenset[str]], FunctionDef] = {}
        self.unchanged_functions: frozenset[str] = frozenset()  # Their changes are being checked.
        self.effect_holders: dict[str, dict[str, Term]] = {}  # By effect, then by entry name.
        self.changes, self.hooks = _index_effects(rules)
        self.dormant_effects = find_dormant_effects(rules)
        self.tables: dict[str, TableDef] = {}
        self.subgames = inferred.subgames
        self.linked_functions: list[FunctionDef] = []  # Those of the subgames.
        self.column_cache: dict[tuple[object, str], TableDef | FunctionDef | None] = {}
        self.references: dict[Span, Span] = {}
        self.seat_type = types.make_option_type([*rules.seats, GM])
        self.go_target_type = types.make_option_type([*rules.states, *rules.outcomes])
        self.options = collect_declared_options(rules)
        self.aliases: dict[Slot, Term] = {}  # Slots that alias a term and have no storage.
        self.entry_key_sets = {frozenset(rules.seats)}  # The keys of each var that has entries.
        self.bounds: dict[str, Callable[[Term], Bounds | None]] = {}  # By var: entry key to bounds.
        self.call_stack: list[tuple[str, str]] = []
        self._field_orders: dict[frozenset[str], tuple[str, ...]] = {}
        self.work_used = 0

    def create_slot(self, name: str, kind: SlotKind, type: Type, span: Span) -> Slot:
        self.slots.append(Slot(len(self.slots) + 1, name, kind, type, span))
        return self.slots[-1]

    @property
    def hints_enabled(self) -> bool:
        """Whether to suggest similar names, which is slow and useful only for the first
        few errors."""
        return len(self.report) < _MAX_HINTS

    def charge_work(self, span: Span, amount: int = 1) -> None:
        self.work_used += amount
        if self.work_used > limits.RULE_PARTS.maximum:
            raise limits.RULE_PARTS.make_error(span)

    def report_error(self, code: str, span: Span, message: str, hint: str | None = None) -> Term:
        """Report an error, and return an invalid term that suppresses cascading errors."""
        self.report.add_error(code, span, message, hint)
        return make_error_term(span)

    def report_unknown_name(
        self, description: str, name: str, span: Span, candidates: Collection[str]
    ) -> Term:
        hint = suggest_spelling(name, candidates) if self.hints_enabled else None
        if hint is None and 0 < len(candidates) <= 12:
            hint = f"there is {format_list(sorted(candidates), 'and')}"
        return self.report_error(
            "unknown-name", span, f"{description} is called {quote_text(name)}", hint
        )

    def resolve_name(
        self, kind: str, name: str, span: Span, definitions: Mapping[str, Definition]
    ) -> Definition | None:
        if name not in definitions:
            self.report_unknown_name(f"no {kind}", name, span, definitions)
        return definitions.get(name)

    def check_not_recursive(self, kind: str, name: str, span: Span) -> bool:
        """Report an error and return False if the definition `name` is already on the
        call stack."""
        frames = self.call_stack
        for index, (frame_kind, _) in enumerate(self.call_stack if kind != "table" else ()):
            if frame_kind in ("change", "hook"):
                # Its code may call outer definitions again, which then trigger fewer effects.
                frames = self.call_stack[index:]
        if (kind, name) in frames:
            chain = [callee for _, callee in frames[frames.index((kind, name)) :]]
            hint = "to repeat something, make it a state that goes to itself"
            message = f"the {kind} {quote_text(name)} uses itself: {' → '.join([*chain, name])}"
            self.report_error("recursion", span, message, hint)
            return False
        return True

    @contextmanager
    def enter_definition(self, kind: str, name: str, span: Span) -> Iterator[None]:
        self.call_stack.append((kind, name))
        limits.CALL_DEPTH.check(len(self.call_stack), span)
        yield
        self.call_stack.pop()

    @contextmanager
    def use_unchanged_functions(self, names: frozenset[str]) -> Iterator[None]:
        outer_names, self.unchanged_functions = self.unchanged_functions, names
        yield
        self.unchanged_functions = outer_names

    def get_field_order(self, names: Iterable[str]) -> tuple[str, ...]:
        """Return the canonical order of the fields `names`, so that equal records compare equal."""
        order = tuple(names)
        return self._field_orders.setdefault(frozenset(order), order)

    def infer_option_list_type(self, expr: tree.Expr, scope: Scope) -> Type | None:
        """Return a list-of-options type for a literal list of identifiers, or None if `scope` binds
        them all.
        """
        items = expr.items if isinstance(expr, tree.ListOf) else ()
        identifiers = [item.name for item in items if isinstance(item, tree.Name)]
        if all(map(scope.get, identifiers)):
            return None
        return types.make_list_type(types.make_option_type(identifiers))


def _index_effects(
    rules: Rules,
) -> tuple[dict[str, list[tuple[str, Change]]], dict[str, list[tuple[str, Hook]]]]:
    """Return the changes by function and the hooks by step, each with its effect, in order."""
    changes: dict[str, list[tuple[str, Change]]] = {}
    hooks: dict[str, list[tuple[str, Hook]]] = {}

    def is_match(pattern: CallPattern, definitions: Mapping[str, Function | NamedStep]) -> bool:
        definition = definitions.get(pattern.name.text)
        return definition is not None and len(definition.args) == len(pattern.args)

    for name, effect in rules.effects.items():
        for change in effect.changes:
            if is_match(change.pattern, rules.functions):
                changes.setdefault(change.pattern.name.text, []).append((name, change))
        for hook in effect.hooks:
            if is_match(hook.pattern, rules.steps):
                hooks.setdefault(hook.pattern.name.text, []).append((name, hook))
    for step_hooks in hooks.values():
        step_hooks.sort(key=lambda pair: pair[1].phase == "countdown")
    return changes, hooks


def collect_declared_options(rules: Rules) -> dict[str, Span]:
    """Return the declaration span of every option that may appear as a bare identifier."""
    options = {name: state.step.span for name, state in rules.states.items()}
    options |= {name: outcome.step.span for name, outcome in rules.outcomes.items()}
    for _, action in iter_moves(rules):
        for arg in action.args.values():
            options |= _collect_identifier_spans(_get_literal_items(arg.options))
    loops = [definition.step.loop for definition in rules.states.values()] + [
        definition.each for definition in rules.vars.values()
    ]
    for loop in filter(None, loops):
        options |= _collect_identifier_spans(_get_literal_items(loop.value))
    for table in rules.tables.values():
        options |= {row.key.text: row.key.span for row in table.rows if not row.ranges}
        options |= {
            option: table.span for column in table.declared_options.values() for option in column
        }
        if table.gives == "option":
            options |= _collect_identifier_spans(row.cell for row in table.rows)
        elif not isinstance(table.gives, str):
            records = [row.cell for row in table.rows if isinstance(row.cell, tree.RecordOf)]
            columns = [column for column, kind in table.gives.items() if kind == "option"]
            options |= _collect_identifier_spans(
                cell.fields.get(name) for cell in records for name in columns
            )
    for input_definition in rules.inputs.values():
        options |= dict.fromkeys(input_definition.options or (), input_definition.span)
    for var in rules.vars.values():
        options |= dict.fromkeys(var.options or (), var.span)
    return options | {name: seat.span for name, seat in rules.seats.items()} | {GM: rules.span}


def collect_names(node: object) -> list[str]:
    """Return the identifiers in `node`, an expression or a definition that contains expressions."""
    return [expr.name for expr in tree.walk(node) if isinstance(expr, tree.Name)]


def _get_literal_items(expr: tree.Expr | None) -> Sequence[tree.Expr]:
    """Return the literal items of the list expression `expr`, such as `inherited + [head]`."""
    match expr:
        case tree.ListOf():
            return expr.items
        case tree.Group():
            return _get_literal_items(expr.inner)
        case tree.Binary(operator="+" | "-"):
            return [
                *_get_literal_items(expr.left),
                *(_get_literal_items(expr.right) if expr.operator == "+" else ()),
            ]
        case tree.Call(callee=tree.Name(name="reverse" | "shuffle"), args=[items]):
            return _get_literal_items(items)
    return ()


def _collect_identifier_spans(exprs: Iterable[tree.Expr | None]) -> dict[str, Span]:
    return {expr.name: expr.span for expr in exprs if isinstance(expr, tree.Name)}
