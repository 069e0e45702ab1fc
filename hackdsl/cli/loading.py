"""Load the ruleset that a command names."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import hackdsl
from hackdsl.cli.output import echo_diagnostic


def load_ruleset(
    name: str | Path, scene: str | None = None, settings: Mapping[str, object] | None = None
) -> "hackdsl.Ruleset":
    """Load a ruleset and print its warnings, because a rule that fails to apply would otherwise go
    unnoticed.
    """
    ruleset = hackdsl.load(name)
    for warning in ruleset.warnings():
        echo_diagnostic(warning, err=True)
    # The command reports an invalid setting itself, when it applies it.
    with suppress(hackdsl.HackdslError):
        for note in ruleset.notes(scene, settings) if settings else ():
            echo_diagnostic(note, err=True)
    return ruleset
