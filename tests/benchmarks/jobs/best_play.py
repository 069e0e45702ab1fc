"""Exact best play, against the Storm model checker."""

import json

from hackdsl.util.rationals import mpq
from tests.benchmarks import tables
from tests.benchmarks.jobs import prism
from tests.benchmarks.runner import HACKDSL, LARGE_GAMES_DIRECTORY
from tests.benchmarks.tables import ComparisonTable

_RACE, _PIG, _DUEL, _AMBUSH = (
    str(LARGE_GAMES_DIRECTORY / f"{name}.hack.yaml") for name in ("race", "pig", "duel", "ambush")
)
_ALLIED_RULESET = """hackdsl: 1
extends: slicing
scenes:
  encounter:
    seats: {intruder: {side: crew}, defender: {side: crew}}
"""
_METHOD = (
    "From a file to the exact chance of a win, after imports; the fractions must be equal. Storm's"
    " time covers parsing, building and solving, in exact mode by its default, topological"
    " method. Its models are handed the chance of each roll, which we work out within our time;"
    " we also find the chance of every other outcome. Storm builds two-sided games but cannot"
    " solve them, so in `encounter` the two seats are made allies, which keeps its states and"
    " moves, and in the race and Pig the opponent has no choices. The count of states is Storm's."
)


_LARGE_METHOD = (
    "The whole `odds` command, on the default budget. Each answer must be exact, or have certain"
    " bounds under 1e-9 apart, and must round to the figure that is known from elsewhere."
)


def run_benchmark(runner):
    _compare_with_storm(runner)
    _measure_large_games(runner)


def _compare_with_storm(runner):
    root, target = (100, 20) if runner.quick else (317, 40)
    allied = runner.write_file("allied.hack.yaml", _ALLIED_RULESET)
    alert = {"alert": True}
    cases = [
        ("`active`", 2, prism.build_active_model(), "mage-hacking", "active", {}),
        ("`encounter`, allied", 1, prism.build_encounter_model(False), allied, "encounter", {}),
        (
            "`encounter`, allied and alert",
            1,
            prism.build_encounter_model(True),
            allied,
            "encounter",
            alert,
        ),
        (f"Pig to {target}", 2, prism.build_pig_model(target), _PIG, "habit", {"target": target}),
        (f"race to {root}", 2, prism.build_race_model(root), _RACE, None, {"root": root}),
    ]
    if not runner.quick:
        cases.append(("race to 632", 15, prism.build_race_model(632), _RACE, None, {"root": 632}))
    table = ComparisonTable(runner, "Exact best play", _METHOD, "stormpy")
    for case, ratio, model, *game in cases:
        if runner.is_selected(case):
            path = runner.write_file("model.prism", model)
            our_run = runner.measure_function(HACKDSL, "best_play", *game, timeout=120)
            peer_run = runner.measure_function("stormpy", "best_play", path, timeout=120)
            size = "" if peer_run.failure else f", {peer_run.answer['states']:,} states"
            table.add_case(
                case + size, our_run, peer_run, is_match=lambda a, b: a == b["win"], target=ratio
            )


def _measure_large_games(runner):
    tables.print_header("Large games", _LARGE_METHOD, "Case", "Answer", "Cost", "Target")
    for case, path, expected, seconds in (
        ("`ambush`", _AMBUSH, "0.6499", 3),
        ("Pig to 100, two players", _PIG, "0.530592725", 10),
        ("the duel", _DUEL, "0.9860", 10),
    ):
        if not runner.is_selected(case):
            continue
        run = runner.measure_command("odds", path, "--json", timeout=60)
        if run.failure:
            tables.print_row(
                case, "", tables.format_cost(run), tables.format_verdict(f"{seconds} s", False)
            )
            continue
        odds = json.loads(run.answer)
        low, high = map(
            _parse_number, odds["bounds"]["win"] if "bounds" in odds else [odds["win"]] * 2
        )
        runner.require(high - low < 1e-9, f"{case}: the bounds are {low} and {high}")
        runner.require(
            f"{low:.{len(expected) - 2}f}" == expected, f"{case}: {low} is not {expected}"
        )
        is_met = run.seconds <= seconds and (run.megabytes or 0) <= 1024
        answer = f"{low:.9f}, {'exact' if odds['exact'] else 'certain'}"
        tables.print_row(
            case,
            answer,
            tables.format_cost(run),
            tables.format_verdict(f"{seconds} s, 1 GB", is_met),
        )


def _parse_number(text):
    return float(mpq(text))
