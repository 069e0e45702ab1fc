"""hackdsl's implementation of each job, through the public API.

The `release` job runs the last release's copy of this module, so the module path and the command
names must match that release.
"""

import pkgutil
from importlib import import_module
from pathlib import Path
from random import Random
from time import process_time

import hackdsl
from tests.benchmarks.sides.timing import (
    dispatch_command,
    encode_distribution,
    measure_time,
    summarise_sample,
)

_CORE_PACKAGES = (
    "dice",
    "syntax",
    "model",
    "ir",
    "check",
    "runtime",
    "engine",
    "solver",
    "rosters",
    "encounters",
    "storage",
    "analysis",
    "lint",
    "api",
)


def warm_up(*libraries):
    """Trigger hackdsl's lazy imports, and load its grammar and schema."""
    for library in libraries:
        import_module(library)
    for module in pkgutil.walk_packages(hackdsl.__path__, "hackdsl."):
        if module.name.split(".")[1] in _CORE_PACKAGES:
            import_module(module.name)
    hackdsl.loads("hackdsl: 1").expression("1d2 + 1").odds()


def measure_roll(text, roll_count):
    for _ in range(roll_count // 10):
        hackdsl.roll(text)
    with measure_time():
        totals = [hackdsl.roll(text).total for _ in range(roll_count)]
    return summarise_sample(totals)


def measure_batch(text, roll_count):
    warm_up("numpy.random")
    with measure_time():
        totals = hackdsl.rolls(text, roll_count)
    return {"count": len(totals), "mean": totals.mean(), "variance": totals.var()}


def measure_distribution(text, ruleset):
    warm_up("gmpy2")
    with measure_time():
        spread = hackdsl.loads(ruleset).expression(text).odds() if ruleset else hackdsl.odds(text)
        weights = spread.weights
    return encode_distribution(weights, spread.total)


def measure_checked_distribution(text, ruleset):
    warm_up("gmpy2")
    expression = hackdsl.loads(ruleset).expression(text) if ruleset else hackdsl.Expression(text)
    with measure_time():
        spread = expression.odds()
        weights = spread.weights
    return encode_distribution(weights, spread.total)


def measure_simulation(path, move_count, game_count):
    warm_up()
    with measure_time():
        tally = hackdsl.load(path).simulate(
            None, {"moves": move_count}, games=game_count, policy="random"
        )
    return {"games": tally.games, "wins": tally.wins}


def measure_interaction(path, move_count):
    """Play a random game, then time its replay. The result has the faces for the peer to use."""
    ruleset, rng, script = hackdsl.load(path), Random(1), []
    game = ruleset.start(None, {"moves": move_count}, seed=1)
    while not game.outcome:
        script.append(rng.choice(game.view("thief")["moves"])["name"])
        game.move(script[-1])
    game, events = ruleset.start(None, {"moves": move_count}, seed=1), []
    with measure_time():
        for move in script:
            game.move(move)
            events += game.events("thief", since=len(events))
    return {
        "messages": [event["text"] for event in events if event["event"] == "say"],
        "outcome": game.outcome,
        "script": script,
        "faces": [face for event in events if event["event"] == "roll" for face in event["faces"]],
    }


def measure_best_play(ruleset, scene, settings):
    warm_up("gmpy2", "numpy.random", "scipy.sparse.csgraph")
    with measure_time():
        odds = hackdsl.load(ruleset).odds(scene, settings, budget=10**10)
    return [hex(odds.win.numerator), hex(odds.win.denominator)] if odds.exact else None


def measure_bluffing(path):
    """Return the first seat's value, with payoffs of 1 and -1 if there is no score."""
    warm_up("highspy")
    with measure_time():
        odds = hackdsl.load(path).odds()
    return float(2 * odds.win - 1 if odds.score is None else odds.score) if odds.exact else None


def measure_statement(setup, source, namespace):
    """Execute `setup`, then time the execution of `source`."""
    warm_up("gmpy2", "numpy.random")
    namespace |= {"hackdsl": hackdsl}
    exec(setup, namespace)
    code = compile(source, "<work>", "exec")
    with measure_time():
        exec(code, namespace)


def measure_slowest_move(ruleset, game_count):
    """Find the slowest move in `game_count` random games, then replay and time it."""
    warm_up()
    rules, rng, slowest = hackdsl.load(ruleset), Random(1), (0,)
    for seed in range(game_count):
        game, script = rules.start(seed=seed, gm_plays=False), []
        while not game.outcome:
            script.append(_sample_move(game.view(game.to_move), rng))
            start_time = process_time()
            _move_and_observe(game, script[-1])
            slowest = max(slowest, (process_time() - start_time, seed, script.copy()))
    _, seed, (*before, last) = slowest
    game = hackdsl.load(ruleset).start(seed=seed, gm_plays=False)
    for move in before:
        _move_and_observe(game, move)
    with measure_time():
        _move_and_observe(game, last)


def _move_and_observe(game, move):
    seat = game.to_move
    game.move(move)
    return game.events(seat), game.view(seat)


def _sample_move(view, rng):
    move = rng.choice(view["moves"])
    return " ".join([move["name"], *(str(_sample_arg(arg, rng)) for arg in move["args"])])


def _sample_arg(arg, rng):
    if "formula" in arg:
        return "+".join(map(str, arg["formula"]))
    return rng.choice(arg["options"]) if "options" in arg else rng.randint(*arg["range"])


def measure_editor_request(path, request):
    """Time `request` on a running language server, with the caret at the end of the file."""
    from tests.lsp.editor import CARET, Editor

    editor, path = Editor(), Path(path)
    editor.hover(path.with_name("other.hack.yaml"), f"hackdsl: 1\nvars:\n  x: {CARET}1d2")
    text = path.read_text(encoding="utf-8").rstrip() + CARET
    with measure_time(in_this_process=False):
        if request == "diagnostics":
            editor.type(path, text)
            editor.wait_for_diagnostics(path)
        else:
            editor.complete(path, text)
    editor.quit()


if __name__ == "__main__":
    dispatch_command(
        {
            "roll": measure_roll,
            "batch": measure_batch,
            "distribution": measure_distribution,
            "checked_distribution": measure_checked_distribution,
            "simulate": measure_simulation,
            "interact": measure_interaction,
            "best_play": measure_best_play,
            "bluffing": measure_bluffing,
            "statement": measure_statement,
            "slowest_move": measure_slowest_move,
            "editing": measure_editor_request,
        }
    )
