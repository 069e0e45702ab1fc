"""Properties of every game, checked on generated and shipped rulesets."""

import json
from contextlib import suppress
from random import Random

import pytest

import hackdsl
from tests.engine.support import LARGE_RULESETS, PLAYABLE, choose_random_move
from tests.solver import ruleset_generator


def get_views_and_events(game):
    return [(game.view(seat), game.events(seat)) for seat in [*game.seats, None]]


def assert_restore_is_transparent(ruleset, scene, seed, restore_interval=1):
    """Compare two games in lockstep, restoring one from a save every `restore_interval` moves."""
    rng = Random(seed)
    reference, restored = (ruleset.start(scene, seed=seed) for _ in range(2))
    for move_number in range(1, 26):
        if move_number % restore_interval == 0:
            restored = hackdsl.restore(json.loads(json.dumps(restored.save())))
            assert get_views_and_events(restored) == get_views_and_events(reference)
            for seat in reference.seats:
                assert restored.why(seat) == reference.why(seat)
        if reference.outcome:
            return
        move = choose_random_move(reference, rng)
        with suppress(hackdsl.MoveError):
            reference.move(move)
            restored.move(move)


@pytest.mark.parametrize("seed", range(40))
def test_saving_changes_nothing_in_generated_games(seed):
    assert_restore_is_transparent(
        hackdsl.loads(ruleset_generator.generate_ruleset_text(seed)), None, seed
    )


@pytest.mark.parametrize(("name", "scene"), PLAYABLE)
def test_saving_changes_nothing_in_shipped_games(name, scene):
    assert_restore_is_transparent(hackdsl.load(name), scene, 1, 12 if name in LARGE_RULESETS else 1)


@pytest.mark.parametrize("seed", range(20))
def test_a_move_repeated_after_undo_draws_the_same_dice(seed):
    game, rng = (
        hackdsl.loads(ruleset_generator.generate_ruleset_text(seed)).start(seed=seed),
        Random(seed),
    )
    while not game.outcome:
        before, move, event_count = (
            game.view("gm"),
            choose_random_move(game, rng),
            len(game.events("gm")),
        )
        game.move(move)
        first = game.events("gm", event_count)
        game.undo()
        assert game.view("gm") == before
        game.move(move)
        # The undo of a move that left only hidden events is hidden too.
        is_hidden = all("to" in event for event in first)
        undo = {"event": "undo"} | ({"to": first[0]["to"]} if is_hidden else {})
        assert game.events("gm", event_count) == [*first, undo, *first]


@pytest.mark.parametrize("seed", range(40))
def test_a_secret_that_no_rule_reveals_changes_no_view(seed):
    rules = json.loads(ruleset_generator.generate_ruleset_text(seed))
    rules["vars"]["diary"] = {"start": "1d6", "secret": True}
    for state in rules["states"].values():
        for action in state["actions"].values():
            action["let"] = {"entry": "diary * 2 + 1d4", **action.get("let", {})}
            action["set"]["diary"] = "entry"
    ruleset, rng = hackdsl.loads(json.dumps(rules)), Random(seed)
    games = [ruleset.start(settings={"diary": diary}, seed=seed) for diary in (1, 5)]
    while not games[0].outcome:
        move = choose_random_move(games[0], rng)
        observations = []
        for game in games:
            hints = [] if game.to_move == "gm" else game.hint()
            game.move(move)
            observations.append([hints, game.view("ann"), game.events("ann"), game.why("ann")])
        assert observations[0] == observations[1]
        assert games[0].view("gm") != games[1].view("gm")
