"""Format user text as GitHub-flavoured Markdown, and render a handout as printable HTML."""

import re
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from itertools import pairwise

from hackdsl.convert.anchors import make_anchor

# Matches markup characters, entities, and the start of a bare URL, which GitHub would autolink.
_MARKUP = re.compile(r"[][\\`*_<>|~$#]|&(?=#?\w+;)|:(?=//)|(?<=www)\.|!$")
_BLOCK_START = re.compile(r"^([0-9]*)((?<=[0-9])[.)]|(?<![0-9])[-+=])")
_PAGE_TEMPLATE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
{body}</body>
</html>
"""


def escape_inline(text: str) -> str:
    return re.sub("\r\n?|\n", "<br>", _MARKUP.sub(r"\\\g<0>", text))


def escape_block(text: str) -> str:
    """Escape `text` for use at the start of a line."""
    return _BLOCK_START.sub(r"\1\\\2", escape_inline(text.strip()))


def format_heading(level: int, text: str) -> str:
    return f"{'#' * level} {escape_inline(' '.join(text.split()))}"


def format_bold(text: str) -> str:
    return f"**{escape_inline(text.strip())}**"


def format_code(text: str) -> str:
    return "`" + " ".join(text.replace("`", "'").replace("|", "¦").split()) + "`"


def format_link(text: str, title: str) -> str:
    """Return a link labelled `text` to the heading `title`."""
    return f"[{escape_inline(text)}](#{make_anchor(title)})"


def format_list(items: Iterable[str], numbered: bool = False) -> str:
    marked_items = (
        (f"{number}. " if numbered else "- ", item) for number, item in enumerate(items, 1)
    )
    return "\n".join(
        marker + item.replace("\n", "\n" + " " * len(marker)) for marker, item in marked_items
    )


def format_table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [list(map(escape_inline, header)), ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cell.strip() for cell in cells)} |" for cells in lines)


def render_html_page(title: str, markdown: str) -> str:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("table")
    tokens = parser.parse(markdown)
    for opening, content in pairwise(tokens):
        if opening.type == "heading_open":
            opening.attrSet(
                "id", make_anchor("".join(child.content for child in content.children or ()))
            )
    body = parser.renderer.render(tokens, parser.options, {})
    style = files("hackdsl.convert.exporting").joinpath("handout.css").read_text("utf-8")
    return _PAGE_TEMPLATE.format(title=escape(title), style=style, body=body)
