"""Parse a typed answer to a roll request."""

from hackdsl import Game, InputError, RollRequestView
from hackdsl.engine.face_parsing import split_faces


def submit_roll_line(game: Game, request: RollRequestView, line: str, seat: str | None) -> None:
    """Submit `line`: a total, a face for each die, or nothing to use the generator.

    One number is a total where `request` accepts one, unless it is in brackets.
    """
    faces = split_faces(line.removeprefix("[").removesuffix("]"))
    if not faces:
        game.submit_roll(seat=seat)
    elif len(faces) > 1 or line.startswith("[") or not request["accepts_total"]:
        game.submit_roll(faces, seat=seat)
    else:
        try:
            game.submit_roll(total=line, seat=seat)
        except InputError:
            # An exploding die's highest face is no total, and asks for another die.
            if request["count"] > 1 or request["modifier"]:
                raise
            game.submit_roll(faces, seat=seat)
