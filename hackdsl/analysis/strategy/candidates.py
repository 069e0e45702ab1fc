"""List the expressions that a rule might test. The checker later rejects the invalid ones.

Arithmetic is only offered where the rules relate the same quantities, since arbitrary sums fit
noise and read badly.
"""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import permutations
from typing import NamedTuple

from hackdsl.ir.plan import Plan
from hackdsl.ir.types import Type
from hackdsl.model.definitions import GM
from hackdsl.syntax import tree
from hackdsl.syntax.tokens import is_name

_MAX_OPTIONS, _MAX_FIELDS, _MAX_DEPTH, _MAX_TEXT_LENGTH = 20, 4, 2, 64
_ITEM_BASELINES = 2, 3, 4


class Feature(NamedTuple):
    text: str
    is_boolean: bool = False
    subtrahend: str | None = None  # If set, the feature is `text` minus this.

    @property
    def number_text(self) -> str:
        if self.subtrahend:
            return f"{self.text} - {self.subtrahend}"
        return f"1 if {self.text} else 0" if self.is_boolean else self.text


class SourceFeature(NamedTuple):
    """An expression that occurs in the rules, and the names that it needs in scope."""

    feature: Feature
    names: frozenset[str]


class TypedFeatures:
    """Derives features from `types`, which has the names in scope at one action."""

    def __init__(self, plan: Plan, types: Mapping[str, Type], arg_names: Set[str]) -> None:
        self._plan, self._types, self._arg_names = plan, types, arg_names
        self._keys = {name: type.names for name, type in types.items() if type.kind == "option"}
        # A variant must stay valid with other rows.
        rosters = (table for table in plan.rules.tables.values() if table.ask is not None)
        self._unnamed = {GM, *types, *(row.key.text for table in rosters for row in table.rows)}

    def __iter__(self) -> Iterator[Feature]:
        for name, type in self._types.items():
            yield from self._expand(name, type, 0)
            if name in self._plan.vars and type.kind == "option":
                yield Feature(f"{name} == none", True)
        numbers = [name for name, type in self._types.items() if type.kind == "number"]
        for arg, name in permutations(numbers, 2):
            if arg in self._arg_names and name not in self._arg_names:
                yield from (Feature(f"{arg} == {name}", True), Feature(arg, subtrahend=name))
        for name, table in self._plan.tables.items():
            rows = self._plan.rules.tables[name].rows if name in self._plan.rules.tables else ()
            for key in self._find_keys({row.key.text for row in rows}):
                yield from self._expand(f"{name}({key})", table.type, 1)
        for function in self._plan.functions:
            if function.name not in self._plan.rules.functions or len(function.params) > 2:
                continue
            domains = [self._find_keys(param.type.names) for param in function.params]
            for keys in permutations(self._keys, len(domains)):
                if all(key in domain for key, domain in zip(keys, domains, strict=True)):
                    text = f"{function.name}({', '.join(keys)})" if keys else function.name
                    yield from self._expand(text, function.value.type, 1)

    def _find_keys(self, domain: Set[str]) -> list[str]:
        return [key for key, names in self._keys.items() if names and names <= domain]

    def _list_nameable(self, names: Set[str]) -> list[str]:
        options = sorted(filter(is_name, names - self._unnamed))
        return options if len(options) <= _MAX_OPTIONS else []

    def _expand(self, text: str, type: Type, depth: int) -> Iterator[Feature]:
        if type.kind in ("number", "pool", "truth"):
            yield Feature(text, type.kind == "truth")
        if type.kind == "option":
            others = [key for key in self._find_keys(type.names) if key != text and not depth]
            for option in (*self._list_nameable(type.names), *others):
                yield Feature(f"{text} == {option}", True)
        elif type.kind in ("list", "pool"):
            yield from self._expand_list(text, type.item, depth)
        elif type.kind == "record" and depth < _MAX_DEPTH:
            yield from self._expand_record(text, type.fields, depth)

    def _expand_list(self, text: str, item: Type, depth: int) -> Iterator[Feature]:
        yield Feature(f"len({text})")
        if item.kind == "number":
            yield from (Feature(f"{name}({text})") for name in ("sum", "min", "max"))
            for baseline in _ITEM_BASELINES if text in self._arg_names else ():
                yield Feature(f"sum({text}) - {baseline} * len({text})")
        elif item.kind == "option":
            options = [] if depth else self._list_nameable(item.names)
            for option in (*self._find_keys(item.names), *options):
                yield Feature(f"{option} in {text}", True)
            for name, type in self._types.items() if text in self._arg_names else ():
                if item.names <= type.fields.keys() and _has_only_numbers(type.fields):
                    yield Feature(f"sum({name}[each] for each in {text})")

    def _expand_record(self, text: str, fields: dict[str, Type], depth: int) -> Iterator[Feature]:
        for key in self._find_keys(fields.keys()):
            yield from self._expand(f"{text}[{key}]", fields[min(self._keys[key])], depth + 1)
        has_entries = text in self._plan.rules.vars and self._plan.rules.vars[text].has_entries
        names = self._list_nameable(fields.keys())
        texts = [f"{text}[{name}]" if has_entries else f"{text}.{name}" for name in names]
        if not has_entries or len(names) <= _MAX_FIELDS:
            for name, field_text in zip(names, texts, strict=True):
                yield from self._expand(field_text, fields[name], depth + 1)
        if has_entries and _has_only_numbers(fields) and len(fields) <= _MAX_FIELDS:
            yield Feature(f"sum({text})")
            if len(texts) == 2:
                yield Feature(texts[0], subtrahend=texts[1])


def _has_only_numbers(fields: Mapping[str, Type]) -> bool:
    return all(type.kind == "number" for type in fields.values())


def collect_source_features(definitions: Sequence[object]) -> list[SourceFeature]:
    """Return the short subexpressions of `definitions` that roll no dice."""
    features: dict[Feature, frozenset[str]] = {}
    for expr in tree.walk(definitions):
        if len(expr.span.text) > _MAX_TEXT_LENGTH or not (candidates := _convert_expression(expr)):
            continue
        parts = list(tree.walk(expr))
        if not any(isinstance(part, tree.Roll | tree.Template) for part in parts):
            names = {part.name for part in parts if isinstance(part, tree.Name)}
            for part in parts:
                if isinstance(part, tree.Comprehension):
                    names -= {clause.name.name for clause in part.clauses}
            features |= dict.fromkeys(candidates, frozenset(names))
    return [SourceFeature(*pair) for pair in features.items() if pair[1]]


def _format_expression(expr: tree.Expr) -> str:
    return " ".join(expr.span.text.split())


def _convert_expression(expr: tree.Expr) -> list[Feature]:
    text = _format_expression(expr)
    match expr:
        case tree.Call() | tree.Index() | tree.Field():
            return [Feature(text), Feature(text, True)]
        case tree.Conditional():
            return [Feature(f"({text})")]
        case tree.Binary(operator="==" | "!=" | "in" | "not in"):
            return [Feature(text, True)]
        case tree.Binary(left=tree.Literal()) | tree.Binary(right=tree.Literal()):
            return []
        case tree.Binary(operator="+" | "-" | "*"):
            return [Feature(text)]
        case tree.Binary(operator="<" | "<=" | ">" | ">="):
            right = _format_expression(expr.right)
            subtrahend = f"({right})" if isinstance(expr.right, tree.Binary) else right
            return [Feature(_format_expression(expr.left), subtrahend=subtrahend)]
    return []
