"""Count the players' moves in a game, and the first side's uses of each action."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from hackdsl.analysis.report.restrictions import build_seat_test
from hackdsl.analysis.report.results import GameLength
from hackdsl.ir import operations as ops
from hackdsl.ir.domains import Domain
from hackdsl.ir.plan import Block, Choice, Jump, Move, Plan, Statement, Variable
from hackdsl.ir.rewriting import rewrite_plan
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Apply, Const, If, Load, Term, make_literal
from hackdsl.ir.types import NUMBER, make_list_type
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.objective import get_first_side
from hackdsl.solver.results import Spread, compute_score_interval, pad_bounds, round_decimal
from hackdsl.util.bounded_values import BoundedValue
from hackdsl.values import Value


class MoveCounts(NamedTuple):
    length: GameLength | None = None
    mean_uses: Mapping[str, BoundedValue | None] = {}


class MoveCounters:
    """One secret var for the game's length, and then one for each of `actions`."""

    def __init__(self, plan: Plan, actions: Sequence[str], first_index: int) -> None:
        self._actions, self._span = actions, plan.rules.span
        self.slots = [
            Slot(index, f"<count {index}>", "var", NUMBER, self._span)
            for index in range(first_index, first_index + 1 + len(actions))
        ]
        for slot in self.slots:
            slot.audience = frozenset()  # Otherwise a count would disclose hidden moves.
        self.loads = [Load(slot, self._span) for slot in self.slots]

    def instrument_plan(self, plan: Plan) -> Plan:
        """Return `plan`, which has `slots`, with the list of all the counts as its measure."""
        plan = rewrite_plan(plan, lambda block: block.statements)
        blocks, variables = list(plan.blocks), dict(plan.vars)
        for slot in self.slots:
            blocks[0].statements.append(
                Statement(slot, make_literal(0, slot.span), slot.span, None)
            )
            domain = Domain(slot.name, NUMBER)
            variables[slot.name] = Variable(slot, blocks[0].statements[-1], None, domain)
        for block in plan.blocks:
            if isinstance(choice := block.terminator, Choice) and not choice.is_for_gm:
                moves = []
                for move in choice.moves:
                    blocks.append(target := Block(len(blocks), move.target.origin))
                    target.statements = list(self._iter_increments(plan, choice, move))
                    target.terminator = Jump(move.target)
                    moves.append(move._replace(target=target))
                block.terminator = choice._replace(moves=moves)
        measure = Apply(ops.LIST, self.loads, make_list_type(NUMBER), self._span)
        return plan._replace(blocks=blocks, vars=variables, measure=measure)

    def _iter_increments(self, plan: Plan, choice: Choice, move: Move) -> Iterator[Statement]:
        tests = {self.loads[0]: build_seat_test(choice, plan.rules.seats)}
        if move.name in self._actions:
            load = self.loads[1 + self._actions.index(move.name)]
            tests[load] = build_seat_test(choice, get_first_side(plan))
        for load, test in tests.items():
            if test:
                step: Term = make_literal(1, move.span)
                if not isinstance(test, Const):
                    step = If((test, step, make_literal(0, move.span)), NUMBER, move.span)
                total = Apply(ops.ADD, (load, step), NUMBER, move.span)
                yield Statement(load.slot, total, move.span, None)

    def summarise_spreads(self, spreads: Sequence[Spread]) -> MoveCounts:
        """`spreads` has the distribution of each of `slots`."""
        means = [
            None if spread.mean is None else _get_listed_mean(spread, spread.mean)
            for spread in spreads
        ]
        return self._build_counts(spreads[0].weights, means)

    def summarise_samples(self, game_counts: Mapping[Value, int]) -> MoveCounts:
        """`game_counts` is by the measure's value, which is None if the game did not end."""
        columns = [Counter[Value]() for _ in self.slots]
        for counts, game_count in game_counts.items():
            for column, count in zip(columns, counts or (), strict=False):
                column[count] += game_count
        means = [_estimate_mean(column) if column else None for column in columns]
        return self._build_counts(columns[0], means)

    def _build_counts(
        self, length_weights: Mapping[Value, int], means: Sequence[BoundedValue | None]
    ) -> MoveCounts:
        length = means[0] and _describe_length(length_weights, means[0])
        return MoveCounts(length or None, dict(zip(self._actions, means[1:], strict=True)))


def _get_listed_mean(spread: Spread, mean: Fraction) -> BoundedValue:
    if spread.is_sampled:
        return _estimate_mean(spread.weights)
    is_exact = spread.is_mean_exact
    return BoundedValue(mean if is_exact else round_decimal(mean), False, is_exact)


def _estimate_mean(game_counts: Mapping[Value, int]) -> BoundedValue:
    mean, half_width = compute_score_interval(
        {Terminal("", score=value): count for value, count in game_counts.items()}
    )
    low, high = pad_bounds(mean - half_width, mean + half_width)
    return BoundedValue(round_decimal(mean), False, False, interval=(max(Fraction(0), low), high))


def _describe_length(weights: Mapping[Value, int], mean: BoundedValue) -> GameLength:
    lengths = sorted(length for length, weight in weights.items() if weight)
    totals = list(accumulate(weights[length] for length in lengths))
    median, p90 = (
        next(
            int(length)
            for length, total in zip(lengths, totals, strict=True)
            if 100 * total >= percentile * totals[-1]
        )
        for percentile in (50, 90)
    )
    probabilities = {int(length): float(weights[length] / totals[-1]) for length in lengths}
    return GameLength(mean, median, p90, probabilities)
