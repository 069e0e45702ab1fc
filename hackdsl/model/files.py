"""Find and read ruleset files."""

# Unlike the methods of Path, the `os.path` predicates never raise on an invalid name.
# ruff: noqa: PTH110, PTH112, PTH113

import json
import os
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from types import MappingProxyType
from typing import Protocol

from hackdsl import limits
from hackdsl.diagnostics import (
    RulesetError,
    Source,
    is_displayable_line,
    quote_text,
    suggest_spelling,
)
from hackdsl.model import sheet_files
from hackdsl.util import resources

SUFFIX = ".hack.yaml"


def list_builtin_rulesets() -> dict[str, Path]:
    paths = resources.RULESETS.rglob(f"*{SUFFIX}")
    return dict(sorted((path.name.removesuffix(SUFFIX), path) for path in paths))


def is_builtin_ruleset(source: Source) -> bool:
    return Path(source.name).is_relative_to(resources.RULESETS)


def make_source(name: str, text: str) -> Source:
    """Return a source for `text`, with the BOM removed and line endings normalised."""
    return Source(name, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def read_source(path: Path, limit: limits.Limit = limits.RULESET_BYTES) -> Source:
    return decode_source(str(path), _read_bytes(path, limit), limit)


def read_settings_file(path: Path) -> Source:
    return decode_settings_file(str(path), _read_bytes(path, limits.SHEET_BYTES))


def decode_settings_file(name: str, data: bytes) -> Source:
    """Decode YAML or JSON settings, or the rows of a roster, by the suffix of `name`."""
    limits.SHEET_BYTES.check(len(data), Source(name, "").get_full_span())
    if name.lower().endswith(sheet_files.WORKBOOK_SUFFIXES):
        return sheet_files.read_workbook(name, data)
    if name.lower().endswith(sheet_files.SPREADSHEET_SUFFIXES):
        return make_source(name, sheet_files.decode_sheet_text(name, data))
    is_json = name.lower().endswith(".json")
    return decode_source(name, data, limits.SHEET_BYTES if is_json else limits.RULESET_BYTES)


def _read_bytes(path: Path, limit: limits.Limit) -> bytes:
    """Read at most one byte more than `limit`, so that the caller can detect an excess."""
    start = Source(str(path), "").get_full_span()
    try:
        with path.open("rb") as file:
            return file.read(limit.maximum + 1)
    except (OSError, ValueError) as error:
        cause = "it is a folder" if os.path.isdir(path) else getattr(error, "strerror", error)
        raise RulesetError("unreadable", f"this file cannot be read: {cause}", start) from None


def decode_source(name: str, data: bytes, limit: limits.Limit) -> Source:
    start = Source(name, "").get_full_span()
    if len(data) > limit.maximum:
        raise RulesetError.from_diagnostics(limit.make_error(start).diagnostics)
    try:
        return make_source(name, data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message = f"this file is not UTF-8 text: line {line} has a character in another encoding"
        raise RulesetError("unreadable", message, start, "save it again as UTF-8") from None


def find_ruleset_source(path_or_name: str | Path) -> Source:
    """Read the ruleset that `path_or_name` identifies: a path or a built-in name."""
    name = str(path_or_name)
    # Pipes are accepted here, since the user supplied the path.
    for path in (name, name + SUFFIX):
        if os.path.exists(path) and not os.path.isdir(path):
            return read_source(Path(path))
    if builtin_path := list_builtin_rulesets().get(name.removesuffix(SUFFIX)):
        return read_source(builtin_path)
    if os.path.isdir(name):
        return read_source(Path(name))
    raise _make_not_found_error(name, _list_sibling_rulesets(Path(name), Path()))


class FileResolver(Protocol):
    """Resolves the files that a ruleset references."""

    def resolve(self, name: str, referrer: Source) -> Source:
        """Return the file that `referrer` extends as `name`. Raises `RulesetError`."""

    def resolve_settings(self, name: str, referrer: Source) -> Source:
        """Return the file `name` from an example's `with` in `referrer`. Raises `RulesetError`."""

    def get_identity(self, source: Source) -> object:
        """Return a key that is equal for all references to the same file as `source`."""


class DiskResolver:
    """Resolves paths relative to the referrer, then built-in names.

    `overrides` are unsaved edits.
    """

    def __init__(self, overrides: Mapping[Path, str] = MappingProxyType({})) -> None:
        self._overrides = {os.path.realpath(path): text for path, text in overrides.items()}

    def resolve(self, name: str, referrer: Source) -> Source:
        directory, relative_name = Path(referrer.name).parent, name.replace("\\", "/")
        candidates = (
            [directory / relative_name, directory / (relative_name + SUFFIX)]
            if is_displayable_line(name)
            else []
        )
        # Only regular files: reading a device or a pipe could block indefinitely.
        paths = [
            candidate
            for candidate in candidates
            if os.path.isfile(candidate) or self._get_override(candidate) is not None
        ]
        # A file with the same name as the built-in ruleset that it extends must not resolve to
        # itself.
        other_paths = [
            path for path in paths if os.path.realpath(path) != self.get_identity(referrer)
        ]
        path = (
            other_paths[0]
            if other_paths
            else list_builtin_rulesets().get(name.removesuffix(SUFFIX))
        )
        if path is None and not paths:
            raise _make_not_found_error(
                name, _list_sibling_rulesets(Path(relative_name), directory)
            )
        return self._read(path or paths[0])

    def resolve_settings(self, name: str, referrer: Source) -> Source:
        directory = Path(referrer.name).parent
        path = directory / (name.replace("\\", "/") if is_displayable_line(name) else "")
        real_path = Path(os.path.realpath(path))
        # Diagnostics quote file contents, so an untrusted ruleset must not read arbitrary paths.
        if not real_path.is_relative_to(os.path.realpath(directory)) or not _is_settings_filename(
            real_path.name
        ):
            message = f"{quote_text(name)} is not a settings file in this ruleset's directory"
            raise RulesetError("unreadable", message, hint="keep it beside the ruleset, or below")
        if not os.path.isfile(path) and self._get_override(path) is None:
            candidates = [
                candidate.name
                for candidate in path.parent.glob("*")
                if _is_settings_filename(candidate.name)
            ]
            message = f"no file beside this one is called {quote_text(name)}"
            raise RulesetError("not-found", message, hint=suggest_spelling(path.name, candidates))
        return read_settings_file(path) if self._get_override(path) is None else self._read(path)

    def get_identity(self, source: Source) -> object:
        return os.path.realpath(source.name)

    def _get_override(self, path: Path) -> str | None:
        return self._overrides.get(os.path.realpath(path)) if self._overrides else None

    def _read(self, path: Path) -> Source:
        text = self._get_override(path)
        return read_source(path) if text is None else make_source(str(path), text)


class InMemoryResolver:
    """Resolves names in `texts`, then built-in names. Reads no other file."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts
        self._builtin_sources: dict[str, Source] = {}

    def resolve(self, name: str, referrer: Source) -> Source:
        stem = name.removesuffix(SUFFIX)
        matching_keys = []
        if referrer in self._builtin_sources.values():
            stem = PurePosixPath(stem).name
        else:
            matching_keys = [key for key in (name, stem + SUFFIX, stem) if key in self._texts]
        other_keys = [key for key in matching_keys if key != referrer.name]
        if not other_keys and (path := list_builtin_rulesets().get(stem)):
            # Omit the directory, so that the server's paths are not disclosed to the client.
            source = Source(f"rulesets/{path.name}", read_source(path).text)
            return self._builtin_sources.setdefault(stem, source)
        if not matching_keys:
            raise _make_not_found_error(name, list(self._texts))
        key = (other_keys or matching_keys)[0]
        return make_source(key, self._texts[key])

    def resolve_settings(self, name: str, referrer: Source) -> Source:
        if name not in self._texts:
            raise make_no_filesystem_error(name)
        return make_source(name, self._texts[name])

    def get_identity(self, source: Source) -> object:
        return source.name, source in self._builtin_sources.values()


def make_no_filesystem_error(name: str) -> RulesetError:
    message = f"{quote_text(name)} cannot be read, as this ruleset did not come from a folder"
    return RulesetError("unreadable", message, hint="write its values under `set` instead")


def _is_settings_filename(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml", ".json", *sheet_files.SPREADSHEET_SUFFIXES))


def _list_sibling_rulesets(name: Path, directory: Path) -> list[str]:
    """Return the rulesets in the directory of `name`, with the same path prefix as `name`."""
    try:
        return [
            str(name.parent / path.name) for path in (directory / name.parent).glob(f"*{SUFFIX}")
        ]
    except (OSError, ValueError):
        return []


def _make_not_found_error(name: str, candidates: list[str]) -> RulesetError:
    by_stem = {
        candidate.removesuffix(SUFFIX): candidate
        for candidate in (*list_builtin_rulesets(), *candidates)
    }
    suggestion = suggest_spelling(name.removesuffix(SUFFIX), by_stem)
    message = f"no file or shipped ruleset is called {quote_text(name)}"
    return RulesetError(
        "not-found", message, hint=suggestion or "`hackdsl list` shows those shipped"
    )
