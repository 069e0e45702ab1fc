"""Link each subgame's blocks and slots into its host's plan.

A subgame is a coroutine with one copy of its blocks. Three slots drive it: the call site to return
to, the number of moves left in this call, and the choice at which it is suspended.
"""

from collections.abc import Iterator, Mapping
from copy import copy
from typing import NamedTuple

from hackdsl.check.builder import BlockBuilder
from hackdsl.check.context import CheckContext
from hackdsl.check.subgames.entries import EntryRenaming, rename_entries
from hackdsl.check.subgames.instance import CallSite, SubgameInstance, make_blank, make_blank_record
from hackdsl.check.subgames.restarts import can_restart
from hackdsl.check.subgames.seats import SeatMapper
from hackdsl.check.subgames.starts import StartEmitter
from hackdsl.diagnostics import Diagnostic, Source, quote_text
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.domains import Domain
from hackdsl.ir.graphs import iter_reachable
from hackdsl.ir.plan import (
    Block,
    Choice,
    DeadEnd,
    Finish,
    Jump,
    LinkedSubgame,
    Plan,
    Refuse,
    Statement,
    Variable,
)
from hackdsl.ir.rewriting import retarget_terminator
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import (
    Apply,
    Const,
    If,
    Load,
    Term,
    make_comparison,
    make_literal,
    make_none_test,
    make_option,
)
from hackdsl.ir.types import NUMBER, TEXT, Type
from hackdsl.model.definitions import GM


class LinkResult(NamedTuple):
    vars: dict[str, Variable]
    subgames: dict[str, LinkedSubgame]
    entry_renamings: list[EntryRenaming]

    def apply(self, context: CheckContext, plan: Plan) -> Plan:
        """Return the host's finalised `plan` with the definitions of its subgames."""
        blocks = set(plan.blocks)
        subgames = {
            name: subgame._replace(
                blocks=subgame.blocks & blocks,
                resume_blocks=subgame.resume_blocks & blocks,
                call_blocks=[block if block in blocks else None for block in subgame.call_blocks],
                exit_block=subgame.exit_block if subgame.exit_block in blocks else None,
            )
            for name, subgame in self.subgames.items()
        }
        plan = plan._replace(vars={**plan.vars, **self.vars}, subgames=subgames)
        for renaming in self.entry_renamings:
            plan = rename_entries(context, plan, renaming)
        return plan


def link_subgames(context: CheckContext, builder: BlockBuilder) -> LinkResult:
    """Link every subgame of `context`. Their names become `SUBGAME.NAME`."""
    result = LinkResult({}, {}, [])
    # Linking replaces the edge from each call site to its continuation, so search first.
    restartable = {name for name, instance in context.subgames.items() if can_restart(instance)}
    for name, instance in context.subgames.items():
        _Linker(context, builder, instance).link(name in restartable, result)
    return result


