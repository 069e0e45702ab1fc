"""Find entries of a variant or scene that misspell the inherited name that they override."""

import re
from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from itertools import islice

from hackdsl.diagnostics import Diagnostic, Source, Span, quote_text, suggest_spelling
from hackdsl.lint.model_walk import SourceFilter, make_root_source_filter
from hackdsl.model.definitions import Document
from hackdsl.model.schema_errors import MAX_DETAILED_ERRORS
from hackdsl.syntax.nodes import Entry, Mapping, Removal, Scalar

# A new entry of these kinds takes effect without a reference, so no other check detects it.
_IMPLICITLY_USED_KINDS = {
    "actions": "action", "args": "arg", "cases": "case", "items": "item", "rows": "row",
    "scenes": "scene", "seats": "seat", "tactics": "habit",
}  # fmt: skip
_KINDS = _IMPLICITLY_USED_KINDS | {
    "inputs": "input", "dice": "die", "tables": "table", "lists": "list",
    "functions": "function", "steps": "step", "vars": "var", "states": "state",
    "outcomes": "outcome", "let": "`let`",
}  # fmt: skip
_MAX_COMPARISONS = 50_000


def find_missed_overrides(
    document: Document, dead_code_spans: Set[Span] | None, source_filter: SourceFilter | None = None
) -> Iterator[Diagnostic]:
    """Yield a warning for each probable misspelt override.

    `dead_code_spans` has the names of unused or unreachable definitions. If None, all may be.
    """
    examples = () if source_filter else document.examples.values()  # Not inherited.
    example_names = {
        token.text for example in examples for token in (example.scene, example.tactics) if token
    }
    moves = (move.text for example in examples for move in example.moves)
    example_names.update(token for move in moves for token in move.split()[:1])
    finder = _OverrideChecker(
        source_filter or make_root_source_filter(document), dead_code_spans, example_names
    )
    diagnostics = finder.check_mapping(document.merged.omit_keys("examples"), [])
    return diagnostics if source_filter else islice(diagnostics, MAX_DETAILED_ERRORS)


class _OverrideChecker:
    def __init__(
        self,
        source_filter: SourceFilter,
        dead_code_spans: Set[Span] | None,
        example_names: Set[str],
    ) -> None:
        self._source_filter = source_filter
        self._dead_code_spans = dead_code_spans
        self._example_names = example_names
        self._comparison_count = 0

    def check_mapping(self, rule: Mapping, bases: Sequence[Mapping]) -> Iterator[Diagnostic]:
        """Check `rule` against the `bases` that a scene overlays. Files are already merged."""
        for keyword, (_, section, _) in rule.entries.items():
            if keyword not in _KINDS or not isinstance(section, Mapping):
                continue
            base_sections = _get_child_mappings(bases, keyword)
            files = dict.fromkeys(entry.key.span.source for entry in section.entries.values())
            # With a single file and no scene, nothing is inherited.
            for file in (
                filter(self._source_filter, files) if base_sections or len(files) > 1 else ()
            ):
                yield from self._check_new_entries(keyword, section, base_sections, file)
            for name, (_, child, _) in section.entries.items():
                if isinstance(child, Mapping) and keyword != "rows":
                    scene_bases = (
                        _get_scene_bases(rule, section, name) if keyword == "scenes" else None
                    )
                    yield from self.check_mapping(
                        child, scene_bases or _get_child_mappings(base_sections, name)
                    )

    def _check_new_entries(
        self, keyword: str, section: Mapping, base_sections: Sequence[Mapping], file: Source
    ) -> Iterator[Diagnostic]:
        local_entries = {
            name: entry for name, entry in section.entries.items() if entry.key.span.source is file
        }
        inherited = dict.fromkeys(name for base in base_sections for name in base.entries)
        inherited |= dict.fromkeys(name for name in section.entries if name not in local_entries)
        # An entry that the same scene also overrides cannot be the intended one.
        overridden_names = local_entries.keys() | {
            name
            for name, (_, value, _) in section.entries.items()
            if isinstance(value, Scalar) and value.span.source is file
        }
        candidates = [name for name in inherited if name not in overridden_names]
        for name, entry in local_entries.items() if candidates else ():
            is_new = not (name in inherited or entry.ranges or isinstance(entry.value, Removal))
            if is_new and (hint := self._suggest_inherited_name(keyword, entry, candidates)):
                message = (
                    f"{quote_text(name)} matches nothing inherited, "
                    f"so it is a new {_KINDS[keyword]}"
                )
                yield Diagnostic("overrides-nothing", message, entry.key.span, hint, "warning")

    def _suggest_inherited_name(
        self, keyword: str, entry: Entry, inherited: list[str]
    ) -> str | None:
        name = entry.key.text
        self._comparison_count += len(inherited)
        if self._comparison_count > _MAX_COMPARISONS:
            return None
        is_empty = isinstance(entry.value, Mapping) and not entry.value.entries
        if (
            self._dead_code_spans is None
            or entry.key.span in self._dead_code_spans
            or (is_empty and keyword == "cases")
        ):
            return suggest_spelling(name, inherited)
        if keyword not in _IMPLICITLY_USED_KINDS or name in self._example_names:
            return None
        similar_names = [other for other in inherited if _is_typo(name, other)]
        if not similar_names or (
            keyword == "rows" and _is_row_referenced(name, entry.key.span.source)
        ):
            return None
        return suggest_spelling(name, similar_names)


