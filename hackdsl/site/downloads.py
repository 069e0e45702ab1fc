"""Download Pyodide with npm and the libraries with pip. Both verify hashes against `pins`."""

import shutil
import subprocess
import sys
from pathlib import Path

from hackdsl.diagnostics import HackdslError

PINS = Path(__file__).with_name("pins")

_WHEEL_OPTIONS = (
    "--python-version=3.14",
    "--platform=pyemscripten_2026_0_wasm32",
    "--only-binary=:all:",
)
_STDERR_TAIL_LINES = 8


def find_executable(name: str) -> str:
    if path := shutil.which(name):
        return path
    message = f"this needs Node.js and npm, and `{name}` is not on the PATH"
    raise HackdslError("no-runtime", message, hint="install Node.js 20 or newer, which brings npm")


def run_command(purpose: str, *command: str | Path, hint: str, cwd: Path | None = None) -> None:
    process = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    if process.returncode:
        stderr_tail = " ".join(" ".join(process.stderr.splitlines()[-_STDERR_TAIL_LINES:]).split())
        raise HackdslError("no-runtime", f"{purpose} failed: {stderr_tail}", hint=hint)


def download_pyodide(directory: Path) -> Path:
    """Install Pyodide under `directory`, and return the package's path."""
    for name in "package.json", "package-lock.json":
        shutil.copyfile(PINS / name, directory / name)
    options = "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"
    hint = "check that npm can reach its registry; only the first build needs it"
    run_command("getting Pyodide", find_executable("npm"), "ci", *options, cwd=directory, hint=hint)
    return directory / "node_modules" / "pyodide"


def download_wheels(directory: Path) -> list[Path]:
    pin_options = "--require-hashes", "--no-deps", f"--requirement={PINS / 'requirements.txt'}"
    command = sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"
    hint = "check that pip can reach its index; only the first build needs it"
    run_command(
        "getting the libraries",
        *command,
        *_WHEEL_OPTIONS,
        *pin_options,
        f"--dest={directory}",
        hint=hint,
    )
    return sorted(directory.glob("*.whl"))
