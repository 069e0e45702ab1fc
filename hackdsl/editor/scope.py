"""List the names that are in scope at the cursor."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hackdsl.check.library import BUILT_IN
from hackdsl.diagnostics import Span
from hackdsl.editor.cursor import ANY_NAME, Cursor
from hackdsl.model.definitions import GM, HOLDER, Document
from hackdsl.model.desugar import UNKNOWN_KEY_MARKER
from hackdsl.syntax.nodes import Entry, Mapping, Node, Removal, Scalar, get_scalars
from hackdsl.syntax.tokens import RESERVED, is_name

_TEMPLATE_KEYS = ("say", "refuse")
_KEYS_BEFORE_LET = ("args", "when", "refuse")


class Name(NamedTuple):
    text: str
    kind: str  # Singular, as displayed: var, state, option and so on.
    span: Span | None = None  # The definition's position.


class Scope:
    """Resolves names in the merged YAML, which retains incomplete parts that checked rules omit."""

    def __init__(self, document: Document, cursor: Cursor) -> None:
        self._document = document
        self._cursor = cursor
        self._path = cursor.keys[2:] if cursor.scene else cursor.keys
        self._layers = _collect_layers(document.merged, cursor.scene)

    def find_text(self, *path: str) -> str | None:
        """Return the scalar at `path` within the cursor's scene."""
        scalars = [node for node in self._find_nodes(*path) if isinstance(node, Scalar)]
        return scalars[-1].text if scalars else None

    def list_inherited_keys(self) -> list[Name]:
        """Return the keys that the cursor's mapping inherits from other files or from outside its
        scene.
        """
        layers = self._layers if self._cursor.scene else self._layers[:1]
        nodes = self._find_nodes(*self._path, layers=layers[-1:])
        local_spans = {entry.key.span for node in nodes for entry in _get_entries(node)}
        source = self._document.source
        return [
            name
            for name in self._list_keys("inherited", *self._path, layers=layers)
            if name.span and (name.span.source is not source or name.span not in local_spans)
        ]

    def list_assignable_keys(self) -> list[Name]:
        """Return the names defined elsewhere that are valid keys at the cursor."""
        is_at = self._cursor.is_at
        if is_at("examples * set", "examples * vary"):
            return (
                self._list_keys("input", "inputs")
                + self._list_keys("var", "vars")
                + self._find_tables("ask")
            )
        if is_at("tactics *", "gm_tactics"):
            return self._list_moves()
        if is_at("effects * change"):
            return self._list_keys("function", "functions")
        if is_at("effects * before", "effects * after"):
            return self._list_keys("step", "steps")
        if is_at("examples * odds"):
            score = [Name("score", "outcome")] if self._find_nodes("score") else []
            return [*self._list_keys("outcome", "outcomes"), Name("win", "outcome"), *score]
        variables = self._list_keys("var", "vars") + self._list_keys("effect", "effects")
        return variables if is_at("set", "examples * vars") else []

    def _list_moves(self) -> list[Name]:
        lists = [("lists", name.text, "items") for name in self._list_keys("", "lists")]
        paths = (*self._list_action_paths(), *lists)
        return [name for path in paths for name in self._list_keys("action", *path)]

    def list_value_names(self) -> list[Name]:
        """Return the names that may come next in the value at the cursor, most likely first."""
        cursor = self._cursor
        prefix = (cursor.value or "").removesuffix(
            cursor.word.text[: cursor.offset - cursor.word.start]
        )
        is_first_word = not prefix.strip(" \n\"'[") or prefix.rstrip().endswith(",")
        expected = self._list_expected_names()
        if not self._is_in_expression(prefix):
            return expected
        if re.search(r"[dD]\[\s*$", prefix):
            return self._list_keys("die", "dice")
        if re.search(r"\broll\(\s*$", prefix):
            return self._list_keys("table", "tables")
        if re.search(r"[\w)\]]\.$", prefix):
            return self._list_fields()
        if cursor.is_at("do", "go") and is_first_word and "(" not in prefix:
            return expected
        loop_variables = [Name(name, "value") for name in re.findall(r"\bfor\s+(\w+)", prefix)]
        return [
            *([] if cursor.is_at("do") else expected),
            *loop_variables,
            *self._iter_locals(),
            *self._iter_globals(),
        ]

    def _list_expected_names(self) -> list[Name]:
        is_at, parent = self._cursor.is_at, self._path[:-1]
        if is_at("go"):
            return self._list_keys("state", "states") + self._list_keys("outcome", "outcomes")
        if self._path == ("start",):
            return self._list_keys("state", "states")
        if is_at("to", "seat", "secret", "chooser"):
            keywords = (
                ("random", "all") if is_at("chooser") else ("true",) if is_at("secret") else ()
            )
            items = self._get_loop_variable(*parent, "each") if is_at("vars * secret") else []
            return [
                *items,
                *self._list_seats(),
                *(Name(keyword, "keyword") for keyword in keywords),
            ]
        if is_at("tactics * action", "gm_tactics action"):
            return self._list_moves()
        if is_at("effects * countdown"):
            return self._list_keys("step", "steps")
        if is_at("do"):
            return self._list_keys("step", "steps") + self._find_tables("gives", "steps")
        if is_at("inputs * default"):
            return self._list_options(*parent)
        for pattern, kind, path in (
            ("seats * each", "table", ("tables",)),
            ("examples * tactics", "tactics", ("tactics",)),
            ("pick", "list", ("lists",)),
            ("options", "table", ("tables",)),
            ("like", "scene", ("scenes",)),
            ("scene", "scene", ("scenes",)),
            ("subgame", "subgame", ("subgames",)),
            ("subgames * after", "subgame", ("subgames",)),
            ("after", "example", ("examples",)),
            ("outcome", "outcome", ("outcomes",)),
            ("states * default", "action", (*parent, "actions")),
            ("lists * default", "item", (*parent, "items")),
        ):
            if is_at(pattern):
                return self._list_keys(kind, *path)
        return self._list_options("inputs", self._path[-1]) if is_at("examples * set *") else []

    def _is_in_expression(self, prefix: str) -> bool:
        kind = self._cursor.schema.get("x-kind")
        if self._cursor.is_at("for", "vars * each", "effects * each"):
            return re.search(r"\sin\s", prefix) is not None
        if kind == "cell":
            gives = self._find_nodes(*self._path[:2], "gives")[-1:]
            gives = [
                node.get(self._path[-1]) or node if isinstance(node, Mapping) else node
                for node in gives
            ]
            if any(isinstance(node, Scalar) and node.text != "text" for node in gives):
                return True
        if kind == "cell" or self._cursor.is_at(*_TEMPLATE_KEYS):
            unescaped = prefix.replace("{{", "")
            return unescaped.rfind("{") > unescaped.rfind("}")
        return kind == "expression"

    def _iter_locals(self) -> Iterator[Name]:
        path, schema_path = self._path, self._cursor.schema_path[-len(self._path) :]
        if path[:1] == ("effects",):
            yield from self._iter_pattern_names()
        if path[:1] not in (("tactics",), ("gm_tactics",)):
            yield from self._iter_step_bindings(path, schema_path)
            return
        # A rating has the same scope as the action's `when`.
        for actions in self._list_action_paths():
            for name in self._list_keys("", *actions):
                # The path of an ordered rule does not include its action.
                if name.text == path[-1] or schema_path[-1] != ANY_NAME:
                    when_schema_path = ("states", ANY_NAME, "actions", ANY_NAME, "when")
                    yield from self._iter_step_bindings(
                        (*actions, name.text, "when"), when_schema_path
                    )

    def _iter_pattern_names(self) -> Iterator[Name]:
        """Yield the names that the enclosing `change`, `before` or `after` of an effect binds."""
        yield Name(HOLDER, "arg")
        keyword, pattern = (*self._path, "", "", "")[2:4]
        callee, *args = re.findall(r"\w+", pattern) or [""]
        yield from (Name(arg, "arg") for arg in args)
        if keyword == "change":
            yield Name("inherited", "keyword")
        elif keyword == "after":
            yield from self._list_keys("value", "steps", callee, "let")

    def _iter_step_bindings(
        self, path: tuple[str, ...], schema_path: Sequence[str]
    ) -> Iterator[Name]:
        """Yield the loop variables, args and `let` names already bound in each step
        along `path`."""
        for depth in range(len(path) - 1, 0, -1):
            step, schema_key = path[:depth], schema_path[depth]
            if schema_key == ANY_NAME:
                continue
            if schema_key not in ("for", "each", "go"):
                yield from self._get_loop_variable(*step, "for") + self._get_loop_variable(
                    *step, "each"
                )
            if schema_key in ("for", "each"):
                continue
            for node in self._find_nodes(*step, "args"):
                yield from (Name(scalar.text, "arg", scalar.span) for scalar in get_scalars(node))
            yield from self._list_keys("arg", *step, "args")
            if schema_key in _KEYS_BEFORE_LET:
                continue
            for name in self._list_keys("value", *step, "let"):
                if path[depth : depth + 2] == ("let", name.text):
                    break
                yield name
            if schema_key not in ("let", "do"):
                yield from self._iter_called_step_bindings(step, set())

    def _get_loop_variable(self, *path: str) -> list[Name]:
        """Return the variable that a `NAME in LIST` at `path` declares."""
        for node in self._find_nodes(*path)[-1:]:
            if isinstance(node, Scalar) and (match := re.match(r"(\w+)\s+in\s", node.text)):
                return [Name(match[1], "value", node.span)]
        return []

    def _list_action_paths(self) -> list[tuple[str, ...]]:
        return [("states", state.text, "actions") for state in self._list_keys("", "states")]

    def _find_tables(self, key: str, value: str | None = None) -> list[Name]:
        """Return the tables that have `key`, set to `value` unless that is None."""
        return [
            table
            for table in self._list_keys("table", "tables")
            for node in self._find_nodes("tables", table.text, key)[-1:]
            if value is None or (isinstance(node, Scalar) and node.text == value)
        ]

    def _iter_called_step_bindings(self, step: Sequence[str], visited: set[str]) -> Iterator[Name]:
        calls = " ".join(node.span.text for node in self._find_nodes(*step, "do"))
        for name in re.findall(r"\w+", calls):
            if name not in visited:
                visited.add(name)
                yield from self._list_keys("value", "steps", name, "let")
                yield from self._iter_called_step_bindings(("steps", name), visited)

    def _iter_globals(self) -> Iterator[Name]:
        for kind in ("var", "effect", "input", "function", "table", "subgame"):
            yield from self._list_keys(kind, f"{kind}s")
        yield from self._list_seats()
        for owner in ("inputs", "vars"):
            for name in self._list_keys("", owner):
                yield from (
                    option
                    for option in self._list_options(owner, name.text)
                    if is_name(option.text)
                )
        yield from (Name(name, "built-in") for name in BUILT_IN)
        yield from (Name(keyword, "keyword") for keyword in sorted(RESERVED))
        if self._cursor.scene or re.search(r"(?im)^extends *:", self._document.source.text):
            yield Name("inherited", "keyword")

    def _list_fields(self) -> list[Name]:
        """Return every symbol, column and function record field, without filtering by type."""
        names = []
        for die in self._list_keys("", "dice"):
            faces = " ".join(
                scalar.text
                for node in self._find_nodes("dice", die.text)
                for scalar in get_scalars(node)
            )
            symbols = re.findall(r"[^\W\d]\w*", faces)
            names += [Name(symbol, "symbol", die.span) for symbol in symbols if symbol != "blank"]
        for function in self._list_keys("", "functions"):
            names += self._list_keys("field", "functions", function.text, "value")
        for table in self._list_keys("", "tables"):
            for row in self._list_keys("", "tables", table.text, "rows")[:1]:
                names += self._list_keys("field", "tables", table.text, "rows", row.text)
            names += self._list_keys("field", "tables", table.text, "columns")
        return names

    def _list_seats(self) -> list[Name]:
        seats = []
        for seat in self._list_keys("seat", "seats") or [Name("player", "seat")]:
            match self._find_nodes("seats", seat.text, "each"):
                case [*_, Scalar(text=table)]:
                    rows = self._list_keys("seat", "tables", table, "rows")
                    seats += [row for row in rows if is_name(row.text)]
                case _:
                    seats.append(seat)
        return [*seats, Name(GM, "seat")]

    def _list_options(self, *owner: str) -> list[Name]:
        for node in self._find_nodes(*owner, "options")[-1:]:
            rows = isinstance(node, Scalar) and self._list_keys(
                "option", "tables", node.text, "rows"
            )
            return rows or [
                Name(scalar.text, "option", scalar.span) for scalar in get_scalars(node)
            ]
        return []

    def _find_nodes(self, *path: str, layers: list[Node] | None = None) -> list[Node]:
        nodes = layers or self._layers
        for key in path:
            children = (node.get(key) for node in nodes if isinstance(node, Mapping))
            nodes = [node for node in children if node]
        return nodes

    def _list_keys(self, kind: str, *path: str, layers: list[Node] | None = None) -> list[Name]:
        names: dict[str, Name] = {}
        for node in self._find_nodes(*path, layers=layers):
            for key, value, _ in _get_entries(node):
                if not isinstance(value, Removal):
                    names.setdefault(key.text, Name(key.text, kind, key.span))
                elif self._cursor.scene:
                    names.pop(key.text, None)
        names.pop(UNKNOWN_KEY_MARKER, None)
        return list(names.values())


def _get_entries(node: Node) -> Iterable[Entry]:
    return node.entries.values() if isinstance(node, Mapping) else ()


def _collect_layers(merged: Mapping, scene: str | None) -> list[Node]:
    """Return `merged`, then the chain of overrides for `scene`, or every scene's if it is None."""
    scenes = merged.get("scenes")
    if not isinstance(scenes, Mapping):
        return [merged]
    if scene is None:
        return [merged, *(entry.value for entry in scenes.entries.values())]
    chain: list[Node] = []
    overrides = scenes.get(scene)
    while isinstance(overrides, Mapping) and overrides not in chain:
        chain.insert(0, overrides)
        like = overrides.get("like")
        overrides = scenes.get(like.text) if isinstance(like, Scalar) else None
    return [merged, *chain]
