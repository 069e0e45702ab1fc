"""Compute results for a list of rulesets as JSON. Runs both natively and in WebAssembly."""

import json
import zlib
from functools import partial

import hackdsl
from hackdsl.solver.portfolio import force_methods

EXPRESSIONS = [
    "4d6kh3",
    "60d20",
    "30d10kh12",
    "3d6!",
    "1d6/3 + 1d4/7",
    "1d1000 * 1d50 * 99999999 > 5000000000",
]
# Its probabilities exceed Python's limit on digits in integer-to-string conversion.
MANY_DIGITS_EXPRESSION = "max(6000d10) == 10"


def call_or_get_error_code(operation):
    try:
        return operation()
    except hackdsl.HackdslError as error:
        return error.code


def play_seeded_game(ruleset, scene):
    bots = dict.fromkeys(ruleset.describe(scene)["seats"], "random")
    game = ruleset.start(scene, seed=7, bots=bots, gm_plays=False)
    return [game.events("gm"), game.view(None), game.why("gm", detail=True)]


def compute_odds(ruleset, scene):
    # Some conformance cases are designed to exhaust any budget.
    return ruleset.odds(
        scene, budget=1_000_000 if "conformance" in ruleset.name else None
    ).to_json()


def compute_kernel_odds(ruleset, scene):
    with force_methods("kernel_graph", "closure_graph"):
        return compute_odds(ruleset, scene)


def collect_kernel_results():
    """Return seeded counts and a depth-first solution, which must match to the last digit."""
    tally = hackdsl.load("skirmish").simulate(games=20_000, seed=3, policy="random")
    conquest = hackdsl.load("data/large-games/conquest.hack.yaml")
    with force_methods("depth_first"):
        odds = conquest.odds(settings={"A": 30, "D": 35})
    return [tally.to_json(), odds.to_json(), compute_kernel_odds(conquest, None)]


def collect_ruleset_results(name):
    diagnostics = hackdsl.validate(name)
    results = {
        "faults": [
            (diagnostic.code, diagnostic.span and diagnostic.span.line, diagnostic.message)
            for diagnostic in diagnostics
        ]
    }
    ruleset = call_or_get_error_code(lambda: hackdsl.load(name))
    for scene in getattr(ruleset, "scenes", ()):
        # Compiling a kernel for every case would take minutes.
        kernel_operations = [compute_kernel_odds] * (zlib.crc32(name.encode()) % 5 == 0)
        for operation in play_seeded_game, compute_odds, *kernel_operations:
            results[f"{operation.__name__} of {scene}"] = call_or_get_error_code(
                partial(operation, ruleset, scene)
            )
    return results


def collect_results(names):
    results = {name: collect_ruleset_results(name) for name in names}
    results["kernel"] = collect_kernel_results()
    for text in [*EXPRESSIONS, MANY_DIGITS_EXPRESSION]:
        results[text] = [hackdsl.odds(text).to_json(), hackdsl.roll(text, seed=2**70).to_json()]
    return json.dumps(results)
