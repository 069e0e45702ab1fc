"""The exit code follows the Language Server Protocol: 1 unless `shutdown` precedes `exit`."""

import json
import subprocess

import pytest

from tests.cli.support import HACKDSL

INITIALIZE = {"id": 1, "method": "initialize", "params": {"processId": None, "capabilities": {}}}
SHUTDOWN, EXIT = {"id": 2, "method": "shutdown"}, {"method": "exit"}


@pytest.mark.parametrize(("messages", "expected"), [([SHUTDOWN, EXIT], 0), ([EXIT], 1)])
def test_exit_code(messages, expected):
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in (INITIALIZE, *messages)]
    stdin = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
    assert (
        subprocess.run([*HACKDSL, "lsp"], input=stdin, capture_output=True).returncode == expected
    )
