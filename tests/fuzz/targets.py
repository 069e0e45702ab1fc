"""The fuzz target and the seed corpus for each kind of input."""

import json
import re
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import hackdsl

CORPUS_DIRECTORY = Path(__file__).parents[1] / "conformance"
BUDGET = 20_000


def assert_serialisable(*values):
    """Check that `values` can be encoded for a terminal, and as JSON for `--json`."""
    for value in values:
        str(value).encode()
        json.dumps(value.to_json() if hasattr(value, "to_json") else value, allow_nan=False)


@contextmanager
def suppress_user_errors():
    try:
        yield
    except hackdsl.HackdslError as error:
        assert_serialisable(error)


def sample_move(game, random):
    move = random.choice(game.view("gm")["moves"])
    words = [move["name"]]
    for arg in move["args"]:
        choices = (arg.get(kind) for kind in ("options", "range", "some_of", "formula"))
        words.append(random.choice(next(filter(None, choices), [0])))
    return " ".join(map(str, words))


def play_randomly(game, move_count):
    random = Random(1)
    for _ in range(move_count):
        with suppress_user_errors():
            if not game.outcome:
                game.move(sample_move(game, random))
    return game


def check_views(game):
    for seat in (*game.seats, None):
        assert_serialisable(game.view(seat), game.events(seat), game.why(seat))


def fuzz_ruleset(text):
    diagnostics = hackdsl.validate_text(text, examples=False)
    assert_serialisable(*diagnostics)
    if any(diagnostic.severity == "error" for diagnostic in diagnostics):
        return
    rules = hackdsl.loads(text)
    assert_serialisable(rules.describe(), rules.merged())
    with suppress_user_errors():
        check_views(play_randomly(rules.start(seed=1), 4))
    assert_serialisable(rules.odds(budget=BUDGET))


def fuzz_expression(text):
    expression = (
        hackdsl.load("slicing").expression(text) if "d[" in text else hackdsl.Expression(text)
    )
    with suppress_user_errors():
        assert_serialisable(expression.roll(seed=1, show_dice=True))
    with suppress_user_errors():
        expression.rolls(3, seed=1)
    assert_serialisable(expression.odds(budget=BUDGET))


@cache
def _load_formula_ruleset():
    action = "{args: {x: {formula: 'sort(0..9) + [1/2, -3, 0, 1, 2]'}}, say: '{x}', go: done}"
    states = f"states: {{ask: {{actions: {{write: {action}}}}}}}"
    return hackdsl.loads(f"hackdsl: 1\n{states}\noutcomes: {{done: {{}}}}")


def fuzz_formula(text):
    game = _load_formula_ruleset().start(seed=1)
    game.move(text)
    check_views(game)


@cache
def _list_playable_scenes():
    """Return (ruleset, scene) for each shipped or corpus scene that reaches a choice."""
    scenes = []
    for path in [*hackdsl.shipped().values(), *sorted(CORPUS_DIRECTORY.rglob("*.hack.yaml"))]:
        with suppress_user_errors():
            rules = hackdsl.load(path)
            scenes += [
                (rules, scene) for scene in rules.scenes if not rules.start(scene, seed=1).outcome
            ]
    return scenes


def fuzz_move(text):
    """The first line of `text` selects the scene, and each other line is a move."""
    first_line, *moves = text.split("\n")
    rules, scene = _list_playable_scenes()[
        int(re.match("[0-9]{0,4}", first_line)[0] or 0) % len(_list_playable_scenes())
    ]
    game = rules.start(scene, seed=1)
    for move_text in moves[:8]:
        with suppress_user_errors():
            game.move(move_text)
    check_views(game)


def fuzz_save(text):
    with _create_temporary_file("game.json", text) as path:
        game = hackdsl.open_game(path)
    check_views(game)
    with suppress_user_errors():
        assert_serialisable(*game.hint(budget=BUDGET))
    assert_serialisable(play_randomly(game, 1).save())


def fuzz_imports(text):
    from hackdsl.convert import import_tables

    with _create_temporary_file("tables.txt", text) as path:
        converted = import_tables(path)
    assert_serialisable(converted.text, *converted.notes)


@contextmanager
def _create_temporary_file(name, text):
    with TemporaryDirectory() as directory:
        path = Path(directory, name)
        path.write_bytes(text.encode())
        yield path


def build_ruleset_seeds():
    paths = [*hackdsl.shipped().values(), *sorted(CORPUS_DIRECTORY.rglob("*.hack.yaml"))]
    texts = (path.read_text("utf-8").partition("\nexamples:")[0] for path in paths)
    return [re.sub(r"(?m)^ *#.*\n", "", text) for text in texts if len(text) < 5000]


def build_expression_seeds():
    values = re.findall(r"(?m)^ +\w+: \"?(.*?)\"?$", "\n".join(build_ruleset_seeds()))
    valid_expressions = set()
    for value in values:
        with suppress_user_errors():
            hackdsl.Expression(value)
            valid_expressions.add(value)
    return [*sorted(valid_expressions), "2d[ability] + 1d[difficulty]"]


def build_formula_seeds():
    return ["6*5+7+1", "5÷(7-6-1)", "write (1 + 2) x 3", "½ − 0.5"]


def _iter_played_games():
    return (
        play_randomly(rules.start(scene, seed=1), 3) for rules, scene in _list_playable_scenes()
    )


def build_move_seeds():
    logs = (game.save()["encounters"][-1]["log"] for game in _iter_played_games())
    return [
        "\n".join([str(index), *(entry["move"] for entry in log if "move" in entry)])
        for index, log in enumerate(logs)
    ]


def build_save_seeds():
    saves = []
    for game in _iter_played_games():
        saves.append(game.save())
        with suppress_user_errors():
            game.undo()
            game.use_dice(lambda request: request.faces[0])
            game.go(game.places[0])
            for name, var in game.view("gm")["vars"].items():
                game.set(name, var["text"])
            saves.append(play_randomly(game, 1).save())
            saves.append(game.ruleset.start(seed=2, after=play_randomly(game, 9)).save())
    return [text for text in map(json.dumps, saves) if len(text) < 5000]


def build_imports_seeds():
    from hackdsl.convert import export

    texts = [json.dumps(_DATASWORN), "## Loot\n\n1. Gold\n2. Roll on [Loot](#loot)\n"]
    for text in build_ruleset_seeds():
        for format in ("markdown", "csv", "foundry") if "\ntables:" in text else ():
            with suppress_user_errors():
                texts.append(export(hackdsl.loads(text), format, odds=False).text)
    return [text for text in texts if len(text) < 8000]


_ROWS = [
    {"min": 1, "max": 3, "text": "A [door](id:mine/oracles/all/room)", "text2": "Shut"},
    {"roll": {"min": 4, "max": 6}, "text": "Twice", "oracle_rolls": [{"number_of_rolls": 2}]},
]
_ROOM = {"_id": "mine/oracles/all/room", "name": "Room", "dice": "1d6", "rows": _ROWS}
_DATASWORN = {
    "_id": "mine",
    "type": "ruleset",
    "datasworn_version": "0.1.0",
    "oracles": {"all": {"name": "All", "contents": {"room": _ROOM}}},
}
