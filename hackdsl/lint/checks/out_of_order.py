"""Find a step's clause that runs before one written above it, where that changes the result."""

from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from hackdsl.diagnostics import Diagnostic, Source, Span, quote_text
from hackdsl.model.definitions import Assignment, Document, Rules, Step, SubgameCall
from hackdsl.model.walk import iter_steps
from hackdsl.syntax import tree
from hackdsl.syntax.nodes import Entry, Mapping, Node

_EXECUTION_ORDER = ("let", "do", "play", "set", "say", "cases")
_MAX_PAIRS = 30  # Each costs a pass over the rules.


class _Clause(NamedTuple):
    keyword: str  # In canonical letter case.
    entry: Entry


class _VarUses(NamedTuple):
    reads: set[str]
    writes: set[str]


def find_out_of_order_clauses(document: Document) -> Iterator[Diagnostic]:
    pairs = list(islice(_iter_inverted_pairs(document.unmerged), _MAX_PAIRS))
    reported_spans = set()
    for rules in document.scenes.values() if pairs else ():
        steps = list(iter_steps(rules))
        for above, below in pairs:
            later_uses, earlier_uses = (
                _collect_var_uses(_find_built_clause(steps, clause), rules)
                for clause in (above, below)
            )
            conflicts = later_uses.writes & earlier_uses.reads | earlier_uses.writes & (
                later_uses.reads | later_uses.writes
            )
            if conflicts and below.entry.key.span not in reported_spans:
                reported_spans.add(below.entry.key.span)
                yield _build_warning(above.keyword, below, min(conflicts))


def _build_warning(above: str, below: _Clause, var: str) -> Diagnostic:
    keyword = below.keyword
    message = f"`{keyword}` runs before the `{above}` above it, which matters for {quote_text(var)}"
    hint = (
        f"if that is meant, move `{keyword}` up; "
        f"if not, put it in a case with no `when`, or in the state that comes next"
    )
    return Diagnostic("out-of-order", message, below.entry.key.span, hint, "warning")


def _iter_step_nodes(node: Node) -> Iterator[Mapping]:
    """Yield each mapping under `node` that has several step clauses."""
    if isinstance(node, Mapping):
        if len(node.entries.keys() & _EXECUTION_ORDER) > 1:
            yield node
        for _, child, _ in node.entries.values():
            yield from _iter_step_nodes(child) if isinstance(child, Mapping) else ()


def _iter_inverted_pairs(node: Node) -> Iterator[tuple[_Clause, _Clause]]:
    for step in _iter_step_nodes(node):
        clauses = [_Clause(*item) for item in step.entries.items() if item[0] in _EXECUTION_ORDER]
        for above, below in combinations(clauses, 2):
            if _EXECUTION_ORDER.index(above.keyword) > _EXECUTION_ORDER.index(below.keyword):
                yield above, below


def find_out_of_order_files(document: Document) -> Iterator[Source]:
    """Yield the merged files in which some step's clauses are not in execution order."""
    for step in _iter_step_nodes(document.merged):
        previous_starts: dict[Source, int] = {}
        for keyword in _EXECUTION_ORDER:
            starts = {span.source: span.start for span in _collect_value_spans(step.get(keyword))}
            yield from (
                file for file, start in starts.items() if start < previous_starts.get(file, 0)
            )
            previous_starts |= starts


def _collect_value_spans(node: Node | None) -> list[Span]:
    """Return the spans of the values, since a key that a variant repeats keeps its
    inherited span."""
    if isinstance(node, Mapping):
        return [
            span for entry in node.entries.values() for span in _collect_value_spans(entry.value)
        ]
    return [node.span] if node else []


def _find_built_clause(steps: list[Step], clause: _Clause) -> object:
    """Return the outermost model object in `steps` whose source lies inside `clause`."""
    keyword, clause_span = clause.keyword, clause.entry.value.span
    for step in steps:
        built_clause = getattr(step, keyword)
        nodes = built_clause[:1] if keyword == "play" and built_clause else tree.walk(built_clause)
        first_node = next(iter(built_clause.values() if keyword == "cases" else nodes), None)
        is_same_source = first_node and first_node.span.source is clause_span.source
        if (
            first_node
            and is_same_source
            and clause_span.start <= first_node.span.start < clause_span.end
        ):
            return built_clause
    return None


def _collect_var_uses(clause: object, rules: Rules) -> _VarUses:
    """Return the vars that `clause` uses, including through functions, tables and steps."""
    names: set[str] = set()
    uses, worklist = _VarUses(set(), set()), [clause]
    while worklist:
        match worklist.pop():
            case Assignment(target, value):
                root, *keys = (node for node in tree.walk(target) if isinstance(node, tree.Name))
                uses.writes.add(root.name)
                worklist += [value, *keys]
            case SubgameCall(subgame, seats, inputs, moves):
                uses.writes.add(subgame.text)
                worklist += [seats, inputs, moves]
            case tree.Name(_, name) if name not in names:
                names.add(name)
                worklist += [
                    definitions.get(name)
                    for definitions in (rules.functions, rules.tables, rules.steps)
                ]
            case tree.Name() | Span():
                pass
            case tree.Expr() as expr:
                worklist += [node for node in tree.walk(expr) if isinstance(node, tree.Name)]
            case dict() as mapping:
                worklist += mapping.values()
            case tuple() as items:
                worklist += items
    return uses._replace(reads=names & {*rules.vars, *rules.subgames})
