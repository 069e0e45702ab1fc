"""Check the numbers in the manual's examples against calculations that use no hackdsl code."""

import re
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb
from pathlib import Path

import pytest

import hackdsl

DOCS = Path(__file__).parents[2] / "docs"
D6 = range(1, 7)


def extract_rulesets(page):
    text = (DOCS / page).read_text("utf-8")
    return dict(re.findall(r"(?s)```yaml\n# (\S+)\.hack\.yaml\n(.*?)```", text))


RECIPES = extract_rulesets("cookbook.md") | extract_rulesets("anydice.md")


def compute_odds(name, settings=None, **options):
    return hackdsl.loads(RECIPES[name], others=RECIPES).odds(None, settings, **options)


def compute_mean(values):
    values = list(values)
    return Fraction(sum(values), len(values))


def compute_binomial(count, probability):
    return [
        comb(count, k) * probability**k * (1 - probability) ** (count - k) for k in range(count + 1)
    ]


@pytest.mark.parametrize("name", [name for name in RECIPES if name != "kind"])
def test_recipe_is_clean(name):
    assert [
        str(diagnostic) for diagnostic in hackdsl.validate_text(RECIPES[name], others=RECIPES)
    ] == []


def test_bestiary():
    settings = {"foes": "Name,AC\nGoblin,15\nWolf,13\nTroll,16\n", "foes.pick": "2 Goblin, Wolf"}
    assert compute_odds("volley", settings).win == Fraction(11, 20) ** 2 * Fraction(13, 20)


def test_sharing_house_rules():
    assert compute_odds("reef").win == compute_mean(a + b >= 9 for a, b in product(D6, D6))
    credit = hackdsl.loads(RECIPES["reef"], others=RECIPES).credit
    assert all(author in credit for author in ("Ana", "Bo", "Cy"))


def test_advantage():
    hit = Fraction(9, 20)
    expected = {"disadvantage": hit**2, "plain": hit, "advantage": 1 - (1 - hit) ** 2}
    assert {edge: compute_odds("ledge", {"edge": edge}).win for edge in expected} == expected


def test_degrees_of_success():
    totals = [a + b + 1 for a, b in product(D6, D6)]
    bands = {"agreed": (10, 13), "haggled": (7, 9), "refused": (4, 6), "insulted": (3, 3)}
    assert compute_odds("parley").outcomes == {
        name: compute_mean(low <= total <= high for total in totals)
        for name, (low, high) in bands.items()
    }


def test_opposed_rolls():
    pairs = list(product(*(enumerate(compute_binomial(dice, Fraction(1, 3))) for dice in (4, 3))))
    ahead = sum(
        p * q for (player_hits, p), (opponent_hits, q) in pairs if player_hits > opponent_hits
    )
    behind = sum(
        p * q for (player_hits, p), (opponent_hits, q) in pairs if player_hits < opponent_hits
    )
    assert compute_odds("wrestle").win == ahead / (ahead + behind)


def test_a_deck():
    def compute_best_value(card, deck, needed):
        def evaluate_call(sign):
            return compute_mean(
                compute_best_value(next_card, deck[:index] + deck[index + 1 :], needed - 1)
                if sign * (next_card - card) > 0
                else 0
                for index, next_card in enumerate(deck)
            )

        return max(evaluate_call(1), evaluate_call(-1)) if needed else 1

    assert compute_odds("cards").win == compute_best_value(3, (1, 1, 2, 2, 3, 4, 4, 5, 5), 3)


@pytest.mark.parametrize("patrol", range(3, 7))
def test_a_clock(patrol):
    def compute_best_value(needed, ticks):
        if needed <= 0 or ticks <= 0:
            return int(needed <= 0)
        pick = compute_mean(compute_best_value(needed - gain, ticks - 1) for gain in (0, 1, 1))
        return max(
            pick, compute_mean(compute_best_value(needed - gain, ticks - 2) for gain in (1, 2, 3))
        )

    assert compute_odds("vault", {"patrol": patrol}).win == compute_best_value(4, patrol)


