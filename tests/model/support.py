"""Load rulesets from text, and normalise them for comparison."""

from pathlib import Path

from hackdsl.diagnostics import Report, Source, Span
from hackdsl.model.files import InMemoryResolver
from hackdsl.model.loading import load_document
from hackdsl.syntax.tree import Expr
from tests.syntax.outline import format_tree

HEIST = Path(__file__).with_name("heist.hack.yaml").read_text("utf-8")
PARTY = Path(__file__).with_name("party.hack.yaml").read_text("utf-8")


def load(text, **others):
    """Return the document and its diagnostics.

    Each text gets a `hackdsl: 1` line and can extend `heist`.
    """
    texts = {name: f"hackdsl: 1\n{other}" for name, other in others.items()} | {"heist": HEIST}
    return load_verbatim(f"hackdsl: 1\n{text}", texts)


def load_verbatim(text, texts=None):
    report = Report()
    document = load_document(Source("own.hack.yaml", text), InMemoryResolver(texts or {}), report)
    return document, report.diagnostics


def load_valid(text, **others):
    document, diagnostics = load(text, **others)
    assert diagnostics == []
    return document


def load_rules(text, **others):
    return next(iter(load_valid(text, **others).scenes.values()))


def strip_spans(value):
    """Convert `value` to built-in data types, preserving order and removing spans."""
    if isinstance(value, Span):
        return None
    if isinstance(value, Expr):
        return format_tree(value)
    if isinstance(value, dict):
        return [(name, strip_spans(item)) for name, item in value.items()]
    if isinstance(value, tuple):
        return [strip_spans(item) for item in value]
    return value


def normalise_document(document):
    return strip_spans((document.about, document.credit, document.scenes, document.examples))
