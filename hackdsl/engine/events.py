"""Game events: each observation, with its audience and its JSON fields."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple, cast

from hackdsl.dice.rolling import RollResult
from hackdsl.dice.spec import Dice, Face
from hackdsl.engine.dice_source import DiceSource, DiceSourceHost
from hackdsl.engine.json_types import GameEvent
from hackdsl.ir.plan import Plan, Statement
from hackdsl.ir.slots import Audience, can_see
from hackdsl.ir.terms import Term
from hackdsl.model.definitions import GM
from hackdsl.runtime.move_generator import LegalMove
from hackdsl.runtime.observations import Observation, ObservationRecorder
from hackdsl.values import FREE_TEXT_PLACEHOLDER, Announcement, Bag, Value, format_move, to_json

GM_ONLY: Audience = frozenset()
_format_bag_label = lru_cache(maxsize=1024)(Bag.format_label)


@dataclass(slots=True)
class Event:
    fields: dict[str, Any]  # The JSON form. The "event" key holds its kind.
    audience: Audience = None
    observation: Observation = ()
    consequences: tuple[Observation, ...] = ()  # For a ruling: the stores and jump that it caused.

    def to_json(self, viewer: str | None, seats: Sequence[str]) -> GameEvent:
        """Return the fields with the audience. A player's copy omits the other players, because
        the audience can itself be secret.
        """
        fields = self.fields.copy()
        if self.audience is not None:
            candidates = seats if viewer == GM else (viewer, GM)
            fields["to"] = [seat for seat in candidates if can_see(seat, self.audience)]
        return cast(GameEvent, fields)


class RollSubject(NamedTuple):
    """The creature or seat that a roll is for."""

    name: str
    is_bound_row: bool  # Whether it is a roster row that a loop, function or named step binds.
    is_acting: bool  # Whether the acting seat rolls for it.


class TurnContext(NamedTuple):
    """The host's state that persists from one turn to the next."""

    acting_seat: str = GM  # The last seat to take an action or, if it is a player, an item.
    move_title: str | None = None
    free_text: str = FREE_TEXT_PLACEHOLDER  # That of the move in progress.
    free_texts: Mapping[str, str] = {}  # The last one that each seat typed.
    # The results in vars' initialisers, by var, subject, dice and ordinal.
    start_results: Mapping[object, Value] = {}


