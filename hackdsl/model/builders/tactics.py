"""Build tactics, which are a mapping of ratings or a list of ordered rules."""

from hackdsl import limits
from hackdsl.diagnostics import quote_text
from hackdsl.model.definitions import Binding, Tactics, TacticsRule
from hackdsl.model.reading import Fields, to_located_string
from hackdsl.syntax.nodes import InvalidNode, Mapping, Sequence


def build_tactics(fields: Fields) -> Tactics:
    node, reader = fields.node, fields.reader
    items = node.items if isinstance(node, Sequence) else []
    if not (items or fields.entries or isinstance(node, InvalidNode)):
        hint = "add a line for each action, with an expression that rates it: `attack: 1`"
        fields.report.add_error(
            "missing-value", fields.span, f"{quote_text(fields.name)} is empty", hint
        )
    limits.TACTICS_RULES.check(len(items), fields.span)
    ratings = {
        name: Binding(to_located_string(entry.key), reader.read_expression(entry.value))
        for name, entry in fields.entries.items()
    }
    rules = (
        _build_rule(Fields(reader, item, item.span, f"rule {number}"))
        for number, item in enumerate(items, 1)
        if isinstance(item, Mapping)
    )
    return Tactics(ratings, tuple(filter(None, rules)))


def build_gm_tactics(scene: Fields) -> Tactics | None:
    entry = scene.entries.get("gm_tactics")
    return build_tactics(scene.reader.get_fields(entry)) if entry else None


def _build_rule(fields: Fields) -> TacticsRule | None:
    fields.require("action", "name the action that it plays, as in `action: attack`")
    fields.check_exclusive("minimise", "maximise")
    action = fields.read_string("action")
    expressions = map(fields.read_expression, ("when", "minimise", "maximise"))
    return action and TacticsRule(action, *expressions)
