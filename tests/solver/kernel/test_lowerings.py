"""Each operation's lowering, against the closures."""

import json
from itertools import chain

import pytest

import hackdsl
from hackdsl.ir import operations
from hackdsl.solver.evaluate import policies
from hackdsl.solver.kernel.terms import TermEmitter
from hackdsl.solver.portfolio import force_methods

pytestmark = pytest.mark.slow

# Small and negative integers, the edges of a word, fractions, and numbers that fit in no word.
NUMBERS = "[0, 1, -7, 3, 2147483647, -2147483648, 7 / 2, -5 / 2, 1 / 536870911, 10000000000000 / 3]"
LISTS = "[[3], [2, 5, 2, -1], [1 / 2, 4, 1 / 3], [10000000000, 1]]"
RULES = {
    "hackdsl": 1,
    "vars": {
        "a": f"one_of({NUMBERS})",
        "b": f"one_of({NUMBERS})",
        "xs": f"one_of({LISTS})",
        "ys": f"one_of({LISTS})",
        "word": "one_of([left, right])",
        "maybe": "one_of([none, 2])",
        "kit": "pair() if len(xs) > 0 else none",
        "health": {"each": "side in [left, right]", "start": 3, "range": "0..5"},
    },
    "functions": {"pair": {"value": {"left": 5, "right": 1}}},
    "tables": {"cost": {"gives": "number", "rows": {"left": "len(xs)", "right": 4}}},
    "outcomes": {"end": {}},
}
ARITHMETIC = [
    *("a + b", "a - b", "-a", "a * b", "abs(a)", "floor(a)", "ceil(a)", "round(a)"),
    *("a / b if b != 0 else 0", "a % b if b != 0 else 0", "clamp(a, -3, b)"),
    "floor(a / b) if b != 0 else 0",
    *("min(a, b)", "max(a, b, 2)", "1 if a in -7..(7 / 2) else 0", "1 if not a < b else 0"),
    *(f"1 if a {sign} b else 0" for sign in ("==", "!=", "<", "<=", ">", ">=")),
]
LIST_OPERATIONS = [
    *("xs + ys", "xs - ys", "sort(xs)", "reverse(xs)", "xs[0..0]", "[xs[0], xs[-1], len(xs)]"),
    *("[sum(xs), min(xs), max(xs)]", "[x * 2 for x in xs if x in ys]", "1..len(xs)"),
    *("[x + y for x in xs for y in ys]", "sort_by(-x for x in xs)", "[kit[word], cost(word)]"),
    *(f"[count(xs {sign} 2), count(x in ys for x in xs)]" for sign in ("==", "!=", "<", ">=")),
    "sort_by(0 - x % 7 for x in 1..(600 + len(xs)))[0..9]",
    "[sum([x for x in (1 / 2)..len(xs)]), 1 if maybe == none else maybe, health[word]]",
]
ASSIGNMENTS = {"xs[0]": 9, "kit[word]": 6, "health[word]": "health[word] + len(ys)"}
ERRORS = [
    *("a / b", "a % b", "maybe + 1", "1 if maybe > 1 else 0", "xs[3]", "xs[1 / 2]", "abs(maybe)"),
    *("max([x for x in xs if x > 99999999999])", "len(1..(200000 + len(xs)))", "floor(maybe)"),
    "sum([sum([x + y + len(xs) for y in 1..2000]) for x in 1..2000])",
]


def load_rules(assignments):
    states = {"start": {"set": assignments, "go": "end"}}
    return hackdsl.loads(json.dumps(RULES | {"states": states}))


def compute_distribution(ruleset, measure, method):
    with force_methods(method):
        return ruleset.odds(of=measure).of.outcomes


@pytest.fixture
def lowered_operations(monkeypatch):
    """The set of lowerings that the kernel has been asked to emit."""
    names, fold_term = set(), TermEmitter.fold_term

    def record_lowering(emitter, term, scope):
        names.add(getattr(getattr(term, "op", None), "lowering", None))
        return fold_term(emitter, term, scope)

    monkeypatch.setattr(TermEmitter, "fold_term", record_lowering)
    return names


def test_every_lowering_agrees_with_its_function(lowered_operations, monkeypatch):
    # Otherwise the closures would precompute each term that reads only an option.
    monkeypatch.setattr(TermEmitter, "tabulate_term", lambda *args: None)
    ruleset = load_rules(ASSIGNMENTS)
    for expressions in (ARITHMETIC, LIST_OPERATIONS):
        measure = f"[{', '.join(f'({text})' for text in expressions)}]"
        expected = compute_distribution(ruleset, measure, "closure_graph")
        assert compute_distribution(ruleset, measure, "kernel_graph") == expected
    with force_methods("kernel_graph"):
        hackdsl.load("skirmish").odds()
    symbol_dice = hackdsl.load("slicing")
    with force_methods("closure_graph"):
        expected_odds = symbol_dice.odds("encounter")
    with force_methods("kernel_graph"):
        assert symbol_dice.odds("encounter") == expected_odds
    table = chain(vars(operations).values(), *operations.LIBRARY.values())
    deterministic = [
        op for op in table if isinstance(op, operations.Operation) and not op.is_random
    ]
    assert {op.lowering for op in deterministic} <= lowered_operations


@pytest.mark.parametrize("expression", ERRORS)
def test_an_error_is_the_same_in_both_executors(expression, monkeypatch):
    ruleset, messages = load_rules({"a": expression}), []
    for start_work in (10**12, 0):
        monkeypatch.setattr(policies, "KERNEL_START_WORK", start_work)
        with pytest.raises(hackdsl.HackdslError) as error:
            ruleset.simulate(of="a", games=200, seed=1, policy="random")
        messages.append((error.value.code, error.value.diagnostics[0].span))
    assert messages[0] == messages[1]


@pytest.mark.parametrize(
    "roll",
    [
        *("[one_of(xs)]", "draw([1, 1, 2, 3], 2)", "shuffle([1, 2, 3])", "sort((len(xs))d3)"),
        *("[4d6kh3 + 1d4!]", "[count((len(xs))d6 >= 5)]", "sort(draw([3, 1, 1, 2], 2))"),
    ],
)
def test_sampled_rolls_follow_the_exact_distribution(roll, monkeypatch):
    ruleset, game_count = load_rules({"ys": roll}), 20_000
    expected = compute_distribution(ruleset, "ys", "closure_graph")
    monkeypatch.setattr(policies, "KERNEL_START_WORK", 0)
    actual = ruleset.simulate(of="ys", games=game_count, seed=1, policy="random").of.outcomes
    assert actual.keys() <= expected.keys()
    for value, probability in expected.items():
        tolerance = 4.5 * (probability / game_count) ** 0.5 + 2 / game_count
        assert abs(actual.get(value, 0) - probability) <= tolerance
