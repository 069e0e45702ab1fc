"""The definitions of a ruleset, after shorthands, variants and scenes are applied.

Mappings preserve source order. A definition's `span` is the first occurrence of its name.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from hackdsl.diagnostics import Source, Span
from hackdsl.dice.spec import Die
from hackdsl.syntax.tree import Expr, Literal, Template
from hackdsl.values import Number, Value

if TYPE_CHECKING:
    from hackdsl.model.references import Reference
    from hackdsl.syntax import nodes

GM = "gm"
OUTCOME = "outcome"  # The field of a subgame that holds its ending.
HOLDER = "holder"  # In an effect, the name of whoever has it.
VALUE = "value"  # The column name in a table whose cells are not mappings.
PICK = "pick"  # The setting `ROSTER.pick` selects rows by name.


class LocatedString(NamedTuple):
    """A scalar's raw text and its span."""

    text: str
    span: Span


class Seat(NamedTuple):
    span: Span
    side: str  # Defaults to the seat's name.
    table: str | None = (
        None  # The table that defines the seat as a row. The seat's name may then be any string.
    )


class Input(NamedTuple):
    span: Span
    ask: str | None
    default: LocatedString
    range: tuple[Number, Number] | None
    step: Number
    options: tuple[str, ...] | None  # A table name is already resolved to its row keys.
    title: str | None = None


class NamedDie(NamedTuple):
    span: Span
    die: Die


class Row(NamedTuple):
    key: LocatedString
    # Inclusive (low, high) intervals, where None means unbounded. Empty for a named row.
    ranges: tuple[tuple[int | None, int | None], ...]
    cell: Expr  # A Template for text, a RecordOf for columns, or a step's literal `say`.
    step: "Step | None" = None  # Set if the table gives steps.


class Column(NamedTuple):
    aliases: tuple[str, ...] = ()  # Other headers for it in a sheet, in order of preference.
    default: str | None = None  # The text of the cell of a row that omits it.
    range: tuple[Number, Number] | None = None  # The usual numbers, to detect a wrong header.


class Table(NamedTuple):
    span: Span
    title: str | None
    roll: Expr | None
    gives: str | Mapping[str, str]  # One kind, or the kind of each non-text column.
    rows: tuple[Row, ...]
    ask: str | None = None  # Set only for a roster.
    secret: bool = False
    # By column, the options in a roster's default rows. They stay valid if the rows are replaced.
    declared_options: Mapping[str, tuple[str, ...]] = {}
    columns: Mapping[str, Column] = {}  # Only those listed under `columns`.
    carries_rows: bool = True  # The YAML key `carry`.


class Binding(NamedTuple):
    """A name bound to an expression: an entry of `let` or of tactics, or `NAME in LIST`."""

    name: LocatedString
    value: Expr


class Assignment(NamedTuple):
    """One entry of `set`. `target` is a Name, or an Index or Field rooted at one."""

    target: Expr
    value: Expr


class Arg(NamedTuple):
    span: Span
    options: Expr | None  # A list or a range.
    formula: Expr | None
    default: Expr | None
    some_of: Expr | None = None
    number: Expr | None = None  # The YAML key `count`: a number or a range.
    text: str | None = None  # For free text, the question that the player sees.


class SubgameCall(NamedTuple):
    """The `play` of a step."""

    subgame: LocatedString
    seats: tuple[Binding, ...]
    set: tuple[Binding, ...]
    moves: Expr | None


class Step(NamedTuple):
    """The structure shared by states, actions, cases, items, named steps and outcomes."""

    span: Span
    when: Expr | None = None
    refuse: Template | None = None
    let: tuple[Binding, ...] = ()
    do: tuple[Expr, ...] = ()  # Each a Call, or a Name for a step with no args.
    set: tuple[Assignment, ...] = ()
    say: Template | None = None
    pick: tuple[LocatedString, ...] = ()
    cases: Mapping[str, "Step"] = {}
    go: Expr | None = None
    to: Expr | None = None
    loop: Binding | None = None  # The YAML key `for`.
    title: str | None = None
    play: SubgameCall | None = None
    explain: str | None = None


class Action(NamedTuple):
    step: Step
    help: str | None
    args: Mapping[str, Arg]


class State(NamedTuple):
    step: Step
    seat: Expr | None
    actions: Mapping[str, Action]
    default: Expr | None
    together: bool = False  # Requires a loop and actions.
    repeat_while: Expr | None = None  # The YAML key `while`.
    then: Step | None = None

    @property
    def is_turn(self) -> bool:
        """Whether it has `while` or `then`, so that its own `go` is taken last."""
        return bool(self.repeat_while or self.then)


