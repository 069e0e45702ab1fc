"""A house rule that fails to apply is flagged by every command that uses it."""

import pytest

from tests.cli.support import run_cli

BASE = """hackdsl: 1
tables: {target: {gives: number, rows: {standard: 4}}}
states: {s: {go: won if 1d6 >= target(standard) else lost}}
outcomes: {won: {win: true}, lost: {}}
"""


@pytest.mark.parametrize(
    "command", [["play"], ["odds"], ["simulate"], ["show"], ["export", "--to", "markdown"]]
)
def test_a_mistyped_row_is_flagged_on_stderr(tmp_path, command):
    (tmp_path / "base.hack.yaml").write_text(BASE)
    variant_path = tmp_path / "house.hack.yaml"
    variant_path.write_text("hackdsl: 1\nextends: base\ntables: {target: {rows: {standrad: 5}}}\n")
    result = run_cli(*command, str(variant_path))
    assert (result.code, result.err.count("did you mean 'standard'?")) == (0, 1)
