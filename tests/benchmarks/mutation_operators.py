"""Mutation operators that model authoring errors. Text and examples are not mutated."""

import re
from collections import defaultdict
from typing import NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

TEXT_KEYS = {"title", "about", "credit", "ask", "help", "say", "refuse", "examples", "hackdsl"}
OPERATOR_MUTATIONS = {
    "comparison": {">=": ">", "<=": "<", ">": ">=", "<": "<=", "==": "!=", "!=": "=="},
    "sign": {"+": "-", "-": "+"},
    "logic": {"and": "or", "or": "and", "not": "", "true": "false", "false": "true"},
    "function": {"min": "max", "max": "min", "floor": "ceil", "ceil": "floor"},
}
TOKEN = re.compile(
    r'"[^"]*"|(?P<dice>\b\d*d\d+)|(?P<name>[a-z_]\w*)|(?P<number>\d+)|[<>=!]=|[-+<>]'
)


class Mutation(NamedTuple):
    start: int
    end: int
    text: str

    def apply_to(self, text):
        return text[: self.start] + self.text + text[self.end :]


def find_mutations(text, random):
    """Return every possible mutation of `text`, by kind."""
    finder = _MutationFinder(text, random)
    finder.visit(YAML(pure=True).compose(text), "")
    for start, end in finder.go_spans:
        if others := sorted({text[a:b] for a, b in finder.go_spans} - {text[start:end]}):
            finder.mutations["wrong `go`"].append(Mutation(start, end, random.choice(others)))
    return finder.mutations


def _is_text(node):
    text = node.value
    return bool(re.match(r"[A-Z{]", text) or text.rstrip().endswith((".", "?")))


class _MutationFinder:
    def __init__(self, text, random):
        self.text = text
        self.random = random
        self.mutations = defaultdict(list)
        self.go_spans = []

    def visit(self, node, parent_key):
        if isinstance(node, SequenceNode):
            for item in node.value:
                self.visit(item, parent_key)
        elif isinstance(node, MappingNode):
            for key, value in node.value:
                if key.value not in TEXT_KEYS:
                    self.visit_entry(key, value, parent_key, node.flow_style)
                    self.visit(value, key.value)
        elif parent_key != "extends" and not _is_text(node):
            start = node.start_mark.index + (node.style in ("'", '"'))
            if parent_key == "go" and node.value.isidentifier():
                self.go_spans.append((start, start + len(node.value)))
            for token in TOKEN.finditer(self.text, start, node.end_mark.index):
                self.visit_token(token)

    def visit_entry(self, key, value, parent_key, is_flow):
        start, end = key.start_mark.index, key.end_mark.index
        if parent_key == "rows" and (numbers := list(re.finditer(r"\d+", self.text[start:end]))):
            number = self.random.choice(numbers)
            mutation = Mutation(
                start + number.start(), start + number.end(), self.make_off_by_one(number[0])
            )
            self.mutations["row's range"].append(mutation)
        elif len(key.value) > 3:
            self.mutations["misspelt key"].append(
                Mutation(start, end, self.make_typo(self.text[start:end]))
            )
        is_one_line = isinstance(value, ScalarNode) and value.end_mark.line == key.start_mark.line
        if is_one_line and not is_flow:
            line = start - key.start_mark.column, self.text.index("\n", end) + 1
            self.mutations["lost line"].append(Mutation(*line, ""))
            if key.start_mark.column >= 2:
                self.mutations["indentation"].append(Mutation(start - 2, start, ""))

    def visit_token(self, token):
        text = token[0]
        for kind, changes in OPERATOR_MUTATIONS.items():
            if text in changes:
                self.mutations[kind].append(Mutation(*token.span(), changes[text]))
                return
        if token["dice"]:
            number, sides = text.split("d")
            other = self.random.choice(
                [candidate for candidate in ["4", "6", "8", "10", "12", "20"] if candidate != sides]
            )
            self.mutations["wrong die"].append(Mutation(*token.span(), f"{number}d{other}"))
        elif token["number"]:
            self.mutations["number"].append(Mutation(*token.span(), self.make_off_by_one(text)))
        elif token["name"] and len(text) > 3:
            self.mutations["misspelt name"].append(Mutation(*token.span(), self.make_typo(text)))

    def make_off_by_one(self, digits):
        return str(int(digits) + self.random.choice((-1, 1) if int(digits) else (1,)))

    def make_typo(self, word):
        index = self.random.randrange(1, len(word) - 1)
        swapped = word[:index] + word[index + 1] + word[index] + word[index + 2 :]
        dropped, doubled = word[:index] + word[index + 1 :], word[: index + 1] + word[index:]
        return self.random.choice(
            [candidate for candidate in (swapped, dropped, doubled) if candidate != word]
        )
