"""Check mage-hacking against a reference implementation, and its chains of encounters."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

import hackdsl
from tests.rulesets.mage_calculator import (
    HALF,
    Intrusion,
    chain_distribution,
    compute_roll_distribution,
    resolve_extended_roll,
    resolve_single_roll,
)
from tests.rulesets.mage_support import BOOLEANS, DOTS, get_nonzero_odds, load, sample_settings

NAME = "mage-hacking"
SYSTEM = {
    "intelligence": range(1, 5),
    "computer": range(4),
    "difficulty": range(4, 10),
    "exploit": (0, 0, 2),
    "security": (0, 0, 1),
    "trinary": BOOLEANS,
    "target_trinary": BOOLEANS,
    "backdoor": BOOLEANS,
}
INTRUSION = SYSTEM | {
    "wits": range(1, 5),
    "hurried": BOOLEANS,
    "hours": (3, 4, 9 * HALF, 5, 6),
    "entry_hours": (HALF, 1, 2, 3),
    "max_window": (1, 2, 4),
    "needed": (1, 3, 4),
    "preparation": (0, 2),
    "software": (0, 1),
    "filing": (0, 2),
    "scope": (0, 1),
    "sensitive": BOOLEANS,
    "sweep": (1, 2, 3),
    "admin": (0, 2, 5, 7),
    "pit_bulls": BOOLEANS,
}


def test_the_default_scene_is_active():
    assert load(NAME).scenes[0] == "active"


@pytest.mark.parametrize(
    "settings",
    sample_settings(
        25, pool=range(11), difficulty=range(1, 13), specialty=BOOLEANS, willpower=BOOLEANS
    ),
)
def test_roll(settings):
    expected = resolve_single_roll(
        compute_roll_distribution(**settings), "success", "failure", "botch"
    )
    assert get_nonzero_odds(NAME, "roll", settings) == expected


@pytest.mark.parametrize(
    "settings", sample_settings(20, **SYSTEM, needed=(1, 5, 12), rolls=(0, 0, 1, 4))
)
def test_static(settings):
    rules = Intrusion(**settings)
    expected = resolve_extended_roll(
        rules.pool, rules.system, settings["needed"], settings["rolls"], botch="locked_out"
    )
    assert get_nonzero_odds(NAME, "static", settings) == expected


@pytest.mark.parametrize("settings", sample_settings(30, **INTRUSION))
def test_active(settings):
    assert get_nonzero_odds(NAME, "active", settings) == Intrusion(**settings).compute_odds()


def test_active_when_free_access_runs_out_before_the_job_does():
    settings = {"hours": 8, "entry_hours": 1, "sweep": 1, "admin": 2, "max_window": 1, "needed": 6}
    assert get_nonzero_odds(NAME, "active", settings) == Intrusion(**settings).compute_odds()


@pytest.mark.parametrize(
    "settings", sample_settings(10, **INTRUSION, astral=BOOLEANS, perception=(1, 4))
)
def test_web(settings):
    assert get_nonzero_odds(NAME, "web", settings) == Intrusion(web=True, **settings).compute_odds()


def test_hack_back():
    job = {"hours": 6, "sweep": 1, "needed": 3, "max_window": 3}
    expected = Intrusion(intelligence=5, computer=0, admin=2, **job).compute_odds()
    assert get_nonzero_odds(NAME, "hack_back", job | {"attacker": 5, "defender": 2}) == expected


@pytest.mark.parametrize(
    ("scene", "settings", "difficulty"),
    [("write_exploit", {}, 8), ("write_exploit", {"tailored": True}, 6), ("write_security", {}, 7)],
)
def test_writing_software(scene, settings, difficulty):
    expected = resolve_single_roll(
        compute_roll_distribution(7, difficulty), "written", "failure", "botch"
    )
    assert get_nonzero_odds(NAME, scene, settings | {"intelligence": 5, "computer": 2}) == expected


@pytest.mark.parametrize(
    "settings",
    sample_settings(
        25,
        **dict.fromkeys(["intelligence", "dexterity", "perception"], range(1, 6)),
        **dict.fromkeys(["computer", "security_skill"], DOTS),
        **dict.fromkeys(["by_hand", "network", "sensitive"], BOOLEANS),
        difficulty=(5, 6, 8),
        needed=(2, 6),
        rolls=(0, 2),
    ),
)
def test_bypass(settings):
    config = SimpleNamespace(**settings)
    failure = "alarm" if config.sensitive else "no_access"
    pool = config.computer + (config.dexterity if config.by_hand else config.intelligence)
    job = resolve_extended_roll(
        pool,
        config.difficulty,
        config.needed if config.network else 1,
        config.rolls,
        "alarm",
        failure,
    )
    job = chain_distribution(job, lambda outcome: "access" if outcome == "done" else outcome)
    expected = resolve_single_roll(
        compute_roll_distribution(config.perception + config.security_skill, config.difficulty),
        job,
        failure,
        "alarm",
    )
    qualified = config.computer and config.security_skill
    assert get_nonzero_odds(NAME, "bypass", settings) == (
        expected if qualified else {"unqualified": 1}
    )


@pytest.mark.parametrize(
    "settings",
    sample_settings(
        20,
        **dict.fromkeys(["intelligence", "technology", "computer", "arete"], DOTS),
        prime=(1, 2, 2, 3),
        matter=(1, 2),
        spirit=(2, 3),
    ),
)
def test_upgrade(settings):
    config = SimpleNamespace(**settings)
    expected = resolve_single_roll(
        compute_roll_distribution(config.arete + config.computer, 5),
        "upgraded",
        "failed",
        "botched",
        min_successes=3,
    )
    for skill in (config.computer, config.technology):
        expected = resolve_single_roll(
            compute_roll_distribution(config.intelligence + skill, 7), expected, "failed", "botched"
        )
    qualified = config.prime >= 2 and (config.matter >= 2 or config.spirit >= 3)
    assert get_nonzero_odds(NAME, "upgrade", settings) == (
        expected if qualified else {"unqualified": 1}
    )


@pytest.mark.parametrize(
    ("job", "pool", "difficulty", "needed"),
    [
        *[(job, 5, 7, None) for job in ("everyday_use", "advanced_use", "installing")],
        *[(job, 5, 7, None) for job in ("programming", "design", "maintain_security")],
        *[(job, 7, 7, None) for job in ("troubleshooting", "reversing", "software_repair")],
        ("hardware_repair", 6, 7, None),
        ("social_engineering", 4, 7, None),
        ("van_eck_reading", 3, 7, None),
        ("build_security", 8, 7, 22),
        ("make_code", 10, 8, 22),
        ("break_code", 10, 8, 22),
    ],
)
def test_task(job, pool, difficulty, needed):
    traits = {"intelligence": 2, "perception": 4, "dexterity": 5, "manipulation": 1}
    skills = {"technology": 1, "security_skill": 6, "cryptography": 5, "hardware_specialty": True}
    situation = {"job": job, "difficulty": 7, "needed": 22, "helpers": 3, "research": True}
    expected = (
        resolve_extended_roll(pool, difficulty, needed)
        if needed
        else resolve_single_roll(
            compute_roll_distribution(pool, difficulty), "done", "failure", "botched"
        )
    )
    assert get_nonzero_odds(NAME, "task", traits | skills | situation) == expected


def play_plant_and_eject(purge):
    settings = {"intelligence": 1, "computer": 0, "admin": 2}
    game = load(NAME).start(settings=settings, faces=[7, 7, 1, 2, 6, 2, *purge], seed=1)
    game.move("plant")
    game.move("work")
    assert game.outcome == "ejected"
    return game


def test_a_purge_shows_in_no_view_until_the_next_encounter():
    purged, spared = play_plant_and_eject([9, 9]), play_plant_and_eject([2, 2])
    for seat in ("hacker", None):
        assert purged.view(seat) == spared.view(seat)
        assert purged.events(seat) == spared.events(seat)
        assert purged.why(seat) == spared.why(seat)
    assert purged.view("gm") != spared.view("gm")
    next_views = [load(NAME).start(after=game).view("hacker") for game in (purged, spared)]
    assert [view["inputs"]["backdoor"] for view in next_views] == [False, True]


def test_a_hack_back_leaves_the_hackers_own_next_attempt_alone():
    settings = {"intelligence": 1, "computer": 1, "admin": 5, "backdoor": True}
    lost = load(NAME).start(settings=settings, faces=[1, 2, 6, 2, *[6] * 5, *[2] * 5])
    back = load(NAME).start("hack_back", after=lost).view("hacker")["inputs"]
    assert (back["attacker"], back["defender"], back["attacker_backdoor"]) == (5, 2, False)
    again = load(NAME).start(after=lost).view("hacker")["inputs"]
    assert (again["intelligence"], again["admin"], again["backdoor"]) == (3, 6, True)


def test_the_strongest_exploit_carries():
    settings = {"intelligence": 10, "computer": 10}
    written = load(NAME).start("write_exploit", settings, faces=[10] * 20)
    assert load(NAME).start(after=written).view("hacker")["inputs"]["exploit"] == 20


def test_no_willpower_equals_the_base_game():
    settings = {"hours": 5, "sweep": 1, "needed": 3, "max_window": 3}
    actual = get_nonzero_odds("mage-willpower", "active", settings | {"willpower": 0})
    assert actual == Intrusion(**settings).compute_odds()


def test_willpower_goes_on_the_roll_that_needs_it_most():
    # Two one-die rolls must both succeed. Willpower guarantees one, and the other needs 3 or more.
    settings = {"intelligence": 1, "computer": 0, "hours": 3.5, "max_window": 1, "needed": 1}
    actual = get_nonzero_odds("mage-willpower", "active", settings | {"difficulty": 3, "scope": 7})
    assert actual["done"] == Fraction(8, 10)


def test_the_variants_stack():
    combined = hackdsl.loads("hackdsl: 1\nextends: [mage-willpower, mage-rising-heat]\n")
    settings = {"intelligence": 1, "computer": 0, "admin": 1}
    game = combined.start(settings=settings, faces=[7, 1, 2, 2])
    for move in ("roll", "work", "focus"):
        game.move(move)
    variables = game.view("hacker")["vars"]
    assert [variables[name]["value"] for name in ("heat", "willpower_left", "on_edge")] == [
        1,
        0,
        True,
    ]
