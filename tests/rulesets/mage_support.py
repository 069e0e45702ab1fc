"""Helpers shared by the tests of both Mage rulesets."""

import random
from functools import cache

import hackdsl

load = cache(hackdsl.load)


def get_nonzero_odds(name, scene, settings):
    """Return the exact probability of each outcome, omitting those with probability 0."""
    odds = load(name).odds(scene, settings)
    assert odds.exact
    return {outcome: probability for outcome, probability in odds.outcomes.items() if probability}


def sample_settings(count, **choices):
    """Return `count` settings sampled deterministically from `choices`."""
    rng = random.Random(" ".join(choices))
    return [{name: rng.choice(values) for name, values in choices.items()} for _ in range(count)]


BOOLEANS = (False, True)
DOTS = range(6)
