"""Definitions of the diagnostic codes, shared by the manual, SARIF output and the editor.

Each code is defined by one file, `codes/TOPIC/CODE.md`: a paragraph that describes the problem and
its fix, followed by an example ruleset if `validate` reports the code.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple


class CodeDefinition(NamedTuple):
    path: Path

    @property
    def topic(self) -> str:
        return self.path.parent.name

    @property
    def markdown(self) -> str:
        return self.path.read_text("utf-8")

    @property
    def description(self) -> str:
        """The first paragraph."""
        return " ".join(self.markdown.partition("\n\n")[0].split())

    @property
    def summary(self) -> str:
        """The first sentence."""
        return re.split(r"(?<=\.) ", self.description)[0]


@cache
def load_code_definitions() -> dict[str, CodeDefinition]:
    paths = Path(__file__).with_name("codes").glob("*/*.md")
    return {path.stem: CodeDefinition(path) for path in sorted(paths)}
