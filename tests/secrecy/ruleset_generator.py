"""Generate small rulesets that compute their secrets indirectly, and never reveal them.

What is public is identifiable by name, without analysis: every d4, and each move that starts with
`open`. All other dice, draws and moves affect only secrets.
"""

import json
from itertools import count
from random import Random

SECRET_DICE = ["1d2", "1d3", "1d6", "1d8", "2d2", "one_of([1, 2])", "roll(odd)", "luck"]
SECRET_DICE += ["shuffle([1, 2])[0]", "sort_by(1d3 for it in [1, 2])[0]"]

# The GM may supply either roster.
GUARDS = [
    {"Imp": {"bite": "1d2", "eyes": 1}, "Hound": {"bite": "1", "eyes": 2}},
    {"Imp": {"bite": "2d2 - 2", "eyes": 2}, "Hound": {"bite": "1d3", "eyes": 1}},
]


def generate_ruleset_text(seed):
    rules = _RulesetGenerator(Random(seed)).generate_rules()
    _add_turns_and_effects(Random(f"{seed}/extensions"), rules)
    return json.dumps(rules, indent=1)


def _add_turns_and_effects(rng, rules):
    """Add a secret effect that changes only secrets, and `gm_tactics` that read secrets."""
    if rng.random() < 0.4:
        return
    rules["steps"]["tick"] = {"args": ["who"], "set": {"trap": "shift(who)"}}
    rules["functions"]["shift"] = {"args": ["who"], "value": "trap"}
    pattern = rng.choice(["tick(holder)", "tick(who)"])
    rules["effects"] = {
        "hexed": {
            "each": "holder in [ann]",
            "secret": rules["vars"]["key"]["secret"],
            "start": rng.choice(["key - 1", "1d2 - 1"]),
            "countdown": pattern,
            "change": {"shift(holder)": rng.choice(["3 - inherited", "1d2"])},
            rng.choice(["before", "after"]): {pattern: {"set": {"key": "1d2"}}},
        }
    }
    for state_name, state in rules["states"].items():
        if "actions" in state and "go" in state and not state.get("together"):
            state["then"] = {"do": "tick(ann)"}
            if state.get("seat") == "gm":
                name = next(iter(state["actions"]))
                rules["gm_tactics"] = [{"action": name, "when": "trap == 1"}]
            elif state_name.startswith("turn") and rng.random() < 0.5:
                rules["vars"]["pace"] = "0"
                state |= {"set": {"pace": "1"}, "while": "pace > 0"}
                for action in state["actions"].values():
                    action["set"] = action.get("set", {}) | {"pace": "0"}


def generate_host_text(seed):
    """Return the text of a ruleset that plays a generated one twice, between moves of its own."""
    rng = Random(seed)
    generator = _RulesetGenerator(rng)
    inner = generator.generate_rules()
    inner["vars"]["trap"]["carry"] = inner["vars"]["marks"]["carry"] = True
    second_name = rng.choice(["first", "second"])
    host = {
        "hackdsl": 1,
        "seats": inner["seats"],
        "subgames": {"first": "inner", "second": {"ruleset": "inner", "after": "first"}},
        "vars": {"memo": {"start": "1d2", "secret": True}},
        "states": {
            "opening": {
                "actions": {
                    "open-game": {"play": {"subgame": "first", "moves": rng.randint(1, 2)}}
                },
                "go": "pause",
            },
            "pause": {
                "let": {"seen": "1d4"},
                "set": {"memo": "first.key + 1d2"},
                "say": "{first.marks} marks, and a {seen}.",
                "go": "opening if first.outcome == none else rematch",
            },
            "rematch": {"play": second_name, "go": "over"},
        },
        "outcomes": {"over": {"win": True}},
        "files": {"inner": json.dumps(inner, indent=1)},
    }
    return json.dumps(host, indent=1)


