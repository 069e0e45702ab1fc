"""Every limit on size, nesting, work and rate. `docs/limits.md` lists the same table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from hackdsl.diagnostics import BudgetError, HackdslError, LimitError, Span


class Limit(NamedTuple):
    maximum: int
    description: str

    def make_error(self, span: Span | None = None) -> LimitError:
        return LimitError(
            "limit", f"this is past the limit of {self.maximum:,} {self.description}", span
        )

    def is_cause_of(self, error: HackdslError) -> bool:
        return error.message == self.make_error().message

    def check(self, amount: int, span: Span | None = None) -> None:
        if amount > self.maximum:
            raise self.make_error(span)


RULESET_BYTES = Limit(4_000_000, "bytes in a ruleset")
IMPORT_BYTES = Limit(32_000_000, "bytes in an import")
TEXT_IMPORT_BYTES = Limit(4_000_000, "bytes in a Markdown, CSV or TSV import")
SAVE_BYTES = Limit(12_000_000, "bytes in a saved game")
YAML_DEPTH = Limit(64, "levels of YAML nesting")
YAML_NODES = Limit(200_000, "YAML nodes, aliases expanded")
EXPRESSION_DEPTH = Limit(100, "levels in an expression")
EXTENDS_DEPTH = Limit(32, "levels of extends")
VERSION_LENGTH = Limit(100, "characters in a version")
SUBGAME_DEPTH = Limit(8, "levels of subgames")
SUBGAMES = Limit(100, "subgames in a scene, with those that they contain")
SUBGAME_BLOCKS = Limit(100_000, "branches in the subgames of a scene, written out")
CALL_DEPTH = Limit(32, "levels of calls")
RULE_PARTS = Limit(750_000, "parts in the rules, with scenes and named steps written out")
EFFECTS = Limit(1_000, "effects in a scene")
EFFECT_VALUE = Limit(1_000_000_000, "for an effect's number, which stops there")
TACTICS_RULES = Limit(100, "ordered rules in one set of tactics")
STRATEGY_RULES = Limit(20, "rules that `strategy` fits")
ROSTER_ROWS = Limit(200, "rows given for a roster")
ROSTER_NAME = Limit(100, "characters in the name of such a row")
ROSTER_CELL = Limit(1_000, "characters in one of its cells")
SHEET_COLUMNS = Limit(1_000, "columns in a roster's spreadsheet")
BESTIARY_ROWS = Limit(100_000, "rows in a sheet that rows are picked from")
SHEET_BYTES = Limit(16_000_000, "bytes in a roster's CSV, workbook or JSON file")
WORKBOOK_BYTES = Limit(200_000_000, "bytes in a workbook, uncompressed")
SECRECY_WORK = Limit(3_000_000, "steps in following the secrets of a scene")
DICE = Limit(10_000, "dice in a roll")
SIDES = Limit(1_000_000_000, "sides on a die")
EXPLOSIONS = Limit(100, "explosions of one die")
DISTRIBUTION_VALUES = Limit(1_000_000, "values in a distribution")
DIGITS = Limit(1_000, "digits in a number")
LENGTH = Limit(100_000, "items in a list or characters in a text")
AUTOMATIC_STATES = Limit(50_000, "automatic states in one move")
MOVE_WORK = Limit(1_000_000, "units of work in one move")
GAME_WORK = Limit(10_000_000, "units of work in one game, which a save must play again")
BOT_MOVES = Limit(5_000, "moves in a row by bots, which then give up their seats")
BATCH = Limit(100_000_000, "rolls or simulated games in one call")
GAME_STEPS = Limit(500_000, "steps in a simulated game, which then counts as unending")
LEGAL_MOVES = Limit(10_000, "legal moves at one choice")
SOME_OF_ITEMS = Limit(200, "items offered to a `some_of`")
SELECTIONS = Limit(10_000, "ways to answer a `some_of`, in solving; play has no such limit")
FORMULA_NUMBERS = Limit(16, "numbers offered to a formula")
MOVE_LENGTH = Limit(1_000, "characters in a move")
SOLVER_WORK = Limit(20_000_000, "units of work in solving")
GRID_CELLS = Limit(10_000, "settings in a grid")
RANGE_VALUES = Limit(1_000_000_000, "values in a range that is searched")
VARIED_SETTINGS = Limit(32, "inputs that are varied at once")
MEASURES = Limit(16, "aims, or values measured at the end, in one query")
TUNING_TRIALS = Limit(600, "settings tried in a search, which then gives the nearest so far")
REQUEST_BYTES = Limit(1_000_000, "bytes in a request")
REQUEST_RATE = Limit(50, "requests a second from one seat or address")
LIVE_GAMES = Limit(500, "games in the server's memory; others wait in its database")
TABLE_TURNS = Limit(50_000, "moves in a served game, and in the server's memory")
SEAT_STREAMS = Limit(16, "live connections to one seat")
WORKER_SECONDS = Limit(120, "seconds for the server to solve or check something")

_MAX_WORK_AFTER_INTERRUPT = 300_000


class Budget:
    """A work budget. It counts units rather than seconds, so results are hardware-independent.

    A unit is about one microsecond of Python. `progress` is called periodically with the fraction
    of the budget used.
    """

    def __init__(
        self,
        units: int | None = None,
        progress: Callable[[float], None] | None = None,
        limit: Limit = SOLVER_WORK,
    ) -> None:
        self.limit = limit if units is None else limit._replace(maximum=units)
        self.used = 0
        self.previously_used = 0  # Total before the last `reset`.
        self.progress = progress
        self.is_interrupted = False
        self._cap = self.limit.maximum
        self._next_checkpoint = 0 if progress else self.limit.maximum

    def charge_work(self, units: int) -> None:
        self.used += units
        if self.used > self._next_checkpoint:
            self._run_checkpoint()

    def reset(self) -> None:
        self.previously_used += self.used
        self.used = self._next_checkpoint = 0

    @property
    def remaining(self) -> int:
        return self._cap - self.used

    @contextmanager
    def cap_work(self, units: int) -> Iterator[None]:
        """Limit the work inside the `with` block to `units`."""
        outer_cap, self._next_checkpoint = self._cap, 0
        self._cap = min(outer_cap, self.used + units)
        try:
            yield
        finally:
            self._cap = min(outer_cap, self.limit.maximum) if self.is_interrupted else outer_cap

    @contextmanager
    def allow_work(self, units: int) -> Iterator[None]:
        """Allow `units` inside the `with` block, even if that is more than the limit."""
        outer_cap, self._cap, self._next_checkpoint = self._cap, units, 0
        try:
            yield
        finally:
            self._cap, self._next_checkpoint = min(outer_cap, self.limit.maximum), 0

    def interrupt(self) -> None:
        """Handle Ctrl-C by lowering the limit permanently, so only a quick result is possible."""
        self.is_interrupted = True
        self.limit = self.limit._replace(maximum=min(_MAX_WORK_AFTER_INTERRUPT, self.limit.maximum))
        self._cap, self._next_checkpoint = self.limit.maximum, 0

    def make_error(self) -> BudgetError:
        return BudgetError("limit", self.limit.make_error().message)

    def _run_checkpoint(self) -> None:
        if self.used > self._cap:
            raise self.make_error()
        if self.progress:
            self.progress(min(1, self.used / self.limit.maximum))
        self._next_checkpoint = min(self.used + 100_000, self._cap)
