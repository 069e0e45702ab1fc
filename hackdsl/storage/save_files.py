"""Store a save in a file, without data loss from a crash or a concurrent writer.

A file that is saved repeatedly has whitespace padding at the end of its log. Each save overwrites
part of the padding with one line of new records, so it takes constant time and the file stays one
JSON document. When the padding runs out, the file is replaced.
"""

import json
import os
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from hackdsl import limits
from hackdsl.diagnostics import SaveError, Source

_TRAILER = b"]}]}\n"  # Closes the last log, its encounter, the encounter list and the save.
_MIN_PADDING_BYTES = 4096


@contextmanager
def write_temporary_sibling(path: Path, content: bytes) -> Iterator[Path]:
    """Write `content` to a temporary file in the directory of `path`, and yield its path.

    It is deleted on exit unless it was moved.
    """
    target = path.resolve()
    descriptor, temporary_name = tempfile.mkstemp(".part", f"{target.stem}-", target.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield Path(temporary_name)
    finally:
        Path(temporary_name).unlink(missing_ok=True)


class SaveFile:
    """A save file that is overwritten only if it still has the content last read or written."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.record_count = 0  # Stored records of the last encounter, excluding its opening.
        self._expected_content: bytearray | None = None
        self._padding_offset = 0
        self._file_signature: object = None  # As of this object's last write.

    def read(self) -> object:
        try:
            content = self._read_content()
            if content is None:
                raise self.make_error("unreadable", "there is no such file")
            if len(content) > limits.SAVE_BYTES.maximum:
                raise self.make_error("limit", limits.SAVE_BYTES.make_error().message)
            self._expected_content = bytearray(content)
            return parse_save(content)
        except OSError as error:
            raise self.make_error(
                "unreadable", f"this file cannot be read: {error.strerror}"
            ) from None
        except (ValueError, RecursionError) as error:
            message = f"this is not a saved game, or it is damaged{describe_json_error(error)}"
            raise self.make_error(
                "bad-save", message, "it was left as it is; name another file"
            ) from None

    def append(self, records: Sequence[object]) -> bool:
        """Append `records` to the log in place.

        Return False if the file must be rewritten instead.
        """
        line = b"," + _encode_compact_json(records)[1:-1] + b"\n" if records else b""
        start, end = self._padding_offset, self._padding_offset + len(line)
        # At least one padding byte always remains, to mark a file that was written in place.
        if self._expected_content is None or (
            line and end >= len(self._expected_content) - len(_TRAILER)
        ):
            return False
        with (
            suppress(OSError),
            _lock_directory(self.path),
            self.path.open("r+b", buffering=0) as file,
        ):
            if _get_file_signature(file) != self._file_signature:
                return False
            # The signature misses two writes within one timestamp tick, so check the content too.
            file.seek(start)
            if file.read(1) != self._expected_content[start : start + 1]:
                return False
            if line:
                try:
                    file.seek(start)
                    if file.write(line) != len(line):
                        return False
                    os.fsync(file.fileno())
                finally:
                    # Record what was written, so that a partial write is not taken for another
                    # writer's.
                    self._file_signature = None
                    file.seek(start)
                    self._expected_content[start:end] = file.read(len(line))
                self._file_signature = _get_file_signature(file)
            self._padding_offset, self.record_count = end, self.record_count + len(records)
            return True
        return False

    def write(self, data: dict[str, Any]) -> None:
        """Write `data` to a temporary file, and atomically replace the save file with it."""
        content = _encode_compact_json(data) + b"\n"
        if (remaining_bytes := limits.SAVE_BYTES.maximum - len(content)) < 0:
            raise self.make_error("limit", limits.SAVE_BYTES.make_error().message)
        padding_offset = len(content) - len(_TRAILER)
        if self._expected_content is not None and remaining_bytes:
            padding = b" " * min(remaining_bytes - 1, max(_MIN_PADDING_BYTES, len(content) // 8))
            content, padding_offset = (
                content[:padding_offset] + b"\n" + padding + _TRAILER,
                padding_offset + 1,
            )
        try:
            with (
                write_temporary_sibling(self.path, content) as temporary_path,
                _lock_directory(self.path),
            ):
                if self._read_content() not in (self._expected_content, None):
                    recovery_path = temporary_path.rename(temporary_path.with_suffix(".json"))
                    message = "something else has written to this file, so it was left as it is"
                    raise self.make_error(
                        "save-conflict", message, f"your game is safe in {recovery_path}"
                    )
                temporary_path.replace(self.path.resolve())
                self._expected_content, self._padding_offset = bytearray(content), padding_offset
                self.record_count = len(data["encounters"][-1]["log"]) - 1
                with self.path.open("rb") as file:
                    self._file_signature = _get_file_signature(file)
        except OSError as error:
            message = f"the game could not be saved: {error.strerror}"
            raise self.make_error(
                "unwritable", message, "the last good save is untouched"
            ) from None

    def _read_content(self) -> bytes | None:
        with suppress(FileNotFoundError), self.path.open("rb") as file:
            return file.read(min(os.fstat(file.fileno()).st_size, limits.SAVE_BYTES.maximum) + 1)
        return None

    def make_error(self, code: str, message: str, hint: str | None = None) -> SaveError:
        return SaveError(code, message, Source(str(self.path), "").get_full_span(), hint)


def _encode_compact_json(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":"), check_circular=False).encode()


def parse_save(content: bytes) -> object:
    try:
        return json.loads(content, parse_constant=int)
    except ValueError:
        if not content.endswith(b" " + _TRAILER):
            raise
    # Discard a torn last line. Its moves were never shown, because the write did not complete.
    complete_lines = content.removesuffix(_TRAILER).rstrip().rpartition(b"\n")[0]
    return json.loads(complete_lines + _TRAILER, parse_constant=int)


def describe_json_error(error: Exception) -> str:
    """Return a clause that locates a JSON syntax error, or "" for any other `error`."""
    if not isinstance(error, json.JSONDecodeError):
        return ""
    if not error.doc.strip():
        return ": the file is empty"
    return f": its JSON is invalid at line {error.lineno}, column {error.colno}"


def parse_upload(save: bytes) -> object:
    """Parse an uploaded save.

    Return None for invalid JSON, so that `restore` rejects it like any other invalid save.
    """
    limits.SAVE_BYTES.check(len(save))
    try:
        return parse_save(save)
    except (ValueError, RecursionError):
        return None


def _get_file_signature(file: BinaryIO) -> object:
    # Always `fstat`, because on Windows `stat` gives another `st_ctime_ns` for the same file.
    status = os.fstat(file.fileno())
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@contextmanager
def _lock_directory(path: Path) -> Iterator[None]:
    """Serialise writers. The lock is on the parent directory, because `path` itself is replaced."""
    directory = path.resolve().parent
    with ExitStack() as stack:
        if sys.platform == "win32":
            import msvcrt

            # Windows cannot lock a directory, so a file outside it stands for it.
            checksum = zlib.crc32(os.fsencode(os.path.normcase(directory)))
            lock_path = Path(tempfile.gettempdir(), f"hackdsl-{checksum:08x}.lock")
            stack.callback(os.close, descriptor := os.open(lock_path, os.O_RDWR | os.O_CREAT))
            msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
            stack.callback(msvcrt.locking, descriptor, msvcrt.LK_UNLCK, 1)
        else:
            import fcntl

            with suppress(OSError):  # Some file systems have no locks.
                stack.callback(os.close, descriptor := os.open(directory, os.O_RDONLY))
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
