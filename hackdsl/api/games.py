"""The front-ends' interface to a game in progress."""

from bisect import bisect_left
from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

from hackdsl.analysis import bots
from hackdsl.api.arguments import Faces, Progress, convert_settings, is_ask_mode
from hackdsl.diagnostics import InputError, MoveError, PlayError, Source
from hackdsl.encounters import roster_rulings
from hackdsl.encounters.bot_seats import assign_bots, assign_side_bot
from hackdsl.encounters.description import describe_scene
from hackdsl.encounters.encounter import Encounter, iter_carry_pairs
from hackdsl.encounters.granted_effects import check_effect_ruling
from hackdsl.engine.dice_source import DiceCallback, Submission
from hackdsl.engine.face_parsing import split_faces
from hackdsl.engine.json_types import GameEvent, RollEvent, RollRequestView, View
from hackdsl.engine.notes import add_note, roll_freely
from hackdsl.engine.views import build_view, redact_error
from hackdsl.ir.domains import match_name, resolve_name
from hackdsl.ir.slots import can_see
from hackdsl.limits import Budget
from hackdsl.model.definitions import GM, LocatedString
from hackdsl.storage.save_files import SaveFile
from hackdsl.storage.saves import replay_record, serialise_encounter

if TYPE_CHECKING:
    from hackdsl.analysis.hints import Hinter
    from hackdsl.solver.results import Hint


