"""Record the shipped rulesets' stable interface: their names, inputs and exact odds.

`release-1.0.0.json` is this file's output under hackdsl 1.0.0:

    PYTHONPATH=CHECKOUT python tests/rulesets/snapshots.py > tests/rulesets/release-1.0.0.json
"""

import json
import re
from pathlib import Path

from ruamel.yaml import YAML

import hackdsl

# The sections whose keys are names chosen by the author.
NAME_SECTIONS = {
    "scenes", "inputs", "dice", "tables", "rows", "lists", "items", "functions", "steps", "vars",
    "states", "actions", "args", "cases", "let", "set", "value", "outcomes",
}  # fmt: skip
# Settings that keep each game small while still exercising every rule.
SETTINGS = {
    "active": {"hours": 6, "sweep": 1, "needed": 3, "computer": 2, "admin": 3, "backdoor": True},
    "encounter": {"rounds": 4, "alert": True, "signature_parts": 1},
    "main": {"proficiency": "novice", "hidden_lock": True, "turns": 2},
}


def collect_names(ruleset):
    """Return the ordered names in each section of the merged rules, keyed by the section's path."""
    names_by_path = {}

    def visit_node(node, path):
        for keyword, section in node.items() if isinstance(node, dict) else ():
            if keyword in NAME_SECTIONS and isinstance(section, dict | list):
                entries = section if isinstance(section, dict) else dict.fromkeys(section)
                # An empty entry is only a placeholder for ordering.
                names_by_path[f"{path}{keyword}"] = " ".join(
                    entry_name for entry_name in entries if entries[entry_name] != {}
                )
                for name, entry in entries.items():
                    visit_node(entry, f"{path}{keyword}.{name}.")

    visit_node(YAML(typ="base").load(ruleset.merged(origins=False)), "")
    return names_by_path


def describe_interface(ruleset, scene):
    """Summarise the seats, inputs and outcomes of `scene`, excluding their display text."""
    description = ruleset.describe(scene)
    fields = ("name", "default", "range", "step", "options", "win")
    entries = description["inputs"] + description["outcomes"]
    lines = [
        " ".join(str(entry[field]) for field in fields if entry.get(field)) for entry in entries
    ]
    return "; ".join([" ".join(description["seats"]), *lines])


def format_odds(ruleset, scene, settings=None):
    """Return each outcome's probability as a fraction, or to six decimal places if exploding dice
    make it inexact.
    """
    result = ruleset.odds(scene, settings)
    return {
        name: str(probability) if result.exact else f"{float(probability):.6f}"
        for name, probability in result.outcomes.items()
    }


def _snapshot_variant(text, base):
    """Return `text` with its odds in the first scene where they differ from those of `base`."""
    variant, snapshots = hackdsl.loads(text), []
    for scene in (
        scene_name for scene_name in base.scenes if scene_name not in ("web", "hack_back")
    ):
        inputs = [entry["name"] for entry in base.describe(scene)["inputs"]]
        settings = {
            name: value
            for name, value in SETTINGS.get(scene, {}).items()
            if name in inputs and not re.search(rf"\b{name}:", text)
        }
        snapshots.append(
            {"scene": scene, "settings": settings, "odds": format_odds(variant, scene, settings)}
        )
        if snapshots[-1]["odds"] != format_odds(base, scene, settings):
            return {"text": text} | snapshots[-1]
    return {"text": text} | snapshots[0]


def _build_snapshot():
    rulesets, variants, recorded_sections = {}, {}, set()
    for name, path in sorted(hackdsl.shipped().items(), key=lambda item: item[1].parent.name):
        ruleset = hackdsl.load(name)
        sections = {
            key: names
            for key, names in collect_names(ruleset).items()
            if (key, names) not in recorded_sections
        }
        recorded_sections |= sections.items()
        rulesets[name] = {"names": sections, "order": ruleset.scenes, "scenes": {}}
        if path.parent.name == "variants":
            text = path.read_text("utf-8").partition("\nexamples:")[0]
            base = re.search(r"extends: \[?([\w-]+)", text)[1]
            variants[name] = _snapshot_variant(text, hackdsl.load(base))
        elif path.parent.name != "parts":
            rulesets[name]["scenes"] = {
                scene: {
                    "interface": describe_interface(ruleset, scene),
                    "odds": format_odds(ruleset, scene),
                }
                for scene in ruleset.scenes
            }
    for page in sorted((Path(hackdsl.__file__).parents[1] / "docs" / "rules").glob("*.md")):
        fragments = re.findall(r"(?ms)^```yaml\n(.*?)^```$", page.read_text("utf-8"))
        for number, fragment in enumerate(fragments, 1):
            text = f"hackdsl: 1\nextends: {page.stem}\n{fragment}"
            variants[f"{page.name} {number}"] = _snapshot_variant(text, hackdsl.load(page.stem))
    return {"rulesets": rulesets, "variants": variants}


if __name__ == "__main__":
    print(json.dumps(_build_snapshot(), indent=1))
