"""The Python API for `index.js`: calls take JSON, and return JSON or an object of the API."""

import json
from collections.abc import Callable
from functools import partial
from inspect import signature
from typing import Any

from hackdsl import DieRequest, Expression, Game, HackdslError, InputError, Ruleset
from hackdsl.diagnostics import quote_text, suggest_spelling
from hackdsl.npm import adapters

PACKAGE = adapters.Package()
_REFERENCE_KEY = "\0"


def call(target: object, name: str, arguments_json: str, *references: Any) -> object:
    """Read the attribute `name` of `target`, and call it if it is callable.

    `arguments_json` encodes `[arguments, options]`, with indices into `references`.
    """

    def resolve_reference(fields: dict[str, Any]) -> object:
        if _REFERENCE_KEY not in fields:
            return fields
        reference = references[fields[_REFERENCE_KEY]]
        return partial(_run_callback, reference) if callable(reference) else reference

    arguments, options = json.loads(arguments_json, object_hook=resolve_reference)
    try:
        value = adapters.get_member(target, name)
        if callable(value):
            _check_options(target, name, options)
            value = value(*arguments, **options)
    except HackdslError as error:
        return json.dumps({"error": error.to_json(), "text": str(error)})
    if isinstance(value, Game | Ruleset | Expression):
        return value
    return json.dumps({"value": _to_json_data(value)})


def _run_callback(callback: Callable[[str], str], argument: object) -> object:
    if isinstance(argument, DieRequest):
        seats = None if argument.seen_by is None else sorted(argument.seen_by)
        faces = [face if isinstance(face, int) else str(face) for face in argument.faces]
        argument = argument._asdict() | {"faces": faces, "seen_by": seats}
    return json.loads(callback(json.dumps(argument)))


def _check_options(target: object, name: str, options: object) -> None:
    if not isinstance(options, dict):
        raise InputError("bad-option", f"the options of `{name}` must be an object")
    if not options:
        return
    names = [
        parameter.name
        for function in adapters.list_option_sources(target, name)
        for parameter in signature(function).parameters.values()
        if parameter.default is not parameter.empty or parameter.kind is parameter.KEYWORD_ONLY
    ]
    for option in options.keys() - names:
        hint = suggest_spelling(option, names) or f"it takes {', '.join(names) or 'none'}"
        raise InputError("bad-option", f"`{name}` has no option {quote_text(option)}", hint=hint)


def _to_json_data(value: Any) -> object:
    if hasattr(value, "to_json"):
        return value.to_json()
    if hasattr(value, "tolist"):
        return json.loads(json.dumps(value.tolist(), default=str))
    return list(map(_to_json_data, value)) if isinstance(value, list | tuple) else value
