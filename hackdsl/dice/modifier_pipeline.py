"""Apply any sequence of modifiers to the distribution of a roll, in source order."""

import operator
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial, reduce
from math import ceil, log
from typing import NamedTuple, TypeVar

from hackdsl import limits
from hackdsl.dice.costs import charge_memory, iter_budgeted_steps
from hackdsl.dice.distribution import (
    Distribution,
    add_distributions,
    make_constant,
    merge_distributions,
    truncate_tail,
)
from hackdsl.dice.faces import build_predicate, get_numeric_faces, get_trigger_test
from hackdsl.dice.modifiers import (
    CLAMPS,
    EXPLOSIONS,
    KEEPS,
    SPAWNING,
    build_clamp,
    get_explosion_penalty,
    get_keep_slice,
)
from hackdsl.dice.pool_statistics import (
    Faces,
    MultisetStatistic,
    PoolReads,
    ScoreStatistic,
    Statistic,
)
from hackdsl.dice.spec import Dice, Modifier
from hackdsl.dice.sweep import sweep_pools
from hackdsl.limits import Budget
from hackdsl.values import Number

K = TypeVar("K")

INVERSE_TOLERANCE = 10**12  # Truncating exploding dice loses at most 1 / this probability.


class IdenticalDice(NamedTuple):
    """Independent, identically distributed dice, of which the sorted indexes in `window` count."""

    die: Distribution[Number]
    die_count: int
    window: range


class ExplosionCase(NamedTuple):
    """A pool made of the `low` and `high` dice, with probability `weight` / `total`."""

    weight: int
    total: int
    low: IdenticalDice
    high: IdenticalDice


