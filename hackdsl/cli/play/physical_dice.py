"""The `die` events of the line protocol, which ask for physical dice one at a time."""

from collections import deque

from hackdsl import DieRequest, HackdslError, MoveError
from hackdsl.cli.play.console import restrict_audience
from hackdsl.cli.play.protocol import LineProtocol
from hackdsl.cli.play.requests import normalise_command_name
from hackdsl.engine.face_parsing import split_faces
from hackdsl.model.definitions import GM
from hackdsl.values import Bag, format_value


class MoveCancelledError(Exception):
    """The user cancelled the move whose dice were being requested."""


class PhysicalDice:
    """A dice callback that reads faces from the console.

    One line may hold several faces; a blank line lets the engine roll.
    """

    def __init__(self, console: LineProtocol, seat: str | None) -> None:
        self._console = console
        self.seat = seat  # The seat whose view is displayed.
        self.is_before_first_move = True  # The initial rolls cannot be cancelled.
        self._pending_faces: deque[str] = deque()

    def __call__(self, request: DieRequest) -> str | None:
        if request.seen_by is not None and not self._is_viewer_in(GM, *request.seen_by):
            return None
        while True:
            try:
                if not self._pending_faces:
                    self._prompt_for_faces(request)
                face = self._pending_faces.popleft() if self._pending_faces else None
                if face is not None:
                    request.check(face)
                return face
            except HackdslError as error:
                self._pending_faces.clear()
                event = {"event": "refused", **error.to_json()}
                self._console.show(
                    restrict_audience(event, None if request.seen_by is None else self.seat)
                )

    def _is_viewer_in(self, *seats: str) -> bool:
        # Ignore case: before the game starts, `self.seat` is the unresolved option value.
        return self.seat is not None and self.seat.casefold() in map(str.casefold, seats)

    def _prompt_for_faces(self, request: DieRequest) -> None:
        faces = request.faces
        fields = {"event": "die", "die": request.die, "roll": request.roll}
        labels: list[str] = []
        if isinstance(faces, range):
            face_fields: dict[str, object] = {"range": [faces[0], faces[-1]]}
        else:
            labels = [
                face.format_label() if isinstance(face, Bag) else format_value(face)
                for face in faces
            ]
            face_fields = {"faces": list(dict.fromkeys(labels))}
        is_hidden = request.seen_by is not None
        event = {**fields, "number": request.number, **face_fields, "hidden": is_hidden}
        self._console.show(restrict_audience(event, self.seat if is_hidden else None))
        line = self._console.read_faces()
        if line.lower() not in map(str.lower, labels):
            self._run_command(normalise_command_name(line))
        self._pending_faces.extend(split_faces(line))

    def _run_command(self, command: str) -> None:
        if command == "quit":
            raise EOFError
        if command == "undo" and self.is_before_first_move:
            raise MoveError("bad-request", "there is no move to take back yet")
        if command == "undo":
            raise MoveCancelledError

    def drain_pending_faces(self) -> list[str]:
        """Remove and return the unused faces, so that the next move does not consume them."""
        faces = list(self._pending_faces)
        self._pending_faces.clear()
        return faces