class Outcome(NamedTuple):
    step: Step
    win: bool
    once: Expr | None = None


class NamedStep(NamedTuple):
    step: Step
    args: tuple[LocatedString, ...]


class OutcomeList(NamedTuple):
    span: Span
    ask: str | None
    chooser: Expr | None
    number: Expr | None  # The YAML key `count`.
    default: Expr | None
    items: Mapping[str, Action]  # Items have no args. A text item's `help` is its text.


class Function(NamedTuple):
    span: Span
    args: tuple[LocatedString, ...]
    let: tuple[Binding, ...]
    value: Expr
    title: str | None = None
    explain: str | None = None


class Var(NamedTuple):
    span: Span
    start: Expr
    each_seat: bool
    seen_by: tuple[LocatedString, ...] | None  # None when public; empty when only the GM sees it.
    carry: LocatedString | None
    range: Expr | None
    options: tuple[str, ...] | None
    each: Binding | None = None  # `seen_by` may contain the bound name.
    title: str | None = None
    show: bool = True
    reveals_carry: bool = False

    @property
    def has_entries(self) -> bool:
        return bool(self.each or self.each_seat)


class CallPattern(NamedTuple):
    """Matches the calls of a function or named step, and names their args."""

    span: Span
    name: LocatedString
    args: tuple[LocatedString, ...]

    @property
    def holder_index(self) -> int | None:
        return next((index for index, arg in enumerate(self.args) if arg.text == HOLDER), None)


class Change(NamedTuple):
    pattern: CallPattern
    value: Expr


class Hook(NamedTuple):
    phase: str  # before, after or countdown
    pattern: CallPattern
    step: Step | None  # None for a countdown.


class Effect(NamedTuple):
    """An ability, condition or item. The entry of `vars` with its name holds its numbers."""

    span: Span
    explain: str | None
    changes: tuple[Change, ...]
    hooks: tuple[Hook, ...]
    starts: Mapping[str, Literal] = {}  # By row, from the cells that give effects.


class TacticsRule(NamedTuple):
    action: LocatedString
    when: Expr | None = None
    minimise: Expr | None = None
    maximise: Expr | None = None


class Tactics(NamedTuple):
    """Either `ratings`, by action, or ordered `rules`."""

    ratings: Mapping[str, Binding] = {}
    rules: tuple[TacticsRule, ...] = ()

    def list_actions(self) -> list[LocatedString]:
        return [name for name, _ in self.ratings.values()] + [rule.action for rule in self.rules]


# These two are not tuples, so that a walk of the host's expressions does not enter them.
@dataclass(frozen=True, eq=False, repr=False)
class SubgameSource:
    document: "Document"  # Has only `scene`.
    scene: str
    settings_files: tuple[Source, ...]

    @property
    def rules(self) -> "Rules":
        return self.document.scenes[self.scene]


@dataclass(frozen=True, eq=False, repr=False)
class SubgameSetup:
    """A subgame with its settings applied."""

    title: str
    settings: tuple[tuple[LocatedString, LocatedString], ...]  # Each roster is one text.
    rules: "Rules"  # With the rows of its rosters.
    inputs: Mapping[str, Value]
    starts: Mapping[str, Value]  # The initial values that replace those of vars.
    overridden: frozenset[tuple[str, str | None]]  # The names, or entries, that `set` fixes.
    used_inputs: frozenset[str]
    inferable_vars: frozenset[str]  # The secrets that follow from public values.
    hidden_choices: frozenset[Span]  # Those that some viewer cannot know to be asked.


class Subgame(NamedTuple):
    span: Span
    ruleset: LocatedString | None  # None for a scene of the same ruleset.
    reference: "Reference | None"  # Has the required version.
    scene: LocatedString | None
    after: LocatedString | None
    set: tuple[tuple[LocatedString, LocatedString], ...]
    files: tuple[LocatedString, ...]  # The YAML key `with`.
    title: str | None
    # Later stages add these. Either stays None after a reported error.
    source: SubgameSource | None = None
    setup: SubgameSetup | None = None


