"""Completion and hover for the names that rosters, loops and tactics introduce."""

import pytest

from hackdsl.diagnostics import Source
from hackdsl.editor.service import get_completions, get_hover
from hackdsl.model.files import InMemoryResolver
from tests.lsp.editor import CARET

BASE = """\
hackdsl: 1
tables:
  party: {ask: Who comes?, gives: number, rows: {Ann: {grit: 3}, Old Bo: {grit: 2}}}
seats: {heroes: {each: party}}
vars:
  health: {each: who in party, start: party(who).grit}
score: sum(health)
states:
  turn:
    for: hero in party
    seat: hero
    actions:
      rest: {args: {hours: 1..2}}
    go: done
outcomes: {done: {}}
tactics:
  lazy: {rest: hours}
"""


def build_caret_args(text):
    text = "hackdsl: 1\nextends: base\n" + text
    source = Source("mine", text.replace(CARET, ""))
    return source, text.index(CARET), InMemoryResolver({"base": BASE})


def get_completion_labels(text):
    return {item.label for item in get_completions(*build_caret_args(text))[1]}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("seats:\n  foes:\n    each: ‸", "party"),
        ("tactics:\n  bold:\n    ‸", "rest"),
        ("gm_tactics:\n  ‸", "rest"),
        ("gm_tactics:\n  - action: ‸", "rest"),
        ("steps: {tick: {}}\neffects:\n  slow:\n    after:\n      ‸", "tick"),
        ("examples:\n  a:\n    tactics: ‸", "lazy"),
        ("examples:\n  a:\n    odds:\n      ‸", "done win score"),
        ("examples:\n  a:\n    set:\n      ‸", "health party"),
        ("tables: {mishap: {gives: steps, rows: {a: B}}}\nstates:\n  turn:\n    do: ‸", "mishap"),
        ("states:\n  turn:\n    together: ‸", "true false"),
        ("vars:\n  health:\n    secret: ‸", "who Ann gm true"),
    ],
)
def test_exactly_these_are_offered(text, names):
    assert get_completion_labels(text) == set(names.split())


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        ("states:\n  turn:\n    when: ‸", "hero health inherited", "who hours"),
        ("states:\n  turn:\n    for: me in ‸", "party health", "me hero"),
        ("vars:\n  health:\n    range: 0..party(‸", "who", "hero"),
        ("tactics:\n  bold:\n    rest: ‸", "hours hero health", "who"),
        ("tactics:\n  bold:\n    - action: rest\n      when: ‸", "hours hero", "who"),
        ("tactics:\n  bold:\n    - action: rest\n      ‸", "when minimise", "hero"),
        ("states:\n  turn:\n    then:\n      when: ‸", "hero", "hours"),
        ("effects:\n  slow:\n    change:\n      f(holder, foe): ‸", "foe inherited slow", "hero"),
        ("tables:\n  t:\n    gives: steps\n    rows:\n      a:\n        ‸", "set say go", "rows"),
        ("tables:\n  t:\n    gives: steps\n    rows:\n      a: {go: ‸", "turn done", "party"),
    ],
)
def test_names_are_in_scope(text, present, absent):
    labels = get_completion_labels(text)
    assert set(present.split()) <= labels and not set(absent.split()) & labels


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("states:\n  turn:\n    say: Now {he‸ro}.", "for: hero in party"),
        ("score: cla‸mp(1, 2, 3)", "clamp(x, low, high)"),
        ("tactics:\n  bold:\n    re‸st: 1", "rest: {args: {hours: 1..2}}"),
        ("examples:\n  a:\n    tactics: la‸zy", "lazy: {rest: hours}"),
    ],
)
def test_hover_shows_the_definition(text, expected):
    assert [block.text for block in get_hover(*build_caret_args(text))] == [expected]
