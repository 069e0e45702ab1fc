"""Seats that hackdsl plays."""

from collections import Counter

import pytest

import hackdsl
from hackdsl import limits

NIM = """
hackdsl: 1
seats: [ann, bo]
vars: {pile: 10, mover: {start: ann, options: [ann, bo]}}
states:
  turn:
    seat: mover
    actions:
      take:
        args: {count: {range: "1..min(3, pile)"}}
        set: {pile: pile - count}
    go: next
  next:
    cases:
      empty: {when: pile == 0, go: ann_wins if mover == ann else bo_wins}
      more: {set: {mover: bo if mover == ann else ann}}
    go: turn
outcomes: {ann_wins: {win: true}, bo_wins: {}}
tactics:
  greedy: {take: count}
  last_only: {take: 1 if count == pile else none}
"""
BOXES = """
hackdsl: 1
vars: {prize: {start: 1d3, secret: true}}
states:
  pick:
    actions:
      open:
        args: {box: {range: 1..3}}
        go: won if reveal(box == prize) else lost
outcomes: {won: {win: true}, lost: {}}
"""
PENNIES = """
hackdsl: 1
seats: [ann, bo]
vars: {shown: {each: "who in [ann, bo]", start: 0}, rounds: 0}
states:
  choose:
    for: me in [ann, bo]
    together: true
    seat: me
    actions:
      show: {args: {side: {range: 1..2}}, set: {"shown[me]": side}}
    go: compare
  compare:
    set: {rounds: rounds + 1}
    go: choose if rounds < 2 else same if shown[ann] == shown[bo] else unlike
outcomes: {same: {win: true}, unlike: {}}
"""
SUMS = """
hackdsl: 1
states:
  work:
    actions:
      make:
        args: {result: {formula: "[2, 3, 7]"}}
        go: hit if result == 17 else missed
outcomes: {hit: {win: true}, missed: {}}
tactics: {large: {make: result}}
"""


def get_moves(game, seat):
    events = game.events("gm")
    return [event["move"] for event in events if event["event"] == "move" and event["seat"] == seat]


def test_the_best_bot_leaves_a_multiple_of_four():
    game = hackdsl.loads(NIM).start(bots={"ann": "best"})
    for text in ("take 1", "take 3"):
        assert game.view("bo")["vars"]["pile"]["value"] % 4 == 0
        game.move(text, "bo")
    assert (game.outcome, get_moves(game, "ann")) == ("ann_wins", ["take 2", "take 3", "take 1"])


def test_a_bot_follows_tactics_and_falls_back_to_best_play():
    game = hackdsl.loads(NIM).start(bots={"Ann": "last_only", "bo": "Greedy"})
    assert game.bots == {"ann": "last_only", "bo": "greedy"}
    assert get_moves(game, "bo") == ["take 3", "take 3"]
    assert get_moves(game, "ann") == ["take 2", "take 1", "take 1"]


def test_a_random_bot_is_uniform_and_deterministic_for_a_seed():
    ruleset = hackdsl.loads(NIM)

    def get_first_move(seed):
        return get_moves(ruleset.start(bots={"ann": "random"}, seed=seed), "ann")[0]

    counts = Counter(map(get_first_move, range(150)))
    assert len(counts) == 3 and min(counts.values()) > 30
    assert list(map(get_first_move, range(9))) == list(map(get_first_move, range(9)))


def test_undo_goes_back_to_the_persons_last_move():
    game = hackdsl.loads(NIM).start(bots={"ann": "random"}, seed=1)
    before = game.view("bo")
    game.move("take 1")
    after = game.view("bo")
    game.undo()
    assert game.view("bo") == before
    with pytest.raises(hackdsl.MoveError, match="no move to take back"):
        game.undo()
    game.move("take 1")
    assert game.view("bo") == after


def test_bots_survive_files_and_records(tmp_path):
    game = hackdsl.loads(NIM).start()
    copy = hackdsl.restore(game.save())
    game.save_to(path := tmp_path / "nim.json")
    game.set_bot("ann", "best")
    game.save_to(path)
    for record in game.records():
        copy.replay(record)
    for other in (copy, hackdsl.open_game(path)):
        assert (other.bots, other.turn) == ({"ann": "best"}, 1)
        other.move("take 2")
        assert get_moves(other, "ann") == ["take 2", "take 2"]
    game.set_bot("ann", None)
    game.move("take 2")
    assert hackdsl.restore(game.save()).bots == {} and game.to_move == "ann"


