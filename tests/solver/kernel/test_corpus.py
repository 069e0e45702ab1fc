"""The conformance corpus gives the same odds and errors in the kernel as in the closures."""

import os
from pathlib import Path

import pytest

import hackdsl
from hackdsl.solver.portfolio import force_methods

pytestmark = pytest.mark.slow

CORPUS_DIRECTORY = Path(__file__).parents[2] / "conformance"
# Compiling every case would take minutes. For all of them: HACKDSL_CORPUS_STRIDE=1
STRIDE = int(os.environ.get("HACKDSL_CORPUS_STRIDE", "20"))
BUDGET = 1_000_000


def compute_result(ruleset, scene, *methods):
    try:
        with force_methods(*methods):
            odds = ruleset.odds(scene, budget=BUDGET)
    except hackdsl.HackdslError as error:
        # A limit on solving is reported for the whole game, or for the rule that met it.
        return error.code, error.code == "limit" or error.diagnostics[0].span
    return odds.get_values() if odds.exact else pytest.approx(odds.get_values(), abs=1e-8)


@pytest.mark.parametrize("offset", range(4))
def test_cases_give_the_same_results(offset):
    compared_count = 0
    for path in sorted(CORPUS_DIRECTORY.rglob("*.hack.yaml"))[::STRIDE][offset::4]:
        try:
            ruleset = hackdsl.load(path)
        except hackdsl.RulesetError:
            continue
        for scene in ruleset.scenes:
            expected = compute_result(ruleset, scene, "closure_graph")
            actual = compute_result(ruleset, scene, "kernel_graph", "closure_graph")
            assert getattr(actual, "expected", actual) == expected, path
            compared_count += 1
    assert compared_count
