"""Games of the size that tables really play, beside the last release."""

import json
from fractions import Fraction
from functools import partial

from tests.benchmarks import tables
from tests.benchmarks.jobs.release import VERSION, extract_release
from tests.benchmarks.runner import HACKDSL, LARGE_GAMES_DIRECTORY, ROOT

_PARTY, _FOES = (str(LARGE_GAMES_DIRECTORY / f"{name}.csv") for name in ("party", "foes"))
_SKIRMISH = "skirmish", "--with", _PARTY, "--with", _FOES
_METHOD = (
    "Whole commands, on the default budget. A rate is the extra games of a long run over a run of a"
    " tenth as many, per extra second, on one core. `--quick` leaves out the release."
)
_BOT_SETUP = (
    "settings = hackdsl.read_settings(PARTY) | hackdsl.read_settings(FOES);"
    "rules = hackdsl.load('skirmish')"
)
_BOT_MOVE = (
    "rules.start(None, settings, seed=1, gm_plays=False,"
    " bots=dict.fromkeys(['Brann', 'Wren', 'Osk', 'Mira'], 'best'))"
)


def _get_path(name):
    return str(LARGE_GAMES_DIRECTORY / f"{name}.hack.yaml")


def _write_armies(runner, size):
    rows = "".join(f"@{index},{8 + index % 5},13,{index % 4},4,1d6+2\n" for index in range(size))
    header = "name,health,armour,speed,aim,damage\n"
    paths = [
        runner.write_file(f"{size}/{side}.csv", header + rows.replace("@", side))
        for side in ("party", "foes")
    ]
    return "skirmish", "--with", paths[0], "--with", paths[1]


def run_benchmark(runner):
    roots = [ROOT] if runner.quick else [ROOT, extract_release(runner.directory / VERSION)]
    tables.print_header("Real games", _METHOD, "Case", *["hackdsl", VERSION][: len(roots)])
    conquest = _get_path("conquest"), "--set", "A=400", "--set", "D=450"
    goblins = _get_path("goblin-ambush")
    cases = {
        "simulating `skirmish`": partial(
            _measure_rate, [*_SKIRMISH, "--policy", "random"], (1_000_000, 20_000)
        ),
        "simulating `goblin-ambush`": partial(
            _measure_rate, [goblins, "--tactics", "table", "--policy", "random"], (100_000, 1_000)
        ),
        "odds of `skirmish`": partial(_measure_odds, _SKIRMISH, None),
        "odds of `goblin-ambush`": partial(_measure_odds, [goblins], None),
        "odds of `farm`": partial(_measure_odds, [_get_path("farm")], "0.5792993893"),
        "odds of `long-pig`": partial(_measure_odds, [_get_path("long-pig")], "0.4702801068"),
        "odds of `conquest`": partial(_measure_odds, conquest, "0.6887"),
        "odds of `thirteen-boxes`": partial(_measure_odds, [_get_path("thirteen-boxes")], None),
        "odds of 30 against 30": partial(_measure_odds, _write_armies(runner, 30), None),
        "odds of 200 against 200": partial(_measure_odds, _write_armies(runner, 200), None),
        "a fight played by bots": _measure_bots,
    }
    for case, measure in cases.items():
        if runner.is_selected(case):
            tables.print_row(case, *[measure(runner, root) for root in roots])


def _measure_rate(args, game_counts, runner, root):
    game_count = game_counts[root != ROOT]
    long_run, short_run = (
        runner.measure_command(
            "simulate", *args, "--games", count, "--workers", 1, "--seed", 1, timeout=300, root=root
        )
        for count in (game_count, game_count // 10)
    )
    rate = 0.9 * game_count / (long_run.seconds - short_run.seconds)
    return f"{tables.format_number(rate)} games a second"


def _measure_odds(args, expected, runner, root):
    run = runner.measure_command("odds", *args, "--json", timeout=120, root=root)
    if run.failure:
        return tables.format_cost(run)
    odds = json.loads(run.answer)
    name = "score" if "score" in odds else "win"
    value = float(Fraction(odds[name]))
    text = f"{value:.1f}" if name == "score" else f"{value:.2%}"
    if "intervals" in odds:
        low, high = map(float, odds["intervals"][name])
        text += f" ± {(high - low) / 2 * (1 if name == 'score' else 100):.2f}"
    if expected and root == ROOT:
        low, high = (float(end) for end in odds.get("bounds", {}).get("win", [value] * 2))
        is_right = high - low < 1e-9 and f"{value:.{len(expected) - 2}f}" == expected
        runner.require(is_right, f"{args[0]}: {low} to {high} is not {expected}")
    return f"{text} in {tables.format_cost(run)}"


def _measure_bots(runner, root):
    names = {"PARTY": _PARTY, "FOES": _FOES}
    run = runner.measure_function(
        HACKDSL, "statement", _BOT_SETUP, _BOT_MOVE, names, timeout=120, root=root
    )
    return tables.format_cost(run)
