"""Generate the legal moves at one choice."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from hackdsl import limits
from hackdsl.diagnostics import PlayError
from hackdsl.ir.graphs import iter_reachable
from hackdsl.ir.plan import Choice, Move, Refuse
from hackdsl.ir.primitives import count_selections
from hackdsl.ir.terms import Const, Term
from hackdsl.runtime.host import Code, DiceNeededError, Frame, NoDiceHost
from hackdsl.runtime.move_guards import build_precondition
from hackdsl.values import Value


class FormulaPlaceholder(tuple[Value, ...]):
    """A placeholder for a formula arg. It holds the available numbers, sorted."""

    __slots__ = ()


class SelectionPlaceholder(tuple[Value, ...]):
    """A placeholder for a `some_of` arg with many selections. It holds the first selection."""

    __slots__ = ()


_MAX_LISTED_SELECTIONS = 300


@lru_cache(maxsize=4096)
def _make_formula_placeholder(items: tuple[Value, ...]) -> FormulaPlaceholder | None:
    are_integers = all(item is not None and item.denominator == 1 for item in items)
    return FormulaPlaceholder(sorted(map(int, items))) if are_integers else None


class CompiledMove:
    """One action or item, compiled."""

    def __init__(
        self, move: Move, compile_term: Callable[[Term], Code], slot_count: int, is_deferred: bool
    ) -> None:
        self.is_deferred = is_deferred  # Whether it is chosen `together`, to be run later.
        self.move = move
        self.name = move.name
        # Everything that a view shows of the move.
        self.signature = move.name, move.help, *(param.slot.name for param in move.params)
        self.target = move.target.index
        self.slot_indexes = [param.slot.index for param in move.params]
        self.sources = [compile_term(param.source) for param in move.params]
        self.defaults = [
            compile_term(param.default) if param.default else None for param in move.params
        ]
        self.some_of = [
            param.some_of and [compile_term(term) for term in param.some_of]
            for param in move.params
        ]
        self.when = compile_term(move.when) if move.when else None
        precondition = build_precondition(move, compile_term, slot_count)
        self.precondition = compile_term(precondition) if precondition else None
        self.gm_rating = compile_term(move.gm_rating) if move.gm_rating else None
        self.has_formula = bool(move.params) and move.params[-1].is_formula
        self.has_free_text = bool(move.params) and move.params[-1].prompt is not None
        self.is_action = bool(move.target.origin and move.target.origin.kind == "action")
        # A guard that reads a formula or a large selection can be evaluated only once it is bound.
        self._guards_last_arg = bool(
            move.params and move.when and move.params[-1].slot in move.when.uses.reads
        )
        self.guards_formula = self.has_formula and self._guards_last_arg

    def bind_args(self, frame: Frame, args: Sequence[Value]) -> None:
        for slot_index, value in zip(self.slot_indexes, args, strict=False):
            frame[slot_index] = value

    def is_formula_rejected(self, frame: Frame) -> bool:
        """Return whether the guard fails for the formula value bound in `frame`."""
        return self.guards_formula and self.when is not None and not self.when(frame)

    def iter_arg_combinations(
        self, frame: Frame, is_abbreviated: bool, bound_args: tuple[Value, ...] = ()
    ) -> Iterator[tuple[Value, ...]]:
        """Yield each combination of args that extends `bound_args` and passes the guard."""
        param_index = len(bound_args)
        if param_index == len(self.slot_indexes):
            if self.when is None or self.when(frame):
                yield bound_args
            return
        if (
            is_abbreviated
            and param_index == len(self.slot_indexes) - 1
            and (placeholder := self._make_selection_placeholder(frame, param_index)) is not None
        ):
            if self.when is None or self._guards_last_arg or self.when(frame):
                yield (*bound_args, placeholder)
            return
        options = self.sources[param_index](frame) or ()
        if self.move.params[param_index].is_formula:
            limits.FORMULA_NUMBERS.check(len(options), self.move.span)
            if (numbers := _make_formula_placeholder(options)) is None:
                span = self.move.params[param_index].source.span
                raise PlayError("not-whole", "a formula takes only whole numbers", span)
            if numbers and (self.when is None or self.guards_formula or self.when(frame)):
                yield (*bound_args, numbers)
            return
        frame[0].charge_work(len(options))
        if self.when is None and param_index == len(self.slot_indexes) - 1:
            yield from [(*bound_args, option) for option in dict.fromkeys(options)]
            return
        for frame[self.slot_indexes[param_index]] in dict.fromkeys(options):
            yield from self.iter_arg_combinations(
                frame, is_abbreviated, (*bound_args, frame[self.slot_indexes[param_index]])
            )

    def get_selection_domain(self, frame: Frame, param_index: int) -> tuple[Value, Value]:
        """Return the items and the allowed sizes of the `some_of` arg at `param_index`."""
        items, sizes = (code(frame) or () for code in self.some_of[param_index] or ())
        return items, sizes

    def _make_selection_placeholder(
        self, frame: Frame, param_index: int
    ) -> SelectionPlaceholder | None:
        if not self.some_of[param_index]:
            return None
        items, sizes = self.get_selection_domain(frame, param_index)
        if count_selections(items, sizes) <= _MAX_LISTED_SELECTIONS:
            return None
        return SelectionPlaceholder(items[: min(int(size) for size in sizes if size >= 0)])

    @cached_property
    def refusal_blocks(self) -> frozenset[int]:
        """The indexes of the blocks that could refuse this move."""
        reachable = iter_reachable(
            [self.move.target], lambda block: () if block.moves else block.get_successors()
        )
        return frozenset(block.index for block in reachable if isinstance(block.terminator, Refuse))


class LegalMove(NamedTuple):
    compiled_move: CompiledMove
    args: tuple[Value, ...]

    @property
    def has_placeholder(self) -> bool:
        """Whether the last arg is a placeholder for player input."""
        return bool(self.args) and isinstance(
            self.args[-1], FormulaPlaceholder | SelectionPlaceholder
        )


def has_formula_placeholder(move: LegalMove) -> bool:
    return move.compiled_move.has_formula and isinstance(move.args[-1], FormulaPlaceholder)


def fill_formula_placeholder(move: LegalMove) -> LegalMove:
    """Return `move` with any formula placeholder replaced by its first number."""
    compiled_move, args = move
    return (
        LegalMove(compiled_move, (*args[:-1], args[-1][0]))
        if has_formula_placeholder(move)
        else move
    )


class MoveGenerator:
    def __init__(
        self,
        choice: Choice,
        compile_term: Callable[[Term], Code],
        slot_count: int,
        advance: Callable[[Frame, int], int],
        can_refuse: bool,
    ) -> None:
        self.choice = choice
        self._seat = compile_term(choice.seat)
        self.constant_seat: str | None = (
            choice.seat.value if isinstance(choice.seat, Const) else None
        )
        self.compiled_moves = [
            CompiledMove(move, compile_term, slot_count, choice.pending_flag is not None)
            for move in choice.moves
        ]
        self._argless_moves = [
            (compiled_move.when, LegalMove(compiled_move, ()))
            for compiled_move in self.compiled_moves
        ]
        self._has_args = any(compiled_move.slot_indexes for compiled_move in self.compiled_moves)
        self._default = compile_term(choice.default) if choice.default else None
        self._has_gm_ratings = any(move.gm_rating for move in choice.moves)
        self._advance = advance
        self.can_refuse = can_refuse and any(
            compiled_move.refusal_blocks for compiled_move in self.compiled_moves
        )
        varies = self.can_refuse or any(
            compiled_move.when or compiled_move.slot_indexes
            for compiled_move in self.compiled_moves
        )
        is_constant = (
            not varies and self.constant_seat and not (choice.default or self._has_gm_ratings)
        )
        # The legal moves, if they and the seat are always the same.
        self.constant_moves = [move for _, move in self._argless_moves] if is_constant else None

    def get_seat(self, frame: Frame) -> str:
        seat: str | None = self._seat(frame)
        if seat is None:
            raise PlayError("none-used", "the seat to move is none", self.choice.seat.span)
        return seat

    def get_compiled_move(self, name: str) -> CompiledMove:
        return next(
            compiled_move for compiled_move in self.compiled_moves if compiled_move.name == name
        )

    def get_offered_moves(self, frame: Frame, is_abbreviated: bool = False) -> list[LegalMove]:
        """Return the moves whose guards pass, in source order.

        With `is_abbreviated`, a placeholder replaces a large `some_of`, for display to a player.
        """
        if not self._has_args:
            return [move for when, move in self._argless_moves if when is None or when(frame)]
        moves: list[LegalMove] = []
        for compiled_move in self.compiled_moves:
            if compiled_move.precondition and not compiled_move.precondition(frame):
                continue
            arg_combinations = islice(
                compiled_move.iter_arg_combinations(frame, is_abbreviated),
                limits.LEGAL_MOVES.maximum + 1,
            )
            moves += [LegalMove(compiled_move, args) for args in arg_combinations]
            limits.LEGAL_MOVES.check(len(moves), compiled_move.move.span)
        return moves

    def get_legal_moves(self, frame: Frame, is_abbreviated: bool = False) -> list[LegalMove]:
        """Return the offered moves, except those that are refused before any roll."""
        moves = self.get_offered_moves(frame, is_abbreviated)
        if self.can_refuse:
            moves = [
                move for move in moves if move.has_placeholder or not self.is_refused(frame, move)
            ]
        if not moves:
            raise self.make_no_legal_move_error()
        return moves

    def make_no_legal_move_error(self) -> PlayError:
        hint = "add an action with no `when`, or a case that leaves the state"
        return PlayError("no-legal-move", "no move is legal here", self.choice.span, hint)

    def is_refused(self, frame: Frame, move: LegalMove) -> bool:
        """Return whether `move` is refused before any roll. A formula arg must hold its value."""
        compiled_move = move.compiled_move
        if not (compiled_move.refusal_blocks or compiled_move.guards_formula):
            return False
        trial_frame = [NoDiceHost(), *frame[1:]]
        compiled_move.bind_args(trial_frame, move.args)
        try:
            if compiled_move.is_formula_rejected(trial_frame):
                return True
            return self._advance(trial_frame, compiled_move.target) in compiled_move.refusal_blocks
        except (DiceNeededError, PlayError):
            return False
        finally:
            frame[0].charge_work(1 + trial_frame[0].work)

    def get_default_moves(self, frame: Frame, moves: list[LegalMove]) -> list[LegalMove]:
        """Filter `moves` for a uniform draw when nobody plays the GM.

        Keep those that `gm_tactics` rates highest, if any, and of those the defaults, if any.
        """
        if self._has_gm_ratings:
            moves = _select_highest_rated(frame, moves) or moves
        name = self._default(frame) if self._default else None
        moves = [move for move in moves if move.compiled_move.name == name] or moves
        default_moves = {move for move in moves if _has_default_args(frame, move)}
        with_defaults = {move.compiled_move for move in default_moves}
        return [
            fill_formula_placeholder(move)
            for move in moves
            if move.compiled_move not in with_defaults or move in default_moves
        ]


def _select_highest_rated(frame: Frame, moves: list[LegalMove]) -> list[LegalMove]:
    rated_moves = []
    for move in moves:
        if compute_rating := move.compiled_move.gm_rating:
            move.compiled_move.bind_args(frame, move.args)
            if (rating := compute_rating(frame)) is not None:
                rated_moves.append((rating, move))
    highest_rating = max((rating for rating, _ in rated_moves), default=None)
    return [move for rating, move in rated_moves if rating == highest_rating]


def _has_default_args(frame: Frame, move: LegalMove) -> bool:
    move.compiled_move.bind_args(frame, move.args)
    pairs = zip(move.compiled_move.defaults, move.args, strict=True)
    return all(default is None or default(frame) == arg for default, arg in pairs)
