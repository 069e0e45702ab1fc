"""Compile a pruned plan into a module, with the tables that its routines read."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from hackdsl.ir import operations as ops
from hackdsl.ir.passes.prune import PrunedPlan
from hackdsl.ir.passes.roll_usage import RollUsageAnalysis
from hackdsl.ir.plan import Block, Choice, DeadEnd, Finish, Plan, Refuse
from hackdsl.ir.slots import NO_SLOTS, Slot, Slots
from hackdsl.ir.types import NUMBER
from hackdsl.limits import Budget
from hackdsl.runtime.host import Frame, NoDiceHost
from hackdsl.runtime.machine import Machine
from hackdsl.runtime.move_generator import LegalMove
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.kernel.choices import ChoiceEmitter, emit_word_store
from hackdsl.solver.kernel.control_flow import ControlFlowEmitter
from hackdsl.solver.kernel.heap import Heap
from hackdsl.solver.kernel.layout import FrameLayout
from hackdsl.solver.kernel.rolls import EnumeratingEmitter, SamplingEmitter
from hackdsl.solver.kernel.routines import game, outcomes, states, words
from hackdsl.solver.kernel.routines.game import BlockInfo, Program
from hackdsl.solver.kernel.routines.memory import FRAME_BASE
from hackdsl.solver.kernel.sites import HostSites
from hackdsl.solver.kernel.state_codec import KeyLayout, StateCodec
from hackdsl.solver.objective import evaluate_terminal
from hackdsl.solver.passes.saturation import Saturation
from hackdsl.solver.results import NONTERMINATING_OUTCOME, UnsupportedProblemError
from hackdsl.values import Number
from hackdsl.wasm import encoding as wasm
from hackdsl.wasm.encoding import Code, Local, emit_i64
from hackdsl.wasm.language import WORD_BYTES
from hackdsl.wasm.linking import Linker
from hackdsl.wasm.translation import Routine

# Compiling takes about 20 microseconds for each node of a plan.
_UNITS_PER_NODE, _MAX_NODES = 20, 150_000
_MEMO_CREDIT = 20_000
_KINDS = {Choice: game.CHOICE, Finish: game.FINISH, Refuse: game.REFUSAL, DeadEnd: game.DEAD_END}


class StateAbstraction(NamedTuple):
    """What the key of a state leaves out."""

    counters: Mapping[Slot, Number] = {}  # Each with its coefficient in the score.
    saturations: Mapping[Slot, Saturation] = {}
    live: Sequence[Slots] | None = None  # By block, if fewer slots matter than the plan reads.


FULL_STATE = StateAbstraction()


class Kernel:
    """The memory and the frame layout that the programs of one scene share."""

    def __init__(self, plan: Plan, budget: Budget) -> None:
        self.heap = Heap(budget)
        self.layout = FrameLayout(self.heap, plan)
        self.sites = HostSites(self.heap, len(plan.slots))


class KernelProgram:
    """A plan, linked with the routines `exports`. Making one may raise UnsupportedProblemError.

    A sampling program draws each roll. An enumerating one stops at each, to list its outcomes.
    `bindings` supplies external declarations, and `exact_slots` are read from outside the rules.
    `guide` belongs to the program whose solved moves this one follows.
    """

    def __init__(
        self,
        kernel: Kernel,
        pruned_plan: PrunedPlan,
        exports: Sequence[Routine],
        *,
        is_sampling: bool,
        bindings: Mapping[Routine, Routine] = {},
        abstraction: StateAbstraction = FULL_STATE,
        exact_slots: Slots = NO_SLOTS,
        guide: StateCodec | None = None,
    ) -> None:
        self.kernel, self.heap = kernel, kernel.heap
        self.plan, self.live = pruned_plan.plan, pruned_plan.live
        self.machine = Machine(self.plan)
        self._abstraction = abstraction
        self._saturations = {
            slot: (_clamp_to_integer(low), _clamp_to_integer(high))
            for slot, (low, high) in abstraction.saturations.items()
        }
        self._outcomes = list(self.plan.rules.outcomes)
        linked = dict(bindings)
        linker = Linker(linked)
        emitter_class = SamplingEmitter if is_sampling else EnumeratingEmitter
        self._terms = emitter_class(self.heap, kernel.layout, kernel.sites, linker)
        self._terms.usages = RollUsageAnalysis(pruned_plan, NO_SLOTS, exact_slots).usages
        self._flow = flow = ControlFlowEmitter(pruned_plan, self._terms)
        choices = ChoiceEmitter(self.plan, flow.blocks, self._terms)
        self.moves = choices.moves
        self._charge_compilation()
        self.address = self.heap.allocate_struct(Program)
        linked |= {
            game.get_program: lambda: [emit_i64(self.address)],
            game.run_blocks: flow.emit_run_blocks,
            game.write_terminal: self._emit_write_terminal,
            outcomes.evaluate_roll: flow.emit_evaluate_roll,
        }
        for declaration in (
            *(game.get_seat, game.get_side, game.list_offered_moves, game.bind_move),
            *(game.rate_move, game.rate_gm_move, game.get_default_name, game.has_default_args),
        ):
            linked[declaration] = getattr(choices, f"emit_{declaration.__name__}")
        self.blocks = self._write_block_table()
        if not is_sampling:
            self.codec = self._create_codec()
            self.heap.set_fields(self.address, block_mask=self.codec.block_mask)
            linked[states.encode_state] = partial(self.codec.emit_encode_state, self._terms)
            linked[states.decode_state] = self.codec.emit_decode_state
        if guide:
            linked[states.encode_guide_state] = partial(guide.emit_encode_state, self._terms)
        try:
            self._exports = self.heap.link_module(linker, exports)
        except RecursionError:
            raise UnsupportedProblemError from None
        self._write_program()

    def call(self, routine: Routine, *args: int) -> Any:
        return self._exports[routine](*args)

    def _charge_compilation(self) -> None:
        terms = [term for block in self._flow.blocks for term in block.get_terms() if term]
        node_count = sum(1 for term in terms for _ in term.walk()) + len(self._flow.blocks)
        if node_count > _MAX_NODES:
            raise UnsupportedProblemError
        self.heap.budget.charge_work(_UNITS_PER_NODE * node_count)

    def _emit_write_terminal(self, block_index: Local, key: Local) -> Code:
        terms, score = self._terms, Local()
        measure, scoring = map(terms.emit_optional, (self.plan.measure, self.plan.score))
        code = [*scoring, score.set(), *emit_word_store(key, 2, [score.get()])]
        if self.plan.score:
            failure = terms.call(game.raise_block_error, [block_index.get()])
            code += [score.get(), emit_i64(words.NONE), wasm.I64_EQ, *wasm.emit_if(failure)]
        return code + emit_word_store(key, 1, measure)

    def list_key_slots(self, block_index: int) -> list[Slot]:
        live = self.live[block_index] & (self._abstraction.live or self.live)[block_index]
        slots = live.difference(self._abstraction.counters)
        return sorted(slots, key=lambda slot: slot.index)

    def _list_counters(self, block_index: int) -> list[Slot]:
        return [slot for slot in self._abstraction.counters if slot in self.live[block_index]]

    def _create_codec(self) -> StateCodec:
        keys = {
            block.index: KeyLayout(
                self.list_key_slots(block.index), self._list_counters(block.index)
            )
            for block in self._flow.blocks
            if block.moves or block.is_loop_header or block in self._flow.regions
        }
        return StateCodec(self.plan, self._terms, keys, self._saturations, self.blocks)

    def _write_block_table(self) -> BlockInfo:
        heap, tables = self.heap, list[int]()
        offsets: dict[tuple[int, ...], int] = {}

        def locate_entry(content: Sequence[int]) -> int:
            if tuple(content) not in offsets:
                offsets[tuple(content)] = WORD_BYTES * len(tables)
                tables.extend([len(content), 0, *content])
            return offsets[tuple(content)]

        locate_entry(())
        rows = {block.index: self._describe_block(block) for block in self._flow.blocks}
        entry_offsets = {
            index: {name: locate_entry(content) for name, content in entries.items()}
            for index, (_, entries) in rows.items()
        }
        base = heap.allocate_words(tables)
        content: list[int | float] = []
        for block in self.plan.blocks:
            fields = rows[block.index][0] if block.index in rows else {}
            addresses = {
                name: base + offset for name, offset in entry_offsets.get(block.index, {}).items()
            }
            content += BlockInfo.list_fields(fields | addresses)
        return BlockInfo(heap.allocate_words(content))

    def _describe_block(self, block: Block) -> tuple[dict[str, int], dict[str, list[int]]]:
        """Return the numbers of a `BlockInfo`, and the contents of its entries."""
        layout, flow, terminator = self.kernel.layout, self._flow, block.terminator
        kind = _KINDS.get(type(terminator), game.ROLL if block in flow.regions else game.AUTOMATIC)
        if kind == game.AUTOMATIC and not block.is_loop_header:
            return {}, {}
        error_request = self.heap.register_request(partial(self._raise_error, block.index))
        fields = {"kind": kind, "error_request": error_request, "memo_credit": _MEMO_CREDIT}
        if isinstance(terminator, Finish):
            fields["outcome_index"] = self._outcomes.index(terminator.outcome)
        if isinstance(terminator, Choice):
            params = [param for move in block.moves for param in move.params]
            has_ratings = any(move.gm_rating for move in block.moves)
            has_defaults = terminator.default or any(param.default for param in params)
            fields["has_defaults"] = bool(has_defaults or has_ratings)
            fields["can_refuse"] = self.machine.get_move_generator(block.index).can_refuse
        entries: dict[str, list[int]] = {"columns": [], "saturations": [], "counters": []}
        for slot in self.list_key_slots(block.index):
            entries["columns"] += layout.list_columns(slot)
            if slot in self._saturations:
                entries["saturations"] += [len(entries["columns"]), *self._saturations[slot]]
        for slot in self._list_counters(block.index):
            rate = self._abstraction.counters[slot]
            entries["counters"] += [layout.get_address(slot), self.heap.encode_value(rate)]
        fields["has_counters"] = bool(entries["counters"])
        if kind == game.ROLL:
            inputs = flow.list_roll_inputs(block, self.live[block.index])
            entries["roll_inputs"] = [word for slot in inputs for word in layout.list_columns(slot)]
            fields["is_transient"] = self._is_transient(block)
        return fields, entries

    def _is_transient(self, block: Block) -> bool:
        """Return whether one path leads to `block`, from a choice whose state it still holds."""
        source = block
        while len(predecessors := self._flow.predecessors.get(source, [])) == 1:
            source = predecessors[0]
            if source.moves or source.starts_with_roll or source.is_loop_header:
                return bool(source.moves) and self.live[source.index] <= self.live[block.index]
        return False

    def _write_program(self) -> None:
        heap, sites = self.heap, self.kernel.sites
        move_bytes = WORD_BYTES * (1 + max((len(move.params) for move in self.moves), default=0))
        frame_bytes = self.kernel.layout.end - FRAME_BASE
        rated = {name for move in self.moves for name in move.ratings}
        names = list(self.plan.rules.tactics)
        heap.set_fields(
            self.address,
            blocks=self.blocks,
            block_count=len(self.plan.blocks),
            move_names=heap.allocate_words([heap.encode_value(move.name) for move in self.moves]),
            moves=heap.allocate_bytes(move_bytes * (game.MAX_MOVES + 1)),
            move_bytes=move_bytes,
            saved_frame=heap.allocate_bytes(frame_bytes),
            frame_bytes=frame_bytes,
            tactics_index=names.index(rated.pop()) if len(rated) == 1 else game.NO_TACTICS,
            **{
                f"{name}_request": sites.register_function(op.function, NUMBER, NUMBER)
                for name, op in (
                    ("rating", ops.COMPARE[">"]),
                    ("add", ops.ADD),
                    ("multiply", ops.ARITHMETIC["*"]),
                )
            },
        )

    def write_frame(self, frame: Frame, block_index: int) -> None:
        self.kernel.layout.write_frame(frame, self.live[block_index])

    def read_frame(self, block_index: int) -> Frame:
        frame: Frame = [NoDiceHost(), *[None] * len(self.plan.slots)]
        return self.kernel.layout.read_frame(frame, self.live[block_index])

    def read_legal_moves(self, block_index: int) -> list[LegalMove]:
        """Return the moves that the kernel last listed, which must be those at `block_index`."""
        heap, generator = self.heap, self.machine.get_move_generator(block_index)
        stride = heap.get_field(self.address, "move_bytes") // WORD_BYTES
        word_count = stride * heap.get_field(game.RUN, "move_count")
        records = heap.read_words(heap.get_field(self.address, "moves"), word_count)
        legal_moves = []
        for start in range(0, word_count, stride):
            move = self.moves[records[start]]
            types = [param.slot.type for param in move.params]
            args = tuple(map(heap.decode_word, records[start + 1 : start + stride], types))
            legal_moves.append(LegalMove(generator.get_compiled_move(move.name), args))
        return legal_moves

    def decode_terminal(self, key: Sequence[int]) -> Terminal:
        if key[0] == game.UNENDING_KEY:
            return Terminal(NONTERMINATING_OUTCOME, score=0)
        measure = self.plan.measure and self.heap.decode_word(key[1], self.plan.measure.type)
        outcome = self._outcomes[game.FIRST_TERMINAL_KEY - key[0]]
        return Terminal(outcome, measure, self.heap.decode_word(key[2]))

    def _raise_error(self, block_index: int, args: Sequence[int]) -> int:
        """Have the closures replay the stop at `block_index`, so that they word the error."""
        frame, machine = self.read_frame(block_index), self.machine
        machine.get_actor(frame, block_index)
        if isinstance(self.plan.blocks[block_index].terminator, Choice):
            machine.get_legal_moves(frame, block_index)
        else:
            evaluate_terminal(machine, frame, block_index)
        raise UnsupportedProblemError


def _clamp_to_integer(number: float) -> int:
    return int(max(-(2**31), min(number, 2**31 - 1)))
