"""Editor support for draft rulesets. Offsets are in characters."""

from functools import cache
from pathlib import Path
from typing import Any

import hackdsl
from hackdsl.diagnostics import Source
from hackdsl.editor import example_fixes
from hackdsl.editor import service as editor
from hackdsl.editor.starters import read_starter_template
from hackdsl.model.files import InMemoryResolver, make_source
from hackdsl.web.service import manual
from hackdsl.web.service.catalogue import DRAFT_NAME, Draft
from hackdsl.web.service.lobby import describe_ruleset

_BLANK_TEXT = "hackdsl: 1\ntitle: Untitled\n\n"


def check_draft(draft: Draft, budget: int | None) -> dict[str, Any]:
    diagnostics = hackdsl.validate_text(draft.text, DRAFT_NAME, draft.base_texts, budget=budget)
    try:
        ruleset = draft.load()
    except hackdsl.HackdslError:
        return {"diagnostics": [entry.to_json() for entry in diagnostics], "ruleset": None}
    entries = [diagnostic.to_json() for diagnostic in diagnostics]
    for entry, diagnostic in zip(entries, diagnostics, strict=True):
        if (name := example_fixes.find_example_name(ruleset, diagnostic)) is not None:
            entry |= {"example": name, "can_update": example_fixes.can_update(ruleset, name)}
    return {"diagnostics": entries, "ruleset": describe_ruleset(ruleset)}


def fix_example(draft: Draft, name: str, action: str, budget: int | None) -> str:
    ruleset = draft.load()
    if action == "remove":
        return example_fixes.remove_example(ruleset, name)
    return example_fixes.update_example(ruleset, name, budget)


def _build_editor_args(draft: Draft, offset: int) -> tuple[Source, int, InMemoryResolver]:
    source = make_source(DRAFT_NAME, draft.text)
    return source, min(offset, len(source.text)), InMemoryResolver(draft.base_texts)


def get_completions(draft: Draft, offset: int) -> dict[str, Any]:
    replaced_span, completions = editor.get_completions(
        *_build_editor_args(draft, offset), list(draft.base_texts)
    )
    return {
        "start": replaced_span.start,
        "completions": [completion._asdict() for completion in completions],
    }


def get_hover(draft: Draft, offset: int) -> list[dict[str, Any]]:
    return [block._asdict() for block in editor.get_hover(*_build_editor_args(draft, offset))]


@cache
def list_starters() -> list[dict[str, Any]]:
    """Return the template texts for a new game."""
    about = "One hero, two moves and two clocks, with a comment on each part."
    gallery = [entry for entry in hackdsl.catalogue() if entry["folder"] == "gallery"]
    groups = {
        "A new game": [
            manual.Recipe("A small game to make your own", about, read_starter_template()),
            manual.Recipe("A blank page", "Only the first two lines.", _BLANK_TEXT),
        ],
        "From the cookbook": list(manual.iter_recipes()),
        "A copy from the gallery": [
            manual.Recipe(entry["title"], entry["about"], Path(entry["path"]).read_text("utf-8"))
            for entry in gallery
        ],
    }
    return [
        {"group": group, **recipe._asdict()}
        for group, recipes in groups.items()
        for recipe in recipes
    ]
