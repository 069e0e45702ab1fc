"""Load the ruleset and the settings files of each subgame, transitively."""

from collections.abc import Callable
from typing import TypeAlias

from hackdsl import limits
from hackdsl.diagnostics import HackdslError, Report, Source, quote_text
from hackdsl.model.bundles import RecordingResolver, extend_bundle
from hackdsl.model.definitions import Document, LocatedString, Rules, Subgame, SubgameSource
from hackdsl.model.embedded_files import EmbeddedFileResolver
from hackdsl.model.files import FileResolver
from hackdsl.model.references import check_requirement
from hackdsl.model.schema_errors import suggest_name
from hackdsl.model.variants.extending import RulesetFile, collect_referenced_files

BuildDocument: TypeAlias = Callable[[list[RulesetFile], Report], Document]
_SceneKey: TypeAlias = tuple[Source, str]


def load_subgames(
    document: Document, resolver: FileResolver, report: Report, build_document: BuildDocument
) -> Document:
    """Return `document` with the `source` of each subgame, and their files in its bundle."""
    if not any(rules.subgames for rules in document.scenes.values()):
        return document
    recorder = RecordingResolver(resolver, document.source)
    loader = _SubgameLoader(document, recorder, report, build_document)
    scenes = {name: loader.load_scene(document, name) for name in document.scenes}
    return document._replace(scenes=scenes, bundle=extend_bundle(document.bundle, recorder.links))


class _SubgameLoader:
    def __init__(
        self, root: Document, resolver: FileResolver, report: Report, build_document: BuildDocument
    ) -> None:
        self._resolver = EmbeddedFileResolver(resolver)
        self._resolver.register_files(root)
        self._report = report
        self._build_document = build_document
        self._documents: dict[Source, Document | None] = {root.source: root}
        self._scene_documents: dict[_SceneKey, Document] = {}
        # The scenes being loaded, each with the reference that it is following.
        self._stack: dict[_SceneKey, LocatedString] = {}

    def load_scene(self, document: Document, scene: str) -> Rules:
        rules, subgames, expanded_count = document.scenes[scene], {}, 0
        for name, subgame in rules.subgames.items():
            source = None
            if reference := subgame.ruleset or subgame.scene:
                self._stack[document.source, scene] = reference
                source = self._load_source(subgame, reference, document.source)
                del self._stack[document.source, scene]
            subgames[name] = subgame._replace(source=source)
            expanded_count += _count_expanded(subgames[name])
            limits.SUBGAMES.check(expanded_count, subgame.span)
            limits.SUBGAME_DEPTH.check(_compute_depth(subgames[name]), subgame.span)
        return rules._replace(subgames=subgames)

    def _load_source(
        self, subgame: Subgame, reference: LocatedString, host: Source
    ) -> SubgameSource | None:
        limits.SUBGAME_DEPTH.check(len(self._stack), reference.span)
        source = self._resolve_file(self._resolver.resolve, reference) if subgame.ruleset else host
        files = [
            self._resolve_file(self._resolver.resolve_settings, file) for file in subgame.files
        ]
        if source and source not in self._documents:
            bases = collect_referenced_files(source, reference.span, self._resolver, self._report)
            self._documents[source] = self._build_document(bases, self._report) if bases else None
        document = self._documents[source] if source else None
        if document:
            self._resolver.register_files(document)
            if subgame.reference:
                check_requirement(subgame.reference, document.unmerged, self._report)
        scene = self._resolve_scene(document, subgame.scene) if document else None
        if not document or scene is None or None in files:
            return None
        key = document.source, scene
        if key in self._stack:
            self._report_cycle(key, reference)
            return None
        if key not in self._scene_documents:
            scenes = {scene: self.load_scene(document, scene)}
            self._scene_documents[key] = document._replace(scenes=scenes)
        return SubgameSource(self._scene_documents[key], scene, tuple(filter(None, files)))

    def _resolve_file(
        self, resolve: Callable[[str, Source], Source], name: LocatedString
    ) -> Source | None:
        try:
            return resolve(name.text, name.span.source)
        except HackdslError as error:
            self._report.add(error.diagnostics[0]._replace(span=name.span))
            return None

    def _resolve_scene(self, document: Document, name: LocatedString | None) -> str | None:
        if name is None or name.text in document.scenes:
            return name.text if name else next(iter(document.scenes))
        message = f"{quote_text(document.title)} has no scene called {quote_text(name.text)}"
        hint = suggest_name(name.text, document.scenes, self._report)
        hint = hint or f"its scenes are: {', '.join(document.scenes)}"
        self._report.add_error("unknown-name", name.span, message, hint)
        return None

    def _report_cycle(self, key: _SceneKey, reference: LocatedString) -> None:
        cycle = list(self._stack.values())[list(self._stack).index(key) :]
        chain = " → ".join(f"{text} ({span.format_location()})" for text, span in cycle)
        message = f"the subgame {quote_text(reference.text)} contains itself: {chain}"
        hint = "remove one of these subgames; to repeat a game, `play` it again"
        self._report.add_error("cycle", cycle[0].span, message, hint)


def _get_children(subgame: Subgame) -> list[Subgame]:
    return list(subgame.source.rules.subgames.values()) if subgame.source else []


def _count_expanded(subgame: Subgame) -> int:
    return 1 + sum(map(_count_expanded, _get_children(subgame)))


def _compute_depth(subgame: Subgame) -> int:
    return 1 + max(map(_compute_depth, _get_children(subgame)), default=0)
