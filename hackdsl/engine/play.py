"""One encounter in progress: its moves, the GM's rulings, and undo."""

from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from typing import Any

from hackdsl import limits
from hackdsl.diagnostics import HackdslError, InputError, MoveError
from hackdsl.engine.dice_source import (
    DiceSource,
    Draws,
    LoggedDice,
    RollPendingError,
    Submission,
    TurnDice,
)
from hackdsl.engine.draw_cache import DrawCache
from hackdsl.engine.events import GM_ONLY, Event, GameHost, TurnContext
from hackdsl.engine.execution import compute_legal_moves, is_deadlocked, run_command
from hackdsl.engine.move_parsing import resolve_move
from hackdsl.engine.roll_annotations import AnnotatingMachine
from hackdsl.engine.roll_requests import RollRequest, build_roll_request, find_roller
from hackdsl.engine.roster_changes import ChangeRoster, CompiledScene
from hackdsl.engine.rulings import GoTo, SetVar
from hackdsl.engine.turns import Command, MakeMove, Start, Suspension, Turn
from hackdsl.ir.domains import resolve_name, serialise_value
from hackdsl.ir.plan import Finish, Variable
from hackdsl.ir.slots import Slots
from hackdsl.ir.subgames import collect_named_blocks, list_enclosing_subgames
from hackdsl.model.definitions import GM, LocatedString
from hackdsl.runtime.host import Frame, NoDiceHost
from hackdsl.runtime.machine import NOBODY, Machine
from hackdsl.runtime.move_generator import LegalMove
from hackdsl.runtime.setup import Setting, Setup, parse_var_value, split_subscript
from hackdsl.values import Value

_WORK_PER_TURN = 80
_WORK_PER_COMPILED_BLOCK = 300


