"""Serialise a ruleset and its bases as JSON data, so that a save contains its rules."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from hackdsl.diagnostics import RulesetError, Source, quote_text
from hackdsl.model.files import FileResolver, make_no_filesystem_error, make_source
from hackdsl.model.variants.extending import RulesetFile


def build_bundle(files: list[RulesetFile]) -> dict[str, Any]:
    """Serialise `files`, whose last item is the root ruleset.

    Each `extends` link is a list index.
    """
    index_by_source = {file.source: index for index, file in enumerate(files)}
    return {
        "files": [
            {
                "name": source.name,
                "text": source.text,
                "extends": {name: index_by_source[base.source] for name, base in links.items()},
            }
            for source, _, links, _ in files
        ]
    }


class FileLink(NamedTuple):
    referrer: Source
    keyword: str  # `extends` for any ruleset, or `with` for a settings file.
    name: str
    target: Source


def extend_bundle(bundle: dict[str, Any], links: Iterable[FileLink]) -> dict[str, Any]:
    """Return `bundle` with `links` and their files. The root ruleset stays last."""
    keys = [(file["name"], file["text"]) for file in bundle["files"]]
    files = {
        key: {"extends": {name: keys[index] for name, index in file["extends"].items()}}
        for key, file in zip(keys, bundle["files"], strict=True)
    }
    for referrer, keyword, name, target in links:
        files.setdefault(target_key := (target.name, target.text), {"extends": {}})
        files[referrer.name, referrer.text].setdefault(keyword, {})[name] = target_key
    files[keys[-1]] = files.pop(keys[-1])
    indexes = {key: index for index, key in enumerate(files)}
    return bundle | {
        "files": [
            {"name": file_name, "text": text}
            | {
                keyword: {name: indexes[key] for name, key in targets.items()}
                for keyword, targets in file.items()
            }
            for (file_name, text), file in files.items()
        ]
    }


class RecordingResolver:
    """Records each reference that `resolver` resolves. A ruleset has only one `Source`."""

    def __init__(self, resolver: FileResolver, root: Source) -> None:
        self._resolver = resolver
        self._sources = {resolver.get_identity(root): root}
        self.links: list[FileLink] = []

    def resolve(self, name: str, referrer: Source) -> Source:
        source = self._resolver.resolve(name, referrer)
        source = self._sources.setdefault(self.get_identity(source), source)
        self.links.append(FileLink(referrer, "extends", name, source))
        return source

    def resolve_settings(self, name: str, referrer: Source) -> Source:
        source = self._resolver.resolve_settings(name, referrer)
        self.links.append(FileLink(referrer, "with", name, source))
        return source

    def get_identity(self, source: Source) -> object:
        return self._resolver.get_identity(source)


class BundleResolver:
    def __init__(self, bundle: object) -> None:
        match bundle:
            case {"files": [_, *_] as files}:
                self._links = dict(_parse_bundle_file(file, len(files)) for file in files)
            case _:
                raise _make_corrupt_bundle_error()
        self.sources = list(self._links)
        self.root = self.sources[-1]

    def resolve(self, name: str, referrer: Source) -> Source:
        if ("extends", name) not in self._links.get(referrer, ()):
            raise RulesetError("bad-bundle", f"the saved rules lack {quote_text(name)}")
        return self.sources[self._links[referrer]["extends", name]]

    def resolve_settings(self, name: str, referrer: Source) -> Source:
        if ("with", name) not in self._links.get(referrer, ()):
            raise make_no_filesystem_error(name)
        return self.sources[self._links[referrer]["with", name]]

    def get_identity(self, source: Source) -> object:
        return source


def _parse_bundle_file(file: object, file_count: int) -> tuple[Source, dict[tuple[str, str], int]]:
    match file:
        case {"name": str(name), "text": str(text), "extends": dict(bases), **rest} if isinstance(
            settings := rest.get("with", {}), dict
        ):
            links = {("extends", key): index for key, index in bases.items()}
            links |= {("with", key): index for key, index in settings.items()}
            if all(type(index) is int and 0 <= index < file_count for index in links.values()):
                return make_source(name, text), links
    raise _make_corrupt_bundle_error()


def _make_corrupt_bundle_error() -> RulesetError:
    return RulesetError("bad-bundle", "the saved rules are damaged")
