"""Compare the YAML reader with ruamel.yaml's parser, and read back what the emitter writes."""

from contextlib import suppress
from random import Random

import pytest
from ruamel.yaml import YAML, MappingNode, ScalarNode, YAMLError

import hackdsl
from hackdsl.diagnostics import Report, Source
from hackdsl.syntax.nodes import Mapping, Removal, Scalar
from hackdsl.syntax.yaml_emitter import Decorated, format_yaml
from hackdsl.syntax.yaml_reader import read_yaml

PREFIXES = ["k: ", "k:\n  ", "k:\n- ", "k: [a, ", "k: {a: "]
FRAGMENTS = [
    *["a", "b c", "Who?", "1:2", "\nj: ", "\n  m: ", "\n", "\n ", "\n  ", "\n\n", " ", "- ", "-"],
    *["[x]", "{y: 1}", ", n: ", '"x\\t y"', "'z''s'", '"p\n  q"', " # c", "|\n  ", ">-\n  "],
    *[">2\n   ", "&r ", "*r ", "\n---\n", "\n? u\n: "],
]


def convert_node(node):
    if isinstance(node, Removal):
        return node.span.text
    if isinstance(node, Scalar):
        return node.text
    if isinstance(node, Mapping):
        return {name: convert_node(entry.value) for name, entry in node.entries.items()}
    return [convert_node(item) for item in node.items]


def convert_library_node(node):
    if isinstance(node, ScalarNode):
        is_block = node.style in ("|", ">")
        return node.value.replace("\a", "").rstrip("\n") if is_block else node.value
    if isinstance(node, MappingNode):
        return {key.value: convert_library_node(value) for key, value in node.value}
    return [convert_library_node(item) for item in node.value]


def read_text(text):
    report = Report()
    root = read_yaml(Source("", text), report)
    return report.errors or convert_node(root)


def read_with_library(text):
    return convert_library_node(YAML(typ="base", pure=True).compose(text))


@pytest.mark.parametrize("name", ["slicing", "mage-system", "skirmish", "keys-and-locks"])
def test_shipped_rulesets_are_read_as_the_library_reads_them(name):
    text = hackdsl.shipped()[name].read_text("utf-8")
    assert read_text(text) == read_with_library(text)


@pytest.mark.filterwarnings("ignore::ruamel.yaml.error.ReusedAnchorWarning")
def test_generated_text_is_read_as_the_library_reads_it():
    rng, compared_count = Random(1), 0
    for _ in range(2500):
        prefix = rng.choice(PREFIXES)
        suffix = "]\n" if "[" in prefix else "}\n" if "{" in prefix else "\n"
        text = prefix + "".join(rng.choices(FRAGMENTS, k=rng.randint(1, 5))) + suffix
        with suppress(YAMLError, TypeError, RecursionError):
            expected, actual = read_with_library(text), read_text(text)
            if isinstance(actual, list):
                # These are valid YAML, and deliberately errors in a ruleset.
                assert actual[0].code in ("duplicate-key", "needs-quotes"), text
            else:
                assert actual == expected, text
                compared_count += 1
    assert compared_count > 500


@pytest.mark.parametrize("padding_length", [0, 200_000])
def test_the_syntax_does_not_depend_on_the_size(padding_length):
    text = "q: {ask: Who?, time: 1:30}\n" + "#" * padding_length
    assert read_text(text) == {"q": {"ask": "Who?", "time": "1:30"}}


def test_emitted_text_is_read_back_unchanged():
    rng = Random(1)
    parts = [
        *"a1 :-?#,[]{}&*!|>'\"%@`\\\n\t\xa0\x1b\u2028\u202eé🎲~",
        "null",
        "<<",
        "---",
        "x" * 200,
    ]
    for _ in range(300):
        key, *texts = ("".join(rng.choices(parts, k=rng.randint(0, 3))) for _ in range(4))
        value = {key: texts[0], "list": [texts[1], {key: {}}], "flow": {"k": texts[2]}}
        decorated = {
            key: Decorated(texts[0], "after", ["", "above"]),
            "list": Decorated([Decorated(texts[1], "item"), {key: Decorated({}, "empty")}], "list"),
            "flow": Decorated(value["flow"], "flow", is_flow=True),
        }
        text = format_yaml(decorated)
        assert read_text(text) == value, text
        assert text.replace("\n", "").isprintable()
