"""Build the entries of `subgames`, and the `play` of a step."""

from hackdsl.model.builders.examples import read_settings
from hackdsl.model.definitions import Binding, Subgame, SubgameCall
from hackdsl.model.reading import Fields, to_located_string
from hackdsl.model.references import read_reference
from hackdsl.syntax.nodes import Mapping, Scalar


def build_subgame(fields: Fields) -> Subgame:
    if "scene" not in fields.entries:
        fields.require("ruleset", "add `ruleset:` with a file or a shipped name, or a `scene` here")
    node = fields.get("ruleset")
    reference = read_reference(fields.node if isinstance(node, Scalar) else node, fields.report)
    return Subgame(
        fields.span,
        ruleset=to_located_string(reference.name) if reference else None,
        reference=reference,
        scene=fields.read_string("scene"),
        after=fields.read_string("after"),
        set=read_settings(fields),
        files=fields.read_strings("with"),
        title=fields.read_text("title"),
    )


def build_subgame_call(step: Fields) -> SubgameCall | None:
    if not isinstance(step.get("play"), Mapping):
        return None
    fields = step.reader.get_fields(step.entries["play"])
    fields.require("subgame", "name an entry of `subgames`, as in `play: terminal`")
    name = fields.read_string("subgame")
    return name and SubgameCall(
        name,
        seats=_read_bindings(fields, "seats"),
        set=_read_bindings(fields, "set"),
        moves=fields.read_expression("moves"),
    )


def _read_bindings(fields: Fields, keyword: str) -> tuple[Binding, ...]:
    return tuple(
        Binding(to_located_string(key), fields.reader.read_expression(value))
        for key, value, _ in fields.read_entries(keyword)
    )
