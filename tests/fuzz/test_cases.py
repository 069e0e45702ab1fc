"""One regression test for each kind of failure that fuzzing has found."""

import json

import pytest

import hackdsl
from tests.fuzz import targets

GAME = "hackdsl: 1\nstates: {here: {go: done}}\noutcomes: {done: {}}\n"


def test_a_table_that_rolls_a_list():
    text = "hackdsl: 1\ntables: {job: {roll: [1], rows: {1: Guard duty.}}}"
    targets.fuzz_ruleset(text)
    assert "wrong-type" in [diagnostic.code for diagnostic in hackdsl.validate_text(text)]


def test_a_save_whose_earlier_encounter_is_not_json():
    save = hackdsl.loads(GAME).start().save()
    targets.fuzz_save(json.dumps(save))
    save["encounters"].insert(0, {"seed": float("nan")})
    with pytest.raises(hackdsl.SaveError, match="damaged"):
        targets.fuzz_save(json.dumps(save))
