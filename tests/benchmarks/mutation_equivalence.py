"""Test two rulesets for equivalence by playing them, independently of `validate`."""

from fractions import Fraction
from random import Random

import hackdsl

GAME_COUNT = 400
MAX_MOVES = 60


def is_equivalent(original, mutant):
    """Return whether seeded, chained games at varied settings give every seat the same trace."""
    if list(original.scenes) != list(mutant.scenes):
        return False
    return all(
        _record_trace(original, original, seed) == _record_trace(original, mutant, seed)
        for seed in range(GAME_COUNT)
    )


def _record_trace(original, ruleset, seed):
    random, trace, game = Random(seed), [], None
    for _ in range(2):
        scene = random.choice(list(original.scenes))
        settings = _sample_settings(original.describe(scene)["inputs"], random)
        try:
            game = ruleset.start(scene, settings, seed=seed, after=game)
            _play_randomly(game, random, trace)
        except hackdsl.HackdslError as error:
            return [*trace, error.code]
        trace += [game.events(seat) for seat in (*game.seats, "gm")]
        if not game.outcome:
            break
    return trace


def _sample_settings(inputs, random):
    override_probability, settings = random.choice((0, 0.2, 0.5)), {}
    for input_spec in inputs:
        if random.random() >= override_probability:
            continue
        if "options" in input_spec:
            settings[input_spec["name"]] = random.choice(input_spec["options"])
        elif "range" in input_spec:
            low, high = map(Fraction, input_spec["range"])
            step = Fraction(input_spec.get("step") or 1)
            settings[input_spec["name"]] = str(low + step * random.randint(0, (high - low) // step))
        elif isinstance(input_spec["default"], bool):
            settings[input_spec["name"]] = not input_spec["default"]
    return settings


def _play_randomly(game, random, trace):
    for _ in range(MAX_MOVES):
        if game.outcome:
            return
        view = game.view(game.to_move)
        trace.append(view["moves"])
        # A bias towards the first moves gives long games; a uniform choice would soon quit.
        moves = view["moves"]
        move = random.choice(
            moves[: random.randint(1, len(moves))] if random.random() < 0.7 else moves
        )
        try:
            game.move(" ".join([move["name"], *(_sample_arg(arg, random) for arg in move["args"])]))
        except hackdsl.MoveError as error:
            trace.append(error.message)


def _sample_arg(arg, random):
    if "some_of" in arg:
        return ", ".join(random.sample(arg["some_of"], random.randint(*arg["count"]))) or "none"
    if "range" in arg:
        return str(random.randint(*arg["range"]))
    if "formula" not in arg:
        return str(random.choice(arg["options"]))
    first, *others = random.sample(arg["formula"], random.randint(1, len(arg["formula"])))
    return str(first) + "".join(random.choice("++-*/") + str(operand) for operand in others)
