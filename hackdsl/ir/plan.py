"""A checked scene as a control-flow graph, shared by play, lint and the solvers.

Named steps and lists are inlined, so the state of a game is only a block index and the values of
the slots.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from hackdsl.diagnostics import Diagnostic, Span
from hackdsl.ir.domains import Domain
from hackdsl.ir.slots import NO_SLOTS, Slot, Slots
from hackdsl.ir.terms import FunctionDef, TableDef, Term, collect_reads
from hackdsl.model.definitions import GM, Rules


class Statement:
    """A term that is stored in a slot, said, or tested. Only a stored one rolls dice."""

    __slots__ = ("audience", "dice_audience", "slot", "span", "term", "title", "trace_audience")

    def __init__(self, slot: Slot | None, term: Term, span: Span, audience: Term | None) -> None:
        self.slot = slot
        self.term = term
        self.span = span
        self.title: str | None = None  # The display name of its roll.
        self.audience = audience  # A list of the only seats that see it.
        self.dice_audience: frozenset[str] | None = None  # Narrows `audience` for secret dice.
        self.trace_audience: Term | None = None  # The only seats that `why` may explain it to.

    @property
    def is_initialiser(self) -> bool:
        """Whether it assigns a var's initial value, and so runs once. A subgame's may run again."""
        return self.assigns_start and self.slot is not None and "." not in self.slot.name

    @property
    def assigns_start(self) -> bool:
        """Whether it assigns the `start` of a var, which may be a subgame's."""
        return self.slot is not None and self.slot.kind == "var" and self.span == self.slot.span

    def with_term(self, term: Term, audience: Term | None) -> "Statement":
        statement = Statement(self.slot, term, self.span, audience)
        statement.dice_audience, statement.trace_audience = self.dice_audience, self.trace_audience
        statement.title = self.title
        return statement


class Origin(NamedTuple):
    kind: str  # state, action, case, item, step, effect or outcome
    name: str
    span: Span


class Block:
    """A basic block. A statement that rolls is always first; a halting block has no statements."""

    __slots__ = (
        "_cycle",
        "explanation",
        "index",
        "is_loop_header",
        "origin",
        "statements",
        "terminator",
        "trace_audience",
    )  # fmt: skip

    def __init__(self, index: int, origin: Origin | None = None) -> None:
        self.index = index
        self.origin = origin  # The rule whose guard has just passed.
        self.is_loop_header = False  # Every cycle passes through one of these or a choice.
        self.explanation: Statement | None = None  # The author's text for that rule, for `why`.
        self.trace_audience: Term | None = None  # The only seats that may know that it runs.
        self.statements: list[Statement] = []
        self.terminator: Terminator = DeadEnd(origin)
        if sys.platform == "emscripten":
            # Defer to the cycle collector: freeing a long chain recursively overflows the stack
            # there.
            self._cycle = self

    @property
    def starts_with_roll(self) -> bool:
        return bool(self.statements) and self.statements[0].term.uses.rolls_dice

    @property
    def moves(self) -> Sequence["Move"]:
        return self.terminator.moves if isinstance(self.terminator, Choice) else ()

    @property
    def arg_slots(self) -> set[Slot]:
        """The slots that a move from here may set."""
        return {param.slot for move in self.moves for param in move.params}

    @property
    def test(self) -> Statement | None:
        terminator = self.terminator
        return terminator.test if isinstance(terminator, (Branch, Switch)) else None

    def get_terminator_terms(self) -> list[Term]:
        """Return the terms that determine the successor block."""
        if not isinstance(choice := self.terminator, Choice):
            return [test.term] if (test := self.test) else []
        terms = [
            term
            for move in choice.moves
            for term in (*move.iter_legality_terms(), *move.ratings.values(), move.gm_rating)
            if term
        ]
        return [choice.seat, *terms, choice.default] if choice.default else [choice.seat, *terms]

    def get_terms(self) -> list[Term | None]:
        """Return all top-level terms, including audiences."""
        terms = [
            term for statement in self.statements for term in (statement.term, statement.audience)
        ]
        if isinstance(self.terminator, Refuse):
            terms.append(self.terminator.text)
        elif not isinstance(self.terminator, Jump):
            terms += [*self.get_terminator_terms(), *[move.audience for move in self.moves]]
        return terms

    def get_successors(self) -> Sequence["Block"]:
        # Every pass calls this for every block, and class patterns take three times as long.
        terminator = self.terminator
        if isinstance(terminator, Jump):
            return (terminator.target,)
        if isinstance(terminator, Branch):
            return terminator.then, terminator.otherwise
        if isinstance(terminator, Switch):
            return list(terminator.targets.values())
        return [move.target for move in self.moves]


