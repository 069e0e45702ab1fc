"""Train a model for a given amount of work, with every setting annealed."""

from typing import NamedTuple

from hackdsl.diagnostics import PlayError
from hackdsl.solver.learning.environment import Environment, Sample
from hackdsl.solver.learning.program import Rule, Strategy
from hackdsl.solver.learning.routines.features import ENCODER
from hackdsl.solver.learning.routines.policy import POLICY
from hackdsl.solver.learning.routines.rewards import REWARDS
from hackdsl.solver.learning.routines.training import TRAINER


class Settings(NamedTuple):
    hidden_count: int
    leak: float
    actor_rate: float  # 0 if there is no actor.
    critic_rate: float
    weight_decay: float
    exploration: float  # The actor's entropy weight, or else the softmax temperature.
    trace_decay: float

    @property
    def has_actor(self) -> bool:
        return self.actor_rate > 0


ACTOR_CRITIC = Settings(32, 0.1, 0.015, 0.01, 0.04, 0.08, 0.7)
AFTERSTATE_VALUES = Settings(64, 0.3, 0, 0.012, 0.01, 0.5, 0.5)

_SEED, _STAGE_COUNT, _MIN_STAGE_WORK = 2, 40, 20_000
# Batches grow to keep to these many updates in a run.
_MIN_BATCH_SIZE, _UPDATE_COUNT = 64, 12_000
_BARRIER_WEIGHT = 0.025
# Opponents who must keep each other guessing keep this entropy weight.
_MIXED_ENTROPY_WEIGHT = 0.2
# The fraction of the payoff that is lost in a game of the usual length, so that stalling costs.
_DISCOUNT_PER_GAME = 0.004
# Shaping stops at this win rate, or at this fraction of a run if there are wins by then.
_SHAPED_WIN_RATE, _SHAPED_FRACTION, RARE_WIN_RATE = 0.5, 0.6, 0.02


class Trainer:
    """`baseline` is a sample of random play, which sets the scale of rewards."""

    def __init__(
        self, environment: Environment, settings: Settings, baseline: Sample, guide: Rule
    ) -> None:
        self._environment, self._settings, self._baseline = environment, settings, baseline
        self.model = environment.create_model(
            settings.has_actor, settings.hidden_count, settings.leak, guide
        )
        self.game_count = 0
        self._can_shape = environment.margin is not None
        self._latest = baseline

    def train_model(self, work: float) -> None:
        environment, budget = self._environment, self._environment.budget
        start, stage_work = budget.used, max(work / _STAGE_COUNT, min(_MIN_STAGE_WORK, work / 10))
        self._reset_registers()
        while (progress := (budget.used - start) / work) < 1:
            self._write_schedule(progress, work)
            games = range(self.game_count, 2**62)
            try:
                self._latest = environment.total_games(_SEED, games, stage_work)
            except PlayError:
                # The margin may read a var that is `none`. An error in the rules will recur.
                if not self._can_shape:
                    raise
                self._can_shape = False
            self.game_count += self._latest.game_count

    def _reset_registers(self) -> None:
        environment, baseline, heap = self._environment, self._baseline, self._environment.heap
        environment.program.activate_strategy(Strategy(self.model, is_greedy=False))
        is_scored = environment.criterion.outcomes is None
        length = max(5, baseline.decision_count / baseline.game_count)
        heap.set_fields(ENCODER, is_training=True)
        heap.set_fields(
            REWARDS,
            mean=0.0 if environment.counters else float(baseline.mean),
            scale=1 / (baseline.deviation or abs(baseline.mean) or 1) if is_scored else 2.0,
            discount=1.0 if environment.counters else 1 - _DISCOUNT_PER_GAME / length,
            mean_margin=0.0,
        )
        heap.store.write(TRAINER, bytes(TRAINER.get_offset()))

    def _write_schedule(self, progress: float, work: float) -> None:
        environment, settings, latest = self._environment, self._settings, self._latest
        heap, remaining = environment.heap, 1 - progress
        decision_count = work * latest.decision_count / max(1, latest.work)
        exploration = settings.exploration * remaining
        heap.set_fields(
            TRAINER,
            actor_rate=settings.actor_rate * remaining,
            critic_rate=settings.critic_rate * remaining,
            weight_decay=float(settings.weight_decay),
            entropy_weight=_MIXED_ENTROPY_WEIGHT if environment.is_mixed else exploration,
            barrier_weight=_BARRIER_WEIGHT * remaining,
            trace_decay=float(settings.trace_decay),
            batch_size=max(_MIN_BATCH_SIZE, int(decision_count / _UPDATE_COUNT)),
        )
        if not settings.has_actor:
            variance = heap.read_floats(TRAINER + TRAINER.get_offset("error_variance"), 1)[0]
            heap.set_fields(POLICY, temperature=exploration * (variance or 1) ** 0.5 + 1e-9)
        width = max(0, 1 - latest.mean / _SHAPED_WIN_RATE)
        if latest.mean > RARE_WIN_RATE:
            width *= max(0, 1 - progress / _SHAPED_FRACTION)
        heap.set_fields(REWARDS, margin_width=float(width if self._can_shape else 0))
