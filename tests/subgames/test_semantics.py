"""The behaviour of `play`: moves, seats, inputs, carried values, rulings and secrets."""

from fractions import Fraction
from pathlib import Path

import pytest

import hackdsl

DOOR = Path(__file__).parents[1] / "data" / "door.hack.yaml"
FILES = {
    "counter": """
hackdsl: 1
title: Counter
inputs: {goal: {default: 3, range: 1..5}}
vars:
  count: {start: 0, range: 0..goal}
  total: {start: 0, carry: true}
lists:
  note: {items: {plain: Plain., fancy: Fancy.}}
states:
  counting:
    actions:
      add: {set: {count: count + 1, total: total + 1}, pick: note}
      stop: {go: stopped}
outcomes:
  reached: {once: count == goal, win: true}
  stopped: {}
""",
    "fight": """
hackdsl: 1
tables:
  party: {ask: Who?, gives: number, rows: {Ann: 5, Bo: 4}}
  foes: {ask: What?, gives: number, carry: false, rows: {Rat: 2}}
seats: {heroes: {each: party}}
effects:
  blessed: {each: holder in party + foes, carry: true}
vars:
  health:
    each: who in party + foes
    start: party(who) if who in party else foes(who)
    carry: true
states:
  round:
    for: me in party + foes
    seat: me if me in party else gm
    actions:
      bleed:
        set:
          health[me]: health[me] - 1
          blessed[me]: blessed[me] + 1
    go: over
outcomes: {over: {win: true}}
""",
    "rats.yaml": "party: {Cy: 9, Di: 8}\nfoes: {Rat: 3}",
    "peek": """
hackdsl: 1
seats: [red, blue]
vars: {actor: red}
steps:
  look: {to: actor, let: {card: 1d6}}
states:
  turn:
    set: {actor: blue if actor == red else red}
    go: draw
  draw:
    do: look
    seat: actor
    actions:
      toss: {to: actor, say: "It was a {card}."}
    go: turn
outcomes: {never: {}}
""",
    "oracle": """
hackdsl: 1
inputs: {depth: {default: 1, range: 1..6}}
vars:
  noise: depth
  rolled: {start: 1d6, secret: true, carry: depth}
states:
  listen: {say: "Depth {depth}.", actions: {leave: {go: gone}}}
outcomes: {gone: {}}
""",
}


def load_host(text):
    return hackdsl.loads(f"hackdsl: 1\n{text}\noutcomes: {{done: {{win: true}}}}", others=FILES)


def get_values(game, seat="gm"):
    return {name: var["value"] for name, var in game.view(seat)["vars"].items()}


def list_move_names(game):
    return [move["name"] for move in game.view(game.to_move)["moves"]]


def list_texts(game, seat):
    return [event["text"] for event in game.events(seat) if event["event"] == "say"]


def make_moves(game, *moves):
    for move in moves:
        game.move(move)
    return game


CREW = """
seats: [ann, bo]
subgames: {job: counter}
vars: {level: 2}
states:
  turn:
    for: me in seats
    seat: me
    actions:
      work:
        args: {n: 0..2}
        play: {subgame: job, seats: {player: me}, set: {goal: level}, moves: n}
        say: "{me} is back at {job.count}."
      finish: {play: job}
      raise: {set: {level: level + 2}}
      look: {say: "{job.count}, {job.outcome}"}
      quit: {go: done}
"""


def test_moves_counts_only_the_players_and_resumes_for_another_seat():
    game = make_moves(load_host(CREW).start(), "look", "work 1")
    assert list_texts(game, "ann") == ["none, none"]
    assert (game.to_move, list_move_names(game)) == ("bo", ["add", "stop"])
    assert make_moves(game, "add").to_move == "gm"
    assert list_texts(make_moves(game, "plain"), "ann")[-1] == "bo is back at 1."
    assert make_moves(game, "work 0").to_move == "bo"
    assert make_moves(game, "raise", "work 2").to_move == "ann"
    # The goal is still 2, as `set` was read at the start.
    make_moves(game, "add", "plain")
    assert list_texts(game, "ann")[-2:] == ["Counter ends: reached.", "ann is back at 2."]


def test_a_restart_carries_values_and_reads_its_inputs_again():
    game = make_moves(load_host(CREW).start(gm_plays=False), "work 2", "add", "add", "raise")
    assert get_values(game)["job.outcome"] == "reached"
    make_moves(game, "work 1", "add")
    assert game.view("ann")["vars"]["job.count"]["range"] == [0, 4]
    assert get_values(game) == {"level": 4, "job.count": 1, "job.total": 3, "job.outcome": None}
    # A call without `moves` resumes it, for the first seat, and returns to its own step.
    assert make_moves(game, "finish").to_move == "ann"
    make_moves(game, "add", "add", "add")
    assert list_texts(game, "ann")[-1] == "Counter ends: reached."


def test_a_computed_input_outside_its_range_fails_the_move():
    game = make_moves(load_host(CREW).start(), "raise", "raise")
    with pytest.raises(hackdsl.PlayError, match=r"'job.goal' \(counter:4\) must be a whole number"):
        game.move("work 1")


def test_rulings_and_undo_work_inside_a_subgame():
    game = load_host(CREW).start()
    assert "job.stopped" not in game.places
    make_moves(game, "finish").set("job.count", 3)
    assert (game.to_move, get_values(game)["job.outcome"]) == ("bo", "reached")
    game.undo()
    game.go("job.stopped")
    restored = hackdsl.restore(game.save())
    assert (restored.to_move, get_values(restored)["job.outcome"]) == ("bo", "stopped")