class Param(NamedTuple):
    slot: Slot
    source: Term  # The options, or the numbers of a formula.
    is_formula: bool
    default: Term | None
    some_of: tuple[Term, Term] | None = None  # The items and sizes that generate the options.
    prompt: str | None = None  # For free text, the question that the player sees.


class Move(NamedTuple):
    name: str
    span: Span
    help: str | None
    params: tuple[Param, ...]
    when: Term | None
    audience: Term | None
    target: Block
    # By tactics name. A rating is a number, a list of numbers compared lexicographically, or none.
    ratings: Mapping[str, Term] = {}
    title: str | None = None
    gm_rating: Term | None = None  # The rating under `gm_tactics`.

    def iter_legality_terms(self) -> Iterator[Term]:
        """Yield the terms that determine whether the move is legal, and with which args."""
        for param in self.params:
            yield param.source
            if param.default:
                yield param.default
        if self.when:
            yield self.when


class Jump(NamedTuple):
    target: Block


class Branch(NamedTuple):
    test: Statement
    then: Block
    otherwise: Block


class Switch(NamedTuple):
    test: Statement
    targets: Mapping[str, Block]


class Choice(NamedTuple):
    span: Span
    seat: Term
    ask: str | None
    moves: Sequence[Move]
    default: Term | None
    # In a `together` state: true until this seat chooses. Its move is recorded and run later.
    pending_flag: Slot | None = None

    @property
    def is_for_gm(self) -> bool:
        """Whether the GM is the only possible seat."""
        return self.seat.type.names == {GM}

    @property
    def is_for_actions(self) -> bool:
        """Whether it offers a state's actions, rather than a list's items."""
        return all(
            move.target.origin and move.target.origin.kind == "action" for move in self.moves
        )


class Refuse(NamedTuple):
    text: Term
    guards: tuple[Statement, ...]  # The tests that lead here.
    in_action: bool


class Finish(NamedTuple):
    outcome: str


class DeadEnd(NamedTuple):
    """The end of a state that reaches neither a choice nor a `go`, or another `failure`."""

    origin: Origin | None
    failure: Diagnostic | None = None


Terminator: TypeAlias = Jump | Branch | Switch | Choice | Refuse | Finish | DeadEnd


class Variable(NamedTuple):
    slot: Slot
    initialiser: Statement
    bounds: tuple[Term, Term] | None
    domain: Domain


class LinkedSubgame(NamedTuple):
    """The part of a plan that a subgame contributes. A rewritten plan has other blocks
    at the same indexes.
    """

    rules: Rules
    has_started: Slot
    slots: frozenset[Slot]  # They keep their values while the host changes state.
    blocks: frozenset[Block]
    named_blocks: Mapping[str, Block]
    terminal_blocks: frozenset[Block]  # Those that begin and end its outcomes.
    outcome_conditions: Mapping[str, Term]
    fixed_inputs: Mapping[Slot, Term]  # Those that depend only on the inputs of the host.
    has_variable_inputs: bool  # Whether an input is computed in play, perhaps from a secret.
    # Each `play` returns to the successor of `exit_block` at its index. None is unreachable.
    call_blocks: Sequence[Block | None]
    exit_block: Block | None
    resume_blocks: frozenset[Block]  # Each switches to the choice at which it was suspended.


