"""Validate events against the line protocol's schema."""

import json

from jsonschema import Draft7Validator

from tests.cli.support import ROOT

SCHEMA = json.loads((ROOT / "grammars" / "protocol.schema.json").read_text())


def validate_events(events):
    validator = Draft7Validator(SCHEMA)
    for event in events:
        assert validator.is_valid(event), event
    return events
