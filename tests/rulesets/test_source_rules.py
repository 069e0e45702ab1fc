"""Each rule of the four source systems has examples, in the rulesets under examples/."""

import re
from pathlib import Path

import pytest

import hackdsl

EXAMPLES_DIRECTORY = Path(__file__).with_name("examples")
FILES = sorted(EXAMPLES_DIRECTORY.glob("*.hack.yaml"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_the_examples_pass(path):
    assert [str(diagnostic) for diagnostic in hackdsl.validate(path)] == []


def test_every_rule_in_the_map_has_an_example():
    mapped = re.findall(
        r"(?m)^\| ([A-Z]\d+) ", (EXAMPLES_DIRECTORY / "README.md").read_text("utf-8")
    )
    texts = "".join(path.read_text("utf-8") for path in FILES)
    assert set(re.findall(r"(?m)^  ([A-Z]\d+) ", texts)) == set(mapped)
    assert len(mapped) == 10 + 7 + 17 + 7 + 14
