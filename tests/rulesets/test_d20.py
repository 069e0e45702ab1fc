"""Each mechanic of d20-combat, with scripted dice. Expected values are computed in the comments."""

from fractions import Fraction
from functools import cache

import pytest

import hackdsl

load = cache(hackdsl.load)
HEROES = ["Fighter", "Rogue", "Cleric", "Wizard"]
# Compiling a roster is slow, so most tests share one, and remove the foes that they do not need.
FOES = [
    *("Goblin 1", "Goblin 2", "Goblin Archer", "Wolf", "Skeleton", "Zombie", "Hobgoblin", "Thug"),
    *("Ghoul", "Giant Spider", "Ogre", "Gargoyle", "Hell Hound"),
]
PICK = ", ".join(["2 Goblin", *FOES[2:]])


class Fight:
    """A game in which `order` act first, and which consumes exactly the faces that it is given."""

    def __init__(self, order, bystanders="", faces=(), settings=None, **options):
        order, self._faces = order.split(", "), []
        present = {*order, *bystanders.split(", ")}
        settings = (
            {"foes.pick": PICK}
            | {f"health[{name}]": 0 for name in FOES if name not in present}
            | (settings or {})
        )
        # Initiative bonuses differ by at most 5, and the others roll 1.
        assert len(order) <= 3
        initiative = [20 - 6 * order.index(n) if n in order else 1 for n in HEROES + FOES]
        self._faces = [*initiative, *faces]
        self.game = load("d20-combat").start(None, settings, dice=self._pop_face, **options)
        assert self._faces == []

    def _pop_face(self, *request):
        return self._faces.pop(0)

    def play(self, move, *faces):
        self._faces = list(faces)
        self.game.move(move)
        assert self._faces == []
        return self

    def get_value(self, name, who):
        return get_entry(self.game, name, who)

    def get_health(self, who):
        return self.get_value("health", who)

    def list_moves(self):
        return self.game.view("gm", legal_moves=True)["legal_moves"]


def get_entry(game, name, who):
    """Return `name[who]`. A view omits the effects that are 0."""
    return game.view("gm")["vars"].get(name, {"value": {}})["value"].get(who, 0)


def get_order(game):
    return game.view("gm")["vars"]["order"]["value"]


def test_initiative_adds_the_bonus_and_heroes_win_ties():
    # Totals: 11, 5, 12, 3; and 12, 20 for the goblins.
    game = load("d20-combat").start(None, {"foes.pick": "2 Goblin"}, faces=[10, 2, 12, 1, 10, 18])
    assert get_order(game) == ["Goblin 2", "Cleric", "Goblin 1", "Fighter", "Rogue", "Wizard"]


def test_like_foes_share_initiative_if_asked():
    # One face serves both goblins: 15 + 2. The next is the archer's: 20 + 2.
    settings = {"foes.pick": PICK, "shared_initiative": True}
    game = load("d20-combat").start(None, settings, faces=[1, 1, 1, 1, 15, 20, *[1] * 10])
    assert get_order(game)[:3] == ["Goblin Archer", "Goblin 1", "Goblin 2"]


@pytest.mark.parametrize(
    ("faces", "damage"),
    [((5,), 0), ((6, 4), 4 + 5), ((20, 4, 7), 4 + 7 + 5)],  # +5 against armour 11, for 1d8 + 5.
)
def test_an_attack_misses_hits_or_is_critical(faces, damage):
    assert Fight("Fighter", "Ogre").play("attack Ogre", *faces).get_health("Ogre") == 59 - damage


def test_a_natural_1_misses_and_a_natural_20_hits():
    settings = {"party.Fighter.aim": 30, "party.Fighter.armour": 40}
    fight = Fight("Fighter, Ogre", settings=settings).play("attack Ogre", 1).play("done")
    fight.play("attack Fighter", 20, 1, 1, 1, 1)
    assert (fight.get_health("Ogre"), fight.get_health("Fighter")) == (59, 28 - 4 - 4)