class ModifierPipeline:
    """A roll, as `identical` dice followed by the `remaining_modifiers` that those
    cannot express."""

    def __init__(self, dice: Dice, budget: Budget) -> None:
        self._dice, self._budget = dice, budget
        faces = get_numeric_faces(dice.die)
        charge_memory(len(faces), 0, budget)
        self._base_die: Distribution[Number] = Distribution(Counter(faces), len(faces))
        # Each die is truncated three times per stage, and each explosion can multiply the dice.
        kinds = [modifier.kind for modifier in dice.modifiers]
        explosion_count = sum([kind in EXPLOSIONS for kind in kinds])
        budget.charge_work(10 + 4 ** sum([kind in SPAWNING for kind in kinds]))
        growth = (limits.EXPLOSIONS.maximum + 1) ** max(explosion_count - 1, 0)
        self.inverse_tolerance = INVERSE_TOLERANCE * 3 * (dice.die_count * len(kinds) or 1) * growth
        self.identical, self.remaining_modifiers = self._apply_identical_prefix()

    def _apply_identical_prefix(self) -> tuple[IdenticalDice, Sequence[Modifier]]:
        die_count, _, modifiers = self._dice
        die, window = self._base_die, range(die_count)
        for index, modifier in enumerate(modifiers):
            if modifier.kind in KEEPS:
                window = window[get_keep_slice(modifier)]
            # A clamp is monotonic, so it commutes with a keep.
            elif modifier.kind in CLAMPS or (
                len(window) == die_count and modifier.kind not in SPAWNING
            ):
                die = self._apply_modifier(die, modifier)
            else:
                return IdenticalDice(die, die_count, window), modifiers[index:] if window else ()
        return IdenticalDice(die, die_count, window), ()

    def split_by_explosion_count(self) -> list[ExplosionCase] | None:
        """Split dice that explode on their top faces, and are then kept or dropped, into cases.

        Each initial die ends in one low face, so the pool is `die_count` low dice and some number
        of high ones. Return None for other modifiers, or if a die might reach the explosion limit.
        """
        die_count, _, (first_modifier, *keeps) = self._dice
        if (
            first_modifier.kind != "!"
            or not keeps
            or any(modifier.kind not in KEEPS for modifier in keeps)
        ):
            return None
        high, low = (
            part.weights for part in self._split_by_trigger(self._base_die, first_modifier)
        )
        if not high or min(high) < max(low):
            return None
        high_weight, low_weight = sum(high.values()), sum(low.values())
        low_die, high_die = Distribution(low, low_weight), Distribution(high, high_weight)
        cases, weight, total = [], low_weight**die_count, self._base_die.total**die_count
        remaining_weight = total
        for extra_count in range(limits.EXPLOSIONS.maximum + 1):
            window = range(die_count + extra_count)
            for keep in keeps:
                window = window[get_keep_slice(keep)]
            low_window = range(die_count)[window.start : window.stop]
            high_window = range(extra_count)[
                max(window.start - die_count, 0) : max(window.stop - die_count, 0)
            ]
            groups = (
                IdenticalDice(low_die, die_count, low_window),
                IdenticalDice(high_die, extra_count, high_window),
            )
            cases.append(ExplosionCase(weight, total, *groups))
            if (remaining_weight - weight) * self.inverse_tolerance <= total:
                return cases
            remaining_weight, total = (
                (remaining_weight - weight) * (high_weight + low_weight),
                total * (high_weight + low_weight),
            )
            weight = weight * high_weight * (die_count + extra_count) // (extra_count + 1)
        return None

    def compute_statistic(self, statistic: Statistic[K]) -> Distribution[K]:
        """Return the distribution of the keys of `statistic`."""
        (die, die_count, window), budget = self.identical, self._budget
        pools: Distribution[Faces] | None = None
        if len(window) < die_count:
            pools = sweep_pools(die, die_count, window, PoolReads(faces=True), budget).map(tuple)
        die_modifiers: list[Modifier] = []
        for modifier in self.remaining_modifiers:
            if modifier.kind in KEEPS:
                keep_slice = get_keep_slice(modifier)
                # The best dice of a union are among the best of each pool. That does not hold for a
                # drop.
                multisets = MultisetStatistic(
                    keep_slice if modifier.kind[0] == "k" else slice(None), budget
                )
                pools, die_modifiers = (
                    self._apply_stage(pools, die_modifiers, multisets).map(
                        operator.itemgetter(keep_slice)
                    ),
                    [],
                )
            else:
                die_modifiers.append(modifier)
        return self._apply_stage(pools, die_modifiers, statistic)

    def _apply_stage(
        self,
        pools: Distribution[Faces] | None,
        die_modifiers: Sequence[Modifier],
        statistic: Statistic[K],
    ) -> Distribution[K]:
        """Apply the per-die `die_modifiers` to `pools`, or to the initial dice if
        `pools` is None."""
        if pools is None:
            die = self._expand_die(self.identical.die, die_modifiers, statistic)
            return statistic.convolve_repeatedly(
                die, self.identical.die_count, self.inverse_tolerance
            )
        self._budget.charge_work(sum(map(len, pools.weights)))
        if not die_modifiers:
            return pools.map(statistic.get_pool_key)

        @cache
        def expand_face(face: Number, count: int) -> Distribution[K]:
            if count == 1:
                return self._expand_die(make_constant(face), die_modifiers, statistic)
            return statistic.convolve_repeatedly(
                expand_face(face, 1), count, self.inverse_tolerance
            )

        def expand_pools(pools: Distribution[Faces]) -> Iterator[Distribution[K]]:
            for pool, weight in pools.weights.items():
                dice = [expand_face(face, count) for face, count in Counter(pool).items()]
                dice.sort(key=lambda die: len(die.weights))
                start = Distribution({statistic.empty_key: weight}, pools.total)
                yield reduce(statistic.convolve, dice, start)

        return truncate_tail(
            merge_distributions(expand_pools(pools), self._budget), self.inverse_tolerance
        )

    def _expand_die(
        self, die: Distribution[Number], die_modifiers: Sequence[Modifier], statistic: Statistic[K]
    ) -> Distribution[K]:
        """Return the key distribution of one `die` after `die_modifiers`, including its
        extra dice."""
        for index, modifier in enumerate(die_modifiers):
            if modifier.kind not in SPAWNING:
                die = self._apply_modifier(die, modifier)
                continue
            later_modifiers, apply_penalty = (
                die_modifiers[index + 1 :],
                partial(operator.add, -get_explosion_penalty(modifier.kind)),
            )
            triggered, untriggered = (
                self._expand_die(part, later_modifiers, statistic)
                for part in self._split_by_trigger(die, modifier)
            )
            extras = [
                part.map(apply_penalty) for part in self._split_by_trigger(self._base_die, modifier)
            ]
            retriggering, terminating = (
                self._expand_die(part, later_modifiers, statistic) for part in extras
            )
            chain = self._compute_explosion_chain(retriggering, terminating, statistic)
            return merge_distributions(
                [untriggered, statistic.convolve(triggered, chain)], self._budget
            )
        self._budget.charge_work(len(die.weights))
        return die.map(statistic.get_face_key)

    def _apply_modifier(
        self, die: Distribution[Number], modifier: Modifier
    ) -> Distribution[Number]:
        """Return `die` after a `modifier` that adds no dice."""
        budget = self._budget
        budget.charge_work(5 + len(die.weights))
        if modifier.kind in CLAMPS:
            clamp = build_clamp(modifier)
            return die.map(lambda face: clamp([face])[0])
        triggered, untriggered = self._split_by_trigger(die, modifier)
        if not triggered.weights:
            return die
        retriggering, terminating = self._split_by_trigger(self._base_die, modifier)
        if modifier.kind == "!!":
            modified = add_distributions(
                triggered,
                self._compute_explosion_chain(
                    retriggering, terminating, ScoreStatistic(identity, budget)
                ),
                budget,
            )
        else:
            conditioned = Distribution(terminating.weights, sum(terminating.weights.values()))
            rerolled = self._base_die if modifier.kind == "ro" else conditioned
            modified = rerolled.scale(sum(triggered.weights.values()), triggered.total)
        return merge_distributions([untriggered, modified], budget)

    def _split_by_trigger(
        self, die: Distribution[Number], modifier: Modifier
    ) -> tuple[Distribution[Number], Distribution[Number]]:
        """Partition `die` into the faces that trigger `modifier` and the rest."""
        is_triggered = build_predicate(get_trigger_test(modifier, self._dice.die))
        triggered = {face: weight for face, weight in die.weights.items() if is_triggered(face)}
        untriggered = {
            face: weight for face, weight in die.weights.items() if face not in triggered
        }
        return Distribution(triggered, die.total), Distribution(untriggered, die.total)

    def _compute_explosion_chain(
        self, retriggering: Distribution[K], terminating: Distribution[K], statistic: Statistic[K]
    ) -> Distribution[K]:
        """Return one explosion's extra dice: any number of `retriggering`, then one
        `terminating`."""
        if not retriggering.weights:
            return terminating
        max_depth = limits.EXPLOSIONS.maximum
        decay_rate = log(retriggering.total) - log(sum(retriggering.weights.values()))
        depth = ceil(log(self.inverse_tolerance) / decay_rate)
        prefix = make_constant(statistic.empty_key)

        def iter_prefixes() -> Iterator[Distribution[K]]:
            nonlocal prefix
            yield prefix
            for _ in iter_budgeted_steps(min(depth, max_depth) - 1, self._budget):
                prefix = statistic.convolve(prefix, retriggering)
                yield prefix

        chain = statistic.convolve(merge_distributions(iter_prefixes(), self._budget), terminating)
        if depth < max_depth:
            return chain
        return merge_distributions([chain, statistic.convolve(prefix, retriggering)], self._budget)


def identity(face: Number) -> Number:
    return face
