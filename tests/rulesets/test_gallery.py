"""Check the gallery's odds against reference implementations of each game's rules.

Each implementation returns a tuple of probabilities, in the order of the ruleset's outcomes.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import pytest

import hackdsl


def make_one_hot(outcome_index, outcome_count):
    return tuple(Fraction(n == outcome_index) for n in range(outcome_count))


def average_distributions(results):
    results = list(results)
    return tuple(sum(column) / len(results) for column in zip(*results, strict=True))


def select_best(results, win_count=1):
    """Maximise the total probability of the first `win_count` outcomes, then each
    outcome in order."""
    return max(results, key=lambda probabilities: (sum(probabilities[:win_count]), probabilities))


def enumerate_rolls(dice_count, sides=6):
    return product(range(1, sides + 1), repeat=dice_count)


def solve_exactly(name, **settings):
    odds = hackdsl.load(name).odds(None, settings)
    assert odds.exact
    return tuple(odds.outcomes.values())


@pytest.mark.parametrize(
    ("rating", "position", "effect", "segments"),
    [
        (2, "risky", "standard", 6),
        (0, "controlled", "limited", 4),
        (1, "desperate", "great", 8),
        (3, "risky", "limited", 5),
    ],
)
def test_progress_clock(rating, position, effect, segments):
    noise = ["controlled", "risky", "desperate"].index(position) + 1
    ticks = ["limited", "standard", "great"].index(effect) + 1

    def iter_attempt_results(progress, alarm, nerve, size, daring):
        for dice in enumerate_rolls(size) if size else ([min(pair)] for pair in enumerate_rolls(2)):
            gain = ticks + daring + (dice.count(6) >= 2) if max(dice) >= 4 else 0
            cost = noise + daring if max(dice) < 6 else 0
            yield solve_state(progress + gain, alarm + cost, nerve)

    @cache
    def solve_state(progress, alarm, nerve):
        if progress >= segments or alarm >= segments:
            return make_one_hot(progress < segments, 2)
        moves = [(nerve, rating, 0)]
        moves += [(nerve - 1, rating + 1, 0)] if nerve else []
        moves += [(nerve, rating, 1)] if position != "desperate" else []
        return select_best(
            average_distributions(iter_attempt_results(progress, alarm, *move)) for move in moves
        )

    assert solve_state(0, 0, 2) == solve_exactly(
        "progress-clock", rating=rating, position=position, effect=effect, segments=segments
    )


@pytest.mark.parametrize(("mind", "cool"), [(1, 0), (-1, -1), (3, 3), (0, 2), (3, -1)])
def test_pick_list(mind, cool):
    def resolve_exit(total, files, decoy):
        files -= total < 10 and not decoy
        return make_one_hot(3 if total < 7 else 0 if files > 1 else 1 if files == 1 else 2, 4)

    def leave(files, edge, decoy=False):
        return average_distributions(
            resolve_exit(sum(dice) + cool + edge, files, decoy) for dice in enumerate_rolls(2)
        )

    def enter(total):
        if total < 7:
            return average_distributions([leave(1, -1), leave(0, 0)])
        hands = combinations(["ledger", "map", "decoy"], 2 if total >= 10 else 1)
        return select_best(
            (leave(1 + ("ledger" in hand), "map" in hand, "decoy" in hand) for hand in hands), 2
        )

    expected = average_distributions(enter(sum(dice) + mind) for dice in enumerate_rolls(2))
    assert solve_exactly("pick-list", mind=mind, cool=cool) == expected


@pytest.mark.parametrize(
    ("pool", "needed", "time", "cooling"), [(5, 4, 3, 4), (1, 1, 5, 1), (3, 3, 2, 2), (4, 6, 4, 3)]
)
def test_push_your_luck(pool, needed, time, cooling):
    def resolve_totals(sixes, heat, remaining):
        if heat >= cooling:
            return make_one_hot(2, 3)
        if sixes >= needed:
            return make_one_hot(0, 3)
        return solve_attack(sixes, heat, remaining - 1) if remaining else make_one_hot(1, 3)

    @cache
    def solve_choice(sixes, heat, remaining, hits, ones):
        keep_result = resolve_totals(sixes + hits, heat, remaining)
        if sixes + hits >= needed or hits + ones == pool:
            return keep_result
        push_result = average_over_rolls(
            pool - hits - ones,
            lambda more, hot: resolve_totals(sixes + hits + more, heat + ones + hot, remaining),
        )
        return select_best([keep_result, push_result])

    @cache
    def solve_attack(sixes, heat, remaining):
        return average_over_rolls(
            pool, lambda hits, ones: solve_choice(sixes, heat, remaining, hits, ones)
        )

    @cache
    def count_sixes_and_ones(dice_count):
        return Counter((dice.count(6), dice.count(1)) for dice in enumerate_rolls(dice_count))

    def average_over_rolls(dice_count, evaluate):
        rolls = count_sixes_and_ones(dice_count).items()
        return tuple(
            sum(n * evaluate(*counts)[k] for counts, n in rolls) / 6**dice_count for k in range(3)
        )

    assert solve_attack(0, 0, time - 1) == solve_exactly(
        "push-your-luck", pool=pool, needed=needed, time=time, cooling=cooling
    )


@pytest.mark.parametrize(
    ("skill", "target", "tokens"), [(8, 6, 1), (4, 4, 0), (12, 13, 3), (6, 2, 2), (10, 20, 5)]
)
def test_wild_die(skill, target, tokens):
    def compute_tail_probability(sides, total):
        if total <= sides:
            return Fraction(sides - total + 1, sides)
        return compute_tail_probability(sides, total - sides) / sides

    def compute_either_tail_probability(total):
        return 1 - (1 - compute_tail_probability(skill, total)) * (
            1 - compute_tail_probability(6, total)
        )

    root, fried = (
        compute_either_tail_probability(target + 4),
        1 - compute_either_tail_probability(2),
    )
    guest = compute_either_tail_probability(target) - root

    def solve_choice(luck, is_in):
        settled = make_one_hot(1 if is_in else 2, 4)
        return select_best([settled, solve_attempt(luck - 1, is_in)], 2) if luck else settled

    def solve_attempt(luck, is_in):
        branches = [
            (root, make_one_hot(0, 4)),
            (guest, solve_choice(luck, True)),
            (1 - root - guest - fried, solve_choice(luck, is_in)),
            (fried, make_one_hot(3, 4)),
        ]
        return tuple(
            sum(probability * result[k] for probability, result in branches) for k in range(4)
        )

    odds = hackdsl.load("wild-die").odds(None, {"skill": skill, "target": target, "tokens": tokens})
    for (name, actual), probability in zip(
        odds.outcomes.items(), solve_attempt(tokens, False), strict=True
    ):
        low, high = odds.bounds.get(name, (actual, actual))
        assert low <= probability <= high
        assert high - low < 1e-6


@pytest.mark.parametrize(
    ("skill", "bonus"), [(45, 1), (50, 0), (1, 2), (99, -2), (49, -1), (97, 2)]
)
def test_percentile(skill, bonus):
    def grade_roll(unit, *tens):
        rolled = (min if bonus > 0 else max)(10 * ten + unit or 100 for ten in tens)
        if rolled == 100 or (rolled >= 96 and skill < 50):
            return make_one_hot(4, 5)
        for outcome_index, limit in enumerate([max(1, skill // 5), skill // 2, skill]):
            if rolled <= limit:
                return make_one_hot(outcome_index, 5)
        return None

    grades = [grade_roll(*dice) for dice in product(range(10), repeat=2 + abs(bonus))]
    pushed = average_distributions(grade or make_one_hot(4, 5) for grade in grades)
    after_failure = select_best([pushed, make_one_hot(3, 5)], 3)
    assert solve_exactly("percentile", skill=skill, bonus=bonus) == average_distributions(
        grade or after_failure for grade in grades
    )


@pytest.mark.parametrize(("buffer", "suits"), [(13, 2), (5, 4), (9, 3)])
def test_card_deck(buffer, suits):
    def list_draws(deck):
        return [(deck[:n] + deck[n + 1 :], card) for n, card in enumerate(deck)]

    @cache
    def solve_watchdog_turn(deck, hacker_total, total):
        if total >= hacker_total:
            return make_one_hot(0 if total > buffer else 1, 3)
        return average_distributions(
            solve_watchdog_turn(rest, hacker_total, total + card) for rest, card in list_draws(deck)
        )

    @cache
    def solve_hacker_turn(deck, total):
        if total > buffer:
            return make_one_hot(2, 3)
        drawn = average_distributions(
            solve_hacker_turn(rest, total + card) for rest, card in list_draws(deck)
        )
        return select_best([drawn, solve_watchdog_turn(deck, total, 0)]) if total else drawn

    deck = tuple(sorted([*range(1, 8)] * suits))
    assert solve_exactly("card-deck", buffer=buffer, suits=suits) == solve_hacker_turn(deck, 0)


@pytest.mark.parametrize("attempts", [1, 2, 3, 4])
def test_password_terminal(attempts):
    words = hackdsl.load("password-terminal").expression("dump").roll().total

    @cache
    def count_solvable(candidates, guesses):
        """Return how many of `candidates` can be identified and entered within
        `guesses` attempts."""
        if guesses == 0 or len(candidates) == 1:
            return min(guesses, 1)
        scores = []
        for guess in words:
            groups = {}
            for word in candidates - {guess}:
                groups.setdefault(sum(map(str.__eq__, word, guess)), set()).add(word)
            solvable_count = sum(
                count_solvable(frozenset(group), guesses - 1) for group in groups.values()
            )
            scores.append((guess in candidates) + solvable_count)
        return max(scores)

    granted = Fraction(count_solvable(frozenset(words), attempts), len(words))
    assert solve_exactly("password-terminal", attempts=attempts) == (granted, 1 - granted)


@pytest.mark.parametrize(("floors", "turns"), [(4, 8), (1, 2), (3, 3), (6, 11)])
def test_net_run(floors, turns):
    guards = [(8, 11, 0), (11, 8, 1), (9, 10, 2)]

    @cache
    def solve_run(cleared, turn, harm, boost, guard):
        if cleared == floors or harm >= 3 or turn == turns:
            return make_one_hot(0 if cleared == floors else 2 if harm >= 3 else 1, 3)
        if guard is None:
            return average_distributions(
                solve_run(cleared, turn, harm, boost, next_guard) for next_guard in guards
            )

        def solve_attempt(skill, target, damage):
            success = solve_run(cleared + 1, turn + 1, harm, 0, None)
            failure = solve_run(cleared, turn + 1, harm + damage, 0, guard)
            return average_distributions(
                success if n + skill + boost >= target else failure for n in range(1, 11)
            )

        fight, sneak = (1, 4) if turn % 2 else (4, 1)
        moves = [solve_attempt(fight, guard[0], guard[2]), solve_attempt(sneak, guard[1], 0)]
        return select_best(
            moves if boost else [*moves, solve_run(cleared, turn + 1, harm, 3, guard)]
        )

    assert solve_exactly("net-run", floors=floors, turns=turns) == solve_run(0, 0, 0, 0, None)


def test_job_board():
    prizes = hackdsl.load("job-board").expression("roll(prize)").odds().outcomes
    # Eleven lists, three fixed prizes, and a key to 4 × 4 rooms, one data centre or 4 satellites.
    assert len(prizes) == 11 + 3 + 21
    assert prizes["a list of 7 informers"] == Fraction(1, 6 * 6)
    assert prizes["the master key to the boardroom of Orrery Freight"] == Fraction(1, 3 * 2 * 4 * 4)
