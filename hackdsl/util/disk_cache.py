"""Cache what is slow to derive from the package itself, beside its bytecode.

Whoever can write there can already change the code that runs. That is not so of a shared directory.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from zlib import crc32

# The site's bundle never changes, and comes with its cache.
BUNDLE_FINGERPRINT = b""
_PACKAGE_DIRECTORY = Path(__file__).parent.parent


def get_cache_path(name: str) -> Path:
    return Path(cache_from_source(str(_PACKAGE_DIRECTORY / "_.py"))).with_name(f"{name}.cache")


def load_cached_bytes(path: Path, key: bytes, compute: Callable[[], bytes]) -> bytes:
    """Read `path` if it is undamaged and was written for `key`. Otherwise try to rewrite it."""
    with suppress(OSError):
        stored = path.read_bytes()
        if stored == pack_entry(key, content := stored[4 + len(key) :]):
            return content
    content = compute()
    with suppress(OSError):
        # As with bytecode, a concurrent reader must not see a partial file.
        temporary_path = path.with_suffix(f".{os.getpid()}")
        temporary_path.write_bytes(pack_entry(key, content))
        temporary_path.replace(path)
    return content


def pack_entry(key: bytes, content: bytes) -> bytes:
    return crc32(content).to_bytes(4) + key + content


@cache
def get_source_fingerprint() -> bytes:
    """Return a key that changes whenever a module of the package does."""
    if sys.platform == "emscripten":
        return BUNDLE_FINGERPRINT
    statuses = sorted(_iter_module_statuses(str(_PACKAGE_DIRECTORY)))
    return crc32(repr(statuses).encode()).to_bytes(4)


def _iter_module_statuses(directory: str) -> Iterator[tuple[int, int]]:
    with suppress(OSError), os.scandir(directory) as entries:
        for entry in entries:
            if entry.name.endswith(".py"):
                yield entry.stat().st_mtime_ns, entry.stat().st_size
            elif entry.is_dir() and entry.name != "__pycache__":
                yield from _iter_module_statuses(entry.path)
