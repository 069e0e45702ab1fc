"""What every method gives: values with their bounds, and a policy."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from typing import ClassVar, NamedTuple

from hackdsl.runtime.host import Frame
from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.sampled_odds import build_measure_spread
from hackdsl.solver.explore.choices import WeightedStates
from hackdsl.solver.explore.enumerating_machine import Observations
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import Hint, Odds, Spread, UnsupportedProblemError

_MEASURED_GAMES = 200_000


class Position(NamedTuple):
    """A seat's choice in a game in progress. Its functions are called only if they are needed."""

    seat: str
    frame: Frame  # It may hold secrets, which no method may use.
    block_index: int
    get_belief: Callable[[], WeightedStates]
    get_observations: Callable[[], Observations]
    get_equilibrium_hints: Callable[[], list[Hint]]


class Policy(ABC):
    """A way to play one setup: random play, tactics, best play or learned play."""

    batch_size: int  # Calls must split the games at multiples of this, for repeatable counts.

    @property
    @abstractmethod
    def was_queried(self) -> bool:
        """Whether any game had a choice that neither the tactics nor the rules settled."""

    @abstractmethod
    def play_games(self, seed: int, games: range) -> Counter[Terminal]:
        """Play the games with these indexes. The result depends on nothing else."""


class Solution(ABC):
    """One method's answers to a problem, which it solves as far as each query needs.

    A query raises `StateLimitError` or `LimitError` if the game is too large for the method, and
    `UnsupportedProblemError` if the method cannot answer just that query. A `setup` argument is
    the problem's own, perhaps with a measure.
    """

    is_solved: ClassVar[bool] = True  # False if its figures only estimate best play.

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @abstractmethod
    def compute_odds(self, setup: Setup) -> Odds:
        """Return the odds from the start. `Odds.of` is set only if it comes at no extra cost."""

    def compute_spread(self, setup: Setup, odds: Odds) -> Spread:
        """Return the distribution of the measure of `setup`, under the play that gave `odds`."""
        policy = self.create_policy(setup, _MEASURED_GAMES)
        spread = build_measure_spread(policy.play_games(0, range(_MEASURED_GAMES)))
        spread.method = f"too many cases to list, so from {_MEASURED_GAMES:,} games"
        spread.tied = policy.was_queried and self.is_tie_dependent(setup)
        return spread

    def is_tie_dependent(self, setup: Setup) -> bool:
        """Return whether a move as good as the one played would change the measure."""
        return not (self.problem.objective.goal or setup.plan.score)

    def compute_hints(self, position: Position) -> list[Hint]:
        raise UnsupportedProblemError

    def compute_move_probabilities(self, position: Position) -> dict[str, float]:
        """Return how often a bot makes each move."""
        hints = self.compute_hints(position)
        is_mixed = any(hint.share for hint in hints)
        return {hint.move: float(hint.share or 0 if is_mixed else hint.best) for hint in hints}

    def create_policy(
        self, setup: Setup, game_count: int, mistake_probability: float = 0
    ) -> Policy:
        """Return this play for `setup`. `game_count` decides whether to compile it."""
        raise UnsupportedProblemError

    def refine_estimate(self, setup: Setup, estimate: Odds) -> Odds:
        """Add to another method's `estimate` what this one proved before it gave up."""
        return estimate

    def release_memory(self) -> None:  # noqa: B027
        """Free what was explored. Only `refine_estimate` is called afterwards."""
