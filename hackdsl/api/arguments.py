"""Convert API arguments to located strings, so that diagnostics can point at them."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping
from os import urandom
from pathlib import Path
from typing import TypeAlias

from hackdsl import limits
from hackdsl.diagnostics import InputError, Source, Span
from hackdsl.ir.domains import match_name, serialise_value
from hackdsl.model.definitions import LocatedString
from hackdsl.runtime.setup import Setting

# A value is `--set` text or a Python value. Values from `read_settings` also have a source span.
Settings: TypeAlias = Mapping[str, object]
Faces: TypeAlias = str | Iterable[object]
Progress: TypeAlias = Callable[[float], None]


def convert_settings(settings: Settings | None) -> list[Setting]:
    file_settings, explicit_settings = partition_settings(settings)
    return [*file_settings, *explicit_settings]


def partition_settings(
    settings: Settings | None, roster_names: Collection[str] = ()
) -> tuple[list[Setting], list[Setting]]:
    """Return the settings that came from `read_settings`, and the explicit ones."""
    file_settings, explicit_settings = [], []
    for name, value in (settings or {}).items():
        if isinstance(value, Setting):
            file_settings.append(value._replace(name=LocatedString(name, value.name.span)))
        elif isinstance(value, Path):
            # Imported lazily: a standalone expression does not need the YAML reader.
            from hackdsl.model.settings_file import parse_setting, read_settings_source

            parsed_value = parse_setting(read_settings_source(value), name)
            explicit_settings.append(
                Setting(Setting.from_text(name, str(value)).name, parsed_value)
            )
        elif isinstance(value, dict | list | tuple) and match_name(name, roster_names):
            explicit_settings.append(Setting.from_text(name, _serialise_rows(value)))
        else:
            explicit_settings.append(Setting.from_text(name, _to_setting_text(value)))
    return file_settings, explicit_settings


def parse_scripted_faces(faces: Faces | None) -> list[LocatedString]:
    texts = (
        faces.split(",")
        if isinstance(faces, str)
        else [_to_setting_text(face) for face in faces or ()]
    )
    limits.LENGTH.check(len(texts))
    source, start, located_faces = Source("<faces>", ",".join(texts)), 0, []
    for text in texts:
        if text.strip():
            located_faces.append(
                LocatedString(text.strip(), Span(source, start, start + len(text)))
            )
        start += len(text) + 1
    return located_faces


def is_ask_mode(dice: object) -> bool:
    """Return whether `dice` is "ask". Raise InputError unless it is that, a function or None."""
    if not (dice is None or dice == "ask" or callable(dice)):
        raise InputError("bad-value", f'`dice` must be "ask", a function or None, not {dice!r}')
    return dice == "ask"


def resolve_seed(seed: int | None) -> int:
    return int.from_bytes(urandom(16)) if seed is None else seed


def _to_setting_text(value: object) -> str:
    return value if isinstance(value, str) else serialise_value(value)


def _serialise_rows(rows: object) -> str:
    try:
        return json.dumps(rows, ensure_ascii=False, default=_to_setting_text)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError("bad-roster", f"these rows are not plain data: {error}") from None