def test_a_bot_moves_after_a_ruling():
    game = hackdsl.loads(NIM).start(bots={"bo": "best"})
    game.set("mover", "bo")
    assert get_moves(game, "bo") == ["take 2"]


def test_a_side_is_all_its_seats():
    allied = NIM.replace("seats: [ann, bo]", "seats: {ann: {side: crew}, bo: {side: crew}}")
    game = hackdsl.loads(allied).start(bots={"crew": "best"})
    assert (list(game.bots), game.outcome) == (["ann", "bo"], "ann_wins")


@pytest.mark.parametrize("kind", ["best", "random"])
@pytest.mark.parametrize("secret_source", ["faces", "settings", "typed"])
def test_a_bots_move_does_not_depend_on_a_secret(kind, secret_source):
    def get_chosen_moves(prize):
        text = BOXES.replace("1d3", str(prize)) if secret_source == "typed" else BOXES
        start_options = {"faces": {"faces": [prize]}, "settings": {"settings": {"prize": prize}}}
        ruleset = hackdsl.loads(text)
        game = ruleset.start(seed=4, **start_options.get(secret_source, {}))
        game.set_bot(game.seats[0], kind)
        return tuple(get_moves(game, game.seats[0]))

    assert len({get_chosen_moves(prize) for prize in (1, 2, 3)}) == 1


@pytest.mark.parametrize("bot", ["ann", "bo"])
def test_a_bot_that_chooses_together_cannot_see_the_other_choice(bot):
    human_seat, bot_moves = "bo" if bot == "ann" else "ann", set()
    for side in (1, 2):
        game = hackdsl.loads(PENNIES).start(seed=2)
        game.move(f"show {side}", human_seat)
        game.set_bot(bot, "best")
        assert game.view(human_seat)["waiting"] == [human_seat]
        bot_moves.add(get_moves(game, bot)[0])
    assert len(bot_moves) == 1


@pytest.mark.parametrize(("kind", "value"), [("best", 17), ("large", 42)])
def test_bots_write_formulas(kind, value):
    game = hackdsl.loads(SUMS).start()
    game.set_bot(game.seats[0], kind)
    assert [event["value"] for event in game.events("gm") if "value" in event] == [value]


@pytest.mark.parametrize("arg", ['{formula: "[2, 3, 7]"}', "{some_of: 1..40, count: 3..30}"])
def test_a_random_bot_fills_in_open_moves(arg):
    ruleset = hackdsl.loads(f"""
        hackdsl: 1
        seats: [ann]
        states: {{work: {{actions: {{make: {{args: {{it: {arg}}}, go: done}}}}}}}}
        outcomes: {{done: {{}}}}
    """)
    games = [ruleset.start(bots={"ann": "random"}, seed=seed) for seed in range(8)]
    assert len({get_moves(game, "ann")[0] for game in games}) > 4


@pytest.mark.parametrize("step", ["{go: wait}", "{set: {n: 1 / n}, go: done}"])
def test_a_bot_that_makes_no_progress_releases_its_seat(step, monkeypatch):
    monkeypatch.setattr(limits, "BOT_MOVES", limits.Limit(20, "moves"))
    game = hackdsl.loads(f"""
        hackdsl: 1
        seats: [ann]
        vars: {{n: 0}}
        states: {{wait: {{actions: {{act: {step}}}}}}}
        outcomes: {{done: {{}}}}
    """).start(bots={"ann": "random"})
    assert (game.bots, game.to_move) == ({}, "ann")


@pytest.mark.parametrize(
    ("bots", "message"),
    [({"cy": "best"}, "no seat or side"), ({"bo": "bets"}, "no kind"), ({"gm": "best"}, "the GM")],
)
def test_a_wrong_seat_or_kind_is_refused(bots, message):
    with pytest.raises(hackdsl.InputError, match=message):
        hackdsl.loads(NIM).start(bots=bots)
