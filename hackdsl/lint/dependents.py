"""Find the rulesets that depend on a set of files."""

import os
from collections.abc import Collection, Iterator

from hackdsl.diagnostics import Report, RulesetError, Source
from hackdsl.lint.discovery import find_rulesets
from hackdsl.model.files import DiskResolver, find_ruleset_source
from hackdsl.model.loading import load_document


class _RecordingResolver(DiskResolver):
    def __init__(self) -> None:
        super().__init__()
        self.real_paths: set[str] = set()
        self.has_missing_file = False

    def resolve(self, name: str, referrer: Source) -> Source:
        try:
            source = super().resolve(name, referrer)
        except RulesetError:
            self.has_missing_file = True
            raise
        self.real_paths.add(os.path.realpath(source.name))
        return source


def find_dependents(files: Collection[str], directory: str) -> Iterator[str]:
    """Yield the rulesets in `directory` that load any of `files`, directly or transitively.

    One whose base is missing is included, since that base may have been renamed to one of `files`.
    """
    real_paths = {os.path.realpath(file) for file in files if file.isprintable()}
    for path in find_rulesets(directory):
        if os.path.realpath(path) in real_paths:
            continue
        resolver = _RecordingResolver()
        try:
            load_document(find_ruleset_source(path), resolver, Report())
        except RulesetError:
            continue
        if resolver.has_missing_file or resolver.real_paths & real_paths:
            yield path
