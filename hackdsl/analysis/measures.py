"""Measure several values at the end of a game."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from hackdsl import limits
from hackdsl.solver.results import Interrupted, Odds, Tally

Result = TypeVar("Result", Odds, Tally)


def collect_measures(
    expressions: str | Sequence[str] | None, solve: Callable[[str | None], Result]
) -> Result:
    """Call `solve` for each expression, as a joint distribution would multiply the states."""
    texts = list(
        dict.fromkeys([expressions] if isinstance(expressions, str) else expressions or ())
    )
    if not texts:
        return solve(None)
    limits.MEASURES.check(len(texts))
    results: dict[str, Result] = {}
    for text in texts:
        try:
            results[text] = solve(text)
        except Interrupted as interrupt:
            spread = interrupt.odds.of
            raise Interrupted(
                interrupt.odds._replace(measures={text: spread} if spread else {})
            ) from None
    measures = {text: result.of for text, result in results.items() if result.of}
    return results[texts[0]]._replace(measures=measures)
