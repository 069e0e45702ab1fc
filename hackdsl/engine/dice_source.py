"""A game's dice sources, in priority order: a script, outside dice, a seeded generator."""

from collections import deque
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple, TypeAlias

from hackdsl.diagnostics import InputError, SaveError
from hackdsl.dice.faces import has_symbols
from hackdsl.dice.rolling import RollResult, format_dice, roll_dice
from hackdsl.dice.spec import Dice, Die, Face
from hackdsl.engine.face_parsing import parse_face_index
from hackdsl.ir.slots import Audience
from hackdsl.model.definitions import LocatedString
from hackdsl.runtime.host import Host
from hackdsl.values import Bag, Pool, Value


class DieRequest(NamedTuple):
    """One die for someone to roll."""

    die: str  # Such as d6 or d[spark].
    roll: str  # The whole roll that it is part of, such as 3d6kh2.
    number: int  # Its 1-based index in that roll. Extra dice continue the count.
    faces: Sequence[Face]
    seen_by: Audience  # The seats that may see it besides the GM; None is everyone.

    def check(self, answer: object) -> None:
        """Raises InputError unless the answer names a face."""
        parse_face_index(self.faces, str(answer), self.die, None)


# Returns the rolled face, or None to use the generator for this die.
DiceCallback: TypeAlias = Callable[[DieRequest], object]


# Identifies interchangeable dice: (name, side count, audience).
DieKey: TypeAlias = tuple[str, int, Audience]
# The dice drawn by one move, as (key, face index, is_scripted). These are built-in tuples because
# the garbage collector untracks those, and a game stores some for every move.
Draws: TypeAlias = tuple[tuple[DieKey, int, bool], ...]

_DRAW = "this draw"
GM_CHOICE = "the GM's choice"


class LoggedDice(NamedTuple):
    """The dice of one turn, as stored in a save."""

    faces: Sequence[int] = ()  # 1-based face indexes.
    scripted_count: int = 0  # Faces newly consumed from the script.
    generated_count: int = 0  # Faces newly consumed from the generator.
    failed: bool = False  # True if the move drew them and then failed.
    is_pending: bool = False  # True if the turn then stopped at a roll request.


class Submission(NamedTuple):
    """The answer to a roll request."""

    face_indexes: deque[int | None]  # None rolls that die with the generator.
    is_total: bool = False  # Whether the faces were derived from a reported total.
    rolls_remainder: bool = False  # Whether any further dice use the generator.


class RollPendingError(Exception):
    """Raised to suspend a turn at a die that must come from outside."""

    def __init__(self, dice: Dice, drawn_faces: Sequence[Face]) -> None:
        self.dice = dice
        self.drawn_faces = drawn_faces


class TurnDice(NamedTuple):
    """The dice that a suspended turn has drawn, which it draws again when it resumes."""

    draws: Draws = ()
    total_only_indexes: frozenset[int] = (
        frozenset()
    )  # The first draw of each roll given as a total.


