"""Edit a ruleset's text to remove a failing example, or to make it expect the current results."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from hackdsl import HackdslError, InputError, MoveError, Ruleset
from hackdsl.diagnostics import Diagnostic, Span, quote_text
from hackdsl.editor.cursor import get_entry_span
from hackdsl.encounters.encounter import Encounter
from hackdsl.engine.dice_source import GM_CHOICE, DiceSource, DieKey
from hackdsl.engine.events import format_face
from hackdsl.engine.move_parsing import format_legal_move
from hackdsl.engine.play import Play
from hackdsl.ir.domains import resolve_name, serialise_value
from hackdsl.model.definitions import Example, LocatedString
from hackdsl.runtime.setup import Setting
from hackdsl.syntax import nodes
from hackdsl.syntax.yaml_emitter import Decorated, YamlValue, format_yaml
from hackdsl.values import Value

_SEED_COUNT = 16
_MAX_ADDED_MOVES = 100
_MAX_EXACT_DENOMINATOR = 10_000


def find_example_name(ruleset: Ruleset, diagnostic: Diagnostic) -> str | None:
    """Return the name of the example whose run produced `diagnostic`, if any."""
    for name in ruleset.compiled_ruleset.document.examples:
        if diagnostic.message.startswith(f"in the example {quote_text(name)}"):
            return name
    return None


def can_update(ruleset: Ruleset, name: str) -> bool:
    """Return whether the example tests one game of its own, so that it has one right result."""
    example = ruleset.compiled_ruleset.document.examples[name]
    has_subscript = any("[" in var.text for var, _ in example.vars)
    return not (example.after or example.files or example.vary or example.refused or has_subscript)


def remove_example(ruleset: Ruleset, name: str) -> str:
    source, start, end = _locate_example(ruleset, name)[1]
    document = ruleset.compiled_ruleset.document
    if len(document.examples) == 1:
        start = document.merged.entries["examples"].key.span.start
    return source.text[:start] + source.text[end:]


def update_example(ruleset: Ruleset, name: str, budget: int | None) -> str:
    entry, (source, start, end) = _locate_example(ruleset, name)
    if not can_update(ruleset, name):
        raise _make_manual_edit_error(name, "it tests more than one game's result")
    example = ruleset.compiled_ruleset.document.examples[name]
    values: dict[str, str | None] = {
        keyword: source.text[value.span.start : value.span.end].rstrip()
        for keyword, (_, value, _) in _get_mapping_entries(entry).items()
    }
    if example.moves or example.faces or example.outcome or example.vars or example.says:
        values |= _record_game(ruleset, example)
    if example.odds or example.mean:
        values |= _record_odds(ruleset, example, budget)
    indent = " " * (entry.key.span.column - 1)
    lines = [f"{indent}{entry.key.span.text}:\n"]
    for keyword, text in values.items():
        node = nodes.find_node(entry.value, keyword)
        is_block = node and text == node.span.text.rstrip() and not getattr(node, "flow", True)
        separator = "\n" + " " * (node.span.column - 1) if node and is_block else " "
        lines += [f"{indent * 2}{keyword}:{separator}{text}\n"] if text else []
    return source.text[:start] + "".join(lines) + source.text[end:]


def _get_mapping_entries(entry: nodes.Entry) -> Mapping[str, nodes.Entry]:
    return entry.value.entries if isinstance(entry.value, nodes.Mapping) else {}


def _locate_example(ruleset: Ruleset, name: str) -> tuple[nodes.Entry, Span]:
    """Return the example's entry, and the span of its whole lines."""
    document = ruleset.compiled_ruleset.document
    section = document.merged.get("examples")
    if not isinstance(section, nodes.Mapping) or name not in section.entries:
        raise InputError("unknown-name", f"there is no example {quote_text(name)}")
    entry, source = section.entries[name], document.source
    line_start = entry.key.span.start - entry.key.span.column + 1
    if (
        entry.key.span.source is not source
        or source.text[line_start : entry.key.span.start].strip()
    ):
        raise _make_manual_edit_error(name, "it does not begin a line of this file")
    block = get_entry_span(source, entry.key.span.start)
    line_end = source.text.find("\n", block.start + len(block.text.rstrip())) + 1
    return entry, Span(source, line_start, line_end or len(source.text))


def _make_manual_edit_error(name: str, reason: str) -> InputError:
    message = f"the example {quote_text(name)} cannot be rewritten, as {reason}"
    return InputError("bad-value", message, hint="change it by hand")


