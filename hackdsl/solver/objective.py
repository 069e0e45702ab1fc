"""The seats' objective. Every solver takes its setup and objective from `build_objective`."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hackdsl.diagnostics import PlayError, Span, quote_text
from hackdsl.ir.operations import NEGATE
from hackdsl.ir.passes.prune import LivenessRoots, PrunedPlan, eliminate_dead_code
from hackdsl.ir.passes.taint import get_possible_seats, is_in_audience
from hackdsl.ir.plan import Choice, Move, Plan, collect_choices, collect_statements
from hackdsl.ir.rewriting import replace_moves
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Apply, Term, collect_reads
from hackdsl.ir.types import NUMBER
from hackdsl.model.definitions import GM
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import Machine
from hackdsl.runtime.setup import Setup
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.passes.counters import find_linear_counters
from hackdsl.solver.passes.score_range import find_score_range
from hackdsl.solver.results import Bounds
from hackdsl.values import Number, Value


class Preferences(NamedTuple):
    """The caller's optimisation options, in addition to the plan's `score`."""

    goal: tuple[str, ...]
    goal_first: bool = False  # Otherwise the score comes first.
    sign: int = 1  # -1 to minimise the score.
    tactics: str | None = None
    exact: bool = False  # Whether an exact result is required.


class Criterion(NamedTuple):
    """A payoff whose expectation the first seat's side maximises. Nontermination pays 0."""

    outcomes: frozenset[str] | None  # The outcomes that pay 1, or None to pay the score.
    is_shared: bool = False  # Whether the other side maximises it too.

    def get_payoff(self, outcome: str, score: Value) -> Value:
        return score if self.outcomes is None else int(outcome in self.outcomes)


SCORE = Criterion(None)


class Objective(NamedTuple):
    """Lexicographic criteria: each is optimised only among moves that tie on the earlier ones.

    A step's increment to a counter, times the counter's coefficient, is a reward on that step.
    Rewards are paid only if the game terminates, so with counters the criterion immediately before
    the score is termination.
    """

    goal: tuple[str, ...]
    criteria: tuple[Criterion, ...]
    counters: Mapping[Slot, Number] = {}
    exact: bool = False
    # The author's tactics by block and move; empty if tactics are active. They initialise the
    # learned policy.
    ratings: Mapping[tuple[int, str], Mapping[str, Term]] = {}
    score_range: Bounds | None = None  # A proven range of the score.

    @property
    def goal_index(self) -> int:
        return self.criteria.index(Criterion(frozenset(self.goal)))

    @property
    def score_index(self) -> int | None:
        return self.criteria.index(SCORE) if SCORE in self.criteria else None

    @property
    def primary_index(self) -> int:
        """The index of the goal or of the score, whichever comes first."""
        return next(
            index for index, criterion in enumerate(self.criteria) if not criterion.is_shared
        )

    @property
    def is_goal_first(self) -> bool:
        return self.goal_index == self.primary_index

    def get_best_outcome(self, outcomes: Iterable[str]) -> str | None:
        """Return the outcome that the first seat prefers, or None if the score is a criterion."""
        return max(
            () if SCORE in self.criteria else outcomes,
            key=lambda outcome: [
                criterion.get_payoff(outcome, None) for criterion in self.criteria
            ],
            default=None,
        )


def get_first_side(plan: Plan) -> set[str]:
    """Return the first seat and its allies."""
    seats = plan.rules.seats
    return {name for name, seat in seats.items() if seat.side == next(iter(seats.values())).side}


def has_opponent(plan: Plan) -> bool:
    return len(get_first_side(plan)) < len(plan.rules.seats)