class GameHost(ObservationRecorder, DiceSourceHost):
    """Records every seat's observations of one turn as events."""

    def __init__(self, source: DiceSource) -> None:
        super().__init__(source)
        self._chosen_titles: dict[tuple[str, str], str | None] = {}  # By seat and action.
        self.begin_turn()

    def begin_turn(self, context: TurnContext = TurnContext()) -> None:  # noqa: B008
        self.events: list[Event] = []
        # Maps id(pool) of each roll in this turn to (pool, event fields, annotations).
        self.pools: dict[int, tuple[Value, dict[str, Any], dict[str, str]]] = {}
        self.work, self.depth, self.dice_audience = 0, 0, None
        self.acting_seat, self.move_title, self._free_text, self.free_texts, start_results = context
        self._start_results = start_results
        self._start_counts: dict[object, int] = {}
        # The site of the roll in progress, as `AnnotatingMachine` maintains it.
        self.statement: Statement | None = None
        self.roll_term: Term | None = None
        self.bindings: list[Sequence[Value]] = []
        self.find_subject: Callable[[], RollSubject | None] = _find_no_subject

    @property
    def context(self) -> TurnContext:
        return TurnContext(
            self.acting_seat, self.move_title, self._free_text, self.free_texts, self._start_results
        )

    def roll(self, dice: Dice) -> Value:
        if self.statement and self.statement.is_initialiser:
            return self._memoise_start(dice, partial(super().roll, dice))
        return super().roll(dice)

    def pick(self, items: Sequence[Value]) -> int:
        if self.statement and self.statement.is_initialiser:
            return int(self._memoise_start(len(items), partial(super().pick, items)))
        return super().pick(items)

    def _memoise_start(self, kind: object, draw: Callable[[], Value]) -> Value:
        """Draw once, so that an initialiser that is rerun for a new row keeps the other rows."""
        assert self.statement and self.statement.slot
        subject = self.find_subject()
        site = self.statement.slot.name, subject and subject.name, kind
        if not self._start_counts:
            self._start_results = self._new_start_results = dict(self._start_results)
        self._start_counts[site] = ordinal = self._start_counts.get(site, 0) + 1
        if (site, ordinal) not in self._start_results:
            self._new_start_results[site, ordinal] = draw()
        return self._start_results[site, ordinal]

    def record_observation(self, observation: Observation, audience: Audience) -> None:
        kind, subject = observation[0], observation[1]
        if kind == "roll":
            fields = _build_roll_fields(subject, *self.last_roll, self.dice_title)
            if (roll_subject := self.find_subject()) and roll_subject.is_bound_row:
                fields["for"] = roll_subject.name
            if len(fields["faces"]) > 1:
                self.pools[id(observation[2])] = observation[2], fields, {}
        elif kind == "move":
            fields = {"event": "move", "seat": subject, "move": observation[2]}
        elif kind == "draw":
            fields = {"event": "draw", "item": to_json(subject)}
        else:
            self.charge_work(1 + len(subject) // 16)
            fields = {"event": "say", "text": self._insert_free_text(subject)}
            if isinstance(subject, Announcement):
                seat, move = subject.split_seat_and_move()
                title = self._chosen_titles.get((seat, name := move.partition(" ")[0]))
                self._begin_move(seat, title or name, FREE_TEXT_PLACEHOLDER in move)
                fields = {"event": "move", "seat": seat, "move": self._insert_free_text(move)}
                fields |= {"title": title} if title else {}
        self.events.append(Event(fields, audience, observation))

    def _begin_move(self, seat: str, title: str, has_free_text: bool) -> None:
        self.acting_seat, self.move_title = seat, title
        if has_free_text:
            self._free_text = self.free_texts.get(seat, FREE_TEXT_PLACEHOLDER)

    def _insert_free_text(self, text: str) -> str:
        """Replace the placeholder, which is all that the rules and the solvers see of free text."""
        if self._free_text == FREE_TEXT_PLACEHOLDER:
            return text
        self.charge_work(text.count(FREE_TEXT_PLACEHOLDER) * len(self._free_text) // 16)
        return text.replace(FREE_TEXT_PLACEHOLDER, self._free_text)

    def on_move(self, seat: str, move: LegalMove, audience: Audience) -> None:
        super().on_move(seat, move, audience)
        entry, args = move
        fields = self.events[-1].fields
        if seat != GM or entry.is_action:
            self._begin_move(seat, entry.move.title or entry.name, entry.has_free_text)
        if args:
            fields["move"] = self._insert_free_text(format_move(entry.name, args))
        if entry.move.title:
            fields["title"] = entry.move.title
        if entry.has_formula:
            fields["value"] = to_json(args[-1])
        # A choice in a `together` state is emitted again as a move once all seats have chosen.
        if entry.is_deferred:
            fields["event"] = "choice"
            self._chosen_titles[seat, entry.name] = entry.move.title


def _find_no_subject() -> None:
    return None


def _build_roll_fields(
    name: str, dice: Dice, rolled: RollResult, title: str | None
) -> dict[str, Any]:
    value, faces, dropped = rolled
    if type(dice.die.faces) is not range:
        faces = [format_face(face) for face in faces]
    fields: dict[str, Any] = {"event": "roll", "dice": name, "faces": faces}
    if dropped:
        fields["dropped"] = dropped
    if isinstance(value, Bag):
        fields["symbols"] = dict(value)
    else:
        fields["total"] = to_json(sum(value))
    if title:
        fields["title"] = title
    return fields


def build_outcome_event(plan: Plan, name: str) -> Event:
    outcome = plan.rules.outcomes[name]
    fields = {"event": "outcome", "outcome": name, "win": outcome.win}
    return Event(fields | {"title": outcome.step.title} if outcome.step.title else fields)


def get_observations(events: Sequence[Event], seat: str | None) -> list[Observation]:
    return [
        event.observation for event in events if event.observation and can_see(seat, event.audience)
    ]


def format_face(face: Face) -> Any:
    return _format_bag_label(face) if isinstance(face, Bag) else to_json(face)
