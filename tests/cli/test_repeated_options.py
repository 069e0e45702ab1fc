"""No option silently drops a repeated value."""

import click
import pytest

from hackdsl.cli.group import COMMANDS, group
from tests.cli.support import VAULT, run_cli


@pytest.mark.parametrize("name", COMMANDS)
def test_every_single_valued_option_refuses_a_repeat(name):
    for option in group.get_command(click.Context(group), name).params:
        if isinstance(option, click.Option) and not (option.multiple or option.is_flag):
            values = ["1"] * option.nargs
            result = run_cli(name, option.opts[0], *values, option.opts[-1], *values)
            assert (result.code, f"{option.opts[0]} is given 2 times" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("command", "option"), [("odds", "--set"), ("odds", "--vary"), ("play", "--bot")]
)
def test_a_name_cannot_be_given_two_values(command, option):
    result = run_cli(command, VAULT, option, "skill=1", f"{option}=Skill=2")
    assert (result.code, "'skill=1' and 'Skill=2'" in result.err) == (2, True)


def test_repeats_that_lose_nothing_are_accepted():
    arguments = "--set", "skill=1", "--json"
    assert run_cli("odds", VAULT, *arguments, *arguments) == run_cli("odds", VAULT, *arguments)
