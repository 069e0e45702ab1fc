"""Build steps and the definitions that contain a step."""

from collections.abc import Container

from hackdsl.diagnostics import quote_text
from hackdsl.model.builders.subgames import build_subgame_call
from hackdsl.model.definitions import (
    Action,
    Arg,
    Assignment,
    Binding,
    Function,
    LocatedString,
    NamedStep,
    Outcome,
    OutcomeList,
    State,
    Step,
)
from hackdsl.model.names import check_name
from hackdsl.model.reading import Fields, to_located_string
from hackdsl.syntax.nodes import Scalar, Style, get_scalars
from hackdsl.syntax.tokens import is_name
from hackdsl.syntax.tree import (
    Call,
    Expr,
    Field,
    Index,
    Invalid,
    ListOf,
    Literal,
    Name,
    strip_groups,
)
from hackdsl.syntax.yaml_errors import deduplicate_names


def build_step(fields: Fields) -> Step:
    return Step(
        fields.span,
        when=fields.read_expression("when"),
        refuse=fields.read_template("refuse"),
        let=_read_bindings(fields),
        do=_read_calls(fields),
        play=build_subgame_call(fields),
        set=_read_assignments(fields),
        say=fields.read_template("say"),
        pick=fields.read_strings("pick"),
        cases=fields.build_each("cases", build_step),
        go=fields.read_expression("go"),
        to=fields.read_expression("to"),
        loop=fields.read_binding("for", "write it as in `for: who in party`"),
        title=fields.read_text("title"),
        explain=fields.read_text("explain"),
    )


def build_state(fields: Fields) -> State:
    actions = fields.build_each("actions", _build_action)
    step, together = build_step(fields), fields.value("together")
    if together:
        fields.require("for", "`together` needs those who choose, as in `for: me in [ann, bo]`")
        fields.require("seat", "say who chooses for each item, as in `seat: me`")
        fields.require_nonempty("actions", "`together` needs `actions` to choose from")
    for keyword, entry in fields.entries.items():
        if keyword in ("while", "then") and (together or not actions):
            message = f"`{keyword}` goes only in a state with `actions` and without `together`"
            hint = "to repeat a state or follow it with another, use `go`"
            fields.report.add_error("bad-value", entry.key.span, message, hint)
    then = fields.entries.get("then")
    return State(
        step,
        seat=fields.read_expression("seat"),
        actions=actions,
        default=_read_default(fields, actions),
        together=together and bool(step.loop and actions),
        repeat_while=fields.read_expression("while"),
        then=build_step(fields.reader.get_fields(then)) if then else None,
    )


def build_outcome(fields: Fields) -> Outcome:
    return Outcome(build_step(fields), fields.value("win"), fields.read_expression("once"))


def build_named_step(fields: Fields) -> NamedStep:
    return NamedStep(build_step(fields), _read_arg_names(fields))


def build_function(fields: Fields) -> Function:
    fields.require("value", "add `value:` with what it gives")
    value = fields.read_expression("value") or Invalid(fields.span)
    title, explain = fields.read_text("title"), fields.read_text("explain")
    return Function(
        fields.span, _read_arg_names(fields), _read_bindings(fields), value, title, explain
    )


def build_list(fields: Fields) -> OutcomeList:
    fields.require_nonempty("items", "add `items:` with a `name: text` line for each")
    items = fields.build_each("items", _build_item)
    return OutcomeList(
        fields.span,
        ask=fields.read_text("ask"),
        chooser=fields.read_expression("chooser"),
        number=fields.read_expression("count"),
        default=_read_default(fields, items),
        items=items,
    )


def _build_action(fields: Fields) -> Action:
    return Action(
        build_step(fields), fields.read_text("help"), fields.build_each("args", _build_arg)
    )


def _build_item(fields: Fields) -> Action:
    item = _build_action(fields)
    if item.step.say and list(fields.entries) == ["say"]:
        # A placeholder has no value until the item is picked.
        segments = (part if isinstance(part, str) else "…" for part in item.step.say.parts)
        return item._replace(help="".join(segments))
    return item


