"""Format a game's values, events and moves as text."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from hackdsl.cli.output import StyledText, TextSegment

if TYPE_CHECKING:
    from hackdsl import Ruleset

JsonObject: TypeAlias = dict[str, Any]

NO_OBJECTIVE_MESSAGE = "Nothing to play for: no outcome has `win: true`, and there is no `score`."

_MAX_FACES_SHOWN = 100
_MAX_OPTIONS_SHOWN = 30


def get_display_title(ruleset: "Ruleset") -> str:
    return ruleset.title or Path(ruleset.name).name


def format_label(name: str, title: str | None) -> str:
    return title or name.replace("_", " ")


def format_directory_heading(directory: str) -> str:
    """Return the heading for the shipped rulesets in `directory`."""
    return directory.capitalize() or "Systems"


def format_json_value(value: object) -> str:
    if isinstance(value, Mapping):
        return (
            ", ".join(
                f"{name} {format_json_value(field_value)}" for name, field_value in value.items()
            )
            or "blank"
        )
    if isinstance(value, list):
        return ", ".join(map(format_json_value, value))
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def format_event(event: JsonObject) -> list[TextSegment]:
    """Return the text segments of one game event."""
    match event:
        case {"event": "roll"}:
            return _format_roll_event(event)
        case {"event": "draw", "item": item}:
            return [StyledText("  drawn: ", "faint"), StyledText(format_json_value(item), "strong")]
        case {"event": "move", "seat": seat, "move": move}:
            result = f" = {format_json_value(event['value'])}" if "value" in event else ""
            return [
                StyledText(f"{event.get('for', seat)}: ", "accent"),
                move,
                StyledText(result, "strong"),
            ]
        case {"event": "choice", "seat": seat, "move": move}:
            return [StyledText(f"{seat} has chosen, unseen: {move}", "faint")]
        case {"event": "ruling", "set": name, "text": text}:
            return [StyledText(f"The GM rules that {name} is {text}.", "warn")]
        case {"event": "ruling", "go": target}:
            return [StyledText(f"The GM moves play to {target}.", "warn")]
        case {"event": "ruling", "roster": roster, "row": row, "change": change}:
            actions = {
                "add": f"adds {row} to {roster}",
                "remove": f"removes {row} from {roster}",
                "set": f"rules that {row}'s {event.get('column')} is {event.get('text')}",
            }
            return [StyledText(f"The GM {actions[change]}.", "warn")]
        case {"event": "player_note", "seat": seat, "text": text}:
            return [StyledText(f"{seat} notes{' privately' * ('to' in event)}: ", "accent"), text]
        case {"event": "undo"}:
            return [StyledText("That is taken back.", "warn")]
        case {"event": "outcome", "outcome": outcome, "win": win}:
            label = f"Outcome: {event.get('title', outcome)}"
            if "score" in event:
                return [StyledText(f"{label}. Score: {event['score']}", "strong")]
            return [StyledText(label, "good" if win else "bad")]
    return [event["text"]]


def _format_roll_event(event: JsonObject) -> list[TextSegment]:
    label = ", ".join(filter(None, [event.get("for"), event.get("title"), event["dice"]]))
    if "seat" in event:
        label = f"{event['seat']} rolls {label}{' privately' * ('to' in event)}"
    segments: list[TextSegment] = [StyledText(f"  {label}:", "faint")]
    faces, dropped = event["faces"], set(event.get("dropped", ()))
    for index, face in enumerate(faces[:_MAX_FACES_SHOWN]):
        segments.append(
            StyledText(f" ({face})", "faint")
            if index in dropped
            else StyledText(f" [{face}]", "accent")
        )
    if len(faces) > _MAX_FACES_SHOWN:
        segments.append(f" and {len(faces) - _MAX_FACES_SHOWN} more")
    if "symbols" in event:
        result = ", ".join(f"{count} {name}" for name, count in event["symbols"].items()) or "blank"
    elif "read" in event:
        result = ", ".join(event["read"])
    elif faces == [event["total"]]:
        return segments
    else:
        total = f" {'total' if 'seat' in event else 'sum'} {event['total']}"
        return [*segments, StyledText(total, "faint")]
    return [*segments, " → ", StyledText(result, "strong")] if result else segments


def format_move_usage(move: JsonObject) -> str:
    """Return the usage string of `move`, such as `guess <1-4>`."""
    return " ".join([move["name"], *(f"<{_format_arg_usage(arg)}>" for arg in move["args"])])


def _format_arg_usage(arg: JsonObject) -> str:
    if "text" in arg:
        return f"{arg['name']}: any text"
    if "formula" in arg:
        return f"a calculation from {format_json_value(arg['formula'])}"
    if "some_of" in arg:
        minimum, maximum = arg["count"]
        count = f"{minimum} to {maximum}" if minimum < maximum else minimum
        is_unconstrained = (minimum, maximum) == (0, len(arg["some_of"]))
        choices = (
            f"{'any' if is_unconstrained else count} of {_join_truncated(arg['some_of'], ', ')}"
        )
        choices += "; or none" * (minimum == 0)
    elif "range" in arg:
        choices = "{}..{}".format(*arg["range"])
    else:
        choices = _join_truncated(arg["options"], "|")
    default = f", or else {arg['default']}" if "default" in arg else ""
    return f"{arg['name']}: {choices}{default}"


def _join_truncated(options: list[str], separator: str) -> str:
    return separator.join(
        options[:_MAX_OPTIONS_SHOWN] + ["…"] * (len(options) > _MAX_OPTIONS_SHOWN)
    )
