"""Write the resolved ruleset as JSON that conforms to `grammars/export.schema.json`."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from hackdsl.check.scene import check_scene
from hackdsl.convert.exporting.scene import Scene, get_start_state
from hackdsl.convert.exporting.transitions import iter_terms
from hackdsl.convert.results import ConversionLog
from hackdsl.diagnostics import Report, Span
from hackdsl.dice.spec import Die
from hackdsl.ir.terms import Load
from hackdsl.model import definitions as model
from hackdsl.model.variants.inheriting import INHERITED
from hackdsl.model.walk import unpack_call
from hackdsl.syntax import tree
from hackdsl.syntax.tree import strip_groups
from hackdsl.values import Record, Value, to_json

VERSION = 1

JsonObject = dict[str, Any]
_Item = TypeVar("_Item")

_EXPORTED_FIELD_NAMES = {
    "loop": "each",
    "number": "count",
    "choices": "options",
    "repeat_while": "while",
}
_LITERAL_KINDS = {str: "text", bool: "truth", type(None): "none"}


def export_json(scenes: Sequence[Scene], log: ConversionLog) -> str:
    document = scenes[0].ruleset.compiled_ruleset.document
    data = _build_object(
        format="hackdsl-export",
        version=VERSION,
        title=document.title,
        about=document.about,
        ruleset_version=document.version,
        license=document.license,
        credit=document.credit,
        scenes=[{"name": scene.name} | _SceneWriter(scene, log).serialise() for scene in scenes],
    )
    if document.examples:
        log.record_loss("the examples are tests, not rules, and are left out")
    return json.dumps(data, indent=2) + "\n"


def _build_object(**fields: Any) -> JsonObject:
    return {name: value for name, value in fields.items() if value is not None}


def _serialise_named(
    definitions: Mapping[str, _Item], serialise: Callable[[_Item], JsonObject]
) -> list[JsonObject]:
    return [{"name": name} | serialise(definition) for name, definition in definitions.items()]


def _serialise_faces(die: Die) -> JsonObject:
    if isinstance(die.faces, range):
        return {"range": [die.faces[0], die.faces[-1]]}
    return {"faces": [to_json(face) for face in die.faces]}


def _serialise_constant(value: Value) -> JsonObject:
    if isinstance(value, Record):
        fields = [
            {"name": name, "value": _serialise_constant(field_value)}
            for name, field_value in value.to_dict().items()
        ]
        return {"op": "record", "fields": fields}
    if isinstance(value, tuple):
        return {"op": "list", "items": list(map(_serialise_constant, value))}
    return _build_object(op=_LITERAL_KINDS.get(type(value), "number"), value=to_json(value))


class _SceneWriter:
    def __init__(self, scene: Scene, log: ConversionLog) -> None:
        self._scene, self._log, plan = scene, log, scene.plan
        rules = self._rules = plan.rules
        # Check the unused definitions too, to resolve the bare names in them.
        spans = {table.span for table in rules.tables.values()}
        spans |= {function.span for function in rules.functions.values()}
        spans |= {named.step.span for named in rules.steps.values()}
        spans |= {
            hook.pattern.span
            for effect in rules.effects.values()
            for hook in effect.hooks
            if hook.step
        }
        unused = spans - set(plan.references.values())
        self._plan = check_scene(rules, Report(), unused=unused)[0] if unused else plan
        self._slots = {(slot.name, slot.span) for slot in self._plan.slots}
        # An `each` or `together` loop is unrolled, so its variable has no slot.
        loops = [
            *(var.each for var in rules.vars.values()),
            *(state.step.loop for state in rules.states.values()),
        ]
        self._slots |= {loop.name for loop in loops if loop}
        self._effect_names: set[str] = set()  # The names that the current pattern binds.
        used = set(self._plan.references.values())
        self._steps = rules.steps if rules.states else {}
        self._lists = {
            name: outcome_list
            for name, outcome_list in rules.lists.items()
            if outcome_list.span in used
        }
        if unreachable_names := [
            *(rules.steps.keys() - self._steps),
            *(rules.lists.keys() - self._lists),
        ]:
            log.record_loss(
                "a scene leaves out the steps and lists that it can never run",
                *sorted(unreachable_names),
            )

    @cached_property
    def _load_spans(self) -> set[Span]:
        return {term.span for term in iter_terms(self._plan) if isinstance(term, Load)}

    def serialise(self) -> JsonObject:
        rules, serialise_fields = self._rules, self._serialise_fields
        return serialise_fields(rules, "title about score") | _build_object(
            start=get_start_state(rules),
            seats=_serialise_named(
                rules.seats, lambda definition: serialise_fields(definition, "side")
            ),
            inputs=[
                self._serialise_input(name, definition) for name, definition in rules.inputs.items()
            ],
            dice=_serialise_named(rules.dice, lambda definition: _serialise_faces(definition.die)),
            tables=_serialise_named(rules.tables, self._serialise_table),
            lists=_serialise_named(self._lists, self._serialise_list),
            functions=_serialise_named(
                rules.functions,
                lambda definition: (
                    {"args": []} | serialise_fields(definition, "title explain args let value")
                ),
            ),
            steps=_serialise_named(
                self._steps,
                lambda definition: (
                    {"args": []}
                    | serialise_fields(definition, "args")
                    | self._serialise_step(definition.step)
                ),
            ),
            vars=[self._serialise_var(name, var) for name, var in rules.vars.items()],
            effects=_serialise_named(rules.effects, self._serialise_effect) or None,
            subgames=[self._serialise_subgame(name) for name in rules.subgames] or None,
            states=_serialise_named(rules.states, self._serialise_state),
            outcomes=_serialise_named(
                rules.outcomes,
                lambda definition: (
                    self._serialise_step(definition.step) | serialise_fields(definition, "win once")
                ),
            ),
            tactics=_serialise_named(rules.tactics, self._serialise_tactics) or None,
            gm_tactics=rules.gm_tactics
            and {"name": model.GM} | self._serialise_tactics(rules.gm_tactics),
        )

    def _serialise_subgame(self, name: str) -> JsonObject:
        subgame, scene = self._rules.subgames[name], self._scene.subgames[name]
        assert subgame.setup
        return self._serialise_fields(subgame, "after") | _build_object(
            name=name,
            title=subgame.setup.title,
            credit=scene.ruleset.credit,
            fixed=sorted({setting for setting, key in subgame.setup.overridden if not key}) or None,
            scene={"name": scene.name} | _SceneWriter(scene, self._log).serialise(),
        )

    def _serialise_tactics(self, tactics: model.Tactics) -> JsonObject:
        field_names = "action when minimise maximise"
        return _build_object(
            ratings=self._serialise_values(tactics.ratings.values()),
            rules=[self._serialise_fields(rule, field_names) for rule in tactics.rules] or None,
        )

    def _serialise_fields(self, definition: object, names: str) -> JsonObject:
        """Serialise the non-empty fields of `definition` in the space-separated `names`."""
        return {
            _EXPORTED_FIELD_NAMES.get(name, name): self._serialise_value(value)
            for name in names.split()
            if (value := getattr(definition, name)) not in (None, ())
        }

    def _serialise_value(self, value: object) -> Any:
        match value:
            case tree.Expr():
                return self._serialise_expr(value)
            case model.LocatedString(text):
                return text
            case model.Binding(name, expr):
                return {"name": name.text, "value": self._serialise_expr(expr)}
            case model.Assignment(target, expr):
                return {
                    "target": self._serialise_target(target),
                    "value": self._serialise_expr(expr),
                }
            case tuple():
                return self._serialise_values(value)
        return to_json(value)

    def _serialise_values(self, values: Iterable[object]) -> list[Any]:
        return list(map(self._serialise_value, values))

    def _serialise_input(self, name: str, definition: model.Input) -> JsonObject:
        domain = self._plan.inputs[name][1]
        value = _build_object(
            name=name, kind=domain.type.kind, default=to_json(self._scene.inputs[name])
        )
        return (
            value
            | self._serialise_fields(definition, "title ask")
            | self._serialise_fields(domain, "choices range step")
        )

    def _serialise_table(self, table: model.Table) -> JsonObject:
        rows = list(map(self._serialise_row, table.rows))
        columns = [
            _build_object(
                name=name,
                aliases=list(column.aliases),
                default=column.default,
                range=column.range and "{}..{}".format(*column.range),
            )
            for name, column in table.columns.items()
        ]
        return self._serialise_fields(table, "title ask roll") | _build_object(
            secret=table.secret or None,
            carry=None if table.carries_rows else False,
            columns=columns or None,
            rows=rows,
        )

    def _serialise_row(self, row: model.Row) -> JsonObject:
        return _build_object(
            key=row.key.text,
            ranges=[list(map(to_json, interval)) for interval in row.ranges] or None,
            cell=self._serialise_expr(row.cell),
            step=row.step and {"name": row.key.text} | self._serialise_step(row.step),
        )

    def _serialise_list(self, outcome_list: model.OutcomeList) -> JsonObject:
        chooser_name = (
            outcome_list.chooser.name if isinstance(outcome_list.chooser, tree.Name) else None
        )
        mode = chooser_name if chooser_name in ("random", "all") else "choice"
        return self._serialise_fields(outcome_list, "ask number default") | _build_object(
            mode=mode,
            chooser=self._serialise_seat(outcome_list.chooser, model.GM)
            if mode == "choice"
            else None,
            items=_serialise_named(
                outcome_list.items,
                lambda item: self._serialise_step(item.step) | self._serialise_fields(item, "help"),
            ),
        )

    def _serialise_var(self, name: str, var: model.Var) -> JsonObject:
        slot, starts = self._scene.plan.vars[name].slot, self._scene.setup.initial_values
        return _build_object(
            name=name,
            **self._serialise_fields(var, "title each each_seat start range options carry"),
            show=None if var.show else False,
            given=_serialise_constant(starts[slot]) if slot in starts else None,
            seen_by=self._serialise_value(var.seen_by),
        )

    def _serialise_effect(self, effect: model.Effect) -> JsonObject:
        def serialise_rule(
            pattern: model.CallPattern, body: tree.Expr | model.Step | None
        ) -> JsonObject:
            fields: JsonObject = {"args": []} | self._serialise_fields(pattern, "name args")
            self._effect_names = {*fields["args"], model.HOLDER}
            if isinstance(body, model.Step):
                fields["step"] = {"name": pattern.name.text} | self._serialise_step(body)
            elif body:
                self._effect_names.add(INHERITED)
                fields["value"] = self._serialise_expr(body)
            self._effect_names = set()
            return fields

        rules = {"change": [serialise_rule(*change) for change in effect.changes]}
        for phase in ("before", "after", "countdown") if self._steps else ():
            rules[phase] = [
                serialise_rule(hook.pattern, hook.step)
                for hook in effect.hooks
                if hook.phase == phase
            ]
        starts = [
            {"name": row, "value": self._serialise_expr(start)}
            for row, start in effect.starts.items()
        ]
        return _build_object(explain=effect.explain, starts=starts, **rules)

    def _serialise_state(self, state: model.State) -> JsonObject:
        if not state.actions:
            return self._serialise_step(state.step)
        return self._serialise_step(state.step) | _build_object(
            seat=self._serialise_seat(state.seat, next(iter(self._rules.seats))),
            together=state.together or None,
            **self._serialise_fields(state, "repeat_while"),
            then=state.then and {"name": "then"} | self._serialise_step(state.then),
            default=self._serialise_expr(state.default),
            actions=_serialise_named(state.actions, self._serialise_action),
        )

    def _serialise_action(self, action: model.Action) -> JsonObject:
        field_names = "options formula some_of number text default"
        args = _serialise_named(action.args, lambda arg: self._serialise_fields(arg, field_names))
        return (
            self._serialise_step(action.step)
            | self._serialise_fields(action, "help")
            | {"args": args}
        )

    def _serialise_seat(self, expr: tree.Expr | None, default_seat: str) -> JsonObject:
        return self._serialise_expr(expr) or _serialise_constant(default_seat)

    def _serialise_step(self, step: model.Step) -> JsonObject:
        calls = [
            {
                "step" if name in self._rules.steps else "table": name,
                "args": self._serialise_values(args),
            }
            for name, args in map(unpack_call, step.do)
        ]
        fields = self._serialise_fields(
            step, "title explain loop when refuse let set say pick go to"
        )
        return fields | _build_object(
            play=step.play and self._serialise_fields(step.play, "subgame seats set moves"),
            do=calls or None,
            cases=_serialise_named(step.cases, self._serialise_step) or None,
        )

    def _serialise_target(self, expr: tree.Expr) -> JsonObject:
        if isinstance(expr, tree.Index | tree.Field):
            return (self._serialise_expr(expr) or {}) | {"of": self._serialise_target(expr.target)}
        return {"op": "load", "name": unpack_call(expr)[0]}

    def _serialise_expr(self, expr: tree.Expr | None) -> JsonObject | None:
        serialise = self._serialise_expr
        match expr and strip_groups(expr):
            case tree.Literal(_, value):
                return _serialise_constant(value)
            case tree.Name(span, name):
                return self._serialise_name(name, span)
            case tree.Unary(_, operator, operand):
                return {
                    "op": "not" if operator == "not" else "negate",
                    "args": [serialise(operand)],
                }
            case tree.Binary(_, operator, left, right):
                return {"op": operator, "args": [serialise(left), serialise(right)]}
            case tree.Conditional(_, test, then, otherwise):
                return {
                    "op": "if",
                    "test": serialise(test),
                    "then": serialise(then),
                    "else": serialise(otherwise),
                }
            case tree.Call(_, callee, args):
                return self._serialise_call(callee.name, args)
            case tree.Index(_, target, index):
                return {"op": "index", "of": serialise(target), "index": serialise(index)}
            case tree.Field(span, _, field) if (
                name := "".join(span.text.split())
            ) in self._plan.vars and field.span in self._plan.references:
                return {"op": "load", "name": name}
            case tree.Field(_, target, field):
                return {"op": "field", "of": serialise(target), "name": field.name}
            case tree.ListOf(_, items):
                return {"op": "list", "items": self._serialise_values(items)}
            case tree.RecordOf(_, fields):
                record_fields = [
                    {"name": name, "value": serialise(value)} for name, value in fields.items()
                ]
                return {"op": "record", "fields": record_fields}
            case tree.Comprehension(_, item, clauses):
                loops = [
                    _build_object(name=variable.name, of=serialise(items), test=serialise(test))
                    for variable, items, test in clauses
                ]
                return {"op": "each", "for": loops, "item": serialise(item)}
            case tree.Template(_, parts):
                segments = [part if isinstance(part, str) else serialise(part) for part in parts]
                return {"op": "template", "parts": segments}
            case tree.Roll() as roll:
                return self._serialise_roll(roll)
        return None

    def _serialise_name(self, name: str, span: Span) -> JsonObject:
        rules, definition = self._rules, self._plan.references.get(span)
        if name in self._effect_names:
            return {"op": "load", "name": name}
        if (name, definition) in self._slots:
            # An option's definition span is that of its input or var, and the two may share a name.
            owner = rules.inputs.get(name) or rules.vars.get(name)
            if not (owner and name in (owner.options or ())) or span in self._load_spans:
                return {"op": "load", "name": name}
        if name in rules.functions and definition == rules.functions[name].span:
            return self._serialise_call(name, ())
        if name in rules.tables and definition == rules.tables[name].span:
            return {"op": "row_names", "table": name}
        side = rules.resolve_seat_group(name)
        return _serialise_constant(
            side if side and definition is None and name not in rules.seats else name
        )

    def _serialise_call(self, name: str, args: tuple[tree.Expr, ...]) -> JsonObject:
        if name in self._rules.functions:
            return {"op": "call", "name": name, "args": self._serialise_values(args)}
        if name in self._rules.tables:
            return {"op": "lookup", "table": name, "args": self._serialise_values(args)}
        if name == "roll":
            return {"op": "roll_table", "table": unpack_call(args[0])[0]}
        return {"op": "library", "name": name, "args": self._serialise_values(args)}

    def _serialise_roll(self, roll: tree.Roll) -> JsonObject:
        sides = tree.Literal(roll.span, 100) if roll.sides == "%" else roll.sides
        modifiers = [
            _build_object(
                kind=kind,
                test=comparison if amount and kind[0] in "!r" else None,
                amount=self._serialise_expr(amount),
                faces=list(faces) or None,
            )
            for kind, amount, comparison, faces in roll.modifiers
        ]
        return _build_object(
            op="dice",
            count=self._serialise_expr(roll.number),
            sides=self._serialise_expr(sides) if isinstance(sides, tree.Expr) else None,
            die=roll.die_name and roll.die_name.name,
            fudge=sides == "F" or None,
            modifiers=modifiers,
        )
