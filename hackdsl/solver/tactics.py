"""Select the move that the active tactics rate highest."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from hackdsl.limits import Budget
from hackdsl.runtime.host import Code, Frame
from hackdsl.runtime.move_generator import LegalMove, MoveGenerator
from hackdsl.runtime.program import Program
from hackdsl.solver.explore.formula.codes import decode_fraction, list_subsets_by_size

if TYPE_CHECKING:
    from hackdsl.solver.explore.formula.enumeration import FormulaEnumerator


class Tactics:
    def __init__(self, program: Program, budget: Budget) -> None:
        self._program = program
        self.budget = budget

    @cached_property
    def formula_enumerator(self) -> "FormulaEnumerator":
        from hackdsl.solver.explore.formula.enumeration import FormulaEnumerator

        return FormulaEnumerator(self.budget)

    def select_moves(
        self,
        frame: Frame,
        move_generator: MoveGenerator,
        legal_moves: list[LegalMove],
        name: str | None = None,
    ) -> list[LegalMove]:
        """Return the first highest-rated move, or `legal_moves` itself if none is rated.

        If `name` is None, use the tactics that `build_objective` left active. If a rating reads a
        formula, the returned move holds a value instead of the formula's operands.
        """
        best_moves, best_rating = legal_moves, None
        for legal_move in legal_moves:
            ratings = legal_move.compiled_move.move.ratings.items()
            for term in (term for tactics, term in ratings if name in (None, tactics)):
                compute_rating: Code = self._program.get_checked_code(term)
                reads_formula = legal_move.compiled_move.has_formula and (
                    legal_move.compiled_move.move.params[-1].slot in term.uses.reads
                )
                for move in (
                    self.iter_formula_moves(frame, move_generator, legal_move)
                    if reads_formula
                    else (legal_move,)
                ):
                    move.compiled_move.bind_args(frame, move.args)
                    rating = compute_rating(frame)
                    if rating is not None and (best_rating is None or rating > best_rating):
                        best_moves, best_rating = [move], rating
        return best_moves

    def format_formula(self, move: LegalMove, legal_moves: list[LegalMove]) -> str:
        """Return a formula for the value that `select_moves` substituted into `move`."""
        entry, args = move
        original_move = next(
            candidate
            for candidate in legal_moves
            if candidate.compiled_move is entry and candidate.args[:-1] == args[:-1]
        )
        return self.formula_enumerator.find_shortest_formula(original_move.args[-1], args[-1])

    def iter_formula_moves(
        self, frame: Frame, move_generator: MoveGenerator, legal_move: LegalMove
    ) -> Iterator[LegalMove]:
        entry, (*leading_args, operands) = legal_move
        code_lists = map(self.formula_enumerator.list_codes, list_subsets_by_size(operands))
        for code in dict.fromkeys(code for codes in code_lists for code in codes if code):
            self.budget.charge_work(4)
            move = LegalMove(entry, (*leading_args, decode_fraction(code)))
            if move.args[-1] is not None and not move_generator.is_refused(frame, move):
                yield move
