"""Accumulate the credits of a ruleset and its bases."""

from collections.abc import Sequence

from hackdsl.model.variants.extending import RulesetFile
from hackdsl.syntax.nodes import Entry, Mapping, Scalar


def add_credits(merged: Mapping, files: Sequence[RulesetFile]) -> Mapping:
    """Return `merged` with a `credit` that has a line for each of `files`, without repeats."""
    lines = {}
    for file in files:
        credit = _get_text(file, "credit").replace("{inherited}", "").strip()
        # The root file's `license` is shown by itself.
        if file is not files[-1] and (license_text := _get_text(file, "license")):
            credit = f"{credit or _get_text(file, 'title') or 'A base'} (licence: {license_text})"
        if credit:
            lines[credit] = file.tree.get("credit") or file.tree
    if not lines or (len(files) == 1 and "credit" in merged.entries):
        return merged
    span = [*lines.values()][-1].span
    entry = Entry(Scalar(span, "credit"), Scalar(span, "\n".join(lines), "block"))
    return Mapping(merged.span, merged.entries | {"credit": entry})


def _get_text(file: RulesetFile, keyword: str) -> str:
    node = file.tree.get(keyword)
    return node.text.strip() if isinstance(node, Scalar) else ""
