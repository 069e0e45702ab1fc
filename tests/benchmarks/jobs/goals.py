"""hackdsl's absolute time and memory targets."""

import hackdsl
from tests.benchmarks import tables
from tests.benchmarks.jobs import input_files
from tests.benchmarks.runner import HACKDSL

_NINE_KEYS = {"proficiency": "master"}
_NINE_KEYS |= dict.fromkeys(("intel", "assistance", "tool", "linked"), "true")
_SYSTEMS = ("keys-and-locks", "crack-hack-smack", "mage-hacking", "slicing")

# Name, command arguments and target seconds.
_ODDS = (
    ("3 keys", "keys-and-locks", 1),
    ("4 keys", "keys-and-locks --set proficiency=expert", 4),
    ("5 keys", "keys-and-locks --set proficiency=master", 15),
    ("the hidden lock", "keys-and-locks --set hidden_lock=true", 6),
    ("`active`", "mage-hacking --scene active", 5),
    ("`encounter`", "slicing --scene encounter", 3),
)
_METHOD = (
    "A command is timed whole. `play` has no input, so it leaves at its first prompt. The other"
    " rows are calls of the API after its imports. Odds must be exact."
)


def run_benchmark(runner):
    tables.print_header("Goals", _METHOD, "Case", "hackdsl", "Goal")
    for case, measure, seconds, megabytes in _iter_goals(runner):
        if runner.is_selected(case):
            run = measure()
            is_within_memory = not (megabytes and run.megabytes) or run.megabytes < megabytes
            is_met = is_within_memory and not run.failure and run.seconds <= seconds
            goal = tables.format_duration(seconds) + (f", {megabytes:,} MB" if megabytes else "")
            tables.print_row(case, tables.format_cost(run), tables.format_verdict(goal, is_met))


def _iter_goals(runner):
    """Yield each case's name, measurement function, target seconds and target megabytes."""

    def make_command_measurement(*args):
        return lambda: runner.measure_command(*args)

    def make_call_measurement(setup, work):
        return lambda: runner.measure_function(HACKDSL, "statement", setup, work, {})

    def make_odds_goal(args, seconds):
        def measure():
            run = runner.measure_command(
                "odds", *args.split(), "--json", timeout=max(60, 1.2 * seconds)
            )
            runner.require(run.failure or '"exact": true' in run.answer, f"inexact: odds {args}")
            return run

        return measure, seconds, 1000

    yield "`roll 2d6`", make_command_measurement("roll", "2d6"), 0.15, 80
    for name in _SYSTEMS:
        yield f"`play {name}`", make_command_measurement("play", name), 0.4, 80
    for name in _SYSTEMS:
        case = f"the slowest move in 20 games of `{name}`"
        yield (
            case,
            lambda name=name: runner.measure_function(HACKDSL, "slowest_move", name, 20),
            0.01,
            None,
        )
    yield "resuming a save of 1,000 moves", lambda: _measure_resume(runner), 1, None
    for name in _SYSTEMS:
        work = f"hackdsl.validate({name!r}, examples=False)"
        yield (
            f"checking `{name}`, without its examples",
            make_call_measurement("", work),
            0.05,
            None,
        )

    for case, args, seconds in _ODDS:
        yield f"odds of {case}", *make_odds_goal(args, seconds)
    for name in (*_SYSTEMS[1:], "twist-tap-turn", "mage-machines"):
        for scene in hackdsl.load(name).scenes[: 2 if runner.quick else None]:
            if scene not in ("active", "encounter"):
                yield f"odds of `{name}` `{scene}`", *make_odds_goal(f"{name} --scene {scene}", 1)
    start = f"game = hackdsl.load('keys-and-locks').start(None, {_NINE_KEYS}, seed=1)"
    yield "a hint with 9 keys", make_call_measurement(start, "game.hint()"), 1, 1000
    if not runner.quick:
        settings = " ".join(f"--set {name}={value}" for name, value in _NINE_KEYS.items())
        yield "odds of 9 keys", *make_odds_goal(f"keys-and-locks {settings} --budget {10**10}", 150)


def _measure_resume(runner):
    ruleset = input_files.write_long_game(runner, 1_000)
    return runner.measure_command(
        "play", ruleset, "--save", input_files.write_saved_game(ruleset, 1_000)
    )
