"""No command replaces a file that it uses, or a ruleset, save or database."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.cli.support import run_cli

WRITERS = {
    "odds": ["odds", "tall", "--json", "--out"],
    "grid": ["odds", "tall", "--vary", "skill=1", "--format", "csv", "--out"],
    "dice": ["odds", "d6", "--json", "--out"],
    "transcript": ["play", "tall", "--transcript"],
    "export": ["export", "tall", "--to", "mermaid", "--out"],
    "schema": ["schema", "--out"],
}


@pytest.fixture(scope="module")
def working_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("files")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        run_cli("new", "wall.yaml")
        run_cli("new", "tall", "--extends", "wall.yaml")
        run_cli("play", "tall", "--save", "night.json")
        Path("wide.txt").write_text(Path("wall.yaml").read_text(), "utf-16")
        Path("flow.json").write_text(json.dumps({"title": "A", "hackdsl": 1}))
        Path("broken.hack.yaml").write_text("title: [")
        Path("link.csv").symlink_to("wall.yaml")
        Path("hero.yaml").write_text("skill: 2\n")
        Path("loot.csv").write_text("d2,Loot\n1,Rope\n2,Key\n")
        with closing(sqlite3.connect("games")) as database:
            database.execute("CREATE TABLE games (id)")
    return directory


@pytest.fixture(autouse=True)
def _current_directory(working_directory, monkeypatch):
    monkeypatch.chdir(working_directory)


def assert_files_unchanged(*args):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run_cli(*args)
    assert (result.code, "was left as it is" in result.out + result.err) == (1, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("writer", WRITERS)
def test_rulesets_saves_and_databases_are_not_overwritten(writer):
    rulesets = "tall.hack.yaml wall.yaml wide.txt flow.json broken.hack.yaml link.csv"
    for file in *rulesets.split(), "night.json", "games":
        assert_files_unchanged(*WRITERS[writer], file)


@pytest.mark.parametrize("writer", WRITERS)
def test_earlier_output_is_replaced(writer):
    Path("out.txt").write_text("old")
    assert [run_cli(*WRITERS[writer], "out.txt").code for _ in range(2)] == [0, 0]
    assert Path("out.txt").read_text() != "old"


def test_a_file_that_the_command_uses_is_not_overwritten():
    assert_files_unchanged(*WRITERS["odds"], "./hero.yaml", "--with", "hero.yaml")
    assert_files_unchanged(*WRITERS["transcript"], "hero.yaml", "--with", "hero.yaml")
    assert_files_unchanged(*WRITERS["transcript"], "new.json", "--save", "new.json")
    assert_files_unchanged("import", "loot.csv", "--force", "--out", "loot.csv")


def test_force_replaces_only_a_ruleset():
    args = ["import", "loot.csv", "--force", "--out"]
    assert_files_unchanged(*args, "night.json")
    assert_files_unchanged(*args, "games")
    assert [run_cli(*args, "loot.hack.yaml").code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("name", ["f2", "a", "q-1"])
def test_odds_finds_a_ruleset_with_a_short_name(name):
    run_cli("new", name)
    assert "Over the wall" in run_cli("odds", name).out


def test_dice_come_before_a_ruleset_of_their_name():
    run_cli("new", "d4")
    result = run_cli("odds", "d4")
    assert "Mean 2.5" in result.out and "d4.hack.yaml" in result.err
