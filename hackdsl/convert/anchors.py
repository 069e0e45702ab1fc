"""Link anchors for Markdown headings."""

import re


def make_anchor(heading: str) -> str:
    """Return the anchor that GitHub generates for `heading`."""
    return re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")
