"""A game with `dice="ask"` stops at each roll, and continues with faces or a total."""

import json
import pickle
from contextlib import suppress
from itertools import product
from random import Random

import pytest

import hackdsl

RULES = """
hackdsl: 1
seats: [ada, bo]
dice: {spark: [blank, hit, hit+heat]}
vars:
  total: 0
  code: {start: 0, secret: true}
  penalty: {start: 2, secret: true}
states:
  play:
    actions:
      add: {title: Lift, set: {total: 2d6 + 3}}
      stored: {let: {pool: 3d6}, set: {total: pool + 1}}
      hits: {set: {total: count(3d6 >= 5)}}
      burst: {set: {total: 1d6! + 0}}
      best: {set: {total: 4d6kh3}}
      sparks: {set: {total: "2d[spark].hit"}}
      hide: {set: {code: 1d6}, say: Done.}
      sneak: {cases: {past: {when: 1d20 + 4 - penalty > 10, say: Past.}}}
      whisper: {to: ada, say: "{1d8}"}
      slip: {cases: {fall: {when: 1d6 == 1, refuse: You slip.}}}
      others: {for: who in seats, say: "{1d4}"}
"""


@pytest.fixture(scope="module")
def rules():
    return hackdsl.loads(RULES)


@pytest.fixture
def game(rules):
    return rules.start(dice="ask", seed=1)


def get_request(game, seat="gm"):
    return game.view(seat).get("roll_request")


def get_total(game):
    return game.view("gm")["vars"]["total"]["value"]


def restore(game):
    return hackdsl.restore(json.loads(json.dumps(game.save())))


def test_each_creature_rolls_its_own_initiative_attack_and_damage():
    game, requests = hackdsl.load("skirmish").start(dice="ask"), []
    for answer in (17, 5, 10, "attack Ogre", 11, 8, "attack Ilsa", 5):
        if isinstance(answer, str):
            game.move(answer)
            continue
        request = get_request(game := restore(game), game.to_move)
        requests.append([request[key] for key in ("seat", "for", "title", "dice")])
        game.submit_roll(total=answer)
    assert requests == [
        ["Ilsa", "Ilsa", "Initiative", "1d20+1"],
        ["Tomas", "Tomas", "Initiative", "1d20+3"],
        ["gm", "Ogre", "Initiative", "1d20"],
        ["Ilsa", "Ilsa", "attack", "1d20+5"],
        ["Ilsa", "Ilsa", "damage", "1d6+2"],
        ["gm", "Ogre", "attack", "1d20+4"],
    ]
    assert game.view(None)["vars"]["health"]["value"] == {"Ilsa": 9, "Tomas": 7, "Ogre": 10}
    assert (game.to_move, game.turn) == ("Tomas", 2)


@pytest.mark.parametrize(
    ("move", "dice", "accepts_total"),
    [
        ("add", "2d6+3", True),
        ("stored", "3d6", True),
        ("hits", "3d6", False),
        ("sparks", "2d[spark]", False),
        ("sneak", "1d20+4", True),
    ],
)
def test_a_request_has_known_modifiers_and_accepts_a_total_if_only_the_sum_is_read(
    game, move, dice, accepts_total
):
    game.move(move)
    request = get_request(game, "ada")
    assert (request["dice"], request["accepts_total"]) == (dice, accepts_total)
    assert get_request(game, "bo") is None
    assert (game.view("bo")["to_move"], game.view("ada")["moves"]) == ("ada", [])


def test_a_total_shows_no_invented_faces(game):
    game.move("add")
    game.submit_roll(total=10)
    for instance in (game, restore(game)):
        assert get_total(instance) == 10
        assert (instance.events("bo")[-1]["faces"], instance.events("bo")[-1]["total"]) == ([], 7)
        assert "4" not in str(instance.why("gm", detail=True) + instance.why("gm"))


@pytest.mark.parametrize(
    ("move", "answer"),
    [
        ("add", {"total": 4}),
        ("add", {"total": 16}),
        ("add", {"total": "many"}),
        ("add", {"faces": [1]}),
        ("add", {"faces": [1, 2, 3]}),
        ("add", {"faces": [1, 7]}),
        ("add", {"faces": [1, 2], "total": 6}),
        ("hits", {"total": 12}),
        ("burst", {"total": 6}),
    ],
)
def test_an_invalid_answer_leaves_the_request_pending(game, move, answer):
    game.move(move)
    saved = game.save()
    with pytest.raises(hackdsl.InputError):
        game.submit_roll(**answer)
    assert game.save() == saved
    game.submit_roll()
    assert get_request(game) is None