def test_push_your_luck():
    @cache
    def compute_expected_pearls(pearls, threshold):
        if pearls >= threshold:
            return pearls
        return compute_mean(
            0 if roll == 1 else compute_expected_pearls(pearls + roll, threshold) for roll in D6
        )

    # A dive loses the pearls with probability 1/6 and gains 20/6 on average, so it is optimal below
    # 20.
    actual = compute_odds("pearls", tactics="stop_at_ten")
    assert (actual.best.score, actual.score) == (
        compute_expected_pearls(0, 20),
        compute_expected_pearls(0, 10),
    )


def test_a_roster():
    party = {"Brann": -1, "Sister Ash": 1, "Wren": 7}
    expected = compute_mean(
        sum(roll + bonus >= 13 for roll, bonus in zip(rolls, party.values(), strict=True)) >= 2
        for rolls in product(range(1, 21), repeat=3)
    )
    rows = {name: {"stealth": bonus} for name, bonus in party.items()}
    assert compute_odds("sneak", {"party": rows}).win == expected


def test_initiative():
    aim = {"Ilsa": 2 / 6, "Tomas": 1 / 6, "Outlaw": 4 / 6}

    @cache
    def compute_arrest_probability(order, law, turn):
        actor, next_turn = order[turn % 3], turn + 1
        if not law or turn > 120:
            return 0
        missed = compute_arrest_probability(order, law, next_turn)
        if actor != "Outlaw":
            return aim[actor] + (1 - aim[actor]) * missed if actor in law else missed
        return (
            aim[actor]
            * min(compute_arrest_probability(order, law - {target}, next_turn) for target in law)
            + missed / 3
        )

    # On equal initiative, the later seat goes first.
    orders = [
        tuple(
            name
            for *_, name in sorted(zip((a + 2, b, c + 1), range(3), aim, strict=True), reverse=True)
        )
        for a, b, c in product(D6, repeat=3)
    ]
    expected = sum(
        compute_arrest_probability(order, frozenset(["Ilsa", "Tomas"]), 0) for order in orders
    ) / len(orders)
    assert float(compute_odds("showdown").win) == pytest.approx(expected, abs=1e-9)


def test_a_campaign():
    road, wounds = hackdsl.loads(RECIPES["road"]), compute_binomial(3, Fraction(1, 3))
    assert road.odds().win == sum(wounds[:3])
    assert road.odds(after=road.start(faces="1,2,6")).win == sum(wounds[:2])


def test_a_hidden_roll():
    game = hackdsl.loads(RECIPES["chest"]).start(faces="1,2")
    game.move("search")
    trapped = Fraction(1, 6) / (Fraction(1, 6) + Fraction(1, 2))
    assert {hint.move: hint.win for hint in game.hint()} == {
        "open": 1 - trapped,
        "search": 1 - trapped / 3,
    }
    assert [event for event in game.events("player") if event["event"] == "roll"] == []


@pytest.mark.parametrize("purse", range(3, 7))
def test_sealed_bids(purse):
    from scipy.optimize import linprog

    @cache
    def compute_game_value(ada, bo, won, lost):
        if 2 in (won, lost):
            return float(won == 2)
        # Solve for Ada's maximin value over Bo's bids.
        constraints = [
            [
                -compute_game_value(ada - a, bo - b, won + (a > b), lost + (a <= b))
                for a in range(ada + 1)
            ]
            + [1]
            for b in range(bo + 1)
        ]
        bid_count = ada + 1
        return -linprog(
            [0] * bid_count + [-1], constraints, [0] * (bo + 1), [[1] * bid_count + [0]], [1]
        ).fun

    assert float(compute_odds("auction", {"purse": purse}).win) == pytest.approx(
        compute_game_value(purse, 3, 0, 0)
    )


@pytest.mark.parametrize(("name", "tries"), [("lock", 3), ("kind", 4)])
def test_balance(name, tries):
    for skill in range(3):
        miss = compute_mean(a + b + skill < 10 for a, b in product(D6, D6))
        assert compute_odds(name, {"skill": skill}).win == 1 - miss**tries


