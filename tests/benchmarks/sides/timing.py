"""Helpers for the Python tools: run one command, time part of it, and print a JSON result."""

import json
import sys
import time
from contextlib import contextmanager
from statistics import fmean

_elapsed = {"wall": 0.0, "cpu": 0.0}


@contextmanager
def measure_time(in_this_process=True):
    """Time the block. Unless `in_this_process`, wall time is also reported as CPU time."""
    cpu_clock = time.process_time if in_this_process else time.perf_counter
    wall, cpu = time.perf_counter(), cpu_clock()
    yield
    _elapsed["wall"] += time.perf_counter() - wall
    _elapsed["cpu"] += cpu_clock() - cpu


def summarise_sample(totals):
    mean = fmean(totals)
    variance = fmean([(total - mean) ** 2 for total in totals])
    return {"count": len(totals), "mean": mean, "variance": variance}


def encode_distribution(weights, total):
    """Encode in hexadecimal, because Python limits the length of decimal integers."""
    return {
        "total": hex(total),
        "weights": {int(value): hex(weight) for value, weight in weights.items() if weight},
    }


def dispatch_command(commands):
    result = commands[sys.argv[1]](*json.load(sys.stdin))
    print(json.dumps(_elapsed | {"answer": result}))
