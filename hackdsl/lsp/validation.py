"""Validate a file in-process, or with its examples in a subprocess that an edit can cancel."""

import asyncio
import pickle
import sys
from collections.abc import Mapping
from pathlib import Path
from subprocess import DEVNULL, PIPE

from hackdsl import Diagnostic, validate


def validate_safely(path: Path, unsaved: Mapping[Path, str], *, examples: bool) -> list[Diagnostic]:
    try:
        return validate(path, unsaved=unsaved, examples=examples)
    except Exception as error:
        # Report the crash, because no diagnostics would look like a valid file.
        return [Diagnostic("bug", f"a bug in hackdsl stopped the checks: {error!r:.200}")]


async def validate_in_subprocess(path: Path, unsaved: Mapping[Path, str]) -> list[Diagnostic]:
    # `-P` prevents imports from the editor's working directory.
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", __name__, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
    )
    try:
        output, _ = await process.communicate(pickle.dumps((path, unsaved)))
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        return [Diagnostic("system", "the process that ran the examples was stopped")]
    diagnostics: list[Diagnostic] = pickle.loads(output)
    return diagnostics


if __name__ == "__main__":
    path, unsaved = pickle.load(sys.stdin.buffer)
    pickle.dump(validate_safely(path, unsaved, examples=True), sys.stdout.buffer)
