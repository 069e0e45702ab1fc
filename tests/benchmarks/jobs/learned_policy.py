"""Found play, forced on games whose optimum a separate program gives."""

import time
from pathlib import Path
from statistics import fmean

import hackdsl
from tests.benchmarks import tables
from tests.solver.learning.forcing import compute_learned_odds
from tests.solver.learning.games import optima

_MIN_CLOSED_GAP = 0.95


def run_benchmark(runner):
    method = (
        "Found play is forced. A separate program gives the values of random and of best play,"
        " and the last figure is how much of the gap between them is closed. Times are CPU time."
    )
    columns = "Game", "Tuned on", "Random", "Found", "Best", "Time", "Gap closed", "Target"
    tables.print_header("Found play", method, *columns)
    games = optima.TUNED_GAMES | optima.HELD_OUT_GAMES
    for name, solve in list(games.items())[: 1 if runner.quick else None]:
        if not runner.is_selected(name):
            continue
        ruleset = hackdsl.load(Path(optima.__file__).with_name(f"{name}.hack.yaml"))
        start_time = time.process_time()
        odds = compute_learned_odds(ruleset)
        seconds = time.process_time() - start_time
        key = "win" if odds.score is None else "score"
        value, (low, high) = float(odds.get_values()[key]), map(float, odds.intervals[key])
        random_value, best_value = solve(fmean), solve(max)
        runner.require(value - (high - low) <= best_value, f"{name}: found play beats the optimum")
        closed_gap = (value - random_value) / (best_value - random_value)
        tables.print_row(
            name,
            "yes" if name in optima.TUNED_GAMES else "no",
            f"{random_value:.4g}",
            f"{value:.4g} ± {(high - low) / 2:.2g}",
            f"{best_value:.4g}",
            tables.format_duration(seconds),
            f"{closed_gap:.1%}",
            tables.format_verdict(f"{_MIN_CLOSED_GAP:.0%}", closed_gap >= _MIN_CLOSED_GAP),
        )
