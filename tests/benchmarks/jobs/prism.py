"""PRISM models of four games at their default inputs, written independently of our rulesets."""

from collections import Counter
from fractions import Fraction
from functools import cache, reduce
from itertools import product

BOTCH = -1


def _format_model(variables, commands, win):
    lines = "".join(f"  {line};\n" for line in (*variables, *commands))
    return f'mdp\nmodule game\n{lines}endmodule\nlabel "win" = {win};\n'


def _format_command(guard, branches):
    """Format a command from (probability, updates) `branches`, merging equal updates."""
    probabilities = Counter()
    for probability, updates in branches:
        probabilities[" & ".join(f"({name}'={value})" for name, value in updates.items())] += (
            probability
        )
    return f"[] {guard} -> " + " + ".join(
        f"{p} : {updates}" for updates, p in probabilities.items()
    )


def _compute_pool_distribution(dice):
    """Return the distribution of the sum of `dice`, whose faces are tuples."""

    def add_die(sums, faces):
        joined = Counter()
        for (total, probability), face in product(sums.items(), faces):
            joined[tuple(map(sum, zip(total, face, strict=True)))] += probability / len(faces)
        return joined

    return reduce(add_die, dice, {(0,) * len(dice[0][0]): Fraction(1)})


def build_race_model(root):
    moves = ((0, 1, 2), (0, 0, 0, 4))
    commands = [
        _format_command(
            f"depth<{root} & trace<{root}",
            [
                (
                    Fraction(1, 3 * len(gains)),
                    {"depth": f"min({root},depth+{gain})", "trace": f"min({root},trace+{lost})"},
                )
                for gain, lost in product(gains, range(3))
            ],
        )
        for gains in moves
    ]
    return _format_model(
        [f"depth : [0..{root}]", f"trace : [0..{root}]"], commands, f"depth={root}"
    )


def build_pig_model(target):
    """The second player always holds at 10. `end` is 1 once the first has won, and 2 if not."""
    variables = [f"{name} : [0..{target}]" for name in ("bank0", "bank1", "pot")]
    variables += ["me : [0..1]", "end : [0..2]"]
    sixth, commands = Fraction(1, 6), []
    for me, may_roll, may_hold in (0, "true", "true"), (1, "pot<10", "pot>=10"):
        turn, handover = f"end=0 & me={me}", {"pot": 0, "me": 1 - me}
        terminal_updates = {"end": 1 + me, "bank0": 0, "bank1": 0, "pot": 0, "me": 0}
        rolls = [(sixth, handover)]
        for face in range(2, 7):
            wins, continuing = f"bank{me}+pot+{face}>={target}", {"pot": f"pot+{face}"}
            updates = {
                name: f"({wins} ? {value} : {continuing.get(name, name)})"
                for name, value in terminal_updates.items()
            }
            rolls.append((sixth, updates))
        commands.append(_format_command(f"{turn} & {may_roll}", rolls))
        hold_updates = handover | {f"bank{me}": f"bank{me}+pot"}
        commands.append(_format_command(f"{turn} & {may_hold}", [(1, hold_updates)]))
    return _format_model(variables, commands, "end=1")


@cache
def _compute_success_distribution(dice, difficulty):
    faces = [(face >= difficulty, face == 1) for face in range(1, 11)]
    probabilities = Counter()
    for (hits, ones), probability in _compute_pool_distribution([faces] * dice).items():
        probabilities[BOTCH if ones and not hits else max(0, hits - ones)] += probability
    return probabilities


def build_active_model():
    """Time is in half hours from the end of the firewall roll.

    `free` is the free time remaining.
    """
    last, sweep, needed, max_window, pool, difficulty = 18, 8, 5, 10, 6, 7
    variables = [
        f"window : [0..{max_window}]", f"time : [0..{last}]", f"progress : [0..{needed}]",
        f"free : [0..{2 * pool}]", "inside : bool", "edge : bool", "planted : bool",
        "chased : bool", "lost : bool",
    ]  # fmt: skip
    # All lost games share one state, and so do all won games.
    cleared = dict.fromkeys(("window", "time", "progress", "free"), 0)
    cleared |= dict.fromkeys(("inside", "edge", "planted", "chased"), "false")
    lost, won = cleared | {"lost": "true"}, cleared | {"progress": needed}

    def advance_time(duration, alarms, **updates):
        chased = f"free<{duration} & ({alarms} | mod(time+{duration},{sweep})=0)"
        return updates | {
            "time": f"time+{duration}",
            "free": f"max(0,free-{duration})",
            "chased": chased,
        }

    def build_inside_updates(count, **updates):
        alarms = "true" if count == BOTCH else "edge" if count == 0 else "false"
        return advance_time(1, alarms, inside="true", **updates)

    def build_window_updates(count):
        window = f"min({max_window},window+{max(count, 0)})"
        return advance_time(2, str(count == BOTCH).lower(), window=window) if count else lost

    entry = _compute_success_distribution(pool, difficulty).items()
    commands = [
        _format_command(
            f"window=0 & !lost & progress<{needed}",
            [(p, {"window": n} if n > 0 else lost) for n, p in entry],
        ),
        _format_command(
            f"window>0 & !chased & !inside & time+2<={last}",
            [(p, build_window_updates(n)) for n, p in entry],
        ),
        _format_command("window>0 & !chased", [(1, lost)]),
        _format_command("chased", _iter_chase_branches(pool, lost)),
    ]
    for window in range(1, max_window + 1):
        ready, rolls = (
            f"window={window} & !chased & time<{last}",
            _compute_success_distribution(window, difficulty),
        )
        for progress in range(needed):
            work = [
                (
                    p,
                    won
                    if progress + n >= needed
                    else build_inside_updates(n, progress=progress + max(n, 0)),
                )
                for n, p in rolls.items()
            ]
            commands.append(_format_command(f"{ready} & progress={progress}", work))
        plant = [(p, build_inside_updates(n, planted=str(n > 0).lower())) for n, p in rolls.items()]
        commands.append(_format_command(f"{ready} & !planted", plant))
    return _format_model(variables, commands, f"progress={needed}")


