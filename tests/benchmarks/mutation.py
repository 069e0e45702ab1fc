"""Mutate the shipped rulesets, and count the mutants that `validate` detects.

Usage: `python -m tests.benchmarks.mutation [MUTATION_COUNT] [SEED]`
"""

import os
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from ruamel.yaml import YAML

import hackdsl
from hackdsl.analysis.parallel import map_in_parallel
from tests.benchmarks.mutation_equivalence import is_equivalent
from tests.benchmarks.mutation_operators import find_mutations

VERDICTS = ("stopped it loading", "another check", "an example", "missed")
EXAMPLES = sorted((Path(__file__).parents[1] / "rulesets" / "examples").glob("*.hack.yaml"))


def read_base_names(path):
    extends = YAML(typ="base").load(path).get("extends", [])
    return [extends] if isinstance(extends, str) else extends


def find_testable_ruleset(name):
    """Return `name` if it has examples, or else the first ruleset with examples that extends it."""
    shipped = hackdsl.shipped()
    while "\nexamples:" not in shipped[name].read_text(encoding="utf-8"):
        name = next(
            candidate for candidate, path in shipped.items() if name in read_base_names(path)
        )
    return name


def list_example_paths(game):
    """Return the path of `game`, and of the files that add examples to it."""
    return [
        hackdsl.shipped()[game],
        *(path for path in EXAMPLES if read_base_names(path) == [game]),
    ]


def sample_mutations(mutation_count, seed):
    """Yield mutations: a uniformly random kind, then a random location in the shipped rulesets."""
    random, by_kind = Random(seed), {}
    for name, path in hackdsl.shipped().items():
        for kind, mutations in find_mutations(path.read_text(encoding="utf-8"), random).items():
            by_kind.setdefault(kind, []).extend((name, kind, mutation) for mutation in mutations)
    for _ in range(mutation_count):
        candidates = by_kind[random.choice([kind for kind in sorted(by_kind) if by_kind[kind]])]
        yield candidates.pop(random.randrange(len(candidates)))


def classify_mutation(mutation_case):
    """Return the entry of `VERDICTS` for `mutation_case`, or None for an equivalent mutant."""
    name, _, mutation = mutation_case
    shipped, game = hackdsl.shipped(), find_testable_ruleset(name)
    with tempfile.TemporaryDirectory() as directory:
        # In one directory, each file extends the sibling copy.
        copies = {
            path: Path(shutil.copy(path, directory)) for path in [*shipped.values(), *EXAMPLES]
        }
        mutant, game_path = copies[shipped[name]], copies[shipped[game]]
        mutant.write_text(mutation.apply_to(mutant.read_text(encoding="utf-8")), encoding="utf-8")
        try:
            if is_equivalent(hackdsl.load(game), hackdsl.load(game_path)):
                return None
        except hackdsl.RulesetError:
            return VERDICTS[0]
        if hackdsl.validate(game_path, examples=False):
            return VERDICTS[1]
        return VERDICTS[
            2
            if any(
                hackdsl.validate(copies[example_path]) for example_path in list_example_paths(game)
            )
            else 3
        ]


def format_mutation(mutation_case):
    name, kind, mutation = mutation_case
    path = hackdsl.shipped()[name]
    text = path.read_text(encoding="utf-8")
    line = text.count("\n", 0, mutation.start)
    change = f"{text[mutation.start : mutation.end].strip()!r} to {mutation.text!r}"
    return f"{path.name}:{line + 1}: {kind}, {change}, in: {text.splitlines()[line].strip()[:90]}"


def main(mutation_count=300, seed=1):
    mutation_cases = list(sample_mutations(mutation_count, seed))
    for path in {
        path
        for name in {case[0] for case in mutation_cases}
        for path in list_example_paths(find_testable_ruleset(name))
    }:
        if diagnostics := hackdsl.validate(path):
            sys.exit(f"A ruleset must be clean before it is changed:\n{diagnostics[0]}")
    counts = Counter()
    verdicts = map_in_parallel(classify_mutation, mutation_cases, os.cpu_count() or 1)
    for mutation_case, verdict in zip(mutation_cases, verdicts, strict=True):
        counts[verdict] += 1
        if verdict == "missed":
            print("missed:", format_mutation(mutation_case), flush=True)
    changed = mutation_count - counts[None]
    print(f"{mutation_count} slips, of which {changed} changed behaviour")
    for name in VERDICTS:
        print(f"{name}: {counts[name]} ({counts[name] / changed:.1%})")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
