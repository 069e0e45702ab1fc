"""Build named dice from their faces."""

from collections.abc import Sequence

from hackdsl import limits
from hackdsl.diagnostics import Report, quote_text
from hackdsl.dice.spec import Die, Face
from hackdsl.model.definitions import NamedDie
from hackdsl.model.reading import Fields
from hackdsl.syntax.nodes import InvalidNode, Scalar, get_scalars
from hackdsl.syntax.ranges import parse_ranges
from hackdsl.syntax.scalars import parse_number
from hackdsl.syntax.tokens import is_name
from hackdsl.values import Bag

_FACES_HINT = (
    "write a list such as `[0, 1, 2]` or `[blank, hit, hit+heat]`, or a run such as `0..9`"
)


def build_die(fields: Fields) -> NamedDie:
    node, report = fields.node, fields.report
    face_nodes = get_scalars(node)
    if not face_nodes and not isinstance(node, InvalidNode):
        report.add_error(
            "missing-value", fields.span, f"{quote_text(fields.name)} has no faces", _FACES_HINT
        )
    faces = (
        _parse_face_range(node, report)
        if isinstance(node, Scalar)
        else _parse_face_list(face_nodes, report)
    )
    return NamedDie(fields.span, Die(f"d[{fields.name}]", faces or (1,)))


def _parse_face_range(scalar: Scalar, report: Report) -> Sequence[Face]:
    match parse_ranges(scalar.text):
        case [(int(low), int(high))] if high - low >= limits.SIDES.maximum:
            report.add(limits.SIDES.make_error(scalar.span).diagnostics[0])
        case [(int(low), int(high))] if low < high or (".." in scalar.text and low == high):
            return range(low, high + 1)
        case _:
            message = f"{quote_text(scalar.text)} is not a list of faces"
            report.add_error("bad-dice", scalar.span, message, _FACES_HINT)
    return ()


def _parse_face_list(face_nodes: list[Scalar], report: Report) -> Sequence[Face]:
    faces: list[Face] = []
    for scalar in face_nodes:
        face = _parse_face(scalar.text)
        if face is None:
            message = f"{quote_text(scalar.text)} is neither a number nor symbols"
            hint = "a symbol is one word; join several with `+`, as in `hit+hit`"
            report.add_error("bad-dice", scalar.span, message, hint)
        elif faces and isinstance(face, Bag) != isinstance(faces[0], Bag):
            message = "the faces of a die are all numbers or all symbols"
            hint = "an empty face is `0` among numbers, and `blank` among symbols"
            report.add_error("bad-dice", scalar.span, message, hint)
        else:
            faces.append(face)
    return tuple(faces)


def _parse_face(text: str) -> Face | None:
    if (number := parse_number(text)) is not None:
        return number
    symbols = [symbol.strip() for symbol in text.split("+")]
    if not all(map(is_name, symbols)):
        return None
    return Bag.from_bags([(symbol, 1)] for symbol in symbols if symbol.lower() != "blank")