class _Linker:
    def __init__(
        self, context: CheckContext, builder: BlockBuilder, instance: SubgameInstance
    ) -> None:
        self._context, self._builder, self._instance = context, builder, instance
        self._plan, self._sites = instance.plan, instance.call_sites
        self._span = instance.definition.span
        self._start_block, self._exit_block = builder.create_block(), builder.create_block()
        self._first_slot_index = len(context.slots)
        self._resume_blocks: list[Block] = []  # Each switches on the position slot.
        self._gates: dict[str, Block] = {}  # By the value of the position slot.
        self._has_started = instance.has_started
        self._position = self._create_slot("", types.NONE)
        self._remaining_moves = self._create_slot("", NUMBER)
        site_type = types.make_option_type(map(str, range(len(self._sites))))
        self._return_site = self._create_slot("", site_type)

    def _create_slot(self, name: str, slot_type: Type) -> Slot:
        return self._context.create_slot(name, "local", slot_type, self._span)

    def link(self, is_restartable: bool, result: LinkResult) -> None:
        builder, instance, plan = self._builder, self._instance, self._plan
        self._adopt_plan()
        seats = {name: self._create_seat_term(name) for name in plan.rules.seats}
        (seat_mapper := SeatMapper(self._context, instance, seats)).rewrite_plan()
        result.entry_renamings.extend(seat_mapper.entry_renamings)
        self._replace_settings_refusals()
        self._separate_together_choices()
        if any(site.moves for site in self._sites):
            self._insert_move_gates()
        end_blocks = list(self._emit_endings())
        start_emitter = StartEmitter(self._context, builder, instance, is_restartable)
        for site_index, site in enumerate(self._sites):
            self._emit_call(site_index, site, seats, start_emitter)
        builder.current_block = self._start_block
        result.vars.update(start_emitter.emit_shared_start())
        builder.terminate_block(Jump(plan.blocks[0]))
        self._emit_return()
        outcome_slot = instance.outcome_slot
        result.vars[outcome_slot.name] = Variable(
            outcome_slot,
            self._emit_blank_values(),
            None,
            Domain(outcome_slot.name, outcome_slot.type, is_nullable=True),
        )
        result.subgames[instance.name] = LinkedSubgame(
            plan.rules,
            self._has_started,
            frozenset(self._context.slots[self._first_slot_index :]),
            frozenset(plan.blocks),
            plan.named_blocks,
            frozenset([*end_blocks, *(plan.named_blocks[name] for name in plan.rules.outcomes)]),
            plan.outcome_conditions,
            start_emitter.fixed_inputs,
            any(slot.kind == "local" for slot, _ in plan.inputs.values()),
            [site.block for site in self._sites],
            self._exit_block,
            frozenset(self._resume_blocks),
        )
        for name, nested in plan.subgames.items():
            result.subgames[f"{instance.name}.{name}"] = nested

    def _adopt_plan(self) -> None:
        context, blocks, plan = self._context, self._builder.blocks, self._plan
        for slot in (*plan.slots, self._instance.outcome_slot, self._has_started):
            context.slots.append(slot)
            slot.index = len(context.slots)
        for block in plan.blocks:
            block.index = len(blocks)
            blocks.append(block)
        prefix = f"{self._instance.name}."
        context.tables |= {prefix + name: table for name, table in plan.tables.items()}
        context.linked_functions += plan.functions
        context.references.update(plan.references)

    def _create_seat_term(self, name: str) -> Term:
        """Return the host's seat for `name`: a constant, or a slot that each call sets."""
        terms = [site.seats[name] for site in self._sites] or [make_option(GM, self._span)]
        seat_type = types.make_option_type(seat for term in terms for seat in term.type.names)
        if len(seat_type.names) == 1:
            return make_option(min(seat_type.names), terms[0].span)
        return Load(self._create_slot(f"{name} of {self._instance.name}", seat_type), terms[0].span)

    def _replace_settings_refusals(self) -> None:
        """Make errors of the refusals that precede any choice, as they reject no move."""
        blocks = self._plan.blocks
        targets = [move.target for block in blocks for move in block.moves]
        after_moves = set(iter_reachable(targets, Block.get_successors))
        for block in blocks:
            if isinstance(refusal := block.terminator, Refuse) and block not in after_moves:
                message = (
                    f"the subgame {quote_text(self._instance.name)} "
                    f"({self._span.format_location()}) refuses its settings"
                )
                failure = Diagnostic("refused", message, refusal.text.span, "change its `set`")
                block.terminator = DeadEnd(None, failure)

    def _separate_together_choices(self) -> None:
        """Give simultaneous choices spans of their own, as a span identifies their state."""
        sources: dict[Source, Source] = {}
        for block in self._plan.blocks:
            if isinstance(choice := block.terminator, Choice) and choice.pending_flag:
                source = sources.setdefault(choice.span.source, copy(choice.span.source))
                block.terminator = choice._replace(span=choice.span._replace(source=source))

    def _insert_move_gates(self) -> None:
        """Count each player's move. A round of simultaneous choices counts as one."""
        gates: dict[Block, Block] = {}
        in_round: set[Block] = set()  # The blocks between two simultaneous choices.
        for block in self._plan.blocks:
            if not isinstance(choice := block.terminator, Choice) or choice.is_for_gm:
                continue
            if choice.span in self._instance.setup.hidden_choices:
                continue  # Counting it would show that it was asked.
            if choice.pending_flag is None:
                gates[block] = self._emit_gate(block, choice.seat)
                continue
            path = set(iter_reachable(block.get_successors(), _get_successors_within_round))
            dispatch_block = next(block for block in path if block.is_loop_header)
            in_round |= path - {dispatch_block}
            if dispatch_block not in gates:
                gates[dispatch_block] = self._emit_gate(dispatch_block, None)
        for block in self._plan.blocks:
            if block not in in_round:
                block.terminator = retarget_terminator(
                    block.terminator, lambda target: gates.get(target, target)
                )
        self._position.type = types.make_option_type(self._gates)

    def _emit_gate(self, target: Block, seat: Term | None) -> Block:
        """Return a block that suspends the subgame if no moves remain, or else goes to `target`."""
        builder, span, label = self._builder, self._span, str(len(self._gates))
        gate = self._gates[label] = builder.current_block = builder.create_block()
        remaining, suspend_block = Load(self._remaining_moves, span), builder.create_block()
        if seat and GM in seat.type.names:
            builder.emit_guard(make_comparison("!=", seat, make_option(GM, span), span), target)
        if not all(site.moves for site in self._sites):
            builder.emit_guard(make_comparison("!=", remaining, Const(None, span), span), target)
        one = make_literal(1, span)
        builder.emit_guard(make_comparison(">=", remaining, one, span), suspend_block)
        decrement = Apply(ops.ARITHMETIC["-"], (remaining, one), NUMBER, span)
        builder.emit_store(remaining.slot, decrement, span)
        builder.terminate_block(Jump(target), suspend_block)
        builder.emit_store(self._position, make_option(label, span), span)
        builder.terminate_block(Jump(self._exit_block))
        return gate

    def _emit_endings(self) -> Iterator[Block]:
        """Make each `Finish` announce and store its outcome, and return. Yield those blocks."""
        builder, instance, span = self._builder, self._instance, self._span
        for block in self._plan.blocks:
            if isinstance(finish := block.terminator, Finish):
                title = self._plan.rules.outcomes[finish.outcome].step.title
                text = f"{instance.setup.title} ends: {title or finish.outcome.replace('_', ' ')}."
                builder.current_block = block
                builder.emit_store(instance.outcome_slot, make_option(finish.outcome, span), span)
                builder.emit_say(Const(text, span, TEXT))
                builder.terminate_block(Jump(self._exit_block))
                yield block

    def _emit_call(
        self,
        site_index: int,
        site: CallSite,
        seats: Mapping[str, Term],
        start_emitter: StartEmitter,
    ) -> None:
        builder, span = self._builder, site.span
        builder.current_block = site.block
        builder.emit_store(self._has_started, make_literal(True, span), span)
        for name, term in seats.items():
            if isinstance(term, Load):
                builder.emit_store(term.slot, site.seats[name], span)
        if len(self._sites) > 1:
            builder.emit_store(self._return_site, make_option(str(site_index), span), span)
        if self._gates:
            self._emit_resumption(site)
        start_emitter.emit_site_start(site)
        builder.terminate_block(Jump(self._start_block))

    def _emit_resumption(self, site: CallSite) -> None:
        """Resume the subgame if it is suspended. Emission continues where it is not."""
        builder, span = self._builder, site.span
        move_count = site.moves or Const(None, span)
        if site.moves and not isinstance(move_count, Const):
            # A count of `none` must not mean no limit.
            move_count = builder.hoist_rolls(move_count)
            zero = make_literal(0, span)
            move_count = If((make_none_test(move_count), zero, move_count), NUMBER, span)
        builder.emit_store(self._remaining_moves, move_count, span)
        start_block, position = builder.create_block(), Load(self._position, span)
        builder.emit_guard(make_comparison("!=", position, Const(None, span), span), start_block)
        label = builder.store_in_temporary(position)
        builder.emit_store(self._position, Const(None, span), span)
        self._resume_blocks.append(builder.current_block)
        builder.emit_switch(label, self._gates)
        builder.current_block = start_block

    def _emit_return(self) -> None:
        builder = self._builder
        builder.current_block = self._exit_block
        builder.emit_store(self._remaining_moves, Const(None, self._span), self._span)
        targets = {str(index): site.continuation for index, site in enumerate(self._sites)}
        if len(targets) == 1:
            builder.terminate_block(Jump(targets["0"]))
        else:
            builder.emit_switch(Load(self._return_site, self._span), targets)

    def _emit_blank_values(self) -> Statement:
        """Clear the subgame when its host starts. Return the statement for its outcome."""
        instance, span = self._instance, self._span
        values: dict[Slot, Term] = dict.fromkeys(instance.fields.values(), make_blank(span))
        values |= {slot: make_blank_record(slot, span) for slot in instance.list_entry_slots()}
        for slot in instance.list_unset_effects():
            del values[slot]
        flags = [self._has_started, *(inner.has_started for inner in self._plan.subgames.values())]
        values |= dict.fromkeys(flags, make_literal(False, span))
        values[self._position] = Const(None, span)
        statements = {slot: Statement(slot, term, span, None) for slot, term in values.items()}
        self._builder.blocks[0].statements[:0] = statements.values()
        return statements[self._instance.outcome_slot]


def _get_successors_within_round(block: Block) -> list[Block]:
    return [] if block.is_loop_header else list(block.get_successors())
