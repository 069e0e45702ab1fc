"""A rule that a roster's default rows cannot reach may be reachable with other rows."""

from tests.lint.support import get_diagnostics

GAME = """
seats: {heroes: {each: crew}}
tables:
  crew: {ask: Who plays, rows: {Ann: a, Bo: b}}
  party: {ask: Who fights, gives: {weapon: option}, rows: {Brann: {weapon: axe}}}
  weapons: {rows: {axe: Chop., bow: Twang.}}
  noise: {roll: 1d4, rows: {1-4: Hush., 5: Bang.}}
states:
  s:
    say: "{weapons(party(Brann).weapon)} {roll(noise)}"
    cases:
      crowd: {when: len(party) > 4, go: lost}
    go: won
  attic: {go: won}
"""


def get_span_texts(text):
    return {diagnostic.span.text for diagnostic in get_diagnostics(text)}


def test_only_what_no_rows_could_change_is_reported_as_unreachable():
    assert get_span_texts(GAME) == {"5", "attic"}
    fixed = GAME.replace("ask: Who fights, ", "").replace("ask: Who plays, ", "")
    assert get_span_texts(fixed) == {"5", "attic", "bow", "crowd", "lost"}