def test_the_readmes_fight():
    # Indexed by actor: Brann, Wren, the ogre. `hits` is each hero's probability of hitting the
    # ogre, and `is_hit` that of being hit.
    hits, is_hit, damage = (0.75, 0.8), (0.45, 0.55), (range(4, 10), range(4, 8), range(4, 10))

    @cache
    def compute_win_probability(health, order):
        """`order[0]` acts first. A round in which all miss returns to the same state."""
        standing = [hero for hero in (0, 1) if health[hero] > 0]
        if health[2] <= 0 or not standing:
            return float(health[2] <= 0)
        total, all_missed = 0, 1
        for turn_index, actor in enumerate(order):
            attacks = (
                [(hero, is_hit[hero] / len(standing)) for hero in standing] if actor == 2 else []
            )
            attacks += [(2, hits[actor])] if actor in standing else []
            for (target, probability), damage_roll in product(attacks, damage[actor]):
                remaining_health = tuple(
                    max(points - damage_roll * (index == target), 0)
                    for index, points in enumerate(health)
                )
                successor_value = compute_win_probability(
                    remaining_health, order[turn_index + 1 :] + order[: turn_index + 1]
                )
                total += all_missed * probability * successor_value / len(damage[actor])
            all_missed *= 1 - sum(probability for _, probability in attacks)
        return total / (1 - all_missed)

    orders = (
        tuple(index for _, index in sorted([(a, 0), (b + 3, 1), (c, 2)], reverse=True))
        for a, b, c in product(range(1, 21), repeat=3)
    )
    expected = sum(compute_win_probability((10, 6, 26), order) for order in orders) / 8000
    assert f"at {expected:.2%}." in (DOCS.parent / "README.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "predicate"),
    [
        ("A six", lambda dice: max(dice) == 6),
        ("Three of a kind", lambda dice: max(map(dice.count, dice)) >= 3),
        ("A run of three", lambda dice: any({n, n + 1, n + 2} <= set(dice) for n in D6)),
    ],
)
def test_questions_about_a_pool(name, predicate):
    text = re.search(rf"\| {name} \| `(.*)`", (DOCS / "expressions.md").read_text("utf-8"))[1]
    rules = f"hackdsl: 1\nfunctions:\n  has:\n    let: {{pool: 4d6}}\n    value: {text}"
    actual = hackdsl.loads(rules).expression("has").odds().outcomes[True]
    assert actual == compute_mean(map(predicate, product(D6, repeat=4)))


