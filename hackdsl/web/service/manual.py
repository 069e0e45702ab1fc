"""The manual's pages as element trees, and the rulesets embedded in them."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from hackdsl.model.files import SUFFIX
from hackdsl.util.resources import DOCS
from hackdsl.web.service.errors import RequestError

Element = str | dict[str, Any]

# These pages are listed first. The rest follow in name order.
_LEADING_PAGES = (
    "web",
    "tutorial",
    "cookbook",
    "anydice",
    "format",
    "expressions",
    "best-play",
    "checks",
)
_FILE_HEADER_PATTERN = re.compile(r"# (?P<name>[\w-]+\.hack\.yaml)(?P<continued>, continued)?\n")
_RULESET_PATTERN = re.compile(r"^hackdsl: \d", re.MULTILINE)


class Recipe(NamedTuple):
    title: str
    about: str | None
    text: str


def _list_page_names() -> list[str]:
    names = (path.relative_to(DOCS).with_suffix("").as_posix() for path in DOCS.rglob("*.md"))
    return sorted(
        names,
        key=lambda name: (
            _LEADING_PAGES.index(name) if name in _LEADING_PAGES else len(_LEADING_PAGES),
            name,
        ),
    )


def _read_markdown(name: str) -> str:
    if name not in _list_page_names():
        raise RequestError("not-found", "the manual has no page of that name")
    return (DOCS / f"{name}.md").read_text("utf-8")


def _parse_page(name: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(MarkdownIt().enable("table").parse(_read_markdown(name)))


def list_pages() -> list[dict[str, str]]:
    return [
        {"name": name, "title": _read_markdown(name).partition("\n")[0].lstrip("# ")}
        for name in _list_page_names()
    ]


def render_page(name: str) -> list[Element]:
    """Return the page's elements. Each is a string, or a dict with `tag` and `children`."""
    page = _parse_page(name)
    _attach_files(page)
    return list(_render_children(page, name))


def _attach_files(page: SyntaxTreeNode) -> None:
    """Give each block that is part of a ruleset the `files` that it needs, with its own last.

    A block's first line may name its file, as `# mine.hack.yaml` or `# mine.hack.yaml, continued`.
    """
    files: dict[str, dict[str, Any]] = {}
    for node in page.walk():
        if node.type != "fence" or node.info != "yaml":
            continue
        header = _FILE_HEADER_PATTERN.match(node.content)
        name = header["name"] if header else None
        if header and header["continued"] and name in files:
            parts = [*files[name]["parts"], node.content[header.end() :]]
            file = files[name] | {"parts": parts}
        elif _is_ruleset(node):
            file = {"name": name, "parts": [node.content], "line": node.map and node.map[0]}
        else:
            continue
        node.meta["files"] = [*_list_bases(file, files), file]
        if name:
            files[name] = file


def _list_bases(file: dict[str, Any], files: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Return those of `files` that `file` extends, directly or not."""
    extends = re.search(r"^extends:(.*)", file["parts"][0], re.MULTILINE)
    stems = re.findall(r"[\w.-]+", extends[1].replace(SUFFIX, "")) if extends else []
    others = {name: other for name, other in files.items() if name != file["name"]}
    bases = [others[stem + SUFFIX] for stem in stems if stem + SUFFIX in others]
    return [ancestor for base in bases for ancestor in (*_list_bases(base, others), base)]


def _render_children(parent: SyntaxTreeNode, name: str) -> Iterator[Element]:
    for node in parent.children:
        match node.type:
            case "image" | "html_block" | "html_inline":
                pass
            case "text" | "softbreak" | "hardbreak":
                yield node.content or " "
            case "code_inline":
                yield {"tag": "code", "children": [node.content]}
            case "fence" | "code_block":
                element = {"tag": "pre", "children": [node.content], "ruleset": _is_ruleset(node)}
                yield element | node.meta
            case _ if (attributes := _get_attributes(node, name)) is not None:
                yield {
                    "tag": node.tag,
                    "children": list(_render_children(node, name)),
                    **attributes,
                }
            case _:
                yield from _render_children(node, name)


def _get_attributes(node: SyntaxTreeNode, name: str) -> dict[str, str] | None:
    """Return the attributes of `node`, or None if only its children should be rendered."""
    if node.type == "heading":
        return {"anchor": re.sub(r"[^\w -]", "", _extract_text(node)).lower().replace(" ", "-")}
    if node.type != "link":
        return None if node.type == "inline" or node.hidden else {}
    href = str(node.attrs["href"])
    if href.startswith(("https://", "http://")):
        return {"href": href}
    file, _, anchor = href.partition("#")
    target = posixpath.normpath(f"{name}/../{file}").removesuffix(".md") if file else name
    return {"page": target, "anchor": anchor} if target in _list_page_names() else None


def _extract_text(node: SyntaxTreeNode, code_delimiter: str = "") -> str:
    if node.type == "code_inline":
        return code_delimiter + node.content + code_delimiter
    return (
        "".join(_extract_text(child, code_delimiter) for child in node.children)
        or node.content
        or " " * (node.type == "softbreak")
    )


def _is_ruleset(node: SyntaxTreeNode) -> bool:
    return (
        node.type == "fence" and node.info == "yaml" and bool(_RULESET_PATTERN.search(node.content))
    )


def iter_recipes() -> Iterator[Recipe]:
    """Yield the first complete ruleset and opening paragraph under each cookbook heading."""
    title = about = None
    for node in _parse_page("cookbook").children:
        if node.type == "heading":
            title, about = _extract_text(node), None
        elif node.type == "paragraph":
            about = about or _extract_text(node, code_delimiter="`")
        elif title and _is_ruleset(node):
            yield Recipe(title, about, node.content)
            title = None
