"""Check the line protocol against its schema and its documentation."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

import hackdsl
from tests.cli.protocol_schema import SCHEMA, validate_events
from tests.cli.support import HACKDSL, RACE, ROOT, SPIES, VAULT, VOLLEY, run_cli

PAGE = (ROOT / "docs" / "protocol.md").read_text("utf-8")
REQUESTS = re.findall(r"`(\{\"(?:move|request|face)\": [^.`]*\})`", PAGE)
KINDS = {
    shape["properties"]["event"]["const"]
    for group in ("game_event", "table_event")
    for shape in SCHEMA["definitions"][group]["oneOf"]
}


def test_every_kind_of_event_matches_the_schema(tmp_path, monkeypatch):
    Draft7Validator.check_schema(SCHEMA)
    lines = ["help", "hint", "1", "why", "undo", "set tries 3", "?!", "transcript", "go dial"]
    runs = [
        run_cli("play", VAULT, "--json", "--seat", "gm", "--faces", "3", stdin="\n".join(lines)),
        run_cli("play", RACE, "--json", "--ask-dice", stdin="probe\nhit+hit\n"),
        run_cli("play", "no-such-game", "--json"),
    ]
    written, save_to = [], hackdsl.Game.save_to

    def fail_after_first(game, path):
        if written:
            raise hackdsl.SaveError("unwritable", "the disk is full")
        written.append(save_to(game, path))

    monkeypatch.setattr(hackdsl.Game, "save_to", fail_after_first)
    runs.append(run_cli("play", RACE, "--json", "--save", tmp_path / "a.json", stdin="probe\n"))
    events = [event for run in runs for event in run.events]
    events += run_cli("roll", "4d6kh3 + one_of([1, 2])", "--json").json["rolls"]
    together = tmp_path / "together.hack.yaml"
    together.write_text(
        Path(VOLLEY).read_text().replace("seat: me", "seat: me\n    together: true")
    )
    events += run_cli("play", together, "--json", "--seat", "gm", stdin="wait").events
    events += run_cli("play", VAULT, "--json", stdin="hints off\nnote Dusk\ngmroll 1d6").events
    requests = [
        *[{"request": "submit_roll", **answer} for answer in ({"total": 17}, {"faces": [3]}, {})],
        {"request": "add_row", "roster": "foes", "row": "Ogre 2", "cells": {"health": 4}},
        {"request": "submit_roll", "seat": "gm"},
        {"request": "remove_row", "roster": "foes", "row": "Ogre"},
    ]
    stdin = "\n".join(map(json.dumps, requests))
    fight = run_cli("play", "skirmish", "--json", "--dice", "ask", "--seat", "gm", stdin=stdin)
    assert fight.events[-2]["view"]["vars"]["health"]["value"]["Ogre 2"] == 4
    events += fight.events
    assert {event.get("event") for event in validate_events(events)} == KINDS | {None}
    assert all(f"| `{kind}` |" in PAGE for kind in KINDS)


@pytest.mark.parametrize(
    "name", [entry["name"] for entry in hackdsl.catalogue() if not entry["folder"]]
)
def test_shipped_rulesets_open_within_the_schema(name):
    assert validate_events(run_cli("play", name, "--json", "--seat", "gm", "--seed", "1").events)


@pytest.mark.parametrize("request_line", [entry for entry in REQUESTS if "face" not in entry])
def test_each_documented_request_is_accepted(request_line):
    schema = {"$ref": "#/definitions/request", "definitions": SCHEMA["definitions"]}
    Draft7Validator(schema).validate(json.loads(request_line))
    result = run_cli("play", VAULT, "--json", "--faces", "3", stdin=f"1\n{request_line}\n")
    assert "refused" not in [event["event"] for event in result.events]


@pytest.mark.parametrize(
    "line",
    ["{", "{}", '{"move": 3}', '{"move": "undo"}', '{"request": "set"}', '{"request": "fly"}',
     '{"request": ["go"]}', '{"move": "\\ud800"}', '{"a":' * 5000],
    ids=lambda line: line[:20],
)  # fmt: skip
def test_a_bad_request_is_an_event_and_play_goes_on(line):
    result = run_cli("play", VAULT, "--json", "--faces", "3", stdin=f"{line}\n3\n")
    kinds = [event["event"] for event in validate_events(result.events)]
    assert kinds[2:5] == ["prompt", "refused", "prompt"]
    assert (result.code, result.events[-1]["outcome"]) == (0, "opened")


def test_a_face_may_come_as_json():
    result = run_cli(
        "play", VAULT, "--json", "--ask-dice", "--seat", "gm", stdin='{"face": 2}\n2\n'
    )
    assert validate_events(result.events)[-1]["outcome"] == "opened"


def test_a_pause_is_the_last_line():
    assert run_cli("play", VAULT, "--json").events[-1] == {"event": "paused"}


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_a_node_program_plays_a_whole_game():
    command = [*HACKDSL, "play", VAULT, "--json", "--set", "skill=5", "--faces", "3,6,6,1"]
    script = Path(__file__).with_name("player.js")
    process = subprocess.run(["node", script, *command], capture_output=True, text=True, timeout=60)
    assert process.returncode == 0, process.stderr
    lines = process.stdout.splitlines()
    assert any(line.startswith("thief: guess") for line in lines)
    assert lines[-1] in ("The end: opened", "The end: forced")


def run_chat_bot(*requests, seat="gm"):
    lines = "\n".join(map(json.dumps, requests))
    result = run_cli("play", SPIES, "--json", "--seat", seat, "--faces", "5", stdin=lines)
    return validate_events(result.events)


def test_filtering_events_by_to_matches_each_seats_own_output():
    moves = {"wait": "ada", "listen": "bo", "plant south": "gm", "leave": "bo"}
    moves = [{"move": move, "seat": seat} for move, seat in moves.items()]
    requests = [
        {"request": name, "seat": seat} for name in ("why", "moves") for seat in ("ada", "bo", "cy")
    ]
    events = run_chat_bot(*(request for move in moves for request in [*requests, move]))
    assert "refused" not in [event["event"] for event in events]
    for seat in "ada", "bo", "cy":
        filtered_events = [event for event in events if seat in event.get("to", [seat])]
        seat_events = run_chat_bot(*moves, seat=seat)
        assert filter_game_events(filtered_events) == filter_game_events(seat_events)
        assert all(event["to"] == [seat, "gm"] for event in seat_events if "to" in event)
        assert {event["view"]["seat"] for event in filtered_events if "view" in event} == {seat}
        assert not re.search("7005|south|plant", json.dumps(filtered_events))
        assert ("8000" in json.dumps(filtered_events)) == (seat == "bo")


def filter_game_events(events):
    return [
        event | {"to": None}
        for event in events
        if event["event"] in ("say", "move", "roll", "outcome")
    ]


@pytest.mark.parametrize(
    ("line", "seat", "code", "to"),
    [
        ({"move": "wait", "seat": "BO"}, "gm", "not-your-turn", ["bo", "gm"]),
        ({"move": "wait", "seat": "di"}, "gm", "unknown-name", ["gm"]),
        ({"request": "go", "place": "out", "seat": "ada"}, "gm", "bad-request", ["ada", "gm"]),
        ({"request": "moves", "seat": "bo"}, "cy", "bad-request", ["cy", "gm"]),
    ],
)
def test_a_request_has_only_the_rights_of_its_seat(line, seat, code, to):
    (refusal,) = [event for event in run_chat_bot(line, seat=seat) if event["event"] == "refused"]
    assert (refusal["code"], refusal["to"]) == (code, to)
