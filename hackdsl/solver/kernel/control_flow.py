"""Lower a plan's blocks to `run_blocks`, and its rolls to `evaluate_roll`."""

from hackdsl.ir.graphs import compute_predecessors
from hackdsl.ir.passes.prune import PrunedPlan
from hackdsl.ir.plan import Block, Branch, Jump, Switch, compute_postorder
from hackdsl.ir.slots import Slot
from hackdsl.ir.types import NUMBER
from hackdsl.solver.kernel.roll_regions import (
    Assignment,
    RollRegion,
    find_roll_region,
    list_assignments,
)
from hackdsl.solver.kernel.rolls import EnumeratingEmitter, SamplingEmitter
from hackdsl.solver.kernel.routines import lists, words
from hackdsl.solver.kernel.routines.game import RUN, Run
from hackdsl.solver.kernel.terms import Scope, emit_increment, emit_load, emit_switch
from hackdsl.solver.results import UnsupportedProblemError
from hackdsl.wasm import encoding as wasm
from hackdsl.wasm.encoding import Code, Label, Local, emit_i64

_LOOP_HEADERS_LEFT = RUN + Run.get_offset("loop_headers_left")
_IS_TRIAL = RUN + Run.get_offset("is_trial")
_ROLL_RESULT = RUN + Run.get_offset("roll_result")


class ControlFlowEmitter:
    """Blocks are laid out in reverse postorder, so that only a back edge needs the dispatcher."""

    def __init__(
        self, pruned_plan: PrunedPlan, terms: EnumeratingEmitter | SamplingEmitter
    ) -> None:
        plan = self._plan = pruned_plan.plan
        self._terms = terms
        self.blocks = compute_postorder(*(plan.blocks[index] for index in plan.entry_indexes))[::-1]
        self.predecessors = compute_predecessors(self.blocks, Block.get_successors)
        self.regions: dict[Block, RollRegion] = {}
        absorbed: set[Block] = set()
        for block in () if terms.is_sampling else self.blocks:
            if block.starts_with_roll and block not in absorbed:
                region = find_roll_region(block, pruned_plan.live, self.predecessors)
                self.regions[block] = region
                while block is not region.last:
                    absorbed.add(block := block.get_successors()[0])
        self._absorbed = absorbed
        self._positions = {block: position for position, block in enumerate(self.blocks)}
        self._labels = {block: Label() for block in self.blocks}
        self._dispatcher = Label()

    def emit_run_blocks(self, block_index: Local) -> Code:
        self._block_index = block_index
        offset, invalid = len(self._plan.blocks), Label()
        segments: dict[int, tuple[Label, Code]] = {}
        for block in self.blocks:
            if block not in self._absorbed:
                segments[block.index] = self._labels[block], self._emit_block(block)
            if block in self.regions:
                segments[offset + block.index] = Label(), self._emit_resumption(block)
        targets = [
            segments[index][0] if index in segments else invalid
            for index in range(max(segments) + 1)
        ]
        code = [wasm.open_block(invalid)]
        code += [wasm.open_block(label) for label, _ in reversed(segments.values())]
        code += [block_index.get(), wasm.I32_WRAP_I64, wasm.emit_branch_table(targets, invalid)]
        for _, segment in segments.values():
            code += [wasm.END, *segment]
        return [*wasm.emit_loop(self._dispatcher, [*code, wasm.END]), wasm.UNREACHABLE]

    def _emit_block(self, block: Block) -> Code:
        stop: Code = [emit_i64(block.index), wasm.RETURN]
        if block in self.regions or not isinstance(block.terminator, Jump | Branch | Switch):
            return stop
        code: Code = []
        if block.is_loop_header:
            code += [*emit_increment(_LOOP_HEADERS_LEFT, -1), *emit_load(_LOOP_HEADERS_LEFT)]
            code += [emit_i64(0), wasm.I64_LT_S, *wasm.emit_if(stop)]
        if block.starts_with_roll:
            code += [*emit_load(_IS_TRIAL), wasm.I32_WRAP_I64, *wasm.emit_if(stop)]
        return code + self._emit_body(list_assignments(block), block)

    def _emit_resumption(self, block: Block) -> Code:
        region, terms = self.regions[block], self._terms
        code: Code = []
        for position, slot in enumerate(region.outputs):
            value = emit_load(_ROLL_RESULT)
            if len(region.outputs) > 1:
                value = terms.call(
                    lists.get_entry_item, terms.call(words.get_entry, value), position
                )
            code += terms.emit_slot_store(slot, value)
        return code + self._emit_body(region.remainder, region.last)

    def _emit_body(self, assignments: list[Assignment], block: Block) -> Code:
        terms, terminator = self._terms, block.terminator
        charged = [*(term for _, term, _ in assignments), *block.get_terminator_terms()]
        code = terms.emit_charge(charged) if charged else []
        for assignment in assignments:
            code += terms.emit_assignment(*assignment)
        if isinstance(terminator, Jump):
            return code + self._emit_jump(block, terminator.target)
        assert isinstance(terminator, Branch | Switch)
        if isinstance(terminator, Branch):
            then = self._emit_jump(block, terminator.then)
            code += terms.emit_position(terminator.test.span)
            code += terms.emit_conditional(terminator.test.term, Scope(), then, [])
            return code + self._emit_jump(block, terminator.otherwise)
        test = terms.emit_outermost(terminator.test.term, Scope(), terminator.test.span)
        positions = {name: position for position, name in enumerate(terminator.targets)}
        if not (table := terms.get_dense_table(positions)):
            raise UnsupportedProblemError
        # The closures report a value with no target as `none`.
        site = terms.sites.register_function(lambda name: None + name, NUMBER)
        code += terms.emit_position(terminator.test.span)
        arms = dict(enumerate(self._emit_jump(block, to) for to in terminator.targets.values()))
        position = terms.call(words.look_up_dense, test, *table, site)
        return code + emit_switch(position, arms, wasm.VOID, [wasm.UNREACHABLE])

    def _emit_jump(self, source: Block, target: Block) -> Code:
        if self._positions[target] > self._positions[source]:
            return [wasm.emit_branch(self._labels[target])]
        return [emit_i64(target.index), self._block_index.set(), wasm.emit_branch(self._dispatcher)]

    def emit_evaluate_roll(self, block_index: Local) -> Code:
        arms = {block.index: self._emit_region(region) for block, region in self.regions.items()}
        return emit_switch([block_index.get()], arms, wasm.I64, [wasm.UNREACHABLE])

    def _emit_region(self, region: RollRegion) -> Code:
        terms, scope = self._terms, Scope()
        code = terms.emit_charge([term for _, term, _ in region.assignments])
        for slot, term, span in region.assignments:
            local = Local()
            code += [*terms.emit_outermost(term, scope, span), local.set()]
            scope = scope.with_local(slot, local)
        outputs: list[Code] = [[scope.locals[slot].get()] for slot in region.outputs]
        return code + (
            outputs[0] if len(outputs) == 1 else terms.emit_sequence(outputs, words.pop_list)
        )

    def list_roll_inputs(self, block: Block, live: frozenset[Slot]) -> list[Slot]:
        """Return the slots of `live` that the outcomes of the roll at `block` depend on."""
        slots: set[Slot] = set()
        for _, term, _ in self.regions[block].assignments:
            slots.update(term.uses.reads, self._terms.list_tested_slots(term))
        return sorted(slots & live, key=lambda slot: slot.index)
