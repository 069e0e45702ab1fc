"""Generate small terminating rulesets that mix the features that the solver special-cases."""

import json
from random import Random

MESSAGES = ["Hm.", "Hm.", "Click.", "Now {score}.", "Now {fuel}.", "{reveal(key)} glints."]


def generate_ruleset_text(seed, secrets=True):
    """Return the text of a ruleset. If `secrets` is false, it has perfect information."""
    return json.dumps(_RulesetGenerator(Random(seed), secrets).generate_rules(), indent=1)


def generate_host_text(seed, secrets=True):
    """Return the text of a ruleset that plays a generated game, and then another, as subgames."""
    rng = Random(seed)
    generator = _RulesetGenerator(rng, secrets)
    generator.seats, generator.states = ["ann"], ["hall"]
    inner = generator.generate_rules()
    del inner["hackdsl"]
    inner["vars"]["fuel"] = "1"
    inner["vars"]["score"]["carry"] = True
    inner["vars"]["key"]["carry"] = generator.flip_coin(0.5)
    call = {"subgame": "first"} | rng.choice([{}, {"moves": 1}, {"moves": "1d2 - 1"}])
    call |= rng.choice([{}, {"set": {"edge": "1 + spent"}}, {"seats": {"ann": "cat"}}])
    second_name = rng.choice(["first", "second"])
    actions = {
        "again": {"play": rng.choice([second_name, {"subgame": second_name, "moves": 1}])},
        "rest": {"go": "won if first.score >= 1d2 else lost"},
    }
    if second_name == "second":
        actions["again"]["when"] = "first.outcome != none"
    host = {
        "seats": ["cat"],
        "subgames": {"first": {"scene": "inner"}, "second": {"scene": "inner", "after": "first"}},
        "vars": {"spent": {"start": 0, "range": "0..2"}},
        "states": {
            "opening": {"play": call, "set": {"spent": "spent + 1"}, "go": "pause"},
            "pause": {"actions": actions, "go": "ending"},
            "ending": {"go": f"won if {second_name}.outcome in [good, fair] else lost"},
        },
        "outcomes": {"won": {"win": True}, "lost": {}},
    }
    return json.dumps({"hackdsl": 1, "scenes": {"host": host, "inner": inner}}, indent=1)


