"""Read a git revision without modifying the repository's index or working tree."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hackdsl import InputError, limits
from hackdsl.diagnostics import quote_text

_MAX_FILE_BYTES = max(limits.RULESET_BYTES.maximum, limits.SHEET_BYTES.maximum)


class Snapshot(NamedTuple):
    """A temporary copy of a revision, from which the loader resolves files as it does on disk."""

    repository_root: Path
    directory: Path
    commit: str
    renames: dict[Path, Path]  # Maps a working-tree path to its path in `directory`.

    def map_path(self, path: Path) -> Path:
        """Return the revision's copy of `path`, or `path` if it is outside the repository."""
        path = path.resolve()
        if not path.is_relative_to(self.repository_root):
            return path
        return self.renames.get(path, self.directory / path.relative_to(self.repository_root))


@contextmanager
def open_snapshot(revision: str, working_directory: Path) -> Iterator[Snapshot]:
    """Copy `revision` of the repository that contains `working_directory`."""
    root_text = _run_git(working_directory, "rev-parse", "--show-toplevel")
    root = Path(root_text.removesuffix("\n")).resolve()
    try:
        commit = _run_git(
            root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        ).strip()
    except InputError:
        hint = "name a branch, tag or commit; in a shallow clone, run `git fetch --unshallow`"
        message = f"the repository has no revision {quote_text(revision)}"
        raise InputError("not-found", message, hint=hint) from None
    with TemporaryDirectory(prefix="hackdsl-") as temporary_directory:
        directory = Path(temporary_directory).resolve() / "tree"
        directory.mkdir()
        _extract_commit(root, commit, directory, directory.with_name("index"))
        fields = _run_git(
            root, "diff", "-z", "--name-status", "-M", "--diff-filter=R", commit, "--"
        )
        old_names, new_names = fields.split("\0")[1::3], fields.split("\0")[2::3]
        renames = {
            root / new_name: directory / old_name
            for old_name, new_name in zip(old_names, new_names, strict=True)
        }
        yield Snapshot(root, directory, commit, renames)


def _extract_commit(root: Path, commit: str, directory: Path, index_path: Path) -> None:
    """Write the files of `commit` that are small enough to load, with those of submodules."""
    names = []
    for entry in _run_git(root, "ls-tree", "-r", "-l", "-z", commit).split("\0")[:-1]:
        metadata, name = entry.split("\t", 1)
        _, object_type, object_id, size = metadata.split()
        if object_type == "blob":
            if int(size) <= _MAX_FILE_BYTES:
                names.append(name)
        elif (root / name / ".git").exists():
            _extract_commit(root / name, object_id, directory / name, index_path)
    environment = {"GIT_INDEX_FILE": str(index_path), "GIT_LFS_SKIP_SMUDGE": "1"}
    _run_git(root, "read-tree", commit, **environment)
    arguments = "checkout-index", "-z", "--stdin", f"--prefix={directory.as_posix()}/"
    _run_git(root, *arguments, stdin="".join(f"{name}\0" for name in names), **environment)


def _run_git(directory: Path, *arguments: str, stdin: str = "", **environment: str) -> str:
    try:
        process = subprocess.run(
            ["git", "-C", directory, *arguments],
            input=os.fsencode(stdin),
            capture_output=True,
            env=os.environ | environment,
            check=False,
        )
    except OSError as error:
        message = f"--base needs git, which cannot be run: {error.strerror}"
        raise InputError("system", message, hint="install git, and add it to PATH") from None
    if process.returncode:
        cause = process.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        raise InputError("unreadable", f"git cannot read {directory}: {cause}")
    return os.fsdecode(process.stdout)