class Play:
    """The state of one encounter. A method that raises leaves the position unchanged.

    After an undo or a refusal, the same move reuses its draws and any other move gets new ones.
    A turn that is suspended at a roll request is run again from its start with each answer.
    """

    def __init__(
        self, setup: Setup, machine: AnnotatingMachine, dice: DiceSource, gm_plays: bool = True
    ) -> None:
        self.scene = CompiledScene(setup, machine)
        self.dice = dice
        self.gm_plays = gm_plays
        self.turns: list[Turn] = []  # Excludes undone turns.
        self.events: list[Event] = []  # Includes undone events.
        self.undone_ranges: dict[int, tuple[int, int]] = {}  # Undo event index -> event range.
        self.log: list[dict[str, Any]] = []  # Sufficient to replay the encounter.
        self.non_turn_record_count = 0  # Log records other than moves, rulings and undos.
        self.undone_reveal_count = 0  # Undone turns that had revealed simultaneous choices.
        self.former_seats: set[str] = set()  # The seats before and after each roster change.
        self.bots: dict[str, str] = {}  # The bot kind for each seat.
        self.legal_moves: list[LegalMove] = []  # For the first seat that may move.
        self._host = GameHost(dice)
        self._draw_cache = DrawCache()
        self._interned_commands: dict[Command, Command] = {}  # Reduces GC load.
        self._work = 0
        # The state before the first turn.
        context, frame = (
            TurnContext(next(iter(setup.plan.rules.seats))),
            setup.make_frame(self._host),
        )
        self._origin = Turn(Start(), TurnDice(), (), (0, 0), 0, frame, GM, self.scene, context)
        try:
            self._execute_turn({"ask": True} if dice.asks_by_default else {}, Start(), ())
        except MoveError as refusal:
            raise InputError.from_diagnostics(refusal.diagnostics) from None

    @property
    def setup(self) -> Setup:
        return self.scene.setup

    @property
    def machine(self) -> AnnotatingMachine:
        return self.scene.machine

    @property
    def roll_request(self) -> RollRequest | None:
        suspension = self.turns[-1].suspension
        return suspension.request if suspension else None

    @property
    def has_roster_changes(self) -> bool:
        return bool(self.scene.changed_rosters)

    @property
    def outcome(self) -> str | None:
        if self.turns[-1].actor != NOBODY:
            return None
        terminator = self.machine.plan.blocks[self.turns[-1].block_index].terminator
        return terminator.outcome if isinstance(terminator, Finish) else None

    @property
    def to_move(self) -> str | None:
        actor = self.turns[-1].actor
        return None if actor == NOBODY else actor

    @property
    def setup_with_rulings(self) -> Setup:
        """The setup, with each `GoTo` ruling's target added as an entry block, and `ruled_vars`."""
        entries = tuple(sorted({0, *self.ruled_entry_blocks}))
        plan = self.setup.plan._replace(entry_indexes=entries, ruled_vars=self.ruled_vars)
        return self.setup._replace(plan=plan)

    @property
    def ruled_vars(self) -> Slots:
        """The slots set by rulings that have not been undone."""
        names = {turn.command.slot.name for turn in self.turns if type(turn.command) is SetVar}
        return frozenset(var.slot for name, var in self.machine.plan.vars.items() if name in names)

    @property
    def ruled_entry_blocks(self) -> frozenset[int]:
        names = (turn.command.target for turn in self.turns if type(turn.command) is GoTo)
        return frozenset(collect_named_blocks(self.machine.plan)[name].index for name in names)

    def truncate(self, turn_count: int) -> "Play":
        """Return a read-only copy that has only the first `turn_count` turns."""
        prefix = copy(self)
        prefix.turns, prefix.scene = self.turns[:turn_count], self.turns[turn_count - 1].scene
        return prefix

    def get_position(self) -> tuple[Frame, int]:
        """Return the frame and block index before any uncommitted simultaneous choices."""
        turn = next(turn for turn in reversed(self.turns) if not turn.is_uncommitted_choice)
        return self.copy_frame(turn), turn.block_index

    def copy_frame(self, turn: Turn | None = None) -> Frame:
        """Return a copy of the frame of `turn` (default: the last), with a host that
        cannot roll."""
        frame = (turn or self.turns[-1]).frame.copy()
        frame[0] = NoDiceHost()
        return frame

    def get_pending_choices(self) -> dict[str, int]:
        """Map each seat that may move to its choice block. Only `together` gives several."""
        last_turn, machine = self.turns[-1], self.machine
        if (
            not self.legal_moves
            or not machine.get_move_generator(last_turn.block_index).choice.pending_flag
        ):
            return {last_turn.actor: last_turn.block_index} if self.legal_moves else {}
        frame = self.copy_frame()
        return {
            machine.get_actor(frame, block_index): block_index
            for block_index in machine.get_pending_choices(frame, last_turn.block_index)
        }

    def get_legal_moves(self, block_index: int) -> list[LegalMove]:
        if block_index == self.turns[-1].block_index:
            return self.legal_moves
        return self.machine.get_move_generator(block_index).get_legal_moves(
            self.copy_frame(), is_abbreviated=True
        )

    def make_move(self, text: str, seat: str | None = None) -> str:
        """Make a move and return its logged text. `seat` matters only if several may move."""
        self.require_no_roll_request()
        if not self.legal_moves:
            raise MoveError("game-over", "the game is over", hint="`undo` takes back the last move")
        last_turn = self.turns[-1]
        block_index, mover = last_turn.block_index, last_turn.actor
        if seat and seat != mover and seat in (pending_choices := self.get_pending_choices()):
            block_index, mover = pending_choices[seat], seat
        move, canonical_text, logged_text, free_text = self._resolve_move(text, block_index)
        record = (
            {"move": logged_text}
            if block_index == last_turn.block_index
            else {"move": logged_text, "seat": seat}
        )
        command = self._interned_commands.setdefault(
            new_command := MakeMove(block_index, mover, move), new_command
        )
        cached_draws = self._draw_cache.get_draws(command)
        # The cached draws would deadlock the game, so the move gets new ones.
        if (
            cached_draws
            and self.dice.recorded is None
            and is_deadlocked(
                last_turn, command, self.legal_moves, self._draw_cache.get_draws, self.gm_plays
            )
        ):
            cached_draws = ()
        self._execute_turn(record, command, cached_draws, {mover: free_text} if free_text else None)
        if move.compiled_move.has_formula:
            # Only the typed text contains the formula.
            self._host.events[0].fields["move"] = canonical_text
        return logged_text

    def roll_unasked(self) -> None:
        """Roll with the generator while the pending request is for a seat that is not asked."""
        while (request := self.roll_request) and not self.is_asked(request.roller):
            self.submit_roll(Submission(deque(), rolls_remainder=True))

    def require_no_roll_request(self) -> None:
        if self.turns[-1].suspension:
            hint = "finish the move in progress, or undo it"
            raise MoveError("not-your-turn", "the game is waiting for dice", hint=hint)

    def submit_roll(self, submission: Submission) -> None:
        """Resume the suspended turn. If the rules then refuse its move, the move is reverted."""
        turn = self.turns[-1]
        if turn.suspension is None:
            raise MoveError("not-your-turn", "no roll is waiting for dice")
        record = {"submit": "total" if submission.is_total else "faces"}
        texts = turn.context.free_texts
        self._execute_turn(record, turn.command, turn.suspension.cached_draws, texts, submission)

    def _resolve_move(self, text: str, block_index: int) -> tuple[LegalMove, str, str, str | None]:
        """Return the move that `text` names, and its canonical, logged and free text."""
        for move in (legal := self.get_legal_moves(block_index)):
            if move.compiled_move.name == text and not move.args:
                return move, text, text, None
        move_generator = self.machine.get_move_generator(block_index)
        parsed, logged_text = resolve_move(text, move_generator, legal, self.copy_frame())
        return LegalMove(parsed.entry, parsed.args), parsed.text, logged_text, parsed.free_text

    def parse_ruling(self, setting: Setting) -> tuple[Variable, Value]:
        """Return the var that `setting` names (or indexes, as in `depth[runner]`) and its value."""
        self.require_no_roll_request()
        plan = self.machine.plan
        var_name, key = split_subscript(setting.name, plan.subgames)
        var = plan.vars[resolve_name("var", var_name, list(plan.vars), setting.name.span)]
        return var, parse_var_value(plan, var, key, setting.value, self.copy_frame())

    def set_var(self, var: Variable, value: Value, rechecks: bool = True) -> None:
        record: dict[str, Any] = {"set": var.slot.name, "to": serialise_value(value)}
        self.apply_ruling(
            record | {"recheck": True} if rechecks else record, SetVar(var.slot, value, rechecks)
        )

    def list_go_targets(self) -> list[str]:
        """Return the host's states and outcomes, and those of each subgame being played now."""
        plan = self.machine.plan
        subgame_names = list_enclosing_subgames(plan, self.turns[-1].block_index)
        return [
            name
            for name in collect_named_blocks(plan)
            if name.rpartition(".")[0] in ("", *subgame_names)
        ]

    def go_to(self, target: LocatedString) -> None:
        name = resolve_name("state or outcome", target.text, self.list_go_targets(), target.span)
        self.apply_ruling({"go": name}, GoTo(name))

    def apply_ruling(self, record: dict[str, Any], ruling: Command) -> None:
        self.require_no_roll_request()
        self._execute_turn(record, ruling, self._draw_cache.get_draws(ruling))

    def set_bots(self, bots: dict[str, str]) -> None:
        self._append_non_turn_record({"bots": dict(bots)})
        self.bots = bots

    def set_asking(self, asks: bool, seat: str | None) -> None:
        """Set whether play stops at the rolls of `seat`, or of every seat if it is None."""
        self._append_non_turn_record({"ask": asks, "seat": seat})
        if seat is None:
            self.dice.asks_by_default, self.dice.asks_by_seat = asks, {}
        else:
            self.dice.asks_by_seat[seat] = asks

    def is_asked(self, seat: str) -> bool:
        """Return whether play stops at the rolls of `seat`. Bots and an absent GM never roll."""
        is_human = seat not in self.bots and (seat != GM or self.gm_plays)
        return is_human and self.dice.asks_by_seat.get(seat, self.dice.asks_by_default)

    def _append_non_turn_record(self, record: dict[str, Any]) -> None:
        self.dice.begin_turn(())
        self.append_aside(record, None, 0)

    def append_aside(self, record: dict[str, Any], event: Event | None, work: int) -> None:
        """Log `record`, with the dice drawn since `dice.begin_turn`, outside of any turn."""
        limits.GAME_WORK.check(self._work)
        self._commit_record(record, work)
        self.non_turn_record_count += 1
        self.events += [event] if event else []

    def undo(self) -> None:
        if len(self.turns) == 1:
            raise MoveError("nothing-to-undo", "there is no move to take back")
        undone_turn = self._revert_last_turn()
        command, draws = undone_turn.command, undone_turn.merged_draws
        if undone_turn.suspension:
            draws = self._draw_cache.record_success(command, undone_turn.dice.draws)
        self._draw_cache.record_undo(command, draws)
        self.log.append({"undo": True})

    def _revert_last_turn(self) -> Turn:
        undone_turn, last_turn = self.turns.pop(), self.turns[-1]
        self.scene = last_turn.scene
        self.undone_reveal_count += undone_turn.reveals_choices
        self.legal_moves = compute_legal_moves(
            self.machine, last_turn.frame, last_turn.block_index, last_turn.actor
        )
        # The undo event is visible only to seats that saw some event of the turn.
        audience = GM_ONLY
        for event in undone_turn.events:
            audience = (
                None if audience is None or event.audience is None else audience | event.audience
            )
        self.undone_ranges[len(self.events)] = undone_turn.event_range
        self.events.append(Event({"event": "undo"}, audience))
        return undone_turn

    def undo_turns(self, count: int) -> None:
        """Undo `count` turns. If they revealed simultaneous choices, reopen all of those."""
        earlier_reveal_count = self.undone_reveal_count
        for _ in range(count):
            self.undo()
        if self.undone_reveal_count == earlier_reveal_count:
            return
        first_index = len(self.turns)
        for index in range(len(self.turns) - 1, 0, -1):
            turn = self.turns[index]
            if turn.is_uncommitted_choice:
                first_index = index
            elif not isinstance(turn.command, SetVar | ChangeRoster) or turn.reveals_choices:
                break
        rulings = [turn.command for turn in self.turns[first_index:]]
        while len(self.turns) > first_index:
            self.undo()
        for ruling in rulings:
            if isinstance(ruling, SetVar):
                self.set_var(self.machine.plan.vars[ruling.slot.name], ruling.value)
            elif isinstance(ruling, ChangeRoster):
                self.apply_ruling(dict(ruling.record), ruling)

    def replay_turn(self, machine: Machine, host: GameHost, turn_index: int) -> None:
        """Replay turn `turn_index` with the same draws, on another `machine` for the same plan."""
        turn = self.turns[turn_index]
        previous_turn = self.turns[turn_index - 1] if turn_index else self._origin
        host.source.recorded = LoggedDice(is_pending=True)
        host.source.begin_turn(())
        host.source.resume_turn(turn.dice, None)
        host.begin_turn()
        with suppress(RollPendingError):
            frame = [host, *previous_turn.frame[1:]]
            run_command(machine, frame, previous_turn, turn.command, self.gm_plays)

    def _execute_turn(
        self,
        record: dict[str, Any],
        command: Command,
        cached_draws: Draws,
        free_texts: Mapping[str, str] | None = None,
        submission: Submission | None = None,
    ) -> None:
        """Run `command` as a new turn or, with a `submission`, in place of the suspended turn."""
        host, dice = self._host, self.dice
        suspended_turn = self.turns[-1] if submission else None
        base_index = len(self.turns) - 1 - bool(submission)
        base = self.turns[base_index] if base_index >= 0 else self._origin
        scene = command.scene if isinstance(command, ChangeRoster) else base.scene
        machine, frame, block_index, request = scene.machine, base.frame.copy(), 0, None
        host.begin_turn(base.context)
        if free_texts:
            host.free_texts = {**host.free_texts, **free_texts}
        dice.begin_turn(cached_draws)
        if dice.asks_by_default or dice.asks_by_seat:
            dice.should_ask = lambda: self.is_asked(find_roller(host, machine.plan.rules.seats))
        if suspended_turn:
            dice.resume_turn(suspended_turn.dice, submission)
        try:
            limits.GAME_WORK.check(self._work)
            try:
                block_index, actor = run_command(machine, frame, base, command, self.gm_plays)
            except RollPendingError as pending:
                request = build_roll_request(machine, frame, pending)
                actor = request.roller
            if dice.recorded and dice.recorded.failed:
                raise MoveError("refused", "the log says that this move was not made")
            self.legal_moves = (
                [] if request else compute_legal_moves(machine, frame, block_index, actor)
            )
        except Exception as error:
            self._record_failure(record, command, error, suspended_turn)
            raise
        self._work += len(self.legal_moves)
        if scene is not base.scene and not suspended_turn:
            self._work += _WORK_PER_COMPILED_BLOCK * len(machine.plan.blocks)
        draws = self._commit_record(record | {"pending": True} if request else record, host.work)
        events, first_event_index = host.events, len(self.events)
        if suspended_turn:
            self.turns.pop()
            self.non_turn_record_count += 1
            self.events += events[len(suspended_turn.events) :]
            first_event_index = suspended_turn.event_range[0]
        else:
            self.events += events
        turn = Turn(
            command,
            TurnDice(draws, dice.total_only_indexes),
            events,
            (first_event_index, len(self.events)),
            block_index,
            frame,
            actor,
            scene,
            host.context,
        )
        if request is None:
            turn.merged_draws = self._draw_cache.record_success(command, draws)
        else:
            earlier = suspended_turn and suspended_turn.suspension
            is_public = request.audience is None or scene is not base.scene
            public_frame = frame if is_public else earlier.public_frame if earlier else base.frame
            turn.suspension = Suspension(request, cached_draws, public_frame)
        self.turns.append(turn)
        if scene is not base.scene:
            self.former_seats.update(base.scene.setup.plan.rules.seats, machine.plan.rules.seats)
        self.scene = scene

    def _record_failure(
        self,
        record: dict[str, Any],
        command: Command,
        error: Exception,
        suspended_turn: Turn | None,
    ) -> None:
        """Log a failed move's draws, which `error` may reveal, and revert `suspended_turn`.

        A mistyped face is no rules error.
        """
        dice, logged = self.dice, self.dice.recorded
        scripted_count, generated_count = (
            logged[1:3] if logged else (dice.turn_scripted_count, dice.turn_generated_count)
        )
        is_rules_error = isinstance(error, HackdslError) and not isinstance(error, InputError)
        has_new_draws = scripted_count or (dice.faces and self._draw_cache.was_undone(command))
        if suspended_turn:
            if not is_rules_error or len(self.turns) == 1:
                return
            self._revert_last_turn()
        elif not (generated_count or (is_rules_error and has_new_draws)):
            return
        draws = self._commit_record(record | {"failed": True}, self._host.work)
        self._draw_cache.record_failure(command, draws)
        self.non_turn_record_count += 1

    def _commit_record(self, record: dict[str, Any], work: int) -> Draws:
        """Append `record` to the log with the turn's dice, then consume and return the draws."""
        dice = self.dice
        draws = dice.commit_turn()
        if dice.faces:
            record["faces"] = dice.faces
        if dice.turn_scripted_count:
            record["scripted"] = dice.turn_scripted_count
        if dice.turn_generated_count:
            record["rolled"] = dice.turn_generated_count
        self.log.append(record)
        self._work += _WORK_PER_TURN + work
        return draws
