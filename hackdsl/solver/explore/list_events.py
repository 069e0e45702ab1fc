"""Compile a list of independent rolls into groups of identically distributed items.

Enumerating such a list takes time exponential in its length. The groups are convolved instead.
"""

from collections import Counter
from collections.abc import Callable
from typing import Protocol, TypeAlias

from hackdsl.dice import exact
from hackdsl.dice.distribution import Distribution, make_constant, merge_distributions
from hackdsl.dice.independent_lists import ABSENT, ItemGroup
from hackdsl.ir import operations as ops
from hackdsl.ir.terms import Apply, Const, Each, If, Roll, Term
from hackdsl.limits import Budget
from hackdsl.runtime.host import Code, Frame
from hackdsl.values import Value

DistributionFunction: TypeAlias = Callable[[Frame], Distribution[Value]]
# Any roll that determines the groups themselves, such as their size, is made on the frame's host.
GroupsFunction: TypeAlias = Callable[[Frame], list[ItemGroup]]


class _TermCompiler(Protocol):
    def compile_term(self, term: Term) -> Code: ...

    def compile_dice(self, term: Roll) -> Code: ...

    def compile_distribution(self, term: Term) -> DistributionFunction: ...


def has_independent_items(term: Term) -> bool:
    """Return whether the list or pool `term` has random items that are rolled separately."""
    match term:
        case Each(args=(source, test, item)):
            return test.uses.rolls_dice or item.uses.rolls_dice or has_independent_items(source)
        case Apply(ops.LIST):
            return term.uses.rolls_dice
        case Apply(ops.CONCAT, args):
            return any(map(has_independent_items, args))
        case Roll():
            return term.type.kind == "pool" and not term.shape.modifiers
    return False


class ItemGroupCompiler:
    def __init__(self, compiler: _TermCompiler, budget: Budget) -> None:
        self._compiler = compiler
        self._budget = budget

    def compile_groups(self, term: Term) -> GroupsFunction:
        """Compile the list or pool `term`. The groups do not preserve its order."""
        compiler = self._compiler
        match term if has_independent_items(term) else None:
            case Each() as each:
                return self._compile_comprehension(each)
            case Roll() as roll:
                get_dice = compiler.compile_dice(roll)
                return lambda frame: [self._make_dice_group(get_dice(frame))]
            case Apply(ops.LIST, args):
                items = [compiler.compile_distribution(arg) for arg in args]
                return lambda frame: _merge_groups([ItemGroup(item(frame), 1) for item in items])
            case Apply(_, args):
                parts = [self.compile_groups(arg) for arg in args]
                return lambda frame: _merge_groups(
                    [group for part in parts for group in part(frame)]
                )
        get_items = compiler.compile_term(term)
        return lambda frame: [
            ItemGroup(make_constant(value), count)
            for value, count in Counter[Value](get_items(frame)).items()
        ]

    def _make_dice_group(self, dice: Value) -> ItemGroup:
        die = exact.compute_total_distribution(dice._replace(die_count=1), self._budget)
        return ItemGroup(die, dice.die_count)

    def _compile_comprehension(self, each: Each) -> GroupsFunction:
        source, test, item = each.args
        if not (isinstance(test, Const) and test.value):
            item = If((test, item, Const(ABSENT, each.span)), item.type, each.span)
        get_source_groups, get_item = (
            self.compile_groups(source),
            self._compiler.compile_distribution(item),
        )
        slot_index, budget = each.slot.index, self._budget

        def map_group(frame: Frame, source_item: Distribution[Value]) -> Distribution[Value]:
            budget.charge_work(4 * len(source_item.weights))
            parts = []
            for frame[slot_index], weight in source_item.weights.items():
                part = make_constant(ABSENT) if frame[slot_index] is ABSENT else get_item(frame)
                if weight == source_item.total:
                    return part
                parts.append(part.scale(weight, source_item.total))
            return merge_distributions(parts, budget)

        def get_groups(frame: Frame) -> list[ItemGroup]:
            # A recursive table may re-enter this loop, so the loop variable is saved and restored.
            saved_value = frame[slot_index]
            groups = [
                ItemGroup(map_group(frame, source_item), item_count)
                for source_item, item_count in get_source_groups(frame)
                if item_count
            ]
            frame[slot_index] = saved_value
            return _merge_groups(groups)

        return get_groups


def _merge_groups(groups: list[ItemGroup]) -> list[ItemGroup]:
    """Merge adjacent groups that have equal distributions."""
    merged: list[ItemGroup] = []
    for item, item_count in groups:
        if merged and (merged[-1].item is item or merged[-1].item == item):
            item_count += merged.pop().item_count
        merged.append(ItemGroup(item, item_count))
    return merged
