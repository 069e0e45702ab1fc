"""Validate a ruleset that is defined inline in a test."""

from textwrap import dedent

import hackdsl

DEFAULT_OUTCOMES = "outcomes: {won: {win: true}, lost: {}}\n"


def build_ruleset_text(text):
    """Prepend the version line, and append `DEFAULT_OUTCOMES` if `text` has states but neither
    outcomes nor a base.
    """
    text = "hackdsl: 1\n" + dedent(text).strip() + "\n"
    return text + DEFAULT_OUTCOMES * (
        "states:" in text and "outcomes:" not in text and "extends" not in text
    )


def get_diagnostics(text, base=None, **options):
    others = {"base.hack.yaml": build_ruleset_text(base)} if base else None
    return hackdsl.validate_text(build_ruleset_text(text), "game.hack.yaml", others, **options)


def get_codes(text, base=None, **options):
    return [diagnostic.code for diagnostic in get_diagnostics(text, base, **options)]


def get_single_diagnostic(text, base=None, **options):
    (diagnostic,) = get_diagnostics(text, base, **options)
    return diagnostic
