"""The JavaScript package, installed from its tarball in an empty project."""

import json
import os
import re
import shutil
import subprocess
import tomllib
import zlib
from pathlib import Path

import pytest

import hackdsl
from hackdsl.site.runtime import Runtime, write_directory
from tests.site.results import collect_results
from tests.web.browser.support import find_node_module

TESTS = Path(__file__).parents[1]
ROOT = TESTS.parent
PACKAGE = ROOT / "hackdsl" / "npm"
SYSTEMS = ["keys-and-locks", "crack-hack-smack", "mage-hacking", "slicing"]
CORPUS = sorted(str(path.relative_to(TESTS)) for path in TESTS.glob("conformance/**/*.hack.yaml"))
# Sampled by a hash of the name, so that adding a case does not change which others are selected.
CORPUS_SAMPLE = [name for name in CORPUS if zlib.crc32(name.encode()) % 8 == 6]
USE_FULL_CORPUS = bool(os.environ.get("HACKDSL_WHOLE_CORPUS"))


def run_command(*command, **options):
    process = subprocess.run(command, capture_output=True, text=True, **options)
    assert process.returncode == 0, (process.stdout + process.stderr)[-3000:]
    return process.stdout


def check_program(project):
    shutil.copy(TESTS / "site" / "program.ts", project)
    tsc = find_node_module("typescript") / "bin" / "tsc"
    run_command("node", tsc, "--strict", "--module", "nodenext", "program.ts", cwd=project)
    paused = hackdsl.load("crack-hack-smack").start(None, {"test": "failure"})
    output = json.loads(
        run_command("node", "program.js", json.dumps(paused.save()), *SYSTEMS, cwd=project)
    )
    for name in SYSTEMS:
        javascript_result, ruleset = output[name], hackdsl.load(name)
        game = ruleset.start(seed=5, gm_plays=False)
        for move in javascript_result["moves"]:
            game.move(move)
        assert game.outcome
        assert javascript_result["odds"] == ruleset.odds().to_json()
        assert [javascript_result["events"], javascript_result["view"]] == [
            game.events("gm"),
            game.view(None),
        ]
        assert hackdsl.restore(json.loads(javascript_result["save"])).events("gm") == game.events(
            "gm"
        )
    tuning = hackdsl.load("push-your-luck").tune(vary={"pool": "3..5"}, aim="50%")
    assert output["tuning"] == tuning.to_json()
    assert output["shares"] and all(0 <= fraction <= 1 for fraction in output["shares"])
    assert (output["resumed"], output["hints"]) == (paused.view("gm"), len(paused.hint()))
    assert (output["variant"], output["next"]) == ("377/480", paused.scene)
    assert [(diagnostic["code"], diagnostic["line"]) for diagnostic in output["faults"]] == [
        ("unknown-name", 5)
    ]
    assert output["chain"] == []
    assert (output["roll"]["total"], output["roll"]["rolls"][0]["dropped"]) == (15, [0])
    assert output["spread"]["outcomes"]["7"] == "1/6"
    assert set(output["shipped"]) == set(hackdsl.shipped())
    assert output["refusals"] == [
        ["bad-move", 1],
        ["not-found", None],
        ["yaml-syntax", 2],
        ["limit", 1],
        ["bad-save", None],
    ]


def check_front_end(project):
    (program,) = re.findall(
        r"```js\n(// play.mjs.*?)```", (ROOT / "docs/javascript.md").read_text(), re.S
    )
    assert program.count("\n") <= 30
    (project / "play.mjs").write_text(program)
    vault = TESTS / "data" / "vault.hack.yaml"
    output = run_command("node", "play.mjs", vault, input="fly\n" + "force\n" * 9, cwd=project)
    assert "'fly' is not a legal move" in output
    assert re.search(r"2d6: \d,\d\n.*The end: (forced|jammed)\n$", output, re.S)


def check_parity(project):
    shutil.copy(TESTS / "site" / "parity.mjs", project)
    output = json.loads(run_command("node", "parity.mjs", cwd=project))
    game = hackdsl.load("skirmish").start(seed=3, dice="ask")
    game.submit_roll(total=17)
    game.note("A note", private=True)
    tally = hackdsl.load("push-your-luck").simulate(games=50, seed=1, policy="random")
    direct = output["direct"]
    assert direct == output["inWorker"]
    assert (direct["events"], direct["tally"]) == (game.events("gm"), tally.to_json())
    assert (list(direct["loot"].values()), direct["changes"]) == (["1/2", "1/2"], [])
    assert direct["refusal"][0] == "bad-option" and "seed" in direct["refusal"][1]
    assert (output["firstRoll"]["faces"], output["totals"]) == ([20], [2, 2, 2])
    # Every call in the Python manual exists, except those whose job is files.
    file_calls = {"loads", "shipped", "read_settings", "validate_text", "open_game", "save_to"}
    sections = re.split(r"(?m)^## (.*)", (ROOT / "docs/api.md").read_text())
    for heading, members in output["members"].items():
        cells = re.findall(r"(?m)^\| (`.*?) \|", sections[sections.index(heading) + 1])
        names = set(re.findall(r"`(\w+)\(", " ".join(cells)))
        assert names and names - file_calls <= set(members)


def check_commonjs_bundle(project):
    (project / "entry.js").write_text(
        'import { roll } from "hackdsl"; roll("3d1").then(({ text }) => console.log(text));'
    )
    esbuild = find_node_module("esbuild") / "bin" / "esbuild"
    options = "--bundle", "--platform=node", "--outfile=dist/bundle.cjs"
    run_command(esbuild, "entry.js", *options, cwd=project)
    assert run_command("node", "dist/bundle.cjs", cwd=project) == "3\n"


def test_the_tarball_plays_and_solves_in_an_empty_project(environment, tmp_path):
    (project := tmp_path / "project").mkdir()
    (project / "package.json").write_text('{"type": "module"}')
    tarball = run_command("npm", "pack", "--silent", PACKAGE, cwd=tmp_path, env=environment).strip()
    run_command("npm", "install", "--no-audit", "--prefix", "project", f"./{tarball}", cwd=tmp_path)
    check_front_end(project)
    check_program(project)
    check_parity(project)
    check_commonjs_bundle(project)


@pytest.mark.timeout(0 if USE_FULL_CORPUS else 180)
@pytest.mark.exhaustive
def test_results_are_the_same_as_natively(environment, tmp_path, monkeypatch):
    cache = Path(environment["XDG_CACHE_HOME"], "hackdsl")
    write_directory(
        tmp_path, Runtime(cache).build_files() | {"package.json": b'{"type": "module"}'}
    )
    (tmp_path / "node_modules").symlink_to(find_node_module("ws").parent)
    names = [*CORPUS, *hackdsl.shipped()] if USE_FULL_CORPUS else CORPUS_SAMPLE
    javascript_result = json.loads(
        run_command("node", TESTS / "site" / "results.mjs", tmp_path, TESTS, *names)
    )
    monkeypatch.chdir(TESTS)
    assert javascript_result == json.loads(collect_results(names))


def test_it_has_the_version_of_the_engine():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert json.loads((PACKAGE / "package.json").read_text())["version"] == version
