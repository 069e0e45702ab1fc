"""Benchmark imperfect-information games against OpenSpiel."""

from tests.benchmarks.runner import HACKDSL, ROOT
from tests.benchmarks.tables import ComparisonTable

_GAMES_DIRECTORY = ROOT / "tests" / "solver" / "equilibrium"
_EXPLOITABILITY = 1e-3
_METHOD = (
    "From the rules to the game's value, after imports; the values must agree. Ours is proved in"
    " fractions, so its exploitability is 0, and our time covers reading and checking the file."
    " OpenSpiel's games are compiled in. Its time is the faster of its linear program, by ECOS in"
    f" floats, and its CFR+ in C++, which may stop at an exploitability of {_EXPLOITABILITY}. Our"
    " Leduc poker deals ranks alone, as OpenSpiel's does when told to ignore suits. Its linear"
    " program uses dense matrices, which for liar's dice take many gigabytes, so it is left out."
)
_ALL_SOLVERS = "linear_program", "cfr_plus"
_CASES = (
    ("Leduc poker, OpenSpiel's default", "leduc", "leduc_poker", _ALL_SOLVERS),
    ("Leduc poker, suits ignored", "leduc", "leduc_poker(suit_isomorphism=True)", _ALL_SOLVERS),
    ("Liar's dice, one die each", "liars-dice", "liars_dice", ["cfr_plus"]),
)


def _is_same_value(our_value, peer_result):
    return our_value is not None and abs(our_value - peer_result["value"]) <= peer_result["error"]


def run_benchmark(runner):
    table = ComparisonTable(runner, "Bluffing", _METHOD, "open_spiel")
    for case, ruleset, game, solvers in _CASES:
        if runner.is_selected(case):
            our_run = runner.measure_function(
                HACKDSL, "bluffing", str(_GAMES_DIRECTORY / f"{ruleset}.hack.yaml")
            )
            runs = {
                solver: runner.measure_function(
                    "open_spiel", solver, game, _EXPLOITABILITY, timeout=180
                )
                for solver in solvers
            }
            name = min(runs, key=lambda solver: (bool(runs[solver].failure), runs[solver].seconds))
            table.add_case(
                f"{case} (`{name}`)", our_run, runs[name], is_match=_is_same_value, target=2
            )
