"""Decide what inexact figures show about best play. Every front-end prints the result."""

from hackdsl.solver.results import TRIVIAL_BOUNDS, Odds
from hackdsl.util.bounded_values import BoundedValue, Qualifier


def add_qualifiers(odds: Odds, primary_name: str, is_attainable: bool, score_sign: int) -> Odds:
    """Return `odds` with its `qualifiers`.

    `primary_name` is "win" or "score". `is_attainable` says that best play could always copy the
    measured play, and do as well on that criterion. `score_sign` is -1 if the score is minimised.
    """
    qualifiers: dict[str, Qualifier] = {}
    values = odds.get_values()
    for name in ["win"] * bool(odds.goal) + ["score"] * (odds.score is not None):
        value, bounds, is_probability = values[name], odds.bounds.get(name), name == "win"
        if BoundedValue(value, is_probability, odds.exact, bounds).is_precise:
            continue
        if odds.play == "best" and name in odds.intervals:
            continue
        if is_probability and not value and (odds.play != "best" or bounds == TRIVIAL_BOUNDS):
            qualifiers[name] = "unknown"
        elif odds.play != "best":
            if name == primary_name and is_attainable:
                qualifiers[name] = "at least" if is_probability or score_sign > 0 else "at most"
        elif bounds and value in bounds:
            qualifiers[name] = "at least" if value == bounds[0] else "at most"
    return odds._replace(qualifiers=qualifiers)
