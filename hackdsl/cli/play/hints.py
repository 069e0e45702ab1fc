"""Build and print hints from the perspective of the player to move."""

from collections.abc import Sequence
from fractions import Fraction

from hackdsl import Game
from hackdsl.cli.bars import render_bar
from hackdsl.cli.formatting import NO_OBJECTIVE_MESSAGE, JsonObject
from hackdsl.cli.layout import echo_columns, echo_paragraph
from hackdsl.cli.output import StyledText, TextSegment
from hackdsl.cli.progress import show_progress
from hackdsl.diagnostics import format_list
from hackdsl.util.bounded_values import BoundedValue, Qualifier
from hackdsl.util.percentages import format_percent

_MAX_HINTS_SHOWN = 12
_MAX_RATIO_DENOMINATOR = 12  # The largest N that is printed as "2 times in N".


def build_hint_event(
    game: Game, goal: Sequence[str] | None, budget: int | None, seat: str | None
) -> JsonObject:
    with show_progress("Thinking") as progress:
        hints = game.hint(seat, goal=goal, budget=budget, progress=progress)
    sides = game.describe()["seats"]
    mover = seat if seat in sides else game.to_move
    return {
        "event": "hint",
        "seat": mover,
        "goal": list(game.ruleset.goal(game.scene, goal)),
        "opposed": sides[mover] != next(iter(sides.values())),
        "hints": [hint.to_json() for hint in hints],
    }


def echo_hints(event: JsonObject) -> None:
    hints, is_opposed = event["hints"], event["opposed"]
    has_score, has_probability = "score" in hints[0], bool(event["goal"])
    if not (has_score or has_probability):
        echo_paragraph(NO_OBJECTIVE_MESSAGE, "warn")
        return
    goal = "preventing " * is_opposed + format_list(event["goal"])
    metric_names = [f"the mean score{' (lower is better)' * is_opposed}"] * has_score
    metric_names += [f"the chance of {goal}"] * has_probability
    metrics_text = " and ".join(metric_names)
    is_found_play = "interval" in hints[0]
    continuation = "keeps to the play that was found" if is_found_play else "plays well"
    echo_paragraph(f"T{metrics_text[1:]}, if {event['seat']} {continuation} from there:", "faint")
    # Found play that never wins cannot tell the moves apart.
    if is_found_play and not has_score and all(hint["win"] == "0" for hint in hints):
        echo_paragraph("Unknown, as no way to win was found after any move.", "warn")
        return

    def get_sort_key(hint: JsonObject) -> tuple[object, ...]:
        values = [_parse_fraction(hint.get(name, "0")) for name in ("score", "win")]
        return not hint["best"], [value if is_opposed else -value for value in values]

    rows: list[list[TextSegment]] = []
    for hint in sorted(hints, key=get_sort_key)[:_MAX_HINTS_SHOWN]:
        probability = _get_win_probability(hint, is_opposed)
        row: list[TextSegment] = [StyledText(hint["move"], "good" if hint["best"] else "plain")]
        if has_score:
            row.append(str(BoundedValue(_parse_fraction(hint["score"]), False, hint["exact"])))
        remarks = _build_remarks(hint)
        if has_probability:
            row += [str(probability), render_bar(probability.number)]
            range_suffix = f": {probability.detail}" * (probability.bounds != (0, 1))
            remarks += [f"an estimate{range_suffix}"] * (not probability.is_precise)
        rows.append([*row, StyledText("; ".join(remarks), "faint")])
    echo_columns(rows, right_aligned=range(1, 1 + len(metric_names)))
    if len(hints) > _MAX_HINTS_SHOWN:
        echo_paragraph(f"  and {len(hints) - _MAX_HINTS_SHOWN} more, none of them better", "faint")


def _parse_fraction(text: str) -> Fraction:
    from gmpy2 import mpq  # Python's `int` limits the digit count that it parses.

    return Fraction(*map(int, mpq(text).as_integer_ratio()))


def _get_win_probability(hint: JsonObject, is_opposed: bool) -> BoundedValue:
    numbers = map(_parse_fraction, [hint["win"], *(hint.get("interval") or hint.get("bounds", ()))])
    probability, *bounds = (1 - number if is_opposed else number for number in numbers)
    value_range = (min(bounds), max(bounds)) if bounds else None
    if "interval" not in hint:
        return BoundedValue(probability, True, hint["exact"], value_range)
    # The bounds exclude 0 only where found play's figure is a lower bound on best play's.
    is_lower_bound = not is_opposed and hint["bounds"][0] != "0"
    qualifier: Qualifier | None = "at least" if is_lower_bound else None
    return BoundedValue(probability, True, False, None, value_range, qualifier)


def _build_remarks(hint: JsonObject) -> list[str]:
    move_probability = _parse_fraction(hint.get("share", "1"))
    if not 0 < move_probability < 1:
        remarks = ["best found" if "interval" in hint else "best"] * hint["best"]
    elif move_probability.denominator <= _MAX_RATIO_DENOMINATOR:
        frequency_text = (
            f"{move_probability.numerator} time{'s' * (move_probability.numerator > 1)}"
        )
        remarks = [f"play it {frequency_text} in {move_probability.denominator}, at random"]
    else:
        remarks = [f"play it {format_percent(move_probability, 0)} of the time, at random"]
    return remarks + [f"ends in {hint['outcome']}"] * bool(hint["outcome"])
