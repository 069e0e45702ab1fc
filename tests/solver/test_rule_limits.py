"""A rule that exceeds a fixed limit is reported as that limit, and not as the work budget."""

import pytest

import hackdsl

RULES = """
hackdsl: 1
states:
  choose:
    actions:
      take:
        args: {items: {some_of: 1..16}}
        go: won if sum(items) == 1d20 else lost
outcomes: {won: {win: true}, lost: {}}
"""


@pytest.mark.parametrize("exact", [False, True])
def test_too_many_selections(exact):
    with pytest.raises(hackdsl.LimitError, match="ways to answer a `some_of`"):
        hackdsl.loads(RULES).odds(exact=exact)