class DiceSource:
    """A game's supply of dice. A draw consumed by one move is never reused for another.

    A subclass can override `generate_index` to force the dice.
    """

    def __init__(
        self, seed: int, script: Sequence[LocatedString] = (), callback: DiceCallback | None = None
    ) -> None:
        self.seed = seed
        self.script = script
        self.callback = callback
        self.asks_by_default = False
        self.asks_by_seat: dict[str, bool] = {}  # Overrides `asks_by_default`.
        self.should_ask: Callable[[], bool] | None = None  # Tests the roll in progress.
        self.recorded: LoggedDice | None = None  # If set, the only source of faces.
        self.script_offset = self.generator_offset = 0
        self._random = Random(seed).random
        self._random_call_count = 0
        self.begin_turn(())

    def begin_turn(self, cached_draws: Draws) -> None:
        """Start a turn whose move previously drew `cached_draws`."""
        self._cached_draws: dict[DieKey, deque[tuple[int, bool]]] = {}
        for die_key, index, is_scripted in cached_draws:
            self._cached_draws.setdefault(die_key, deque()).append((index, is_scripted))
        self._draws: list[tuple[DieKey, int, bool]] = []
        # Values for the current turn, as in `LoggedDice`.
        self.faces: list[int] = []
        self.turn_scripted_count = self.turn_generated_count = 0
        self._earlier_draws: Draws = ()
        self._submission: Submission | None = None
        self.total_only_indexes: frozenset[int] = frozenset()
        self.should_ask = None

    def resume_turn(self, earlier: TurnDice, submission: Submission | None) -> None:
        """After `begin_turn`, repeat the `earlier` dice, and then use `submission`."""
        self._earlier_draws, self.total_only_indexes = earlier
        self._submission = submission
        if submission and submission.is_total:
            self.total_only_indexes |= {len(earlier.draws)}

    @property
    def draw_count(self) -> int:
        return len(self._draws)

    def end_roll(self, dice: Dice) -> None:
        """Discard the submission once the roll that it answers is complete."""
        if self._submission and len(self._draws) > len(self._earlier_draws):
            if extra_count := len(self._submission.face_indexes):
                message = f"this is {extra_count} more than the faces of {format_dice(dice)}"
                raise InputError("bad-face", message, hint="give one face for each die")
            self._submission = None

    def commit_turn(self) -> Draws:
        """Consume the current turn's draws, and return them."""
        if self.recorded:
            self.turn_scripted_count, self.turn_generated_count = (
                self.recorded.scripted_count,
                self.recorded.generated_count,
            )
        self.script_offset += self.turn_scripted_count
        self.generator_offset += self.turn_generated_count
        return tuple(self._draws)

    def draw(
        self, die_key: DieKey, faces: Sequence[Value], dice: Dice | None, die_number: int
    ) -> int:
        """Return an index into `faces`. Outside dice are used only if `dice` is not None."""
        cached_draws = self._cached_draws.get(die_key) if self._cached_draws else None
        cached_index, was_scripted = cached_draws.popleft() if cached_draws else (None, False)
        if len(self._draws) < len(self._earlier_draws):
            self._draws.append(earlier_draw := self._earlier_draws[len(self._draws)])
            return earlier_draw[1]
        is_scripted = cached_index is None and die_key[0] != GM_CHOICE
        if recorded := self.recorded:
            if dice and recorded.is_pending and len(self.faces) == len(recorded.faces):
                raise self._make_pending_error(dice, die_number)
            index = self._get_recorded_index(recorded, len(faces))
            is_scripted = is_scripted and self.turn_scripted_count < recorded.scripted_count
        elif is_scripted := is_scripted and self.script_offset + self.turn_scripted_count < len(
            self.script
        ):
            script_entry = self.script[self.script_offset + self.turn_scripted_count]
            index = parse_face_index(faces, script_entry.text, die_key[0], script_entry.span)
        elif (
            dice
            and not was_scripted
            and (outside_index := self._read_outside_die(die_key, dice, die_number)) is not None
        ):
            index = outside_index
        elif cached_index is not None:
            index = cached_index
        else:
            index = self.generate_index(
                self.generator_offset + self.turn_generated_count, len(faces)
            )
            self.turn_generated_count += 1
        self.turn_scripted_count += is_scripted
        self._draws.append((die_key, index, is_scripted or was_scripted))
        self.faces.append(index + 1)
        return index

    def _read_outside_die(self, die_key: DieKey, dice: Dice, die_number: int) -> int | None:
        """Return the face index from a submission or `callback`, or None to use the generator.

        Raise `RollPendingError` if the face must be requested.
        """
        name, faces, submission = die_key[0], dice.die.faces, self._submission
        if submission and submission.face_indexes:
            return submission.face_indexes.popleft()
        if not submission.rolls_remainder if submission else self.should_ask and self.should_ask():
            raise self._make_pending_error(dice, die_number)
        if submission or not self.callback:
            return None
        face = self.callback(DieRequest(name, format_dice(dice), die_number, faces, die_key[2]))
        return None if face is None else parse_face_index(faces, str(face), name, None)

    def _make_pending_error(self, dice: Dice, die_number: int) -> RollPendingError:
        draws = self._draws[len(self._draws) - die_number + 1 :]
        return RollPendingError(dice, [dice.die.faces[index] for _, index, _ in draws])

    def _get_recorded_index(self, recorded: LoggedDice, side_count: int) -> int:
        draw_index = len(self.faces)
        if draw_index == len(recorded.faces) or not 1 <= recorded.faces[draw_index] <= side_count:
            raise SaveError("bad-save", "the dice in its log do not fit the rules")
        return recorded.faces[draw_index] - 1

    def generate_index(self, position: int, side_count: int) -> int:
        """Return the random index below `side_count` at `position` in the seeded sequence."""
        if position < self._random_call_count:
            self._random, self._random_call_count = Random(self.seed).random, 0
        # A restored game skips the rolls that its save records.
        while self._random_call_count < position:
            self._random()
            self._random_call_count += 1
        self._random_call_count += 1
        return int(self._random() * side_count)


class DiceSourceHost(Host):
    """A host that draws its dice from a `DiceSource`."""

    last_roll: tuple[Dice, RollResult]  # Faces are in rolling order; none if only a total is known.

    def __init__(self, source: DiceSource) -> None:
        super().__init__()
        self.source = source

    def roll(self, dice: Dice) -> Value:
        if not dice.die_count:
            self.charge_work(5)
            return Bag() if has_symbols(dice.die) else Pool()
        die_key, draw_count = (dice.die.name, len(dice.die.faces), self.dice_audience), 0

        def draw_face(die: Die) -> Face:
            nonlocal draw_count
            draw_count += 1
            return die.faces[self.source.draw(die_key, die.faces, dice, draw_count)]

        is_total_only = self.source.draw_count in self.source.total_only_indexes
        rolled = roll_dice(dice, draw_face)
        self.source.end_roll(dice)
        self.last_roll = dice, RollResult(rolled.value, [], []) if is_total_only else rolled
        self.charge_work(5 + 2 * draw_count)
        return rolled.value

    def pick(self, items: Sequence[Value]) -> int:
        self.charge_work(5)
        return self.source.draw((_DRAW, len(items), self.dice_audience), items, None, 1)

    def choose_for_gm(self, option_count: int) -> int:
        return self.source.draw((GM_CHOICE, option_count, None), range(option_count), None, 1)
