"""Check `NAME.outcome` and `NAME.VAR`, where `NAME` is a subgame."""

from hackdsl.check.expressions import Checker
from hackdsl.diagnostics import quote_text
from hackdsl.ir.terms import Term, make_error_term
from hackdsl.syntax import tree


def is_subgame_access(checker: Checker, expr: tree.Expr) -> bool:
    """Return whether `expr` is a field of a subgame, or an element of one."""
    root = expr
    while isinstance(root, tree.Field | tree.Index):
        root = root.target
    return isinstance(root, tree.Name) and root.name in checker.context.rules.subgames


def check_subgame_field(checker: Checker, expr: tree.Field) -> Term | None:
    """Return the term for `expr` if it names a field of a subgame, or else None."""
    context, path, root = checker.context, [expr.field.name], expr.target
    while isinstance(root, tree.Field):
        path, root = [root.field.name, *path], root.target
    if (
        not isinstance(root, tree.Name)
        or root.name not in context.rules.subgames
        or checker.scope.get(root.name)
    ):
        return None
    context.references[root.span] = context.rules.subgames[root.name].span
    if (instance := context.subgames.get(root.name)) is None:
        return make_error_term(expr.span)
    if slot := instance.fields.get(".".join(path)):
        context.references[expr.field.span] = slot.span
        return instance.build_field_load(".".join(path), expr.span)
    if any(".".join(path[:length]) in instance.fields for length in range(1, len(path))):
        return None  # A field of a record var.
    return context.report_unknown_name(
        f"no var of {quote_text(root.name)}", ".".join(path), expr.field.span, instance.fields
    )