def _iter_chase_branches(pool, lost):
    """Yield the chase's branches, conditioned on no tie, because ties are rerolled."""
    rolls = [
        (max(count, 0), probability)
        for count, probability in _compute_success_distribution(pool, 6).items()
    ]
    pairs = [
        (hits, hits - opposing_hits, p * q)
        for (hits, p), (opposing_hits, q) in product(rolls, rolls)
    ]
    decided = sum(probability for _, lead, probability in pairs if lead)
    for hits, lead, probability in pairs:
        free, edge = 2 * hits if lead >= 5 else 0, str(lead <= 2).lower()
        if lead:
            updates = {"chased": "false", "edge": edge, "free": free}
            yield probability / decided, updates if lead > 0 else lost


# ! is a triumph, and ? a despair.
_SYMBOL_DICE = {
    "b": "- - S SA AA A",
    "a": "- S S SS A A SA AA",
    "d": "- F FF T T T TT FT",
    "p": "- S S SS SS A SA SA SA AA AA S!",
    "c": "- F F FF FF T T FT FT TT TT F?",
}


@cache
def _compute_check_distribution(dice):
    """Return the distribution of (passed, earns a boost, is noticed)."""
    faces = {
        die: [
            (
                face.count("S") - face.count("F"),
                face.count("A") - face.count("T"),
                "!" in face,
                "?" in face,
            )
            for face in face_text.split()
        ]
        for die, face_text in _SYMBOL_DICE.items()
    }
    probabilities = Counter()
    for (net, edge, triumphs, despairs), probability in _compute_pool_distribution(
        [faces[die] for die in dice]
    ).items():
        probabilities[net > 0, edge >= 2 or triumphs > 0, edge <= -2 or despairs > 0] += probability
    return probabilities


def build_encounter_model(alert):
    """Both slicers play for the intruder's win. Their variables end in 0 and 1."""
    variables = [
        "round_ : [1..7]", "me : [0..1]", f"aware : bool init {str(alert).lower()}",
        "running : bool init true", "picking : bool", "end : [0..2]", "access0 : bool",
        "access1 : bool init true",
    ]  # fmt: skip
    for me in 0, 1:
        variables += [f"boost{me} : [0..1]", f"parts{me} : [0..3]", f"flagged{me} : bool"]
    commands = [command for me in (0, 1) for command in _iter_slicer_commands(me)]
    return _format_model(variables, commands, "end=1")


def _iter_slicer_commands(me):
    rival, playing = 1 - me, f"me={me} & end=0 & round_<7"
    turn, skill_dice, opposing = f"{playing} & !picking", ("ppa", "pp")[me], ("cc", "ccd")[me]

    def build_next_turn_updates(noticed=False):
        if me == 1:
            return {"me": 0, "round_": "round_+1"}
        if noticed:
            return {"me": 1, "aware": "true"}
        return {"me": "(aware ? 1 : 0)", "round_": "(aware ? round_ : round_+1)"}

    def iter_check_commands(guard, difficulty_dice, effect):
        for boost in 0, 1:
            branches = []
            for (passed, edge, noticed), probability in _compute_check_distribution(
                skill_dice + difficulty_dice + "b" * boost
            ).items():
                updates = {f"boost{me}": int(edge)} | (effect if passed else {})
                updates |= {} if "picking" in updates else build_next_turn_updates(noticed)
                branches.append((probability, effect if "end" in updates else updates))
            yield _format_command(f"{turn} & boost{me}={boost} & {guard}", branches)

    control = f"access{me}" + (" & !running" if me == 0 else "")
    for flagged, harder in (f"!flagged{me}", ""), (f"flagged{me}", "dd"):
        security = ("dd", "")[me] + harder
        yield from iter_check_commands(
            f"!access{me} & {flagged}", security, {f"access{me}": "true"}
        )
    yield from iter_check_commands(f"access{me} & running", "dd", {"running": "false"})
    yield from iter_check_commands(f"access{me} & !running", "dd", {"running": "true"})
    yield from iter_check_commands(control, "dd", {"end": 1} if me == 0 else {})
    yield from iter_check_commands(control, "ddd", {"end": 2})
    for parts in range(4):
        guard = f"{control} & aware & access{rival} & parts{me}={parts}"
        expelled = {f"access{rival}": "false"} | ({f"flagged{rival}": "true"} if parts == 3 else {})
        yield from iter_check_commands(guard, opposing + "b" * parts, expelled)
        yield from iter_check_commands(guard, opposing + "b" * parts, {"picking": "true"})
    picked = build_next_turn_updates() | {"picking": "false"}
    yield _format_command(f"{playing} & picking", [(1, picked)])
    signature = picked | {f"parts{me}": f"parts{me}+1"}
    yield _format_command(f"{playing} & picking & parts{me}<3", [(1, signature)])
    yield _format_command(turn, [(1, build_next_turn_updates())])
    if me == 0:
        yield _format_command(turn, [(1, {"end": 2})])
