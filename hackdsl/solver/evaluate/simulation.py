"""Simulate games with sampled dice, under best, noisy or random play."""

from collections import Counter
from math import floor
from random import Random
from typing import TYPE_CHECKING

from hackdsl import limits
from hackdsl.diagnostics import PlayError
from hackdsl.ir.operations import ARITHMETIC
from hackdsl.ir.plan import Choice, Finish, Plan
from hackdsl.limits import Budget
from hackdsl.model.definitions import GM
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import Machine
from hackdsl.runtime.move_generator import (
    CompiledMove,
    LegalMove,
    MoveGenerator,
    has_formula_placeholder,
)
from hackdsl.runtime.program import Region
from hackdsl.runtime.sampling import SamplingCompiler, SamplingHost, SamplingMachine
from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.selectors import BeliefSelector, MoveSelector, StateSelector
from hackdsl.solver.explore.beliefs import BeliefGraph
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.objective import evaluate_terminal, prune_to_payoff
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import NONTERMINATING_OUTCOME
from hackdsl.solver.solution import Policy
from hackdsl.solver.tactics import Tactics
from hackdsl.util.memo import Memo
from hackdsl.values import Value

if TYPE_CHECKING:
    from hackdsl.solver.equilibrium.solving import Equilibrium

_MAX_FORMULA_ATTEMPTS = 100


class _StepwiseMachine(Machine):
    def advance(self, frame: Frame, block_index: int) -> int:
        """Do nothing: the simulator runs the blocks itself, to apply its own step limit."""
        return block_index


class _StepwiseSampler(_StepwiseMachine, SamplingMachine):
    pass


