"""Steps of a state machine: simulated in bulk, and one at a time with events."""

from math import sqrt
from pathlib import Path

from tests.benchmarks.peers import BenchmarkError
from tests.benchmarks.runner import HACKDSL
from tests.benchmarks.tables import ComparisonTable

PATROL = str(Path(__file__).with_name("patrol.hack.yaml"))


def _is_same_win_rate(our_result, peer_result):
    game_count = our_result["games"]
    pooled_rate = (our_result["wins"] + peer_result["wins"]) / (2 * game_count)
    return abs(our_result["wins"] - peer_result["wins"]) < 5 * sqrt(
        2 * game_count * pooled_rate * (1 - pooled_rate)
    )


def run_simulation_benchmark(runner):
    move_count, game_count = 50, 1_000 if runner.quick else 6_000
    method = (
        "Time for one random move with a die and a guarded "
        f"transition, over {game_count:,} games of"
        f" {move_count} moves on one core. Our time includes loading "
        "the ruleset. xstate is warmed up,"
        " and has the better of an actor and its pure `transition`. The shares won must agree."
    )
    table = ComparisonTable(runner, "Simulated steps", method, "xstate")
    our_run = runner.measure_function(HACKDSL, "simulate", PATROL, move_count, game_count)
    styles = [
        runner.measure_function("xstate", "simulate", style, move_count, game_count)
        for style in ("actor", "pure")
    ]
    peer_run = min(styles, key=lambda run: (bool(run.failure), run.seconds))
    table.add_case(
        "patrol",
        our_run,
        peer_run,
        is_match=_is_same_win_rate,
        target=20,
        operation_count=move_count * game_count,
    )


def run_interactive_benchmark(runner):
    move_count = 1_000 if runner.quick else 5_000
    method = (
        "Time to make one move and read its events, over a game "
        f"of {move_count:,} moves. We roll the"
        " dice, and sismic is handed the same faces. Every message and the ending must agree."
    )
    table = ComparisonTable(runner, "One interactive step", method, "sismic")
    our_run = runner.measure_function(HACKDSL, "interact", PATROL, move_count)
    if our_run.failure:
        raise BenchmarkError("there is no game for sismic to repeat")
    peer_run = runner.measure_function(
        "sismic", "interact", our_run.answer["script"], our_run.answer["faces"]
    )
    table.add_case(
        "patrol",
        our_run,
        peer_run,
        is_match=lambda a, b: a == a | b,
        target=5,
        operation_count=move_count,
    )