def _build_arg(fields: Fields) -> Arg:
    kind = fields.check_exclusive("formula", "options", "some_of", "text")
    if kind is None:
        fields.require("options", "write a range such as `1..4`, a list, `some_of` or a `formula`")
    elif kind != "some_of" and "count" in fields.entries:
        hint = f"to take several, write `some_of` in place of `{kind}`"
        span = fields.entries["count"].key.span
        fields.report.add_error("bad-value", span, "`count` goes only with `some_of`", hint)
    if kind == "text":
        if "default" in fields.entries:
            span = fields.entries["default"].key.span
            fields.report.add_error("bad-value", span, "free text has no `default`", "remove it")
        return Arg(fields.span, None, None, None, text=fields.read_text("text") or "")
    choices = (fields.read_expression(kind) if kind else None) or Invalid(fields.span)
    return Arg(
        fields.span,
        options=choices if kind in ("options", None) else None,
        formula=choices if kind == "formula" else None,
        default=fields.read_expression("default"),
        some_of=choices if kind == "some_of" else None,
        number=fields.read_expression("count") if kind == "some_of" else None,
    )


def _read_default(fields: Fields, moves: Container[str]) -> Expr | None:
    """Read `default`, which may be a move name that is not a valid identifier, such as
    `hot-wire`."""
    node = fields.get("default")
    if isinstance(node, Scalar) and node.text in moves and not is_name(node.text):
        return Literal(node.span, node.text)
    return fields.read_expression("default")


def _read_arg_names(fields: Fields) -> tuple[LocatedString, ...]:
    name_nodes = get_scalars(fields.get("args"))
    for name in name_nodes:
        check_name(name, fields.report)
    deduplicate_names(name_nodes, fields.report)
    return tuple(map(to_located_string, name_nodes))


def _read_bindings(fields: Fields) -> tuple[Binding, ...]:
    read_expression = fields.reader.read_expression
    return tuple(
        Binding(to_located_string(key), read_expression(value))
        for key, value, _ in fields.read_entries("let")
    )


def _read_calls(fields: Fields) -> tuple[Expr, ...]:
    expr = fields.read_expression("do")
    if expr is None:
        return ()
    calls = []
    for call in flatten_calls(expr):
        if isinstance(call, Literal) and isinstance(call.value, str):
            # A step is never a string, so the quotes in `["dig(1)"]` are YAML quoting.
            style: Style = "single" if call.span.text.startswith("'") else "double"
            call = fields.reader.read_expression(Scalar(call.span, call.value, style))
        if isinstance(call, Call | Name):
            calls.append(call)
        elif not isinstance(call, Invalid):
            hint = "write a step's name, as in `dig(3)`; to change a var, use `set`"
            fields.report.add_error("bad-value", call.span, "`do` runs only named steps", hint)
    return tuple(calls)


def flatten_calls(expr: Expr) -> list[Expr]:
    """Flatten nested lists in `expr`, so that an inherited list of steps is spliced in."""
    expr = strip_groups(expr)
    if isinstance(expr, ListOf):
        return [call for item in expr.items for call in flatten_calls(item)]
    return [expr]


def _read_assignments(fields: Fields) -> tuple[Assignment, ...]:
    assignments = []
    for key, value, _ in fields.read_entries("set"):
        root = target = fields.reader.read_expression(key)
        while isinstance(root, Index | Field):
            root = root.target
        expression = fields.reader.read_expression(value)
        if isinstance(root, Name):
            assignments.append(Assignment(target, expression))
        elif not isinstance(root, Invalid):
            hint = "write a var's name, as in `tries` or `depth[me]`"
            fields.report.add_error(
                "bad-value", key.span, f"{quote_text(key.text)} cannot be set", hint
            )
        if isinstance(value, Scalar) and value.text[:1] == "+" and isinstance(expression, Literal):
            message = (
                f"this sets {quote_text(key.text)} to {expression.span.text}, and adds nothing"
            )
            hint = f"to add, write `{key.text} + {expression.span.text}`"
            fields.report.add_warning("bad-value", value.span, message, hint)
    return tuple(assignments)