class Plan(NamedTuple):
    rules: Rules
    slots: Sequence[Slot]  # Ordered by index, from 1.
    blocks: Sequence[Block]  # Ordered by index. Block 0 initialises the vars and starts play.
    inputs: Mapping[str, tuple[Slot, Domain]]
    vars: Mapping[str, Variable]
    named_blocks: Mapping[str, Block]  # The first block of each state and outcome.
    tables: Mapping[str, TableDef]
    functions: Sequence[FunctionDef]
    references: Mapping[Span, Span]  # From each use of a name to its definition.
    entry_indexes: tuple[int, ...]  # Entry blocks: block 0, and the targets of rulings.
    measure: Term | None  # An extra expression, checked in this scene's scope.
    score: Term | None = None  # Evaluated at the end of the game.
    outcome_conditions: Mapping[str, Term] = {}  # Each outcome's `once`, tested after a ruling.
    ruled_vars: Slots = NO_SLOTS  # The vars that rulings have set, which are not constant.
    subgames: Mapping[str, LinkedSubgame] = {}  # Includes nested ones, as `OUTER.INNER`.


def collect_statements(blocks: Iterable[Block]) -> list[Statement]:
    return [statement for block in blocks for statement in block.statements]


def compute_postorder(
    *starts: Block,
    boundary: Iterable[Block] = (),
    get_successors: Callable[[Block], Sequence[Block]] = Block.get_successors,
) -> list[Block]:
    """Return the blocks reachable from `starts` outside `boundary`, in depth-first postorder."""
    order: list[Block] = []
    visited = set(boundary)
    stack = [(starts[0], iter(starts))]
    while stack:
        block, successors = stack[-1]
        for successor in successors:
            if successor not in visited:
                visited.add(successor)
                stack.append((successor, iter(get_successors(successor))))
                break
        else:
            order.append(block)
            stack.pop()
    return order[:-1]


def find_reachable_blocks(plan: Plan) -> list[Block]:
    return compute_postorder(*(plan.blocks[block_index] for block_index in plan.entry_indexes))


def collect_choices(blocks: Iterable[Block]) -> list[Choice]:
    return [block.terminator for block in blocks if isinstance(block.terminator, Choice)]


def find_used_inputs(plan: Plan) -> list[str]:
    """Return the names of the inputs that this scene reads. Inputs are shared between scenes."""
    if not plan.rules.states:
        return list(plan.inputs)
    reads = collect_reads(
        [plan.score, *(term for block in find_reachable_blocks(plan) for term in block.get_terms())]
    )
    return [name for name, (slot, _) in plan.inputs.items() if slot in reads]


def has_refusals(plan: Plan) -> bool:
    return any(isinstance(block.terminator, Refuse) for block in plan.blocks)


def can_offer_same_moves(first: Block, second: Block, can_refuse: bool) -> bool:
    """Return whether each choice has every move that the other offers unconditionally."""
    return can_refuse or all(
        {move.name for move in block.moves if not (move.when or move.params)}
        <= {move.name for move in other.moves}
        for block, other in ((first, second), (second, first))
    )


def find_ambiguous_choices(plan: Plan) -> set[Block]:
    """Return the player choice blocks that may offer exactly the same moves as another."""
    blocks_by_move: dict[str, list[Block]] = {}
    for block in find_reachable_blocks(plan):
        if isinstance(block.terminator, Choice) and not block.terminator.is_for_gm:
            for move in block.moves:
                blocks_by_move.setdefault(move.name, []).append(block)
    can_refuse = has_refusals(plan)
    return {
        block
        for blocks in blocks_by_move.values()
        for block in blocks
        if any(
            other is not block and can_offer_same_moves(block, other, can_refuse)
            for other in blocks
        )
    }
