"""Validate rulesets, and run their examples."""

import os
from collections.abc import Mapping
from pathlib import Path

from hackdsl.diagnostics import Diagnostic, HackdslError, Source
from hackdsl.lint.runner import check_ruleset
from hackdsl.model import files


def validate(
    path_or_name: str | Path,
    *,
    deep: bool = False,
    examples: bool = True,
    budget: int | None = None,
    unsaved: Mapping[Path, str] | None = None,
) -> list[Diagnostic]:
    """Return the diagnostics of a file or a shipped ruleset.

    `unsaved` maps paths to texts that override the files' contents.
    """
    unsaved_texts = {os.path.realpath(path): text for path, text in (unsaved or {}).items()}
    try:
        text = unsaved_texts.get(os.path.realpath(path_or_name)) if unsaved_texts else None
        source = (
            files.find_ruleset_source(path_or_name)
            if text is None
            else Source(str(path_or_name), text)
        )
    except HackdslError as error:
        return error.diagnostics
    library = files.DiskResolver(unsaved or {})
    return check_ruleset(source, library, deep=deep, examples=examples, budget=budget)


def validate_text(
    text: str,
    name: str = "<ruleset>",
    others: Mapping[str, str] | None = None,
    *,
    deep: bool = False,
    examples: bool = True,
    budget: int | None = None,
) -> list[Diagnostic]:
    """Return the diagnostics of `text`, which may extend only shipped rulesets and those in
    `others`.
    """
    source, library = Source(name, text), files.InMemoryResolver(others or {})
    return check_ruleset(source, library, deep=deep, examples=examples, budget=budget)
