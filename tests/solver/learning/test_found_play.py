"""Found play, forced on games whose best play is known."""

from fractions import Fraction
from itertools import accumulate
from pathlib import Path
from random import Random
from statistics import fmean

import pytest

import hackdsl
from hackdsl.solver.learning.hints import compute_hints, compute_move_probabilities
from hackdsl.solver.learning.odds import build_odds
from hackdsl.solver.learning.program import Strategy
from hackdsl.solver.portfolio import force_methods
from hackdsl.solver.solution import Position
from tests.solver.learning.forcing import compute_learned_odds, create_search
from tests.solver.learning.games import optima

pytestmark = pytest.mark.slow

LARGE_GAMES_DIRECTORY = Path(__file__).parents[2] / "data" / "large-games"
SMALL_BUDGET = 1_000_000

# Each die may be kept or thrown again. Keeping 4, 5 or 6 gives a mean of 17/4 a die.
REROLL = """
hackdsl: 1
vars: {dice: sort(3d6)}
score: sum(dice)
states:
  again:
    actions:
      keep:
        args: {kept: {some_of: dice}}
        set: {dice: "sort(kept + sort((3 - len(kept))d6))"}
    go: scored
outcomes: {scored: {}}
"""
HORDE = """
hackdsl: 1
tables:
  foes: {gives: number, rows: {ROWS}}
vars:
  health: {each: foe in foes, start: 1d4}
  slain: 0
score: slain
states:
  fight:
    for: swing in 1..5
    actions:
      strike:
        args: {foe: {options: "[other for other in foes if health[other] > 0]"}}
        set:
          health[foe]: health[foe] - 1
          slain: slain + (1 if health[foe] == 0 else 0)
    go: over
outcomes: {over: {}}
""".replace("ROWS", ", ".join(f"foe{n}: {n}" for n in range(30)))
GUESS = """
hackdsl: 1
vars:
  coin: {start: 1d2, secret: true}
  CLUE
states:
  call:
    actions:
      guess:
        args: {side: {range: 1..2}}
        go: right if reveal(side == coin) else wrong
outcomes: {right: {win: true}, wrong: {}}
"""
# The two states offer the same moves, and only the secret says which is in play.
TWINS = """
hackdsl: 1
vars: {coin: {start: 1d2, secret: true}}
states:
  toss: {go: heads if reveal(coin == 1) else tails}
  heads: {actions: {left: {go: right_one}, right: {go: wrong_one}}}
  tails: {actions: {left: {go: wrong_one}, right: {go: right_one}}}
outcomes: {right_one: {win: true}, wrong_one: {}}
"""
HANDS = """
hackdsl: 1
seats: {ann: {side: crew}, bo: {side: crew}}
vars:
  card: {each: "who in [ann, bo]", secret: who, start: 1d2}
states:
  call:
    seat: bo
    actions:
      guess:
        args: {side: {range: 1..2}}
        go: right if reveal(side == card[WHOSE]) else wrong
outcomes: {right: {win: true}, wrong: {}}
"""
TOLD = GUESS.replace("CLUE", "").replace("  call:", "  tell:\n    say: TEXT\n    go: call\n  call:")
SIGNAL = HANDS.replace("WHOSE", "ann").replace(
    "  call:",
    """  signal:
    seat: ann
    actions:
      nod:
        args: {times: {range: 1..2}}
        AUDIENCE
    go: call
  call:""",
)
SIGNAL += 'tactics: {honest: {nod: "1 if times == card[ann] else 0"}}'
PENNIES = """
hackdsl: 1
seats: [ann, bo]
vars: {shown: {each: "who in [ann, bo]", start: 0}}
states:
  choose:
    for: me in [ann, bo]
    together: true
    seat: me
    actions:
      show: {args: {side: {range: 1..2}}, set: {"shown[me]": side}}
    go: same if shown[ann] == shown[bo] else unlike
outcomes: {same: {win: true}, unlike: {}}
"""
# Only one number in a hundred opens each lock, so play that is not told it finds nothing.
LOCKS = """
hackdsl: 1
vars: {opened: 0}
states:
  lock:
    actions:
      dial:
        args: {number: {range: 1..100}}
        set: {opened: opened + 1}
        go: shut if number != opened * 17 else lock if opened < 5 else inside if 1d4 > 1 else shut
outcomes: {inside: {win: true}, shut: {}}
tactics:
  lowest: {dial: -number}
  told: {dial: -abs(number - (opened + 1) * 17)}
"""
BET = """
hackdsl: 1
vars: {seen: 1d6}
score: seen
states:
  bet:
    actions:
      stand: {go: won if seen >= 4 else lost}
      swap: {set: {seen: 1d6}, go: won if seen >= 4 else lost}
outcomes: {won: {win: true}, lost: {}}
"""


