"""Expand `inherited`, which in a variant or scene refers to the expression being replaced."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Any

from hackdsl import limits
from hackdsl.diagnostics import Report, Source, Span
from hackdsl.syntax.expressions import parse_source
from hackdsl.syntax.nodes import Mapping, Node, Scalar, Sequence, get_scalars
from hackdsl.syntax.tree import Call, Expr, Field, Group, Name, Template

INHERITED = "inherited"

_INHERITED_PATTERN = re.compile(rf"\b{INHERITED}\b")
_LOOP_NAME = re.compile(rf"(?:^|\b(?i:for)\s+){INHERITED}\s+(?i:in)\b")
_PLACEHOLDER = re.compile(rf"\{{\{{|\{{\s*({INHERITED})\s*\}}")
_IDENTIFIER_LIST = re.compile(r"(?<![\w)\]])\[((?:[\s,]*+[^\W\d]\w*+)*+)\s*\]")
# Under these keys, a bare identifier declares an option, an arg or a symbol.
_DECLARING_KEYS = frozenset(["options", "args", "rows", "dice"])


@dataclass(slots=True, eq=False)
class Override(Scalar):
    """A value that references `inherited`.

    Reading it as an expression expands the reference in `text`.
    """

    original: Scalar = field(kw_only=True)
    replaced: Node | None = field(kw_only=True)


def mentions_inherited(node: Node) -> bool:
    return any(_INHERITED_PATTERN.search(scalar.text) for scalar in get_scalars(node))


def link_override(old: Node | None, new: Node) -> Node:
    """Return `new`, linked to `old` if it may reference `inherited`."""
    if not mentions_inherited(new):
        return new
    # A variant's change can reach a scene twice: through the top-level rules, and directly.
    ancestor = old
    while old and ancestor:
        if ancestor.span == new.span:
            return old
        ancestor = next(
            (scalar.replaced for scalar in get_scalars(ancestor) if isinstance(scalar, Override)),
            None,
        )
    if isinstance(new, Scalar):
        return Override(new.span, new.text, new.style, original=new, replaced=old)
    assert isinstance(new, Sequence)
    return Sequence(new.span, [link_override(old, item) for item in new.items], new.flow)


def expand_inherited_text(node: Override, inherited_text: str | None = None) -> str:
    """Return the text of `node` with each `inherited` replaced by the parenthesised
    inherited text."""
    text, inherited_text = node.original.text, inherited_text or format_expression(node.replaced)
    spans = [
        name.span for name, _ in find_inherited_references(parse_source(Source("", text), Report()))
    ]
    limits.LENGTH.check(len(text) + len(inherited_text) * len(spans), node.span)
    for _, start, end in sorted(spans, key=lambda span: -span.start):
        text = f"{text[:start]}({inherited_text}){text[end:]}"
    return text


def format_expression(node: Node | None) -> str:
    if isinstance(node, Sequence):
        return f"[{', '.join(map(format_expression, node.items))}]"
    if isinstance(node, Mapping):
        parts = (
            f"{name}: {format_expression(entry.value)}" for name, entry in node.entries.items()
        )
        return f"{{{', '.join(parts)}}}"
    return node.text if isinstance(node, Scalar) else ""


def expand_placeholders(node: Override) -> None:
    """Replace each `{inherited}` in the text of `node` with the replaced text."""
    text, original = format_expression(node.replaced), node.original.text
    limits.LENGTH.check(len(text) * sum(map(bool, _PLACEHOLDER.findall(original))), node.span)
    node.text = _PLACEHOLDER.sub(lambda match: text if match[1] else match[0], original)


def splice_template(node: Override, template: Template, inherited_template: Template) -> Template:
    """Return `template` with each `{inherited}` replaced by `inherited_template`."""
    expand_placeholders(node)
    parts = [
        segment
        for part in template.parts
        for segment in (inherited_template.parts if is_inherited(part) else [part])
    ]
    return Template(template.span, tuple(parts))


def is_inherited_shadowed(trees: Iterable[Mapping]) -> bool:
    """Return whether `trees` declare the name `inherited`, which disables its special meaning."""
    return any(_has_inherited_declaration(tree.omit_keys("examples"), ()) for tree in trees)


def _has_inherited_declaration(node: Node, path: tuple[str, ...]) -> bool:
    if isinstance(node, Mapping):
        entries = node.entries.items()
        return any(
            name == INHERITED or _has_inherited_declaration(entry.value, (*path, name))
            for name, entry in entries
        )
    if isinstance(node, Sequence):
        return any(_has_inherited_declaration(item, path) for item in node.items)
    if not isinstance(node, Scalar) or not _INHERITED_PATTERN.search(node.text):
        return False
    identifier_lists = [] if path[-1] == "do" else _IDENTIFIER_LIST.findall(node.text)
    is_listed = any(
        INHERITED in map(str.strip, identifiers.split(",")) for identifiers in identifier_lists
    )
    is_declared = node.text == INHERITED and not _DECLARING_KEYS.isdisjoint(path)
    # `inherited in [a, b]` is a membership test except after `for` or `each`.
    loop = _LOOP_NAME.search(node.text)
    is_bound = loop and (loop[0].lower().startswith("for") or path[-1] in ("for", "each"))
    return is_listed or is_declared or bool(is_bound)


def find_inherited_references(node: Any, depth: int = 0) -> Iterator[tuple[Name, int]]:
    """Yield each `inherited` in `node` with its depth, in source order."""
    if is_inherited(node):
        yield node, depth
    for child in _get_children(node).values():
        yield from find_inherited_references(child, depth + isinstance(node, Expr))


def substitute_inherited(node: Any, replacement: Expr) -> Any:
    if is_inherited(node):
        return Group(node.span, replacement)
    children = {
        key: substitute_inherited(child, replacement) for key, child in _get_children(node).items()
    }
    if not children:
        return node
    if isinstance(node, Expr):
        return replace(node, **children)
    if isinstance(node, dict):
        return children
    return getattr(type(node), "_make", tuple)(children.values())


def is_inherited(node: object) -> bool:
    return isinstance(node, Name) and node.name == INHERITED


def _get_children(node: Any) -> dict[Any, Any]:
    """Return the children of `node` by key, excluding field names and callee names."""
    if isinstance(node, Expr):
        skipped_field = (
            "field" if isinstance(node, Field) else "callee" if isinstance(node, Call) else ""
        )
        return {
            node_field.name: getattr(node, node_field.name)
            for node_field in fields(node)
            if node_field.name != skipped_field
        }
    if isinstance(node, tuple) and not isinstance(node, Span):
        return dict(enumerate(node))
    return node if isinstance(node, dict) else {}
