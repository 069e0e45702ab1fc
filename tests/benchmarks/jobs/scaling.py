"""Every command and the API, on inputs of a typical size and of ten times that."""

from functools import partial
from pathlib import Path

import hackdsl
from tests.benchmarks import tables
from tests.benchmarks.jobs import input_files
from tests.benchmarks.runner import HACKDSL

_SCALE = 10
_MAX_GROWTH = 15
_METHOD = (
    "One run each. A command is timed whole, so its start-up hides some growth; a call is timed"
    f" after the imports. Growth over {_MAX_GROWTH}x, for {_SCALE} times the input, is in bold."
)
_LOADED = "rules = hackdsl.load(FILE)"

# Each case is a command line, or a setup statement and the statement to time.
_SMALL_CASES = (
    "--help", "list", "new -", "new - --extends keys-and-locks", "schema", "roll 4d6kh3+2",
    "odds 4d6kh3+2", "show keys-and-locks", "compare crack-hack-smack twist-tap-turn",
    "odds mage-hacking --scene roll --vary pool=1..10 --vary difficulty=3..10",
    "odds slicing --vary rounds=1..4", "simulate slicing --games 10000",
    "simulate slicing --games 100000 --policy random", "validate crack-hack-smack --deep",
    "export mage-hacking --to html",
    ("", "hackdsl.roll('4d6kh3+2')"),
    ("", "hackdsl.load('mage-hacking')"),
    ("rules = hackdsl.load('mage-hacking')", "rules.start()"),
    ("rules = hackdsl.load('mage-hacking')", "rules.describe()"),
    ("game = hackdsl.load('slicing').start()", "game.hint()"),
)  # fmt: skip
_RULESET_CASES = (
    "validate FILE", "show FILE", "show FILE --merged", "export FILE --to json",
    "export FILE --to markdown", "export FILE --to html",
    ("", "hackdsl.load(FILE)"),
    ("", "hackdsl.validate(FILE)"),
    (_LOADED, "rules.merged()"),
    "lsp: diagnostics", "lsp: completion",
)  # fmt: skip
_GAME_CASES = (
    "play FILE", "odds FILE", "simulate FILE --games 1000", "compare FILE FILE",
    "validate FILE --deep", "export FILE --to mermaid",
    (_LOADED, "rules.start().move('force')"),
    (_LOADED, "rules.odds()"),
    (f"{_LOADED}; game = rules.start()", "game.hint()"),
)  # fmt: skip
_TABLE_CASES = (
    "roll roll(TABLE) --in FILE", "odds roll(TABLE) --in FILE", "export FILE --to foundry",
    "export FILE --to csv --table TABLE",
)  # fmt: skip
_IMPORT_CASES = ("import CSV", "import MARKDOWN", "import FOUNDRY")
_RESUMED = "game = hackdsl.open_game(SAVE)"
_LONG_GAME_CASES = (
    "play FILE < MOVES", "play FILE --json < MOVES", "play FILE --save NEW < MOVES",
    "play FILE --save SAVE",
    ("game = hackdsl.load(FILE).start()", "for _ in range(SIZE): game.move('force')"),
    ("", _RESUMED),
    (_RESUMED, "game.save_to(NEW)"),
    (_RESUMED, "game.undo()"),
    (_RESUMED, "game.events('player')"),
    (_RESUMED, "game.why('player')"),
    (_RESUMED, "game.hint()"),
)  # fmt: skip


def _prepare_table(runner, size):
    substitutions = {"FILE": input_files.write_table(runner, size), "TABLE": "finds"}
    for kind, suffix in ("csv", "csv"), ("markdown", "md"), ("foundry", "json"):
        exported = runner.measure_command(
            "export", substitutions["FILE"], "--to", kind, single_run=True
        )
        substitutions[kind.upper()] = runner.write_file(
            f"table{size}.{suffix}", exported.answer or ""
        )
    return substitutions


