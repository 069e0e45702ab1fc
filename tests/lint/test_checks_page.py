"""The registry defines exactly the codes that the source uses, and docs/checks.md matches it."""

import ast
import re
from functools import cache

import pytest

from hackdsl.diagnostics.registry import load_code_definitions
from tests.cli.support import ROOT
from tests.lint import checks_page
from tests.lint.checks_page import PAGE, SECTIONS, TABLES, list_codes

REPORTER_NAME_PATTERN = re.compile(
    r"\w*Error|(add|report|make)_(error|warning)|Diagnostic|__init__"
)
render_cached_section = cache(checks_page.render_section)


def find_reported_codes(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        match node:
            case ast.Call(func, [ast.Constant(str(code)), _, *_]) if re.fullmatch("[a-z-]+", code):
                if REPORTER_NAME_PATTERN.fullmatch(
                    getattr(func, "attr", None) or getattr(func, "id", "")
                ):
                    yield code


def test_the_registry_has_just_the_codes_of_the_source():
    used = {code for path in (ROOT / "hackdsl").rglob("*.py") for code in find_reported_codes(path)}
    files = (ROOT / "hackdsl" / "diagnostics" / "codes").glob("*/*")
    assert sorted(used) == sorted(path.stem for path in files)
    assert list_codes(*SECTIONS, *TABLES) == list(load_code_definitions())


@pytest.mark.parametrize("code", list_codes(*SECTIONS))
def test_each_example_gives_its_code(code):
    assert set(
        re.findall(r"(?:error|warning|note)\[([a-z-]+)\]: ", render_cached_section(code))
    ) == {code}


def test_the_page_is_up_to_date():
    message = "run `python -m tests.lint.checks_page`"
    assert PAGE.read_text(encoding="utf-8") == checks_page.render_page(render_cached_section), (
        message
    )
