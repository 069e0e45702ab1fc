"""Enumerate the outcomes of one statement's dice, each with the faces that reproduce it."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import TypeAlias

from hackdsl.dice.modifiers import CLAMPS, KEEPS
from hackdsl.dice.rolling import roll_dice
from hackdsl.dice.spec import Dice, Die, Face
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS
from hackdsl.runtime.host import Code, Frame, Host
from hackdsl.values import Value

Faces: TypeAlias = tuple[Value, ...]
# The statement's value or exception, and the faces drawn.
RollOutcome: TypeAlias = tuple[Value, Faces]

# Enumeration limits for explosions, rerolls and recursive tables.
_MAX_EXTRA_DICE = 3
_MAX_DRAWS = 40


class OutcomeHost(Host):
    """Samples dice with a bias to the extremes, or enumerates them by `choice_stack`."""

    def __init__(self, random: Random) -> None:
        super().__init__()
        self.random = random
        self.faces: list[Value] = []
        self.choice_stack: list[list[int]] | None = None  # [index, option count] per draw.
        self.bias = 0
        self.is_truncated = False
        self._distinct_faces: dict[Die, Sequence[Face]] = {}

    def roll(self, dice: Dice) -> Value:
        if dice.die not in self._distinct_faces:
            faces = dice.die.faces
            self._distinct_faces[dice.die] = (
                faces if isinstance(faces, range) else sorted(set(faces))
            )
        faces, first_draw_index = self._distinct_faces[dice.die], len(self.faces)
        is_unordered = all(modifier.kind in KEEPS + CLAMPS for modifier in dice.modifiers)
        min_index = 0

        def draw_face(die: Die) -> Face:
            nonlocal min_index
            is_extra = len(self.faces) - first_draw_index >= dice.die_count + _MAX_EXTRA_DICE
            index = min_index + self._choose_index(len(faces) - min_index, is_extra)
            if is_unordered and self.choice_stack is not None:
                min_index = index
            self.faces.append(faces[index])
            return faces[index]

        return roll_dice(dice, draw_face).value

    def pick(self, items: Sequence[Value]) -> int:
        index = self._choose_index(len(items), False)
        self.faces.append(items[index])
        return index

    def _choose_index(self, option_count: int, is_extra: bool) -> int:
        self.charge_work(3)
        draw_count = len(self.faces)
        if is_extra or draw_count >= _MAX_DRAWS:
            self.is_truncated = True
        elif self.choice_stack is not None and draw_count <= len(self.choice_stack):
            if draw_count == len(self.choice_stack):
                self.choice_stack.append([0, option_count])
            return self.choice_stack[draw_count][0]
        elif self.bias and self.random.random() < 0.9:
            return 0 if self.bias < 0 else option_count - 1
        return int(self.random.random() * option_count)


class RollOutcomes:
    """Lazily enumerated outcomes, shared by all states where the statement reads equal values."""

    def __init__(self, code: Code, frame: Frame, host: OutcomeHost) -> None:
        self._code = code
        self._frame = frame
        self._host = host
        self._outcomes: list[RollOutcome] = []
        self._results: set[Value] = set()
        self._choice_stack: list[list[int]] | None = []  # None once exhausted.
        self.is_truncated = False

    def __iter__(self) -> Iterator[RollOutcome | None]:
        """Yield a random outcome, then all of them. None marks an enumeration step."""
        random = self._host.random
        yield (
            self._evaluate_roll(None)
            if self._choice_stack is not None
            else random.choice(self._outcomes)
        )
        index = 0
        while index < len(self._outcomes) or self._choice_stack is not None:
            if index < len(self._outcomes):
                # Interleave random outcomes, or only the first few of a long list would be tried.
                if len(self._outcomes) - index > 16 and index % 4 == 0:
                    yield random.choice(self._outcomes)
                yield self._outcomes[index]
                index += 1
            else:
                self._advance_enumeration()
                yield None

    def _advance_enumeration(self) -> None:
        choice_stack = self._choice_stack
        assert choice_stack is not None
        self._evaluate_roll(choice_stack)
        while choice_stack and choice_stack[-1][0] + 1 == choice_stack[-1][1]:
            choice_stack.pop()
        if choice_stack:
            choice_stack[-1][0] += 1
            self._evaluate_roll(None)
        else:
            self._choice_stack = None

    def _evaluate_roll(self, choice_stack: list[list[int]] | None) -> RollOutcome:
        host = self._host
        host.faces, host.choice_stack, host.is_truncated = [], choice_stack, False
        host.bias = host.random.choice((-1, 0, 0, 1, 1))
        try:
            result = key = self._code(self._frame)
        except EVALUATION_ERRORS as error:
            result, key = error, (type(error), error.args[:1])
        self.is_truncated |= host.is_truncated and choice_stack is not None
        outcome = result, tuple(host.faces)
        if key not in self._results:
            self._results.add(key)
            self._outcomes.append(outcome)
        return outcome
