"""Run a command with a timeout, and print its times, peak memory and output as JSON.

A child process inherits its parent's peak memory, so this parent must stay small.
"""

import json
import subprocess
import sys
import time

timeout, *command = sys.argv[1:]
start_time = time.perf_counter()
try:
    process = subprocess.run(
        command, capture_output=True, timeout=float(timeout), encoding="utf-8", errors="replace"
    )
    result = {"code": process.returncode, "out": process.stdout, "err": process.stderr}
except subprocess.TimeoutExpired:
    result = {"code": None}
result["wall"] = result["cpu"] = time.perf_counter() - start_time
if sys.platform != "win32":
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    result["cpu"] = usage.ru_utime + usage.ru_stime
    result["megabytes"] = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
json.dump(result, sys.stdout)