class Simulator(Policy):
    """Simulates a setup from `build_objective`.

    Players follow its tactics, then the best play of `problem`, or move at random if that is None.
    With `mistake_probability` they move at random regardless.
    """

    batch_size = 2_000
    max_steps = limits.GAME_STEPS.maximum  # A longer game counts as nonterminating.

    def __init__(
        self,
        setup: Setup,
        problem: Problem | None,
        mistake_probability: float,
        budget: Budget,
        *,
        select_move: MoveSelector | None = None,
        equilibrium: "Equilibrium | None" = None,
        folded_plan: Plan | None = None,
    ) -> None:
        """`select_move` replaces best play. `equilibrium` avoids solving `problem` again, and
        `folded_plan` folding `setup` again.
        """
        self.rng = Random()
        self.work = 0  # The work units used by the last game.
        self._budget, self._problem = budget, problem
        self._mistake_probability = mistake_probability
        random, plan = self.rng.random, folded_plan or setup.build_folded_plan()
        self._selector: StateSelector | None
        host: SamplingHost
        if problem and problem.needs_equilibrium:
            from hackdsl.solver.equilibrium.mixed_selector import MixedSelector

            self._machine = _StepwiseMachine(plan)
            self._selector = MixedSelector(problem, self._machine, self.rng, equilibrium)
            host = self._selector.host
        elif problem and isinstance(problem.graph, BeliefGraph):
            self._machine = _StepwiseMachine(plan)
            self._selector = BeliefSelector(problem, self._machine, self.rng, select_move)
            host = self._selector.host
        else:
            self._machine = _StepwiseSampler(prune_to_payoff(plan).plan, SamplingCompiler(random))
            self._selector = StateSelector(problem, self._machine, select_move) if problem else None
            host = SamplingHost(random)
        self._tactics = Tactics(self._machine, budget)
        self.initial_frame = setup.make_frame(host)
        self._is_terminal = [
            isinstance(block.terminator, Finish) for block in self._machine.plan.blocks
        ]
        self._steps = Memo(self._compile_step)

    @property
    def was_queried(self) -> bool:
        return self._problem is not None and self._problem.was_queried

    def play_games(self, seed: int, games: range) -> Counter[Terminal]:
        self._budget.reset()
        self.rng.seed(f"{seed}/{games.start}")
        return Counter([self.play_game() for _ in games])

    def play_game(self) -> Terminal:
        if self._selector:
            self._selector.restart()
        return self.play_to_end(self.initial_frame.copy(), 0)

    def play_to_end(self, frame: Frame, block_index: int) -> Terminal:
        host, steps, is_terminal = frame[0], self._steps, self._is_terminal
        host.work = 0
        for step_count in range(self.max_steps):
            if is_terminal[block_index]:
                self.work = 4 * step_count + host.work
                return evaluate_terminal(self._machine, frame, block_index)
            block_index = steps[block_index](frame)
        self._budget.charge_work(self.max_steps)
        return Terminal(NONTERMINATING_OUTCOME, score=0)

    def _compile_step(self, block_index: int) -> Region:
        machine, random = self._machine, self.rng.random
        if not isinstance(machine.plan.blocks[block_index].terminator, Choice):
            machine.get_actor(self.initial_frame, block_index)  # Raises at a dead end.
            return machine.regions[block_index]
        move_generator = machine.get_move_generator(block_index)
        is_rated = any(entry.move.ratings for entry in move_generator.compiled_moves)
        if self._selector or is_rated or not move_generator.constant_moves:
            return lambda frame: machine.apply_move(
                frame, block_index, self._select_move(frame, block_index, move_generator, is_rated)
            )
        targets = [entry.target for entry in move_generator.compiled_moves]

        def select_random_target(frame: Frame) -> int:
            frame[0].work = 0
            return targets[floor(random() * len(targets))]

        return select_random_target

    def _select_move(
        self, frame: Frame, block_index: int, move_generator: MoveGenerator, is_rated: bool
    ) -> LegalMove:
        machine, random, policy = self._machine, self.rng.random, self._selector
        frame[0].work = 0
        is_gm = move_generator.get_seat(frame) == GM
        if policy and not is_gm:
            policy.observe(frame, block_index)
        is_mistake = (
            not is_gm and self._mistake_probability and random() < self._mistake_probability
        )
        if policy and not (is_gm or is_mistake or is_rated):
            return policy.select_move(frame, block_index)
        candidates = legal_moves = machine.get_legal_moves(frame, block_index)
        if is_rated and not is_mistake:
            candidates = self._tactics.select_moves(frame, move_generator, legal_moves)
            if (
                policy
                and not is_gm
                and (candidates is legal_moves or has_formula_placeholder(candidates[0]))
            ):
                return policy.select_move(frame, block_index)
        if is_gm:
            candidates = move_generator.get_default_moves(frame, candidates)
        entry, args = move = candidates[floor(random() * len(candidates))]
        if has_formula_placeholder(move):
            return LegalMove(entry, self._sample_formula(frame, move_generator, entry, args))
        return move

    def _sample_formula(
        self,
        frame: Frame,
        move_generator: MoveGenerator,
        entry: CompiledMove,
        args: tuple[Value, ...],
    ) -> tuple[Value, ...]:
        rng = self.rng
        for _ in range(_MAX_FORMULA_ATTEMPTS):
            values = rng.sample(args[-1], rng.randint(1, len(args[-1])))
            while len(values) > 1:
                index = rng.randrange(len(values) - 1)
                left, right, operator = *values[index : index + 2], rng.choice("+-*/")
                is_undefined = left is None or right is None or (operator == "/" and right == 0)
                values[index : index + 2] = [
                    None if is_undefined else ARITHMETIC[operator].function(left, right)
                ]
            if not move_generator.is_refused(frame, LegalMove(entry, (*args[:-1], values[0]))):
                return (*args[:-1], values[0])
        if allowed_moves := list(
            self._tactics.iter_formula_moves(frame, move_generator, LegalMove(entry, args))
        ):
            return rng.choice(allowed_moves).args
        raise PlayError("no-legal-move", "no calculation is allowed", entry.move.span)