class _RulesetGenerator:
    def __init__(self, rng):
        self.rng = rng
        self.has_warden = rng.random() < 0.3
        self.seats = "[ann, warden]" if self.has_warden else "[ann]"
        # What the warden sees must not depend on the GM's roster.
        self.has_roster = not self.has_warden and rng.random() < 0.3
        self.dice = SECRET_DICE + ["guards(Imp).bite"] * self.has_roster
        self.secret_holders = ["gm", "warden"] if self.has_warden else ["gm"]
        self.steps, self.lists, self.states = {}, {}, {}
        self.name_counter = count()
        self.tables = {"odd": {"gives": "number", "roll": "1d3", "rows": {"1-2": 1, "3": "1d2"}}}
        if self.has_roster:
            guards = {"ask": "Who?", "secret": True, "gives": "number", "rows": GUARDS[0]}
            self.tables["guards"] = guards

    def flip_coin(self, probability):
        return self.rng.random() < probability

    def make_name(self, prefix):
        return f"{prefix}{next(self.name_counter)}"

    def add_definition(self, section, prefix, definition):
        section[name := self.make_name(prefix)] = definition
        return name

    def generate_rules(self):
        secret = {"secret": ["warden"] if self.has_warden else True, "range": "1..2"}
        last = self.add_definition(self.states, "last", {"actions": self.generate_final_actions()})
        start = self.generate_intermediate_states(
            self.generate_turn(self.generate_intermediate_states(last))
        )
        return {
            "hackdsl": 1,
            "seats": self.seats[1:-1].split(", "),
            "tables": self.tables,
            "functions": {"luck": {"let": {"pool": "2d2"}, "value": "min(pool)"}},
            "vars": {
                "key": {"start": self.rng.choice(["one_of([1, 1, 2])", "1d2"]), **secret},
                "trap": {"start": "max(2d2)", **secret},
                "marks": {"start": "0", "range": "0..2", "title": "Marks"},
                "hand": {
                    "each": f"who in {self.seats}",
                    "secret": "who",
                    "start": self.generate_hand_start(),
                },
                "keys": {"start": "sort(2d2)", "secret": secret["secret"], "show": False},
            },
            "score": self.rng.choice(["marks", "marks + key"]),
            "scenes": {"main": {"vars": {"trap": "3 - inherited"}, "score": "2 * inherited"}},
            "tactics": {"bold": {"open-box": "marks" if self.has_warden else "hand[ann]"}},
            "steps": self.steps,
            "lists": self.lists,
            "states": self.states,
            "start": start,
            "outcomes": {
                "won": {"win": True},
                "lost": {"once": self.rng.choice(["key > 2", "marks > 2"])},
                "left": self.generate_secret_step(1),
            },
        }

    def generate_hand_start(self):
        """Return a start that is constant for Ann and random for the warden."""
        return self.rng.choice(
            ["reveal(1) if who == ann else 1d2", "reveal(reveal(1) if who == ann else 1d3)"]
        )

    def generate_final_actions(self):
        # `guess` is never played. It makes hints depend on the secrets.
        guess = {"args": {"n": "1..2"}, "go": "won if n == key and n == trap else lost"}
        return {"guess": guess, "open-door": self.generate_public_step() | {"go": "left"}}

    def generate_turn(self, successor):
        """Add a choice for Ann, possibly as two indistinguishable states."""
        args = {"args": {"n": "1..2"}} if self.flip_coin(0.3) else {}
        if self.flip_coin(0.15):
            args = {"args": {"n": {"some_of": "[hand[ann], 3]"}}}
        if self.has_warden and self.flip_coin(0.6):
            return self.generate_round(successor)
        if self.flip_coin(0.75):
            actions = {
                name: args | self.generate_public_step() for name in ("open-box", "open-lid")
            }
            return self.add_definition(self.states, "turn", {"actions": actions, "go": successor})
        duplicates = [
            {
                "actions": {
                    name: args | self.generate_secret_step(1) for name in ("open-box", "open-lid")
                }
            }
            for _ in range(2)
        ]
        first, second = (
            self.add_definition(self.states, "twin", state | {"go": successor})
            for state in duplicates
        )
        return self.add_definition(
            self.states, "fork", {"go": f"{first} if key == 1 else {second}"}
        )

    def generate_round(self, successor):
        """Add a choice for each seat, sequential or simultaneous. Only the warden's are secret."""
        ann_only, warden_only = {"when": "me == ann"}, {"when": "me == warden"}
        peek = {"do": self.add_named_step({"to": "me", "say": "You hold {hand[me]}."}, "me")}
        actions = {"open-box": ann_only | self.generate_public_step(), "open-lid": ann_only | peek}
        if self.flip_coin(0.5):
            source = self.rng.choice([{"options": "[hand[me], 4]"}, "1..2"])
            actions["hush-swap"] = warden_only | {"args": {"n": source}, "set": {"hand[me]": "n"}}
        else:
            actions["hush-draw"] = warden_only | {"set": {"hand[me]": "1d3"}}
            actions["hush-trap"] = warden_only | self.generate_cases(1, [], "hand[me] == 1")
        state = {"for": f"me in {self.seats}", "together": self.flip_coin(0.5), "seat": "me"}
        return self.add_definition(
            self.states, "round", state | {"actions": actions, "go": successor}
        )

    def generate_intermediate_states(self, successor):
        """Add states in which Ann has no choice."""
        kind = self.rng.choice(["public", "secret", "fork", "fork", "keeper", "keeper", "again"])
        if kind == "public":
            state = self.generate_public_step() | {"go": successor}
        elif kind == "secret":
            state = self.generate_secret_step(2) | {"go": successor}
        elif kind == "fork":
            first = self.add_definition(
                self.states, "side", self.generate_secret_step(1) | {"go": successor}
            )
            second = self.add_definition(
                self.states, "side", self.generate_unused_roll() | {"go": successor}
            )
            second = self.rng.choice([second, successor])
            state = {"go": f"{first} if {self.generate_secret_condition([])} else {second}"}
        elif kind == "keeper":
            state = {
                "seat": self.rng.choice(self.secret_holders),
                "actions": self.generate_secret_actions(),
                "go": successor,
            }
        else:
            name = self.make_name("again")
            self.states[name] = self.generate_assignment([]) | {
                "go": f"{name} if 1d3 == 1 else {successor}"
            }
            return name
        return self.add_definition(self.states, "pass", state)

    def generate_secret_actions(self):
        if self.flip_coin(0.15):
            return {"place": {"args": {"n": {"some_of": "1..2"}}, "set": {"keys": "n"}}}
        if self.flip_coin(0.5):
            action = self.rng.choice(
                [self.generate_assignment(["n"], "n"), self.generate_cases(1, ["n"], "n == 1")]
            )
            return {"place": {"args": {"n": "1..2"}, **action}}
        return self.generate_alternatives(1)

    def generate_alternatives(self, depth):
        """Return steps that differ only in their effect on secrets."""
        common = self.rng.choice([{}, {}, {"say": "Something stirs."}])
        steps = [{"set": {"trap": "2"}}, self.rng.choice([{}, {"set": {"trap": "1"}}])]
        steps += [
            {"do": self.add_named_step(self.generate_secret_step(depth - 1))}
        ] * self.flip_coin(0.3)
        return {self.make_name("hush"): step | common for step in steps}

    def add_named_step(self, step, arg=None):
        name = self.add_definition(self.steps, "work", step | ({"args": [arg]} if arg else {}))
        return f"{name}({arg})" if arg else name

    def generate_public_step(self):
        """Return public dice and moves, interleaved with secret steps."""
        rng, roll = self.rng, self.make_name("seen")
        step = {
            "title": "Try",
            "let": {roll: "1d4"},
            "do": self.add_named_step(self.generate_secret_step(2)),
        }
        if self.flip_coin(0.3):
            items = {"open-up": {"set": {"marks": "marks + 1"}}, "open-down": "It sinks."}
            step["pick"] = self.add_definition(self.lists, "shown", {"items": items})
        step["cases"] = {
            "high": {"when": f"{roll} > 2", "set": {"marks": "marks + 1", "trap": "3 - trap"}},
            "low": rng.choice([{"say": f"Only {{{roll}}}."}, self.generate_secret_step(1, [roll])]),
        }
        return step

    def generate_secret_step(self, depth, variables=()):
        """Return a step that changes only secrets, which may depend on `variables`."""
        rng, variables = (
            self.rng,
            [variable for variable in variables if not variable.startswith("seen")],
        )
        if depth <= 0:
            return self.rng.choice(
                [self.generate_assignment(variables), self.generate_unused_roll()]
            )
        kind = rng.choice(["let", "let", "cases", "named", "args", "leftover", "list", "list"])
        kind = rng.choice(["for", "table"]) if self.flip_coin(0.25) else kind
        if kind == "for":
            items = rng.choice(["1..key", "[it for it in keys if it > 1]", "keys"])
            return {
                "do": self.add_named_step(
                    {"for": f"each in {items}", **self.generate_unused_roll()}
                )
            }
        if kind == "table":
            rows = {
                "1": {"set": {"trap": "1"}},
                "2-3": {"do": self.add_named_step(self.generate_unused_roll())},
            }
            table = {"gives": "steps", "roll": "1d3", "rows": rows}
            return {"do": self.add_definition(self.tables, "table", table)}
        if kind == "let":
            first, second = self.make_name("luck"), self.make_name("luck")
            lets = {first: rng.choice(self.dice), second: f"{first} % 2"}
            return {
                "let": lets,
                **self.generate_cases(depth, [*variables, first], f"{second} == 1"),
            }
        if kind == "cases":
            return self.generate_cases(depth, variables, self.generate_secret_condition(variables))
        if kind == "named":
            step = {
                "when": self.generate_secret_condition([]),
                "do": self.add_named_step(self.generate_secret_step(depth - 1)),
            }
            return {"do": self.add_named_step(step | self.generate_assignment([]))}
        if kind == "args":
            step = {"args": ["given"], **self.generate_cases(depth, ["given"], "given > 1")}
            return {"do": f"{self.add_named_step(step)}({rng.choice(SECRET_DICE)})"}
        if kind == "leftover":
            name = self.make_name("found")
            step = {"when": self.generate_secret_condition([]), "let": {name: "2"}}
            return {"do": self.add_named_step(step), "set": {"trap": f"1 if {name} == none else 2"}}
        items = {self.make_name("hush"): {"set": {"trap": str(value)}} for value in (1, 2)}
        if self.flip_coin(0.5):
            items[self.make_name("hush")] = {
                "do": self.add_named_step(self.generate_secret_step(depth - 1))
            }
        chosen = {"chooser": rng.choice(["random", *self.secret_holders]), "items": items}
        return {"pick": self.add_definition(self.lists, "hidden", chosen | self.generate_count())}

    def generate_count(self):
        return {"count": "2"} if self.flip_coin(0.2) else {}

    def generate_cases(self, depth, variables, test):
        first = {"when": test, "set": {"key": "3 - key"}, "explain": self.make_name("Reason ")}
        if self.flip_coin(0.5):
            first |= {"do": self.add_named_step(self.generate_secret_step(depth - 1))}
        cases = {"first": first}
        if self.flip_coin(0.6):
            cases["other"] = self.generate_secret_step(depth - 1, variables)
        return {"cases": cases}

    def generate_secret_condition(self, variables):
        rng = self.rng
        tests = ["key == 1", "trap == 2", f"{rng.choice(SECRET_DICE)} > 1", "1d3 > key"]
        tests += ["hand[warden] == 1"] * self.has_warden
        tests += ["guards(Hound).eyes > 1"] * self.has_roster
        return rng.choice([*tests, *(f"{name} > 1" for name in variables)])

    def generate_assignment(self, variables, value=None):
        value = value or self.rng.choice([*SECRET_DICE[:3], "3 - trap", "3 - key", *variables])
        return {"set": {self.rng.choice(["key", "trap"]): value}}

    def generate_unused_roll(self):
        """Return a roll that is never read, with an assignment that keeps the step live."""
        return {"set": {"trap": "3 - trap"}, "cases": {"noise": self.generate_noise_case()}}

    def generate_noise_case(self):
        test = self.rng.choice(["key == 1", "trap == 1"])
        return {"when": test, "let": {self.make_name("noise"): self.rng.choice(SECRET_DICE)}}
