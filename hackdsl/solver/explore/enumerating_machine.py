"""Enumerate all successors of a state, using the same closures as play."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from hackdsl.dice.distribution import Distribution
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS, convert_evaluation_error
from hackdsl.ir.passes.prune import PrunedPlan
from hackdsl.ir.passes.roll_usage import RollUsageAnalysis
from hackdsl.ir.passes.taint import is_statement_visible
from hackdsl.ir.plan import Choice, Statement
from hackdsl.ir.slots import NO_SLOTS, Slots, can_see
from hackdsl.ir.terms import collect_reads
from hackdsl.limits import Budget
from hackdsl.model.definitions import GM
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import CHANCE, Machine, StateKey, make_state_key_getter
from hackdsl.runtime.move_generator import CompiledMove, LegalMove
from hackdsl.runtime.observations import make_move_observation
from hackdsl.solver.explore.chance_events import (
    DistributionCompiler,
    memoize_distribution,
)
from hackdsl.solver.explore.evidence import ObservationSpec
from hackdsl.solver.explore.list_events import DistributionFunction
from hackdsl.solver.explore.outcome_merging import OutcomeMerger
from hackdsl.solver.explore.recording_enumerator import RecordingEnumerator
from hackdsl.solver.tactics import Tactics
from hackdsl.values import Value

# A sequence of one seat's observations.
Observations: TypeAlias = tuple[Value, ...]
# The total weight, and each transition as (weight, frame, block index).
ChanceOutcomes: TypeAlias = tuple[int, Iterator[tuple[int, Frame, int]]]

# Yield a state after this many regions without a roll, so that an infinite loop is detected.
_MAX_DETERMINISTIC_REGIONS = 64


class EnumeratingMachine(Machine):
    """A machine that computes exact distributions for its rolls, within a budget."""

    def __init__(
        self,
        pruned_plan: PrunedPlan,
        budget: Budget,
        observation_spec: ObservationSpec | None = None,
        exact_slots: Slots = NO_SLOTS,
    ) -> None:
        """`exact_slots` are read externally, in addition to those in `observation_spec`."""
        super().__init__(pruned_plan.plan, live=pruned_plan.live)
        self.pruned_plan = pruned_plan
        self.observation_spec = observation_spec
        self.budget = budget
        self.host = RecordingEnumerator(budget, observation_spec and observation_spec.seat)
        self.tactics = Tactics(self, budget)
        tainted = observation_spec.tainted if observation_spec else NO_SLOTS
        self._exact_slots = exact_slots = (
            exact_slots.union(observation_spec.vars, observation_spec.exact_slots)
            if observation_spec
            else exact_slots
        )
        self.distribution_compiler = DistributionCompiler(
            self.host, RollUsageAnalysis(pruned_plan, tainted, exact_slots).usages
        )
        self.merger = OutcomeMerger(pruned_plan.plan, self.compiler, budget)
        self.initial_frame: Frame = [self.host] + [None] * len(pruned_plan.plan.slots)
        self._roll_functions: dict[int, DistributionFunction] = {}
        self._context_projectors: dict[CompiledMove, Callable[[Frame], StateKey]] = {}

    def build_frame(self, state_key: StateKey) -> Frame:
        return self.restore_frame(state_key, self.initial_frame)

    def advance(self, frame: Frame, block_index: int) -> int:
        """Run to the next roll, choice or terminal. Observations accumulate in the host."""
        yield_points, regions, remaining_regions = (
            self.is_yield_point,
            self.regions,
            _MAX_DETERMINISTIC_REGIONS,
        )
        while not yield_points[block_index]:
            remaining_regions -= 1
            if remaining_regions < 0 and self.plan.blocks[block_index].is_loop_header:
                break
            block_index = regions[block_index](frame)
        return block_index

    def get_tactics_moves(self, frame: Frame, block_index: int) -> list[LegalMove]:
        """Return the move that the active tactics select, or else all legal moves."""
        move_generator = self.get_move_generator(block_index)
        return self.tactics.select_moves(
            frame, move_generator, move_generator.get_legal_moves(frame)
        )

    def get_default_moves(self, frame: Frame, block_index: int) -> list[LegalMove]:
        return self.get_move_generator(block_index).get_default_moves(
            frame, self.get_tactics_moves(frame, block_index)
        )

    def drain_observations(self) -> Observations:
        observations = tuple(self.host.observations)
        self.host.observations.clear()
        return observations

    def charge_work(self, units: int) -> None:
        self.budget.charge_work(units + self.host.work)
        self.host.work = 0

    def enumerate_transitions(self, frame: Frame, block_index: int) -> ChanceOutcomes:
        """Return the weighted successors of a state that is not a player's choice or a terminal."""
        if self.get_actor(frame, block_index) != CHANCE:
            return self.enumerate_gm_transitions(frame, self.get_default_moves(frame, block_index))
        if not self.is_yield_point[block_index]:
            return 1, iter([(1, frame, self.advance(frame, self.regions[block_index](frame)))])
        statement = self.get_chance_statement(block_index)
        try:
            distribution = (
                self._roll_functions.get(block_index) or self._compile_roll(block_index)
            )(frame)
        except EVALUATION_ERRORS as error:
            raise convert_evaluation_error(statement.term.span, error) from None
        self.charge_work(4 + len(distribution.weights) * (4 + (distribution.bits >> 9)))
        return distribution.total, self._iter_roll_transitions(distribution, frame, block_index)

    def _iter_roll_transitions(
        self, distribution: Distribution[Value], frame: Frame, block_index: int
    ) -> Iterator[tuple[int, Frame, int]]:
        host = self.host
        for result, weight in distribution.weights.items():
            next_frame = frame.copy()
            if self.observation_spec:
                result, observations = result
                host.observations += observations
            yield weight, next_frame, self.apply_chance(next_frame, block_index, result)
            if host.work:
                self.charge_work(0)

    def is_player_choice(self, frame: Frame, block_index: int) -> bool:
        is_choice = isinstance(self.plan.blocks[block_index].terminator, Choice)
        return is_choice and self.get_move_generator(block_index).get_seat(frame) != GM

    def try_move(self, frame: Frame, entry: CompiledMove, args: Sequence[Value]) -> int | None:
        """Apply a move to `frame`, and return the next yield point, or None if it is refused."""
        if args:
            entry.bind_args(frame, args)
        if entry.guards_formula and entry.is_formula_rejected(frame):
            return None
        block_index = self.advance(frame, entry.target)
        return None if self.is_refused(block_index) else block_index

    def get_compiled_move(self, block_index: int, name: str) -> CompiledMove:
        return self.get_move_generator(block_index).get_compiled_move(name)

    def get_move_context(self, frame: Frame, entry: CompiledMove) -> StateKey:
        """Return a key of the state that a move depends on, excluding its args."""
        if entry not in self._context_projectors:
            guard = entry.move.when if entry.guards_formula else None
            slot_indices = {
                *self.live_indexes[entry.target],
                *(slot.index for slot in collect_reads([guard])),
            }
            self._context_projectors[entry] = make_state_key_getter(
                entry.target, sorted(slot_indices - set(entry.slot_indexes))
            )
        return self._context_projectors[entry](frame)

    def get_move_observations(self, frame: Frame, seat: str, move: LegalMove) -> Observations:
        move.compiled_move.bind_args(frame, move.args)
        audience = self.get_move_audience(frame, move, seat)
        is_observed = self.observation_spec and can_see(self.observation_spec.seat, audience)
        return (
            (make_move_observation(seat, move.compiled_move.name, move.args),)
            if is_observed
            else ()
        )

    def enumerate_gm_transitions(self, frame: Frame, moves: list[LegalMove]) -> ChanceOutcomes:
        self.charge_work(6 * len(moves))

        def iter_transitions() -> Iterator[tuple[int, Frame, int]]:
            for move in moves:
                next_frame = frame.copy()
                self.host.observations += self.get_move_observations(next_frame, GM, move)
                yield 1, next_frame, self.advance(next_frame, move.compiled_move.target)

        return len(moves), iter_transitions()

    def get_state_observation(self, frame: Frame, block_index: int) -> Observations:
        """Return what the observing seat sees at a player's choice or a terminal."""
        assert self.observation_spec
        return self.observe(
            frame, block_index, self.observation_spec.seat, self.observation_spec.vars
        )

    def _compile_roll(self, block_index: int) -> DistributionFunction:
        statement = self.get_chance_statement(block_index)
        reads = self.distribution_compiler.get_dependencies(statement.term)
        get_distribution = self.distribution_compiler.compile_distribution(statement.term)
        if statement.slot not in self._exact_slots:
            get_distribution = self.merger.wrap_with_merging(statement, get_distribution)
        if self.observation_spec:
            get_distribution = self._attach_observations(
                statement, block_index, get_distribution, self.observation_spec
            )
            reads |= statement.audience.uses.reads if statement.audience else NO_SLOTS
        get_cached_distribution = memoize_distribution(reads, get_distribution)
        self._roll_functions[block_index] = lambda frame: (
            get_cached_distribution(frame)
            if self.host.expected is None
            else get_distribution(frame)
        )
        return self._roll_functions[block_index]

    def _attach_observations(
        self,
        statement: Statement,
        block_index: int,
        get_distribution: DistributionFunction,
        observation_spec: ObservationSpec,
    ) -> DistributionFunction:
        """Wrap `get_distribution` to pair each result with the seat's observations of it."""
        host = self.host
        if statement not in observation_spec.statements:
            # A roll that has the same distribution in every state reveals only its result.
            is_observed = is_statement_visible(observation_spec.seat, statement)
            return lambda frame: get_distribution(frame).map(
                lambda result: (result, (("result", block_index, result),) * bool(is_observed))
            )
        code = Compiler().compile_term(statement.term)
        get_audience = self.compile_audience(statement.audience, statement.dice_audience)

        def roll_and_record(frame: Frame) -> Value:
            host.observations.clear()
            return code(frame), self.drain_observations()

        def get_observed_distribution(frame: Frame) -> Distribution[Value]:
            if not can_see(observation_spec.seat, get_audience(frame)):
                return get_distribution(frame).map(lambda result: (result, ()))
            host.is_observing = True
            try:
                return host.enumerate_outcomes(roll_and_record, frame)
            finally:
                host.is_observing = False
                host.observations.clear()

        return get_observed_distribution
