"""Enumerate the values that a formula can compute from its operands, with a formula for each."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from hackdsl.diagnostics import BudgetError
from hackdsl.limits import Budget
from hackdsl.solver.explore.formula.codes import (
    DENOMINATOR_BITS,
    DENOMINATOR_MASK,
    Multiset,
    list_subsets,
    list_subsets_by_size,
)
from hackdsl.values import Number

Codes: TypeAlias = NDArray[np.int64]

_MAX_CACHED_LIST_LENGTH = 500
_OPERATORS = ("+", "*", "-", "/", "-", "/")  # The last two have their operands swapped.


class FormulaEnumerator:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._codes: dict[Multiset, Codes] = {}
        self._lists: dict[Multiset, list[int]] = {}
        self._bitmasks: dict[Multiset, int] = {}
        self._bit_indices: dict[tuple[Number, int], int] = {}

    def list_operand_subsets(self, operands: Multiset) -> tuple[Multiset, ...]:
        """Return the subsets of `operands` that a search tries, smallest first."""
        return list_subsets_by_size(operands)

    def to_bitmask(self, operands: Multiset) -> int:
        """Return a mask with one bit for each copy of each operand, for fast subset tests."""
        if operands not in self._bitmasks:
            copies = (
                (operand, index - operands.index(operand)) for index, operand in enumerate(operands)
            )
            bit_indices = (
                self._bit_indices.setdefault(copy, len(self._bit_indices)) for copy in copies
            )
            self._bitmasks[operands] = sum(1 << bit_index for bit_index in bit_indices)
        return self._bitmasks[operands]

    def list_codes(self, operands: Multiset) -> list[int]:
        """Return `compute_codes` as a list. Only short lists are cached: they use 5x the memory."""
        codes = self._lists.get(operands) or self.compute_codes(operands).tolist()
        if len(codes) < _MAX_CACHED_LIST_LENGTH:
            self._lists[operands] = codes
        return codes

    def compute_codes(self, operands: Multiset) -> Codes:
        """Return the codes of the values that use each operand exactly once, integers first."""
        codes = self._codes.get(operands)
        if codes is None:
            if len(operands) == 1:
                _require_encodable(abs(operands[0].numerator), operands[0].denominator)
                codes = _encode_fractions(
                    *_to_int64_array([operands[0].numerator], [operands[0].denominator])
                )
            else:
                parts = [self._combine_operands(*split) for split in _iter_bipartitions(operands)]
                codes = _encode_fractions(
                    *(np.concatenate(arrays, axis=None) for arrays in zip(*parts, strict=True))
                )
            codes.sort()
            codes = codes[np.concatenate(([True], codes[1:] != codes[:-1]))]
            is_integer = codes & DENOMINATOR_MASK == 1
            codes = self._codes[operands] = np.concatenate((codes[is_integer], codes[~is_integer]))
        return codes

    def _combine_operands(self, left: Multiset, right: Multiset) -> tuple[Codes, Codes]:
        """Return numerators and denominators, indexed by operator, left value and right value."""
        first, second = self.compute_codes(left)[:, None], self.compute_codes(right)
        self._budget.charge_work(40 + first.size * second.size // 2)
        a, b, c, d = (
            first >> DENOMINATOR_BITS,
            first & DENOMINATOR_MASK,
            second >> DENOMINATOR_BITS,
            second & DENOMINATOR_MASK,
        )
        ad, cb, bd = a * d, c * b, b * d
        return _to_int64_array(ad + cb, a * c, ad - cb, ad, cb - ad, cb), _to_int64_array(
            bd, bd, bd, cb, bd, ad
        )

    def format_code(self, operands: Multiset, code: int) -> str:
        """Return a formula for `code`, which must be in `compute_codes(operands)`."""
        return self._format_subformula(operands, code)[0]

    def find_shortest_formula(self, operands: Multiset, value: Number) -> str:
        """Return the shortest formula that computes `value` from a subset of `operands`."""
        code = value.numerator << DENOMINATOR_BITS | value.denominator
        subset = next(
            candidate
            for candidate in list_subsets_by_size(operands)
            if code in self.list_codes(candidate)
        )
        return self.format_code(subset, code)

    def _format_subformula(self, operands: Multiset, code: int) -> tuple[str, str]:
        """Return the formula's text and its outermost operator."""
        if len(operands) == 1:
            return str(operands[0]) if operands[0] >= 0 else f"({operands[0]})", ""
        for left, right in _iter_bipartitions(operands):
            matches = np.argwhere(_encode_fractions(*self._combine_operands(left, right)) == code)
            for operation, *value_indices in matches[:1]:
                sides = [
                    self._format_subformula(side, int(self.compute_codes(side)[value_index]))
                    for side, value_index in zip((left, right), value_indices, strict=True)
                ]
                return _format_binary(
                    _OPERATORS[operation], *(sides[::-1] if operation > 3 else sides)
                )
        raise AssertionError(f"no formula of operands {operands} has code {code}")


def _format_binary(operator: str, left: tuple[str, str], right: tuple[str, str]) -> tuple[str, str]:
    left_needs_parentheses = ("+", "-") if operator in "*/" else ()
    right_needs_parentheses = {
        "+": (),
        "-": ("+", "-"),
        "*": left_needs_parentheses,
        "/": _OPERATORS,
    }[operator]
    left_text = f"({left[0]})" if left[1] in left_needs_parentheses else left[0]
    right_text = f"({right[0]})" if right[1] in right_needs_parentheses else right[0]
    return f"{left_text}{operator}{right_text}", operator


def _iter_bipartitions(operands: Multiset) -> Iterator[tuple[Multiset, Multiset]]:
    for size in range(1, len(operands) // 2 + 1):
        for left in list_subsets(operands, size):
            right = _subtract_multiset(operands, left)
            if len(left) < len(right) or left <= right:
                yield left, right


def _subtract_multiset(operands: Multiset, removed: Sequence[Number]) -> Multiset:
    remaining = list(operands)
    for operand in removed:
        remaining.remove(operand)
    return tuple(remaining)


def _to_int64_array(*rows: Codes | list[int]) -> Codes:
    # numpy's default integer has only 32 bits on some platforms.
    return np.array(rows, dtype=np.int64)


def _require_encodable(*magnitudes: int) -> None:
    if max(magnitudes) > DENOMINATOR_MASK:
        raise BudgetError("limit", "a formula's values here are too large to list")


def _encode_fractions(numerators: Codes, denominators: Codes) -> Codes:
    divisors = np.maximum(np.gcd(numerators, denominators), 1)
    numerators, denominators = (
        numerators // divisors * np.sign(denominators),
        abs(denominators // divisors),
    )
    _require_encodable(abs(numerators).max(), denominators.max())
    codes: Codes = numerators << DENOMINATOR_BITS | denominators
    return codes
