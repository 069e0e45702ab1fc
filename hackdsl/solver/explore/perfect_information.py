"""The graph of a game in which no secret affects a choice. Each node is one state."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from hackdsl.ir.plan import Finish, Plan, find_reachable_blocks
from hackdsl.ir.slots import Slot
from hackdsl.runtime.host import Frame
from hackdsl.runtime.move_generator import CompiledMove, LegalMove, fill_formula_placeholder
from hackdsl.solver.explore.choices import ChoiceGraph, WeightedStates
from hackdsl.solver.explore.formula.codes import decode_fraction
from hackdsl.solver.explore.formula.search import REFUSED, Successor
from hackdsl.solver.passes.counters import extract_reward
from hackdsl.solver.passes.saturation import Saturation, find_saturations
from hackdsl.values import Value


def can_compile(plan: Plan) -> bool:
    """Return whether `plan` has no formula, whose legal values a kernel cannot search for."""
    return not any(
        param.is_formula
        for block in find_reachable_blocks(plan)
        for move in block.moves
        for param in move.params
    )


class PerfectInformationGraph(ChoiceGraph):
    random_sides: tuple[int, ...] = ()  # The sides (MAX, MIN) that move uniformly at random.

    @cached_property
    def saturations(self) -> dict[Slot, Saturation]:
        return find_saturations(self.machine.plan)

    def get_root(self) -> int:
        frame = self.machine.initial_frame.copy()
        return self.intern_state(frame, self.machine.advance(frame, 0))

    def get_node_for_states(self, states: WeightedStates) -> int:
        ((frame, block_index, _),) = states
        return self.intern_state(frame.copy(), block_index)

    def intern_state(self, frame: Frame, block_index: int) -> int:
        """Return the node of a state, after resetting the counters and saturating the vars in
        `frame`.
        """
        if self.saturations:
            for slot, saturation in self.saturations.items():
                frame[slot.index] = saturation.clamp(frame[slot.index])
        reward = extract_reward(frame, self.counters) if self.counters else 0
        state_key = self.machine.state_key_getters[block_index](frame)
        node = self.nodes.get(state_key)
        if node is None:
            terminator = self.machine.plan.blocks[block_index].terminator
            node = self.nodes[state_key] = (
                self.intern_terminal_state(frame, block_index)
                if type(terminator) is Finish
                else self.add_node(state_key)
            )
        return self.intern_reward_node(node, reward) if reward else node

    def restore_state(self, node: int) -> tuple[Frame, int]:
        state_key = self.keys[node]
        return self.machine.build_frame(state_key), state_key[0]

    def expand(self, node: int) -> None:
        frame, block_index = self.restore_state(node)
        if not self.machine.is_player_choice(frame, block_index):
            total, transitions = self.machine.enumerate_transitions(frame, block_index)
            weights: dict[int, int] = {}
            for weight, next_frame, next_block_index in transitions:
                target = self.intern_state(next_frame, next_block_index)
                weights[target] = weights.get(target, 0) + weight
            self.set_chance(node, weights, total)
        elif self.policy:
            self.expand_with_policy(node, frame, block_index, [(frame, block_index, 1)])
        elif self.random_sides and self.get_side(frame, block_index) in self.random_sides:
            self._expand_uniformly(node, frame, self.machine.get_tactics_moves(frame, block_index))
        else:
            self.expand_choice(node, frame, block_index)

    def _expand_uniformly(self, node: int, frame: Frame, moves: list[LegalMove]) -> None:
        successors = (
            self.apply_move(node, frame, *fill_formula_placeholder(move)) for move in moves
        )
        targets = Counter(target for target in successors if target is not None)
        self.machine.charge_work(8 + 4 * len(moves))
        self.set_chance(node, dict(targets), targets.total() or 1)

    def apply_move(
        self, node: int, frame: Frame, entry: CompiledMove, args: Sequence[Value]
    ) -> int | None:
        frame = frame.copy()
        block_index = self.machine.try_move(frame, entry, args)
        return None if block_index is None else self.intern_state(frame, block_index)

    def build_formula_successor(self, node: int, frame: Frame, move: LegalMove) -> Successor:
        entry, leading_args = move.compiled_move, move.args[:-1]

        def get_successor(code: int) -> int:
            self.machine.charge_work(4)
            target = self.apply_move(node, frame, entry, (*leading_args, decode_fraction(code)))
            return REFUSED if target is None else target

        return get_successor

    def get_formula_context(self, node: int, frame: Frame, move: LegalMove) -> Value:
        return self.machine.get_move_context(frame, move.compiled_move)
