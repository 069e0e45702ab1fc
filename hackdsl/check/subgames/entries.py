"""Rename the entries of a var with `secret: who`, from a subgame's seats to the host's.

A seat sees the entry that has its name, so the stored record must use the host's names. Every
other term keeps the subgame's names.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from hackdsl.check.context import CheckContext
from hackdsl.ir import types
from hackdsl.ir.constructs import as_entry, match_entry_update
from hackdsl.ir.plan import Plan, collect_statements
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Call, Field, FunctionDef, Load, Lookup, MakeRecord, TableDef, Term
from hackdsl.ir.types import Type


class EntryRenaming(NamedTuple):
    slot: Slot
    names: Mapping[str, str]  # From each entry's old name to its new one.
    map_key: Callable[[Term], Term]


def rename_entries(context: CheckContext, plan: Plan, renaming: EntryRenaming) -> Plan:
    """Apply `renaming` to the terms of `plan` in place, and return it with the var updated."""
    renamer, slot = _EntryRenamer(context, renaming), renaming.slot
    var = plan.vars[slot.name]
    for statement in dict.fromkeys([*collect_statements(plan.blocks), var.initialiser]):
        rewrite = renamer.rewrite_store if statement.slot is slot else renamer.rewrite_term
        statement.term = rewrite(statement.term)
    other_terms = [plan.score, plan.measure, *plan.outcome_conditions.values()]
    for term in (*other_terms, *(term for block in plan.blocks for term in block.get_terms())):
        if term:
            renamer.rewrite_term(term)
    bounds = var.bounds
    if bounds and bounds[0].type.kind == "record":
        bounds = renamer.rename_record(bounds[0]), renamer.rename_record(bounds[1])
    var = var._replace(bounds=bounds, domain=var.domain._replace(type=slot.type))
    return plan._replace(vars={**plan.vars, slot.name: var})


class _EntryRenamer:
    def __init__(self, context: CheckContext, renaming: EntryRenaming) -> None:
        self._context = context
        self._slot, self._names, self._map_key = renaming
        self._old_type = self._slot.type
        self._slot.type = self._rename_type(self._old_type)
        self._visited: set[Term | FunctionDef | TableDef] = set()

    def _rename_type(self, record_type: Type) -> Type:
        fields = record_type.fields
        return types.make_record_type({self._names[name]: fields[name] for name in fields})

    def rename_record(self, record: Term) -> Term:
        span, record_type = record.span, self._rename_type(record.type)
        if isinstance(record, MakeRecord):
            names = tuple(self._names[name] for name in record.names)
            return MakeRecord(names, record.args, record_type, span)
        # A call evaluates `record`, which may roll, only once.
        param = self._context.create_slot("", "let", record.type, span)
        fields = _split_fields(Load(param, span), record.type, {})
        function = FunctionDef("", [param], [], self.rename_record(fields))
        return Call(function, (record,), record_type, span)

    def rewrite_store(self, term: Term) -> Term:
        if update := match_entry_update(self._slot, term):
            key, value = map(self.rewrite_term, update)
            term.args = Load(self._slot, term.span), self._map_key(key), value
            term.type = self._slot.type
        elif term.type.kind == "record":
            term = self.rename_record(self.rewrite_term(term))
        self._visited.add(term)
        return term

    def rewrite_term(self, term: Term) -> Term:
        """Rewrite the reads of the var within `term`. Only a bare load is replaced."""
        if term in self._visited or self._slot not in term.uses.reads:
            return term
        load = Load(self._slot, term.span)
        if isinstance(term, Load):
            term = _split_fields(load, self._old_type, self._names)
        elif (entry := as_entry(term)) and getattr(entry[0], "slot", None) is self._slot:
            if isinstance(term, Field):
                term.name, term.args = self._names[term.name], (load,)
            else:
                term.args = load, self._map_key(self.rewrite_term(entry[1]))
        else:
            self._visited.add(term)
            term.args = tuple(map(self.rewrite_term, term.args))
            self._rewrite_definition(term)
        self._visited.add(term)
        return term

    def _rewrite_definition(self, term: Term) -> None:
        match term:
            case Call(function) if function not in self._visited:
                self._visited.add(function)
                function.lets = [(slot, self.rewrite_term(value)) for slot, value in function.lets]
                function.value = self.rewrite_term(function.value)
            case Lookup(table) if table not in self._visited:
                self._visited.add(table)
                table.terms = [self.rewrite_term(cell) for cell in table.terms]


def _split_fields(record: Term, result_type: Type, names: Mapping[str, str]) -> MakeRecord:
    """Return a literal of `result_type`, whose fields are those of `record` that `names` gives."""
    fields = [
        Field(names.get(name, name), (record,), field_type, record.span)
        for name, field_type in result_type.components
    ]
    return MakeRecord(tuple(result_type.fields), fields, result_type, record.span)