ANYDICE = {
    "3d6 + 2": ([6] * 3, lambda *faces: sum(faces) + 2),
    "4d6kh3": ([6] * 4, lambda *faces: sum(faces) - min(faces)),
    "2d20kl1": ([20] * 2, min),
    "3d20dh1dl1": ([20] * 3, lambda *faces: sorted(faces)[1]),
    "sort(4d6)[-2]": ([6] * 4, lambda *faces: sorted(faces, reverse=True)[1]),
    "max(d6, d8)": ([6, 8], max),
    "count(8d6 >= 5)": ([3] * 8, lambda *faces: faces.count(3)),
    "abs(d6 - d6)": ([6, 6], lambda a, b: abs(a - b)),
    # The mean m of an exploding d6 is 3.5 + m / 6.
    "d6!!": ([], lambda: Fraction(7, 2) * Fraction(6, 5)),
    "one_of([1, 2, 4, 4])": ([4], lambda face: (1, 2, 4, 4)[face - 1]),
    "floor(2d6 / 2)": ([6, 6], lambda a, b: (a + b) // 2),
    "1 if d20 + 5 == 20 else 0": ([20], lambda face: face == 15),
}


def test_the_table_of_anydice():
    rows = re.findall(
        r"(?m)^\| `.*` \| `(.*)` \| ([\d.]+) \|$", (DOCS / "anydice.md").read_text("utf-8")
    )
    assert [text for text, _ in rows] == list(ANYDICE)
    for text, documented_mean in rows:
        sides, evaluate_faces = ANYDICE[text]
        expected = compute_mean(
            evaluate_faces(*faces) for faces in product(*(range(1, n + 1) for n in sides))
        )
        assert float(hackdsl.odds(text).mean) == pytest.approx(float(expected))
        assert float(documented_mean) == round(float(expected), 3)


def test_anydice_functions_and_choices():
    pool = hackdsl.loads(RECIPES["pool"])
    nets = product([1] * 4 + [0] * 5 + [-1], repeat=3)
    assert pool.expression("net").odds().at_least(1) == compute_mean(
        sum(faces) >= 1 for faces in nets
    )
    last = compute_mean(D6)
    assert compute_odds("reroll").score == compute_mean(
        max(a, compute_mean(max(b, last) for b in D6)) for a in D6
    )


@pytest.mark.parametrize(
    ("anydice_text", "expected"),
    [
        ("output [highest 3 of 4d6]", "4d6kh3"),
        ("[lowest 1 of 2d20] + 5", "2d20kl1"),
        ("[explode d6]", "d6!!"),
        ("[count {5, 6} in 8d6]", "count(8d6 in [5, 6])"),
        ("[count 6 in 8d6]", "count(8d6 == 6)"),
        ("2@4d6", "sort(4d6)[-2]"),
        ("d{1,2,4,4}", "one_of([1,2,4,4])"),
        ("output 3d6", "output"),
    ],
)
def test_anydice_notation_gets_its_translation(anydice_text, expected):
    with pytest.raises(hackdsl.RulesetError) as caught:
        hackdsl.odds(anydice_text)
    assert f"`{expected}`" in caught.value.hint


def test_turns_of_several_actions():
    @cache
    def compute_win(ogre, health):
        def play_turn(strike_count, hit_probability):
            """Return the chance to win. A turn that changes nothing is repeated."""
            win = repeat = 0
            for hits, probability in enumerate(compute_binomial(strike_count, Fraction(1, 2))):
                if hits >= ogre:
                    win += probability
                    continue
                if health > 1:
                    win += probability * hit_probability * compute_win(ogre - hits, 1)
                survival = probability * (1 - hit_probability)
                win += survival * compute_win(ogre - hits, health) if hits else 0
                repeat += 0 if hits else survival
            return win / (1 - repeat)

        return play_turn(1, Fraction(1, 6)) if health == 1 else play_turn(2, Fraction(2, 3))

    assert compute_odds("ogre", tactics="wary").win == compute_win(4, 2)


def test_foes_who_pick_their_targets():
    # Every arrow goes at Mira, who survives one hit.
    ruthless = sum(compute_binomial(4, Fraction(1, 2))[:2])
    careless = compute_mean(
        shots.count("Mira") < 2 and shots.count("Brann") < 4
        for shots in product(["Mira", "Brann", "miss", "miss"], repeat=4)
    )
    assert compute_odds("archer", {"archer": "ruthless"}).win == ruthless
    assert compute_odds("archer").win == careless


def test_abilities_and_conditions():
    def compute_round(spider, ilsa, can_parry, is_parrying):
        """Return the chance to win from the start of a round. One with no hit is repeated."""
        spider_hit = 0 if is_parrying else Fraction(1, 2)
        win = repeat = 0
        for is_bitten, is_hit in product((False, True), repeat=2):
            ilsa_hit = Fraction(1, 6) if is_bitten else Fraction(1, 2)
            probability = (spider_hit if is_bitten else 1 - spider_hit) * (
                ilsa_hit if is_hit else 1 - ilsa_hit
            )
            if is_bitten or is_hit or is_parrying:
                state = spider - is_hit, ilsa - is_bitten, can_parry and not is_parrying
                win += probability * compute_win(*state)
            else:
                repeat = probability
        return win / (1 - repeat)

    @cache
    def compute_win(spider, ilsa, can_parry):
        if not (spider and ilsa):
            return int(ilsa > 0)
        return max(compute_round(spider, ilsa, can_parry, choice) for choice in {False, can_parry})

    assert compute_odds("spider").win == compute_win(2, 2, True)
