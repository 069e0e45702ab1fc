"""Read JSON whose structure is untrusted."""

import json
import re
from typing import Any, TypeVar

from hackdsl import limits
from hackdsl.diagnostics import InputError, Source, Span

_FieldType = TypeVar("_FieldType")
_INTEGER = re.compile(r"(-?[0-9]{1,18})(?:\.0*)?")
_NON_WHITESPACE = re.compile(r"\S")


def parse_json_documents(source: Source) -> list[Any]:
    """Parse every top-level value in `source`. A Foundry pack has one per line."""
    # Real files have unescaped line breaks inside strings.
    decoder, values, offset = json.JSONDecoder(strict=False), [], 0
    try:
        while start := _NON_WHITESPACE.search(source.text, offset):
            value, offset = decoder.raw_decode(source.text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        span = Span(source, error.pos, error.pos + 1)
        hint = "export the file again; it may have been cut short, or edited by hand"
        raise InputError("bad-json", f"this is not JSON: {error.msg}", span, hint) from None
    except RecursionError:
        raise InputError("bad-json", f"{source.name} is nested too deeply to read") from None
    except ValueError:
        raise limits.DIGITS.make_error() from None
    return values


def get_field(data: object, name: str, field_type: type[_FieldType]) -> _FieldType:
    """Return `data[name]` if its type is `field_type`, and otherwise `field_type()`."""
    value = data.get(name) if isinstance(data, dict) else None
    return value if type(value) is field_type else field_type()


def parse_integer(value: object) -> int | None:
    """Return `value` as an integer, accepting `3.0` and `"3"`, or None if it is not one."""
    match = _INTEGER.fullmatch(str(value))
    return int(match[1]) if match else None
