"""Subgames in saves, merged text, comparisons, exports, lint, `why` and the editor."""

import json
import shutil

import jsonschema
import pytest

import hackdsl
from hackdsl.convert import export
from hackdsl.diagnostics import Source
from hackdsl.editor.completion import list_completions
from hackdsl.editor.cursor import locate_cursor
from hackdsl.model.files import DiskResolver
from hackdsl.util.resources import GRAMMARS

LOCK = """hackdsl: 1
title: The lock
credit: By a locksmith.
inputs: {target: {default: 3, title: Difficulty}}
tables:
  tools: {ask: With what?, gives: number, rows: {Pin: 0}}
functions:
  attempt: {title: Picking, explain: Roll 1d6 and add the tool., value: 1d6 + tools(Pin)}
vars:
  trap: {title: Poison needle, start: 1d2, secret: true}
states:
  picking:
    actions:
      pick: {help: Try the lock., go: open if attempt >= target else jammed}
outcomes: {open: {win: true}, jammed: {}}
"""
HOST = """hackdsl: 1
subgames:
  lock: {ruleset: parts/lock, with: parts/tools.csv, set: {target: 6}}
functions: {attempt: {title: The host's own, value: 1}}
states:
  door: {play: lock, go: inside if lock.outcome == open and attempt == 1 else outside}
outcomes: {inside: {win: true}, outside: {}}
"""


@pytest.fixture
def host_path(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "lock.hack.yaml").write_text(LOCK, encoding="utf-8")
    (tmp_path / "parts" / "tools.csv").write_text("name,value\nPin,2\n", encoding="utf-8")
    (tmp_path / "host.hack.yaml").write_text(HOST, encoding="utf-8")
    return tmp_path / "host.hack.yaml"


def test_a_save_and_the_merged_text_need_no_other_file(host_path):
    host = hackdsl.load(host_path)
    save, text = json.dumps(host.start().save()), host.merged()
    shutil.rmtree(host_path.parent / "parts")
    variant = hackdsl.loads("hackdsl: 1\nextends: base", others={"base": text})
    for ruleset in (hackdsl.restore(json.loads(save)).ruleset, hackdsl.loads(text), variant):
        assert hackdsl.restore(ruleset.start().save()).ruleset.odds().win == 0.5  # 4 to 6 on 1d6.


def test_changes_include_those_inside_a_subgame(host_path):
    before = hackdsl.load(host_path)
    (host_path.parent / "parts" / "lock.hack.yaml").write_text(LOCK.replace("1d2", "1d3"), "utf-8")
    assert before.changes(hackdsl.load(host_path)) == [
        {"path": "subgames.lock → vars.trap.start", "before": "1d2", "after": "1d3"}
    ]


def test_why_uses_the_subgames_own_words(host_path):
    game = hackdsl.load(host_path).start(faces=[1, 5])
    game.move("pick")
    explanation = " ".join(game.why("player"))
    assert "Roll 1d6 and add the tool." in explanation
    assert "Difficulty 6" in explanation


def test_a_handout_has_the_subgame_without_its_secrets(host_path):
    host = hackdsl.load(host_path)
    text = export(host, "markdown", odds=False).text
    for expected in ("# The lock", "Try the lock.", "By a locksmith."):
        assert expected in text
    assert "|Difficulty|6|" in text.replace(" ", "")
    assert "Poison needle" not in text
    assert "Poison needle" in export(host, "markdown", odds=False, spoilers=True).text


def test_json_and_mermaid_exports(host_path):
    host = hackdsl.load(host_path)
    data = json.loads(text := export(host, "json").text)
    jsonschema.validate(data, json.loads((GRAMMARS / "export.schema.json").read_bytes()))
    (scene,) = data["scenes"]
    assert scene["states"][0]["play"] == {"subgame": "lock"}
    assert scene["subgames"][0]["scene"]["inputs"][0]["default"] == 6
    assert '"name": "lock.outcome"' in text
    assert 'n1 <-.->|"play"| s1' in export(host, "mermaid").text
    assert host.describe()["subgames"][0]["inputs"] == {"target": 6}


def test_lint_finds_an_unused_subgame_and_a_misplaced_play():
    text = """hackdsl: 1
subgames: {lock: lock, spare: lock}
vars: {last: none}
states:
  door:
    set: {last: lock.outcome}
    play: lock
    go: done
outcomes: {done: {win: true, say: "{last}"}}
"""
    diagnostics = hackdsl.validate_text(text, others={"lock": LOCK})
    warnings = [(item.code, item.span.line) for item in diagnostics if item.severity != "note"]
    assert warnings == [("unused", 2), ("out-of-order", 7)]


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("play: |", "terminal"),
        ("go: a if terminal.|", "progress"),
        ("go: a if terminal.outcome == |", "locked"),
        ("play:\n      subgame: terminal\n      set:\n        |", "modifier"),
        ("play:\n      subgame: terminal\n      seats:\n        |", "hacker"),
    ],
)
def test_completion(step, expected):
    text = f"hackdsl: 1\nsubgames:\n  terminal: crack-hack-smack\nstates:\n  a:\n    {step}"
    cursor = locate_cursor(Source("draft", text.replace("|", "")), text.index("|"))
    assert expected in [item.label for item in list_completions(cursor, DiskResolver(), [])]
