"""Find the successors of a formula move, evaluating as few formulas as possible."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import filterfalse
from typing import TYPE_CHECKING, TypeAlias

from hackdsl.limits import Budget
from hackdsl.solver.explore.formula.codes import Multiset, decode_fraction
from hackdsl.values import Value

if TYPE_CHECKING:
    from hackdsl.solver.explore.formula.enumeration import FormulaEnumerator

# Maps a value's code to the successor node.
Successor: TypeAlias = Callable[[int], int]

REFUSED = -1


class FormulaSearch:
    """The search for one move in one context, shared by all sets of operands."""

    def __init__(
        self,
        enumerator: "FormulaEnumerator",
        successor: Successor,
        optimal_node: int | None,
        budget: Budget,
    ) -> None:
        self._enumerator = enumerator
        self._successor = successor
        self._optimal_node = optimal_node  # If it is reachable, it dominates all other nodes.
        self._budget = budget
        self._node_by_code: dict[int, int] = {}
        self._nodes_by_operands: dict[Multiset, frozenset[int]] = {}
        self._optimal_masks: list[int] = []  # Operand sets that reach `_optimal_node`.

    def find_targets(self, operands: Multiset) -> list[int]:
        if (
            self._optimal_masks
            and self._optimal_node is not None
            and self._has_optimal_subset(operands)
        ):
            return [self._optimal_node]
        nodes: set[int] = set()
        get_cached_nodes, optimal_node, subsets = (
            self._nodes_by_operands.get,
            self._optimal_node,
            self._enumerator.list_operand_subsets(operands),
        )
        self._budget.charge_work(len(subsets))
        for subset in subsets:
            nodes |= get_cached_nodes(subset) or self._compute_targets(subset)
            if optimal_node in nodes:
                self._optimal_masks.append(self._enumerator.to_bitmask(subset))
                return [optimal_node]
        nodes.discard(REFUSED)
        return sorted(nodes)

    def _has_optimal_subset(self, operands: Multiset) -> bool:
        operand_mask, optimal_masks = self._enumerator.to_bitmask(operands), self._optimal_masks
        for index, required_mask in enumerate(optimal_masks):
            if operand_mask & required_mask == required_mask:
                # Move the match towards the front, as the next query is likely to be similar.
                optimal_masks[index], optimal_masks[index // 4] = (
                    optimal_masks[index // 4],
                    required_mask,
                )
                self._budget.charge_work(1 + index // 8)
                return True
        self._budget.charge_work(len(optimal_masks) // 8)
        return False

    def _compute_targets(self, operands: Multiset) -> frozenset[int]:
        codes, node_by_code = self._enumerator.list_codes(operands), self._node_by_code
        self._budget.charge_work(2 + len(codes) // 16)
        nodes: set[Value] = set(map(node_by_code.get, codes))
        if None in nodes:
            nodes.remove(None)
            previous_count = len(node_by_code)
            for code in filterfalse(node_by_code.__contains__, codes):
                if self._optimal_node in nodes:
                    break
                node = node_by_code[code] = self._successor(code)
                nodes.add(node)
            self._budget.charge_work(2 * (len(node_by_code) - previous_count))
        self._nodes_by_operands[operands] = frozenset(nodes)
        return self._nodes_by_operands[operands]

    def iter_examples(self, operands: Multiset) -> Iterator[tuple[int, Value, Callable[[], str]]]:
        """Yield each reachable node, the simplest value that leads to it, and its formatter."""
        visited = {REFUSED}
        for subset in self._enumerator.list_operand_subsets(operands):
            if (self._nodes_by_operands.get(subset) or self._compute_targets(subset)) <= visited:
                continue
            for code in self._enumerator.list_codes(subset):
                if code not in self._node_by_code:
                    self._node_by_code[code] = self._successor(code)
                node = self._node_by_code[code]
                if node not in visited:
                    visited.add(node)
                    yield (
                        node,
                        decode_fraction(code),
                        partial(self._enumerator.format_code, subset, code),
                    )
                    if node == self._optimal_node:
                        return