def _is_row_referenced(row: str, file: Source) -> bool:
    """Return whether `file` uses `row` as a value, such as an input's default."""
    return bool(re.search(rf"(?m)^[^#\n]*(?:: |\(|== ){re.escape(row)} *(?:$|[,)}}])", file.text))


def _get_child_mappings(mappings: Sequence[Mapping], name: str) -> list[Mapping]:
    return [child for mapping in mappings if isinstance(child := mapping.get(name), Mapping)]


def _get_scene_bases(root: Mapping, scenes: Mapping, name: str) -> list[Mapping]:
    """Return `root` and each scene that scene `name` transitively inherits through `like`."""
    chain: dict[str, Mapping] = {}
    while name not in chain and isinstance(scene := scenes.get(name), Mapping):
        chain[name] = scene
        if isinstance(like := scene.get("like"), Scalar):
            name = like.text
    return [root, *list(chain.values())[1:]]


def _is_typo(actual: str, intended: str) -> bool:
    """Return whether the names differ by one edit or transposition, or by two if they are long.

    `hack`/`jack` and `key1`/`key2` count as distinct names.
    """
    (a, a_digits), (b, b_digits) = _normalise_name(actual), _normalise_name(intended)
    length, has_same_initial = max(len(a), len(b)), a[:1] == b[:1]
    if a == b:
        return True
    if length < (4 if has_same_initial else 5 if a[1:] != b[1:] else 7) or a_digits != b_digits:
        return False
    return _is_within_edit_distance(a, b, 2 if length >= 8 and has_same_initial else 1)


@lru_cache(maxsize=1024)
def _normalise_name(name: str) -> tuple[str, str]:
    """Return `name` in lower case without separators, and its digits."""
    return re.sub("[-_ ]", "", name.lower()), re.sub(r"\D", "", name)


def _is_within_edit_distance(a: str, b: str, max_edits: int) -> bool:
    while a and b and a[0] == b[0]:
        a, b = a[1:], b[1:]
    if not a or not b or not max_edits:
        return max(len(a), len(b)) <= max_edits
    suffix_pairs = [(a[1:], b), (a, b[1:]), (a[1:], b[1:]), *[(a[2:], b[2:])] * (a[:2] == b[1::-1])]
    return any(_is_within_edit_distance(*suffixes, max_edits - 1) for suffixes in suffix_pairs)
