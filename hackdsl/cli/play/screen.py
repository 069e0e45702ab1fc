"""Decide which events and views a shared screen may display."""

from collections import Counter

from hackdsl import Game
from hackdsl.cli.formatting import JsonObject
from hackdsl.cli.play.console import restrict_audience
from hackdsl.model.definitions import GM


class Screen:
    """Displays a fixed seat's view, or else that of the player to move.

    Each event is displayed once.
    """

    def __init__(self, game: Game, seat: str | None) -> None:
        self._game = game
        self._seat = game.resolve_seat(seat)
        self._read_counts = Counter[str | None]()
        self._last_viewer = self.shared_viewer
        self._shown_indices: set[int] = set()
        self.outcome_event: JsonObject = {}  # The last outcome event.

    @property
    def _players(self) -> list[str]:
        """The human players. Events that only a bot has seen are never displayed."""
        bots = self._game.bots
        return [name for name in self._game.seats if name != GM and name not in bots]

    @property
    def shared_viewer(self) -> str | None:
        """The view that is safe for all players: the sole player's, or else an onlooker's."""
        return players[0] if len(players := self._players) == 1 else None

    @property
    def viewer(self) -> str | None:
        # The screen does not change hands for a roll.
        if not self._game.roll_request:
            mover = self._game.to_move
            is_human = mover not in (None, GM, *self._game.bots)
            self._last_viewer = mover if is_human else self.shared_viewer
        return self._seat or self._last_viewer

    def roll_hidden_dice(self) -> None:
        """Use the generator for each requested roll that the viewer may not see."""
        while (
            (request := self._game.roll_request)
            and request["hidden"]
            and self.viewer not in (GM, request["seat"])
        ):
            self._game.submit_roll()

    def take_new_events(self) -> list[JsonObject]:
        """Return the viewer's events that have not been displayed, and mark them as displayed.

        Once the game is over, this includes every player's events. The outcome event is stored in
        `outcome_event` instead, so that the session can show it last.
        """
        is_final = self._game.outcome is not None and self._seat is None
        unread_events: dict[int, JsonObject] = {}
        for seat in self._players if is_final and self._players else [self.viewer]:
            unread_events |= self._take_unread_events(seat)
        new_indices = sorted(unread_events.keys() - self._shown_indices)
        self._shown_indices.update(new_indices)
        outcome_events = [
            unread_events[event_index]
            for event_index in new_indices
            if unread_events[event_index]["event"] == "outcome"
        ]
        self.outcome_event = outcome_events[-1] if outcome_events else self.outcome_event
        return [
            unread_events[event_index]
            for event_index in new_indices
            if unread_events[event_index]["event"] != "outcome"
        ]

    def _take_unread_events(self, seat: str | None) -> dict[int, JsonObject]:
        since = self._read_counts[seat]
        events = self._game.events(seat, since)
        self._read_counts[seat] += len(events)
        event_indices = self._game.event_numbers(seat, since)
        if self._seat is None and any("to" in event for event in events):
            # Only the GM's copy names every seat that saw an event.
            gm_events = self._game.events(GM, event_indices[0])
            events = [gm_events[index - event_indices[0]] for index in event_indices]
        return dict(zip(event_indices, map(dict, events), strict=True))

    def build_prompt(self, viewer: str | None, include_hidden_moves: bool = False) -> JsonObject:
        """Return the prompt event: the seat to move, its legal moves, and the view of `viewer`."""
        mover, view = self._game.to_move, self._game.view(viewer)
        # A shared screen shows the GM's choices that are not secret.
        shows_mover_choice = self._seat is None and (include_hidden_moves or view["to_move"] == GM)
        choice_view = self._game.view(mover) if shows_mover_choice and not view["moves"] else view
        event: JsonObject = {
            "event": "prompt",
            "seat": mover if self._seat is None else view["to_move"],
            "ask": choice_view["ask"],
            "moves": choice_view["moves"],
            "view": view,
        }
        if request := self._game.roll_request:
            event |= {"seat": request["seat"], "roll_request": request}
        return restrict_audience(
            event, viewer if choice_view is view or view["to_move"] == GM else GM
        )
