"""Request and response schemas. Class and field names appear in the OpenAPI document."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, NotRequired

from pydantic import BaseModel, ConfigDict, Field, with_config
from typing_extensions import TypeAliasType, TypedDict

from hackdsl import limits
from hackdsl.web.service import manual

Text = Annotated[str, Field(max_length=limits.MOVE_LENGTH.maximum)]
RulesText = Annotated[str, Field(max_length=limits.REQUEST_BYTES.maximum)]
Scalar = bool | int | Annotated[float, Field(allow_inf_nan=False)] | Text | None
if TYPE_CHECKING:
    Value = object
else:
    Value = TypeAliasType("Value", "Scalar | list[Value] | dict[Text, Value]")
Probability = Annotated[
    str, Field(description="A fraction, such as `19/24`, or a decimal if not exact.")
]
# Bounded by the largest integer that every JSON parser represents exactly.
Count = Annotated[int, Field(ge=0, le=2**53 - 1)]
Element = manual.Element
_BOT_DESCRIPTION = "`best`, `random` or the name of some tactics."

# Engine output is passed through unchanged, including fields that are not declared here.
_allow_extra_fields = with_config(ConfigDict(extra="allow"))


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Rules(Body):
    ruleset: Text | None = Field(None, description="A name from the list of rulesets.")
    text: RulesText | None = Field(
        None, description="A ruleset to use instead. It may extend `ruleset` and those shipped."
    )
    others: dict[Text, RulesText] = Field(
        {}, description="More rulesets that `text` may extend, by file name."
    )


class Encounter(Rules):
    after: Text | None = Field(
        None, description="The id of the game that this one follows. Its rules are the default."
    )


class Setup(Encounter):
    scene: Text | None = None
    settings: dict[Text, Value] = Field({}, description="Inputs, rosters, and the starts of vars.")
    revision: Text | None = Field(
        None, description="From a description. If the rules have changed since, this gets 409."
    )
    carry: bool = Field(True, description="Whether the values of the game `after` carry.")


class ReportQuestion(Setup):
    goal: list[Text] | None = Field(None, description="The outcomes to play for.")
    maximise: Text | None = Field(None, description="An expression to play for, as the score.")
    minimise: Text | None = Field(None, description="The same, to be kept low.")


class OddsQuestion(ReportQuestion):
    of: Text | None = Field(None, description="An expression whose spread at the end is wanted.")
    tactics: Text | None = Field(None, description="A habit to follow instead of best play.")


class TuningQuestion(Setup):
    vary: dict[Text, Text | list[Scalar] | None] = Field(
        description="Each input's values: a list, text such as `1..5`, or null for all."
    )
    aim: list[Text] = Field(description="As typed after `--aim`, such as `stress=3..5`.")
    tactics: Text | None = Field(None, description="A habit to follow instead of best play.")


class NewGame(Setup):
    seed: int | None = None
    faces: list[int | Text] = Field([], description="Scripts the dice, in rolling order.")
    name: Text = Field("", description="Tells the game from others in the list.")
    bots: dict[Text, Text] = Field({}, description=f"For a seat or side: {_BOT_DESCRIPTION}")
    dice: Literal["ask"] | None = Field(None, description="Stops at each roll for real dice.")
    gm_plays: bool = Field(True, description="If false, the GM's choices take their defaults.")
    hints: bool = Field(False, description="Whether players may ask for hints.")


class Name(Body):
    name: Text


class Draft(Rules):
    text: RulesText


class Cursor(Draft):
    offset: int = Field(ge=0, description="How many characters stand before the cursor.")


class ExampleFix(Draft):
    example: Text = Field(description="The name of an example in `text`.")
    action: Literal["update", "remove"]


class Dice(Body):
    expression: Text = Field(description="As typed after `hackdsl odds`, such as `4d6kh3`.")


class Change(Body):
    defer_bots: bool = Field(False, description="Leaves bots' moves to `POST /table/bot-moves`.")


class Turn(Change):
    seen: Count = Field(description="From the latest state. It makes a repeat play once.")


class Move(Turn):
    move: Text = Field(description="As typed in `hackdsl play`.")


class SetRuling(Turn):
    set: Text = Field(description="A var, or a cell as `ROSTER.ROW.COLUMN`.")
    to: Text = Field(description="The value, as typed after `--set`.")


class GoRuling(Turn):
    go: Text = Field(description="A state or outcome.")


class AddRowRuling(Turn):
    roster: Text
    add_row: Text = Field(description="The new row's name.")
    cells: dict[Text, Scalar] = Field({}, description="`Ogre 2` copies the others from `Ogre`.")


class RemoveRowRuling(Turn):
    roster: Text
    remove_row: Text


class RollAnswer(Turn):
    faces: list[int | Text] | None = Field(None, max_length=limits.DICE.maximum)
    total: int | Text | None = Field(None, description="It includes the request's modifier.")


class Aside(Turn):
    private: bool = Field(False, description="Whether only this seat and the GM see it.")


class Note(Aside):
    note: Text


class FreeRoll(Aside):
    roll: Text = Field(description="Dice, such as `2d6 + 1`.")


class DiceSwitch(Change):
    ask: bool


class Bot(Change):
    seat: Text = Field(description="A seat or a side.")
    bot: Text | None = Field(description=f"Null for a person, or {_BOT_DESCRIPTION}")


class HintSwitch(Body):
    allowed: bool


@_allow_extra_fields
class Fault(TypedDict):
    code: str
    message: str
    severity: Literal["error", "warning", "note"]
    hint: NotRequired[str]
    file: NotRequired[str]
    line: NotRequired[int]
    column: NotRequired[int]


class Failure(BaseModel):
    error: Fault


class Offer(BaseModel):
    name: str
    title: str
    about: str | None
    folder: str | None = Field(description="Among those shipped. Null for the GM's own files.")


@_allow_extra_fields
class Input(TypedDict):
    name: str
    ask: str | None
    kind: str
    default: Any
    options: NotRequired[list[Any]]
    range: NotRequired[list[int | str] | None]
    step: NotRequired[int | str | None]


@_allow_extra_fields
class Scene(TypedDict):
    scene: str
    title: str | None
    about: str | None
    playable: bool
    seats: dict[str, str | None]
    inputs: list[Input]
    rosters: list[dict[str, Any]]
    outcomes: list[dict[str, Any]]
    score: bool
    tactics: list[str]
    subgames: list[dict[str, Any]]
    carried: NotRequired[dict[str, str] | None]
    over: NotRequired[str | None]
    bots: NotRequired[dict[str, str]]


class Description(BaseModel):
    title: str
    about: str | None
    credit: str | None
    revision: str = Field(description="Changes whenever the text of the rules does.")
    carried_earlier: list[str] = Field(
        [], description="The names that were carried into the game `after`, not set by its GM."
    )
    warnings: list[Fault] = Field(description="Slips that make a rule silently fail to apply.")
    scenes: list[Scene]


class Checked(BaseModel):
    diagnostics: list[Fault] = Field(description="One that an example causes names its `example`.")
    ruleset: Description | None = Field(description="Null unless the text loads.")


class Completion(BaseModel):
    label: str
    kind: str
    suffix: str = Field(description="Typed after the label.")
    description: str | None


class Completions(BaseModel):
    start: int = Field(description="The offset of the text that one replaces.")
    completions: list[Completion]


class Block(BaseModel):
    text: str
    language: str | None = Field(description="Null for prose.")


class Starter(BaseModel):
    group: str
    title: str
    about: str | None
    text: str


@_allow_extra_fields
class Odds(TypedDict):
    exact: bool
    win: Probability
    outcomes: dict[str, Probability]
    goal: list[str]
    method: NotRequired[str]
    bounds: NotRequired[dict[str, list[Probability]]]
    intervals: NotRequired[dict[str, list[Probability]]]
    score: NotRequired[str]
    mixed: NotRequired[bool]
    of: NotRequired[dict[str, Any]]
    best: NotRequired["Odds"]
    play: NotRequired[Literal["found", "random"]]
    qualifiers: NotRequired[dict[str, Literal["at least", "at most", "unknown"]]]


class Report(BaseModel):
    analysis: dict[str, Any] = Field(description="As `hackdsl analyse --json` prints it.")
    sections: list[dict[str, Any]] = Field(description="The same as text and bars, for display.")
    html: str = Field(description="The same as a self-contained page.")


class Tuning(BaseModel):
    set: dict[str, Any] | None = Field(description="Null if the figures support no setting.")
    odds: Odds | None
    aims: list[dict[str, str | None]]
    notes: list[str]
    tried: int
    total: int


@_allow_extra_fields
class Hint(TypedDict):
    move: str
    win: Probability
    best: bool
    exact: bool
    outcome: str | None
    score: NotRequired[str]
    share: NotRequired[Probability]


class DiceRow(BaseModel):
    label: str = Field(description="A result; or if there are very many, a run of them.")
    chance: Probability
    at_least: Probability | None


class DiceOdds(BaseModel):
    exact: bool
    method: str | None = Field(description="Why they are not exact.")
    mean: str | None = Field(description="Null unless every result is a number.")
    deviation: float | None
    rows: list[DiceRow]


class Summary(BaseModel):
    id: str
    name: str
    title: str
    scene: str
    settings: dict[str, Any] = Field(
        description="The inputs and rosters that are not at their defaults."
    )
    titles: dict[str, dict[str, str]] = Field(
        description="The titles of its `scenes`, `settings` and `outcomes`, by name."
    )
    hints: bool
    next: str | None = Field(description="The id of the next encounter.")
    started: str
    outcome: str | None
    tokens: dict[str, str] = Field(description="Each seat's token, the GM's included.")
    onlooker: str = Field(description="A token that sees only what is public.")


@_allow_extra_fields
class Argument(TypedDict):
    name: str
    range: NotRequired[list[int]]
    options: NotRequired[list[str]]
    some_of: NotRequired[list[str]]
    count: NotRequired[list[int]]
    formula: NotRequired[list[int | str]]
    text: NotRequired[str]
    default: NotRequired[str]


@_allow_extra_fields
class LegalMove(TypedDict):
    name: str
    help: str | None
    args: list[Argument]


@_allow_extra_fields
class Var(TypedDict):
    value: Any
    text: str
    secret: NotRequired[bool]
    range: NotRequired[list[int | str]]


@_allow_extra_fields
class View(TypedDict):
    seat: str | None
    inputs: dict[str, Any]
    vars: dict[str, Var]
    to_move: str | None
    ask: str | None
    moves: list[LegalMove]
    outcome: str | None
    win: bool | None
    roll_request: NotRequired[dict[str, Any]]
    acting: NotRequired[str]
    tracker: NotRequired[list[dict[str, Any]]]


@_allow_extra_fields
class Event(TypedDict):
    event: str


class State(BaseModel):
    seen: int = Field(description="How many events this seat has seen in all.")
    events: list[Event] = Field(description="The last of those events: all after `since`.")
    undone: list[list[int]] = Field(
        description="For each undo in `events`, the start and end of the events taken back."
    )
    view: View
    bots: dict[str, str] = Field(description="The seats that bots play.")
    hints: bool = Field(description="Whether players may ask for hints.")
    asked_seats: list[str] = Field(description="The seats at whose rolls play stops.")
    next: str | None = Field(description="This seat's token for the next encounter.")
    next_onlooker: str | None = Field(description="The onlooker's token for that encounter.")


class About(BaseModel):
    model_config = ConfigDict(extra="allow")

    title: str
    about: str | None
    credit: str | None
    scene: str
    seats: dict[str, str | None] = Field(description="The players' seats, each with its side.")
    dice: dict[str, list[int | str]] = Field(description="The faces of the named dice.")


class Link(BaseModel):
    seat: str | None
    token: str
    url: str
    qr: str = Field(description="The URL as a QR code: an SVG image in a data URI.")


class Controls(BaseModel):
    id: str
    name: str
    places: list[str] = Field(description="Where a ruling can go.")
    titles: dict[str, str] = Field(description="The titles of the places that have one.")
    links: list[Link]
