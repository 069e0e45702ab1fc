"""Write the output documents of all commands, and guard against overwriting other files."""

import json
import os
import re
import sys
from pathlib import Path

import click

from hackdsl.cli.output import echo, echo_json
from hackdsl.diagnostics import InputError

_INPUT_PATHS_KEY = "hackdsl.inputs"
_SQLITE_MAGIC_NUMBERS = (
    b"SQLite format 3\0",
    b"\x37\x7f\x06\x82",
    b"\x37\x7f\x06\x83",
)  # Database, WAL.
_SAVE_PATTERN = re.compile(r'"hackdsl_save"\s*:')
_RULESET_PATTERN = re.compile(r"""(?im)(?:^|[{,])[ \t]*["']?hackdsl["']?[ \t]*:\s*["']?\d""")


def register_input_path(path: Path) -> Path:
    """Protect `path` from being overwritten by the running command's output."""
    click.get_current_context().meta.setdefault(_INPUT_PATHS_KEY, []).append(path)
    return path


def check_output_path(output_path: Path, is_ruleset: bool = False) -> None:
    """Raise `InputError` if `output_path` is an input of the command, a save, a database, or a
    ruleset when `is_ruleset` is false.
    """
    input_paths = click.get_current_context().meta.get(_INPUT_PATHS_KEY, ())
    if any(_is_same_file(output_path, path) for path in input_paths):
        raise _make_overwrite_error(output_path, "is a file that this command uses")
    kind = _detect_file_kind(output_path) if os.path.isfile(output_path) else None  # noqa: PTH113
    if kind and not (is_ruleset and kind == "a ruleset"):
        raise _make_overwrite_error(output_path, f"holds {kind}")


def _is_same_file(path: Path, other_path: Path) -> bool:
    try:
        return path.samefile(other_path)
    except OSError:
        return os.path.realpath(path) == os.path.realpath(other_path)


def _detect_file_kind(path: Path) -> str | None:
    """Detect a protected file by content and name.

    Matching is lenient, so that an invalid ruleset is protected too.
    """
    from hackdsl.limits import SAVE_BYTES

    with path.open("rb") as file:
        content = file.read(min(path.stat().st_size, SAVE_BYTES.maximum))
    text = content.decode(json.detect_encoding(content), "replace").replace("\r", "\n")
    if content.startswith(_SQLITE_MAGIC_NUMBERS):
        return "a database"
    if _SAVE_PATTERN.search(text):
        return "a saved game"
    has_ruleset_suffix = path.resolve().name.lower().endswith((".hack.yaml", ".hack.yml"))
    return "a ruleset" if (has_ruleset_suffix and text) or _RULESET_PATTERN.search(text) else None


def _make_overwrite_error(path: Path, reason: str) -> InputError:
    message = f"{path} {reason}, and was left as it is"
    return InputError("exists", message, hint="choose another name")


def format_base_reference(base_path: str, variant_path: Path) -> str:
    """Return the value of `extends` by which a file at `variant_path` names `base_path`."""
    from hackdsl.model.files import list_builtin_rulesets

    if Path(base_path) in list_builtin_rulesets().values():
        return Path(base_path).name.partition(".")[0]
    return Path(os.path.relpath(base_path, variant_path.parent)).as_posix()


def write_json(data: object, output_path: Path | None) -> None:
    if output_path is None:
        echo_json(data)
    else:
        write_document(json.dumps(data) + "\n", output_path)


def write_document(
    text: str, output_path: Path | None, overwrite: bool = True, is_ruleset: bool = False
) -> None:
    """Write `text` as UTF-8 to `output_path`, or to stdout if that is None."""
    if output_path is None and sys.stdout.isatty():
        echo(text.replace("\r\n", "\n").removesuffix("\n"))
    elif output_path is None:
        click.echo(text.encode(errors="replace"), nl=False)
    else:
        try:
            check_output_path(output_path, is_ruleset)
            _write_file(text.encode(errors="replace"), output_path, overwrite)
        except FileExistsError:
            raise _make_overwrite_error(output_path, "already exists") from None
        except OSError as error:
            raise InputError(
                "unwritable", f"{output_path} cannot be written: {error.strerror}"
            ) from None


def _write_file(content: bytes, output_path: Path, overwrite: bool) -> None:
    if overwrite and output_path.is_file():
        from hackdsl.storage.save_files import write_temporary_sibling

        # Write to a temporary file first, so that a full disk cannot destroy the existing file.
        with write_temporary_sibling(output_path, content) as temporary_path:
            temporary_path.chmod(output_path.stat().st_mode)
            temporary_path.replace(output_path.resolve())
    else:
        with output_path.open("wb" if overwrite else "xb") as file:
            file.write(content)
