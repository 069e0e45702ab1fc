"""Format events, views and results as plain lines, and pack lines into Discord messages."""

import re
from collections.abc import Iterable
from fractions import Fraction

from hackdsl import GameEvent, MoveView, Odds, Spread, View
from hackdsl.analysis.metrics import get_odds_metric, get_spread_metric
from hackdsl.util.bounded_values import BoundedValue
from hackdsl.util.percentages import format_percent

_MAX_MESSAGE_LENGTH = 2000
# Escaping at most doubles a line's length, as does counting it in UTF-16 code units.
_MAX_LINE_LENGTH = _MAX_MESSAGE_LENGTH // 2 - 1
_MAX_MESSAGE_COUNT = 5
_MAX_OUTCOME_COUNT = 40
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def build_messages(lines: Iterable[str]) -> list[str]:
    """Escape `lines`, and join them into messages. If there are too many, the last are kept."""
    messages: list[str] = []
    for line in "\n".join(lines).splitlines():
        for start in range(0, len(line), _MAX_LINE_LENGTH):
            # discord.py's `escape_markdown` leaves channel, emoji and timestamp markup intact.
            text = _PUNCTUATION.sub(r"\\\g<0>", line[start : start + _MAX_LINE_LENGTH])
            if messages and _count_code_units(messages[-1] + text) < _MAX_MESSAGE_LENGTH:
                messages[-1] += f"\n{text}"
            else:
                messages.append(text)
    return messages[-_MAX_MESSAGE_COUNT:]


def _count_code_units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def format_event(event: GameEvent) -> str:
    match event["event"]:
        case "say":
            return event["text"]
        case "roll":
            label = f"{event['title']} ({event['dice']})" if "title" in event else event["dice"]
            dropped = event.get("dropped", [])
            faces = ", ".join(
                f"{face} (dropped)" if index in dropped else str(face)
                for index, face in enumerate(event["faces"])
            )
            return f"{label}: {faces}" + (f" = {event['total']}" if "total" in event else "")
        case "draw":
            return f"Drawn: {event['item']}"
        case "move" | "choice":
            return f"{event.get('for', event['seat'])}: {event['move']}"
        case "outcome":
            return f"The end: {event.get('title', event['outcome'])}"
    return ""  # The bot has no commands for rulings, notes or undo.


def format_view(view: View) -> list[str]:
    lines = [
        f"{var.get('title', name)}: {var['text']}"
        for name, var in view["vars"].items()
        if var.get("show", True) and var["value"] is not None
    ]
    if "score" in view:
        lines.append(f"Score: {view['score']}")
    if view["to_move"]:
        seats = ", ".join(view.get("waiting") or [view["to_move"]])
        lines.append(f"To move: {seats}" + (f" ({view['acting']})" if "acting" in view else ""))
    return [*lines, *filter(None, [view["ask"]]), *map(_format_move, view["moves"])]


def _format_move(move: MoveView) -> str:
    words = ["/move", move["name"]]
    for arg in move["args"]:
        operands = f" from {', '.join(map(str, arg['formula']))}" if "formula" in arg else ""
        words.append(f"<{arg['name']}{operands}>")
    return " ".join(words) + (f": {move['help']}" if move["help"] else "")


def _format_metric(metric: BoundedValue) -> str:
    return f"{metric} ({metric.detail})" if metric.detail else str(metric)


def format_odds(odds: Odds) -> list[str]:
    lines = [f"Odds under {odds.play} play"]
    for name, value in odds.get_values().items():
        metric = get_odds_metric(odds, name, value, is_probability=name != "score")
        lines.append(f"{name}: {_format_metric(metric)}")
    return lines + ([f"Not exact: {odds.method}"] if odds.method else [])


def format_spread(spread: Spread) -> list[str]:
    mean = None if spread.mean is None else get_spread_metric(spread)
    lines = [] if mean is None else [f"Mean: {_format_metric(mean)}"]
    if len(spread.outcomes) <= _MAX_OUTCOME_COUNT:
        lines += [
            f"{value}: {format_percent(Fraction(probability))}"
            for value, probability in spread.to_json()["outcomes"].items()
        ]
    else:
        lines.append(f"{len(spread.outcomes)} different results")
    return lines + ([f"Not exact: {spread.method}"] if spread.method else [])
