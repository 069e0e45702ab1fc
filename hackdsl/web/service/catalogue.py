"""The available rulesets: the GM's files and the shipped ones."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

import hackdsl
from hackdsl import HackdslError, InputError, Ruleset
from hackdsl.diagnostics import Diagnostic, Span
from hackdsl.model.files import read_source
from hackdsl.web.service.errors import RequestError

DRAFT_NAME = "variant.hack.yaml"
_SUFFIX_PATTERN = re.compile(r"(?P<hack>\.hack)?\.ya?ml$", re.IGNORECASE)
_RULESET_KEY_PATTERN = re.compile(r"""^[{ ]*["']?hackdsl["']? *:|^outcomes *:""", re.MULTILINE)

_load_shipped = lru_cache(maxsize=8)(hackdsl.load)


class Draft(NamedTuple):
    """Ruleset text from a request. It may extend shipped rulesets or `base_texts`, but no file."""

    text: str
    base_texts: Mapping[str, str]

    def load(self) -> Ruleset:
        return _load_draft(self.text, tuple(self.base_texts.items()))


@lru_cache(maxsize=2)
def _load_draft(text: str, base_texts: tuple[tuple[str, str], ...]) -> Ruleset:
    return hackdsl.loads(text, DRAFT_NAME, dict(base_texts))


def get_title(ruleset: Ruleset) -> str:
    return ruleset.title or "Untitled"


class Listing(NamedTuple):
    entries: list[dict[str, Any]]  # The playable rulesets, the GM's first.
    errors: list[HackdslError]  # Load errors of the omitted GM files.
    notes: list[HackdslError]  # Why each GM file that loads is omitted nonetheless.

    def combine_errors(self) -> HackdslError:
        return HackdslError.from_diagnostics(
            [diagnostic for error in self.errors for diagnostic in error.diagnostics]
        )


class Catalogue:
    """Rereads the GM's files and directories on each use, so that edits apply immediately."""

    def __init__(self, paths: Iterable[str | Path]) -> None:
        self._paths = [Path(path) for path in paths]
        self._shipped = hackdsl.shipped()
        self._cached_listing: tuple[object, Listing] | None = None

    def find_local_files(self) -> dict[str, Path]:
        path_groups = (
            _find_ruleset_files(root) if root.is_dir() else [root] for root in self._paths
        )
        files: dict[str, Path] = {}
        for path in dict.fromkeys(chain(*path_groups)):
            stem = _SUFFIX_PATTERN.sub("", path.name)
            names = chain([stem], (f"{stem}-{number}" for number in count(2)))
            files[next(name for name in names if name not in files)] = path
        return files

    def get_listing(self) -> Listing:
        """Return the listing. Any change reloads every file, since one may extend another."""
        files = self.find_local_files()
        signatures = [(path, _get_file_signature(path)) for path in files.values()]
        if self._cached_listing is None or self._cached_listing[0] != signatures:
            self._cached_listing = signatures, _build_listing(files)
        return self._cached_listing[1]

    def load(self, name: str | None) -> Ruleset:
        if name is None:
            raise InputError("bad-request", "name a `ruleset`, or give its `text`")
        if path := self.find_local_files().get(name):
            return hackdsl.load(path)
        if name in self._shipped:
            return _load_shipped(self._shipped[name])
        raise RequestError("not-found", "this server has no ruleset of that name")

    def create_draft(self, body: Mapping[str, Any]) -> Draft:
        """Return the draft in a request's `text`, which may extend its `ruleset` and `others`."""
        base, base_texts = body.get("ruleset"), dict(body.get("others") or {})
        if base and (path := self.find_local_files().get(base)):
            base_texts[base] = hackdsl.load(path).merged()
        return Draft(body["text"], base_texts)


def _find_ruleset_files(directory: Path) -> list[Path]:
    """Return the rulesets below `directory`: those marked by suffix, then those by content."""
    marked, unmarked = [], []
    for path in sorted(directory.rglob("*.[yY]*[mM][lL]")):
        if not (suffix := _SUFFIX_PATTERN.search(path.name)):
            continue
        is_hidden = any(part.startswith(".") for part in path.relative_to(directory).parts)
        if suffix["hack"]:
            marked.append(path)
        elif not is_hidden and _has_ruleset_keys(path, _get_file_signature(path)):
            unmarked.append(path)
    return marked + unmarked


@lru_cache(maxsize=4096)
def _has_ruleset_keys(path: Path, signature: object) -> bool:
    """Tell a ruleset from a party or another program's file. `signature` invalidates the cache."""
    with suppress(HackdslError):
        return path.is_file() and bool(_RULESET_KEY_PATTERN.search(read_source(path).text))
    return False


def _get_file_signature(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


def _build_listing(files: Mapping[str, Path]) -> Listing:
    entries, errors, notes = listing = Listing([], [], [])
    for name, path in files.items():
        try:
            ruleset = hackdsl.load(path)
        except HackdslError as error:
            errors.append(error)
            continue
        if any(ruleset.describe(scene)["playable"] for scene in ruleset.scenes):
            about = {"title": get_title(ruleset), "about": ruleset.about}
            entries.append({"name": name, **about, "folder": None})
        else:
            notes.append(_make_unplayable_note(ruleset))
    entries += [entry for entry in _list_shipped_entries() if entry["name"] not in files]
    return listing


def _make_unplayable_note(ruleset: Ruleset) -> HackdslError:
    span = Span(ruleset.compiled_ruleset.document.source, 0, 0)
    message = "this has no `states`, so there is no game to start"
    hint = "add some, or use it as a part that another ruleset extends"
    return HackdslError.from_diagnostics(
        [Diagnostic("nothing-to-play", message, span, hint, "note")]
    )


@cache
def _list_shipped_entries() -> list[dict[str, Any]]:
    return [
        {field: entry[field] for field in ("name", "title", "about", "folder")}
        for entry in hackdsl.catalogue()
        if entry["folder"] != "parts"
    ]