@pytest.mark.parametrize(
    ("name", "scene"),
    [("chase", None), ("pick-list", None), (LARGE_GAMES_DIRECTORY / "ambush.hack.yaml", None)],
)
def test_it_comes_close_to_best_play(name, scene):
    ruleset = hackdsl.load(name)
    # The figure for the ambush is from a separate program, and solving it here would be slow.
    best = Fraction(6499, 10_000) if isinstance(name, Path) else ruleset.odds(scene).win
    answer = compute_learned_odds(ruleset, scene, budget=2 * SMALL_BUDGET)
    assert abs(answer.win - best) < 0.02
    low, high = answer.bounds["win"]
    assert low <= best <= high == 1 and not answer.exact


def test_it_chooses_some_of_a_list():
    answer = compute_learned_odds(hackdsl.loads(REROLL), budget=SMALL_BUDGET)
    assert answer.score == pytest.approx(3 * 17 / 4, abs=0.15)


def test_it_learns_a_threshold_on_the_difference_of_two_correlated_vars():
    ruleset = hackdsl.load(Path(optima.__file__).with_name("red-black.hack.yaml"))
    answer = compute_learned_odds(ruleset, budget=SMALL_BUDGET)
    assert answer.score == pytest.approx(optima.solve_red_black(max), abs=0.12)


def test_play_is_unchanged_when_freed_lists_are_reallocated():
    search = create_search(hackdsl.loads(REROLL.replace("d6", "d100")), work=100_000)
    program = search.environment.program
    program.activate_strategy(search.strategy)

    def play_seed(seed):
        program.heap.roll_back()
        return program.play_games(seed, range(100))

    expected = {seed: play_seed(seed) for seed in range(10)}
    assert {seed: play_seed(seed) for seed in reversed(range(10))} == expected


def test_it_finds_the_weakest_of_thirty_creatures():
    # At random it would slay about 1.3. Nine times in ten, five of the thirty have 1 health.
    assert compute_learned_odds(hackdsl.loads(HORDE), budget=2 * SMALL_BUDGET).score > 4.6


@pytest.mark.parametrize(
    ("text", "probability"),
    [
        (GUESS.replace("CLUE", ""), 1 / 2),
        (GUESS.replace("CLUE", "clue: reveal(coin)"), 1),
        (GUESS.replace("CLUE", "copy: {start: coin, secret: true}"), 1 / 2),
        (TOLD.replace("TEXT", '"It shows {reveal(coin)}."'), 1),
        (TOLD.replace("TEXT", '"It shows {reveal(coin * 0)}."'), 1 / 2),
        (TOLD.replace("TEXT", '"It shows {coin}."\n    to: gm'), 1 / 2),
        (SIGNAL.replace("AUDIENCE", ""), 1),
        (SIGNAL.replace("AUDIENCE", "to: ann"), 1 / 2),
        (TWINS, 1 / 2),
        (HANDS.replace("WHOSE", "bo"), 1),
        (HANDS.replace("WHOSE", "ann"), 1 / 2),
        (PENNIES, 1 / 2),
    ],
)
def test_it_uses_what_its_seat_sees_and_no_more(text, probability):
    assert compute_learned_odds(hackdsl.loads(text), budget=1).win == pytest.approx(
        probability, abs=0.04
    )


def test_a_hint_remembers_what_was_said():
    ruleset = hackdsl.loads(TOLD.replace("TEXT", '"It shows {reveal(coin)}."'))
    for coin in (1, 2):
        game = ruleset.start(faces=[coin])
        with force_methods("learned"):
            hints = game.hint(budget=1)
            bot_game = ruleset.start(faces=[coin], bots={game.seats[0]: "best"})
        assert {hint.move: hint.win for hint in hints if hint.best} == {f"guess {coin}": 1}
        assert bot_game.outcome == "right"


