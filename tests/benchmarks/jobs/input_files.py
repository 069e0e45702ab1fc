"""Write input files of any size. Each function returns the file's path."""

import json
from pathlib import Path
from random import Random

import hackdsl
from tests.benchmarks.runner import ROOT

_WORDS = "rusty silent hollow gilded drowned relay vault courier signal archive drone shrine"
_OUTCOMES = "outcomes:\n  through: {win: true}\n  caught: {}\n"


def _generate_phrase(rng):
    return " ".join(rng.choices(_WORDS.split(), k=4)).capitalize()


def write_table(runner, row_count):
    rng = Random(0)
    cells = "".join(
        f"      {2 * n + 1}-{2 * n + 2}: {_generate_phrase(rng)} {n}.\n" for n in range(row_count)
    )
    return runner.write_file(
        f"table{row_count}.hack.yaml",
        f"hackdsl: 1\ntables:\n  finds:\n    roll: 1d{2 * row_count}\n    rows:\n{cells}"
        "states:\n  door:\n    actions:\n      force:\n        say: You find {roll(finds)}\n"
        f"        go: through if 1d6 > 2 else caught\n{_OUTCOMES}",
    )


def write_state_machine(runner, state_count):
    names = [*(f"room{n}" for n in range(state_count)), "through", "through"]
    rooms = "".join(
        f"""  {names[n]}:
    say: Room {n}, with the alarm at {{alarm}}.
    actions:
      creep:
        set:
          alarm: alarm - 1
        go: {names[n + 1]} if 1d6 > {n % 3} else {names[n]}
      force:
        set:
          alarm: alarm + (1 if 1d20 <= {n % 4} else -1)
        cases:
          heard:
            when: alarm == 4
            go: caught
        go: {names[n + 2]}
"""
        for n in range(state_count)
    )
    head = "hackdsl: 1\nvars:\n  alarm: {start: 0, range: 0..4}\nstates:\n"
    return runner.write_file(f"machine{state_count}.hack.yaml", head + rooms + _OUTCOMES)


def write_variant_chain(runner, variant_count):
    vault = (ROOT / "tests" / "data" / "vault.hack.yaml").read_text(encoding="utf-8")
    path = runner.write_file("link0.hack.yaml", vault)
    for n in range(1, variant_count + 1):
        path = runner.write_file(
            f"link{n}.hack.yaml",
            f"""hackdsl: 1
extends: link{n - 1}.hack.yaml
inputs:
  knack{n}: {{default: {n % 4}, range: 0..5}}
tables:
  noise:
    rows:
      {1 + n % 6}: Sound {n}.
states:
  dial:
    actions:
      trick{n}:
        go: forced if 2d6 + knack{n} >= target(make) + {n % 3} else jammed
""",
        )
    return path


def write_long_game(runner, move_count):
    """Write a ruleset that ends after `move_count` + 1 `force` moves."""
    return runner.write_file(
        f"game{move_count}.hack.yaml",
        f"""hackdsl: 1
vars: {{turn: 0, loot: 0}}
states:
  door:
    actions:
      force:
        set:
          turn: turn + 1
          loot: loot + 2d6
        say: You have {{loot}}.
        go: door if turn <= {move_count} else through if 1d6 > 2 else caught
      leave:
        go: caught
{_OUTCOMES}""",
    )


def write_saved_game(ruleset, move_count):
    game = hackdsl.load(ruleset).start(seed=1)
    for _ in range(move_count):
        game.move("force")
    path = f"{ruleset}.json"
    Path(path).unlink(missing_ok=True)
    game.save_to(path)
    return path


def write_oracle_collection(runner, oracle_count):
    """Write Datasworn 0.1.0: d100 tables of 50 rows, ten per collection, most chained."""
    rng, collections = Random(0), {}

    def format_id(n):
        return f"oracle_rollable:book/part{n // 10}/oracle{n}"

    for n in range(oracle_count):
        rows = [
            {"roll": {"min": 2 * index + 1, "max": 2 * index + 2}, "text": _generate_phrase(rng)}
            for index in range(50)
        ]
        if n % 10 < 9 and n + 1 < oracle_count:
            rows[-1]["oracle_rolls"] = [{"oracle": format_id(n + 1), "auto": True}]
        collection = collections.setdefault(
            f"part{n // 10}", {"name": f"Part {n // 10}", "contents": {}}
        )
        oracle = {"_id": format_id(n), "name": f"Oracle {n}", "dice": "1d100", "rows": rows}
        collection["contents"][f"oracle{n}"] = oracle
    document = {"datasworn_version": "0.1.0", "title": "Book", "oracles": collections}
    return runner.write_file(f"book{oracle_count}.json", json.dumps(document, indent=1))
