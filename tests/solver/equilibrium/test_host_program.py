"""The solver shares a process with a program that uses HiGHS with its own thread count."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = """
import sys

import highspy

import hackdsl

statuses, run = [], highspy.Highs.run
highspy.Highs.run = lambda solver: statuses.append(run(solver)) or statuses[-1]
for user in sys.argv[2:]:
    if user == "hackdsl":
        print(hackdsl.load(sys.argv[1]).odds().win)
    else:
        solver = highspy.Highs()
        solver.setOptionValue("output_flag", False)
        solver.setOptionValue("threads", 3)
        solver.maximize(solver.addVariable(0, 1))
print(len(statuses) > 1, highspy.HighsStatus.kError in statuses)
"""


@pytest.mark.parametrize("users", [("host", "hackdsl"), ("hackdsl", "host")], ids="-".join)
def test_neither_solver_makes_the_other_fail(users):
    command = [sys.executable, "-c", SCRIPT, Path(__file__).with_name("kuhn.hack.yaml"), *users]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout.splitlines()[-1] == "True False"
