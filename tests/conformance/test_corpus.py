"""Run a corpus of small rulesets, each of which declares its expected result.

A new case is a new `*.hack.yaml` file in a subdirectory. Take its expected values from the docs, a
calculation or the literature, never from hackdsl.

A valid case declares its results in its `examples`. In an invalid case, each offending line must
end with `# error: CODE`, or with `# error: CODE in FILE:LINE` if the error is reported in a file
that it extends. Exactly the marked errors must be reported. Warnings are ignored.

Comments inside an example add assertions, which are checked after its moves:

    # SEAT sees: TEXT                in that seat's view or events; `onlooker` is no seat
    # SEAT never sees: TEXT          nor in its `why` output
    # SEAT cannot tell from: NAME    its observations equal those in the example NAME
    # legal moves: NAME, NAME        of the seat to move
    # best move: MOVE                the hint's first choice
    # hint: MOVE wins PROBABILITY
    # goal: OUTCOME has PROBABILITY  when best play maximises that outcome
    # inexact: PROBABILITY           the odds are inexact, and bound this win probability
"""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import hackdsl

CORPUS_DIRECTORY = Path(__file__).parent
CASES = sorted(CORPUS_DIRECTORY.rglob("*.hack.yaml"))
ERROR_PATTERN = re.compile(r"# error: ([a-z-]+)(?: in (\S+):(\d+))?")
EXAMPLE_PATTERN = re.compile(r"  (\w[^:]*):")
ASSERTION_PATTERN = re.compile(
    r"    # (?:(\w+) (?=sees|never sees|cannot tell from))?([a-z ]+): (.+)"
)
SMALL_BUDGET = 200_000


def format_case_id(path):
    return path.relative_to(CORPUS_DIRECTORY).as_posix().removesuffix(".hack.yaml")


def read_lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def load_examples(path):
    return YAML(typ="safe", pure=True).load(path).get("examples", {})


def parse_expected_errors(path):
    return sorted(
        (file or path.name, int(line or number), code)
        for number, text in enumerate(read_lines(path), 1)
        for code, file, line in ERROR_PATTERN.findall(text)
    )


def parse_assertions(path):
    lines, example = read_lines(path), None
    for line in lines[lines.index("examples:") :] if "examples:" in lines else []:
        if heading := EXAMPLE_PATTERN.match(line):
            example = heading[1]
        elif assertion := ASSERTION_PATTERN.fullmatch(line):
            yield pytest.param(
                path, example, *assertion.groups(), id=f"{format_case_id(path)}: {line.strip()}"
            )


def play_example(path, name):
    example = load_examples(path)[name]
    game = hackdsl.load(path).start(
        example.get("scene"),
        example.get("set"),
        seed=0,
        faces=example.get("faces"),
        after=play_example(path, example["after"]) if "after" in example else None,
    )
    for move in example.get("moves", []):
        game.move(move)
    return game


def contains_text(data, text):
    return re.search(rf"(?<!\w){re.escape(text)}(?!\w)", json.dumps(data, ensure_ascii=False))


def collect_observations(game, seat):
    return [game.view(seat), game.events(seat), game.why(seat), game.why(seat, detail=True)]


@pytest.mark.parametrize("path", CASES, ids=format_case_id)
def test_case(path):
    expected = parse_expected_errors(path)
    assert expected or load_examples(path), "this case states no result"
    errors = [diagnostic for diagnostic in hackdsl.validate(path) if diagnostic.severity == "error"]
    reported = sorted(
        (Path(error.span.source.name).name, error.span.line, error.code) for error in errors
    )
    assert reported == expected, "\n\n".join(map(str, errors))


@pytest.mark.parametrize(
    ("path", "example", "seat", "kind", "text"),
    [assertion for path in CASES for assertion in parse_assertions(path)],
)
def test_assertion(path, example, seat, kind, text):
    game, seat = play_example(path, example), None if seat == "onlooker" else seat
    settings = load_examples(path)[example].get("set")
    match kind:
        case "sees":
            assert contains_text([game.view(seat), game.events(seat)], text)
        case "never sees":
            assert not contains_text(collect_observations(game, seat), text)
        case "cannot tell from":
            assert collect_observations(game, seat) == collect_observations(
                play_example(path, text), seat
            )
        case "legal moves":
            assert [move["name"] for move in game.view(game.to_move)["moves"]] == text.split(", ")
        case "best move":
            assert next(hint.move for hint in game.hint() if hint.best) == text
        case "hint":
            move, probability = text.split(" wins ")
            assert {hint.move: hint.win for hint in game.hint()}[move] == Fraction(probability)
        case "goal":
            outcome, probability = text.split(" has ")
            assert game.ruleset.odds(game.scene, settings, goal=[outcome]).win == Fraction(
                probability
            )
        case "inexact":
            odds = game.ruleset.odds(game.scene, settings, budget=SMALL_BUDGET)
            low, high = odds.bounds["win"]
            assert odds.method and not odds.exact
            assert low <= Fraction(text) <= high
        case _:
            pytest.fail(f"unknown assertion kind {kind!r}")
