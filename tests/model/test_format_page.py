"""The format page opens with a complete game, and each later example is a variant of it."""

import re
from pathlib import Path

import pytest

import hackdsl

PAGE = (Path(__file__).parents[2] / "docs" / "format.md").read_text("utf-8")
GAME, *CHANGES = re.findall(r"(?ms)^```yaml\n(.*?)^```", PAGE)


def test_the_complete_game_is_valid():
    assert hackdsl.validate_text(GAME) == []


@pytest.mark.parametrize("change", CHANGES, ids=lambda text: " ".join(text.split()[:2]))
def test_each_change_is_valid(change):
    text = f"hackdsl: 1\nextends: raid\n{change}"
    diagnostics = hackdsl.validate_text(text, others={"raid": GAME})
    assert [str(diagnostic) for diagnostic in diagnostics if diagnostic.code != "unused"] == []
