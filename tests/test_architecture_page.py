"""The architecture page names existing files, and its example matches the solver."""

import re
from pathlib import Path

import hackdsl

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "architecture.md").read_text("utf-8")


def test_referenced_files_exist():
    paths = re.findall(r"`([\w/]+/\w+\.py)`", PAGE)
    assert [path for path in paths if not (ROOT / "hackdsl" / path).exists()] == []


def test_the_example_search_matches_the_solver(capsys):
    exec(re.search(r"(?ms)^```python\n(.*?)^```", PAGE)[1], {})
    assert capsys.readouterr().out.strip() == str(hackdsl.load("skill-challenge").odds().win)
