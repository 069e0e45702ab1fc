"""Enumerate only the simpler formulas, where there are too many values to try them all."""

from hackdsl.limits import Budget
from hackdsl.solver.explore.formula.codes import DENOMINATOR_MASK, Multiset, list_subsets
from hackdsl.solver.explore.formula.enumeration import FormulaEnumerator
from hackdsl.util.memo import Memo

_MAX_FRACTION_OPERANDS = 2


class RestrictedEnumerator(FormulaEnumerator):
    """Lists formulas of up to `max_operand_count` operands. Long ones must give an integer."""

    def __init__(self, budget: Budget, max_operand_count: int) -> None:
        super().__init__(budget)
        self.max_operand_count = max_operand_count
        self._restricted_codes = Memo(self._compute_restricted_codes)

    def list_operand_subsets(self, operands: Multiset) -> tuple[Multiset, ...]:
        sizes = range(1, min(len(operands), self.max_operand_count) + 1)
        return tuple(subset for size in sizes for subset in list_subsets(operands, size))

    def list_codes(self, operands: Multiset) -> list[int]:
        return self._restricted_codes[operands]

    def _compute_restricted_codes(self, operands: Multiset) -> list[int]:
        codes = self.compute_codes(operands)
        if len(operands) > _MAX_FRACTION_OPERANDS:
            codes = codes[codes & DENOMINATOR_MASK == 1]
        code_list: list[int] = codes.tolist()
        return code_list
