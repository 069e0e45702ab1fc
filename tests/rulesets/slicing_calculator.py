"""A reference implementation of the rules of slicing."""

from collections import Counter
from fractions import Fraction
from functools import cache
from types import SimpleNamespace
from typing import NamedTuple

# S success, A advantage, F failure, T threat, ! triumph, ? despair.
FACES = {
    "boost": "- - S SA AA A",
    "setback": "- - F F T T",
    "ability": "- S S SS A A SA AA",
    "difficulty": "- F FF T T T TT FT",
    "proficiency": "- S S SS SS A SA SA SA AA AA S!",
    "challenge": "- F F FF FF T T FT FT TT TT F?",
}
LEVELS = ["simple", "easy", "average", "hard", "daunting", "formidable"]
INTRUDER, DEFENDER = 0, 1
DEFAULTS = {
    "intruder_intellect": 3,
    "intruder_computers": 2,
    "defender_intellect": 2,
    "defender_computers": 2,
    "security": "average",
    "programs": 1,
    "program_quality": "average",
    "credentials": False,
    "defended": True,
    "alert": False,
    "aim": "commands",
    "commands": 1,
    "rounds": 6,
    "command_difficulty": "average",
    "signature_parts": 3,
}


def upgrade_pool(basic, upgraded, dice, upgrades):
    pool = [basic] * dice
    for _ in range(upgrades):
        if basic in pool:
            pool[pool.index(basic)] = upgraded
        else:
            pool.append(basic)
    return tuple(pool)


def build_skill_pool(*ranks):
    return upgrade_pool("ability", "proficiency", max(ranks), min(ranks))


def build_difficulty_pool(dice, upgrades=0):
    return upgrade_pool("difficulty", "challenge", dice, upgrades)


@cache
def count_net_symbols(pool):
    """Count the face combinations for each (successes, advantages, any triumph, any despair)."""
    if not pool:
        return Counter([(0, 0, False, False)])
    combination_counts = Counter()
    for face in FACES[pool[-1]].split():
        hits, advantages = face.count("S") - face.count("F"), face.count("A") - face.count("T")
        for (s, a, triumph, despair), count in count_net_symbols(pool[:-1]).items():
            combination_counts[
                s + hits, a + advantages, triumph or "!" in face, despair or "?" in face
            ] += count
    return combination_counts


@cache
def compute_check_distribution(pool):
    """Return the probability of each (passed, earns a boost, reveals the intruder)."""
    combination_counts = Counter()
    for (s, a, triumph, despair), count in count_net_symbols(pool).items():
        combination_counts[s > 0, a >= 2 or triumph, a <= -2 or despair] += count
    return {
        result: Fraction(count, combination_counts.total())
        for result, count in combination_counts.items()
    }


def compute_check_probability(
    characteristic=3, skill=2, difficulty="average", boost=0, setback=0, upgrades=0
):
    pool = build_skill_pool(characteristic, skill) + build_difficulty_pool(
        LEVELS.index(difficulty), upgrades
    )
    pool += ("boost",) * boost + ("setback",) * setback
    return sum(
        probability
        for (passed, _, _), probability in compute_check_distribution(pool).items()
        if passed
    )


class Position(NamedTuple):
    active: int
    aware: bool
    enacted: int = 0
    access: tuple = (False, True)
    boost: tuple = (0, 0)
    parts: tuple = (0, 0)
    harder: tuple = (0, 0)

    def replace_seat_value(self, seat, field, value):
        pair = list(getattr(self, field))
        pair[seat] = value
        return self._replace(**{field: tuple(pair)})


def iter_checks(rules, position, actor):
    """Yield each available check: the dice that it adds, and the positions or payoffs that a pass
    can give.
    """

    def build_opposing_dice(level, increase=0):
        return build_difficulty_pool(min(5, LEVELS.index(level) + increase))

    if not position.access[actor]:
        level = "simple" if rules.credentials or actor == DEFENDER else rules.security
        yield (
            build_opposing_dice(level, position.harder[actor]),
            [position.replace_seat_value(actor, "access", True)],
        )
        return
    if position.active < rules.programs:
        yield build_opposing_dice("average"), [position._replace(active=position.active + 1)]
    if position.active:
        yield (
            build_opposing_dice(rules.program_quality),
            [position._replace(active=position.active - 1)],
        )
    if position.active and actor == INTRUDER:
        return
    enacted = position.enacted + (actor == INTRUDER and rules.aim == "commands")
    done = 1 if enacted == rules.commands else position._replace(enacted=enacted)
    yield build_opposing_dice(rules.command_difficulty), [done]
    yield build_opposing_dice("hard"), [int(actor == INTRUDER and rules.aim == "lockdown")]
    if position.aware and position.access[1 - actor]:
        ranks = rules.ranks[1 - actor]
        opposed = build_difficulty_pool(max(ranks), min(ranks)) + ("boost",) * position.parts[actor]
        expelled = position.replace_seat_value(1 - actor, "access", False)
        if position.parts[actor] == rules.signature_parts:
            yield opposed, [expelled.replace_seat_value(1 - actor, "harder", 2)]
            yield opposed, [position]
        else:
            yield opposed, [expelled]
            yield (
                opposed,
                [position, position.replace_seat_value(actor, "parts", position.parts[actor] + 1)],
            )


def compute_encounter_win_probability(**settings):
    rules = SimpleNamespace(**DEFAULTS | settings)
    rules.ranks = [
        (rules.intruder_intellect, rules.intruder_computers),
        (rules.defender_intellect, rules.defender_computers),
    ]

    def end_turn(position, actor, rounds):
        if actor == INTRUDER and position.aware:
            return solve_turn(position, DEFENDER, rounds)
        return solve_turn(position, INTRUDER, rounds - 1) if rounds > 1 else 0

    @cache
    def solve_turn(position, actor, rounds):
        optimise = max if actor == INTRUDER else min

        def evaluate_result(successor, boosted, is_detected):
            if isinstance(successor, int):
                return successor
            aware = successor.aware or (is_detected and actor == INTRUDER and rules.defended)
            successor = successor.replace_seat_value(actor, "boost", int(boosted))._replace(
                aware=aware
            )
            return end_turn(successor, actor, rounds)

        skill_pool = build_skill_pool(*rules.ranks[actor]) + ("boost",) * position.boost[actor]
        move_values = [
            sum(
                probability
                * optimise(
                    evaluate_result(successor, *extras)
                    for successor in (on_pass if passed else [position])
                )
                for (passed, *extras), probability in compute_check_distribution(
                    skill_pool + dice
                ).items()
            )
            for dice, on_pass in iter_checks(rules, position, actor)
        ]
        return optimise([end_turn(position, actor, rounds), *move_values])

    return solve_turn(
        Position(rules.programs, rules.alert and rules.defended), INTRUDER, rules.rounds
    )
