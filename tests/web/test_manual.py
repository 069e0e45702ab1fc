"""The manual and the starter rulesets, as served to the pages."""

import pytest

import hackdsl
from hackdsl.web.service import manual, workbench
from tests.web.support import get_status_and_code

COOKBOOK = """# Cookbook

<script>alert(1)</script> See [the rest](more/rest.md#end), [a file](../x.py) or [me](#a-coin).

[Click](javascript:alert(1)).

## A coin

Heads or `tails`.

Then more.

```yaml
vars: {part: 1}
```

```yaml
hackdsl: 1
title: Coin
```
"""


def iter_elements(nodes):
    for node in nodes:
        if isinstance(node, dict):
            yield node
            yield from iter_elements(node["children"])


def test_recipes_and_links_are_read_from_markdown(tmp_path, monkeypatch):
    monkeypatch.setattr(manual, "DOCS", tmp_path)
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "rest.md").write_text("# The rest\n")
    (tmp_path / "cookbook.md").write_text(COOKBOOK.replace("</script> ", "</script>\n\n"))
    assert list(manual.iter_recipes()) == [
        ("A coin", "Heads or `tails`.", "hackdsl: 1\ntitle: Coin\n")
    ]
    elements = list(iter_elements(manual.render_page("cookbook")))
    assert {element["tag"] for element in elements} == {"h1", "h2", "p", "a", "code", "pre"}
    links = [(element["page"], element["anchor"]) for element in elements if element["tag"] == "a"]
    assert links == [("more/rest", "end"), ("cookbook", "a-coin")]


def test_every_link_in_the_manual_leads_to_a_heading():
    pages = {
        entry["name"]: list(iter_elements(manual.render_page(entry["name"])))
        for entry in manual.list_pages()
    }
    headings = {
        (name, element.get("anchor", ""))
        for name in pages
        for element in pages[name]
        if element["tag"] != "a"
    }
    links = {
        (element["page"], element["anchor"])
        for elements in pages.values()
        for element in elements
        if "page" in element
    }
    assert links and links <= headings


def test_every_starter_loads():
    assert all(hackdsl.loads(starter["text"]).scenes for starter in workbench.list_starters())


@pytest.mark.parametrize("name", ["nothing", "..%2FREADME", "images/table.png"])
def test_only_the_manuals_pages_are_served(server, name):
    assert get_status_and_code(server.call("GET", f"manual/{name}")) == (404, "not-found")


def iter_file_lists(elements):
    for element in elements:
        if isinstance(element, dict):
            yield from [element["files"]] if "files" in element else ()
            yield from iter_file_lists(element["children"])


@pytest.mark.parametrize("page", ["tutorial", "cookbook", "format", "anydice"])
def test_each_block_that_opens_in_the_workbench_brings_the_files_that_it_extends(page):
    file_lists = list(iter_file_lists(manual.render_page(page)))
    assert file_lists
    for *bases, file in file_lists:
        if file["name"] != "slip.hack.yaml":  # The tutorial's deliberate error.
            others = {base["name"]: "\n".join(base["parts"]) for base in bases}
            assert hackdsl.loads("\n".join(file["parts"]), others=others).scenes
