"""Compile a term that rolls into a function that returns its distribution.

Each subterm that rolls is one chance event, memoised on the slots that it reads. A function or a
pool is therefore computed once, however many states use it.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import itemgetter

from hackdsl import limits
from hackdsl.dice import exact
from hackdsl.dice.distribution import (
    Distribution,
    add_distributions,
    make_constant,
    merge_distributions,
    subtract_distributions,
)
from hackdsl.dice.independent_lists import (
    ABSENT,
    ItemGroup,
    as_identical_dice,
    compute_list_distribution,
    sum_sorted_window,
)
from hackdsl.dice.pool_statistics import PoolReads
from hackdsl.ir import operations as ops
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS
from hackdsl.ir.operations import Operation
from hackdsl.ir.passes.roll_usage import (
    FULL_USAGE,
    RollUsage,
    analyse_term_usage,
    extract_symbol_forms,
)
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Apply, Call, Const, Each, FunctionDef, If, Load, Lookup, Roll, Term
from hackdsl.runtime.closures import Compiler, wrap_with_span
from hackdsl.runtime.host import Code, Frame
from hackdsl.solver.explore.enumerator import Enumerator, PathDiscarded
from hackdsl.solver.explore.list_events import (
    DistributionFunction,
    ItemGroupCompiler,
    has_independent_items,
)
from hackdsl.solver.explore.roll_cache import ROLL_CACHE
from hackdsl.util.memo import Memo
from hackdsl.values import COMPARISONS, OVERFLOW_THRESHOLD, Value


def memoize_distribution(
    slots: Iterable[Slot], get_distribution: DistributionFunction
) -> DistributionFunction:
    get_key = itemgetter(0, *(slot.index for slot in slots))
    cache: dict[Value, Distribution[Value]] = {}

    def get_cached_distribution(frame: Frame) -> Distribution[Value]:
        key = get_key(frame), frame[0].depth
        distribution = cache.get(key)
        if distribution is None:
            distribution = cache[key] = get_distribution(frame)
        return distribution

    return get_cached_distribution


class DistributionCompiler(Compiler):
    def __init__(
        self, enumerator: Enumerator, usages: dict[Term, RollUsage], may_reorder: bool = True
    ) -> None:
        super().__init__()
        self._may_reorder = may_reorder
        self._enumerator = enumerator
        self._usages = usages
        self._usages_with_tests = {term: usage for term, usage in usages.items() if usage.tests}
        self._group_compiler = ItemGroupCompiler(self, enumerator.budget)
        self._bodies: dict[FunctionDef, DistributionFunction] = {}

    def compile_term(self, term: Term) -> Code:
        if not term.uses.rolls_dice:
            return super().compile_term(term)
        get_distribution, choose = self.compile_distribution(term), self._enumerator.choose
        return lambda frame: choose(get_distribution(frame))

    def get_dependencies(self, term: Term) -> set[Slot]:
        """Return the slots that the distribution of `term` depends on, including its
        later tests."""
        return self.get_test_dependencies(term) | term.uses.reads

    def get_test_dependencies(self, term: Term) -> set[Slot]:
        """Return the slots read by later tests of the rolls in `term`."""
        if not self._usages_with_tests:
            return set()
        usages = (
            self._usages_with_tests[subterm]
            for subterm in term.walk()
            if subterm in self._usages_with_tests
        )
        return {
            slot for usage in usages for _, test in usage.tests.values() for slot in test.uses.reads
        }

    def compile_distribution(self, term: Term) -> DistributionFunction:
        if not term.uses.rolls_dice:
            code = self.compile_term(term)
            return lambda frame: make_constant(code(frame))
        get_distribution = self._compile_special_case(term) or self._wrap_with_enumeration(
            self._compile_single_path(term)
        )
        return memoize_distribution(
            self.get_dependencies(term), wrap_with_span(get_distribution, term.span)
        )

    def _wrap_with_enumeration(self, code: Code) -> DistributionFunction:
        return lambda frame: self._enumerator.enumerate_outcomes(code, frame)

    def _compile_single_path(self, term: Term) -> Code:
        choose = self._enumerator.choose
        if isinstance(term, Roll):
            dice, pools = self.compile_dice(term), self._compile_pools(term)
            return lambda frame: choose(pools(frame, [dice(frame)]))
        code = super().compile_term(term)
        if not (isinstance(term, Lookup) and term.table.is_recursive):
            return code

        def run_within_depth_limit(frame: Frame) -> Value:
            if frame[0].depth >= limits.CALL_DEPTH.maximum:
                raise PathDiscarded
            return code(frame)

        return run_within_depth_limit

    def compile_body(self, function: FunctionDef) -> Code:
        if not function.uses.rolls_dice:
            return super().compile_body(function)
        get_distribution, choose = self._get_body_distribution(function), self._enumerator.choose
        return lambda frame: choose(get_distribution(frame))

    def _get_body_distribution(self, function: FunctionDef) -> DistributionFunction:
        if function not in self._bodies:
            self._bodies[function] = memoize_distribution(
                function.uses.reads, self._compile_body_distribution(function)
            )
        return self._bodies[function]

    def _compile_body_distribution(self, function: FunctionDef) -> DistributionFunction:
        name, lets, value = function.name, function.lets, function.value
        roll_indices = [index for index, (_, term) in enumerate(lets) if term.uses.rolls_dice]
        if not lets:
            return self.compile_distribution(value)
        if len(roll_indices) > 1 and (get_reordered := self._compile_reordered_body(function)):
            return get_reordered
        if len(roll_indices) != 1 or value.uses.rolls_dice:
            return self._wrap_with_enumeration(super().compile_body(function))
        # Most functions roll once and then read the result, which needs no enumeration.
        slot, roll = lets[roll_indices[0]]
        run_prefix = super().compile_body(
            FunctionDef(name, (), lets[: roll_indices[0]], Const(None, roll.span))
        )
        suffix = FunctionDef(name, (), lets[roll_indices[0] + 1 :], value)
        if not suffix.lets and (
            get_sum_distribution := self._compile_symbol_sum(slot, roll, value)
        ):

            def compute_symbol_sum(frame: Frame) -> Distribution[Value]:
                run_prefix(frame)
                return get_sum_distribution(frame)

            return compute_symbol_sum
        run_suffix, get_distribution = super().compile_body(suffix), self.compile_distribution(roll)
        get_context_key = itemgetter(
            0, *(read_slot.index for read_slot in suffix.uses.reads - {slot})
        )
        # Different dice mostly give the same results, so the suffix is memoised by result.
        cache: dict[Value, Memo[Value]] = {}

        def map_roll_results(frame: Frame) -> Distribution[Value]:
            def evaluate_result(result: Value) -> Value:
                scratch[slot.index], frame[0].work = result, 0
                result_value = run_suffix(scratch)
                self._enumerator.budget.charge_work(2 + frame[0].work)
                return result_value

            run_prefix(frame)
            scratch = frame.copy()
            return get_distribution(frame).map(
                cache.setdefault(get_context_key(frame), Memo(evaluate_result)).__getitem__
            )

        return map_roll_results

    def _compile_reordered_body(self, function: FunctionDef) -> DistributionFunction | None:
        """Roll each pool whose faces are all needed as late as possible, or return None.

        A test against a later roll, as in `count(first > max(second))`, then has a known operand,
        and only the count is enumerated.
        """
        lets = list(function.lets)
        for let in function.lets if self._may_reorder else ():
            slot, term = let
            if term in self._usages and "faces" in self._usages[term].aspects:
                index = lets.index(let)
                while index + 1 < len(lets) and slot not in lets[index + 1][1].uses.reads:
                    index += 1
                lets.remove(let)
                lets.insert(index, let)
        if lets == list(function.lets):
            return None
        body = FunctionDef(function.name, (), lets, function.value)
        usages = analyse_term_usage(Call(body, (), body.value.type, body.value.span))
        compiler = DistributionCompiler(self._enumerator, usages, may_reorder=False)
        return compiler._compile_body_distribution(body)

    def _compile_symbol_sum(
        self, slot: Slot, roll: Term, value: Term
    ) -> DistributionFunction | None:
        """Compile a `value` that only sums the symbols of `roll` as a sum of numeric dice."""
        match extract_symbol_forms(value), _get_fixed_rolls(roll):
            case ([(Load() as bag, form)], []), [_, *_] as rolls if bag.slot is slot:
                dice_functions, budget = (
                    [self.compile_dice(group) for group in rolls],
                    self._enumerator.budget,
                )
            case _:
                return None

        def get_sum_distribution(frame: Frame) -> Distribution[Value]:
            groups = [dice(frame) for dice in dice_functions]
            return ROLL_CACHE.get(
                ("sum", form, *groups),
                lambda: exact.compute_form_distribution(groups, dict(form), budget),
                budget,
            )

        return wrap_with_span(get_sum_distribution, roll.span)

    def _compile_special_case(self, term: Term) -> DistributionFunction | None:
        budget, has_fixed_args = (
            self._enumerator.budget,
            not any(arg.uses.rolls_dice for arg in term.args),
        )
        match term:
            case Apply(Operation(signs=(1, right_sign)), (left_term, right_term)) if (
                left_term.uses.rolls_dice and right_term.uses.rolls_dice
            ):
                left, right = (
                    self.compile_distribution(left_term),
                    self.compile_distribution(right_term),
                )
                return lambda frame: (
                    add_distributions if right_sign > 0 else subtract_distributions
                )(left(frame), right(frame), budget)
            case If((test, then, otherwise)):
                arms = {
                    True: self.compile_distribution(then),
                    False: self.compile_distribution(otherwise),
                }
                return self._compile_mixture(
                    [test],
                    self.compile_term(test),
                    lambda frame, condition: arms[bool(condition)](frame),
                )
            case Call(function) if has_fixed_args:
                return self.compile_call(term, self._get_body_distribution(function))
            case Apply(Operation(read_aspects=("total",)), (Roll() as roll,)):
                totals = Memo(
                    lambda dice: ROLL_CACHE.get(
                        dice, lambda: exact.compute_total_distribution(dice, budget), budget
                    )
                )
                return self._compile_mixture(
                    roll.args, self.compile_dice(roll), lambda frame, dice: totals[dice]
                )
            case Apply(
                Operation(read_aspects=("count",), comparison=str(sign)),
                (Roll() as roll, operand_term),
            ) if sign in COMPARISONS:
                dice, operand = self.compile_dice(roll), self.compile_term(operand_term)
                return self._compile_mixture(
                    [*roll.args, operand_term],
                    lambda frame: (dice(frame), (sign, _normalise_operand(sign, operand(frame)))),
                    lambda frame, key: ROLL_CACHE.get(
                        key,
                        lambda: exact.compute_count_distribution(key[0], key[1], budget),
                        budget,
                    ),
                )
            case Apply(op) if op.unordered_distribution and has_fixed_args:
                if "order" in self._usages.get(term, FULL_USAGE).aspects:
                    return None
                unordered, args = (
                    op.unordered_distribution,
                    [self.compile_term(arg) for arg in term.args],
                )
                return lambda frame: unordered(budget, *[arg(frame) for arg in args])
        if not (rolls := _get_fixed_rolls(term)):
            return self._compile_list_case(term)
        dice_functions, pools = (
            [self.compile_dice(roll) for roll in rolls],
            self._compile_pools(term),
        )
        return lambda frame: pools(frame, [dice(frame) for dice in dice_functions])

    def _compile_list_case(self, term: Term) -> DistributionFunction | None:
        """Compile a list of independent rolls, or a function of one that ignores its order."""
        budget = self._enumerator.budget
        match term:
            case Each() | Apply(ops.LIST | ops.CONCAT) if has_independent_items(term):
                usage = self._usages.get(term, FULL_USAGE)
                if "order" in usage.aspects:
                    return None
                get_reads = self._compile_reads(usage)
                return self._compile_over_groups(
                    term,
                    (),
                    lambda frame, groups: compute_list_distribution(
                        groups, get_reads(frame), budget
                    ),
                )
            case Apply(
                Operation(read_aspects=("count",), comparison=str(sign)) as op, (items, operand)
            ) if sign in COMPARISONS and has_independent_items(items):

                def count_items(_: Frame, groups: list[ItemGroup], limit: Value) -> Value:
                    def count_item(value: Value) -> Value:
                        return 0 if value is ABSENT else op.function((value,), limit)

                    hits = [ItemGroup(item.map(count_item), count) for item, count in groups]
                    return compute_list_distribution(hits, PoolReads(total=True), budget).map(sum)

                return self._compile_over_groups(items, [operand], count_items)
            case Apply(ops.INDEX as op, (Apply(ops.SORT, (items,)), *bounds)) | Apply(
                ops.SUM, (Apply(ops.SLICE as op, (Apply(ops.SORT, (items,)), *bounds)),)
            ) if has_independent_items(items):
                return self._compile_over_groups(items, bounds, partial(self._sum_ranked_items, op))
        return None

    def _sum_ranked_items(
        self, op: Operation, frame: Frame, groups: list[ItemGroup], *bounds: Value
    ) -> Distribution[Value]:
        """Return the item of the sorted list that `op` indexes, or the sum of those it slices."""
        budget, is_slice = self._enumerator.budget, op is ops.SLICE
        if identical := as_identical_dice(groups):
            selection = op.function(tuple(identical.window), *bounds)
            indexes = selection if is_slice else (selection,)
            if indexes and indexes == tuple(window := range(indexes[0], indexes[-1] + 1)):
                return sum_sorted_window(identical._replace(window=window), budget)
        lists = compute_list_distribution(groups, PoolReads(faces=True), budget)
        selections = lists.map(lambda items: op.function(tuple(sorted(items)), *bounds))
        return selections.map(sum) if is_slice else selections

    def _compile_over_groups(
        self, items: Term, operands: Sequence[Term], compute: Callable[..., Distribution[Value]]
    ) -> DistributionFunction:
        """Compile `compute(frame, groups, *operands)`, mixed over the rolls that give its args."""
        get_groups, enumerator = self._group_compiler.compile_groups(items), self._enumerator
        operand_codes = [self.compile_term(operand) for operand in operands]

        def roll_args(frame: Frame) -> Value:
            # Groups are not hashable, so each case is identified by its closure.
            return partial(
                compute, frame, get_groups(frame), *[code(frame) for code in operand_codes]
            )

        def compute_mixture(frame: Frame) -> Distribution[Value]:
            cases = enumerator.enumerate_outcomes(roll_args, frame)
            components = (
                case().scale(weight, cases.total) for case, weight in cases.weights.items()
            )
            return merge_distributions(components, enumerator.budget)

        return compute_mixture

    def _compile_reads(self, usage: RollUsage) -> Callable[[Frame], PoolReads]:
        aspects: dict[str, Value] = dict.fromkeys(usage.aspects - {"order"}, True)
        tests = [
            (comparison, self.compile_term(operand)) for comparison, operand in usage.tests.values()
        ]

        def get_reads(frame: Frame) -> PoolReads:
            try:
                # Adding 0 makes a `none` raise here instead of in the dice code.
                return PoolReads(
                    **aspects,
                    tests=tuple({(comparison, code(frame) + 0): 0 for comparison, code in tests}),
                )
            except EVALUATION_ERRORS:
                # The rules may never reach that test.
                return PoolReads(faces=True)

        return get_reads

    def _compile_mixture(
        self,
        terms: Iterable[Term],
        selector: Code,
        get_component: Callable[[Frame, Value], Distribution[Value]],
    ) -> DistributionFunction:
        """Compile a mixture, in which the result of `selector` selects the component."""
        if not any(term.uses.rolls_dice for term in terms):
            return lambda frame: get_component(frame, selector(frame))

        def compute_mixture(frame: Frame) -> Distribution[Value]:
            cases = self._enumerator.enumerate_outcomes(selector, frame)
            components = (
                get_component(frame, case).scale(weight, cases.total)
                for case, weight in cases.weights.items()
            )
            return merge_distributions(components, self._enumerator.budget)

        return compute_mixture

    def _compile_pools(self, term: Term) -> Callable[[Frame, list[Value]], Distribution[Value]]:
        """Compile a distribution with one representative of each class of equivalent rolls."""
        usage, budget = self._usages.get(term, FULL_USAGE), self._enumerator.budget
        form_keys = None if usage.aspects - {"order"} else tuple(sorted(usage.forms))
        forms = None if form_keys is None else list(map(dict, form_keys))
        get_reads = self._compile_reads(usage)
        cache: dict[Value, Distribution[Value]] = {}

        def get_pool_distribution(frame: Frame, groups: list[Value]) -> Distribution[Value]:
            reads = get_reads(frame)
            key = reads, *groups
            if key not in cache:
                cache[key] = (
                    ROLL_CACHE.get(
                        (form_keys, *groups),
                        lambda: exact.compute_bag_distribution(groups, forms, budget),
                        budget,
                    )
                    if term.type.kind == "symbols"
                    else ROLL_CACHE.get(
                        key,
                        lambda: exact.compute_pool_distribution(groups[0], reads, budget),
                        budget,
                    )
                )
            return cache[key]

        return get_pool_distribution


def compute_distribution(term: Term, frame: Frame) -> Distribution[Value]:
    """Return the unmerged distribution of `term`. The host of `frame` must be an `Enumerator`."""
    usages = analyse_term_usage(term)
    return DistributionCompiler(frame[0], usages).compile_distribution(term)(frame)


def _get_fixed_rolls(term: Term) -> list[Roll]:
    """Return the dice groups of `term`, or [] if it is not a roll or its size is itself rolled."""
    groups = term.args if isinstance(term, Apply) and term.op.joins_rolls else (term,)
    rolls = [
        group
        for group in groups
        if isinstance(group, Roll) and not any(arg.uses.rolls_dice for arg in group.args)
    ]
    return rolls if len(rolls) == len(groups) else []


def _normalise_operand(comparison: str, operand: Value) -> Value:
    """Replace `none` in an equality test by `TOO_LARGE`, which likewise equals no face."""
    return OVERFLOW_THRESHOLD if operand is None and comparison in ("==", "!=") else operand
