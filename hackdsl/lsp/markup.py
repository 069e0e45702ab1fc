"""Format hover content in the client's preferred markup."""

import re
from collections.abc import Sequence

from lsprotocol.types import ClientCapabilities, MarkupContent, MarkupKind

from hackdsl.editor.hover import HoverBlock


def format_hover(blocks: Sequence[HoverBlock], client: ClientCapabilities) -> MarkupContent:
    """Format `blocks` as plain text, unless `client` lists Markdown first."""
    hover = client.text_document and client.text_document.hover
    kind = hover.content_format[0] if hover and hover.content_format else MarkupKind.PlainText
    texts = (
        _format_markdown(block) if kind == MarkupKind.Markdown else block.text for block in blocks
    )
    return MarkupContent(kind, "\n\n".join(texts))


def _format_markdown(block: HoverBlock) -> str:
    if block.language is None:
        return block.text
    # The fence is longer than any run of backticks in the text, so the text cannot close it.
    fence = "`" + max(["``", *re.findall("`+", block.text)], key=len)
    return f"{fence}{block.language}\n{block.text}\n{fence}"
