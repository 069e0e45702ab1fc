"""The share of the gap from random to best play that six fitted rules close."""

import time
from pathlib import Path

import hackdsl
from tests.benchmarks import tables

# The search was tuned on the shipped games, and never on those in this directory.
_HELD_OUT_DIRECTORY = Path(__file__).parents[2] / "solver" / "learning" / "games"
_SHIPPED_GAMES = (
    "push-your-luck", "card-deck", "net-run", "skill-challenge", "pick-list", "chase", "five-dice",
    "three-tricks", "keys-and-locks", "mage-hacking", "slicing", "brawl", "heist", "d20-combat",
    "crack-hack-smack", "password-terminal", "honeypot", "firewall-duel",
)  # fmt: skip
_METHOD = (
    "The chance of a win, or the mean score, and the CPU time from the file to all three figures."
    " The search was tuned on the shipped games, and not on those marked as held out."
)


def run_benchmark(runner):
    columns = "Game", "Random", "Rules", "Best", "Gap closed", "Time", "Limitations", "Target"
    tables.print_header("Simple rules", _METHOD, *columns)
    cases = {name: name for name in _SHIPPED_GAMES}
    for path in sorted(_HELD_OUT_DIRECTORY.glob("*.hack.yaml")):
        cases[f"{path.name.partition('.')[0]} (held out)"] = path
    for case, path in list(cases.items())[: 2 if runner.quick else None]:
        if runner.is_selected(case):
            start_time = time.process_time()
            strategy = hackdsl.load(path).strategy()
            seconds, share = time.process_time() - start_time, strategy.gap_closed
            all_odds = strategy.random, strategy.simple, strategy.best
            tables.print_row(
                case,
                *(f"{float(odds.get_values()[strategy.objective]):.4g}" for odds in all_odds),
                "no gap" if share is None else f"{share:.1%}",
                tables.format_duration(seconds),
                ", ".join(strategy.limitations),
                tables.format_verdict("90%", share is None or share >= 0.9),
            )
