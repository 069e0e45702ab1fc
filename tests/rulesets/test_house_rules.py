"""The house rules on each page of docs/rules/ load as variants of the ruleset it is named after."""

import re
from functools import cache
from pathlib import Path

import pytest

import hackdsl

PAGES = sorted((Path(__file__).parents[2] / "docs" / "rules").glob("*.md"))
load_shipped = cache(hackdsl.load)


def extract_fragments(page):
    text = page.read_text(encoding="utf-8")
    return re.findall(r"^```yaml\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def test_every_page_has_house_rules():
    assert PAGES
    assert [page.name for page in PAGES if not extract_fragments(page)] == []


@pytest.mark.parametrize(
    ("name", "fragment"),
    [
        pytest.param(page.stem, fragment, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, fragment in enumerate(extract_fragments(page), 1)
    ],
)
def test_a_house_rule_loads_and_changes_something(name, fragment):
    assert load_shipped(name).changes(hackdsl.loads(f"hackdsl: 1\nextends: {name}\n{fragment}"))
