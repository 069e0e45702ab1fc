"""Replace each formula by a list of its shortest formulas' values, so that batches can run.

Each value is a legal move of the original game, so a policy learned here is valid there.
"""

from hackdsl.ir.operations import Operation
from hackdsl.ir.passes.taint import get_possible_seats
from hackdsl.ir.plan import Choice, Move, Param, Plan, collect_choices
from hackdsl.ir.rewriting import replace_moves
from hackdsl.ir.terms import Apply
from hackdsl.ir.types import NUMBER, make_list_type
from hackdsl.limits import Budget
from hackdsl.model.definitions import GM
from hackdsl.solver.explore.formula.codes import DENOMINATOR_BITS, DENOMINATOR_MASK, list_subsets
from hackdsl.solver.explore.formula.enumeration import FormulaEnumerator
from hackdsl.util.memo import Memo
from hackdsl.values import Value

_MAX_OPERANDS = 3


def restrict_to_short_formulas(plan: Plan) -> Plan | None:
    """Return the restricted plan, or None if the GM or the active tactics write a formula.

    Their choice of formula must not be restricted.
    """
    for choice in collect_choices(plan.blocks):
        for move in choice.moves:
            is_fixed = move.ratings or GM in get_possible_seats(choice.seat)
            if is_fixed and any(param.is_formula for param in move.params):
                return None
    list_codes = FormulaEnumerator(Budget()).list_codes
    integer_values = Memo(
        lambda subset: [
            code >> DENOMINATOR_BITS for code in list_codes(subset) if code & DENOMINATOR_MASK == 1
        ]
    )

    def list_short_values(items: Value) -> tuple[int, ...]:
        operands = tuple(sorted(map(int, items or ())))
        small_subsets = (
            subset for size in range(_MAX_OPERANDS) for subset in list_subsets(operands, size + 1)
        )
        return tuple(sorted(set[int]().union(*map(integer_values.__getitem__, small_subsets))))

    operation = Operation("short formulas", list_short_values, is_linear=True, accepts_none=True)

    def as_options(param: Param) -> Param:
        source = Apply(operation, (param.source,), make_list_type(NUMBER), param.source.span)
        return param._replace(source=source, is_formula=False) if param.is_formula else param

    def rewrite_moves(choice: Choice) -> list[Move]:
        return [move._replace(params=tuple(map(as_options, move.params))) for move in choice.moves]

    return replace_moves(plan, rewrite_moves)
