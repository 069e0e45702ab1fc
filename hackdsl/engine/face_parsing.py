"""Parse the face of a physical die as typed by a player."""

import re
from collections.abc import Iterator, Sequence

from hackdsl.diagnostics import InputError, Span, format_list, quote_text, suggest_spelling
from hackdsl.ir.domains import normalise_name
from hackdsl.syntax.scalars import parse_number
from hackdsl.values import Bag, Value, format_value


def split_faces(line: str) -> list[str]:
    """Split `line` at commas and spaces, except those around the `+` within a face."""
    return re.findall(r"[^\s,]+", "+".join(part.strip() for part in line.split("+")))


def parse_face_index(faces: Sequence[Value], text: str, die_name: str, span: Span | None) -> int:
    for face in _iter_candidate_faces(faces, text.strip()):
        if face in faces:
            return faces.index(face)
    if isinstance(faces, range):
        labels = [f"{faces[0]} to {faces[-1]}"]
    else:
        labels = list(
            dict.fromkeys(
                face.format_label() if isinstance(face, Bag) else format_value(face)
                for face in faces
            )
        )
    suggestion = None if parse_number(text) is not None else suggest_spelling(text, labels)
    message = f"{die_name} cannot show {quote_text(text)}"
    raise InputError("bad-face", message, span, suggestion or f"it shows {format_list(labels)}")


def _iter_candidate_faces(faces: Sequence[Value], text: str) -> Iterator[Value]:
    """Yield the values that `text` could denote, most likely first."""
    if not isinstance(faces[0], Bag):
        number = parse_number(text)
        if number is not None and (number.denominator == 1 or not isinstance(faces, range)):
            yield number
        if not isinstance(faces, range):
            yield text
            yield from (
                face for face in faces if normalise_name(format_value(face)) == normalise_name(text)
            )
        return
    symbols = {symbol for face in faces for symbol, _ in face}
    if text.lower() in ("blank", "-", "–", "0"):
        yield Bag()
    # Try full names, prefixes, and one letter per symbol.
    for parts in (re.split(r"\s*\+\s*", text.lower()), list(text.lower())):
        matches = [
            [symbol for symbol in symbols if symbol.lower() == part]
            or [symbol for symbol in symbols if part and symbol.lower().startswith(part)]
            for part in parts
        ]
        if matches and all(len(names) == 1 for names in matches):
            yield Bag.from_bags([(names[0], 1)] for names in matches)
