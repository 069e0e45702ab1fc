"""Fuzz one parser: `python -m tests.fuzz TARGET SECONDS [DIRECTORY]`. Needs atheris and Linux.

A failure is any exception other than a HackdslError, or an input that takes 5 s or 500 MB. The
shortest input for each kind of failure is saved in DIRECTORY, with its traceback.
"""

import argparse
import importlib
import os
import pkgutil
import re
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path
from random import Random

import atheris

from tests.fuzz import mutators

MUTATORS = {
    "ruleset": mutators.mutate_lines,
    "expression": mutators.mutate_token,
    "formula": mutators.mutate_formula,
    "move": mutators.mutate_token,
    "save": mutators.mutate_json,
    "imports": mutators.mutate_json,
}
# Only these modules are instrumented for coverage, which slows code several times over.
INSTRUMENTED_MODULES = re.compile(r"hackdsl\.(syntax|model|check|engine|game|convert\.importing)\b")
TIMEOUT_SECONDS = 5
MEMORY_LIMIT_BYTES = 500_000_000


class InputTimeout(BaseException):
    pass


def raise_timeout(*_):
    raise InputTimeout


class FuzzSession:
    def __init__(self, targets, name, directory):
        self.targets, self.name, self.directory = targets, name, directory
        self.seeds = getattr(targets, f"build_{name}_seeds")()
        self.execution_count = 0
        self.failure_counts = Counter()
        self.shortest_lengths = {}
        self.deadline = None

    def mutate(self, data, max_size, seed):
        random = Random(seed)
        if random.random() < 0.1:
            return atheris.Mutate(data, max_size)
        text = random.choice(self.seeds) if random.random() < 0.3 else data.decode(errors="replace")
        for _ in range(random.choice([1, 1, 2, 3])):
            text = MUTATORS[self.name](random, text[:max_size], random.choice(self.seeds))
        return text.encode(errors="replace")[:max_size]

    def execute(self, data):
        self.execution_count += 1
        signal.setitimer(signal.ITIMER_PROF, TIMEOUT_SECONDS)
        try:
            with self.targets.suppress_user_errors():
                getattr(self.targets, f"fuzz_{self.name}")(data.decode(errors="replace"))
        except (Exception, InputTimeout) as error:
            signal.setitimer(signal.ITIMER_PROF, 0)
            self.record_failure(error, data)
        signal.setitimer(signal.ITIMER_PROF, 0)
        if time.monotonic() > self.deadline:
            self.finish()

    def record_failure(self, error, data):
        frames = traceback.extract_tb(error.__traceback__)
        origin = [
            frames[0],
            *(frame for frame in frames if "hackdsl" in Path(frame.filename).parts),
        ][-1]
        kind = re.sub(
            r"[<>]", "", f"{type(error).__name__}-{Path(origin.filename).stem}-{origin.name}"
        )
        self.failure_counts[kind] += 1
        if len(data) < self.shortest_lengths.get(kind, len(data) + 1):
            self.shortest_lengths[kind] = len(data)
            (self.directory / f"{kind}.input").write_bytes(data)
            trace = "".join(traceback.format_exception(error, limit=-12))
            (self.directory / f"{kind}.trace").write_text(trace, "utf-8", "backslashreplace")

    def finish(self):
        print(
            f"{self.name}: {self.execution_count:,} executions, "
            f"{len(self.failure_counts)} kinds of failure"
        )
        for kind, count in self.failure_counts.most_common():
            print(f"{count:7,} {self.directory / kind}.input")
        sys.stdout.flush()
        os._exit(bool(self.failure_counts))  # libFuzzer never returns.


def load_instrumented_targets():
    import hackdsl

    for module in pkgutil.walk_packages(hackdsl.__path__, "hackdsl."):
        if INSTRUMENTED_MODULES.match(module.name):
            for member in list(vars(importlib.import_module(module.name)).values()):
                if getattr(member, "__module__", None) == module.name:
                    for function in vars(member).values() if isinstance(member, type) else [member]:
                        if hasattr(function, "__code__") and INSTRUMENTED_MODULES.match(
                            function.__module__ or ""
                        ):
                            atheris.instrument_func(function)
    return importlib.import_module("tests.fuzz.targets")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=MUTATORS)
    parser.add_argument("seconds", type=float)
    parser.add_argument("directory", type=Path, nargs="?")
    args = parser.parse_args()
    directory = args.directory or Path(tempfile.mkdtemp(prefix="fuzz-"))
    (corpus := directory / "corpus").mkdir(parents=True, exist_ok=True)
    session = FuzzSession(load_instrumented_targets(), args.target, directory)
    for index, seed in enumerate(session.seeds):
        (corpus / f"seed-{index}").write_text(seed, "utf-8")
    signal.signal(signal.SIGPROF, raise_timeout)
    used_bytes = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    resource.setrlimit(
        resource.RLIMIT_DATA, (used_bytes + MEMORY_LIMIT_BYTES, resource.RLIM_INFINITY)
    )
    options = ["-max_len=12000", "-len_control=0", "-verbosity=0", f"-artifact_prefix={directory}/"]
    session.deadline = time.monotonic() + args.seconds
    atheris.Setup(
        [sys.argv[0], str(corpus), *options], session.execute, custom_mutator=session.mutate
    )
    atheris.Fuzz()


main()
