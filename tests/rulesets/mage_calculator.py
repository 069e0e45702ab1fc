"""A reference implementation of the Mage rules, for checking the rulesets.

It uses no hackdsl code.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from math import comb
from types import SimpleNamespace

BOTCH = -1
HALF = Fraction(1, 2)
OUTCOME_ORDER = ("done", "withdrew", "out_of_time", "blocked", "ejected", "overrun", "icon_death")


@cache
def compute_roll_distribution(pool, difficulty=6, specialty=False, willpower=False):
    """Return the probability of each success count, or of `BOTCH`, by convolving one
    die at a time."""
    if pool <= 0:
        return {0: Fraction(1)}
    difficulty = min(max(difficulty, 3), 10)
    combination_counts = Counter({(0, 0): 1})
    for _ in range(pool):
        previous_counts, combination_counts = combination_counts, Counter()
        for (hits, ones), count in previous_counts.items():
            for face in range(1, 11):
                gain = 2 if specialty and face == 10 else face >= difficulty
                combination_counts[hits + gain, ones + (face == 1)] += count
    distribution = Counter()
    for (hits, ones), count in combination_counts.items():
        botched = ones and not hits and not willpower
        distribution[BOTCH if botched else max(hits - ones, 0) + willpower] += Fraction(
            count, 10**pool
        )
    return distribution


def compute_damage_distribution(dice):
    return {count: Fraction(comb(dice, count), 2**dice) for count in range(dice + 1)}


def chain_distribution(distribution, continuation):
    """Return the outcome distribution when `continuation` maps each result to an outcome name or a
    distribution.
    """
    total = Counter()
    for result, probability in distribution.items():
        outcomes = continuation(result)
        for name, conditional_probability in (
            {outcomes: 1} if isinstance(outcomes, str) else outcomes
        ).items():
            total[name] += probability * conditional_probability
    return +total


def resolve_single_roll(distribution, success, failure, botch, min_successes=1):
    return chain_distribution(
        distribution,
        lambda successes: (
            botch if successes == BOTCH else failure if successes < min_successes else success
        ),
    )


def resolve_extended_roll(pool, difficulty, needed, rolls=0, botch="botched", failure=None):
    distribution = compute_roll_distribution(pool, difficulty)
    if not rolls and not failure:
        # Without a roll limit a failure leaves the state unchanged, so condition on the other
        # results.
        distribution = {
            successes: probability / (1 - distribution[0])
            for successes, probability in distribution.items()
            if successes
        }

    @cache
    def solve_job(remaining, roll_count):
        if remaining <= 0:
            return "done"
        if rolls and roll_count == rolls:
            return "out_of_time"

        def resolve_result(successes):
            if successes == 0 and failure:
                return failure
            return (
                botch
                if successes == BOTCH
                else solve_job(remaining - successes, roll_count + bool(rolls))
            )

        return chain_distribution(distribution, resolve_result)

    return solve_job(needed, 0)


def select_best(options):
    distributions = [{option: 1} if isinstance(option, str) else option for option in options]
    return max(
        distributions, key=lambda outcomes: [outcomes.get(name, 0) for name in OUTCOME_ORDER]
    )


class Intrusion:
    """Reference solver for the scenes `active` and `web`.

    A state is (clock, window, progress, inside, edge, free_until, items). `items` is None until it
    has been rolled.
    """

    DEFAULT_GROUPS = (
        ("intelligence wits perception computer entry_hours", 3),
        ("exploit security preparation software filing scope", 0),
        ("trinary target_trinary backdoor hurried sensitive pit_bulls astral web", False),
    )

    def __init__(self, **settings):
        defaults = {name: value for names, value in self.DEFAULT_GROUPS for name in names.split()}
        defaults |= {"difficulty": 7, "hours": 12, "max_window": 10, "needed": 5}
        self.settings = config = SimpleNamespace(**defaults | {"sweep": 4, "admin": 6} | settings)
        if config.astral:
            config.intelligence = config.wits = max(
                config.intelligence, config.wits, config.perception
            )
        gear = 0 if config.trinary == config.target_trinary else -2 if config.trinary else 2
        self.system = (
            config.difficulty - config.exploit + config.security + gear - 2 * config.backdoor
        )
        self.entry = max(config.entry_hours + gear - config.backdoor, HALF)
        self.pool = config.intelligence + config.computer
        self.choose, self.chase = cache(self._choose), cache(self._resolve_chase)
        self.chase_distribution = self._compute_chase_distribution()

    def _compute_chase_distribution(self):
        results = Counter()
        for hacker_successes, hacker_probability in compute_roll_distribution(
            self.pool, 8 if self.settings.pit_bulls else 6
        ).items():
            for admin_successes, admin_probability in compute_roll_distribution(
                self.settings.admin
            ).items():
                if lead := max(hacker_successes, 0) - max(admin_successes, 0):
                    results[lead, hacker_successes if lead >= 5 else 0] += (
                        hacker_probability * admin_probability
                    )
        return {
            result: probability / sum(results.values()) for result, probability in results.items()
        }

    def compute_odds(self):
        settings = self.settings
        if self.entry > settings.hours:
            return {"out_of_time": 1}

        def resolve_entry(successes):
            if successes == BOTCH:
                return chain_distribution(
                    self.chase_distribution,
                    lambda result: self._get_loss_outcome(result[0]) or "blocked",
                )
            window = min(successes, settings.max_window)
            return (
                self.choose(self.entry, window, 0, False, False, 0, None)
                if successes
                else "blocked"
            )

        pool = settings.wits + settings.computer if settings.hurried else self.pool
        return chain_distribution(
            compute_roll_distribution(pool, self.system - settings.preparation), resolve_entry
        )

    def _get_loss_outcome(self, lead):
        return "overrun" if lead <= -5 else "ejected" if lead < 0 else None

    def _resolve_chase(self, clock, window, progress, inside, items):
        def resolve_result(result):
            lead, hours = result
            free_until = clock + hours if hours else 0
            return self._get_loss_outcome(lead) or self.choose(
                clock, window, progress, inside, lead <= 2, free_until, items
            )

        return chain_distribution(self.chase_distribution, resolve_result)

    def _choose(self, clock, window, progress, inside, edge, free_until, items):
        settings = self.settings
        if clock + HALF > settings.hours:
            return "out_of_time"

        def advance_clock(end, noticed, window, progress, inside):
            if end > free_until and (noticed or (end - self.entry) % settings.sweep == 0):
                return self.chase(end, window, progress, inside, items)
            return self.choose(
                end, window, progress, inside, edge, free_until * (free_until > end), items
            )

        def widen(successes):
            wider = min(window + max(successes, 0), settings.max_window)
            return (
                advance_clock(clock + 1, successes == BOTCH, wider, 0, False)
                if successes
                else "blocked"
            )

        def resolve_inside_roll(successes, gain):
            if settings.web and successes == BOTCH:
                return "icon_death"
            if progress + gain >= settings.needed:
                return "done"
            noticed = successes == BOTCH or (successes == 0 and (settings.sensitive or edge))
            return advance_clock(clock + HALF, noticed, window, progress + gain, True)

        def resolve_work(successes):
            return (
                "icon_death"
                if settings.web and successes == 0
                else resolve_inside_roll(successes, max(successes, 0))
            )

        def resolve_conjure(successes):
            if successes == BOTCH:
                return "icon_death"
            return self.choose(clock, window, progress, True, edge, free_until, successes)

        pool, guarded = window + (items or 0), self.system + settings.software
        options = [
            "withdrew",
            chain_distribution(
                compute_roll_distribution(pool, guarded + settings.filing + settings.scope),
                resolve_work,
            ),
            chain_distribution(
                compute_roll_distribution(pool, guarded),
                lambda successes: resolve_inside_roll(successes, 0),
            ),
        ]
        if not inside and clock + 1 <= settings.hours:
            options.append(
                chain_distribution(compute_roll_distribution(self.pool, self.system), widen)
            )
        if settings.web and items is None:
            options.append(
                chain_distribution(
                    compute_roll_distribution(settings.wits + settings.computer, guarded),
                    resolve_conjure,
                )
            )
        return select_best(options)
