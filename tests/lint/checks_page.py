"""Write docs/checks.md from the registry, with real output: `python -m tests.lint.checks_page`."""

import re
import shlex
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from hackdsl.diagnostics.registry import load_code_definitions
from tests.cli.support import ROOT, run_cli

PAGE = ROOT / "docs" / "checks.md"
YAML_BLOCK_PATTERN = re.compile(r"(?ms)^```yaml\n(.*?)^```")
COMMAND_BLOCK_PATTERN = re.compile(r"\n```sh\n(.*)\n```\n")
PAGE_HEADER = """\
# Checks

Every error, warning and note has a code. Those of [`hackdsl validate`](validate.md) come first,
each with an example and its real output. `python -m tests.lint.checks_page` writes this page from
the files in `hackdsl/diagnostics/codes/`.
"""
# Each code in a `SECTIONS` topic gets a section; each code in a `TABLES` topic gets a table row.
SECTIONS = {
    "files": "Files", "yaml": "YAML", "expressions": "Expressions", "tables": "Tables",
    "flow": "Flow", "names": "Names", "examples": "Examples", "notes": "Notes from `--deep`",
}  # fmt: skip
TABLES = {"play": "Play and saves", "commands": "Other commands", "server": "The server"}


def render_section(code):
    """Render the section for `code` by running its example.

    A YAML block is written to game.hack.yaml unless its first line names a file. An `sh` block
    overrides the command.
    """
    text = load_code_definitions()[code].markdown
    command = (
        command_match[1]
        if (command_match := COMMAND_BLOCK_PATTERN.search(text))
        else "hackdsl validate game.hack.yaml"
    )
    encoding = "cp1252" if "Windows-1252" in text else "utf-8"
    with TemporaryDirectory() as directory, chdir(directory):
        for ruleset in YAML_BLOCK_PATTERN.findall(text):
            name_match = re.match(r"# (\S+\.yaml)\n", ruleset)
            Path(name_match[1] if name_match else "game.hack.yaml").write_text(
                ruleset, encoding=encoding
            )
        output = run_cli(*shlex.split(command)[1:]).out.rpartition("\nChecked ")[0]
    return (
        f"### {code}\n\n{COMMAND_BLOCK_PATTERN.sub('', text)}\n```console\n$ "
        f"{command}\n{output}```\n"
    )


def list_codes(*topics):
    return [
        code for code, definition in load_code_definitions().items() if definition.topic in topics
    ]


def render_page(section_renderer=render_section):
    parts = [PAGE_HEADER]
    for topic, title in SECTIONS.items():
        parts += [f"## {title}\n", *map(section_renderer, list_codes(topic))]
    for topic, title in TABLES.items():
        rows = (
            f"| `{code}` | {load_code_definitions()[code].description} |\n"
            for code in list_codes(topic)
        )
        parts += [f"## {title}\n", "| Code | Means |\n|---|---|\n" + "".join(rows)]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(render_page(), encoding="utf-8", newline="\n")
