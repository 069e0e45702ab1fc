"""The types of the JSON data that front-ends receive: views and events."""

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

JsonNumber: TypeAlias = int | str  # A fraction is a string such as "7/2".


class VarView(TypedDict):
    value: Any
    text: str
    title: NotRequired[str]
    secret: NotRequired[bool]
    show: NotRequired[bool]
    effect: NotRequired[bool]
    range: NotRequired[list[JsonNumber]]
    ranges: NotRequired[dict[str, list[JsonNumber]]]


class ArgView(TypedDict):
    name: str
    range: NotRequired[list[int]]
    options: NotRequired[list[str]]
    some_of: NotRequired[list[str]]
    count: NotRequired[list[int]]
    formula: NotRequired[list[JsonNumber]]
    text: NotRequired[str]  # For free text, the prompt.
    default: NotRequired[str]


class MoveView(TypedDict):
    name: str
    help: str | None
    args: list[ArgView]
    title: NotRequired[str]


# `for` is a keyword, so these use the functional syntax.
_Subject = TypedDict("_Subject", {"for": str})
_OptionalSubject = TypedDict("_OptionalSubject", {"for": str}, total=False)


class RollRequestView(_Subject):
    dice: str
    title: str | None
    accepts_total: bool
    seat: str
    hidden: bool
    die: str
    count: int
    modifier: JsonNumber
    rolled: list[JsonNumber]
    range: NotRequired[list[int]]
    faces: NotRequired[list[JsonNumber]]


class TrackerEntry(TypedDict):
    name: str
    fallen: bool


class View(TypedDict):
    seat: str | None
    inputs: dict[str, Any]
    vars: dict[str, VarView]
    to_move: str | None
    ask: str | None
    moves: list[MoveView]
    outcome: str | None
    win: bool | None
    waiting: NotRequired[list[str]]
    score: NotRequired[JsonNumber]
    legal_moves: NotRequired[list[str]]
    roll_request: NotRequired[RollRequestView]
    acting: NotRequired[str]
    tracker: NotRequired[list[TrackerEntry]]


class _BaseEvent(TypedDict):
    to: NotRequired[list[str]]  # The seats that may see it. If absent, everyone may.


class SayEvent(_BaseEvent):
    event: Literal["say"]
    text: str


class RollEvent(_BaseEvent, _OptionalSubject):
    event: Literal["roll"]
    dice: str
    faces: list[JsonNumber]
    title: NotRequired[str]
    dropped: NotRequired[list[int]]
    total: NotRequired[JsonNumber]
    symbols: NotRequired[dict[str, int]]
    read: NotRequired[list[str]]
    seat: NotRequired[str]  # Only for a free roll.


class DrawEvent(_BaseEvent):
    event: Literal["draw"]
    item: Any


class MoveEvent(_BaseEvent, _OptionalSubject):
    event: Literal["move", "choice"]
    seat: str
    move: str
    title: NotRequired[str]
    value: NotRequired[JsonNumber | None]


class RulingEvent(_BaseEvent):
    event: Literal["ruling"]
    set: NotRequired[str]
    value: NotRequired[Any]
    text: NotRequired[str]
    go: NotRequired[str]
    title: NotRequired[str]
    roster: NotRequired[str]
    row: NotRequired[str]
    change: NotRequired[Literal["add", "remove", "set"]]
    column: NotRequired[str]


class PlayerNoteEvent(_BaseEvent):
    event: Literal["player_note"]
    seat: str
    text: str


class UndoEvent(_BaseEvent):
    event: Literal["undo"]


class OutcomeEvent(_BaseEvent):
    event: Literal["outcome"]
    outcome: str
    win: bool
    title: NotRequired[str]


GameEvent: TypeAlias = (
    SayEvent
    | RollEvent
    | DrawEvent
    | MoveEvent
    | RulingEvent
    | PlayerNoteEvent
    | UndoEvent
    | OutcomeEvent
)
