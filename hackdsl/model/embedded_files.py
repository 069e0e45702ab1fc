"""The `files` of a ruleset: the texts of its subgames' files, which make it self-contained."""

from collections.abc import Callable

from hackdsl.diagnostics import Source
from hackdsl.model.definitions import Document
from hackdsl.model.files import SUFFIX, FileResolver, make_source
from hackdsl.syntax.nodes import Scalar, get_entries


class EmbeddedFileResolver:
    """Resolves a name in the referrer's `files` first, and otherwise by `resolver`."""

    def __init__(self, resolver: FileResolver) -> None:
        self._resolver = resolver
        self._files: dict[tuple[Source, str], Source] = {}  # By the containing file and the name.
        self._containers: dict[Source, Source] = {}

    def register_files(self, document: Document) -> None:
        for key, value, _ in get_entries(document.merged.get("files")):
            if isinstance(value, Scalar) and (value.span.source, key.text) not in self._files:
                source = self._files[value.span.source, key.text] = make_source(
                    key.text, value.text
                )
                self._containers[source] = value.span.source

    def resolve(self, name: str, referrer: Source) -> Source:
        return self._resolve_name(name, referrer, self._resolver.resolve)

    def resolve_settings(self, name: str, referrer: Source) -> Source:
        return self._resolve_name(name, referrer, self._resolver.resolve_settings)

    def _resolve_name(
        self, name: str, referrer: Source, resolve_externally: Callable[[str, Source], Source]
    ) -> Source:
        if source := self._files.get((referrer, name)) or self._files.get(
            (referrer, name + SUFFIX)
        ):
            return source
        if referrer in self._containers:
            return self._resolve_name(name, self._containers[referrer], resolve_externally)
        return resolve_externally(name, referrer)

    def get_identity(self, source: Source) -> object:
        return source if source in self._containers else self._resolver.get_identity(source)
