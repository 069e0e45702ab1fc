"""Run a game while recording each seat's *signals*: the observations that carry information.

Signals omit whatever a seat can deduce, so there are far fewer of them than observations. They are
always a function of the observations.
"""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from hackdsl.ir.graphs import compute_predecessors, iter_reachable
from hackdsl.ir.passes.prune import LivenessRoots, PrunedPlan, eliminate_dead_code
from hackdsl.ir.passes.taint import TaintAnalysis, is_statement_visible
from hackdsl.ir.plan import Block, Choice, Plan, Statement, collect_statements
from hackdsl.ir.slots import Slot, Slots, can_see
from hackdsl.ir.terms import collect_reads
from hackdsl.limits import Budget
from hackdsl.model.definitions import GM
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import Machine
from hackdsl.runtime.move_generator import LegalMove, MoveGenerator
from hackdsl.runtime.observations import Observation, make_move_observation
from hackdsl.runtime.program import Action
from hackdsl.solver.explore.enumerating_machine import EnumeratingMachine, Observations
from hackdsl.solver.explore.evidence import ObservationSpec, find_players, find_unambiguous_texts
from hackdsl.solver.passes.counters import find_pure_counters
from hackdsl.values import Value

# Each choice that is pending: its move generator, its seat and its legal moves.
PendingChoices: TypeAlias = list[tuple[MoveGenerator, str, list[LegalMove]]]


class Observables(NamedTuple):
    """What each seat must observe, and the plan pruned to that."""

    pruned_plan: PrunedPlan
    informative: Mapping[str, frozenset[Statement]]  # Text, and rolls that are recorded per die.
    visible_slots: Mapping[str, tuple[Slot, ...]]
    rolls: frozenset[Statement]  # Live rolls that some seat may see.
    counters: Slots  # Only their deltas are informative, so they reset to 0 at each view.
    observation_spec: ObservationSpec  # For the GM, who observes all that any seat does.


def find_observables(plan: Plan, unknown_slots: Slots, reward_slots: Slots) -> Observables:
    """`reward_slots` holds the counters that may be reset although the score reads them."""
    taints = {seat: TaintAnalysis(plan, seat, unknown_slots) for seat in find_players(plan)}
    actionable = _find_actionable_statements(plan)
    informative = {
        seat: actionable.intersection(taint.informative_statements)
        for seat, taint in taints.items()
    }
    visible_slots = {
        seat: tuple(
            slot
            for slot in (var.slot for var in plan.vars.values())
            if slot in taint.observed_slots
            or (slot.has_per_seat_entries and slot in taint.ever_tainted)
        )
        for seat, taint in taints.items()
    }
    statements = frozenset[Statement]().union(*informative.values())
    observed_slots, terminal_reads = (
        frozenset().union(*visible_slots.values()),
        collect_reads([plan.score, plan.measure]),
    )
    pruned_plan = eliminate_dead_code(
        plan, LivenessRoots(statements, observed_slots, terminal_reads, keeps_audiences=True)
    )
    live_statements = collect_statements(pruned_plan.plan.blocks)
    rolls = frozenset(
        statement
        for statement in live_statements
        if statement.term.uses.rolls_dice
        and any(is_statement_visible(seat, statement) is not False for seat in taints)
    )
    counter_slots = find_pure_counters(
        pruned_plan.plan,
        set(
            find_unambiguous_texts(
                [statement for statement in live_statements if not statement.slot]
            )
        ),
    )
    counters = frozenset(
        slot
        for slot in counter_slots
        if slot not in terminal_reads or (slot in reward_slots and slot.audience is None)
    )
    tainted = frozenset[Slot]().union(*(taint.ever_tainted for taint in taints.values()))
    sorted_slots = tuple(sorted(observed_slots, key=lambda slot: slot.index))
    observation_spec = ObservationSpec(
        GM, statements, sorted_slots, tainted, exact_slots=unknown_slots
    )
    return Observables(pruned_plan, informative, visible_slots, rolls, counters, observation_spec)


def _find_actionable_statements(plan: Plan) -> frozenset[Statement]:
    """Return the statements that a choice may follow. Nobody can act on what the others show."""
    predecessors = compute_predecessors(plan.blocks, Block.get_successors)
    choice_blocks = [block for block in plan.blocks if isinstance(block.terminator, Choice)]
    return frozenset(collect_statements(iter_reachable(choice_blocks, predecessors.__getitem__)))


def list_pending_choices(machine: Machine, frame: Frame, block_index: int) -> PendingChoices:
    return [
        (
            machine.get_move_generator(choice_index),
            machine.get_actor(frame, choice_index),
            machine.get_legal_moves(frame, choice_index),
        )
        for choice_index in machine.get_pending_choices(frame, block_index)
    ]


