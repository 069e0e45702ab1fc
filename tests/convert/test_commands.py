"""`export` and `import` on the command line, and their page of the manual."""

import io
import json
import re
import shlex
import sys

import pytest

from hackdsl import limits
from hackdsl.convert import import_tables
from tests.cli.support import ROOT, VAULT, run_cli


@pytest.fixture
def tables_file(tmp_path):
    path = tmp_path / "book.csv"
    path.write_text("".join(f"Table {index}\nd2,Result\n1,a\n2,b\n\n" for index in range(30)))
    return path


def test_notes_go_to_stderr():
    result = run_cli("export", VAULT, "--to", "foundry", "--table", "noise", "--json")
    assert (result.code, result.json["name"]) == (0, "Noise")
    assert "holds only tables" in result.err


def test_a_failure_leaves_the_output_file_alone(tmp_path):
    out, empty = tmp_path / "kept.yaml", tmp_path / "empty.md"
    out.write_text("kept")
    empty.write_text("Just words.")
    result = run_cli("import", empty, "--out", out, "--json")
    assert (result.code, result.json["error"]["code"]) == (1, "nothing-to-import")
    assert run_cli("export", "job-board", "--to", "csv", "--table", "no", "--out", out).code == 1
    assert out.read_text() == "kept"


def test_the_input_is_never_overwritten(tables_file):
    before = tables_file.read_text()
    assert (
        run_cli("import", tables_file, "--out", tables_file.parent / "." / tables_file.name).code
        == 1
    )
    assert tables_file.read_text() == before
    ruleset = tables_file.with_suffix(".yaml")
    assert run_cli("import", tables_file, "--out", ruleset).code == 0
    assert run_cli("export", ruleset, "--to", "csv", "--out", ruleset).code == 1
    assert ruleset.read_text().startswith("hackdsl: 1")


def test_tables_can_be_selected_from_a_file_past_the_limits(tables_file, monkeypatch):
    monkeypatch.setattr(limits, "YAML_NODES", limits.YAML_NODES._replace(maximum=100))
    refused = run_cli("import", tables_file)
    assert refused.code == 1
    assert "past the limit of 100" in refused.err
    assert "--table" in refused.err
    assert run_cli("import", tables_file, "--list", "--json").json[7] == {
        "name": "table_7",
        "title": "Table 7",
        "rows": 2,
    }
    assert run_cli("import", tables_file, "--table", "table_7").out.count("rows:") == 1


def test_the_manual(tmp_path, monkeypatch):
    page = (ROOT / "docs" / "convert.md").read_text("utf-8")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "loot.csv").write_text(blocks["csv"], "utf-8")
    for line in blocks["sh"].splitlines():
        assert run_cli(*shlex.split(line)[1:]).code == 0
    assert (tmp_path / "loot.hack.yaml").read_text("utf-8") == blocks["yaml"]
    assert json.loads((tmp_path / "loot.json").read_text())["formula"] == "1d6"
    exec(blocks["python"], {})


def test_import_replaces_a_file_only_by_force(tables_file):
    out = tables_file.with_suffix(".yaml")
    out.write_text("edited by hand")
    refused = run_cli("import", tables_file, "--out", out)
    assert (refused.code, out.read_text()) == (1, "edited by hand")
    assert "--force" in refused.err
    assert run_cli("import", tables_file, "--out", out, "--force").code == 0
    assert out.read_text().startswith("hackdsl: 1")
    assert run_cli("import", tables_file, "--out", tables_file, "--force").code == 1


def test_the_file_extension_selects_the_format(tmp_path):
    assert run_cli("export", VAULT, "--out", tmp_path / "a.HTML").code == 0
    assert (tmp_path / "a.HTML").read_text("utf-8").startswith("<!doctype html>")
    assert (
        run_cli("export", VAULT, "--out", tmp_path / "a.txt").code
        == run_cli("export", VAULT).code
        == 2
    )


def test_import_reads_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("d2 Loot\n1 é\n2 b".encode())))
    assert "roll: 1d2\n    rows:\n      1: é" in import_tables("-").text
