"""Install each peer in a separate environment, in a cache directory outside the project."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

CACHE_DIRECTORY = (
    Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hackdsl-benchmarks"
)

# The release series whose API the modules in `sides` use. The newest compatible one is installed.
_PYPI_VERSIONS = {
    "d20": "1",
    "icepool": "2",
    "dyce": "0.7",
    "sismic": "1",
    "stormpy": "2",
    "open_spiel": "2",
    "check-jsonschema": "0",
}
_EXTRA_PACKAGES = {"open_spiel": ["cvxpy", "ecos"]}
NPM_VERSIONS = {"@dice-roller/rpg-dice-roller": "5", "xstate": "5"}


class BenchmarkError(Exception):
    """A job cannot continue."""


def _run_command(program, *args):
    executable = shutil.which(program)
    if executable is None:
        raise BenchmarkError(f"{program} is not installed")
    process = subprocess.run([executable, *map(str, args)], capture_output=True, text=True)
    if process.returncode:
        raise BenchmarkError(process.stderr.strip()[-500:])
    return process.stdout.strip()


def get_install_directory(peer):
    runtime = "node" if peer in NPM_VERSIONS else sys.implementation.cache_tag
    return CACHE_DIRECTORY / runtime / peer.rpartition("/")[2]


def get_executable(peer, name="python"):
    return get_install_directory(peer) / (
        f"Scripts/{name}.exe" if os.name == "nt" else f"bin/{name}"
    )


@cache
def ensure_installed(peer):
    """Install `peer` if necessary, and return its version."""
    version_file = get_install_directory(peer) / "installed-version"
    if not version_file.exists():
        print(f"Installing {peer} in {get_install_directory(peer)}", file=sys.stderr)
        version_file.write_text(
            _install_from_npm(peer) if peer in NPM_VERSIONS else _install_from_pypi(peer)
        )
    return version_file.read_text()


def _install_from_pypi(peer):
    _run_command(sys.executable, "-m", "venv", get_install_directory(peer))
    python = get_executable(peer)
    _run_command(
        python,
        "-m",
        "pip",
        "install",
        f"{peer}=={_PYPI_VERSIONS[peer]}.*",
        *_EXTRA_PACKAGES.get(peer, ()),
    )
    return _run_command(
        python, "-c", f"from importlib.metadata import version; print(version({peer!r}))"
    )


def _install_from_npm(peer):
    _run_command(
        "npm",
        "install",
        "--ignore-scripts",
        "--prefix",
        get_install_directory(peer),
        f"{peer}@{NPM_VERSIONS[peer]}",
    )
    package = get_install_directory(peer) / "node_modules" / peer / "package.json"
    return json.loads(package.read_bytes())["version"]