def test_a_turn_has_one_action_and_one_bonus_action():
    fight = Fight("Fighter", "Ogre", settings={"health[Fighter]": 10}).play("attack Ogre", 2)
    assert fight.list_moves() == ["retreat", "done", "second-wind", "action-surge"]
    fight.play("second-wind", 6).play("action-surge").play("attack Ogre", 2)
    assert fight.get_health("Fighter") == 10 + 6 + 3
    assert fight.list_moves() == ["retreat", "done"]


def test_multiattack_may_change_target_and_ends_the_turn_of_a_foe():
    fight = Fight("Gargoyle, Rogue").play("attack Fighter", 14, 3).play("attack Cleric", 14, 6)
    assert (fight.get_health("Fighter"), fight.get_health("Cleric")) == (28 - 5, 24 - 8)
    assert fight.game.to_move == "Rogue"


@pytest.mark.parametrize(
    ("hero", "foe", "faces", "expected"),
    [
        ("Fighter", "Gargoyle", (15, 4), 52 - 9 // 2),  # Resists slashing.
        ("Wizard", "Gargoyle", (15, 9), 52 - 9),
        ("Cleric", "Skeleton", (15, 3), 13 - 2 * 5),  # Vulnerable to bludgeoning.
        ("Wizard", "Hell Hound", (15, 9), 45),  # Immune to fire.
    ],
)
def test_damage_types(hero, foe, faces, expected):
    assert Fight(hero, foe).play(f"attack {foe}", *faces).get_health(foe) == expected


def test_the_near_zone_screens_the_far_zone_from_melee():
    fight = Fight("Fighter, Goblin Archer", "Goblin 1")
    assert fight.list_moves() == ["attack Goblin 1", "retreat"]
    fight.play("attack Goblin 1", 15, 2).play("action-surge")
    assert "attack Goblin Archer" in fight.list_moves()
    assert Fight("Goblin Archer").list_moves() == [f"attack {hero}" for hero in HEROES]


def test_a_ranged_attack_from_the_near_zone_has_disadvantage():
    fight = Fight("Wizard", "Ogre", settings={"zone[Wizard]": "near"})
    assert fight.play("attack Ogre", 19, 5).get_health("Ogre") == 59


def test_retreating_provokes_one_attack_for_each_reaction():
    fight = Fight("Fighter, Cleric", "Ogre", settings={"zone[Rogue]": "near"})
    fight.play("attack Ogre", 2).play("retreat", 12, 1, 2).play("done")
    assert (fight.get_health("Fighter"), fight.get_value("zone", "Fighter")) == (28 - 7, "far")
    assert fight.play("retreat").get_health("Cleric") == 24


def test_pack_tactics_needs_an_ally_and_trip_knocks_prone():
    # Advantage takes the 14, and Strength 5 + 5 fails against 11. The goblin then has advantage.
    fight = Fight("Wolf, Goblin 1, Fighter").play("attack Fighter", 3, 14, 1, 1, 5)
    assert (fight.get_health("Fighter"), fight.get_value("prone", "Fighter")) == (28 - 4, 1)
    fight.play("attack Fighter", 2, 14, 1)
    assert (fight.get_health("Fighter"), fight.get_value("prone", "Fighter")) == (24 - 3, 0)
    assert "retreat" not in fight.list_moves()
    assert Fight("Wolf").play("attack Fighter", 14, 1, 1, 6).get_value("prone", "Fighter") == 0


def test_advantage_and_disadvantage_cancel():
    fight = Fight("Wolf", "Goblin 1", settings={"poisoned[Wolf]": 2}).play("attack Fighter", 13)
    assert (fight.get_health("Fighter"), fight.get_value("poisoned", "Wolf")) == (28, 1)


def test_sneak_attack_needs_an_ally_beside_the_target_and_doubles_on_a_critical_hit():
    assert Fight("Rogue", "Ogre").play("attack Ogre", 9, 1, 5, 6).get_health("Ogre") == 59 - 15
    critical = Fight("Rogue", "Ogre").play("attack Ogre", 20, 1, 2, 3, 4, 5, 6)
    assert critical.get_health("Ogre") == 59 - 21 - 3
    far = Fight("Rogue", "Goblin Archer").play("attack Goblin Archer", 9, 1)
    assert far.get_health("Goblin Archer") == 7 - 4


def test_sneak_attack_applies_once_a_turn():
    fight = Fight("Rogue", "Ogre", settings={"action_surge[Rogue]": 1})
    fight.play("attack Ogre", 9, 1, 1, 1).play("action-surge").play("attack Ogre", 9, 1)
    assert fight.get_health("Ogre") == 59 - 6 - 4


def test_an_area_is_rolled_once_and_a_save_halves_it():
    # 11 fire. The thug saves with 13 + 0, and the ogre fails with 13 - 1.
    fight = Fight("Wizard", "Ogre, Thug").play("burning-hands Thug, Ogre", 3, 4, 4, 13, 13)
    assert (fight.get_health("Thug"), fight.get_health("Ogre")) == (32 - 5, 59 - 11)
    assert fight.get_value("first_spent", "Wizard") == 1


def test_a_spell_takes_the_lowest_slot_that_remains():
    fight = Fight("Wizard", "Ogre", settings={"first_spent[Wizard]": 4})
    assert fight.play("burning-hands Ogre", 1, 2, 3, 4, 1).get_health("Ogre") == 59 - 10
    assert fight.get_value("second_spent", "Wizard") == 1
    fight = Fight("Wizard", "Ogre, Goblin Archer", settings={"second_spent[Wizard]": 2})
    assert {move.split()[0] for move in fight.list_moves()} == {"attack", "sleep", "burning-hands"}


def test_shatter_reaches_the_far_zone():
    fight = Fight("Wizard", "Ogre, Goblin Archer").play("shatter Goblin Archer", 3, 3, 3, 13)
    assert fight.get_health("Goblin Archer") == 7 - 4
    assert fight.get_value("second_spent", "Wizard") == 1


def test_sleep_takes_the_weakest_first_and_damage_wakes_them():
    # Of 30: 7 for the goblin, none for the skeleton, and 23 is too little for the thug's 32.
    fight = Fight("Wizard, Fighter", "Goblin 1, Skeleton, Thug").play("sleep near", *[6] * 5)
    assert [fight.get_value("asleep", n) for n in ("Goblin 1", "Skeleton", "Thug")] == [10, 0, 0]
    fight = Fight("Wizard, Fighter", "Thug").play("sleep near", *[7] * 5).play("done")
    fight.play("attack Thug", 2, 6, 1, 1)  # With advantage, and critical.
    assert (fight.get_health("Thug"), fight.get_value("asleep", "Thug")) == (32 - 7, 0)


def test_shield_is_offered_only_if_it_stops_the_hit():
    fight = Fight("Goblin Archer, Ogre", settings={"zone[Wizard]": "near"})
    fight.play("attack Wizard", 12)  # 16 against armour 12.
    assert (fight.game.to_move, fight.list_moves()) == ("Wizard", ["cast-shield", "take-hit"])
    fight.play("cast-shield").play("attack Wizard", 10)  # 16 against armour 17.
    assert (fight.get_health("Wizard"), fight.get_value("first_spent", "Wizard")) == (17, 1)
    assert Fight("Goblin Archer").play("attack Wizard", 13, 1).get_health("Wizard") == 17 - 3


def test_bless_adds_to_attacks_and_one_slot_is_spent_in_a_turn():
    fight = Fight("Cleric, Fighter", "Ogre", settings={"health[Rogue]": 1})
    assert fight.play("bless Fighter, Rogue, Cleric").list_moves() == ["retreat", "done"]
    assert fight.play("done").play("attack Ogre", 4, 2, 1).get_health("Ogre") == 59 - 6


@pytest.mark.parametrize(
    ("faces", "remaining"),
    [
        ((15, 1, 1, 7, 1), 10),  # 6 damage, and 7 + 2 + 1 passes against 10.
        ((15, 1, 1, 6, 1), 0),
        ((20, 5, 5, 4, 4, 7, 1), 0),  # 22 damage makes the difficulty 11.
        ((20, 8, 8, 8, 8), 0),  # At 0 health there is no save.
    ],
)
def test_damage_tests_concentration(faces, remaining):
    fight = Fight("Cleric, Ogre, Fighter").play("bless Fighter, Rogue, Cleric").play("done")
    fight.play("attack Cleric", *faces)
    assert fight.get_value("concentrating", "Cleric") == remaining
    assert fight.get_value("blessed", "Fighter") == (remaining > 0)


@pytest.mark.parametrize(("rounds", "expected"), [(2, 1), (1, 0)])
def test_concentration_expires(rounds, expected):
    settings = {"concentrating[Cleric]": rounds, "blessed[Rogue]": 1, "blessed_by[Rogue]": "Cleric"}
    assert Fight("Cleric", "Ogre", settings=settings).get_value("blessed", "Rogue") == expected


@pytest.mark.parametrize(("face", "remaining"), [(9, 9), (10, 0)])
def test_blindness_lasts_until_a_save(face, remaining):
    fight = Fight("Cleric, Ogre").play("blindness Ogre", 9).play("done")  # 9 + 3 fails against 13.
    fight.play("attack Fighter", 19, 2, face)
    assert (fight.get_health("Fighter"), fight.get_value("blinded", "Ogre")) == (28, remaining)


def test_paralysis_skips_turns_and_makes_melee_hits_critical():
    # Constitution 5 + 4 fails against 10, both at the hit and as the skipped turn ends.
    fight = Fight("Ghoul, Fighter, Ogre").play("attack Fighter", 14, 1, 1, 5, 5)
    assert fight.get_value("paralysed", "Fighter") == 9
    assert fight.play("attack Fighter", 1, 12, 1, 1, 1, 1).get_health("Fighter") == 28 - 4 - 8


@pytest.mark.parametrize(
    ("before", "face", "expected"),
    [
        ((0, 0), 10, (0, 1, 0)),
        ((0, 0), 9, (0, 0, 1)),
        ((0, 0), 1, (0, 0, 2)),
        ((2, 2), 10, (0, 3, 0)),
        ((2, 2), 2, (0, 2, 3)),
        ((1, 2), 20, (1, 0, 0)),
    ],
)
def test_death_saves(before, face, expected):
    settings = {"health[Rogue]": 0}
    settings |= {"death_passes[Rogue]": before[0], "death_fails[Rogue]": before[1]}
    fight = Fight("Rogue, Ogre", faces=[face], settings=settings)
    names = "health", "death_passes", "death_fails"
    assert tuple(fight.get_value(name, "Rogue") for name in names) == expected


@pytest.mark.parametrize(
    ("health", "faces", "failures"),
    [
        (1, (19, 7, 6), 0),  # 17 damage leaves 16 over, which is less than the wizard's 17.
        (1, (19, 7, 7), 3),
        (0, (19, 19, 1, 1, 1, 1), 2),
    ],
)
def test_damage_at_or_past_0_health(health, faces, failures):
    fight = Fight("Ogre, Fighter", settings={"health[Wizard]": health, "zone[Wizard]": "near"})
    assert fight.play("attack Wizard", *faces).get_value("death_fails", "Wizard") == failures


def test_healing_word_raises_the_dying_but_not_the_dead():
    settings = {"health[Rogue]": 0, "death_fails[Rogue]": 2}
    settings |= {"health[Wizard]": 0, "death_fails[Wizard]": 3}
    fight = Fight("Cleric", "Ogre", settings=settings)
    assert "healing-word Wizard" not in fight.list_moves()
    fight.play("healing-word Rogue", 2)
    assert (fight.get_health("Rogue"), fight.get_value("death_fails", "Rogue")) == (5, 0)
    assert "attack Ogre" in fight.list_moves()


@pytest.mark.parametrize(("faces", "expected"), [((9, 1, 8), 1), ((9, 1, 7), 0), ((20, 1, 1), 0)])
def test_undead_fortitude(faces, expected):
    # 6 damage makes the difficulty 11, and the zombie has +3.
    fight = Fight("Fighter", "Zombie, Ogre", settings={"health[Zombie]": 2})
    assert fight.play("attack Zombie", *faces).get_health("Zombie") == expected


@pytest.mark.parametrize(
    ("foe", "faces", "damage"),
    [
        ("Hobgoblin", (15, 1, 3, 4), 2 + 7),
        ("Giant Spider", (15, 1, 4, 5, 6), 4 + 9),
        ("Giant Spider", (15, 1, 4, 5, 7), 4 + 4),
        ("Hell Hound", (15, 1, 1, 2, 3), 4 + 5),
    ],
)
def test_extra_damage(foe, faces, damage):
    fight = Fight(f"{foe}, Rogue", "Ogre").play("attack Fighter", *faces)
    assert fight.get_health("Fighter") == 28 - damage


def test_fire_breath_must_recharge():
    fight = Fight("Hell Hound, Rogue").play("breathe-fire Fighter, Cleric", *[2] * 6, 11, 11)
    assert (fight.get_health("Fighter"), fight.get_health("Cleric")) == (28 - 6, 24 - 12)
    assert fight.get_value("breath_spent", "Hell Hound") == 1
    for face, expected in (4, False), (5, True):
        fight = Fight("Hell Hound", faces=[face], settings={"breath_spent[Hell Hound]": 1})
        assert ("breathe-fire Fighter" in fight.list_moves()) == expected


@pytest.mark.parametrize(
    ("targeting", "faces", "name", "victim", "expected"),
    [
        ("weakest", (15, 1), "health", "Rogue", 5 - 3),
        ("strongest", (15, 1), "health", "Fighter", 28 - 3),
        ("dying", (15, 15, 1), "death_fails", "Wizard", 1),
    ],
)
def test_targeting(targeting, faces, name, victim, expected):
    settings = {"targeting": targeting, "health[Rogue]": 5, "health[Wizard]": 0}
    fight = Fight("Goblin Archer, Cleric", faces=faces, settings=settings, gm_plays=False)
    assert fight.get_value(name, victim) == expected


def start_after_a_fight(rest):
    settings = {"health[Fighter]": 3, "health[Rogue]": 0, "hit_dice[Wizard]": 0}
    settings |= {"wind_spent[Fighter]": 1, "health[Goblin 1]": 1}
    fight = Fight("Cleric, Wizard", "Goblin 1", settings=settings)
    fight.play("bless Fighter, Cleric, Wizard").play("done").play("attack Goblin 1", 15, 1, 1)
    assert fight.game.outcome == "victory"
    faces = [4, 6] if rest == "short" else [1, 1, 1, 20, *[1] * len(FOES)]
    settings = {"foes.pick": PICK, "rest": rest}
    return load("d20-combat").start(None, settings, after=fight.game, faces=faces)


@pytest.mark.parametrize(
    ("rest", "expected"),
    [("no_rest", (3, 1, 1, 1, 1, 0, 7)), ("long", (28, 21, 0, 0, 0, 1, 7))],
)
def test_the_party_carries_to_the_next_fight(rest, expected):
    game = start_after_a_fight(rest)
    entries = [
        *(("health", "Fighter"), ("health", "Rogue"), ("first_spent", "Cleric")),
        *(("blessed", "Fighter"), ("wind_spent", "Fighter"), ("hit_dice", "Wizard")),
        ("health", "Goblin 1"),
    ]
    assert tuple(get_entry(game, *entry) for entry in entries) == expected


def test_a_short_rest_spends_hit_dice_and_restores_features_but_not_slots():
    game = start_after_a_fight("short")
    for move in "recover", "recover", "ready":
        game.move(move)
    assert game.to_move == "Rogue"
    entries = [get_entry(game, name, "Fighter") for name in ("health", "hit_dice", "wind_spent")]
    assert entries == [3 + 6 + 8, 1, 0]
    assert get_entry(game, "first_spent", "Cleric") == 1


def test_the_odds_of_a_duel_equal_the_geometric_series():
    row = {"health": 1, "armour": 15, "damage": 1}
    settings = {"party": {"Ann": row | {"aim": 6}}, "foes": {"Imp": row | {"aim": 2}}}
    hero_hits, foe_hits, hero_first = Fraction(12, 20), Fraction(8, 20), Fraction(210, 400)
    wins_if_first = hero_hits / (1 - (1 - hero_hits) * (1 - foe_hits))
    expected = wins_if_first * (hero_first + (1 - hero_first) * (1 - foe_hits))
    assert load("d20-combat").odds(None, settings).outcomes["victory"] == expected


def test_two_homebrew_monsters_combine():
    for name in "d20-leech", "d20-cinder-imp":
        assert hackdsl.shipped()[name].read_text("utf-8").count("\n") < 15
    ruleset = hackdsl.loads("hackdsl: 1\nextends: [d20-leech, d20-cinder-imp]")
    assert ruleset.warnings() == []
    # The imp dies and bursts for 8, which the cleric halves. The leech bites for 3, and heals 3.
    faces = [20, 1, 1, 1, 10, 1, 15, 1, 4, 4, 1, 20, 15, 1]
    settings = {"foes.pick": "Leech, Cinder Imp", "health[Leech]": 10}
    game = ruleset.start(None, settings, faces=faces)
    for move in "attack Cinder Imp", "done", "attack Fighter":
        game.move(move)
    health = [get_entry(game, "health", name) for name in ("Fighter", "Cleric", "Leech")]
    assert health == [28 - 8 - 3, 24 - 4, 13]


def test_the_core_names_no_ability():
    abilities = {effect["name"] for effect in load("d20-combat").describe()["effects"]}
    abilities -= {"reacted", "death_passes", "death_fails"}
    text = "".join(
        hackdsl.shipped()[f"d20-{part}"].read_text("utf-8") for part in ("core", "turns")
    )
    assert len(abilities) > 30
    assert [name for name in abilities if name in text] == []


def test_the_day_carries_the_party_through_three_fights():
    # With no initiative or armour to speak of, each foe hits once for 2 and then dies. The rest
    # before the last fight heals 1, and each fight's foe has the same name.
    hero = {"health": 9, "armour": 1, "aim": 30, "damage": 9, "hit_die": 1, "initiative": -10}
    foe = {"health": 5, "armour": 1, "aim": 30, "damage": 2, "initiative": 19}
    settings = {"road.party": {"Ann": hero | {"traits": "first_slots 2, shield"}}}
    for fight in "road", "crypt", "lair":
        settings |= {f"{fight}.foes": {"Imp": foe}, f"{fight}.foes.pick": "Imp"}
    game = load("d20-day").start(None, settings, dice=lambda *request: 10, gm_plays=False)
    for move in "attack Imp", "attack Imp", "recover", "attack Imp":
        game.move(move)
    values = {name: var["value"] for name, var in game.view("gm")["vars"].items()}
    assert game.outcome == "survived"
    assert (values["health_left"], values["slots_left"]) == (9 - 3 * 2 + 1, 2)
