"""Worker processes start under every start method, and never hang their caller."""

import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, process

import pytest

import hackdsl
from hackdsl.analysis import parallel

SCRIPT = """
import multiprocessing
import sys

from hackdsl.analysis.parallel import map_in_parallel

multiprocessing.set_start_method(sys.argv[1], force=True)
print(*map_in_parallel(abs, [-1, -2, -3], 2))
"""


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_script_needs_no_main_guard(tmp_path, method):
    (path := tmp_path / "script.py").write_text(SCRIPT)
    result = subprocess.run(
        [sys.executable, path, method], capture_output=True, text=True, timeout=60
    )
    assert (result.stdout, result.stderr) == ("1 2 3\n", "")


def test_a_worker_that_dies_is_an_error():
    with pytest.raises(hackdsl.HackdslError, match="worker process"):
        list(parallel.map_in_parallel(os._exit, [1, 1], 2))


def test_closing_the_results_terminates_busy_workers():
    other_children = set(multiprocessing.active_children())
    results = parallel.map_in_parallel(time.sleep, [0, 1000, 1000], 2)
    next(results)
    results.close()
    assert set(multiprocessing.active_children()) <= other_children


def test_the_worker_count_is_within_the_limit_of_windows(monkeypatch):
    worker_counts = []

    def create_executor(worker_count, *_):
        worker_counts.append(worker_count)
        return ThreadPoolExecutor(1)

    monkeypatch.setattr(process, "ProcessPoolExecutor", create_executor)
    monkeypatch.setattr(parallel, "_worker_function", abs, raising=False)
    assert list(parallel.map_in_parallel(abs, range(0, -200, -1), 128)) == list(range(200))
    assert worker_counts == [61]
