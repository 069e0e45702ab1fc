"""Use each dependency once. `.ci/lowest` runs this file at the lowest declared versions."""

import json
import subprocess
import sys
from fractions import Fraction

import pytest

import hackdsl
from hackdsl.cli.group import COMMANDS
from tests.api.sheet_files import build_xlsx
from tests.cli.support import HACKDSL, ROOT, VAULT, run_cli
from tests.web.support import Server

LARGE_GAMES = ROOT / "tests" / "data" / "large-games"


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help(command):
    result = run_cli(*command.split(), "--help")
    assert (result.code, result.out.startswith("Usage: hackdsl")) == (0, True)


@pytest.mark.parametrize(
    "arguments",
    [
        ["play", VAULT],
        ["validate", VAULT],
        ["show", VAULT, "--merged"],
        ["export", VAULT, "--to", "html"],
        ["odds", "20d20kh10"],
        ["simulate", "skirmish", "--games", "2000", "--policy", "random", "--workers", "1"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_command(arguments):
    result = run_cli(*arguments)
    assert (result.code, bool(result.out)) == (0, True)


@pytest.mark.parametrize(
    ("text", "code"),
    [("varz: {}", "unknown-word"), ("extends: {ruleset: chase, version: '>9'}", "wrong-version")],
)
def test_ruleset_error(text, code):
    assert hackdsl.validate_text(f"hackdsl: 1\n{text}")[0].code == code


def test_tables_and_sheets(tmp_path):
    (table := tmp_path / "finds.md").write_text("|d2|Find|\n|-|-|\n|1|Rags|\n|2|Ink|\n")
    assert "2: Ink" in run_cli("import", table).out
    header = ["name", "health", "armour", "aim", "damage"]
    rows = [header, ["Zoë", "9", "12", "3", "1d6"]]
    (sheet := tmp_path / "party.csv").write_text("\n".join(map(",".join, rows)), encoding="cp1252")
    (workbook := tmp_path / "party.xlsx").write_bytes(build_xlsx({"party": rows}))
    for path in sheet, workbook:
        assert "Zoë" in run_cli("show", "skirmish", "--with", path).out


def test_equilibrium():
    odds = hackdsl.load(ROOT / "tests" / "solver" / "equilibrium" / "kuhn.hack.yaml").odds()
    assert odds.score == Fraction(-1, 18)


def test_large_game_with_cycles():
    odds = hackdsl.load(LARGE_GAMES / "pig.hack.yaml").odds(None, {"target": 30})
    assert 0.5 < odds.win < 1


def test_server(tmp_path):
    with Server(tmp_path / "games.db", VAULT) as server:
        assert server.http.get("/").is_success
        assert server.call("POST", "games", json={"ruleset": "vault"}).is_success


def test_language_server():
    parameters = {"processId": None, "capabilities": {}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": parameters})
    stdin = f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
    result = subprocess.run([*HACKDSL, "lsp"], input=stdin, capture_output=True, check=True)
    assert b"hoverProvider" in result.stdout


def test_pip_is_available_to_the_site_command():
    result = subprocess.run([sys.executable, "-m", "pip", "--version"], capture_output=True)
    assert result.returncode == 0
