"""Roll an expression, or compute its distribution."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random, random
from typing import TYPE_CHECKING, Any

from hackdsl import limits
from hackdsl.api.arguments import (
    Faces,
    Progress,
    Settings,
    convert_settings,
    parse_scripted_faces,
    resolve_seed,
)
from hackdsl.check.document import check_measure
from hackdsl.diagnostics import InputError, Source
from hackdsl.engine.dice_source import DiceSource
from hackdsl.engine.events import GameHost
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS, convert_evaluation_error
from hackdsl.limits import Budget
from hackdsl.model.definitions import Rules
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.sampling import SamplingCompiler, SamplingHost
from hackdsl.runtime.setup import apply_settings
from hackdsl.runtime.standalone_expr import build_standalone_term
from hackdsl.values import Bag, Record, Value, format_value, to_json

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from hackdsl.solver.results import Spread


class Roll:
    __slots__ = ("_value", "events", "total")

    def __init__(self, value: Value, events: Sequence[dict[str, Any]] = ()) -> None:
        self._value = value
        # A number, boolean or string; a list; or a dict of symbols or fields.
        self.total: Any = _to_builtin(value) if isinstance(value, tuple) else value
        self.events = events  # The roll events with their faces, if requested.

    def __str__(self) -> str:
        return format_value(self._value)

    def __repr__(self) -> str:
        return f"Roll({self.total!r})"

    def to_json(self) -> dict[str, Any]:
        return {"total": to_json(self._value), "text": str(self), "rolls": list(self.events)}


def _to_builtin(value: Value) -> Any:
    if isinstance(value, Bag):
        return dict(value)
    if isinstance(value, Record):
        return {name: _to_builtin(field) for name, field in value.to_dict().items()}
    return list(map(_to_builtin, value)) if isinstance(value, tuple) else value


class Expression:
    """An expression that is checked once, and can be rolled or solved repeatedly."""

    def __init__(
        self, text: str, rules: Rules | None = None, settings: Settings | None = None
    ) -> None:
        limits.LENGTH.check(len(text))
        plan = check_measure(Source("<expression>", text), rules)
        self._setup = apply_settings(plan, convert_settings(settings))
        self._term = build_standalone_term(self._setup)
        self._sampler: Callable[[], Value] | None = None

    def roll(
        self, *, seed: int | None = None, faces: Faces | None = None, show_dice: bool = False
    ) -> Roll:
        if seed is None and faces is None and not show_dice:
            self._sampler = self._sampler or self.compile_sampler(random)
            return Roll(self._sampler())
        host = GameHost(DiceSource(resolve_seed(seed), script := parse_scripted_faces(faces)))
        try:
            value = Compiler().compile_term(self._term)(self._setup.make_frame(host))
        except EVALUATION_ERRORS as error:
            raise convert_evaluation_error(self._term.span, error) from None
        if unused_faces := script[host.source.turn_scripted_count :]:
            raise InputError(
                "bad-face", "no die is rolled for this face", unused_faces[0].span, "take it out"
            )
        return Roll(value, [event.fields for event in host.events])

    def compile_sampler(self, random_source: Callable[[], float]) -> Callable[[], Value]:
        code, span = SamplingCompiler(random_source).compile_term(self._term), self._term.span
        host = SamplingHost(random_source)
        initial_frame = self._setup.make_frame(host)

        def sample() -> Value:
            host.work = 0
            try:
                # Copy the frame, so that threads can roll concurrently.
                return code(initial_frame.copy())
            except EVALUATION_ERRORS as error:
                raise convert_evaluation_error(span, error) from None

        return sample

    def rolls(self, times: int, *, seed: int | None = None) -> "NDArray[Any]":
        import numpy as np

        from hackdsl.runtime.batch_rolls import evaluate_batch

        limits.BATCH.check(times)
        seed = abs(resolve_seed(seed))
        results = evaluate_batch(self._term, times, np.random.default_rng(seed))
        if results is not None:
            return results if np.ndim(results) else np.full(times, results)
        sampler = self.compile_sampler(Random(seed).random)
        totals = [Roll(sampler()).total for _ in range(times)]
        fits_int64 = all(isinstance(total, int) and abs(total) < 2**63 for total in totals)
        return np.array(totals) if fits_int64 else np.fromiter(totals, object, times)

    def odds(self, *, budget: int | None = None, progress: Progress | None = None) -> "Spread":
        from hackdsl.solver.evaluate.distributions import compute_expression_spread

        return compute_expression_spread(self._setup, Budget(budget, progress))


@lru_cache(maxsize=1024)
def _get_cached_sampler(text: str) -> Callable[[], Value]:
    return Expression(text).compile_sampler(random)


def roll(
    text: str, *, seed: int | None = None, faces: Faces | None = None, show_dice: bool = False
) -> Roll:
    """Roll an expression such as `4d6kh3 + 2`."""
    if seed is None and faces is None and not show_dice:
        return Roll(_get_cached_sampler(text)())
    return Expression(text).roll(seed=seed, faces=faces, show_dice=show_dice)


def rolls(text: str, times: int, *, seed: int | None = None) -> "NDArray[Any]":
    """Roll an expression `times` times, and return an array of the totals."""
    return Expression(text).rolls(times, seed=seed)


def odds(text: str, *, budget: int | None = None, progress: Progress | None = None) -> "Spread":
    """Return the distribution of an expression."""
    return Expression(text).odds(budget=budget, progress=progress)
