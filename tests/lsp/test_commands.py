"""`hackdsl schema`, `hackdsl lsp` without its extra, and the manual's page on them."""

import json
import sys
from pathlib import Path

from jsonschema import Draft7Validator
from ruamel.yaml import YAML

from hackdsl.cli.runner import run_command_line
from tests.lsp.editor import CARET

PAGE = Path(__file__).parents[2] / "docs" / "editors.md"


def test_the_printed_schema_distinguishes_valid_files_from_invalid(capsys, vault):
    assert run_command_line(["schema"]) == 0
    schema = json.loads(capsys.readouterr().out)
    Draft7Validator.check_schema(schema)
    ruleset = YAML(typ="safe").load(vault.read_text().replace("      6:", "      '6':"))
    assert Draft7Validator(schema).is_valid(ruleset)
    assert not Draft7Validator(schema).is_valid(ruleset | {"sates": {}})


def test_without_pygls_one_line_says_how_to_get_it(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    assert run_command_line(["lsp"]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert 'pip install ".[lsp]"' in line


def test_the_manual_shows_a_real_hover(editor, variant):
    hover_text = editor.hover(variant, f"hackdsl: 1\nvars:\n  x: 2d{CARET}4kh1\n")
    assert hover_text in PAGE.read_text(encoding="utf-8")
