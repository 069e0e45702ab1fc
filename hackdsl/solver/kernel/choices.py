"""Lower a plan's choices to the functions that list, bind and rate their moves."""

from collections.abc import Callable, Mapping, Sequence

from hackdsl.ir.constructs import as_range
from hackdsl.ir.plan import Block, Choice, Move, Plan
from hackdsl.ir.slots import NO_SLOTS, Slots
from hackdsl.ir.terms import Call, Const, Each, If, Load, Term
from hackdsl.model.definitions import GM
from hackdsl.runtime.move_guards import build_precondition
from hackdsl.solver.explore.graph import CHANCE, MAX, MIN
from hackdsl.solver.kernel.loops import LoopEmitter
from hackdsl.solver.kernel.routines import game, words
from hackdsl.solver.kernel.terms import Scope, emit_load, emit_switch
from hackdsl.solver.objective import get_first_side
from hackdsl.solver.results import UnsupportedProblemError
from hackdsl.wasm import encoding as wasm
from hackdsl.wasm.encoding import Code, Local, emit_i64
from hackdsl.wasm.language import WORD_BYTES


def _emit_word_load(address: Local, position: int) -> Code:
    offset = wasm.encode_unsigned(WORD_BYTES * position)
    return [address.get(), wasm.I32_WRAP_I64, wasm.I64_LOAD + offset]


def emit_word_store(address: Local, position: int, value: Code) -> Code:
    offset = wasm.encode_unsigned(WORD_BYTES * position)
    return [address.get(), wasm.I32_WRAP_I64, *value, wasm.I64_STORE + offset]


