"""Build the directory from which a browser or Node starts the engine.

All Python is shipped as bytecode, because compilation would dominate the start-up time.
"""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from hackdsl import InputError
from hackdsl.site import downloads
from hackdsl.site.cache_entries import iter_cache_entries
from hackdsl.util import resources

# Contents by relative path.
Files: TypeAlias = Mapping[str, bytes]

_MODULE_DIRECTORY = Path(__file__).parent
_PACKAGE_DIRECTORY = _MODULE_DIRECTORY.parent

# Some hosts do not serve `.mjs` with a JavaScript MIME type.
_PYODIDE_FILES = {
    "pyodide.js": "pyodide.mjs",
    "pyodide.asm.js": "pyodide.asm.mjs",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
}
_UNUSED_STDLIB = re.compile(
    r"(_pyrepl|doctest|multiprocessing|pdb|pickletools|pydoc|unittest|xml|xmlrpc)\b"
    r"|encodings/(cp(?!437|874|125)|iso2022|mac_(?!roman)|koi|euc)"
)
_UNUSED_LIBRARIES = re.compile(
    r"(?!.*\.dist-info/)"
    r"(numpy/(f2py|fft|testing)/|.*/(tests|benchmarks|_examples|include)/"
    r"|.*_tests\.cpython|.*\.(pyi|pxd|a|pc|ini|c|h)$)"
)
_UNUSED_ENGINE = re.compile(r"(cli|discord_bot|lsp|web/server|npm/node_modules)/")


def _get_default_cache_directory() -> Path:
    root = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(root or Path.home() / ".cache") / "hackdsl"


def read_directory(directory: Path, pattern: str = "*", prefix: str = "") -> dict[str, bytes]:
    paths = sorted(path for path in directory.rglob(pattern) if path.is_file())
    return {prefix + path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def write_directory(directory: Path, files: Files) -> None:
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)


def compute_digest(files: Files) -> str:
    parts = (name.encode() + hashlib.sha256(content).digest() for name, content in files.items())
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


class Runtime:
    """The runtime's files. Downloads are compiled once per set of pins, and cached."""

    def __init__(self, cache: Path | None = None) -> None:
        build_inputs = {"recipe": Path(__file__).read_bytes(), **read_directory(downloads.PINS)}
        self._directory = (cache or _get_default_cache_directory()).absolute() / compute_digest(
            build_inputs
        )

    @property
    def is_cached(self) -> bool:
        return self._directory.is_dir()

    def build_files(self) -> dict[str, bytes]:
        try:
            if not self.is_cached:
                self._download()
            return read_directory(self._directory / "shipped") | self._build_engine_files()
        except OSError as error:
            message = f"the cache {self._directory.parent} cannot be used: {error.strerror}"
            raise InputError("unwritable", message, hint="name another with --cache") from None

    def _build_engine_files(self) -> dict[str, bytes]:
        engine = dict(_iter_engine_files())
        compiled = self._directory / f"engine-{compute_digest(engine)}.zip"
        if not compiled.exists():
            for stale_archive in set(self._directory.glob("engine-*.zip")) - {compiled}:
                stale_archive.unlink(missing_ok=True)
            with TemporaryDirectory(dir=self._directory) as work_directory:
                _compile_archives(self._directory, Path(work_directory), {compiled.name: engine})
                Path(work_directory, compiled.name).replace(compiled)
        return {
            "engine.zip": compiled.read_bytes(),
            "python.js": (_MODULE_DIRECTORY / "python.js").read_bytes(),
        }

    def _download(self) -> None:
        self._directory.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self._directory.parent) as temporary_directory:
            work_directory = Path(temporary_directory, "work")
            (shipped_directory := work_directory / "shipped").mkdir(parents=True)
            pyodide = downloads.download_pyodide(work_directory)
            for name, original in _PYODIDE_FILES.items():
                shutil.copyfile(pyodide / original, shipped_directory / name)
            # With an empty package list, Pyodide makes no requests to other hosts.
            lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
            (shipped_directory / "pyodide-lock.json").write_text(json.dumps(lock))
            shutil.copyfile(_MODULE_DIRECTORY / "NOTICE.txt", shipped_directory / "NOTICE.txt")
            stdlib = _extract_archives([pyodide / "python_stdlib.zip"], _UNUSED_STDLIB)
            libraries = _extract_archives(
                downloads.download_wheels(Path(temporary_directory)), _UNUSED_LIBRARIES
            )
            # `python.js` unpacks numpy when it is first imported.
            numpy = {name: libraries[name] for name in libraries if name.startswith("numpy")}
            others = {name: libraries[name] for name in libraries if name not in numpy}
            _compile_archives(
                work_directory,
                shipped_directory,
                {"python_stdlib.zip": stdlib, "libraries.zip": others, "numpy.zip": numpy},
            )
            with suppress(OSError):  # A concurrent build finished first.
                work_directory.rename(self._directory)


def _iter_engine_files() -> Iterator[tuple[str, bytes]]:
    for name, content in read_directory(_PACKAGE_DIRECTORY, "*.py").items():
        if not _UNUSED_ENGINE.match(name):
            yield f"hackdsl/{name}", content
    for name, content in iter_cache_entries():
        yield f"hackdsl/__pycache__/{name}", content
    data = [(resources.GRAMMARS, "*"), (resources.RULESETS, "*"), (resources.DOCS, "*.md")]
    for directory, pattern in [*data, (_PACKAGE_DIRECTORY / "editor", "*.yaml")]:
        yield from read_directory(directory, pattern, f"hackdsl/{directory.name}/").items()


def _extract_archives(archives: list[Path], unused: re.Pattern[str]) -> Files:
    files: dict[str, bytes] = {}
    for path in archives:
        with ZipFile(path) as archive:
            names = (
                name
                for name in archive.namelist()
                if not (name.endswith("/") or unused.match(name))
            )
            files |= {name: archive.read(name) for name in names}
    return files


def _compile_archives(
    install_directory: Path, output_directory: Path, archives: Mapping[str, Files]
) -> None:
    """Compile `archives` with Pyodide's interpreter, since bytecode is version-specific."""
    with TemporaryDirectory() as work_directory:
        for name, files in archives.items():
            write_directory(Path(work_directory, name), files)
        script, pyodide = (
            _MODULE_DIRECTORY / "compile.mjs",
            install_directory / "node_modules" / "pyodide",
        )
        node, hint = downloads.find_executable("node"), "check that Node.js is version 20 or newer"
        downloads.run_command("compiling", node, script, pyodide, work_directory, hint=hint)
        for name in archives:
            with ZipFile(output_directory / name, "w") as archive:
                for path, content in read_directory(Path(work_directory, name)).items():
                    archive.writestr(ZipInfo(path), content, ZIP_DEFLATED, 9)