def build_seat_view(
    machine: Machine,
    frame: Frame,
    choices: PendingChoices,
    seat: str,
    visible_slots: tuple[Slot, ...],
    include_moves: bool = True,
) -> Observation:
    """Return the view of `seat` at a player's choice: vars, pending seats, and its moves."""
    values = [
        frame[slot.index]
        if slot.audience is None
        else slot.get_visible_value(seat, frame[slot.index])
        for slot in visible_slots
    ]
    is_simultaneous = choices[0][0].choice.pending_flag is not None
    pending: list[Value] = []
    for move_generator, mover, legal_moves in choices:
        if mover == seat and include_moves:
            moves = tuple([(entry.signature, args) for entry, args in legal_moves])
            pending.append((mover, move_generator.choice.ask, moves))
        elif is_simultaneous or _is_any_move_visible(machine, frame, legal_moves, mover, seat):
            pending.append(mover)
    return "look", tuple(values), is_simultaneous, tuple(pending)


def _is_any_move_visible(
    machine: Machine, frame: Frame, moves: list[LegalMove], mover: str, seat: str
) -> bool:
    for move in moves:
        if move.compiled_move.move.audience is None:
            return True
        move.compiled_move.bind_args(frame, move.args)
        if can_see(seat, machine.get_move_audience(frame, move, mover)):
            return True
    return False


class SignalMachine(EnumeratingMachine):
    """`pruned_plan` may be larger than the observables' plan if the spec is for a single seat."""

    def __init__(
        self,
        pruned_plan: PrunedPlan,
        budget: Budget,
        observation_spec: ObservationSpec,
        observables: Observables,
    ) -> None:
        roll_slots = frozenset(statement.slot for statement in observables.rolls if statement.slot)
        super().__init__(pruned_plan, budget, observation_spec, roll_slots)
        self._observables = observables
        seats = observables.informative if observation_spec.seat == GM else [observation_spec.seat]
        self._signals: dict[str, list[Observation]] = {seat: [] for seat in seats}
        self.counter_baselines: dict[int, Value] = {}  # Counters at the last view, unless reset.
        self.fixed_starts: Mapping[Slot, Value] = {}
        self.contradicts_start = False  # Whether a var's start differs from `fixed_starts`.

    def take_signals(self) -> dict[str, Observations]:
        """Return and clear the signals of each seat that has any."""
        taken = {}
        for seat, signals in self._signals.items():
            if signals:
                taken[seat] = tuple(signals)
                signals.clear()
        return taken

    def subtract_baselines(self, frame: Frame) -> Frame:
        if self.counter_baselines:
            frame = frame.copy()
            for slot_index, value in self.counter_baselines.items():
                frame[slot_index] -= value
        return frame

    def run_move(self, frame: Frame, move: LegalMove, is_deferred: bool) -> int:
        """Run `move`, whose args are bound. If `is_deferred`, continue to the next choice."""
        block_index = self.advance(frame, move.compiled_move.target)
        while is_deferred and not self.is_yield_point[block_index]:
            block_index = self.advance(frame, self.regions[block_index](frame))
        return block_index

    def signal_move(self, frame: Frame, seat: str, move: LegalMove) -> None:
        """Record `move`, whose args are bound in `frame`, for each seat that sees it."""
        audience = self.get_move_audience(frame, move, seat)
        observation = make_move_observation(seat, move.compiled_move.name, move.args)
        for observer, signals in self._signals.items():
            if audience is None or can_see(observer, audience):
                signals.append(observation)

    def get_move_observations(self, frame: Frame, seat: str, move: LegalMove) -> Observations:
        observations = super().get_move_observations(frame, seat, move)
        self.signal_move(frame, seat, move)
        return observations

    def apply_chance(self, frame: Frame, block_index: int, result: Value) -> int:
        statement = self.get_chance_statement(block_index)
        if statement in self._observables.rolls:
            audience = self.compile_audience(statement.audience, statement.dice_audience)(frame)
            for seat, signals in self._signals.items():
                if can_see(seat, audience):
                    is_informative = statement in self._observables.informative[seat]
                    signals += (
                        self.host.observations
                        if is_informative
                        else [("result", block_index, result)]
                    )
        self._check_fixed_start(statement, result)
        return super().apply_chance(frame, block_index, result)

    def compile_statement(self, statement: Statement) -> Action:
        base_action, slot = super().compile_statement(statement), statement.slot
        observers = [
            seat for seat in self._signals if statement in self._observables.informative[seat]
        ]
        if slot and statement.is_initialiser:

            def run_start(frame: Frame) -> None:
                base_action(frame)
                self._check_fixed_start(statement, frame[slot.index])

            return run_start
        if slot or not observers:
            return base_action
        render_text, get_audience = (
            self.get_checked_code(statement.term),
            self.compile_audience(statement.audience),
        )

        def run_say(frame: Frame) -> None:
            base_action(frame)
            audience, text = get_audience(frame), render_text(self.subtract_baselines(frame))
            for seat in observers:
                if can_see(seat, audience) and text.strip():
                    self._signals[seat].append(("say", text))

        return run_say

    def _check_fixed_start(self, statement: Statement, value: Value) -> None:
        if statement.slot and statement.is_initialiser and statement.slot in self.fixed_starts:
            self.contradicts_start |= value != self.fixed_starts[statement.slot]
