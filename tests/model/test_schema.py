"""The schema that editors use, the loader and the format reference all agree."""

import copy
import json
import random
import re
from pathlib import Path

from jsonschema import Draft7Validator
from ruamel.yaml import YAML

import hackdsl
from hackdsl.diagnostics import Report, Source
from hackdsl.model.desugar import desugar
from hackdsl.model.schema import SCHEMA_PATH, get_step_table_schema, load_ruleset_schema
from hackdsl.syntax.yaml_reader import read_yaml
from tests.model.support import HEIST, PARTY, load_verbatim, normalise_document

PUBLISHED = json.loads(SCHEMA_PATH.read_bytes())
VALIDATOR = Draft7Validator(PUBLISHED)
SAMPLES = SAMPLE, _ = [YAML(typ="safe", pure=True).load(text) for text in (HEIST, PARTY)]
SHAPE_CODES = {"unknown-word", "wrong-shape"}


def iter_keywords():
    root = load_ruleset_schema()
    worklist, visited = [root], set()
    while worklist:
        subschema = worklist.pop()
        if isinstance(subschema, dict) and id(subschema) not in visited:
            visited.add(id(subschema))
            yield from subschema.get("properties", {}).items()
            worklist += [
                *subschema.get("properties", {}).values(),
                subschema.get("additionalProperties"),
            ]


def iter_paths(data, path=()):
    for key, value in data.items():
        yield (*path, key)
        if isinstance(value, dict):
            yield from iter_paths(value, (*path, key))


def replace_at_path(path, value, sample=SAMPLE):
    data = parent = copy.deepcopy(sample)
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    return json.loads(json.dumps(data))


def test_the_schema_is_valid_and_accepts_the_sample():
    Draft7Validator.check_schema(PUBLISHED)
    assert [error for sample in SAMPLES for error in VALIDATOR.iter_errors(sample)] == []


def test_every_keyword_is_described_and_documented():
    manual = (Path(__file__).parents[2] / "docs" / "format.md").read_text("utf-8")
    assert [
        keyword for keyword, subschema in iter_keywords() if not subschema.get("description")
    ] == []
    assert [
        keyword for keyword, _ in iter_keywords() if not re.search(rf"`{keyword}\b", manual)
    ] == []


def test_the_loader_reads_every_keyword():
    keywords = {keyword for keyword, _ in iter_keywords()} - {
        "extends",
        "hackdsl",
        "title",
        "ruleset",
        "version",
        "license",
        "licence",
        # tests/subgames covers these, which need other rulesets.
        "subgames",
        "subgame",
        "play",
        "files",
    }
    effective_keywords = set()
    paths = (hackdsl.shipped()[name] for name in ("brawl", "d20-combat"))
    effect_samples = [YAML(typ="safe").load(hackdsl.load(path).merged()) for path in paths]
    for sample in [*SAMPLES, *effect_samples]:
        baseline = normalise_document(load_verbatim(json.dumps(sample))[0])
        for path in iter_paths(sample):
            if path[-1] in keywords - effective_keywords:
                document, _ = load_verbatim(json.dumps(replace_at_path(path, None, sample)))
                if normalise_document(document) != baseline:
                    effective_keywords.add(path[-1])
    assert effective_keywords == keywords


def generate_data(rng, schema, depth=0):
    """Generate data that matches `schema`, except for occasional invalid values."""
    invalid_values = [
        "x",
        3,
        True,
        None,
        [],
        ["x"],
        [["x"]],
        [{"x": "y"}],
        {},
        {"x": "y"},
        {"say": "y"},
    ]
    if depth > 7 or (depth and rng.random() < 0.06):
        return rng.choice(invalid_values)
    if "properties" in schema:
        properties = {
            keyword: subschema
            for keyword, subschema in schema["properties"].items()
            if "x-same-as" not in subschema
        }
        chosen = rng.sample(list(properties), min(len(properties), rng.randint(1, 3)))
        data = {keyword: generate_data(rng, properties[keyword], depth + 1) for keyword in chosen}
        if "rows" in data and rng.random() < 0.5:
            rows = get_step_table_schema()["properties"]["rows"]
            data |= {"gives": "steps", "rows": generate_data(rng, rows, depth + 1)}
        return data
    if value_schema := schema.get("additionalProperties"):
        return {
            name: generate_data(rng, value_schema, depth + 1) for name in "ab"[: rng.randint(1, 2)]
        }
    return rng.choice([["x", 2], "x"] if "items" in schema else ["x", 3])


def test_the_schema_walk_and_jsonschema_agree():
    rng, verdicts = random.Random(5), []
    for _ in range(1000):
        data = generate_data(rng, load_ruleset_schema()) | {"hackdsl": 1}
        report = Report()
        desugar(read_yaml(Source("generated", json.dumps(data)), report), report)
        is_valid = not SHAPE_CODES & {diagnostic.code for diagnostic in report.errors}
        assert is_valid == VALIDATOR.is_valid(data), data
        verdicts.append(is_valid)
    assert min(verdicts.count(True), verdicts.count(False)) > 150


def test_the_whole_loader_and_jsonschema_agree_on_a_changed_sample():
    rng = random.Random(5)
    paths = [path for path in iter_paths(SAMPLE) if path != ("hackdsl",) and "rows" not in path]
    verdicts = []
    for _ in range(150):
        value = rng.choice(["x", 3, ["x"], [["x"]], {"x": "y"}, {"say": "y"}, {}])
        data = replace_at_path(path := rng.choice(paths), value)
        is_valid = not SHAPE_CODES & {
            diagnostic.code for diagnostic in load_verbatim(json.dumps(data))[1]
        }
        assert is_valid == VALIDATOR.is_valid(data), (path, value)
        verdicts.append(is_valid)
    assert min(verdicts.count(True), verdicts.count(False)) > 30


def test_any_mutation_gives_a_located_diagnostic_or_a_document():
    rng = random.Random(6)
    mutations = ["", "null", "{}", "[]", "\n", "  ", *":,-#&*!|>'\"{}[]()?"]
    for _ in range(250):
        offset = rng.randrange(len(HEIST))
        document, diagnostics = load_verbatim(
            HEIST[:offset] + rng.choice(mutations) + HEIST[offset + rng.randint(0, 6) :]
        )
        assert document or diagnostics
        assert all(str(diagnostic).startswith("own.hack.yaml:") for diagnostic in diagnostics)