class _RecordingDice(DiceSource):
    """Records each draw as `faces` would script it."""

    def __init__(self, seed: int, script: Sequence[LocatedString]) -> None:
        super().__init__(seed, script)
        self.face_texts: list[str] = []

    def draw(self, die_key: DieKey, faces: Sequence[Value], *arguments: Any) -> int:
        index = super().draw(die_key, faces, *arguments)
        if die_key[0] != GM_CHOICE:
            self.face_texts.append(str(format_face(faces[index])))
        return index


def _record_game(ruleset: Ruleset, example: Example) -> dict[str, str | None]:
    """Replay `example`, and return its keywords' new values. None removes a keyword."""
    try:
        replays = [_replay(ruleset, example, example.faces, seed) for seed in range(_SEED_COUNT)]
    except InputError:  # A scripted face is no longer on its die.
        replays = [_replay(ruleset, example, (), seed) for seed in range(_SEED_COUNT)]
    # Where new dice are needed, prefer the shortest game with the expected outcome.
    expected_outcome = example.outcome and example.outcome.text
    play, moves, faces = min(
        replays, key=lambda replay: (replay[0].outcome != expected_outcome, len(replay[1]))
    )
    variables, frame = play.machine.plan.vars, play.copy_frame()
    var_names = [resolve_name("var", name.text, list(variables)) for name, _ in example.vars]
    narration = " ".join(
        event.fields["text"] for event in play.events if event.fields["event"] == "say"
    ).casefold()
    return {
        "faces": _format_value(faces),
        "moves": _format_value(moves),
        "outcome": _format_value(play.outcome if example.outcome else None),
        "vars": _format_value(
            {name: serialise_value(frame[variables[name].slot.index]) for name in var_names}
        ),
        "says": _format_value([text for text, _ in example.says if text.casefold() in narration]),
    }


def _replay(
    ruleset: Ruleset, example: Example, faces: Sequence[LocatedString], seed: int
) -> tuple[Play, list[str], list[str]]:
    """Make the example's moves that are still legal, then finish the game if it has an `outcome`.

    Return the game, the moves made and the faces drawn.
    """
    compiled_ruleset, dice = ruleset.compiled_ruleset, _RecordingDice(seed, faces)
    scene = compiled_ruleset.resolve_scene(example.scene.text if example.scene else None)
    play = Encounter(compiled_ruleset, scene, [Setting(*pair) for pair in example.set], dice).play
    moves: list[str] = []

    def try_move(text: str) -> bool:
        with suppress(MoveError):
            play.make_move(text)
            moves.append(text)
            return True
        return False

    for move in example.moves:
        try_move(move.text)
    for _ in range(_MAX_ADDED_MOVES if example.outcome else 0):
        if play.outcome is None and not (moves and try_move(moves[-1])):
            with suppress(HackdslError):
                try_move(format_legal_move(play.legal_moves[0]))
    return play, moves, dice.face_texts


def _record_odds(ruleset: Ruleset, example: Example, budget: int | None) -> dict[str, str | None]:
    options: dict[str, Any] = {
        keyword: value.text
        for keyword in ("scene", "of", "maximise", "minimise", "tactics")
        if (value := getattr(example, keyword))
    }
    settings = {name.text: value.text for name, value in example.set}
    odds = ruleset.odds(settings=settings, budget=budget, **options)
    figures = odds.get_values()
    if not odds.exact:
        raise InputError("bad-value", "these odds are only estimated", hint="change it by hand")
    expectations = {
        name: _format_figure(figures.get(name, Fraction(0)), is_probability=name != "score")
        for (name, _), _ in example.odds
    }
    mean = None
    if odds.of:
        is_boolean = odds.of.mean is None or all(isinstance(key, bool) for key in odds.of.weights)
        value = odds.of.outcomes.get(True, Fraction(0)) if is_boolean else odds.of.mean
        mean = _format_figure(value or Fraction(0), is_probability=is_boolean)
    return {"odds": _format_value(expectations), "mean": mean}


def _format_figure(value: Fraction, *, is_probability: bool) -> str:
    if value.denominator <= _MAX_EXACT_DENOMINATOR:
        return str(value)
    return f"{float(value):.2%}" if is_probability else f"{float(value):.4f}"


def _format_value(value: YamlValue) -> str | None:
    """Return `value` as one line of YAML, or None if it is empty."""
    if not value:
        return None
    return format_yaml({"key": Decorated(value, is_flow=True)}).removeprefix("key:").strip()
