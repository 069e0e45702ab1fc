"""A problem's game, compiled for learning: its kernel, its programs and its models."""

import struct
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import sqrt
from typing import NamedTuple
from zlib import crc32

from hackdsl import limits
from hackdsl.ir.plan import Block, Choice, Plan, Terminator
from hackdsl.ir.rewriting import rewrite_plan
from hackdsl.ir.slots import NO_SLOTS
from hackdsl.ir.terms import Term, collect_reads
from hackdsl.runtime.setup import Setup
from hackdsl.solver.explore.beliefs import BeliefGraph
from hackdsl.solver.kernel.program import Kernel
from hackdsl.solver.kernel.routines.game import NO_TACTICS
from hackdsl.solver.learning.margins import find_margin
from hackdsl.solver.learning.memory import ObservationMemory
from hackdsl.solver.learning.program import Rule, Strategy, StrategyProgram
from hackdsl.solver.learning.roster_cells import read_roster_cells
from hackdsl.solver.learning.routines import (
    embeddings,
    features,
    policy,
    positions,
    training,
    whitening,
)
from hackdsl.solver.learning.routines.features import ENCODER, Model
from hackdsl.solver.learning.routines.network import Network
from hackdsl.solver.learning.routines.rewards import REWARDS
from hackdsl.solver.learning.routines.training import TOTALS, Totals
from hackdsl.solver.learning.views import ViewBuilder
from hackdsl.solver.learning.visibility import Visibility, prune_keeping
from hackdsl.solver.objective import get_first_side
from hackdsl.solver.problem import Problem
from hackdsl.values import Value
from hackdsl.wasm.language import WORD_BYTES
from hackdsl.wasm.translation import Routine

_MAX_MEMORIES = 6
_MAX_PAYOFF = 1e15
# The features of one decision are cut off at the first size, and the second holds activations.
_FEATURE_BYTES, _ACTIVATION_BYTES = 2**23, 1_200 * limits.LEGAL_MOVES.maximum


class Sample(NamedTuple):
    """The totals of some games. A game that did not end pays 0."""

    game_count: int = 0
    unending_count: int = 0
    decision_count: int = 0
    step_count: int = 0  # In the games that ended.
    payoff: float = 0
    square_payoff: float = 0
    work: int = 0

    def merge(self, other: "Sample") -> "Sample":
        return Sample._make(left + right for left, right in zip(self, other, strict=True))

    @property
    def mean(self) -> float:
        return self.payoff / max(1, self.game_count)

    @property
    def deviation(self) -> float:
        return sqrt(max(0, self.square_payoff / max(1, self.game_count) - self.mean**2))

    @property
    def work_per_game(self) -> float:
        return max(1, self.work) / max(1, self.game_count)

    def compute_lead(self, other: "Sample") -> float:
        """Return how far this mean is above that of `other`, in standard errors."""
        variance = sum(sample.deviation**2 / max(1, sample.game_count) for sample in (self, other))
        return (self.mean - other.mean) / (sqrt(variance) or 1e-9)


