"""Benchmark hackdsl against the best peer at each job: `python -m tests.benchmarks [JOB...]`."""

import argparse
import compileall
import os
import platform
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from hackdsl import HackdslError
from tests.benchmarks.jobs import (
    best_play,
    bluffing,
    distributions,
    goals,
    learned_policy,
    machines,
    real_games,
    release,
    rolling,
    scaling,
    site,
    strategy,
    validating,
)
from tests.benchmarks.peers import BenchmarkError
from tests.benchmarks.runner import ROOT, BenchmarkRunner

JOBS = {
    "roll": rolling.run_single_roll_benchmark,
    "batch": rolling.run_batch_benchmark,
    "distributions": distributions.run_benchmark,
    "simulate": machines.run_simulation_benchmark,
    "step": machines.run_interactive_benchmark,
    "best-play": best_play.run_benchmark,
    "bluffing": bluffing.run_benchmark,
    "found-play": learned_policy.run_benchmark,
    "strategy": strategy.run_benchmark,
    "validate": validating.run_benchmark,
    "goals": goals.run_benchmark,
    "wide": scaling.run_benchmark,
    "real-games": real_games.run_benchmark,
    "site": site.run_benchmark,
    "release": release.run_benchmark,
}


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"of {', '.join(JOBS)}; else all")
    parser.add_argument("--quick", action="store_true", help="smaller workloads, one run per case")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="the cases with this in their name"
    )
    args = parser.parse_args()
    if unknown := set(args.jobs) - set(JOBS):
        parser.error(f"no job is called {', '.join(sorted(unknown))}")

    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    # As pip does for the peers.
    compileall.compile_dir(ROOT / "hackdsl", quiet=1)
    with TemporaryDirectory() as directory:
        runner = BenchmarkRunner(Path(directory), args.quick, args.cpu, args.only)
        print(
            f"Python {platform.python_version()} on {platform.system()} {platform.machine()},"
            f" {os.cpu_count()} cores. {runner.method} Memory is the peak of the whole process."
        )
        for name in args.jobs or JOBS:
            try:
                JOBS[name](runner)
            except (BenchmarkError, HackdslError) as error:
                runner.errors.append(f"{name}: {error}")
    for error_message in runner.errors:
        print(f"FAILED: {error_message}", file=sys.stderr)
    return bool(runner.errors)


if __name__ == "__main__":
    sys.exit(main())