class ChoiceEmitter:
    """Each public `emit_` method gives the body of the declaration of that name in `game`."""

    def __init__(self, plan: Plan, blocks: Sequence[Block], terms: LoopEmitter) -> None:
        self._plan, self._terms = plan, terms
        self._choices = {
            block.index: block.terminator
            for block in blocks
            if isinstance(block.terminator, Choice)
        }
        # By `Move.index`.
        self.moves = [move for choice in self._choices.values() for move in choice.moves]
        self._move_indexes = {id(move): index for index, move in enumerate(self.moves)}
        if any(param.is_formula for move in self.moves for param in move.params):
            raise UnsupportedProblemError

    def _switch_on_choice(
        self, block_index: Local, emit_arm: Callable[[int, Choice], Code], result: int = wasm.I64
    ) -> Code:
        arms = {index: emit_arm(index, choice) for index, choice in self._choices.items()}
        return emit_switch([block_index.get()], arms, result, [wasm.UNREACHABLE])

    def emit_get_seat(self, block_index: Local) -> Code:
        return self._switch_on_choice(
            block_index, lambda _, choice: self._terms.emit_optional(choice.seat)
        )

    def emit_get_side(self, block_index: Local) -> Code:
        allies, terms, side = get_first_side(self._plan), self._terms, Local()
        sides = {seat: MAX if seat in allies else MIN for seat in self._plan.rules.seats}
        if not (table := terms.get_dense_table(sides | {GM: CHANCE})):
            raise UnsupportedProblemError
        code = terms.call(words.load_dense, terms.call(game.get_seat, [block_index.get()]), *table)
        code += [side.set(), side.get(), emit_i64(words.MISSING), wasm.I64_EQ]
        failure = terms.call(game.raise_block_error, [block_index.get()])
        return [*code, *wasm.emit_if(failure), side.get()]

    def emit_get_default_name(self, block_index: Local) -> Code:
        return self._switch_on_choice(
            block_index, lambda _, choice: self._terms.emit_optional(choice.default)
        )

    def emit_list_offered_moves(self, block_index: Local) -> Code:
        def emit_arm(index: int, choice: Choice) -> Code:
            return [part for move in choice.moves for part in self._emit_move(index, move)]

        return self._switch_on_choice(block_index, emit_arm, wasm.VOID)

    def _emit_move(self, block_index: int, move: Move) -> Code:
        offers = self._emit_offers(block_index, move, 0)
        compile_term = self._terms.sites.compiler.compile_term
        if (precondition := build_precondition(move, compile_term, len(self._plan.slots))) is None:
            return offers
        return self._terms.emit_conditional(precondition, Scope(), offers, [])

    def _emit_offers(self, block_index: int, move: Move, position: int) -> Code:
        """Append `move` once for each legal value of its args from `position` on."""
        terms = self._terms
        if position < len(move.params):
            param = move.params[position]
            inner = self._emit_offers(block_index, move, position + 1)

            def emit_body(item: Code) -> Code:
                return terms.emit_slot_store(param.slot, item) + inner

            # Unrolling copies the body, which must therefore be short and set no error position.
            if position + 1 == len(move.params) and not move.when and _is_distinct(param.source):
                span = terms.emit_position(param.source.span)
                return span + terms.emit_iteration(param.source, Scope(), emit_body)
            return terms.emit_entry_loop(terms.emit_distinct_items(param.source), 0, emit_body)
        record = Local()
        code = [*terms.call(game.append_move, block_index), record.set()]
        code += emit_word_store(record, 0, [emit_i64(self._move_indexes[id(move)])])
        for index, param in enumerate(move.params, 1):
            code += emit_word_store(record, index, emit_load(terms.layout.get_address(param.slot)))
        if move.when is None:
            return code
        prelude = terms.emit_charge([move.when]) + terms.emit_position(move.when.span)
        return prelude + terms.emit_conditional(move.when, Scope(), code, [])

    def emit_bind_move(self, record: Local) -> Code:
        def emit_arm(move: Move) -> Code:
            code: Code = []
            for position, param in enumerate(move.params, 1):
                code += self._terms.emit_slot_store(param.slot, _emit_word_load(record, position))
            return [*code, emit_i64(move.target.index)]

        arms = dict(enumerate(map(emit_arm, self.moves)))
        return emit_switch(_emit_word_load(record, 0), arms, wasm.I64, [wasm.UNREACHABLE])

    def _emit_ratings(self, record: Local, ratings: Mapping[int, Term | None]) -> Code:
        arms = {
            index: self._terms.emit_charge([term]) + self._terms.emit_optional(term)
            for index, term in ratings.items()
            if term
        }
        return emit_switch(_emit_word_load(record, 0), arms, wasm.I64, [emit_i64(words.NONE)])

    def emit_rate_move(self, record: Local, tactics_index: Local) -> Code:
        arms = {
            position: self._emit_ratings(
                record, {index: move.ratings.get(name) for index, move in enumerate(self.moves)}
            )
            for position, name in enumerate(self._plan.rules.tactics)
        }
        return emit_switch([tactics_index.get()], arms, wasm.I64, [emit_i64(words.NONE)])

    def emit_rate_gm_move(self, record: Local) -> Code:
        return self._emit_ratings(
            record,
            {index: move.gm_rating for index, move in enumerate(self.moves)},
        )

    def emit_has_default_args(self, record: Local) -> Code:
        def emit_arm(move: Move) -> Code:
            code: Code = [wasm.emit_i32(1)]
            for position, param in reversed(list(enumerate(move.params, 1))):
                if param.default:
                    test = [
                        *self._terms.emit_optional(param.default),
                        *_emit_word_load(record, position),
                    ]
                    code = [*test, wasm.I64_EQ, *wasm.emit_if(code, [wasm.emit_i32(0)], wasm.I32)]
            return code

        arms = dict(enumerate(map(emit_arm, self.moves)))
        return emit_switch(_emit_word_load(record, 0), arms, wasm.I32, [wasm.UNREACHABLE])


def _is_distinct(term: Term, distinct_params: Slots = NO_SLOTS) -> bool:
    """Return whether `term` is sure to give a list with no duplicates."""
    match term:
        case Const(value):
            return isinstance(value, tuple) and len(set(value)) == len(value)
        case Load(slot):
            return slot in distinct_params
        case If((_, *arms)):
            return all(_is_distinct(arm, distinct_params) for arm in arms)
        case Each() if isinstance(item := term.args[2], Load) and item.slot is term.slot:
            return _is_distinct(term.args[0], distinct_params)
        case Call(function):
            pairs = zip(function.params, term.args, strict=True)
            params = frozenset(slot for slot, arg in pairs if _is_distinct(arg, distinct_params))
            return _is_distinct(function.value, params)
    return bool(as_range(term))
