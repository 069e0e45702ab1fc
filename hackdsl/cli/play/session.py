"""A play session: respond to each request with events, until the game ends or pauses."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from hackdsl import Game, HackdslError, MoveError
from hackdsl.cli.exit_codes import INTERRUPTED
from hackdsl.cli.formatting import JsonObject
from hackdsl.cli.play.autosave import Autosave, format_transcript
from hackdsl.cli.play.console import Console, make_note_event, restrict_audience
from hackdsl.cli.play.physical_dice import MoveCancelledError, PhysicalDice
from hackdsl.cli.play.requests import COMMANDS, SUBMIT_ROLL, Request, format_command_usage
from hackdsl.cli.play.roll_answers import submit_roll_line
from hackdsl.cli.play.screen import Screen
from hackdsl.diagnostics import format_list, suggest_spelling
from hackdsl.model.definitions import GM


class Session:
    def __init__(
        self,
        game: Game,
        console: Console,
        screen: Screen,
        autosave: Autosave,
        dice: PhysicalDice | None,
        build_hint_event: Callable[[str | None], JsonObject],
        allows_hints: bool,
    ) -> None:
        self._game = game
        self._console = console
        self._screen = screen
        self._autosave = autosave
        self._dice = dice
        self._build_hint_event = build_hint_event
        self._allows_hints = allows_hints
        self._requester: str | None = None  # The seat that the current response is addressed to.
        self._event_count = 0
        self._requested_prompt: JsonObject | None = None  # The response to `moves`.

    def run(self) -> None:
        """Handle requests until the outcome, `quit`, or the end of input."""
        self._roll_hidden_dice()
        self._show_new_events()
        try:
            # An interactive user may still undo the move that ended the game.
            while self._game.outcome is None or self._console.is_interactive:
                self._process_next_request()
        except EOFError:
            pass
        except KeyboardInterrupt:
            self._close()
            raise click.exceptions.Exit(INTERRUPTED) from None
        self._close()

    def _close(self) -> None:
        self._autosave.finish()
        if self._game.outcome is None:
            if self._autosave.path:
                self._console.show(make_note_event(f"The game is saved in {self._autosave.path}."))
            self._console.show({"event": "paused"})

    def _process_next_request(self) -> None:
        game, turn = self._game, self._game.turn
        self._event_count += len(game.event_numbers(GM, self._event_count))
        event_count, had_request = self._event_count, game.roll_request is not None
        self._requester = self._screen.viewer
        prompt, self._requested_prompt = (
            self._requested_prompt or self._screen.build_prompt(self._requester),
            None,
        )
        self._console.show(prompt)
        if self._dice:
            self._dice.seat, self._dice.is_before_first_move = self._requester, False
        try:
            legal_moves = prompt["moves"] or list(map(dict, game.view(GM)["moves"]))
            if request := self._console.read_request(legal_moves):
                self._dispatch_request(request, prompt["view"].get("waiting", ()))
            elif game.roll_request:
                game.submit_roll()
            elif game.outcome is not None:
                raise EOFError
        except MoveCancelledError:
            self._console.show(make_note_event("That move was not made."))
        except HackdslError as error:
            self._send_reply({"event": "refused", **error.to_json()})
        self._roll_hidden_dice()
        # A refused move may have rolled dice, which the save must record.
        if save_error := self._autosave.save():
            self._console.show(restrict_audience({"event": "unsaved", **save_error.to_json()}, GM))
        if not game.event_numbers(GM, event_count):
            self._discard_unused_faces()
        elif not self._show_new_events(game.turn != turn or had_request) and game.outcome is None:
            self._console.show(make_note_event("Done."))

    def _roll_hidden_dice(self) -> None:
        try:
            self._screen.roll_hidden_dice()
        except MoveError as error:
            self._send_reply({"event": "refused", **error.to_json()})

    def _show_new_events(self, has_advanced: bool = True) -> bool:
        new_events = self._screen.take_new_events()
        for event in new_events:
            self._console.show(event)
        self._discard_unused_faces()
        if has_advanced and self._game.outcome is not None:
            view = self._game.view(self._screen.viewer)
            score = {"score": view["score"]} if "score" in self._game.view(None) else {}
            self._console.show(restrict_audience({"event": "view", "view": view}, view["seat"]))
            self._console.show(self._screen.outcome_event | score)
        return bool(new_events)

    def _discard_unused_faces(self) -> None:
        if self._dice and (faces := self._dice.drain_pending_faces()):
            self._console.show(
                make_note_event(f"No die was rolled for {format_list(faces, 'and')}.")
            )

    def _send_reply(self, event: JsonObject) -> None:
        self._console.show(restrict_audience(event, self._requester))

    def _authorise_request(self, request_name: str, seat: str) -> None:
        """Address the response to `seat`, and restrict the request to that seat's permissions."""
        if self._screen.viewer in (GM, seat):
            self._requester = seat
        elif request_name not in ("move", SUBMIT_ROLL):
            raise MoveError("bad-request", "to ask for another seat, play with `--seat gm`")
        command = COMMANDS.get(request_name)
        if seat != GM and command and not command.is_allowed_for_players:
            raise MoveError("bad-request", f"only the GM may ask for `{request_name}`")

    def _dispatch_request(self, request: Request, pending_seats: Sequence[str]) -> None:
        """Execute `request`. `pending_seats` are the seats in a simultaneous choice."""
        game, show = self._game, self._console.show
        if seat := game.resolve_seat(request.seat):
            self._authorise_request(request.name, seat)
        match request.name, request.args:
            case "move", [text] if roll_request := game.roll_request:
                submit_roll_line(game, roll_request, text, seat)
            case "submit_roll", _:
                game.submit_roll(**request.fields, seat=seat)
            case "note" | "gmnote" as name, [text]:
                game.note(text, self._requester or GM, private=name == "gmnote")
            case "roll" | "gmroll" as name, [dice]:
                game.roll(dice, self._requester or GM, private=name == "gmroll")
            case "add_row", [roster, row]:
                game.add_row(roster, row, request.fields)
            case "remove_row", [roster, row]:
                game.remove_row(roster, row)
            case "move", [text]:
                self._make_move(
                    text,
                    seat or (self._requester if self._requester in (GM, *pending_seats) else None),
                )
            case "undo", _:
                game.undo()
            case "set", [var, value]:
                game.set(var, value)
            case "go", [target]:
                game.go(target)
            case "why", detail:
                self._send_reply(
                    {"event": "why", "lines": game.why(self._requester, detail=bool(detail))}
                )
            case "hint", _:
                self._show_hint()
            case "hints", [switch] if switch.lower() in ("on", "off"):
                self._allows_hints = switch.lower() == "on"
                show(make_note_event(f"Hints are {switch.lower()}."))
            case "moves", _:
                self._requested_prompt = self._screen.build_prompt(
                    self._requester, include_hidden_moves=seat is None
                )
            case "transcript", _:
                event = {
                    "event": "transcript",
                    "text": format_transcript(game, self._screen.shared_viewer),
                }
                show(restrict_audience(event, self._screen.shared_viewer))
            case "save", [file]:
                self._save_as(file)
            case "help", _:
                commands = [
                    {
                        "usage": format_command_usage(command_name),
                        "help": COMMANDS[command_name].help,
                    }
                    for command_name in COMMANDS
                ]
                show({"event": "help", "commands": commands})
            case "quit", _:
                raise EOFError
            case name, _:
                raise MoveError("bad-request", f"write `{format_command_usage(name)}`")

    def _make_move(self, text: str, seat: str | None) -> None:
        try:
            self._game.move(text, seat)
        except MoveError as error:
            # The error message is meant for the mover, whose choice may be hidden from this screen.
            is_listed = self._screen.build_prompt(self._requester)["moves"]
            if not (is_listed or self._game.outcome or error.code == "not-your-turn"):
                hint = "the choice is out of this screen's sight"
                raise MoveError("bad-move", "that move is not accepted", hint=hint) from None
            if error.code == "bad-move" and (error.hint or "").startswith("choose"):
                hint = suggest_spelling(text, COMMANDS) or error.hint or ""
                error.diagnostics[0] = error.diagnostics[0]._replace(hint=hint)
            raise

    def _show_hint(self) -> None:
        if not self._allows_hints:
            raise MoveError("no-hint", "the GM has switched hints off")
        try:
            self._send_reply(self._build_hint_event(self._requester))
        except KeyboardInterrupt:
            if not self._console.is_interactive:
                raise
            self._console.show(make_note_event("The hint was stopped."))

    def _save_as(self, file: str) -> None:
        # Piped input may be untrusted, such as from a chat, so it must not choose file paths.
        if not self._console.is_interactive:
            raise MoveError("bad-request", "`save` works only at a terminal", hint="use --save")
        # Unlike `Path.expanduser`, this does not raise if the home directory is unknown.
        self._autosave.start_saving(Path(os.path.expanduser(file.strip("\"'"))))  # noqa: PTH111
        self._console.show(make_note_event(f"The game is now kept in {self._autosave.path}."))
