"""Lower the terms that roll: to draws in a sampling program, and forks in an enumerating one."""

from collections.abc import Sequence

from hackdsl.ir.passes.roll_usage import FULL_USAGE, RollUsage
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Apply, Const, Each, Lookup, Roll, Term, collect_reads
from hackdsl.solver.kernel.operations import OperationEmitter
from hackdsl.solver.kernel.routines import outcomes, sampling, words
from hackdsl.solver.kernel.terms import Scope
from hackdsl.wasm import encoding as wasm
from hackdsl.wasm.encoding import Code, Local, emit_i64


def is_primitive_roll(term: Term) -> bool:
    """Return whether the distribution of `term` comes straight from `dice`, given its operands."""
    match term:
        case Apply(op, args) if op.joins_rolls:
            return all(isinstance(arg, Roll) for arg in args)
        case Apply(op, (Roll(), *_)) if op.read_aspects in (("total",), ("count",)):
            return True
        case Apply(op):
            return op.is_random
    return isinstance(term, Roll)


class _RollEmitter(OperationEmitter):
    usages: dict[Term, RollUsage]  # What the rules read of each roll.
    is_sampling: bool

    def list_tested_slots(self, term: Term) -> list[Slot]:
        """Return the slots that later tests of the rolls in `term` read."""
        usages = (self.usages[part] for part in term.walk() if part in self.usages)
        slots = collect_reads(test for usage in usages for _, test in usage.tests.values())
        return sorted(slots, key=lambda slot: slot.index)

    def _extract_operands(self, term: Term, operands: list[Term], slots: list[Slot]) -> Term:
        """Return `term` with a placeholder for each variable operand. Append both to the lists."""
        args: list[Term] = []
        for position, arg in enumerate(term.args):
            is_part = isinstance(term, Apply) and not term.op.is_random and isinstance(arg, Roll)
            if is_part and isinstance(term, Apply) and (position == 0 or term.op.joins_rolls):
                arg = self._extract_operands(arg, operands, slots)
            elif not isinstance(arg, Const):
                operands.append(arg)
                arg = self.sites.make_placeholder(len(slots), arg.type, arg.span)
                slots.append(arg.slot)
            args.append(arg)
        template = term.with_args(args)
        if term in self.usages:
            self.usages[template] = self.usages[term]
        return template

    def _emit_event(
        self, term: Term, scope: Scope, operands: Sequence[tuple[Slot, Code]] | None = None
    ) -> Code:
        """Take a result of `term`, which depends on `operands` or else on all that it reads."""
        tested = self.list_tested_slots(term)
        if operands is None:
            operands, tested = [], sorted({*term.uses.reads, *tested}, key=lambda slot: slot.index)
        slots = [slot for slot, _ in operands] + tested
        site = self.sites.register_event(term, slots, self.usages, self.is_sampling)
        consumer = sampling.sample_event if self.is_sampling else outcomes.choose_result
        return self.emit_request(
            site, [code for _, code in operands], tested, term.span, scope, consumer
        )

    def _bind_operands(self, term: Term, scope: Scope) -> tuple[Code, Term, dict[Slot, Local]]:
        """Return code that evaluates the operands of a primitive roll, its template and locals."""
        operands, slots = list[Term](), list[Slot]()
        template = self._extract_operands(term, operands, slots)
        locals_by_slot = {slot: Local() for slot in slots}
        code: Code = []
        for operand, local in zip(operands, locals_by_slot.values(), strict=True):
            code += [*self.emit(operand, scope), local.set()]
        return code, template, locals_by_slot

    def _emit_template(self, template: Term, scope: Scope, operands: dict[Slot, Local]) -> Code:
        return self._emit_event(
            template, scope, [(slot, [local.get()]) for slot, local in operands.items()]
        )


class EnumeratingEmitter(_RollEmitter):
    is_sampling = False

    def emit_roll(self, term: Term, scope: Scope) -> Code | None:
        is_closed = not term.uses.reads and not any(isinstance(part, Each) for part in term.walk())
        if is_closed or (isinstance(term, Lookup) and term.table.is_recursive):
            return self._emit_event(term, scope)
        if not is_primitive_roll(term):
            return None
        code, template, operands = self._bind_operands(term, scope)
        return code + self._emit_template(template, scope, operands)

    def emit_loop_body(self, term: Term, scope: Scope) -> Code:
        # One merged event for each turn of a loop, or else the paths would multiply.
        is_merged = term.uses.rolls_dice and not is_primitive_roll(term)
        return self._emit_event(term, scope) if is_merged else self.emit(term, scope)


class SamplingEmitter(_RollEmitter):
    is_sampling = True

    def emit_roll(self, term: Term, scope: Scope) -> Code | None:
        if isinstance(term, Lookup) and term.table.is_recursive:
            slots = sorted(term.uses.reads, key=lambda slot: slot.index)
            site = self.sites.register_sampler(term, slots)
            return self.emit_request(site, [], slots, term.span, scope, sampling.sample_event)
        if not is_primitive_roll(term):
            return None
        code, template, operands = self._bind_operands(term, scope)
        direct = self._emit_direct_roll(template, Scope(operands))
        if direct and self._is_small_constant_roll(template):
            return direct
        event = self._emit_template(template, scope, operands)
        if not direct:
            return code + event
        result = Local()
        code += [*direct, result.set(), result.get(), emit_i64(words.MISSING), wasm.I64_EQ]
        return code + wasm.emit_if(event, [result.get()], wasm.I64)

    @staticmethod
    def _is_small_constant_roll(term: Term) -> bool:
        roll = term if isinstance(term, Roll) else term.args[0]
        dice = roll.get_constant_dice() if isinstance(roll, Roll) else None
        return bool(
            dice
            and dice.die_count < sampling.MAX_DICE
            and len(dice.die.faces) <= sampling.MAX_SIDES
        )

    def _emit_direct_roll(self, term: Term, scope: Scope) -> Code | None:
        """Return code that needs no distribution, and gives `MISSING` where it cannot roll."""
        aspects = self.usages.get(term, FULL_USAGE).aspects
        if isinstance(term, Apply) and term.op.is_random:
            if not term.op.lowering:
                return None
            args = [self.emit(arg, scope) for arg in term.args]
            hand = self.call(getattr(sampling, term.op.lowering), *args)
            is_unordered = term.op.unordered_distribution and "order" not in aspects
            return self.call(sampling.normalise_hand, hand, args[0]) if is_unordered else hand
        is_total = isinstance(term, Apply) and term.op.read_aspects == ("total",)
        roll = term.args[0] if is_total else term
        if not isinstance(roll, Roll) or roll.shape.die or roll.shape.modifiers:
            return None
        # A pool that is read only in part must be the representative that a solved graph holds.
        if not is_total and "faces" not in aspects:
            return None
        routine = sampling.roll_total if is_total else sampling.roll_pool
        return self.call(routine, *[self.emit(arg, scope) for arg in roll.args])
