"""Search for the best strategy within an amount of work: survey, race rules, train, race again."""

from math import sqrt

from hackdsl.diagnostics import BudgetError
from hackdsl.solver.learning.environment import Environment, Sample
from hackdsl.solver.learning.program import Rule, Strategy
from hackdsl.solver.learning.racing import race_strategies
from hackdsl.solver.learning.training import ACTOR_CRITIC, AFTERSTATE_VALUES, RARE_WIN_RATE, Trainer
from hackdsl.solver.results import Z_95

# Fractions of the work.
_SURVEY, _MAX_RULE_RACE, _FINAL_RACE, _PARTIAL_MEASUREMENT = 0.01, 0.15, 0.03, 0.27
_PILOT, _SECOND_RUN, _EVALUATION, _OPPOSED_RUN = 0.02, 0.06, 0.005, 0.4
FULL_MEASUREMENT = 0.45  # Measuring takes up to this, if that reaches half a point.
_SURVEY_GAMES, _RULE_GAMES, _EVALUATION_GAMES, _FINAL_GAMES = 1_000, 3_200, 6_400, 25_600
_MIN_GAMES = 30  # If the measurement cannot pay for this many, the search is refused.
_SURVEY_STEPS, _MIN_STEPS, _STEPS_PER_USUAL_STEP = 50_000, 1_000, 20
# In deviations of the payoff. If a model has no such gain over the best rule after
# `_MIN_TRAINING_GAMES`, the game has little to learn, and training stops.
_MIN_GAIN, _MIN_TRAINING_GAMES = 0.2, 25_000
_MAX_GAMES_PER_UNIT = 0.03  # The long run is limited to this many games for each unit of work.
_MIN_PILOT_GAMES = 10  # With fewer, a model would learn nothing and cost too much to measure.
# In standard errors: of a guide over random play, of afterstate values over the actor-critic, and
# of a model over its guide.
_MIN_GUIDE_LEAD, _MIN_PILOT_LEAD, _MIN_MODEL_LEAD = 3.0, 2.5, 1.5
_HALF_WIDTH, _MIN_VARIANCE = 0.005, 0.065
_SEED = 3


def count_required_games(variance: float) -> int:
    """Return how many games give a probability with this `variance` to half a point."""
    return int(1.01 * max(_MIN_VARIANCE, variance) * (Z_95 / _HALF_WIDTH) ** 2)


