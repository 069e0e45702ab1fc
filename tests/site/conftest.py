"""The runtime, downloaded and compiled once and stored in pytest's cache."""

import fcntl
import os
import sys
from pathlib import Path

import pytest

from hackdsl import HackdslError
from hackdsl.site.runtime import Runtime
from tests.web.browser.support import find_program, require_dependency


@pytest.fixture(scope="session")
def environment(pytestconfig):
    """The environment variables for a command that needs the runtime."""
    find_program("node"), find_program("npm")
    cache = pytestconfig.cache.mkdir("runtime")
    # Without the lock, parallel test workers would each build the runtime.
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            Runtime(cache / "hackdsl").build_files()
        except HackdslError as error:
            require_dependency(False, f"the runtime: {error}")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"XDG_CACHE_HOME": str(cache), "PATH": path}
