"""The states of a scene, and the transitions between them."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from hackdsl import limits
from hackdsl.diagnostics import HackdslError
from hackdsl.engine.move_parsing import format_legal_move
from hackdsl.ir.abstract_values import make_singleton
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS, convert_evaluation_error
from hackdsl.ir.passes.prune import LivenessRoots, eliminate_dead_code
from hackdsl.ir.plan import Choice, Plan, Statement, collect_statements
from hackdsl.ir.terms import Const, Load, Text, match_increment
from hackdsl.lint.absint.abstract_interpreter import is_nonterminating
from hackdsl.lint.explore.coverage import CoverageMachine, instrument_plan
from hackdsl.lint.explore.formulas import sample_formulas
from hackdsl.lint.explore.roll_outcomes import Faces, OutcomeHost, RollOutcomes
from hackdsl.lint.inputs import Inputs
from hackdsl.runtime.host import Code, Frame
from hackdsl.runtime.machine import NOBODY, StateKey
from hackdsl.runtime.move_generator import LegalMove
from hackdsl.values import Value

TERMINAL_KEY: StateKey = ()


class Transition(NamedTuple):
    """An edge labelled with input changes, a move or dice faces."""

    target: StateKey | HackdslError
    inputs: Inputs | None = None
    move: str | None = None
    faces: Faces = ()


class StateSpace:
    def __init__(self, plan: Plan, random: Random) -> None:
        plan = instrument_plan(plan)
        pruned_plan = eliminate_dead_code(
            plan, LivenessRoots(set(filter(_can_fail, collect_statements(plan.blocks))))
        )
        self.plan = pruned_plan.plan
        self.live_inputs = pruned_plan.live[0]  # Those that affect execution.
        self.reached_indexes: set[int] = set()
        self.is_sampled = False  # Whether some dice or formulas could only be sampled.
        self.host = OutcomeHost(random)
        self._machine = CoverageMachine(pruned_plan.plan, self.reached_indexes, pruned_plan.live)
        self._blank_frame: Frame = [self.host] + [None] * len(plan.slots)
        self._compiled_rolls: dict[int, tuple[Code, list[int]]] = {}
        self._outcomes: dict[StateKey, RollOutcomes] = {}
        self._limit_overruns: dict[HackdslError, tuple[int, Frame]] = {}  # The last state entered.

    def create_start_transition(self, defaults: Inputs, changes: Inputs) -> Transition:
        frame = self._blank_frame.copy()
        for slot, value in (defaults | changes).items():
            frame[slot.index] = value
        return Transition(
            self._run_step(frame, self._machine.advance, 0) or TERMINAL_KEY, inputs=changes
        )

    def iter_transitions(self, state_key: StateKey) -> Iterator[Transition | None]:
        """Yield transitions lazily, a random one first. None marks an attempt with no result."""
        is_choice = isinstance(self.plan.blocks[state_key[0]].terminator, Choice)
        try:
            yield from (
                self._iter_move_transitions(state_key)
                if is_choice
                else self._iter_roll_transitions(state_key)
            )
        except HackdslError as error:
            yield Transition(error)

    def is_nonterminating(self, error: HackdslError) -> bool:
        """Return whether `error` is the automatic-state limit, in a provably infinite loop."""
        if error not in self._limit_overruns:
            return False
        block_index, frame = self._limit_overruns[error]
        persistent_slots = (slot for slot in self.plan.slots if slot.kind in ("input", "var"))
        return is_nonterminating(
            self.plan,
            block_index,
            {slot: make_singleton(frame[slot.index]) for slot in persistent_slots},
        )

    def _restore_frame(self, state_key: StateKey) -> Frame:
        return self._machine.restore_frame(state_key, self._blank_frame)

    def _run_step(
        self, frame: Frame, step: Callable[..., int], *args: object
    ) -> StateKey | HackdslError | None:
        """Run `step`, and return the resulting state key or error, or None if it is refused."""
        machine = self._machine
        try:
            block_index = step(frame, *args)
            if machine.is_refused(block_index):
                return None
            return (
                TERMINAL_KEY
                if machine.get_actor(frame, block_index) == NOBODY
                else machine.get_state_key(frame, block_index)
            )
        except HackdslError as error:
            if limits.AUTOMATIC_STATES.is_cause_of(error):
                self._limit_overruns[error] = machine.last_state
            return error

    def _iter_roll_transitions(self, state_key: StateKey) -> Iterator[Transition | None]:
        block_index, frame = state_key[0], self._restore_frame(state_key)
        statement = self._machine.get_chance_statement(block_index)
        if block_index not in self._compiled_rolls:
            reads = [slot.index for slot in statement.term.uses.reads]
            self._compiled_rolls[block_index] = (
                self._machine.compiler.compile_term(statement.term),
                reads,
            )
        code, reads = self._compiled_rolls[block_index]
        key = block_index, *[frame[slot_index] for slot_index in reads]
        outcomes = self._outcomes.get(key) or self._outcomes.setdefault(
            key, RollOutcomes(code, frame, self.host)
        )
        for outcome in outcomes:
            if outcome is None:
                yield None
            elif isinstance(outcome[0], EVALUATION_ERRORS):
                yield Transition(
                    convert_evaluation_error(statement.term.span, outcome[0]), faces=outcome[1]
                )
            else:
                target = self._run_step(
                    self._restore_frame(state_key),
                    self._machine.apply_chance,
                    block_index,
                    outcome[0],
                )
                yield Transition(target or TERMINAL_KEY, faces=outcome[1])
        self.is_sampled |= outcomes.is_truncated

    def _iter_move_transitions(self, state_key: StateKey) -> Iterator[Transition | None]:
        move_generator = self._machine.get_move_generator(state_key[0])
        options = move_generator.get_offered_moves(self._restore_frame(state_key))
        self.host.random.shuffle(options)
        self.host.charge_work(len(options))
        # Try each action once before any is repeated with other args.
        representatives = list({option.compiled_move: option for option in options}.values())
        is_stuck = True
        for option in dict.fromkeys([*representatives, *options]):
            for args, text in self._iter_move_texts(option):
                frame = self._restore_frame(state_key)
                entry = option.compiled_move
                entry.bind_args(frame, args)
                if entry.is_formula_rejected(frame):
                    yield None
                    continue
                target = self._run_step(
                    frame, self._machine.apply_move, state_key[0], LegalMove(entry, args)
                )
                is_stuck &= target is None
                yield None if target is None else Transition(target, move=text)
        if is_stuck:
            move_generator.get_legal_moves(self._restore_frame(state_key))

    def _iter_move_texts(self, option: LegalMove) -> Iterator[tuple[tuple[Value, ...], str]]:
        entry, args = option
        if not entry.has_formula:
            yield args, format_legal_move(option)
            return
        self.is_sampled = True
        prefix = format_legal_move(LegalMove(entry, args[:-1]))
        for value, text in sample_formulas(args[-1], self.host.random):
            self.host.charge_work(20)
            yield (*args[:-1], value), f"{prefix} {text}"


def _can_fail(statement: Statement) -> bool:
    """Return whether `statement` can fail. Others are pruned, so a turn counter adds no states."""
    term = statement.term
    if statement.slot is None:
        return not isinstance(term, Text) or not all(isinstance(arg, Load) for arg in term.args)
    is_counter_update = isinstance(match_increment(statement.slot, term), Const)
    return not (is_counter_update or isinstance(term, Const | Load))
