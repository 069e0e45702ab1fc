"""Style checks: the shipped rulesets must be readable by a GM and exportable as handouts."""

import re

import pytest

import hackdsl
from hackdsl.convert import export

SHIPPED = hackdsl.shipped()


@pytest.mark.parametrize("name", SHIPPED)
def test_a_file_is_short_and_plain(name):
    text = SHIPPED[name].read_text("utf-8")
    assert text.count("\n") <= 300
    assert max(map(len, text.splitlines())) <= 100
    assert re.findall(r"(?m)(?:: |- |<<: )[&*]\w+", text) == [], "anchors"
    assert re.findall(r"\b[KCMVS]\d{1,2}\b", text) == [], "rule codes"
    if SHIPPED[name].parent.name not in ("variants", "parts"):
        assert "likeliest to change" in "".join(text.lower().splitlines()[:20])


@pytest.mark.parametrize("name", [name for name in SHIPPED if SHIPPED[name].parent.name != "parts"])
def test_every_scene_has_the_text_for_a_handout(name):
    ruleset = hackdsl.load(name)
    assert ruleset.about
    for scene in ruleset.scenes[: 1 if SHIPPED[name].parent.name == "variants" else None]:
        description = ruleset.describe(scene)
        assert description["about"] or len(ruleset.scenes) == 1
        assert [entry["name"] for entry in description["inputs"] if not entry["title"]] == []
        handout = export(ruleset, "markdown", scene=scene, odds=False)
        assert "## How it plays" in handout.text
        assert [str(note) for note in handout.notes if " would " in str(note)] == []
