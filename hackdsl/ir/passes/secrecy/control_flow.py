"""Find the blocks whose execution would reveal a hidden branch's direction to one viewer."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence, Set
from functools import cached_property

from hackdsl.ir.graphs import iter_reachable
from hackdsl.ir.passes.secrecy.post_dominators import CutGraph
from hackdsl.ir.plan import Block, Choice, Finish, Plan, can_offer_same_moves, has_refusals

# Above this much work, plus `_STEPS_PER_BLOCK` per block, a conservative rule is used.
_MAX_STEPS = 100_000
_STEPS_PER_BLOCK = 10
_MAX_AMBIGUOUS_PAIRS = 200  # Move pairs followed from one branch, only for `why`.


class _StepLimitError(Exception):
    pass


class ControlDependence:
    """Control dependence in a plan cut at its *yield points*: outcomes and observed choices.

    A block depends on a branch if it precedes the join of the branch's successors, unless the yield
    point that it leads to distinguishes those successors anyway.
    """

    def __init__(
        self,
        plan: Plan,
        order: Sequence[Block],
        observed_choices: Set[Block],
        viewer_choices: Set[Block],
        output_blocks: Set[Block],
    ) -> None:
        """`output_blocks` are the blocks that say or change something that the viewer sees."""
        self.dependent: set[Block] = set()
        self.hidden_dice_blocks: set[Block] = set()  # Dependent blocks whose dice are hidden.
        self.later_state_blocks: set[Block] = set()  # Dependent blocks after their branch's state.
        self._order = order
        self._named_blocks = set(plan.named_blocks.values())
        self._has_refusals = has_refusals(plan)
        self._viewer_choices = viewer_choices
        self._output_blocks = output_blocks
        self._remaining_steps = _MAX_STEPS + _STEPS_PER_BLOCK * len(order)
        self._completed_tasks: set[tuple[tuple[Block, ...], bool]] = set()
        self._covered: set[Block] = set()  # Branches that would add nothing.
        self._reached: dict[str, set[Block]] = {"state": set(), "dice": set(), "all": set()}
        self._choices = [block for block in order if block in observed_choices]
        self._terminals = [plan.named_blocks[name] for name in plan.rules.outcomes]
        self._terminals += [block for block in order if isinstance(block.terminator, Finish)]
        # The end of a subgame is announced, so it is as observable as the end of the game.
        for subgame in plan.subgames.values():
            self._named_blocks.update(subgame.named_blocks.values())
            self._terminals += [block for block in order if block in subgame.terminal_blocks]
        self._yield_points = {*self._choices, *self._terminals}

    def _charge_work(self, steps: int) -> None:
        self._remaining_steps -= steps
        if self._remaining_steps < 0:
            raise _StepLimitError

    @cached_property
    def _graph(self) -> CutGraph:
        return CutGraph(self._order, self._choices, self._terminals, self._charge_work)

    def add_hidden_branch(self, branch: Block, successors: Sequence[Block]) -> None:
        """Record that the viewer cannot see which of `successors` is taken from `branch`."""
        if len(successors) < 2 or branch in self._covered:
            return
        self._covered.add(branch)
        worklist, pair_count = [(tuple(dict.fromkeys(successors)), True)], 0
        try:
            self._charge_work(1)
            while worklist:
                if (task := worklist.pop()) in self._completed_tasks:
                    continue
                self._completed_tasks.add(task)
                starts, hides_dice = task
                pair_count += not hides_dice
                if hides_dice or (
                    pair_count < _MAX_AMBIGUOUS_PAIRS and starts[0] not in self._reached["all"]
                ):
                    worklist += self._mark_dependents(starts, hides_dice)
                else:
                    self.dependent |= self._find_newly_reached("all", starts, ())
        except _StepLimitError:
            self._add_conservatively(successors)

    def _add_conservatively(self, successors: Sequence[Block]) -> None:
        """Assume that `successors` never join. This takes linear time but may hide too much."""
        self.dependent |= self._find_newly_reached("all", successors, ())
        self.hidden_dice_blocks |= (
            same_state := self._find_newly_reached("state", successors, self._state_boundaries)
        )
        if same_state.isdisjoint(self._output_blocks):
            self.hidden_dice_blocks |= (
                later_states := self._find_newly_reached(
                    "dice", successors, self._unambiguous_points
                )
            )
            self.later_state_blocks |= later_states - same_state

    @cached_property
    def _state_boundaries(self) -> set[Block]:
        return self._yield_points | self._named_blocks

    @cached_property
    def _unambiguous_points(self) -> set[Block]:
        offered = Counter(
            move.name for yield_point in self._yield_points for move in yield_point.moves
        )
        return {
            yield_point
            for yield_point in self._yield_points
            if all(offered[move.name] == 1 for move in yield_point.moves)
        }

    def _find_newly_reached(
        self, kind: str, starts: Sequence[Block], boundary: Collection[Block]
    ) -> set[Block]:
        """Return the blocks reachable from `starts` that no earlier search of this
        `kind` reached."""
        reached = self._reached[kind]
        new_blocks = (
            set(
                iter_reachable(
                    starts,
                    lambda block: () if block in reached else block.get_successors(),
                    boundary,
                )
            )
            - reached
        )
        reached |= new_blocks
        return new_blocks

    def _mark_dependents(
        self, successors: tuple[Block, ...], hides_dice: bool
    ) -> Iterator[tuple[tuple[Block, ...], bool]]:
        """Mark the blocks that depend on one branch. Yield the move targets left ambiguous."""
        join, next_yield_points = (
            self._graph.find_join_block(successors),
            self._graph.next_yield_points,
        )
        same_state: set[Block] = set()
        later_states: set[Block] = set()
        ambiguous_pairs: set[tuple[Block, Block]] = set()
        is_complete = True
        for successor in successors:
            if successor is join:
                continue
            rival_points = set[Block]().union(
                *(
                    next_yield_points.get(other, ())
                    for other in successors
                    if other is not successor
                )
            )
            successor_points = () if join else next_yield_points.get(successor, ())
            self._charge_work(
                len(successors) + len(rival_points) * (1 + 4 * len(successor_points)) // 4
            )
            pairs = {
                (yield_point, other)
                for yield_point in successor_points
                for other in rival_points
                if self._is_ambiguous_pair(yield_point, other)
            }
            ambiguous_pairs |= pairs
            is_complete &= self._classify_blocks(
                successor,
                join,
                rival_points.union(yield_point for yield_point, _ in pairs),
                same_state,
                later_states,
            )
        # Visible output already distinguishes the paths, so later states need not hide dice.
        has_no_output = hides_dice and same_state.isdisjoint(self._output_blocks)
        self.dependent |= same_state | later_states
        self.hidden_dice_blocks |= (
            same_state | later_states if has_no_output else same_state if hides_dice else set()
        )
        self.later_state_blocks |= later_states if has_no_output else set()
        if hides_dice and is_complete and not later_states and not ambiguous_pairs:
            self._covered |= same_state
        for yield_point, other in ambiguous_pairs:
            other_targets = {move.name: move.target for move in other.moves}
            for move in yield_point.moves:
                if move.name in other_targets:
                    yield (move.target, other_targets[move.name]), has_no_output

    def _classify_blocks(
        self,
        start: Block,
        join: Block | None,
        rival_points: set[Block],
        same_state: set[Block],
        later_states: set[Block],
    ) -> bool:
        """Add each block to `same_state` or `later_states`. Return False if any is skipped."""
        worklist, visited, is_complete = [(start, False)], set(), True
        while worklist:
            block, is_later_state = item = worklist.pop()
            if item in visited or block is join or block in self._yield_points:
                continue
            visited.add(item)
            yield_points = self._graph.next_yield_points.get(block, frozenset())
            if block in self._graph.continuing_blocks:
                yield_points = yield_points & self._graph.continuing_blocks
            self._charge_work(1 + len(yield_points) // 8)
            shared = rival_points & yield_points
            # After the next item of a `for`, the acting seat distinguishes the paths.
            is_next_item = block.is_loop_header and block not in self._named_blocks
            if (yield_points and not shared) or (
                is_next_item and yield_points and all(map(_is_loop_item_choice, shared))
            ):
                is_complete = False
                continue
            is_later_state = is_later_state or block in self._named_blocks
            (later_states if is_later_state else same_state).add(block)
            worklist += [(successor, is_later_state) for successor in block.get_successors()]
        return is_complete

    def _is_ambiguous_pair(self, first: Block, second: Block) -> bool:
        names = {move.name for move in first.moves}
        if first is second or names.isdisjoint(move.name for move in second.moves):
            return False
        # Only the acting seat sees all the legal moves.
        sees_legal_moves = first in self._viewer_choices and second in self._viewer_choices
        return not sees_legal_moves or can_offer_same_moves(first, second, self._has_refusals)


def _is_loop_item_choice(yield_point: Block) -> bool:
    choice = yield_point.terminator
    return isinstance(choice, Choice) and any(slot.kind == "let" for slot in choice.seat.uses.reads)
