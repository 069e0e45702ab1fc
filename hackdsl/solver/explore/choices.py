"""Player choices: the part of a game's graph that is common to state and belief graphs."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from hackdsl.engine.move_parsing import format_legal_move
from hackdsl.runtime.host import Frame
from hackdsl.runtime.move_generator import CompiledMove, LegalMove, has_formula_placeholder
from hackdsl.solver.explore.enumerating_machine import EnumeratingMachine
from hackdsl.solver.explore.formula.search import FormulaSearch, Successor
from hackdsl.solver.explore.graph import MAX, MIN, UNKNOWN, Graph, Terminal
from hackdsl.solver.graph.linear import Rational
from hackdsl.solver.objective import Objective, evaluate_terminal, get_first_side
from hackdsl.values import Value

# States at a player's choice, as (frame, block index, probability).
WeightedStates: TypeAlias = Iterable[tuple[Frame, int, Rational]]


class LabelledMove(NamedTuple):
    """A legal move and its successor node."""

    target: int
    name: str
    args: tuple[Value, ...]
    format_text: Callable[[], str]
    is_formula: bool = False


class ChoiceGraph(Graph):
    # If set, its first move is always played, which makes the graph a Markov chain.
    policy: Callable[[WeightedStates], Sequence[LabelledMove]] | None = None

    def __init__(self, machine: EnumeratingMachine, objective: Objective) -> None:
        super().__init__(machine.budget)
        self.machine = machine
        self.counters = {slot.index: rate for slot, rate in objective.counters.items()}
        self.tactics = machine.tactics
        self.tied_targets: list[set[int]] = []  # The successors at each node where `policy` tied.
        self.max_operand_count = 0  # Of the formulas that have been reached.
        self._allies = get_first_side(machine.plan)
        self._best_outcome = objective.get_best_outcome(machine.plan.rules.outcomes)
        self._searches: dict[Value, FormulaSearch] = {}

    @abstractmethod
    def get_root(self) -> int: ...

    @abstractmethod
    def get_node_for_states(self, states: WeightedStates) -> int:
        """Return the node that represents `states`."""

    @abstractmethod
    def restore_state(self, node: int) -> tuple[Frame, int]:
        """Return a frame and block index from which the moves of `node` can be generated."""

    @abstractmethod
    def apply_move(
        self, node: int, frame: Frame, entry: CompiledMove, args: Sequence[Value]
    ) -> int | None:
        """Return the successor of `node` after a move, or None if the move is refused."""

    @abstractmethod
    def get_formula_context(self, node: int, frame: Frame, move: LegalMove) -> Value:
        """Return a key for all that a formula's value interacts with (rarely its operands)."""

    @abstractmethod
    def build_formula_successor(self, node: int, frame: Frame, move: LegalMove) -> Successor: ...

    def intern_terminal_state(self, frame: Frame, block_index: int) -> int:
        return self.intern_terminal(evaluate_terminal(self.machine, frame, block_index))

    def get_side(self, frame: Frame, block_index: int) -> int:
        return (
            MAX
            if self.machine.get_move_generator(block_index).get_seat(frame) in self._allies
            else MIN
        )

    def expand_choice(self, node: int, frame: Frame, block_index: int) -> None:
        move_generator = self.machine.get_move_generator(block_index)
        kind = self.get_side(frame, block_index)
        legal_moves = move_generator.get_legal_moves(frame)
        targets: list[int] = []
        for move in self.tactics.select_moves(frame, move_generator, legal_moves):
            if has_formula_placeholder(move):
                targets += self._get_formula_search(node, frame, move, kind).find_targets(
                    move.args[-1]
                )
            elif (target := self.apply_move(node, frame, *move)) is not None:
                targets.append(target)
        self.machine.charge_work(8 + 4 * len(legal_moves))
        if not targets:
            raise move_generator.make_no_legal_move_error()
        self.set_choice(node, kind, targets)

    def expand_with_policy(
        self, node: int, frame: Frame, block_index: int, states: WeightedStates
    ) -> None:
        assert self.policy
        successors = [
            self.apply_move(
                node, frame, self.machine.get_compiled_move(block_index, move.name), move.args
            )
            for move in self.policy(states)
        ]
        self.machine.charge_work(8 + 4 * len(successors))
        self.set_chance(node, {UNKNOWN if successors[0] is None else successors[0]: 1}, 1)
        if len(targets := {successor for successor in successors if successor is not None}) > 1:
            self.tied_targets.append(targets)

    def iter_moves(self, node: int) -> Iterator[LabelledMove]:
        """Yield the moves in source order, with one formula for each distinct successor."""
        frame, block_index = self.restore_state(node)
        move_generator = self.machine.get_move_generator(block_index)
        kind, legal_moves = self.get_side(frame, block_index), move_generator.get_legal_moves(frame)
        for move in self.tactics.select_moves(frame, move_generator, legal_moves):
            entry, args = move
            if has_formula_placeholder(move):
                examples = self._get_formula_search(node, frame, move, kind).iter_examples(args[-1])
                for target, value, format_formula in examples:
                    yield _label_formula_move(
                        target, LegalMove(entry, (*args[:-1], value)), format_formula
                    )
            elif (successor := self.apply_move(node, frame, entry, args)) is None:
                continue
            elif entry.has_formula:
                format_formula = partial(self.tactics.format_formula, move, legal_moves)
                yield _label_formula_move(successor, move, format_formula)
            else:
                yield LabelledMove(successor, entry.name, args, partial(format_legal_move, move))

    def _get_formula_search(
        self, node: int, frame: Frame, move: LegalMove, kind: int
    ) -> FormulaSearch:
        self.max_operand_count = max(self.max_operand_count, len(move.args[-1]))
        key = move.compiled_move, move.args[:-1], kind, self.get_formula_context(node, frame, move)
        search = self._searches.get(key)
        if search is None:
            best_outcome = self._best_outcome if kind == MAX else None
            optimal_node = (
                None if best_outcome is None else self.intern_terminal(Terminal(best_outcome))
            )
            successor = self.build_formula_successor(node, frame, move)
            search = self._searches[key] = FormulaSearch(
                self.tactics.formula_enumerator, successor, optimal_node, self.budget
            )
        return search


def _label_formula_move(
    target: int, move: LegalMove, format_formula: Callable[[], str]
) -> LabelledMove:
    """Label `move`, whose last arg is the formula's value, with the formula's text."""
    entry, args = move
    prefix = format_legal_move(LegalMove(entry, args[:-1]))
    return LabelledMove(target, entry.name, args, lambda: f"{prefix} {format_formula()}", True)
