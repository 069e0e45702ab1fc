"""Generate the initial text of a new ruleset or variant."""

import json
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from string import Template
from typing import TypeAlias

import hackdsl
from hackdsl.diagnostics import Report, Source
from hackdsl.syntax.nodes import Node, Scalar, get_entries
from hackdsl.syntax.yaml_reader import read_yaml

_LineTree: TypeAlias = dict[int, "_LineTree"]  # Line number to nested lines.

_TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")
# Path patterns of the rules that a GM most often changes, in order, with the maximum count of each.
_SUGGESTION_LIMITS = {
    "inputs/*/default": 16,
    "functions/*/value": 2,
    "tables/*/rows/*": 3,
    "outcomes/*/say": 1,
}


def read_starter_template() -> str:
    return (_TEMPLATE_DIRECTORY / "starter.yaml").read_text("utf-8")


def render_variant_template(base: "hackdsl.Ruleset", extends: str) -> str:
    """Return an empty variant of `base`, with some of its rules as commented suggestions."""
    template = Template((_TEMPLATE_DIRECTORY / "variant.yaml").read_text("utf-8"))
    return template.substitute(
        title=_quote_scalar(f"{base.title or Path(base.name).name}, with house rules"),
        extends=_quote_scalar(extends),
        suggestions="\n".join(f"# {line}" for line in _list_suggestions(base)),
    )


def _quote_scalar(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def _list_suggestions(base: "hackdsl.Ruleset") -> list[str]:
    """Return selected lines of the merged rules of `base`, each below its ancestor keys."""
    text = base.merged(origins=False)
    leaves: dict[str, tuple[Scalar, ...]] = {}
    for keys, value in _iter_leaves(read_yaml(Source("", text), Report()), ()):
        names = [key.text for key in keys]
        is_in_first_scene = names[:2] == ["scenes", base.scenes[0]]
        path = "/".join(names[2:] if is_in_first_scene else names)
        is_one_line = value.span.line == keys[-1].span.line
        is_formula = path.startswith("functions/") and not value.text.isdigit()
        if is_one_line and not is_formula and (is_in_first_scene or path not in leaves):
            leaves[path] = keys
    input_paths = [
        f"inputs/{description['name']}/default" for description in base.describe()["inputs"]
    ]
    paths = [path for path in input_paths if path in leaves]
    paths += [path for path in leaves if not path.startswith("inputs/")]
    line_tree: _LineTree = {}
    for pattern, max_count in _SUGGESTION_LIMITS.items():
        matching_paths = [
            path
            for path in paths
            if fnmatchcase(path, pattern) and path.count("/") == pattern.count("/")
        ]
        for path in matching_paths[:max_count]:
            branch = line_tree
            for key in leaves[path]:
                branch = branch.setdefault(key.span.line - 1, {})
    lines = text.split("\n")
    return [lines[line_index] for line_index in dict.fromkeys(_flatten_line_tree(line_tree))]


def _flatten_line_tree(line_tree: _LineTree) -> Iterator[int]:
    for line_index, children in line_tree.items():
        yield line_index
        yield from _flatten_line_tree(children)


def _iter_leaves(
    node: Node | None, keys: tuple[Scalar, ...]
) -> Iterator[tuple[tuple[Scalar, ...], Scalar]]:
    if isinstance(node, Scalar):
        yield keys, node
    for key, value, _ in get_entries(node):
        yield from _iter_leaves(value, (*keys, key))
