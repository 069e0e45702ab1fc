"""Encode rules and settings in a link. Decoded data is untrusted."""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable
from math import isfinite
from typing import Any

from hackdsl import InputError, limits
from hackdsl.web.service.history import to_compact_json


def _is_string_map(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(item, str) for item in value.values())


_VALIDATORS: dict[str, Callable[[object], bool]] = {
    **dict.fromkeys(("ruleset", "text", "scene", "tactics"), lambda value: isinstance(value, str)),
    **dict.fromkeys(("hints", "gm_plays"), lambda value: isinstance(value, bool)),
    **dict.fromkeys(("bots", "others"), _is_string_map),
}


def encode_link(payload: object) -> str:
    data = to_compact_json(payload).encode()
    limits.REQUEST_BYTES.check(len(data))
    return urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")


def decode_link(link: str) -> dict[str, Any]:
    """Decode `link`, keeping only recognised fields with valid types. Raises InputError."""
    try:
        decompressor = zlib.decompressobj()
        data = decompressor.decompress(
            urlsafe_b64decode(link + "=="), limits.REQUEST_BYTES.maximum + 1
        )
        limits.REQUEST_BYTES.check(len(data))
        # Only the trailing checksum verifies the data's integrity.
        payload = json.loads(data) if decompressor.eof else None
    except (ValueError, RecursionError, zlib.error):
        payload = None
    match payload:
        case {"values": dict(values), **rest} if all(map(_is_setting, values.values())):
            fields: dict[str, Any] = {
                name: rest[name]
                for name, is_valid in _VALIDATORS.items()
                if is_valid(rest.get(name))
            }
            ruleset = fields.get("ruleset", "")
            if (ruleset or "text" in fields) and "/" not in ruleset:
                return fields | {"values": values}
    hint = "it may have been cut short; ask for it again, or for the file"
    raise InputError("bad-link", "this link is damaged", hint=hint)


def _is_setting(value: object) -> bool:
    if not isinstance(value, list):
        return isinstance(value, str | int) or (isinstance(value, float) and isfinite(value))
    limits.ROSTER_ROWS.check(len(value))
    return all(map(_is_row, value))


def _is_row(row: object) -> bool:
    match row:
        case {"name": str(), "cells": cells, **rest} if not rest:
            return _is_string_map(cells)
    return False
