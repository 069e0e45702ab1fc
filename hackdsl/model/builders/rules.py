"""Build the rules of one scene, with its seats and inputs."""

from hackdsl.diagnostics import quote_text
from hackdsl.model.builders.bounds import parse_bounds
from hackdsl.model.builders.dice import build_die
from hackdsl.model.builders.effects import add_effects
from hackdsl.model.builders.seats import build_seats
from hackdsl.model.builders.steps import (
    build_function,
    build_list,
    build_named_step,
    build_outcome,
    build_state,
)
from hackdsl.model.builders.subgames import build_subgame
from hackdsl.model.builders.tables import build_table
from hackdsl.model.builders.tactics import build_gm_tactics, build_tactics
from hackdsl.model.builders.variables import build_var, read_options
from hackdsl.model.definitions import Input, LocatedString, Rules
from hackdsl.model.reading import Fields
from hackdsl.syntax.nodes import Node
from hackdsl.syntax.scalars import parse_number
from hackdsl.values import Number


def build_rules(scene: Fields) -> Rules:
    tables_node, tables = scene.get("tables"), scene.build_each("tables", build_table)
    rules = Rules(
        scene.span,
        title=scene.read_text("title"),
        about=scene.read_text("about"),
        start=scene.read_string("start"),
        seats=build_seats(scene, tables),
        inputs=scene.build_each("inputs", _build_input, tables_node),
        dice=scene.build_each("dice", build_die),
        tables=tables,
        lists=scene.build_each("lists", build_list),
        functions=scene.build_each("functions", build_function),
        steps=scene.build_each("steps", build_named_step),
        vars=scene.build_each("vars", build_var, tables_node),
        states=scene.build_each("states", build_state),
        outcomes=scene.build_each("outcomes", build_outcome),
        score=scene.read_expression("score"),
        subgames=scene.build_each("subgames", build_subgame),
        tactics=scene.build_each("tactics", build_tactics),
        gm_tactics=build_gm_tactics(scene),
    )
    return add_effects(rules, scene)


def _build_input(fields: Fields, tables: Node | None) -> Input:
    fields.require("default", "add `default:` with the value to use when the GM sets none")
    default, options = fields.read_string("default"), read_options(fields, tables)
    range_text = fields.read_string("range")
    bounds = parse_bounds(range_text, fields.report) if range_text else None
    if range_text and options:
        fields.report_conflict("a `range` and `options`", range_text.span)
        bounds = None
    # An invalid field gets a consistent placeholder, to avoid cascading errors.
    if default is None:
        default = LocatedString(
            options[0] if options else str(bounds[0] if bounds else 0), fields.span
        )
    if "options" in fields.entries and not options:
        options = (default.text,)
    ask, title = fields.read_text("ask"), fields.read_text("title")
    return Input(fields.span, ask, default, bounds, _read_step_size(fields), options, title)


def _read_step_size(fields: Fields) -> Number:
    step_text = fields.read_string("step")
    if step_text is None:
        return 1
    step = parse_number(step_text.text)
    if step is None or step <= 0:
        message = f"`step` is a number above 0, not {quote_text(step_text.text)}"
        fields.report.add_error("bad-value", step_text.span, message)
        return 1
    return step