class _RulesetGenerator:
    def __init__(self, rng, secrets):
        self.rng = rng
        self.secrets = secrets
        self.seats = ["ann", "bob"] if rng.random() < 0.3 else ["ann"]
        self.states = ["hall", "yard"][: rng.randint(1, 2)]

    def flip_coin(self, probability):
        return self.rng.random() < probability

    def generate_rules(self):
        rng = self.rng
        key = rng.choice(["1d2", "1d3", "one_of([1, 1, 3])", "max(2d2)", "1d1"])
        side = {"side": "ann"} if self.flip_coin(0.3) else {}
        return {
            "hackdsl": 1,
            "seats": dict.fromkeys(self.seats, side),
            "inputs": {"edge": {"range": "1..3", "default": rng.randint(1, 3)}},
            "dice": {"spark": ["blank", "hit", "hit+heat"]},
            "tables": {
                "odd": {"gives": "number", "roll": "1d3", "rows": {"1-2": "score", "3": "1d2"}}
            },
            "functions": {
                "hits": {"args": ["pool", "at"], "value": "count(pool >= at) - count(pool == 1)"},
                "luck": {
                    "args": ["n"],
                    "let": {"r": "(n)d2"},
                    "value": "max(r) + count(r >= edge)",
                },
            },
            "steps": {
                "slip": {
                    "args": ["n"],
                    "cases": {"far": {"when": "n > key", "go": rng.choice(["poor", "fair"])}},
                }
            },
            "lists": {
                "twist": {
                    "chooser": rng.choice(["gm", "random", "ann"]),
                    "items": {
                        "up": {"set": {"score": "score + 1"}},
                        "down": {"when": "score > 0", "set": {"score": "score - 1"}},
                        "flat": "Nothing.",
                    },
                },
                "shuffle": {"items": {"one": {"set": {"key": "1"}}, "two": {"set": {"key": "2"}}}},
            },
            "vars": {
                "key": {"start": key, "secret": self.secrets},
                "score": {"start": "0", "range": "0..3"},
                "tally": "0",
                "fuel": "2",
            },
            "states": {name: self.generate_state() for name in self.states},
            "outcomes": {
                "good": {"win": True},
                "fair": {"win": self.flip_coin(0.5), "pick": "twist"},
                "poor": {"say": "Over after {tally}."},
            },
        }

    def generate_state(self):
        state = {"seat": self.rng.choice(self.seats)}
        if self.flip_coin(0.4):
            state["say"] = self.rng.choice([*MESSAGES[:-1], "Tally {tally}."])
        state["cases"] = {"spent": {"when": "fuel == 0", "go": self.generate_final_target()}}
        state["actions"] = {
            name: self.generate_action() for name in self.rng.sample(["poke", "pull", "push"], 2)
        }
        state["go"] = self.rng.choice(self.states)
        return state

    def generate_final_target(self):
        return self.rng.choice(
            ["poor", "good if score > key else poor", "fair if score >= 1 else poor"]
        )

    def generate_action(self):
        rng, action, operands = self.rng, {"set": {"fuel": "fuel - 1"}}, ["score", "edge"]
        if self.flip_coin(0.5):
            action["args"] = {"n": rng.choice(["1..2", "1..3", "[1, score + 1]"])}
            operands += ["n", "n", "n"]
        if self.flip_coin(0.6):
            action["let"], reads = self.generate_roll()
            operands += reads * 2
        if self.flip_coin(0.15):
            action["do"] = f"slip({rng.choice(operands)})"
        if self.flip_coin(0.15):
            action["pick"] = "twist"
        action["cases"] = {
            f"case{index}": self.generate_case(operands) for index in range(rng.randint(1, 3))
        }
        return action

    def generate_roll(self):
        return self.rng.choice(
            [
                ({"r": "1d3"}, ["r"]),
                ({"r": "2d2"}, ["r - 1", "max(r)"]),
                ({"r": "2d3"}, ["count(r >= edge)", "hits(r, score + 1)"]),
                ({"r": "2d3", "at": "score + 2"}, ["count(r >= at)", "count(r > key)"]),
                ({"r": "2d3kh1"}, ["r"]),
                ({"r": "1d[spark] + 1d[spark]"}, ["r.hit - r.heat", "r.hit"]),
                ({"r": "luck(edge % 2 + 1)"}, ["r"]),
                ({"r": "roll(odd)"}, ["r"]),
                ({"r": "draw([1, 1, 2], 2)"}, self.rng.choice([["sum(r) - 1"], ["r[0]"]])),
                ({"r": "(key)d2"}, ["r"]),
            ]
        )

    def generate_case(self, operands):
        rng = self.rng
        other = rng.choice(["key", "key", "key", "2", "1d2"])
        case = {"when": f"{rng.choice(operands)} {rng.choice(['==', '>', '<', '>='])} {other}"}
        if self.flip_coin(0.5):
            case["say"] = rng.choice(MESSAGES)
        if self.flip_coin(0.4):
            case["set"] = rng.choice(
                [{"score": "score + 1"}, {"tally": "tally + 1"}, {"key": "4 - key"}, {"key": "1d2"}]
            )
        elif self.flip_coin(0.2):
            case["let"] = {"noise": "1d2"}
        if self.flip_coin(0.1):
            case |= {"pick": "shuffle"}
        if self.secrets and self.flip_coin(0.3 if "pick" in case else 0.1):
            case["to"] = "gm"
        if self.flip_coin(0.5):
            case["go"] = rng.choice(["good", "fair", "poor", *self.states])
        return case
