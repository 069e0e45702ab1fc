"""The playable shipped scenes, and random legal moves."""

import hackdsl

# These compile slowly. They include the rules of every other `d20-` file but the homebrew.
LARGE_RULESETS = ("d20-combat", "d20-day")
PLAYABLE = [
    (name, scene)
    for name in hackdsl.shipped()
    if name in LARGE_RULESETS or not name.startswith("d20-")
    for ruleset in [hackdsl.load(name)]
    for scene in ruleset.scenes
    if ruleset.describe(scene)["playable"]
]


def choose_random_move(game, rng):
    move = rng.choice(game.view("gm")["moves"])
    tokens = [move["name"]]
    for arg in move["args"]:
        if "some_of" in arg:
            tokens.append(
                ", ".join(rng.sample(arg["some_of"], rng.randint(*arg["count"]))) or "none"
            )
            continue
        options = arg.get("formula") or arg.get("options")
        tokens.append(rng.choice(options) if options else rng.randint(*arg["range"]))
    return " ".join(map(str, tokens))
