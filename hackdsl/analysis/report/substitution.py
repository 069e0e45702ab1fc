"""Replace terms throughout a plan, including inside its functions and tables."""

from collections.abc import Mapping
from copy import copy

from hackdsl.ir.plan import Block, Branch, Choice, Move, Plan, Statement, Switch, Terminator
from hackdsl.ir.rewriting import rewrite_plan
from hackdsl.ir.slots import Slot, Uses
from hackdsl.ir.terms import Call, FunctionDef, Load, Lookup, TableDef, Term


class Substitution:
    """`replacements` has a new term for each of some terms, and for each load of some slots.

    `extra_uses` covers what the new terms read and the old ones do not. If `is_nested`, the
    replacements apply inside each other too.
    """

    def __init__(
        self, replacements: Mapping[Term | Slot, Term], extra_uses: Uses, is_nested: bool = True
    ) -> None:
        self._is_nested = is_nested
        self._replacements, self._extra_uses = replacements, extra_uses
        self._terms: dict[Term, Term] = {}
        self._functions: dict[FunctionDef, FunctionDef] = {}
        self._tables: dict[TableDef, TableDef] = {}
        self._pending_keys: set[Term | Slot] = set()

    def rewrite_plan(self, plan: Plan) -> Plan:
        plan = rewrite_plan(
            plan,
            lambda block: map(self._rewrite_statement, block.statements),
            self._rewrite_terminator,
        )
        variables = {
            name: var._replace(
                initialiser=self._rewrite_statement(var.initialiser),
                bounds=var.bounds
                and (self.rewrite_term(var.bounds[0]), self.rewrite_term(var.bounds[1])),
            )
            for name, var in plan.vars.items()
        }
        subgames = {
            name: subgame._replace(
                fixed_inputs={
                    slot: self.rewrite_term(term) for slot, term in subgame.fixed_inputs.items()
                }
            )
            for name, subgame in plan.subgames.items()
        }
        score = self._rewrite_optional(plan.score)
        return plan._replace(vars=variables, subgames=subgames, score=score)

    def _rewrite_optional(self, term: Term | None) -> Term | None:
        return term and self.rewrite_term(term)

    def rewrite_term(self, term: Term) -> Term:
        key = term.slot if isinstance(term, Load) and term not in self._replacements else term
        if key in self._replacements and not self._is_nested:
            return self._replacements[key]
        if key in self._replacements and key not in self._pending_keys:
            # The new term may contain the old one, and other terms to replace.
            self._pending_keys.add(key)
            replacement = self.rewrite_term(self._replacements[key])
            self._pending_keys.remove(key)
            return replacement
        if term not in self._terms:
            args = [self.rewrite_term(arg) for arg in term.args]
            match term:
                case Call(function):
                    new_function = self._rewrite_function(function)
                    self._terms[term] = Call(new_function, args, term.type, term.span)
                case Lookup(table):
                    new_table = self._rewrite_table(table)
                    self._terms[term] = Lookup(new_table, args, term.type, term.span)
                case _:
                    self._terms[term] = term.with_args(args) if args else term
        return self._terms[term]

    def _rewrite_function(self, function: FunctionDef) -> FunctionDef:
        if function not in self._functions:
            lets = [(slot, self.rewrite_term(term)) for slot, term in function.lets]
            self._functions[function] = FunctionDef(
                function.name, function.params, lets, self.rewrite_term(function.value)
            )
        return self._functions[function]

    def _rewrite_table(self, table: TableDef) -> TableDef:
        if table not in self._tables:
            new_table = self._tables[table] = copy(table)
            # A recursive table's cells need its uses before they are known.
            new_table.uses = Uses.merge_all([table.uses, self._extra_uses])
            new_table.terms = list(map(self.rewrite_term, table.terms))
            if not table.is_recursive:
                new_table.uses = table.compute_uses(new_table.terms)
        return self._tables[table]

    def _rewrite_statement(self, statement: Statement) -> Statement:
        return statement.with_term(
            self.rewrite_term(statement.term), self._rewrite_optional(statement.audience)
        )

    def _rewrite_terminator(self, block: Block) -> Terminator:
        terminator = block.terminator
        if isinstance(terminator, Branch | Switch):
            return terminator._replace(test=self._rewrite_statement(terminator.test))
        if isinstance(terminator, Choice):
            return terminator._replace(
                seat=self.rewrite_term(terminator.seat),
                moves=list(map(self._rewrite_move, terminator.moves)),
                default=self._rewrite_optional(terminator.default),
            )
        return terminator

    def _rewrite_move(self, move: Move) -> Move:
        params = tuple(
            param._replace(
                source=self.rewrite_term(param.source),
                default=self._rewrite_optional(param.default),
                some_of=param.some_of
                and (self.rewrite_term(param.some_of[0]), self.rewrite_term(param.some_of[1])),
            )
            for param in move.params
        )
        return move._replace(
            params=params,
            when=self._rewrite_optional(move.when),
            audience=self._rewrite_optional(move.audience),
            gm_rating=self._rewrite_optional(move.gm_rating),
        )