def test_the_hosts_once_is_tested_only_after_the_subgame_returns():
    text = """
hackdsl: 1
subgames: {job: counter}
states: {work: {play: job, go: work}}
outcomes: {busy: {once: job.count != none and job.count >= 1}}
"""
    game = make_moves(hackdsl.loads(text, others=FILES).start(gm_plays=False), "add")
    game.set("job.total", 7)
    assert game.outcome is None
    assert make_moves(game, "stop").outcome == "busy"


DAY = """
tables:
  party: {ask: Who?, gives: number, rows: {Cy: 9, Di: 8}}
seats: {heroes: {each: party}}
subgames:
  first: {ruleset: fight, %s}
  second: {ruleset: fight, after: first}
states:
  day: {play: first, cases: {next: {play: second}}, go: done}
"""


@pytest.mark.parametrize("settings", ["with: rats.yaml", "set: {party: party, foes.Rat: 3}"])
def test_after_carries_the_party_and_not_the_foes(settings):
    game = make_moves(load_host(DAY % settings).start(gm_plays=False), "bleed", "bleed")
    values = get_values(hackdsl.restore(game.save()))
    assert values["first.health"] == {"Cy": 8, "Di": 7, "Rat": 2}
    assert values["second.health"] == {"Cy": 8, "Di": 7, "Rat": 2}  # The default Rat, unharmed.
    assert values["second.blessed"] == {"Cy": 1, "Di": 1, "Rat": 0}
    shown = [name for name, var in game.view("Cy")["vars"].items() if var.get("show", True)]
    assert shown == ["first.outcome", "second.health", "second.blessed", "second.outcome"]


def test_a_transient_roster_does_not_carry_between_encounters():
    fight = hackdsl.loads(FILES["fight"])
    first = make_moves(fight.start(None, {"foes.Rat": 9}, gm_plays=False), "bleed", "bleed")
    assert get_values(fight.start(after=first))["health"] == {"Ann": 4, "Bo": 3, "Rat": 2}


def test_settings_reach_a_subgame_and_its_successors():
    day = load_host(DAY % "set: {party: party}")
    settings = {"party": {"Eve": 6}, "second.foes.Rat": 7}
    odds = day.odds(None, settings, of="sum(second.health)")
    assert odds.of.outcomes == {(6 - 2) + (7 - 1): 1}


def test_starting_before_the_predecessor_has_ended_is_an_error():
    text = DAY.replace("play: first, ", "") % "set: {party: party}"
    with pytest.raises(hackdsl.HackdslError, match="'second' starts before 'first' has ended"):
        load_host(text).start()


def test_a_secret_carried_into_an_input_stays_secret():
    host = load_host("subgames: {well: oracle}\nstates: {visit: {play: well, go: visit}}")
    game = make_moves(host.start(faces=[5, 2]), "leave")
    assert "Depth 5." in list_texts(game, "gm")
    assert "5" not in str([game.view("player"), game.events("player"), game.why("player", True)])


@pytest.mark.parametrize(("player", "is_shown"), [("blue", True), ("me", False)])
def test_a_private_value_survives_a_suspension_only_for_its_own_seat(player, is_shown):
    host = load_host(f"""
seats: [red, blue]
subgames: {{cards: peek}}
states:
  table:
    for: me in seats
    play: {{subgame: cards, seats: {{blue: {player}}}, moves: 0 if me == red else 1}}
    go: done
""")
    game = make_moves(host.start(faces=[4]), "toss")
    assert ("It was a 4." in list_texts(game, "blue")) == is_shown


def test_each_seat_sees_its_own_entry_under_its_host_name():
    host = load_host("""
seats: [south, east, onlooker]
subgames: {cards: three-tricks}
states:
  table: {play: {subgame: cards, seats: {north: south, south: east}}, go: done}
""")
    hands = get_values(hackdsl.load("three-tricks").start(seed=1))["hand"]
    game = host.start(seed=1)
    assert get_values(game, "south")["cards.hand"] == {"south": hands["north"]}
    assert get_values(game, "east")["cards.hand"] == {"east": hands["south"]}
    assert "cards.hand" not in get_values(game, "onlooker")


def test_subgames_nest_and_may_be_scenes_of_the_same_file():
    text = """
hackdsl: 1
scenes:
  outer:
    subgames: {middle: {scene: middle}}
    vars: {calls: 0}
    states:
      call:
        play: {subgame: middle, moves: 1}
        set: {calls: calls + 1}
        go: call if middle.outcome == none else done
    outcomes: {done: {win: true, say: "{calls} calls, {middle.job.total} added."}}
  middle:
    subgames: {job: {ruleset: counter, set: {goal: 2}}}
    states:
      twice: {for: n in 1..2, play: job, go: over}
    outcomes: {over: {}}
"""
    game = hackdsl.loads(text, others=FILES).start(gm_plays=False)
    assert list_texts(make_moves(game, *["add"] * 4), "player")[-1] == "4 calls, 4 added."


def test_the_door_is_exact_and_keeps_its_hints_through_a_restart():
    door = hackdsl.load(DOOR)
    assert round(door.odds(exact=True).outcomes["inside"], 4) == Fraction("0.8911")
    game = make_moves(door.start(faces=["crack", "hack", "smack", *[1] * 6]), "hack", "try hack")
    hints = make_moves(game, "hack", "leave", "hack").hint()
    # `hack` was wrong, and a second error locks the terminal.
    assert {hint.move for hint in hints if hint.win == max(h.win for h in hints)} == {
        "try crack",
        "try smack",
    }
    assert all(hint.bounds is None for hint in hints)
