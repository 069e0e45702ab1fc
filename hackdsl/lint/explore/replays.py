"""The settings, dice and moves that reproduce a game state."""

import shlex
from collections.abc import Mapping
from typing import NamedTuple

from hackdsl.diagnostics import HackdslError, Source
from hackdsl.encounters.compiled_ruleset import CompiledRuleset
from hackdsl.encounters.encounter import Encounter
from hackdsl.engine.dice_source import DiceSource
from hackdsl.ir.domains import serialise_value
from hackdsl.lint.explore.exploration import ROOT
from hackdsl.lint.explore.state_space import Transition
from hackdsl.model.definitions import LocatedString
from hackdsl.runtime.setup import Setting
from hackdsl.values import Bag, format_value

_MAX_DESCRIPTION_LENGTH = 600


class Replay(NamedTuple):
    scene: str
    settings: Mapping[str, str]
    faces: str  # As typed after `--faces`.
    moves: tuple[str, ...]

    @classmethod
    def from_node(
        cls, node: int, scene: str, predecessors: Mapping[int, tuple[int, Transition]]
    ) -> "Replay":
        edges = []
        while node != ROOT:
            node, edge = predecessors[node]
            edges.append(edge)
        edges.reverse()
        faces = (face for edge in edges for face in edge.faces)
        return cls(
            scene,
            {slot.name: serialise_value(value) for slot, value in (edges[0].inputs or {}).items()},
            ",".join(
                face.format_label() if isinstance(face, Bag) else format_value(face)
                for face in faces
            ),
            tuple(edge.move for edge in edges if edge.move is not None),
        )

    def reproduce_error(self, compiled_ruleset: CompiledRuleset) -> HackdslError | None:
        """Run the replay in the real engine, and return the error that it raises, if any."""
        span = Source("<faces>", self.faces).get_full_span()
        script = [LocatedString(face, span) for face in self.faces.split(",")] if self.faces else []
        settings = [Setting.from_text(*pair) for pair in self.settings.items()]
        try:
            play = Encounter(compiled_ruleset, self.scene, settings, DiceSource(0, script)).play
            for move in self.moves:
                play.make_move(move)
        except HackdslError as error:
            return error
        return None

    def minimise_settings(self, compiled_ruleset: CompiledRuleset, error: HackdslError) -> "Replay":
        """Return the replay without the settings that are not needed to reproduce `error`."""
        replay = self
        for name in self.settings:
            remaining_settings = {
                other: value for other, value in replay.settings.items() if other != name
            }
            if is_same_error(
                replay._replace(settings=remaining_settings).reproduce_error(compiled_ruleset),
                error,
            ):
                replay = replay._replace(settings=remaining_settings)
        return replay

    def describe(self, compiled_ruleset: CompiledRuleset) -> str:
        arguments = (
            [] if self.scene == compiled_ruleset.resolve_scene(None) else ["--scene", self.scene]
        )
        for name, value in self.settings.items():
            arguments += ["--set", f"{name}={value}"]
        arguments += ["--faces", self.faces] if self.faces else []
        parts = [f"`{shlex.join(arguments)}`"] if arguments else []
        if self.moves:
            moves = ", ".join(f"`{move}`" for move in self.moves)
            parts.append(f"the move{'s' * (len(self.moves) > 1)} {moves}")
        text = f"to see it, play with {' and '.join(parts)}" if parts else "to see it, just play"
        return (
            text
            if len(text) <= _MAX_DESCRIPTION_LENGTH
            else f"it takes {len(self.moves)} moves to see"
        )


def is_same_error(actual: HackdslError | None, expected: HackdslError) -> bool:
    if actual is None or actual.code != expected.code:
        return False
    return actual.diagnostics[0].span == expected.diagnostics[0].span
