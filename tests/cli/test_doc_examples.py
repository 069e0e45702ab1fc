"""Run the console examples of the README and the manual."""

import re
import shlex
from pathlib import Path

import pytest

from hackdsl.cli.group import COMMANDS, group
from hackdsl.cli.play.requests import COMMANDS as PLAY_COMMANDS
from tests.cli.support import ROOT, run_cli

pytestmark = pytest.mark.slow

SEPARATELY_DOCUMENTED_COMMANDS = {"validate", "export", "import", "serve", "site", "lsp", "schema"}


def read_page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def run_shell_example(command):
    match shlex.split(command):
        case ["echo", text, ">>", file]:
            with Path(file).open("a") as stream:
                stream.write(text + "\n")
            return ""
        case ["echo" | "printf", text, "|", "hackdsl", *args]:
            result = run_cli(*args, stdin=text.replace("\\n", "\n"))
        case ["hackdsl", *args]:
            result = run_cli(*args)
    if "--out" in command and not result.code:
        return result.err
    notes = "".join(re.findall(r"(?m)^note\[.*\n", result.err))
    assert (result.code, result.err) == (int("error[" in result.out), notes), command
    return (notes + result.out).replace("\r\n", "\n")


@pytest.mark.parametrize(
    "name",
    ["anydice.md", "commands.md", "cookbook.md", "protocol.md", "tutorial.md", "../README.md"],
)
def test_console_examples(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if name == "protocol.md":
        run_cli("new", "wall")
    blocks = re.findall(r"```(console|yaml|csv \S+)\n(.*?)```", read_page(name), re.S)
    assert any(kind == "console" for kind, _ in blocks)
    for kind, block in blocks:
        if kind == "console":
            check_console(block)
        elif kind.startswith("csv"):
            Path(kind.split()[1]).write_text(block, "utf-8")
        elif file := re.match(r"# (\S+\.yaml)", block):
            with Path(file[1]).open("a", encoding="utf-8") as stream:
                stream.write(block)
    for image in Path().glob("*.svg") if name == "../README.md" else ():
        assert image.read_text("utf-8") == read_page(f"images/{image.name}")


def check_console(block):
    for example in re.split(r"(?m)^\$ ", block)[1:]:
        command, _, expected = example.partition("\n")
        # `...` matches any lines when alone on a line, and any text within a line.
        pattern = "".join(
            r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
            for line in expected.splitlines()
        )
        output = run_shell_example(command)
        assert re.fullmatch(pattern, output), f"{command}\n{output}"


def test_every_command_and_option_is_on_the_page():
    text = read_page("commands.md")
    for name in COMMANDS:
        assert f"`{name}`" in text
        if name not in SEPARATELY_DOCUMENTED_COMMANDS:
            options = [
                option for param in group.get_command(None, name).params for option in param.opts
            ]
            assert [
                option
                for option in options
                if option.startswith("--") and option not in text + "--hints"
            ] == []
    assert all(f"| `{name}" in text for name in PLAY_COMMANDS)
