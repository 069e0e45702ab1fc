"""The ruleset being checked, with the analysis results for each scene."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from copy import copy
from functools import cached_property
from typing import NamedTuple, Self

from hackdsl.diagnostics import Diagnostic, Span
from hackdsl.ir.plan import Block, Plan
from hackdsl.ir.slots import Slot
from hackdsl.lint.absint.abstract_interpreter import Facts, compute_structural_facts, interpret_plan
from hackdsl.lint.inputs import collect_external_names, get_external_vars
from hackdsl.lint.model_walk import SourceFilter, iter_name_table_spans, make_root_source_filter
from hackdsl.model.definitions import Document

# After these errors, the plan still represents the entire source.
_PLAN_PRESERVING_CODES = frozenset(
    ["leaked-secret", "overlapping-rows", "bad-default", "misplaced-go"]
)


class AnalysedScene(NamedTuple):
    name: str
    plan: Plan
    external_vars: Set[Slot]  # Vars that a `carry` or an example may initialise.
    facts: Facts

    def get_blocks(self, indexes: Iterable[int]) -> set[Block]:
        return {self.plan.blocks[index] for index in indexes}

    @property
    def rosters(self) -> list[str]:
        """The rosters that the scene uses. `facts` may not hold for other roster rows."""
        rules = self.plan.rules
        used = {*self.plan.references.values(), *iter_name_table_spans(rules)}
        return [
            name
            for name, table in rules.tables.items()
            if table.ask is not None and table.span in used
        ]


class LintContext:
    def __init__(
        self, document: Document, plans: Mapping[str, Plan], errors: Sequence[Diagnostic]
    ) -> None:
        self.document = document
        self.errors = errors
        self.file_start_span = Span(document.source, 0, 0)  # For file-level notes.
        self._source_filter = make_root_source_filter(document)
        self.is_plan_complete = all(error.code in _PLAN_PRESERVING_CODES for error in errors)
        self.scenes = []
        names = collect_external_names(document)
        for name, plan in plans.items():
            external_vars = get_external_vars(plan, names)
            facts = (
                interpret_plan(plan, external_vars)
                if self.is_plan_complete
                else compute_structural_facts(plan)
            )
            self.scenes.append(AnalysedScene(name, plan, external_vars, facts))
        self.playable_scenes = [scene for scene in self.scenes if scene.plan.rules.states]

    def is_local(self, span: Span) -> bool:
        """Return whether `span` is in the file being checked, not in an inherited one."""
        return self._source_filter(span.source)

    def with_source_filter(self, source_filter: SourceFilter) -> Self:
        """Return a copy that reports on the files accepted by `source_filter`."""
        other = copy(self)
        other._source_filter = source_filter
        return other

    def is_possibly_referenced(self, name: str) -> bool:
        """Return whether code omitted from the plan because of an error might reference `name`."""
        if self.is_plan_complete:
            return False
        return self._token_counts[name] > 1 or f"'{name}'" in self._error_hints

    @cached_property
    def _token_counts(self) -> Counter[str]:
        texts = (file["text"] for file in self.document.bundle["files"])
        return Counter(token for text in texts for token in re.findall(r"\w+", text))

    @cached_property
    def _error_hints(self) -> str:
        return " ".join(error.hint or "" for error in self.errors)
