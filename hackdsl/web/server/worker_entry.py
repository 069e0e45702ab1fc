"""The entry point of a worker process. It imports no web library, so a worker starts quickly."""

import os
import sys
from collections.abc import Callable
from typing import TypeVar

from hackdsl.util.frame_stack import call_with_reserved_stack

Result = TypeVar("Result")


def run_at_low_priority(job: Callable[..., Result], *arguments: object) -> Result:
    """Lower the process priority, so that the server wins CPU contention, and run `job`."""
    if sys.platform != "win32":
        os.nice(max(0, 10 - os.nice(0)))
    return call_with_reserved_stack(lambda: job(*arguments))
