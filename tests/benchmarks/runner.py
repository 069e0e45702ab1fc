"""Run measurements in fresh processes, and collect their errors."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

from tests.benchmarks import peers

BENCHMARK_DIRECTORY = Path(__file__).parent
LARGE_GAMES_DIRECTORY = BENCHMARK_DIRECTORY.parent / "data" / "large-games"
ROOT = BENCHMARK_DIRECTORY.parents[1]
HACKDSL = "hackdsl"

_MAX_RUNS = 5
_RERUN_LIMIT_SECONDS = 1.5


class Measurement(NamedTuple):
    seconds: float  # After a timeout, the elapsed time.
    megabytes: float | None
    answer: Any = None
    failure: str | None = None  # "stopped" on timeout, or "failed".


class BenchmarkRunner:
    def __init__(self, directory, quick, cpu, name_filter):
        self.directory = directory
        self.quick = quick
        self.errors = []
        self._clock = "cpu" if cpu else "wall"
        self._name_filter = name_filter
        runs = f"the best of up to {_MAX_RUNS} runs, fewer once they pass {_RERUN_LIMIT_SECONDS} s"
        self.method = (
            f"{'CPU' if cpu else 'Wall'} time, {'one run' if quick else runs}, in fresh processes."
        )

    def is_selected(self, case):
        return self._name_filter in case

    def require(self, condition, message):
        if not condition:
            self.errors.append(message)

    def write_file(self, name, text):
        path = self.directory / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return str(path)

    def measure_command(
        self, *args, stdin="", timeout=60, expected_exit_code=0, single_run=False, root=ROOT
    ):
        """Measure a command, whose result is its stdout. The program defaults to hackdsl."""
        program = [] if isinstance(args[0], Path) else [sys.executable, "-m", "hackdsl"]

        def parse_result(result):
            return result[self._clock], result["out"]

        return self._measure_fastest(
            [*program, *args], stdin, timeout, expected_exit_code, single_run, parse_result, root
        )

    def measure_function(self, tool, function, *args, timeout=60, single_run=False, root=ROOT):
        """Measure the `measure_time` blocks of `function`, in the module of `sides` for `tool`."""
        if tool == HACKDSL:
            command = [sys.executable, "-m", "tests.benchmarks.sides.ours"]
        elif peers.ensure_installed(tool) and tool in peers.NPM_VERSIONS:
            command = [
                "node",
                BENCHMARK_DIRECTORY / "sides" / "with_node.mjs",
                peers.get_install_directory(tool),
            ]
        else:
            command = [peers.get_executable(tool), "-m", f"tests.benchmarks.sides.with_{tool}"]

        def parse_result(result):
            report = json.loads(result["out"].splitlines()[-1])
            return report[self._clock], report["answer"]

        return self._measure_fastest(
            [*command, function], json.dumps(args), timeout, 0, single_run, parse_result, root
        )

    def _measure_fastest(
        self, command, stdin, timeout, expected_exit_code, single_run, parse_result, root=ROOT
    ):
        # `timeout` is wall time, of which a loaded machine needs more.
        timeout *= 5 if self._clock == "cpu" else 1
        wrapped_command = [
            sys.executable,
            "-I",
            "-S",
            BENCHMARK_DIRECTORY / "stopwatch.py",
            timeout,
            *command,
        ]
        runs, elapsed = [], 0
        while (
            len(runs) < (1 if single_run or self.quick else _MAX_RUNS)
            and elapsed < _RERUN_LIMIT_SECONDS
        ):
            output = subprocess.check_output(
                list(map(str, wrapped_command)), input=stdin.encode(), cwd=root
            )
            result = json.loads(output)
            if result["code"] is None:
                return Measurement(result[self._clock], result.get("megabytes"), failure="stopped")
            if result["code"] != expected_exit_code:
                error_output = (result["err"] or result["out"]).strip()[-400:]
                self.errors.append(f"{' '.join(map(str, command[1:]))}: {error_output}")
                return Measurement(result[self._clock], result.get("megabytes"), failure="failed")
            seconds, answer = parse_result(result)
            runs.append(Measurement(seconds, result.get("megabytes"), answer))
            elapsed += result["wall"]
        return min(runs, key=lambda run: run.seconds)
