"""Check abstract interpretation and exploration against concrete executions."""

import operator
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import ceil, floor
from pathlib import Path
from random import Random

import pytest

import hackdsl
from hackdsl.diagnostics import Report, Source
from hackdsl.encounters.compiled_ruleset import CompiledRuleset
from hackdsl.encounters.encounter import Encounter
from hackdsl.engine.dice_source import DiceSource
from hackdsl.engine.move_parsing import format_legal_move
from hackdsl.ir.abstract_values import Interval, can_equal
from hackdsl.ir.interval_arithmetic import narrow_by_comparison
from hackdsl.ir.operations import ARITHMETIC, LIBRARY, NEGATE
from hackdsl.lint.checks.example_coverage import CoverageRuleset
from hackdsl.lint.context import LintContext
from hackdsl.lint.explore.exploration import Exploration
from hackdsl.model.files import InMemoryResolver
from hackdsl.model.loading import load_document
from hackdsl.values import COMPARISONS
from tests.lint.support import get_codes
from tests.solver.ruleset_generator import generate_ruleset_text

pytestmark = pytest.mark.slow

DATA = sorted((Path(__file__).parents[1] / "data").glob("*.hack.yaml"))
OPERATIONS = {name: ops[-1] for name, ops in LIBRARY.items()} | ARITHMETIC | {"negate": NEGATE}
REFERENCE_OPERATIONS = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "%": operator.mod, "min": min, "max": max, "negate": operator.neg, "abs": abs, "floor": floor,
    "ceil": ceil, "clamp": lambda x, low, high: low if x < low else min(x, high),
}  # fmt: skip


def generate_interval(rng):
    low, is_integer = rng.randint(-4, 4), rng.random() < 0.6
    high, denominator = low + rng.randint(0, 3), 1 if is_integer else 2
    values = [
        Fraction(numerator, denominator)
        for numerator in range(low * denominator, high * denominator + 1)
    ]
    return Interval(low, high, is_integer), values


@pytest.mark.parametrize("op", REFERENCE_OPERATIONS)
def test_an_interval_contains_every_result(op):
    rng = Random(op)
    arity = {"clamp": 3, "negate": 1, "abs": 1, "floor": 1, "ceil": 1}.get(op, 2)
    for _ in range(100):
        intervals, values = zip(*(generate_interval(rng) for _ in range(arity)), strict=True)
        bounds = OPERATIONS[op].bounds(*intervals)
        for args in product(*values):
            with suppress(ZeroDivisionError):
                assert can_equal(bounds, REFERENCE_OPERATIONS[op](*args))


@pytest.mark.parametrize("comparison", COMPARISONS)
def test_narrowing_keeps_every_value_that_passes(comparison):
    rng = Random(comparison)
    for _ in range(200):
        (left, left_values), (right, right_values) = generate_interval(rng), generate_interval(rng)
        for operands in product((left, frozenset(left_values)), (right, frozenset(right_values))):
            narrowed = narrow_by_comparison(operands[0], comparison, operands[1])
            pairs = product(left_values, right_values)
            assert all(can_equal(narrowed, a) for a, b in pairs if COMPARISONS[comparison](a, b))


@pytest.mark.parametrize(
    "dice",
    ["3d4dl1", "3d4dh2", "2d4kl1", "(1d3 - 1)d4", "2d(1d3)", "2d4max2", "2d4min3max2", "1d3!p",
     "1d3!!", "2d3!kh1", "2d3max1!", "2d4ro<2", "2d4rr<3", "2d4min4ro>3", "2dF!", "dF!!"],
)  # fmt: skip
def test_no_total_that_dice_really_give_is_called_unreachable(dice):
    totals = {hackdsl.roll(dice, seed=seed).total for seed in range(150)}
    rows = ", ".join(f"{total}: x" for total in totals)
    assert "unreachable-row" not in get_codes(f"tables: {{t: {{roll: {dice}, rows: {{{rows}}}}}}}")


@pytest.mark.parametrize("seed", range(40))
def test_every_executed_block_is_statically_reachable(seed):
    report, rng = Report(), Random(seed)
    compiled_ruleset = CompiledRuleset(
        load_document(Source("game", generate_ruleset_text(seed)), InMemoryResolver({}), report),
        report,
    )
    instrumented_ruleset = CoverageRuleset(compiled_ruleset)
    for game_seed in range(12):
        play = Encounter(instrumented_ruleset, "main", [], DiceSource(game_seed)).play
        while play.legal_moves:
            play.make_move(format_legal_move(rng.choice(play.legal_moves)))
    (scene,) = LintContext(compiled_ruleset.document, compiled_ruleset.plans, []).scenes
    exploration = Exploration(scene)
    exploration.explore(300_000)
    reachable_blocks = {block.index for block in scene.facts.edges}
    assert (
        instrumented_ruleset.reached["main"] | exploration.state_space.reached_indexes
        <= reachable_blocks
    )
    assert not exploration.errors
    if exploration.is_complete:
        assert instrumented_ruleset.reached["main"] <= exploration.state_space.reached_indexes


@pytest.mark.parametrize("path", [*hackdsl.shipped().values(), *DATA], ids=lambda path: path.name)
def test_all_that_we_ship_is_clean(path):
    assert [str(diagnostic) for diagnostic in hackdsl.validate(path, examples=False)] == []
