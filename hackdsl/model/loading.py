"""Load a ruleset: read it and its bases, merge them, apply scenes and build definitions."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import PurePath

from hackdsl.diagnostics import HackdslError, Report, Source
from hackdsl.model.builders.examples import build_example
from hackdsl.model.builders.rules import build_rules
from hackdsl.model.bundles import BundleResolver, build_bundle
from hackdsl.model.definitions import Document
from hackdsl.model.files import SUFFIX, FileResolver, make_source
from hackdsl.model.reading import Fields, NodeReader
from hackdsl.model.subgames import load_subgames
from hackdsl.model.variants.conflicts import report_conflicts
from hackdsl.model.variants.credits import add_credits
from hackdsl.model.variants.extending import RulesetFile, collect_files
from hackdsl.model.variants.inheriting import INHERITED, is_inherited_shadowed
from hackdsl.model.variants.merging import Merger
from hackdsl.model.variants.scene_overrides import METADATA_KEYS, distribute_scene_overrides
from hackdsl.model.variants.scenes import apply_scenes
from hackdsl.syntax.nodes import Mapping
from hackdsl.util.gc_pause import pause_gc


@pause_gc()
def load_document(
    source: Source, resolver: FileResolver, report: Report, yaml_only: bool = False
) -> Document | None:
    """Load `source`, adding all diagnostics to `report`. Return None if it is unusable.

    With `yaml_only`, the document has the merged YAML but no scenes or examples.
    """
    try:
        if (normalised := make_source(source.name, source.text)).text != source.text:
            source = normalised
        files = collect_files(source, resolver, report)
        if not files:
            return None
        document = build_document(files, report, yaml_only)
        return load_subgames(document, resolver, report, build_document)
    except HackdslError as error:
        report.add(error.attach_span(Source(source.name, "").get_full_span()).diagnostics[0])
        return None


def load_bundle(bundle: object, report: Report) -> Document | None:
    """Load a document from its `Document.bundle`, without reading any file."""
    try:
        resolver = BundleResolver(bundle)
    except HackdslError as error:
        report.add(error.diagnostics[0])
        return None
    return load_document(resolver.root, resolver, report)


def load_bases(document: Document, should_load: Callable[[Source], bool]) -> Iterator[Document]:
    """Yield each base of `document` that `should_load` accepts, as a standalone document."""
    resolver = BundleResolver(document.bundle)
    if not any(map(should_load, resolver.sources[:-1])):
        return
    for file in (collect_files(resolver.root, resolver, Report()) or [])[:-1]:
        if should_load(file.source):
            with suppress(HackdslError):
                yield build_document(list(file.collect_ancestry({}).values()), Report())


def build_document(
    files: list[RulesetFile],
    report: Report,
    yaml_only: bool = False,
    merger_class: type[Merger] = Merger,
) -> Document:
    """Merge `files`, whose last item is the root ruleset, and build its definitions."""
    source, root_tree = files[-1].source, files[-1].tree
    mentions_inherited = any(INHERITED in file.source.text for file in files)
    merger = merger_class(
        source,
        report,
        mentions_inherited and not is_inherited_shadowed(file.tree for file in files),
    )
    merged, changes_by_file = Mapping(root_tree.span, {}), []
    for file in files:
        changes = file.tree.omit_keys("extends", *(() if file is files[-1] else METADATA_KEYS))
        changes_by_file.append(distribute_scene_overrides(merged, changes))
        merged = merger.merge(merged, changes_by_file[-1])
    report_conflicts(files, changes_by_file, report)
    merged, scenes = apply_scenes(add_credits(merged, files), merger, report)

    reader = NodeReader(report, merger.budget)
    root_fields = Fields(reader, merged, merged.span, "")
    scenes = {} if yaml_only else scenes
    return Document(
        source,
        title=root_fields.read_text("title") or PurePath(source.name).name.removesuffix(SUFFIX),
        about=root_fields.read_text("about"),
        version=root_fields.read_text("version"),
        license=root_fields.read_text("license"),
        credit=root_fields.read_text("credit"),
        scenes={name: build_rules(reader.get_fields(scene)) for name, scene in scenes.items()},
        examples={} if yaml_only else root_fields.build_each("examples", build_example),
        bundle=build_bundle(files),
        merged=merged,
        scene_entries=scenes,
        unmerged=root_tree,
    )
