"""Find the actions that the first side's rules must cover."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hackdsl.ir.passes.taint import get_possible_seats
from hackdsl.ir.plan import Block, Choice, Move, Plan, find_reachable_blocks, has_refusals
from hackdsl.ir.terms import Const
from hackdsl.model.definitions import GM
from hackdsl.solver.objective import get_first_side


class Action(NamedTuple):
    """All the moves with one name, which a rule cannot tell apart."""

    name: str
    moves: dict[int, Move]  # By the index of each choice block that offers it to the first side.
    certain_blocks: frozenset[int]  # The blocks at which it is always legal.
    seat_test: str | None  # An expression that is false for an opponent who has this action too.
    binds_opponent: bool  # Whether an opponent has it, and no expression can exclude them.

    @property
    def has_formula(self) -> bool:
        return any(param.is_formula for move in self.moves.values() for param in move.params)


def iter_player_choices(plan: Plan) -> Iterator[tuple[Block, Choice, set[str]]]:
    """Yield each reachable choice, with the seats other than the GM that may make it."""
    for block in sorted(find_reachable_blocks(plan), key=lambda block: block.index):
        if isinstance(choice := block.terminator, Choice) and not choice.is_for_gm:
            yield block, choice, set(get_possible_seats(choice.seat)) - {GM}


def find_subgame_choices(plan: Plan) -> set[int]:
    """Return the first side's choice blocks in subgames, which the host's tactics do not rate."""
    indexes = {block.index for subgame in plan.subgames.values() for block in subgame.blocks}
    allies = get_first_side(plan)
    return indexes & {
        block.index for block, _, seats in iter_player_choices(plan) if seats & allies
    }


def find_actions(plan: Plan) -> list[Action]:
    """Return the first side's actions in written order. `plan` must not be folded."""
    allies, can_refuse = get_first_side(plan), has_refusals(plan)
    subgame_blocks = {block.index for subgame in plan.subgames.values() for block in subgame.blocks}
    offers: dict[str, list[tuple[int, Choice, set[str], Move]]] = {}
    for block, choice, seats in iter_player_choices(plan):
        for move in () if block.index in subgame_blocks else choice.moves:
            offers.setdefault(move.name, []).append((block.index, choice, seats, move))
    actions = []
    for name, entries in offers.items():
        if moves := {index: move for index, _, seats, move in entries if seats & allies}:
            is_shared = any(seats - allies for _, _, seats, _ in entries)
            test = _format_seat_test(plan, [entry[1] for entry in entries]) if is_shared else None
            certain = [index for index, move in moves.items() if _is_always_offered(move)]
            certain_blocks = frozenset(() if can_refuse else certain)
            actions.append(Action(name, moves, certain_blocks, test, is_shared and not test))
    return actions


def _is_always_offered(move: Move) -> bool:
    sources = [param.source for param in move.params]
    return not move.when and all(isinstance(term, Const) and term.value for term in sources)


def _format_seat_test(plan: Plan, choices: Sequence[Choice]) -> str | None:
    """Return a test for the first side, if all `choices` compute their seat with the same text."""
    rules = plan.rules
    exprs = {state.step.span: state.seat for state in rules.states.values()}
    exprs |= {outcome_list.span: outcome_list.chooser for outcome_list in rules.lists.values()}
    seats = [exprs.get(choice.span) for choice in choices]
    texts = {" ".join(expr.span.text.split()) if expr else None for expr in seats}
    if len(texts) > 1 or (text := texts.pop()) is None:
        return None
    name, seat = next(iter(rules.seats.items()))
    operand = text if text.isidentifier() else f"({text})"
    return f"{operand} == {name}" if seat.side == name else f"{operand} in {seat.side}"
