"""Format an expression tree fully parenthesised, so that tests can compare it with text."""

from hackdsl.diagnostics import Report, Source
from hackdsl.syntax import tree
from hackdsl.syntax.expressions import parse_source


def parse_text(text):
    report = Report()
    return parse_source(Source("typed", text), report), report.diagnostics


def format_tree(node):
    match node:
        case str():
            return node
        case tree.Invalid():
            return "?"
        case tree.Literal(value=value):
            return repr(value) if isinstance(value, str) else str(value)
        case tree.Name():
            return node.name
        case tree.Group():
            return format_tree(node.inner)
        case tree.Unary():
            return f"({node.operator} {format_tree(node.operand)})"
        case tree.Binary():
            return f"({format_tree(node.left)} {node.operator} {format_tree(node.right)})"
        case tree.Conditional():
            return (
                f"({format_tree(node.then)} if {format_tree(node.test)} "
                f"else {format_tree(node.otherwise)})"
            )
        case tree.Call():
            return f"{node.callee.name}({', '.join(map(format_tree, node.args))})"
        case tree.Index():
            return f"{format_tree(node.target)}[{format_tree(node.index)}]"
        case tree.Field():
            return f"{format_tree(node.target)}.{node.field.name}"
        case tree.ListOf():
            return f"[{', '.join(map(format_tree, node.items))}]"
        case tree.RecordOf():
            return f"{{{', '.join(f'{k}: {format_tree(v)}' for k, v in node.fields.items())}}}"
        case tree.Comprehension():
            clauses = "".join(
                f" for {name.name} in {format_tree(source)}"
                + (f" if {format_tree(test)}" if test else "")
                for name, source, test in node.clauses
            )
            return f"[{format_tree(node.item)}{clauses}]"
        case tree.Roll():
            die = f"[{node.die_name.name}]" if node.die_name else format_tree(node.sides)
            modifiers = "".join(
                f" {kind}" + (f"{test}{format_tree(amount)}" if amount else "")
                for kind, amount, test, _ in node.modifiers
            )
            return f"<{format_tree(node.number)} d {die}{modifiers}>"
        case tree.Template():
            return "|".join(p if isinstance(p, str) else f"‹{format_tree(p)}›" for p in node.parts)
    raise TypeError(node)