def _prepare_oracles(runner, size):
    source_path = input_files.write_oracle_collection(runner, size)
    path = runner.write_file(
        f"book{size}.hack.yaml",
        runner.measure_command("import", source_path, single_run=True).answer or "",
    )
    first_table = next(iter(hackdsl.load(path).describe()["tables"]))
    return {"BOOK": source_path, "FILE": path, "TABLE": first_table}


def _prepare_game(runner, size):
    path = input_files.write_long_game(runner, size)
    return {
        "FILE": path,
        "SAVE": input_files.write_saved_game(path, size),
        "NEW": f"{path}.new",
        "SIZE": size,
    }


def _prepare_file(write, runner, size):
    return {"FILE": write(runner, size)}


_INPUTS = (
    (
        "A table",
        "rows",
        5_000,
        _prepare_table,
        _RULESET_CASES + _GAME_CASES + _TABLE_CASES + _IMPORT_CASES,
    ),
    (
        "A machine",
        "states",
        500,
        partial(_prepare_file, input_files.write_state_machine),
        _RULESET_CASES + _GAME_CASES,
    ),
    (
        "A chain",
        "variants",
        20,
        partial(_prepare_file, input_files.write_variant_chain),
        _RULESET_CASES + _GAME_CASES,
    ),
    ("A game", "moves", 10_000, _prepare_game, _LONG_GAME_CASES),
    (
        "An oracle book",
        "tables",
        300,
        _prepare_oracles,
        ("import BOOK", *_RULESET_CASES, *_TABLE_CASES),
    ),
)


def run_benchmark(runner):
    if cases := _select_cases(runner, "Small inputs", _SMALL_CASES):
        tables.print_header("Small inputs", "One run each.", "Case", "hackdsl")
        for case in cases:
            tables.print_row(
                _format_label(case), tables.format_cost(_measure_case(runner, case, {}))
            )
    for title, unit, size, prepare, all_cases in _INPUTS:
        if cases := _select_cases(runner, title, all_cases):
            sizes = size // _SCALE, size
            inputs = [prepare(runner, input_size) for input_size in sizes]
            tables.print_header(
                title,
                _METHOD,
                "Case",
                *(f"{input_size:,} {unit}" for input_size in sizes),
                "Growth",
            )
            for case in cases:
                runs = [_measure_case(runner, case, substitutions) for substitutions in inputs]
                tables.print_row(
                    _format_label(case), *map(tables.format_cost, runs), _format_growth(*runs)
                )


def _select_cases(runner, title, cases):
    """Return the selected `cases`. A quick run has only the API calls and the imports."""
    return [
        case
        for case in cases
        if runner.is_selected(f"{title}: {_format_label(case)}")
        and not (runner.quick and isinstance(case, str) and not case.startswith("import"))
    ]


def _format_label(case):
    return f"`{case}`" if isinstance(case, str) else f"`{case[1]}`"


def _measure_case(runner, case, substitutions):
    if "NEW" in substitutions:
        Path(substitutions["NEW"]).unlink(missing_ok=True)
    if not isinstance(case, str):
        return runner.measure_function(HACKDSL, "statement", *case, substitutions, single_run=True)
    if case.startswith("lsp: "):
        return runner.measure_function(
            HACKDSL, "editing", substitutions["FILE"], case.removeprefix("lsp: "), single_run=True
        )
    command, _, has_moves = case.partition(" < ")
    words = command.replace("TABLE", substitutions.get("TABLE", "")).split()
    stdin = "force\n" * substitutions["SIZE"] if has_moves else ""
    return runner.measure_command(
        *(substitutions.get(word, word) for word in words), stdin=stdin, single_run=True
    )


def _format_growth(small_run, large_run):
    if small_run.failure or large_run.failure:
        return ""
    growth = large_run.seconds / small_run.seconds
    return f"**{growth:.1f}x**" if growth > _MAX_GROWTH else f"{growth:.1f}x"
