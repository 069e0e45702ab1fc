"""A reference implementation of the rules of keys-and-locks."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product

BONUS = {"minimal": 10, "standard": 25, "advanced": 40, "heavy": 50, "military": 65}
KEYS = {"novice": 2, "competent": 3, "expert": 4, "master": 5}
EXTRAS = ("intel", "assistance", "tool", "linked")
RANKED_OUTCOMES = ("critical", "success", "partial", "failure")


@cache
def enumerate_values(numbers):
    """Return every value obtainable by combining `numbers` two at a time."""
    values = set(numbers)
    for i, j in combinations(range(len(numbers)), 2):
        a, b = Fraction(numbers[i]), Fraction(numbers[j])
        rest = [n for index, n in enumerate(numbers) if index not in (i, j)]
        quotients = [
            numerator / denominator for numerator, denominator in ((a, b), (b, a)) if denominator
        ]
        for combined in {a + b, a - b, b - a, a * b, *quotients}:
            values |= enumerate_values(tuple(sorted([*rest, combined])))
    return frozenset(values)


def enumerate_hands(keys):
    rolls = Counter(tuple(sorted(roll)) for roll in product(range(10), repeat=keys))
    return [
        (enumerate_values(hand), Fraction(combination_count, 10**keys))
        for hand, combination_count in rolls.items()
    ]


def classify_distance(distance):
    return RANKED_OUTCOMES[(distance > 0) + (distance > 5) + (distance > 10)]


def list_locks(protection):
    return tuple(BONUS[protection] + face for face in range(1, 21))


def compute_visible_lock_odds(protection, keys):
    odds = dict.fromkeys([*RANKED_OUTCOMES, "glitched"], 0)
    for values, probability in enumerate_hands(keys):
        for lock in list_locks(protection):
            odds[classify_distance(min(abs(value - lock) for value in values))] += probability / 20
    return odds


def compute_hidden_lock_win_probability(protection, keys, turns):
    """Settling wins immediately, so only a failing result leads to another turn."""
    hands = enumerate_hands(keys)

    @cache
    def count_opened_locks(candidates, turns):
        if not turns or not candidates:
            return 0

        @cache
        def count_opened_after(value):
            below = tuple(lock for lock in candidates if lock < value - 10)
            above = tuple(lock for lock in candidates if lock > value + 10)
            near = len(candidates) - len(below) - len(above)
            return (
                near + count_opened_locks(below, turns - 1) + count_opened_locks(above, turns - 1)
            )

        return sum(
            probability * max(map(count_opened_after, values)) for values, probability in hands
        )

    return count_opened_locks(list_locks(protection), turns) / 20