def build_objective(setup: Setup, preferences: Preferences) -> tuple[Setup, Objective]:
    """Return a normalised setup and its objective.

    In the returned setup the score is maximised, and each move has at most one rating.
    """
    plan, score = _simplify_choices(setup.plan, preferences.tactics), setup.plan.score
    if score and preferences.sign < 0:
        plan = plan._replace(score=Apply(NEGATE, (score,), NUMBER, score.span))
    ratings = {
        (block.index, move.name): move.ratings
        for block in (() if preferences.tactics else setup.plan.blocks)
        for move in block.moves
        if move.ratings
    }
    setup = setup._replace(plan=plan)
    goal = Criterion(frozenset(preferences.goal))
    outcome_criteria = (Criterion(frozenset([name])) for name in plan.rules.outcomes)
    criteria = list(dict.fromkeys([goal, *outcome_criteria]))
    if len(criteria) > 1:
        # The last criterion only separates termination from nontermination, and both sides prefer
        # termination.
        criteria[-1] = criteria[-1]._replace(is_shared=True)
    counters = _find_score_counters(setup) if score else {}
    if score:
        score_index = int(preferences.goal_first)
        criteria[score_index:score_index] = build_score_criteria(plan, counters)
    score_range = find_score_range(setup) if score and not counters else None
    return setup, Objective(
        preferences.goal, tuple(criteria), counters, preferences.exact, ratings, score_range
    )


def build_score_criteria(plan: Plan, counters: Mapping[Slot, Number]) -> tuple[Criterion, ...]:
    return (
        (Criterion(frozenset(plan.rules.outcomes), is_shared=True), SCORE) if counters else (SCORE,)
    )


def _find_score_counters(setup: Setup) -> dict[Slot, Number]:
    plan = setup.build_folded_plan()._replace(measure=None)
    assert plan.score
    return find_linear_counters(prune_to_payoff(plan).plan, plan.score)


def get_terminal_roots(plan: Plan) -> LivenessRoots:
    return LivenessRoots(at_end=collect_reads([plan.score, plan.measure]))


def prune_to_payoff(plan: Plan) -> PrunedPlan:
    """Eliminate all code that cannot affect the outcome, the score or the measure."""
    return eliminate_dead_code(plan, get_terminal_roots(plan))


def evaluate_terminal(machine: Machine, frame: Frame, block_index: int) -> Terminal:
    (outcome, score), plan = machine.get_payoff(frame, block_index), machine.plan
    if plan.score and score is None:
        message = f"the score is none when the game ends in {quote_text(outcome)}"
        raise PlayError("none-used", message, plan.score.span, "give it a number at every ending")
    return Terminal(outcome, plan.measure and machine.get_checked_code(plan.measure)(frame), score)


def _simplify_choices(plan: Plan, tactics: str | None) -> Plan:
    """Keep only the ratings of `tactics`, and make allies' simultaneous choices sequential.

    Allies with the same information can coordinate in advance, so choosing in turn and publicly is
    equivalent.
    """
    choices = collect_choices(plan.blocks)
    sides_by_span: dict[Span, set[str]] = {}
    for choice in (choice for choice in choices if choice.pending_flag):
        seats = (plan.rules.seats.get(name) for name in get_possible_seats(choice.seat))
        sides_by_span.setdefault(choice.span, set()).update(
            seat.side if seat else GM for seat in seats
        )
    if sides_by_span and _has_private_knowledge(plan, choices):
        sides_by_span = {}

    def rewrite_moves(choice: Choice) -> list[Move]:
        is_coordinated = choice.pending_flag and len(sides_by_span.get(choice.span, ())) == 1
        return [
            move._replace(
                ratings={name: rating for name, rating in move.ratings.items() if name == tactics},
                audience=None if is_coordinated else move.audience,
            )
            for move in choice.moves
        ]

    return replace_moves(plan, rewrite_moves) if plan.rules.tactics or sides_by_span else plan


def _has_private_knowledge(plan: Plan, choices: list[Choice]) -> bool:
    audiences = [statement.audience for statement in collect_statements(plan.blocks)]
    audiences += [
        move.audience for choice in choices if not choice.pending_flag for move in choice.moves
    ]
    seats = plan.rules.seats
    return any(
        is_in_audience(seat, audience) is not False
        for audience in audiences
        if audience
        for seat in seats
    ) or any(
        var.slot.has_per_seat_entries or (var.slot.audience or set()) - {GM}
        for var in plan.vars.values()
    )
