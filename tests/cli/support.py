"""Run the command line in this process or in a subprocess."""

import io
import json
import os
import sys
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from hackdsl.cli.runner import run_command_line

ROOT = Path(__file__).parents[2]
VAULT, CROWBAR, RACE = (
    str(ROOT / "tests" / "data" / f"{name}.hack.yaml") for name in ("vault", "crowbar", "race")
)
SPIES = str(Path(__file__).with_name("spies.hack.yaml"))
VOLLEY = str(Path(__file__).with_name("volley.hack.yaml"))
HACKDSL = [sys.executable, "-m", "hackdsl"]


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def events(self):
        return [json.loads(line) for line in self.out.splitlines()]


def run_cli(*args, stdin=""):
    """Run a command with piped streams.

    An internal error raises, so it cannot pass as a diagnostic.
    """
    stdin_bytes = stdin if isinstance(stdin, bytes) else stdin.encode()
    streams = {
        name: io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="", write_through=True)
        for name, data in {"stdin": stdin_bytes, "stdout": b"", "stderr": b""}.items()
    }
    with patch.multiple(sys, **streams), patch.dict(os.environ, HACKDSL_DEBUG="1"):
        code = run_command_line([str(arg) for arg in args])
    return Result(
        code, *(streams[name].buffer.getvalue().decode() for name in ("stdout", "stderr"))
    )