class Environment:
    """`program` plays the game that the players believe in, whatever the GM has set in secret."""

    def __init__(self, problem: Problem, measure: Term | None) -> None:
        objective = problem.objective
        self.problem, self.budget, self._measure = problem, problem.budget, measure
        self.criterion = next(
            (
                criterion
                for criterion in objective.criteria
                if criterion.outcomes != frozenset() and not criterion.is_shared
            ),
            objective.criteria[0],
        )
        goal = self.criterion.outcomes
        self.counters = objective.counters if goal is None else {}
        self.memory = _create_memory(problem)
        plan = self._prepare_plan(problem.believed_setup, measure)
        self.is_opposed = not get_first_side(plan).issuperset(problem.players)
        self.is_mixed = problem.needs_equilibrium and self.is_opposed
        # Whether best play reaches the goal at least as often as any strategy does.
        self.is_lower_bound = not self.is_opposed and goal == frozenset(objective.goal)
        self.visibility = Visibility(
            plan._replace(measure=None),
            problem.overridden_secrets,
            self.memory.slots if self.memory else NO_SLOTS,
        )
        self.margin = find_margin(plan, goal) if goal and not self.is_opposed else None
        self._kernel = Kernel(plan, self.budget)
        self.heap = self._kernel.heap
        self._builder = ViewBuilder(self._kernel, read_roster_cells(problem.believed_setup))
        self.program = self._compile_plan(plan)
        self.rules = self._allocate_rules()
        self._initialise_registers()
        self.heap.discard_checkpoint()

    def _prepare_plan(self, setup: Setup, measure: Term | None) -> Plan:
        plan = _restore_ratings(setup.plan, self.problem.objective.ratings)
        plan = setup._replace(plan=plan._replace(measure=measure)).build_folded_plan()
        return self.memory.instrument_plan(plan) if self.memory else plan

    def _compile_plan(self, plan: Plan, extra_exports: Sequence[Routine] = ()) -> StrategyProgram:
        slots = self.visibility.find_choice_slots()
        pruned_plan = prune_keeping(
            plan, slots if self.visibility.has_secrets else NO_SLOTS, collect_reads([self.margin])
        )
        exports: list[Routine] = [
            training.total_games,
            positions.advance_to_seat,
            positions.play_from_start,
            policy.select_learned_move,
            *extra_exports,
        ]
        program = StrategyProgram(self._kernel, pruned_plan, exports, slots, self.margin)
        program.write_views(self._builder, self.visibility, frozenset(self.counters))
        if self.problem.objective.ratings:
            self.heap.set_fields(program.address, tactics_index=NO_TACTICS)
        return program

    @cached_property
    def actual_program(self) -> StrategyProgram:
        """The game with the secrets that the GM has set. Read it only after training."""
        if not self.problem.overridden_secrets:
            return self.program
        setup = self.problem.setup
        return self.compile_setup(setup._replace(plan=setup.plan._replace(measure=self._measure)))

    def compile_setup(self, setup: Setup, exports: Sequence[Routine] = ()) -> StrategyProgram:
        """Compile another game for the trained models. It must keep the slots and block indexes."""
        plan = self._prepare_plan(setup, setup.plan.measure)
        program = self._compile_plan(plan, exports)
        program.max_steps = self.program.max_steps
        return program

    def _allocate_rules(self) -> list[Rule]:
        """Return the author's tactics, and then a rule for each action and each ranking of args."""
        allocate = self.heap.allocate_struct
        names = self.program.plan.rules.tactics if self.problem.objective.ratings else ()
        return [
            Rule(allocate(policy.Rule, tactics_index=index), name)
            for index, name in enumerate(names)
        ] + [
            Rule(allocate(policy.Rule, tactics_index=NO_TACTICS, source_key=key, sign=float(sign)))
            for key, signs in self._builder.rule_sources.items()
            for sign in signs
        ]

    def _initialise_registers(self) -> None:
        heap, layout = self.heap, self._kernel.layout
        counters = [
            word
            for slot, coefficient in self.counters.items()
            for word in (layout.get_address(slot), heap.encode_value(coefficient))
        ]
        goal = self.criterion.outcomes
        payoffs = [float(name in (goal or ())) for name in self.program.plan.rules.outcomes]
        heap.set_fields(
            REWARDS,
            outcome_payoffs=0 if goal is None else heap.allocate_words(payoffs),
            float_request=heap.register_request(
                lambda words: _encode_float(heap.decode_word(words[0]))
            ),
            counters=heap.allocate_words([len(counters), 0, *counters]),
        )
        arena = heap.allocate_bytes(_FEATURE_BYTES + _ACTIVATION_BYTES)
        heap.set_fields(
            ENCODER,
            arena=arena,
            feature_limit=arena + _FEATURE_BYTES,
            hash_request=heap.register_request(
                lambda words: crc32(ascii(heap.decode_word(words[0])).encode())
            ),
            first_transient_atom=heap.encode_value("\0"),
        )
        candidates = heap.allocate_bytes(WORD_BYTES * limits.LEGAL_MOVES.maximum)
        heap.set_fields(
            policy.POLICY, candidates=candidates, guide_source=self._builder.build_flag("guide")
        )

    def create_model(self, has_actor: bool, hidden_count: int, leak: float, guide: Rule) -> Model:
        heap = self.heap
        model = heap.allocate_struct(
            Model,
            rows_by_hash=heap.allocate_bytes(4 << features.HASH_BITS),
            row_count=1,
            whitened_offsets=heap.allocate_bytes(WORD_BYTES * features.MAX_WHITENED_ROWS),
            moments=heap.allocate_bytes(features.MAX_ROWS * features.MOMENTS_BYTES),
            critic=self._create_network(hidden_count, leak),
            actor=self._create_network(hidden_count, leak) if has_actor else 0,
            guide=guide.address,
        )
        heap.discard_checkpoint()
        return model

    def _create_network(self, hidden_count: int, leak: float) -> Network:
        heap, row_bytes = self.heap, 4 * hidden_count
        # Aligned to cache lines, and staggered so that the matrices do not share cache sets.
        stride = (features.MAX_ROWS + embeddings.MAX_EMBEDDINGS + 1) * row_bytes + 1088
        moment_stride = features.MAX_ROWS * row_bytes + 1088
        first = (heap.allocate_bytes(2 * (stride + moment_stride) + 64) + 63) & -64
        arena = heap.allocate_bytes(embeddings.EMBEDDING_ARENA_BYTES)
        weights = [
            (-1) ** index / features.OUTPUT_SCALE / hidden_count for index in range(hidden_count)
        ]
        heap.store.write(first, struct.pack(f"<{hidden_count}f", *weights))
        return heap.allocate_struct(
            Network,
            row_bytes=row_bytes,
            leak=leak,
            weights=first,
            gradients=first + stride,
            first_moments=first + 2 * stride,
            second_moments=first + 2 * stride + moment_stride,
            buckets=heap.allocate_bytes(WORD_BYTES << embeddings.BUCKET_BITS),
            first_embedding=arena,
            embeddings_end=arena,
            embeddings=heap.allocate_bytes(WORD_BYTES * (embeddings.MAX_EMBEDDINGS + 1)),
            whitener=heap.allocate_struct(
                whitening.Whitener,
                products=heap.allocate_bytes(whitening.MATRIX_BYTES),
                factor=heap.allocate_bytes(whitening.MATRIX_BYTES),
                scratch=heap.allocate_bytes(whitening.SCRATCH_BYTES),
            ),
        )

    def sample_games(self, strategy: Strategy, seed: int, games: range, max_work: float) -> Sample:
        """Play `games`, or as many as `max_work` pays for, and at least one."""
        self.program.activate_strategy(strategy)
        return self.total_games(seed, games, max_work)

    def total_games(self, seed: int, games: range, max_work: float) -> Sample:
        heap, work_before = self.heap, self.budget.used
        heap.store.write(TOTALS, bytes(Totals.get_offset()))
        self.program.play_games(seed, games, max_work=int(max_work), routine=training.total_games)
        totals = struct.unpack("<4q2d", heap.store.read(TOTALS, Totals.get_offset()))
        return Sample._make([*totals, self.budget.used - work_before])


