"""Read tables, and numbered lists used as roll tables, from Markdown."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from markdown_it import MarkdownIt, rules_block
from markdown_it.token import Token

from hackdsl import limits
from hackdsl.convert.anchors import make_anchor
from hackdsl.convert.importing.grids import CELLS_JOINED_MESSAGE, extract_tables
from hackdsl.convert.importing.layouts import is_range_line
from hackdsl.convert.importing.notation import (
    TITLE_DICE,
    is_dice,
    parse_cell,
    parse_roll_or_link,
    parse_row_ranges,
)
from hackdsl.convert.importing.pasted import count_rows, read_pasted_grids
from hackdsl.convert.importing.tables import (
    IMAGES_OMITTED,
    STYLING_OMITTED,
    Cell,
    Dice,
    Document,
    Line,
    Link,
    Table,
    get_cell_text,
    normalise_cell,
)
from hackdsl.convert.results import ConversionLog
from hackdsl.convert.row_odds import compute_roll_odds
from hackdsl.diagnostics import Source, Span

_FRONT_MATTER = re.compile(r"\A---\n(?:[^\n]*\n){1,100}?---\n")
_MARKUP = re.compile(r"[][\\`*_<&~\n]")
_PIPE = re.compile(r"(?<!\\)\|")
_WIKI_LINK = re.compile(r"\[\[([^\[\]]+)\]\]")
_DELIMITER_ROW = re.compile(r"(?=.*(?:--|-\|))(?=.*\|)[ >]*+\|?(?:\s*+:?-++:?\s*+(?:\||$))+\s*")
_BLOCK_ID = re.compile(r"\s*\^([\w-]+)[ \t]*(?:\n|$)")
_ROLL_CODE = re.compile(r"(?:roll |dice(?:[-+]|-mod)?:)\s*(.+)")
# Obsidian's Dice Roller syntax: a repeat count, a table link, and a column or options.
_TABLE_ROLL = re.compile(r"([^\[\]]*?)[dD]?(?:\[\[(.+?)\]\]|\[[^\[\]]*\]\((.+?)\))\|?([^|]*).*")
_TAG = re.compile(
    r"</?(a|b|i|u|s|p|em|strong|span|sub|sup|small|big|mark|code|wbr|br)\b[^<>]*>", re.I
)
_CROSS_REFERENCE = re.compile(r"\b(?:roll|see|consult)\b[^.:;]{0,40}$", re.IGNORECASE)
_MAX_TITLE_LENGTH = 80


def read_markdown(source: Source, stem: str, log: ConversionLog) -> Document:
    return _MarkdownReader(source, stem, log).read_document()


class _MarkdownReader:
    def __init__(self, source: Source, stem: str, log: ConversionLog) -> None:
        self._source, self._stem, self._log = source, stem, log
        # Most cells have no markup, so inline parsing is deferred and run only on those that do.
        self._block_parser = (
            MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
        )
        self._block_parser.block.ruler.at(
            "table", _parse_compact_table, {"alt": ["paragraph", "reference"]}
        )
        self._inline_parser = MarkdownIt("commonmark").enable("strikethrough").disable("text_join")
        self._references: dict[str, object] = {}
        self._losses: set[str] = set()
        self._titles: set[str | None] = set()

    def read_document(self) -> Document:
        text = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), self._source.text)
        blocks = list(_iter_blocks(self._block_parser.parse(text, self._references)))
        has_tables = any(block[0].type == "table_open" for block in blocks)
        tables: list[Table] = []
        document_title: str | None = None
        heading: str | None = None
        caption: str | None = None
        text_block_count, follows_table = 0, False
        for block in blocks:
            kind, title = block[0].type, caption or heading
            if kind == "paragraph_open" and (match := _BLOCK_ID.match(block[1].content)):
                block[1].content = block[1].content[match.end() :]
                if follows_table:
                    self._assign_block_id(tables, match[1])
            table_count = len(tables)
            is_list = kind == "ordered_list_open" and (
                not has_tables or TITLE_DICE.search(title or "")
            )
            if kind == "heading_open":
                heading = self._get_text(block[1])
                document_title = document_title or (heading if block[0].tag == "h1" else None)
            elif kind == "table_open" or is_list:
                self._losses.clear()
                lines = self._read_list(block) if is_list else self._read_table(block)
                tables += self._build_tables(title, heading, lines)
                text_block_count -= bool(caption)
            elif kind == "paragraph_open" and (rows := self._read_undelimited_rows(block)):
                first_line = block[1].content.partition("\n")[0]
                tables += self._build_tables(
                    title if "|" in first_line else first_line, heading, rows
                )
            elif kind == "paragraph_open" and count_rows(block[1].content):
                for titles, lines in read_pasted_grids(
                    self._source, range(*block[0].map or ()), self._log
                ):
                    tables += self._build_tables(titles[0] if titles else title, heading, lines)
            elif kind != "paragraph_open" or block[1].content:
                self._warn_if_unparsed_table(block)
                text_block_count += 1
            caption = self._read_caption(block[1], heading) if kind == "paragraph_open" else None
            follows_table = len(tables) > table_count
        if text_block_count:
            self._log.record_loss("the text outside the tables is left out")
        return Document(document_title, tables)

    def _build_tables(
        self, title: str | None, heading: str | None, lines: list[Line]
    ) -> list[Table]:
        tables = list(extract_tables(title, self._stem, lines))
        self._titles.add(title)
        for table in tables:
            names = [name for name in (table.title, heading) if name]
            table.ids += [id for name in names for id in (name.lower(), f"#{make_anchor(name)}")]
            for loss in sorted(self._losses):
                table.record_loss(loss)
        return tables

    def _assign_block_id(self, tables: list[Table], id: str) -> None:
        """Attach an Obsidian `^id` to the last table, and use it as the name unless the title is
        unique.
        """
        table = tables[-1]
        table.ids.append(f"^{id.lower()}")
        if table.title not in self._titles or any(
            previous_table.title == table.title for previous_table in tables[-2:-1]
        ):
            table.name = id

    def _read_caption(self, token: Token, heading: str | None) -> str | None:
        """Return `token` as a table caption if it is a short line that is not a sentence."""
        text = self._get_text(token) if len(token.content) <= _MAX_TITLE_LENGTH else ""
        is_marked = token.content.startswith(("**", "__", "Table"))
        if text.endswith(".") or "\n" in text or (heading and not is_marked):
            return None
        return text.removeprefix("Table:").strip(" :") or None

    def _warn_if_unparsed_table(self, block: list[Token]) -> None:
        content = "\n".join(token.content for token in block if token.type != "fence")
        if "<table" in content.lower():
            message, hint = "an HTML table is left out", "write it with `|` between the cells"
        elif sum("|" in line for line in content.splitlines()) > 1:
            message = "this looks like a table, but Markdown does not read it as one"
            hint = "under the header, put a line such as `|---|---|` with as many cells"
        else:
            return
        self._log.warn("not-carried", message, self._get_span(block[0]), hint)

    def _get_span(self, token: Token) -> Span:
        return self._source.get_line_start_span(_get_line_index(token))

    def _read_undelimited_rows(self, block: list[Token]) -> list[Line]:
        """Read a table that runs across the page. It has no header, so it may lack `|---|`."""
        texts, start = block[1].content.split("\n"), (block[0].map or [0])[0]
        lines = [
            Line(
                [parse_cell(cell) for cell in _PIPE.split(text)],
                self._source.get_line_start_span(start + index),
            )
            for index, text in enumerate(texts)
            if "|" in text
        ]
        is_table = (
            len(lines) > 1 and all("|" in text for text in texts[1:]) and is_range_line(lines[0])
        )
        return lines if is_table and not any(map(_DELIMITER_ROW.fullmatch, texts)) else []

    def _read_table(self, block: list[Token]) -> list[Line]:
        lines = []
        for line_index, texts in block[0].meta["rows"]:
            span = self._source.get_line_start_span(line_index)
            # Markdown drops cells beyond the header's last column, which are probably text with a
            # pipe.
            raw_cells = _PIPE.split(self._source.get_line(line_index + 1))
            raw_cells = raw_cells[not raw_cells[0].strip(" >\t") :]
            if any(extra_cell.strip() for extra_cell in raw_cells[len(texts) :]):
                texts[-1] = "|".join(raw_cells[len(texts) - 1 :]).strip().removesuffix("|").strip()
                self._log.warn("guessed", CELLS_JOINED_MESSAGE, span, "write a bar as `\\|`")
            lines.append(Line([self._parse_cell(text) for text in texts], span))
        return lines

    def _read_list(self, block: list[Token]) -> list[Line]:
        items: list[tuple[Span, list[str]]] = []
        for token in block:
            if token.type == "list_item_open" and token.level == block[0].level + 1:
                items.append((self._get_span(token), []))
            elif token.content:
                items[-1][1].append(token.content.replace("\n", " "))
        start_number = int(block[0].attrs.get("start", 1))
        return [
            Line([(str(number),), self._parse_cell("<br>".join(texts))], span)
            for number, (span, texts) in enumerate(items, start_number)
        ]

    def _get_text(self, token: Token) -> str:
        return get_cell_text(self._parse_cell(token.content))

    def _parse_cell(self, text: str) -> Cell:
        if not _MARKUP.search(text):
            return (text,) if text else ()
        tokens = self._inline_parser.parseInline(text, self._references)[0].children or []
        parts: list[str | Dice | Link] = []
        for token in tokens:
            if token.type == "link_open":
                link_start, target = len(parts), unquote(str(token.attrs["href"]))
            elif token.type == "link_close":
                label, preceding_text = (
                    get_cell_text(tuple(parts[link_start:])),
                    get_cell_text(tuple(parts[:link_start][-3:])),
                )
                parts[link_start:] = [_parse_link(target, label, preceding_text)]
            else:
                parts += self._convert_token(token)
        return normalise_cell(parts)

    def _convert_token(self, token: Token) -> Iterator[str | Dice | Link]:
        tag = _TAG.fullmatch(token.content) if token.type == "html_inline" else None
        roll = _ROLL_CODE.fullmatch(token.content) if token.type == "code_inline" else None
        if token.type == "text":
            for index, segment in enumerate(_WIKI_LINK.split(token.content)):
                yield parse_roll_or_link(segment) if index % 2 else segment
        elif token.type.endswith("break") or (tag and tag[1].lower() == "br"):
            yield "\n"
        elif roll:
            yield _parse_roll_code(roll[1], token.content)
        elif token.type == "image":
            self._losses.add(IMAGES_OMITTED)
            yield token.content
        elif token.nesting or tag:
            if not (tag and tag[1] == "wbr"):
                self._losses.add(STYLING_OMITTED)
        else:
            yield token.content


def _get_line_index(token: Token) -> int:
    return token.map[0] if token.map else 0


def _parse_compact_table(state: rules_block.StateBlock, start: int, end: int, silent: bool) -> bool:
    """Run markdown-it's table rule, retaining only each row's line and texts to save memory."""
    is_table = rules_block.table(state, start, end, True)
    if is_table and not silent:
        first_token, end_line = len(state.tokens), _find_table_end(state, start, end)
        if end_line - start > limits.YAML_NODES.maximum // 2:
            raise limits.YAML_NODES.make_error()
        rules_block.table(state, start, end_line, False)
        rows: list[tuple[int, list[str]]] = []
        for token in state.tokens[first_token:]:
            if token.type == "tr_open":
                rows.append((_get_line_index(token), []))
            elif token.type == "inline":
                rows[-1][1].append(token.content)
        state.tokens[first_token].meta["rows"] = [
            row for row in rows if not _is_delimiter_row(state, row[0])
        ]
        del state.tokens[first_token + 1 : -1]
    return is_table


def _get_raw_line(state: rules_block.StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] : state.eMarks[line]] if line < state.lineMax else ""


def _is_delimiter_row(state: rules_block.StateBlock, line: int) -> bool:
    return bool(_DELIMITER_ROW.fullmatch(_get_raw_line(state, line)))


def _find_table_end(state: rules_block.StateBlock, start: int, end: int) -> int:
    """Return the line after the table. markdown-it would continue to the next blank line, consuming
    any id, caption or second table.
    """
    for line in range(start + 2, end):
        if "|" not in _get_raw_line(state, line):
            return line
        if _is_delimiter_row(state, line + 1):
            key = _get_raw_line(state, line).strip(" |>").partition("|")[0].strip(" *`")
            # Some authors put a delimiter row between all rows.
            is_isolated_delimiter = not _is_delimiter_row(
                state, line - 1
            ) and not _is_delimiter_row(state, line + 3)
            is_header = is_dice(key) or (
                is_isolated_delimiter and "|" in _get_raw_line(state, line + 2)
            )
            if is_header and parse_row_ranges(key) is None:
                return line
    return end


def _parse_roll_code(formula: str, code: str) -> Dice | Link:
    if not (link := _TABLE_ROLL.fullmatch(formula)):
        roll = parse_roll_or_link(formula.partition("|")[0])
        return roll._replace(label=code) if isinstance(roll, Link) else roll
    roll, repeat_count = parse_roll_or_link(link[2] or unquote(link[3])), link[1].strip() or "1"
    if isinstance(roll, Dice):
        return roll
    ids = roll.ids if compute_roll_odds(repeat_count) else ()
    return Link(ids, code, repeat_count=repeat_count, column=link[4].strip())


def _parse_link(target: str, label: str, preceding_text: str) -> str | Link:
    if not target.startswith("#"):
        return label if target.removeprefix("mailto:") == label else f"{label} ({target})"
    # An exported handout brackets the label where the result should replace it.
    keeps_label = not label.startswith("[") and bool(_CROSS_REFERENCE.search(preceding_text))
    return Link((label[1:-1].lower(), target.lower()), label, keeps_label)


def _iter_blocks(tokens: list[Token]) -> Iterator[list[Token]]:
    """Yield the tokens of each heading, paragraph, table and numbered list, even nested ones."""
    start = 0
    while start < len(tokens):
        first_token, end = tokens[start], start
        if first_token.type in (
            "heading_open",
            "paragraph_open",
            "table_open",
            "ordered_list_open",
        ):
            while tokens[end].nesting != -1 or tokens[end].level != first_token.level:
                end += 1
        if first_token.type == "ordered_list_open" and any(
            token.tag == "table" for token in tokens[start:end]
        ):
            end = start
        elif end > start or first_token.content:
            yield tokens[start : end + 1]
        start = end + 1
