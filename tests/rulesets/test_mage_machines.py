"""Check mage-machines against a reference implementation."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

from tests.rulesets.mage_calculator import (
    chain_distribution,
    compute_damage_distribution,
    compute_roll_distribution,
    resolve_extended_roll,
    resolve_single_roll,
)
from tests.rulesets.mage_support import BOOLEANS, DOTS, get_nonzero_odds, load, sample_settings

NAME = "mage-machines"
SHOT = {"dexterity": range(1, 6), "firearms": DOTS, "difficulty": (4, 6, 7), "damage": (3, 8, 12)}


@pytest.mark.parametrize(
    "settings",
    sample_settings(
        20,
        dexterity=DOTS,
        drive=DOTS,
        maneuverability=(2, 5, 9),
        difficulty=(2, 4, 7),
        speed=range(131),
        safe_speed=(30, 45, 70),
    ),
)
def test_stunt(settings):
    config = SimpleNamespace(**settings)
    too_fast = len(range(config.safe_speed + 10, config.speed + 1, 10))
    distribution = compute_roll_distribution(
        min(config.dexterity + config.drive, config.maneuverability), config.difficulty + too_fast
    )
    assert get_nonzero_odds(NAME, "stunt", settings) == resolve_single_roll(
        distribution, "success", "failure", "crash"
    )


@pytest.mark.parametrize(
    "settings",
    sample_settings(
        15, speed=range(150), durability=DOTS, mass=DOTS, structure=range(1, 8), strapped=BOOLEANS
    ),
)
def test_ram(settings):
    config = SimpleNamespace(**settings)
    dealt = compute_damage_distribution(config.durability + config.speed // 10 + config.mass)

    def classify_damage(count):
        if count <= config.durability:
            return "intact"
        return "wrecked" if count >= config.durability + config.structure else "damaged"

    assert get_nonzero_odds(NAME, "ram", settings) == chain_distribution(dealt, classify_damage)
    injuries = chain_distribution(
        dealt, lambda count: {max(count - config.durability, 0) // (1 + config.strapped): 1}
    )
    assert load(NAME).odds("ram", settings, of="injury").of.outcomes == injuries


@pytest.mark.parametrize(
    "settings",
    sample_settings(
        30,
        **SHOT,
        pace=("parked", "slow", "brisk", "fast"),
        terrain=(0, 0, 2),
        shot=("passenger", "window", "small_window", "heavy_weapon"),
        tiny=(0, 1),
        durability=DOTS,
        passenger_chance=(0, 25, 100),
    ),
)
def test_drive_by(settings):
    config = SimpleNamespace(**settings)
    pool = (
        config.dexterity + config.firearms - ["parked", "slow", "brisk", "fast"].index(config.pace)
    )
    penalty = {"window": 3, "small_window": 5 + config.tiny}.get(config.shot, 0)
    distribution = compute_roll_distribution(pool - config.terrain, config.difficulty + penalty)
    inside = "passenger_hit"
    if config.shot == "heavy_weapon":
        probability = Fraction(config.passenger_chance, 100)
        hit_distribution = {"passenger_hit": probability, "vehicle_hit": 1 - probability}
        inside = chain_distribution(
            compute_damage_distribution(config.damage),
            lambda successes: hit_distribution if successes > config.durability else "vehicle_hit",
        )
    expected = chain_distribution(
        distribution,
        lambda successes: (
            {-1: "botch", 0: "miss"}.get(successes)
            or (inside if penalty or successes >= 4 else "vehicle_hit")
        ),
    )
    assert get_nonzero_odds(NAME, "drive_by", settings) == expected


@pytest.mark.parametrize("settings", sample_settings(10, **SHOT))
def test_gas_tank(settings):
    config = SimpleNamespace(**settings)
    pierced = chain_distribution(
        compute_damage_distribution(config.damage),
        lambda count: "exploded" if count >= 6 else "hit",
    )
    expected = chain_distribution(
        compute_roll_distribution(config.dexterity + config.firearms, config.difficulty),
        lambda successes: {-1: "botch", 0: "miss", 1: "hit", 2: "hit"}.get(successes, pierced),
    )
    assert get_nonzero_odds(NAME, "gas_tank", settings) == expected


JOBS = {"diagnostics": (6, 5), "maintenance": (4, 2), "overhaul": (7, 15), "glitch": (9, 2)}
RUSHES = {"unhurried": (0, 0), "jury_rig": (1, 2), "quick_and_dirty": (2, 3), "on_the_fly": (3, 5)}
QUALITIES = {"junk": -2, "cheap": -1, "average": 0, "expensive": 2, "custom": 3, "prototype": 4}


@pytest.mark.parametrize(
    "settings",
    sample_settings(
        25,
        pool=range(1, 10),
        job=list(JOBS),
        rush=list(RUSHES),
        quality=list(QUALITIES),
        workshop=range(4),
        poor_tools=(0, 0, 1, 3),
        rolls=(0, 0, 3),
    ),
)
def test_repair(settings):
    config = SimpleNamespace(**settings)
    difficulty, needed = map(sum, zip(JOBS[config.job], RUSHES[config.rush], strict=True))
    difficulty += QUALITIES[config.quality] + config.poor_tools - config.workshop
    assert get_nonzero_odds(NAME, "repair", settings) == resolve_extended_roll(
        config.pool, difficulty, needed, config.rolls
    )


@pytest.mark.parametrize("rolls", [0, 4])
@pytest.mark.parametrize(
    ("novelty", "difficulty", "needed"),
    [("moderate", 8, 5), ("significant", 9, 10), ("wholly_new", 10, 20)],
)
def test_invent(novelty, difficulty, needed, rolls):
    settings = {"novelty": novelty, "pool": 8, "rolls": rolls}
    assert get_nonzero_odds(NAME, "invent", settings) == resolve_extended_roll(
        8, difficulty, needed, rolls
    )


@pytest.mark.parametrize("settings", sample_settings(10, arete=range(9), difficulty=range(4, 9)))
def test_enhance(settings):
    distribution = compute_roll_distribution(settings["arete"], settings["difficulty"])
    expected = resolve_single_roll(distribution, "enhanced", "no_effect", "botch", min_successes=2)
    assert get_nonzero_odds(NAME, "enhance", settings) == expected