def _encode_float(number: Value) -> int:
    clamped = float(max(-_MAX_PAYOFF, min(number, _MAX_PAYOFF)))
    bits: int = struct.unpack("<q", struct.pack("<d", clamped))[0]
    return bits


def _create_memory(problem: Problem) -> ObservationMemory | None:
    """Return a memory only if a lasting secret affects a choice."""
    if not (problem.needs_equilibrium or isinstance(problem.graph, BeliefGraph)):
        return None
    plan, seats = problem.believed_setup.build_folded_plan(), problem.players
    has_secret_vars = any(var.slot.audience is not None for var in plan.vars.values())
    if problem.needs_equilibrium and not (has_secret_vars and len(seats) <= _MAX_MEMORIES):
        return None
    return ObservationMemory(plan, seats, problem.overridden_secrets, not problem.needs_equilibrium)


def _restore_ratings(plan: Plan, ratings: Mapping[tuple[int, str], Mapping[str, Term]]) -> Plan:
    def get_terminator(block: Block) -> Terminator:
        if not isinstance(choice := block.terminator, Choice):
            return choice
        moves = [
            move._replace(ratings=ratings.get((block.index, move.name), {}))
            for move in choice.moves
        ]
        return choice._replace(moves=moves)

    return rewrite_plan(plan, lambda block: block.statements, get_terminator) if ratings else plan