class Rules(NamedTuple):
    """The complete rules of one scene."""

    span: Span
    title: str | None
    about: str | None
    start: LocatedString | None
    seats: Mapping[str, Seat]  # Excludes the GM.
    inputs: Mapping[str, Input]
    dice: Mapping[str, NamedDie]
    tables: Mapping[str, Table]
    lists: Mapping[str, OutcomeList]
    functions: Mapping[str, Function]
    steps: Mapping[str, NamedStep]
    vars: Mapping[str, Var]
    states: Mapping[str, State]
    outcomes: Mapping[str, Outcome]
    score: Expr | None = None
    tactics: Mapping[str, Tactics] = {}
    gm_tactics: Tactics | None = None
    effects: Mapping[str, Effect] = {}
    granted_effects: frozenset[str] = frozenset()  # Those that a setting gives to someone.
    # The inputs that received a carried secret, each with the seats that may see it.
    secret_inputs: Mapping[str, frozenset[str]] = {}
    # The inputs and vars that received a carried secret shared by all seats. Hidden from onlookers.
    seats_only: frozenset[str] = frozenset()
    # Names of user-supplied roster rows. They must not shadow the author's names, as in
    # `foes(foe)`.
    supplied_row_names: frozenset[str] = frozenset()
    subgames: Mapping[str, Subgame] = {}

    @property
    def transient_rows(self) -> set[str]:
        """The names of the rows whose entries never carry."""
        tables = (table for table in self.tables.values() if not table.carries_rows)
        return {row.key.text for table in tables for row in table.rows}

    def find_input(self, name: str) -> Input | None:
        """Return the definition of the input `name`, which may be `SUBGAME.INPUT`."""
        subgame_name, dot, inner_name = name.partition(".")
        setup = self.subgames[subgame_name].setup if dot and subgame_name in self.subgames else None
        return setup.rules.find_input(inner_name) if setup else self.inputs.get(name)

    def get_var(self, name: str) -> Var:
        """Return the definition of the var `name`, which may be `SUBGAME.VAR`."""
        if name in self.vars:
            return self.vars[name]
        subgame_name, _, inner_name = name.partition(".")
        span, setup = self.subgames[subgame_name].span, self.subgames[subgame_name].setup
        assert setup
        if inner_name != OUTCOME:
            return setup.rules.get_var(inner_name)
        outcomes = tuple(setup.rules.outcomes)
        return Var(span, Literal(span, None), False, None, None, None, outcomes, title=setup.title)

    def resolve_seat_group(self, name: str) -> tuple[str, ...]:
        """Return the seats of the side `name`, or all seats if `name` is `seats`."""
        side_seats = tuple(seat_name for seat_name, seat in self.seats.items() if seat.side == name)
        return side_seats or (tuple(self.seats) if name == "seats" else ())

    @property
    def place_titles(self) -> dict[str, str]:
        """The title of each state and outcome that has one."""
        steps = {name: state.step for name, state in self.states.items()}
        steps |= {name: outcome.step for name, outcome in self.outcomes.items()}
        return {name: step.title for name, step in steps.items() if step.title}


class Example(NamedTuple):
    """An author's test. A list or mapping value is stored as flow text, such as `[a, b]`."""

    span: Span
    scene: LocatedString | None
    after: LocatedString | None
    set: tuple[tuple[LocatedString, LocatedString], ...]
    faces: tuple[LocatedString, ...]
    moves: tuple[LocatedString, ...]
    outcome: LocatedString | None
    vars: tuple[tuple[LocatedString, LocatedString], ...]
    says: tuple[LocatedString, ...]
    refused: LocatedString | None
    odds: tuple[tuple[LocatedString, LocatedString], ...]
    files: tuple[LocatedString, ...] = ()  # The YAML key `with`.
    tactics: LocatedString | None = None
    maximise: LocatedString | None = None
    minimise: LocatedString | None = None
    of: LocatedString | None = None
    mean: LocatedString | None = None
    vary: tuple[tuple[LocatedString, LocatedString], ...] = ()


class Document(NamedTuple):
    """A ruleset file merged with its bases."""

    source: Source
    title: str
    about: str | None
    version: str | None
    license: str | None
    credit: str | None  # Has a line for each file, bases first.
    scenes: Mapping[str, Rules]  # The first is the default. A file with none has one, "main".
    examples: Mapping[str, Example]
    bundle: dict[str, Any]  # The text of every file, as JSON data for `load_bundle`.
    merged: "nodes.Mapping"  # The merged files, before scenes are applied.
    scene_entries: Mapping[
        str, "nodes.Entry"
    ]  # Each complete scene, for rebuilding with other rows.
    unmerged: "nodes.Mapping"  # The root file alone, including its removals.

    def format_attribution(self) -> str | None:
        """Return the credits, with a last line for the version and the licence."""
        terms = (
            self.version and f"Version {self.version}.",
            self.license and f"Licence: {self.license}",
        )
        return "\n".join(filter(None, (self.credit, " ".join(filter(None, terms))))) or None
