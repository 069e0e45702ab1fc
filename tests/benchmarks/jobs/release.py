"""Compare this checkout with the last release, on work that both support."""

import compileall
import subprocess
from functools import partial
from shutil import unpack_archive

from tests.benchmarks import tables
from tests.benchmarks.jobs import input_files, machines, validating
from tests.benchmarks.jobs.distributions import RULESETS
from tests.benchmarks.runner import HACKDSL, ROOT

VERSION, _COMMIT = "2.0.0", "9770401"
_ROUNDS = 5
_NOISE_RATIO = 1.1
_SYSTEMS = ("keys-and-locks", "crack-hack-smack", "mage-hacking", "slicing")
_METHOD = (
    "Calls after the imports, on the same files. The two take turns, and each has its best of"
    f" {_ROUNDS} runs. The ratio is the release's time over ours, in bold if we are over"
    f" {_NOISE_RATIO - 1:.0%} slower."
)
_LOADED = "rules = hackdsl.load(FILE)"
_STARTED = f"{_LOADED}; game = rules.start(seed=1)"
_PLAYED = f"{_STARTED}; [game.move('force') for _ in range(10_000)]"
_NEW_FILE = "import os; NEW = FILE + str(os.getpid())"

# Each case is a setup statement and the statement to time.
_RULESET_CASES = ("", "hackdsl.load(FILE)"), ("", "hackdsl.validate(FILE, examples=False)")
_GAME_CASES = (
    *_RULESET_CASES,
    (_LOADED, "rules.odds()"),
    (_LOADED, "rules.simulate(games=1000, seed=1)"),
    (_STARTED, "game.hint()"),
)
_LONG_GAME_CASES = (
    (_STARTED, "for _ in range(10_000): game.move('force')"),
    (f"{_PLAYED}; data = game.save()", "hackdsl.restore(data)"),
    (f"{_PLAYED}; {_NEW_FILE}", "game.save_to(NEW)"),
    (
        f"{_PLAYED}; {_NEW_FILE}; game.save_to(NEW)",
        "for _ in range(100): game.undo(); game.save_to(NEW)",
    ),
    (_PLAYED, "game.events('player')"),
    (_PLAYED, "for _ in range(1000): game.view('player')"),
    (_PLAYED, "for _ in range(1000): game.undo()"),
    (_PLAYED, "game.why('player')"),
)


def run_benchmark(runner):
    directory = extract_release(runner.directory / VERSION)
    tables.print_header(f"Beside {VERSION}", _METHOD, "Case", "hackdsl", VERSION, "Ratio")
    for case, *call in _iter_cases(runner, directory):
        if runner.is_selected(case):
            measure = partial(runner.measure_function, HACKDSL, *call, single_run=True)
            round_count = 1 if runner.quick else _ROUNDS
            rounds = [(measure(), measure(root=directory)) for _ in range(round_count)]
            runs = [min(side, key=lambda run: run.seconds) for side in zip(*rounds, strict=True)]
            tables.print_row(case, *map(tables.format_cost, runs), _format_ratio(*runs))


def extract_release(directory):
    """Unpack the release. It also needs `pip install threadpoolctl ruamel.yaml.clib`."""
    archive = f"{directory}.tar"
    subprocess.run(["git", "archive", "-o", archive, _COMMIT], cwd=ROOT, check=True)
    unpack_archive(archive, directory)
    compileall.compile_dir(directory / "hackdsl", quiet=1)
    return directory


def _iter_cases(runner, release_directory):
    """Yield each case's name, then a command of `sides/ours.py` and its arguments."""

    def iter_statement_cases(title, path, cases):
        for setup, work in cases:
            yield f"{title}: `{work}`", "statement", setup, work, {"FILE": path}

    for text in "1d20+5", "4d6kh3":
        yield f"rolling `{text}` 10,000 times", "roll", text, 10_000
        yield f"a million of `{text}` in one call", "batch", text, 10**6
    for text in "4d6kh3", "count(30d10 >= 7)", "500d6", "20d20kh5", *RULESETS:
        yield f"the distribution of `{text}`", "distribution", text, RULESETS.get(text)
    yield "6,000 simulated games", "simulate", machines.PATROL, 50, 6_000
    yield "5,000 interactive moves", "interact", machines.PATROL, 5_000
    files = {"FILES": validating.write_hundred_files(runner)}
    yield "validating a hundred files", "statement", "", "[*map(hackdsl.validate, FILES)]", files
    for name in _SYSTEMS:
        copy = runner.write_file(f"{name}-copy.hack.yaml", _read_ruleset(release_directory, name))
        yield from iter_statement_cases(name, copy, _GAME_CASES)
    yield from iter_statement_cases(
        "a table of 5,000 rows", input_files.write_table(runner, 5_000), _GAME_CASES
    )
    for title, path, cases in (
        ("a machine of 500 states", input_files.write_state_machine(runner, 500), _GAME_CASES),
        ("a chain of 20 variants", input_files.write_variant_chain(runner, 20), _RULESET_CASES),
    ):
        yield from iter_statement_cases(title, path, cases)
        for request in "diagnostics", "completion":
            yield f"{title}: an editor's {request}", "editing", path, request
    yield from iter_statement_cases(
        "a game of 10,000 moves", input_files.write_long_game(runner, 10_000), _LONG_GAME_CASES
    )


def _read_ruleset(release_directory, name):
    return (release_directory / "rulesets" / f"{name}.hack.yaml").read_text(encoding="utf-8")


def _format_ratio(our_run, release_run):
    if our_run.failure or release_run.failure:
        return ""
    text = f"{tables.format_number(release_run.seconds / our_run.seconds)}x"
    return f"**{text}**" if our_run.seconds > _NOISE_RATIO * release_run.seconds else text