class StrategySearch:
    """`strategy` is the best so far, and `sample` some of its games, even after Ctrl-C."""

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.strategy, self.sample = Strategy(), Sample()

    def find_strategy(self, work: int, is_measured: bool) -> None:
        """If `is_measured`, leave enough of `work` to measure the strategy."""
        environment = self.environment
        self._work, self._is_measured = work, is_measured
        self._end = environment.budget.used + work
        self.sample = baseline = self._survey_game()
        if baseline.decision_count == 0:
            return
        guide = self._race_rules(baseline)
        models = self._train_models(baseline, guide)
        rules = [rule for rule in environment.rules if rule.tactics or rule == guide]
        candidates = [
            *models,
            *(model._replace(rule=rule) for model in models[:1] for rule in rules),
        ]
        min_lead = 0.0
        if guide.address and not environment.is_opposed:
            candidates, min_lead = [Strategy(rule=guide), *candidates], _MIN_MODEL_LEAD
        if len(candidates) > 1:
            self._race(candidates, _FINAL_RACE, _FINAL_GAMES, min_lead)

    def _survey_game(self) -> Sample:
        program, work = self.environment.program, _SURVEY * self._work
        program.max_steps = _SURVEY_STEPS
        sample = self.environment.sample_games(Strategy(), _SEED, range(_SURVEY_GAMES), work)
        usual_steps = sample.step_count // max(1, sample.game_count - sample.unending_count)
        program.max_steps = _MIN_STEPS + _STEPS_PER_USUAL_STEP * usual_steps
        if sample.unending_count:
            sample = self.environment.sample_games(Strategy(), _SEED, range(_SURVEY_GAMES), work)
        if sample.work_per_game * _MIN_GAMES > _PARTIAL_MEASUREMENT * self._work:
            message = "even a few games are more work than the budget allows for finding play"
            raise BudgetError("limit", message, hint="raise the budget")
        return sample

    def _race(
        self, strategies: list[Strategy], fraction: float, max_games: int, min_lead: float = 0
    ) -> None:
        self.strategy, self.sample = race_strategies(
            self.environment, strategies, fraction * self._work, max_games, min_lead
        )

    def _race_rules(self, baseline: Sample) -> Rule:
        """Return the rule that training should start from."""
        strategies = [Strategy(rule=rule) for rule in self.environment.rules]
        cost = 600 * len(strategies) * baseline.work_per_game / self._work
        is_affordable = baseline.game_count == _SURVEY_GAMES
        self._race(strategies, min(cost, 0.03 if is_affordable else _MAX_RULE_RACE), _RULE_GAMES)
        if self.sample.compute_lead(baseline) > _MIN_GUIDE_LEAD:
            return self.strategy.rule
        # Tactics may pay only with other good moves, as a signal does once it is understood.
        return next((rule for rule in self.environment.rules if rule.tactics), Rule())

    def _train_models(self, baseline: Sample, guide: Rule) -> list[Strategy]:
        """Return a strategy for each model that is worth racing, the best first."""
        environment, work = self.environment, self._work
        if environment.is_opposed:
            # Payoffs in self-play cannot compare two models, nor show convergence.
            trainer = Trainer(environment, ACTOR_CRITIC, baseline, guide)
            self.strategy = Strategy(trainer.model, is_greedy=not environment.is_mixed)
            trainer.train_model(_PILOT * work)
            work_per_game = _PILOT * work / trainer.game_count
            max_fraction = min(_OPPOSED_RUN - _PILOT, _MAX_GAMES_PER_UNIT * work_per_game)
            trainer.train_model(max_fraction * work)
            return self._list_variants()
        # An afterstate is found by running the rules, which could disclose a secret.
        has_secrets = environment.visibility.has_secrets
        rule_mean, pilots = max(baseline.mean, self.sample.mean), []
        for settings in [ACTOR_CRITIC] if has_secrets else [ACTOR_CRITIC, AFTERSTATE_VALUES]:
            trainer = Trainer(environment, settings, baseline, guide)
            trainer.train_model(_PILOT * work)
            if trainer.game_count < _MIN_PILOT_GAMES and guide.address:
                return []
            pilots.append((trainer, self._evaluate_model(trainer)))
        # The actor-critic gains more from long training, so only a clear lead outweighs it.
        trainer, self.sample = pilots[pilots[-1][1].compute_lead(pilots[0][1]) > _MIN_PILOT_LEAD]
        self.strategy = Strategy(trainer.model)
        work_per_game = _PILOT * work / trainer.game_count
        second_work = max(_MIN_TRAINING_GAMES * work_per_game, _SECOND_RUN * work)
        # Two runs of a similar length teach less than one that is as long as both.
        is_brief = second_work < self._get_spare_work() / 3
        if is_brief and not self._has_more_to_learn(rule_mean):
            trainer.train_model(second_work)
            self.sample = self._evaluate_model(trainer)
        if not is_brief or self._has_more_to_learn(rule_mean):
            max_work = max(_MAX_GAMES_PER_UNIT * work * work_per_game, second_work)
            trainer.train_model(min(max_work, self._get_spare_work()))
        return self._list_variants()

    def _evaluate_model(self, trainer: Trainer) -> Sample:
        games, work = range(_EVALUATION_GAMES), _EVALUATION * self._work
        return self.environment.sample_games(Strategy(trainer.model), _SEED, games, work)

    def _has_more_to_learn(self, rule_mean: float) -> bool:
        sample = self.sample
        if self.environment.criterion.outcomes is not None and sample.mean == 1:
            return False
        # While wins are rare, shaping makes progress that the payoff does not show.
        is_shaping = self.environment.margin is not None and sample.mean < RARE_WIN_RATE
        min_gain = (_MIN_GAIN + 1 / sqrt(sample.game_count)) * sample.deviation
        return is_shaping or sample.mean - rule_mean > min_gain

    def _get_spare_work(self) -> float:
        variance = 0 if self.environment.criterion.outcomes is None else 1 / 4
        measurement = count_required_games(variance) * self.sample.work_per_game * 1.1
        if measurement > FULL_MEASUREMENT * self._work:
            measurement = _PARTIAL_MEASUREMENT * self._work
        reserve = measurement if self._is_measured else 0
        spare_work = self._end - self.environment.budget.used - reserve
        return max(1, spare_work - (_FINAL_RACE + 0.02) * self._work)

    def _list_variants(self) -> list[Strategy]:
        """Greedy play may loop for ever, and then drawing the moves is worth a try."""
        strategy = self.strategy
        self.sample = self.environment.sample_games(
            strategy, _SEED, range(_SURVEY_GAMES), _SURVEY * self._work / 2
        )
        may_loop = strategy.is_greedy and self.sample.unending_count
        return [strategy, strategy._replace(is_greedy=False)] if may_loop else [strategy]