def test_it_does_not_learn_a_secret_that_the_gm_has_set():
    ruleset = hackdsl.loads(GUESS.replace("CLUE", ""))
    answers = [compute_learned_odds(ruleset, settings={"coin": coin}, budget=1) for coin in (1, 2)]
    assert sorted(odds.win for odds in answers) == [0, 1]
    assert all(odds.bounds["win"] == (0, 1) for odds in answers)


def test_both_sides_are_found():
    ruleset = hackdsl.load(LARGE_GAMES_DIRECTORY / "pig.hack.yaml")
    answer = compute_learned_odds(ruleset, "rivals", {"target": 12}, budget=SMALL_BUDGET)
    assert answer.win == pytest.approx(ruleset.odds("rivals", {"target": 12}).win, abs=0.02)
    assert "both sides" in answer.method and answer.bounds["win"] == (0, 1)


def test_it_is_never_worse_than_the_best_tactics():
    answer = compute_learned_odds(hackdsl.loads(LOCKS), budget=1)
    assert answer.win == pytest.approx(3 / 4, abs=0.03)


def test_a_game_that_is_cut_short_is_not_claimed_to_be_endless():
    ruleset = hackdsl.loads("""
        hackdsl: 1
        vars: {left: 150000}
        states: {wait: {set: {left: left - 1d1}, go: wait if left > 0 else over}}
        outcomes: {over: {win: true}}
    """)
    answer = compute_learned_odds(ruleset, budget=1)
    assert answer.bounds["win"][1] == 1 and "still going" in answer.method


def test_it_repeats_exactly_and_a_measure_does_not_change_the_play():
    ruleset = hackdsl.loads(BET)
    first, second = (compute_learned_odds(ruleset, budget=1, of="seen") for _ in range(2))
    assert first.to_json() == second.to_json()
    assert first.of.mean == pytest.approx(first.score) == pytest.approx(17 / 4, abs=0.05)


def test_its_intervals_hold_95_times_in_100():
    search = create_search(hackdsl.loads(BET), work=200_000)
    program = search.environment.program
    program.activate_strategy(search.strategy)
    run_count, hit_counts = 300, {"win": 0, "score": 0}
    for seed in range(run_count):
        intervals = build_odds(search, program.play_games(seed, range(600))).intervals
        for name, expected in (("win", Fraction(3, 4)), ("score", Fraction(17, 4))):
            hit_counts[name] += intervals[name][0] <= expected <= intervals[name][1]
    assert all(0.915 <= count / run_count <= 0.985 for count in hit_counts.values())


def test_shaping_finds_a_win_that_random_play_never_reaches():
    odds = compute_learned_odds(hackdsl.load(LARGE_GAMES_DIRECTORY / "farm.hack.yaml"), budget=1)
    # Best play wins 57.93%, by a separate program.
    assert odds.win > 0.45 and odds.bounds["win"][0] < 0.5793


def test_a_rule_that_needs_no_training_plays_a_game_too_long_to_learn():
    ruleset = hackdsl.loads(HORDE.replace("1..5", "1..600").replace("1d4}", "1d100}"))
    rng = Random(0)
    slain_counts = [
        sum(total <= 600 for total in accumulate(sorted(rng.randint(1, 100) for _ in range(30))))
        for _ in range(2_000)
    ]
    odds = compute_learned_odds(ruleset, budget=1)
    assert odds.score == pytest.approx(fmean(slain_counts), abs=0.7)


def test_a_hint_overrules_a_strategy_that_is_clearly_worse():
    ruleset = hackdsl.loads(BET)
    search = create_search(ruleset, work=200_000)
    search.strategy = Strategy(rule=search.environment.rules[0])  # It always stands.
    game = ruleset.start(faces=[1])
    frame, block_index = game._encounter.play.get_position()
    position = Position(
        game.seats[0], frame, block_index, lambda: [(frame, block_index, 1)], tuple, list
    )
    assert compute_move_probabilities(search, position) == {"stand": 1, "swap": 0}
    assert [hint.move for hint in compute_hints(search, position) if hint.best] == ["swap"]