def test_exactly_the_possible_totals_are_accepted(game):
    possible = {sum(sorted(faces)[1:]) for faces in product(range(1, 7), repeat=4)}
    for total in range(21):
        game.move("best")
        if total in possible:
            game.submit_roll(total=total)
            assert get_total(game) == total
        else:
            with pytest.raises(hackdsl.InputError, match="cannot total"):
                game.submit_roll(total=total)
            game.undo()


def test_an_exploding_die_asks_again_or_takes_its_total(game):
    game.move("burst")
    game.submit_roll([6])
    game = restore(game)
    assert get_request(game)["rolled"] == [6]
    game.submit_roll("6, 2")
    assert get_total(game) == 14
    game.move("burst")
    game.submit_roll(total=21)
    assert get_total(game) == 21


def test_only_the_gm_learns_of_a_hidden_roll(game):
    game.move("hide")
    for seat in ("ada", "bo", None):
        assert (get_request(game, seat), game.view(seat)["to_move"]) == (None, None)
    with pytest.raises(hackdsl.MoveError, match="no roll is waiting"):
        game.submit_roll([4], seat="ada")
    game.submit_roll([4], seat="gm")
    assert game.view("gm")["vars"]["code"]["value"] == 4
    game.move("whisper")
    assert (get_request(game, "ada")["hidden"], game.view("bo")["to_move"]) == (True, None)


def test_a_refusal_after_the_roll_reverts_the_move(game):
    game.move("slip")
    with pytest.raises(hackdsl.MoveError, match="You slip"):
        game.submit_roll([1])
    assert [event["event"] for event in game.events("bo")] == ["move", "undo"]
    assert restore(game).view("ada") == game.view("ada")
    assert game.view("ada")["moves"]


def test_a_pending_roll_blocks_moves_rulings_and_hints_but_not_undo(game):
    game.move("add")
    for attempt in (lambda: game.move("add"), lambda: game.set("total", 1), game.hint):
        with pytest.raises(hackdsl.MoveError, match="waiting for dice"):
            attempt()
    game.undo()
    assert get_request(game) is None


def test_each_seat_chooses_whether_it_is_asked(rules):
    game = rules.start()
    game.use_dice("ask", "bo")
    game.move("others")
    game = pickle.loads(pickle.dumps(game))
    assert get_request(game)["seat"] == "bo"
    game.use_dice(None, "bo")
    assert (get_request(game), game.asked_seats) == (None, [])


def test_bots_and_an_absent_gm_are_not_asked():
    game = hackdsl.load("skirmish").start(dice="ask", bots={"Ilsa": "random"}, gm_plays=False)
    while game.outcome is None:
        assert game.to_move == "Tomas"
        game.submit_roll() if get_request(game) else game.move("attack Ogre")


@pytest.mark.parametrize("seed", range(4))
def test_rolling_each_request_gives_the_game_that_never_asked(seed):
    ruleset, rng = hackdsl.load("slicing"), Random(seed)
    plain, asking = (ruleset.start("encounter", seed=seed, dice=dice) for dice in (None, "ask"))
    for _ in range(12):
        while get_request(asking):
            asking.submit_roll()
        assert asking.view("gm") == plain.view("gm")
        if moves := plain.view("gm", legal_moves=True)["legal_moves"]:
            asking.move(plain.move(rng.choice(moves)))
    while get_request(asking):
        asking.submit_roll()
    assert asking.events("gm") == plain.events("gm") == restore(asking).events("gm")


@pytest.mark.parametrize(
    "dice",
    ["3dF", "2d20kl1", "2d6ro<3", "2d6rr<3", "2d4!", "1d6!p", "3d6min3", "3d[odd]", "5d4dl2"],
)
def test_the_accepted_totals_are_those_of_the_exact_distribution(dice):
    ruleset = hackdsl.loads(
        "hackdsl: 1\ndice: {odd: [-2, 0, 5, 9]}\nvars: {total: 0}\n"
        f"states: {{play: {{actions: {{add: {{set: {{total: '{dice}'}}}}}}}}}}"
    )
    game, accepted = ruleset.start(dice="ask"), set()
    for total in range(-7, 28):
        if not game.roll_request:
            game.move("add")
        with suppress(hackdsl.InputError):
            game.submit_roll(total=total)
            accepted.add(get_total(game))
    assert accepted == {total for total in ruleset.expression(dice).odds().outcomes if total < 28}
