"""Find where a var holds a literal: a value that is written in the rules, and that neither chance
nor an unobserved choice selects from several.

The analysis is conservative: a value is `RANDOM` only if it is selected on every path.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

from hackdsl.diagnostics import Span
from hackdsl.ir import operations as ops
from hackdsl.ir.abstract_evaluator import AbstractEvaluator, Environment
from hackdsl.ir.abstract_values import as_abstract_list, enumerate_values, make_singleton
from hackdsl.ir.constructs import is_blank, strip_range_clamp
from hackdsl.ir.dataflow import Dataflow
from hackdsl.ir.graphs import iter_reachable
from hackdsl.ir.plan import (
    Block,
    Branch,
    Choice,
    Finish,
    Move,
    Plan,
    Statement,
    Switch,
    find_reachable_blocks,
)
from hackdsl.ir.slots import NO_SLOTS, Slot, Slots
from hackdsl.ir.subgames import narrow_resumptions
from hackdsl.ir.terms import (
    Apply,
    Call,
    Each,
    If,
    Load,
    Lookup,
    MakeRecord,
    Reveal,
    Roll,
    Term,
    Text,
    collect_reads,
)
from hackdsl.limits import Budget
from hackdsl.model.definitions import GM
from hackdsl.util.memo import Memo
from hackdsl.values import Value

_CONSTRUCTORS = ops.LIST, ops.CONCAT
_EMPTY_CONSTANTS = (None,), ((),)
_UPDATES = ops.WITH_ENTRY, ops.WITH_INDEX


class Provenance(IntEnum):
    """The source of a value. The join of two provenances is their maximum."""

    RANDOM = 0  # Selected by a roll, by the GM, or by an unobserved move.
    PUBLIC = 1  # Computed from inputs, observed moves and visible vars alone.
    LITERAL = 2


class _Fact(NamedTuple):
    public: Slots  # A slot that is in neither set is RANDOM.
    literal: Slots
    # The assignments that a random fork selects, if every path has just passed that fork.
    selected: frozenset[Statement] = frozenset()

    def get_provenance(self, slot: Slot) -> Provenance:
        if slot in self.literal:
            return Provenance.LITERAL
        is_public = slot in self.public or slot.kind == "input"
        return Provenance.PUBLIC if is_public else Provenance.RANDOM

    def assign(self, slots: Slots, provenance: Provenance) -> "_Fact":
        return self._replace(
            public=self.public | slots if provenance == Provenance.PUBLIC else self.public - slots,
            literal=(
                self.literal | slots if provenance == Provenance.LITERAL else self.literal - slots
            ),
        )


def find_revealed_slots(statement: Statement) -> Slots:
    """Return the slots whose whole values `statement` says to every seat."""
    if statement.slot or statement.audience or not isinstance(statement.term, Text):
        return NO_SLOTS
    operands = (arg.args[0] for arg in statement.term.args if isinstance(arg, Reveal))
    return frozenset(operand.slot for operand in operands if isinstance(operand, Load))


class LiteralAnalysis(Dataflow[_Fact]):
    """A forward analysis of provenance. Construction may raise `BudgetError`."""

    def __init__(
        self, plan: Plan, inputs: Mapping[Slot, Value], random_starts: Slots, budget: Budget
    ) -> None:
        """The initialisers of `random_starts` are ignored, as their values come from elsewhere."""
        blocks = find_reachable_blocks(plan)[::-1]
        super().__init__(blocks, {plan.blocks[0]: _Fact(NO_SLOTS, NO_SLOTS)})
        self._plan, self._budget = plan, budget
        self._evaluator = AbstractEvaluator(budget)
        self._inputs: Environment = {slot: make_singleton(value) for slot, value in inputs.items()}
        self._ruled_entries = [plan.blocks[index] for index in plan.entry_indexes if index]
        self._random_starts = random_starts
        self._successors = Memo(self._get_feasible_successors)
        for block, switch in narrow_resumptions(plan, self._successors.__getitem__).items():
            self._successors[block] = list(switch.targets.values())
        self._block_reads = Memo(lambda block: collect_reads(self._get_terms(block)))
        self._provenances: dict[tuple[Term, Slots, Slots], Provenance] = {}
        self._placeholders = self._find_placeholders()
        self._selected_statements = Memo(self._find_selected_statements)
        # By block index and statement span: the slots that may hold a literal before
        # that statement. The key of the terminator is None.
        self.literals_by_block: dict[int, dict[Span | None, Slots]] = {}
        self.literal_starts: set[Slot] = set()
        self.revealed_literals: set[Slot] = set()
        self.solve()

    def join(self, block: Block, old: _Fact, new: _Fact, is_back_edge: bool) -> _Fact:
        literal = old.literal | new.literal
        return _Fact((old.public | new.public) - literal, literal, old.selected & new.selected)

    def transfer(self, block: Block, fact: _Fact) -> Iterator[tuple[Block, _Fact]]:
        literals = self.literals_by_block[block.index] = {}
        for statement in block.statements:
            self._budget.charge_work(1 + (len(fact.public) + len(fact.literal)) // 50)
            if revealed_slots := find_revealed_slots(statement) & fact.literal:
                self.revealed_literals |= revealed_slots
                fact = fact.assign(revealed_slots, Provenance.PUBLIC)
            literals[statement.span] = literals.get(statement.span, NO_SLOTS) | fact.literal
            if statement.slot:
                provenance = self._get_stored_provenance(statement, statement.slot, fact)
                fact = fact.assign(frozenset([statement.slot]), provenance)
                if statement.assigns_start and provenance == Provenance.LITERAL:
                    self.literal_starts.add(statement.slot)
        literals[None] = fact.literal
        if isinstance(choice := block.terminator, Choice):
            if not choice.is_for_gm:
                fact = fact._replace(selected=frozenset())
            yield from ((entry, fact) for entry in self._ruled_entries)
            if _is_unobserved(choice):
                fact = self._apply_fork(block, fact)
            for move in choice.moves:
                yield move.target, self._bind_args(choice, move, fact)
            return
        if isinstance(block.terminator, Finish):
            yield from ((entry, fact) for entry in self._ruled_entries)
        if block.test and self._classify(block.test.term, fact) == Provenance.RANDOM:
            fact = self._apply_fork(block, fact)
        yield from ((successor, fact) for successor in self._successors[block])

    def _get_stored_provenance(self, statement: Statement, slot: Slot, fact: _Fact) -> Provenance:
        if statement in fact.selected or (statement.is_initialiser and slot in self._random_starts):
            return Provenance.RANDOM
        if slot in self._placeholders and (
            statement.assigns_start or self._evaluate_constant(statement.term) in _EMPTY_CONSTANTS
        ):
            return Provenance.RANDOM
        provenance = self._classify(statement.term, fact)
        is_visible = slot.kind == "var" and slot.audience is None
        return min(provenance, Provenance.PUBLIC) if is_visible else provenance

    def _bind_args(self, choice: Choice, move: Move, fact: _Fact) -> _Fact:
        for param in move.params:
            provenance = Provenance.PUBLIC
            if choice.is_for_gm or choice.pending_flag or move.audience:
                options = as_abstract_list(self._evaluator.evaluate(param.source, self._inputs))
                is_forced = not param.is_formula and options.length == make_singleton(1)
                provenance = Provenance.LITERAL if is_forced else Provenance.RANDOM
            fact = fact.assign(frozenset([param.slot]), provenance)
        return fact

    def _evaluate_constant(self, term: Term) -> tuple[Value, ...]:
        """Return the value of `term` in a tuple if the inputs determine it, or else ()."""
        values = enumerate_values(self._evaluator.evaluate(term, self._inputs)) or ()
        return tuple(values) if len(values) == 1 else ()

    def _classify(self, term: Term, fact: _Fact) -> Provenance:
        """Return the provenance of `term`, given that of each slot in `fact`."""
        self._budget.charge_work(2)
        if not isinstance(term, Call | Lookup):
            return self._compute_provenance(term, fact)
        key = term, term.uses.reads & fact.public, term.uses.reads & fact.literal
        if key not in self._provenances:
            self._provenances[key] = self._compute_provenance(term, fact)
        return self._provenances[key]

    def _compute_provenance(self, term: Term, fact: _Fact) -> Provenance:
        term = strip_range_clamp(term)
        is_composite = isinstance(term, If | MakeRecord)
        if not (term.uses.reads or term.uses.rolls_dice or is_composite):
            if is_blank(term):
                return Provenance.RANDOM  # The identity of the join, as no subgame reads it.
            # `reveal` declares that a constant is a rule that the seats know.
            return Provenance.PUBLIC if isinstance(term, Reveal) else Provenance.LITERAL
        if isinstance(term, Load):
            return fact.get_provenance(term.slot)
        if isinstance(term, Roll) or (isinstance(term, Apply) and term.op is ops.SUM):
            return Provenance.RANDOM if isinstance(term, Roll) else self._combine(term.args, fact)
        if term.uses.rolls_dice and not is_composite and self._evaluate_constant(term):
            return Provenance.LITERAL
        match term:
            case If((test, then, otherwise)):
                if constant := self._evaluate_constant(test):
                    return self._classify(then if constant[0] else otherwise, fact)
                return self._classify_alternatives(test, (then, otherwise), fact)
            case Lookup(table):
                if table.is_recursive:
                    return Provenance.RANDOM if table.roll else Provenance.LITERAL
                return self._classify_alternatives(term.args[0], table.terms, fact)
            case Call(function):
                for slot, value in (*zip(function.params, term.args, strict=True), *function.lets):
                    fact = fact.assign(frozenset([slot]), self._classify(value, fact))
                return self._classify(function.value, fact)
            case Each(slot=slot, args=(source, test, item)):
                fact = fact.assign(frozenset([slot]), self._classify(source, fact))
                return self._classify_alternatives(test, (item,), fact)
            case Apply(op) if op.is_random:
                return Provenance.RANDOM
            case Apply(op, (container, *_, value)) if op in _UPDATES:
                return self._classify_components((container, value), fact)
            case Apply(op) if op in _CONSTRUCTORS:
                return self._classify_components(term.args, fact)
            case MakeRecord():
                return self._classify_components(term.args, fact)
        return self._combine(term.args, fact)

    def _combine(self, operands: Iterable[Term], fact: _Fact) -> Provenance:
        """Return the provenance of a value that is computed from all of `operands`."""
        provenances = {self._classify(operand, fact) for operand in operands}
        return Provenance.RANDOM if Provenance.RANDOM in provenances else max(provenances)

    def _classify_components(self, components: Iterable[Term], fact: _Fact) -> Provenance:
        """Return the provenance of a list or record, in which one literal component is enough."""
        provenances = {self._classify(component, fact) for component in components}
        return (
            Provenance.LITERAL
            if Provenance.LITERAL in provenances
            else min(provenances, default=Provenance.LITERAL)
        )

    def _classify_alternatives(
        self, selector: Term, alternatives: Iterable[Term], fact: _Fact
    ) -> Provenance:
        if self._classify(selector, fact) == Provenance.RANDOM:
            return Provenance.RANDOM
        provenances = (self._classify(alternative, fact) for alternative in alternatives)
        return max(provenances, default=Provenance.LITERAL)

    def _get_feasible_successors(self, block: Block) -> list[Block]:
        terminator = block.terminator
        if isinstance(terminator, Choice):
            return [
                move.target
                for move in terminator.moves
                if not move.when or self._evaluate_constant(move.when) != (False,)
            ]
        if block.test and (constant := self._evaluate_constant(block.test.term)):
            if isinstance(terminator, Branch):
                return [terminator.then if constant[0] else terminator.otherwise]
            if isinstance(terminator, Switch) and constant[0] in terminator.targets:
                return [terminator.targets[constant[0]]]
        return list(block.get_successors())

    def _apply_fork(self, fork: Block, fact: _Fact) -> _Fact:
        """Mark each value that `fork` selects as random, including one that it leaves unchanged."""
        statements = self._selected_statements[fork]
        slots = frozenset(statement.slot for statement in statements if statement.slot)
        fact = fact.assign(slots, Provenance.RANDOM)
        return fact._replace(selected=fact.selected | statements)

    def _find_selected_statements(self, fork: Block) -> frozenset[Statement]:
        """Return the assignments before the next player's choice that `fork` selects.

        Another branch must bypass the assignment, and still reach each read that it reaches. If
        `fork` is a choice, one such read is enough.
        """
        branches = self._successors[fork]
        selected = set()
        for block in self._find_reachable(branches, {fork}, stops_at_choices=True):
            # A player does not select a value that is hidden from every player.
            slots = {
                slot
                for slot in (statement.slot for statement in block.statements)
                if slot and (slot.audience is not None or slot.kind == "local")
                if not (_is_player_choice(fork) and _is_gm_only(slot))
            }
            if not slots:
                continue
            later_blocks = self._find_reachable([block], {fork}) - {block}
            bypassing_blocks = self._find_reachable(branches, {fork, block})
            shared_reads, exclusive_reads = (
                NO_SLOTS.union(*map(self._block_reads.__getitem__, blocks))
                for blocks in (later_blocks & bypassing_blocks, later_blocks - bypassing_blocks)
            )
            if isinstance(fork.terminator, Choice):
                exclusive_reads -= shared_reads
            if not later_blocks.isdisjoint(bypassing_blocks):
                slots -= exclusive_reads
                selected |= {statement for statement in block.statements if statement.slot in slots}
        return frozenset(selected)

    def _find_reachable(
        self, starts: Iterable[Block], boundary: set[Block], stops_at_choices: bool = False
    ) -> set[Block]:
        def get_opening_successors(block: Block) -> list[Block]:
            return [] if _is_player_choice(block) else self._successors[block]

        get_successors = (
            get_opening_successors if stops_at_choices else self._successors.__getitem__
        )
        blocks = set(iter_reachable(starts, get_successors, boundary))
        self._budget.charge_work(len(blocks))
        return blocks

    def _get_terms(self, block: Block) -> list[Term | None]:
        return [self._plan.score] if isinstance(block.terminator, Finish) else block.get_terms()

    def _find_placeholders(self) -> Slots:
        """Return the vars for which `none` or `[]` only means that nothing is rolled yet.

        Such a var starts empty. It is either filled from a roll that precedes the first player's
        choice, or is a log that is appended to and copied into a var that is so filled.
        """
        environment, empty_slots = dict(self._inputs), set()
        for var in self._plan.vars.values():
            start = self._evaluator.evaluate(var.initialiser.term, environment)
            environment = environment | {var.slot: start}
            if start in (make_singleton(None), make_singleton(())):
                empty_slots.add(var.slot)
        if not empty_slots:
            return NO_SLOTS
        calls = (block for subgame in self._plan.subgames.values() for block in subgame.call_blocks)
        starts = [
            self._plan.blocks[block.index] for block in (self._plan.blocks[0], *calls) if block
        ]
        opening_blocks = self._find_reachable(starts, set(), stops_at_choices=True)
        dependents = defaultdict[Slot, list[Slot]](list)
        rolled_slots, logs = [], []
        for block in self.order:
            for statement in block.statements:
                slot = statement.slot
                if not slot or (statement.assigns_start and slot in empty_slots):
                    continue
                if statement.term.uses.rolls_dice and block in opening_blocks:
                    rolled_slots.append(slot)
                if _is_append(statement):
                    logs.append(slot)
                for source in statement.term.uses.reads:
                    dependents[source].append(slot)
        filled_slots = empty_slots.intersection(
            iter_reachable(rolled_slots, dependents.__getitem__)
        )
        copied_logs = {log for log in logs if not filled_slots.isdisjoint(dependents[log])}
        return frozenset(filled_slots | empty_slots & copied_logs)


def _is_append(statement: Statement) -> bool:
    match statement.term:
        case Apply(op, (Load(slot), _)):
            return op is ops.CONCAT and slot is statement.slot
    return False


def _is_player_choice(block: Block) -> bool:
    return isinstance(block.terminator, Choice) and not block.terminator.is_for_gm


def _is_unobserved(choice: Choice) -> bool:
    """Return whether the GM makes `choice`, or some seat may not see which move is made."""
    return bool(
        choice.is_for_gm or choice.pending_flag or any(move.audience for move in choice.moves)
    )


def _is_gm_only(slot: Slot) -> bool:
    return slot.audience is not None and not (slot.audience - {GM} or slot.has_per_seat_entries)
