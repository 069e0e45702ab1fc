"""Build a ruleset's examples, which are its author's tests."""

from hackdsl.model.definitions import PICK, Example, LocatedString
from hackdsl.model.reading import Fields, to_located_string
from hackdsl.syntax.nodes import Scalar


def build_example(fields: Fields) -> Example:
    if "mean" in fields.entries:
        fields.require("of", "add `of:` with the expression whose mean this is")
    if "of" in fields.entries:
        fields.require("mean", "add `mean:` with the figure that you expect")
    fields.check_exclusive("maximise", "minimise")
    return Example(
        fields.span,
        scene=fields.read_string("scene"),
        after=fields.read_string("after"),
        set=read_settings(fields),
        faces=_read_faces(fields),
        moves=fields.read_strings("moves"),
        outcome=fields.read_string("outcome"),
        vars=_read_pairs(fields, "vars"),
        says=fields.read_strings("says"),
        refused=fields.read_string("refused"),
        odds=_read_pairs(fields, "odds"),
        files=fields.read_strings("with"),
        tactics=fields.read_string("tactics"),
        maximise=fields.read_string("maximise"),
        minimise=fields.read_string("minimise"),
        of=fields.read_string("of"),
        mean=fields.read_string("mean"),
        vary=_read_pairs(fields, "vary"),
    )


def _read_faces(fields: Fields) -> tuple[LocatedString, ...]:
    """Read `faces`, which is a list or a comma-separated scalar as for `--faces`."""
    node = fields.get("faces")
    if isinstance(node, Scalar):
        return tuple(LocatedString(face.strip(), node.span) for face in node.text.split(","))
    return fields.read_strings("faces")


def read_settings(fields: Fields) -> tuple[tuple[LocatedString, LocatedString], ...]:
    return *_read_picks(fields), *_read_pairs(fields, "set")


def _read_picks(fields: Fields) -> list[tuple[LocatedString, LocatedString]]:
    """Read `pick` as settings named `ROSTER.pick`."""
    return [
        (roster._replace(text=f"{roster.text}.{PICK}"), rows)
        for roster, rows in _read_pairs(fields, "pick")
    ]


def _read_pairs(fields: Fields, keyword: str) -> tuple[tuple[LocatedString, LocatedString], ...]:
    pairs = (
        (key, fields.reader.read_scalar(value)) for key, value, _ in fields.read_entries(keyword)
    )
    return tuple(
        (to_located_string(key), to_located_string(value)) for key, value in pairs if value
    )