class BaseGame:
    """A `Game` without its `ruleset` attribute. A method that raises leaves the state unchanged.

    A `seat` of `None` is an onlooker, who sees only public information.
    """

    def __init__(self, encounter: Encounter) -> None:
        self.scene = encounter.scene
        self._encounter = encounter
        self._play = encounter.play
        self._visible_event_cache: dict[str | None, tuple[list[int], int]] = {}
        # Avoid reference cycles, so that an unreferenced game is freed immediately.
        self._hinters = hinters = _HinterCache(encounter)
        self._save_files: dict[Path, SaveFile] = {}
        self._bot_runner = bots.BotRunner(self._play, hinters.get)
        self.defers_bots = False  # Internal: if true, bots move only in `run_bots`.

    @property
    def seats(self) -> list[str]:
        return [*self._play.setup.plan.rules.seats, GM]

    @property
    def to_move(self) -> str | None:
        return self._play.to_move

    @property
    def roll_request(self) -> RollRequestView | None:
        """The pending roll request, even if it is hidden."""
        request = self._play.roll_request
        return request.to_json() if request else None

    @property
    def outcome(self) -> str | None:
        return self._play.outcome

    @property
    def turn(self) -> int:
        """The number of moves, rulings and undos so far."""
        return len(self._play.log) - self._play.non_turn_record_count - 1

    @property
    def places(self) -> list[str]:
        """The states and outcomes that the GM can `go` to."""
        return self._play.list_go_targets()

    def get_place_titles(self) -> dict[str, str]:
        """Return the title of each of `places` that has one. Internal: used by the web table."""
        return self._play.setup.plan.rules.place_titles

    @property
    def is_bot_pending(self) -> bool:
        """Whether a bot may move now. Internal: used with `defers_bots`."""
        return not self._play.bots.keys().isdisjoint(self._play.get_pending_choices())

    @property
    def bots(self) -> dict[str, str]:
        """The kind of bot in each seat that has one."""
        return {seat: kind for seat, kind in self._play.bots.items() if seat in self.seats}

    def set_bot(self, seat: str, kind: str | None, *, progress: Progress | None = None) -> None:
        """Assign a seat or side to a bot.

        `kind` is "best", "random", a tactics name, or `None` to remove the bot.
        """
        assign_bots(self._play, {seat: kind})
        self._continue_play(progress)

    def run_bots(self, progress: Progress | None = None) -> None:
        """Make pending bot moves.

        Needed only after Ctrl-C or an exception from the `dice` callback.
        """
        if self._play.bots:
            self._bot_runner.run(progress)

    def _continue_play(self, progress: Progress | None = None) -> None:
        """Make the rolls and bot moves that need no person."""
        self._play.roll_unasked()
        if self._play.bots and not self.defers_bots:
            self.run_bots(progress)

    def resolve_seat(self, name: str | None) -> str | None:
        """Return the seat that matches `name`, ignoring case. A removed seat can still look."""
        if name is None or name in self.seats or name in self._play.former_seats:
            return name
        return resolve_name("seat", name, self.seats)

    def describe(self, seat: str | None = None) -> dict[str, Any]:
        """Describe the scene with this game's rosters. Only the GM gets a secret roster's cells."""
        compiled_ruleset, settings = (
            self._encounter.compiled_ruleset,
            self._encounter.current_settings,
        )
        return describe_scene(
            compiled_ruleset, self.scene, settings, include_secrets=self.resolve_seat(seat) == GM
        )

    def view(self, seat: str | None, *, legal_moves: bool = False) -> View:
        """Return what `seat` may know. With `legal_moves`, also list each complete legal move."""
        return build_view(self._play, self.resolve_seat(seat), legal_moves)

    def events(self, seat: str | None, since: int = 0) -> list[GameEvent]:
        """Return the events visible to `seat`, skipping the first `since`."""
        seat, events, seats = self.resolve_seat(seat), self._play.events, self.seats
        return [
            events[event_index].to_json(seat, seats)
            for event_index in self.event_numbers(seat, since)
        ]

    def event_numbers(self, seat: str | None, since: int = 0) -> list[int]:
        """Return the indices of `events(seat, since)` in the GM's event list.

        The gaps reveal hidden events, so do not show them to players.
        """
        seat, events = self.resolve_seat(seat), self._play.events
        visible_indices, scanned_count = self._visible_event_cache.get(seat) or ([], 0)
        for event_index in range(scanned_count, len(events)):
            if (audience := events[event_index].audience) is None or can_see(seat, audience):
                visible_indices.append(event_index)
        self._visible_event_cache[seat] = visible_indices, len(events)
        return visible_indices[since:]

    def undone(self, seat: str | None, since: int = 0) -> list[list[int]]:
        """Return, for each undo in `events(seat, since)`, the start and end index of the seat's
        events that it reverted.
        """
        undone_ranges = filter(
            None, map(self._play.undone_ranges.get, self.event_numbers(seat, since))
        )
        visible_indices, _ = self._visible_event_cache[self.resolve_seat(seat)]
        return [
            [bisect_left(visible_indices, event_index) for event_index in undone_range]
            for undone_range in undone_ranges
        ]

    def move(self, text: str, seat: str | None = None) -> str:
        """Make a move, and return its canonical text, which is safe to store and replay.

        If `seat` is not `None`, it must be the seat to move or the GM.

        If a `PlayError` could contain secret values, they are redacted for every seat but the GM.
        """
        if seat is not None:
            self._require_turn(seat)
            seat = self.resolve_seat(seat)
        try:
            canonical_move = self._play.make_move(text, seat)
        except PlayError as error:
            raise self._redact_error(error, seat) from None
        self._continue_play()
        return canonical_move

    def _redact_error(self, error: PlayError, seat: str | None) -> PlayError:
        return error if seat == GM else redact_error(error, self._play)

    def submit_roll(
        self, faces: Faces | None = None, total: object = None, *, seat: str | None = None
    ) -> None:
        """Answer the roll request with its `faces`, its `total`, or neither, which rolls it.

        If `seat` is not `None`, it must be the seat that rolls or the GM. If the rules refuse the
        move after the roll, the game returns to the position before that move.
        """
        request, seat = self._play.roll_request, self.resolve_seat(seat)
        if request is None or seat not in (None, GM, request.roller):
            raise MoveError("not-your-turn", "no roll is waiting for your dice")
        if faces is not None and total is not None:
            raise InputError("bad-face", "give `faces` or `total`, not both")
        if faces is not None:
            submission = request.parse_faces(
                split_faces(faces) if isinstance(faces, str) else faces
            )
        elif total is not None:
            submission = request.parse_total(total)
        else:
            submission = Submission(deque(), rolls_remainder=True)
        try:
            self._play.submit_roll(submission)
        except PlayError as error:
            raise self._redact_error(error, seat) from None
        self._continue_play()

    def note(self, text: str, seat: str = GM, *, private: bool = False) -> None:
        """Add a note to the log. A `private` one is seen only by `seat` and the GM."""
        add_note(self._play, resolve_name("seat", seat, self.seats), text, private)

    def roll(self, expression: str, seat: str = GM, *, private: bool = False) -> RollEvent:
        """Make a roll that the rules do not read, add it to the log, and return its event."""
        seat = resolve_name("seat", seat, self.seats)
        event = roll_freely(self._play, seat, expression, private)
        return cast(RollEvent, event.to_json(seat, self.seats))

    def _require_turn(self, seat: str | None) -> None:
        if (
            seat is not None
            and self.outcome is None
            and self.resolve_seat(seat) not in (*self._play.get_pending_choices(), GM)
        ):
            raise MoveError("not-your-turn", "it is not your turn")

    def undo(self) -> None:
        """Revert the last human move or ruling, and all later bot moves."""
        bots.undo_last_human_turn(self._play)
        self._continue_play()

    def set(self, name: str, value: object) -> None:
        """Set a var, or a roster's cell named `ROSTER.ROW.COLUMN`, as a GM ruling.

        A fractional or negative `value` is rejected unless some rule could produce one.
        """
        from hackdsl.lint.rulings import check_ruling

        (setting,) = convert_settings({name: value})
        rosters = self._encounter.compiled_ruleset.get_rosters(self.scene).rosters
        prefix = name.partition(".")[0].strip()
        roster = match_name(prefix, rosters)
        if roster and not match_name(prefix, self._play.machine.plan.vars):
            roster_rulings.set_cell(self._encounter, roster, setting)
            self._continue_play()
            return
        var, new_value = self._play.parse_ruling(setting)
        current_value = self._play.turns[-1].frame[var.slot.index]
        play = self._play
        check_effect_ruling(play.setup.plan.rules, var.slot, play.ruled_vars, setting.name.span)
        check_ruling(self._play.setup, var, new_value, current_value, setting.value.span)
        self._play.set_var(var, new_value)
        self._continue_play()

    def add_row(self, roster: str, name: str, cells: Mapping[str, object] | None = None) -> None:
        """Add a row to `roster`, as a GM ruling. A new seat on a side of bots gets such a bot."""
        texts = {column.text: value.text for column, value in convert_settings(cells)}
        roster_rulings.add_row(self._encounter, roster, name, texts)
        assign_side_bot(self._play, name)
        self._continue_play()

    def remove_row(self, roster: str, name: str) -> None:
        """Remove a row from `roster`, as a GM ruling."""
        roster_rulings.remove_row(self._encounter, roster, name)
        self._continue_play()

    def go(self, place: str) -> None:
        """Jump to the state or outcome named `place`, as a GM ruling."""
        self._play.go_to(LocatedString(place, Source("<go>", place).get_full_span()))
        self._continue_play()

    def why(self, seat: str | None, detail: bool = False) -> list[str]:
        """Explain the last result in up to three lines or, with `detail`, list each rule visible to
        `seat`.
        """
        from hackdsl.engine.explanation import explain_last_result

        return explain_last_result(self._play, self.resolve_seat(seat), detail)

    def hint(
        self,
        seat: str | None = None,
        *,
        goal: Sequence[str] | None = None,
        budget: int | None = None,
        progress: Progress | None = None,
    ) -> "list[Hint]":
        """Return each legal move of the player to move, with its win probability.

        `seat` is checked as in `move`.
        """
        self._require_turn(seat)
        resolved_goal = (
            None
            if goal is None
            else self._encounter.compiled_ruleset.resolve_goal(self.scene, goal)
        )
        return self._hinters.get(resolved_goal, budget).compute_hints(
            progress, self.resolve_seat(seat)
        )

    def hands_anything_to(self, following: "BaseGame") -> bool:
        """Return whether a value was carried into `following`.

        Also true if a secret could have been, because whether it was is itself secret.
        """
        next_encounter = following._encounter
        slot_pairs = iter_carry_pairs(self._play.setup.plan, next_encounter.play.setup.plan)
        return bool(next_encounter.carried_settings) or any(
            target.audience is not None for _, target in slot_pairs
        )

    def use_dice(self, dice: DiceCallback | Literal["ask"] | None, seat: str | None = None) -> None:
        """Take later dice from a callback, from `submit_roll` ("ask"), or from the generator.

        With `seat`, only set whether play stops at that seat's rolls.
        """
        source, seat, asks = self._play.dice, self.resolve_seat(seat), is_ask_mode(dice)
        if seat is None:
            source.callback = dice if callable(dice) else None
        elif callable(dice):
            raise InputError("bad-value", "a `dice` function serves every seat, so name no `seat`")
        if source.asks_by_seat or source.asks_by_default != asks:
            self._play.set_asking(asks, seat)
        if self._play.roll_request:
            self._continue_play()

    @property
    def asked_seats(self) -> list[str]:
        """The seats at whose rolls play stops."""
        return list(filter(self._play.is_asked, self.seats))

    def records(self, since: int = 0) -> list[dict[str, Any]]:
        """Return JSON data for each move, ruling and undo, skipping the first `since`.

        A move that rolled dice and was then refused also has a record. Records contain every
        secret.
        """
        return self._play.log[since + 1 :]

    def replay(self, record: object) -> None:
        """Replay an item of `records` with its recorded dice.

        After a `SaveError`, discard this game.
        """
        replay_record(self._encounter, record)

    def save(self) -> dict[str, Any]:
        """Return JSON data for `restore`. It contains every secret, so show it only to the GM."""
        return serialise_encounter(self._encounter)

    def save_to(self, path: str | Path) -> None:
        """Save to `path`, crash-safely. Only this game's previous save is ever overwritten."""
        path = Path(path)
        save_file = self._save_files.setdefault(path.resolve(), SaveFile(path))
        if not save_file.append(self.records(save_file.record_count)):
            save_file.write(self.save())


class _HinterCache:
    """The hinters for the current rosters, by goal and budget."""

    def __init__(self, encounter: Encounter) -> None:
        self._encounter = encounter
        self._scene = encounter.play.scene
        self._hinters: dict[object, Hinter] = {}

    def get(self, goal: Sequence[str] | None = None, budget: int | None = None) -> "Hinter":
        from hackdsl.analysis.hints import Hinter

        if self._scene is not self._encounter.play.scene:
            self._scene, self._hinters = self._encounter.play.scene, {}
        if (goal, budget) not in self._hinters:
            self._hinters[goal, budget] = Hinter(self._encounter, goal, Budget(budget))
        return self._hinters[goal, budget]
