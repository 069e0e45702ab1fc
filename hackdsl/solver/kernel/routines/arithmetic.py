"""Lowerings of the operations on numbers. Each takes its operands, then its host request `site`.

Whatever a lowering does not handle, errors included, goes to the operation's own function.
"""

from hackdsl.solver.kernel.routines.words import (
    DENOMINATOR_LIMIT,
    NONE,
    call_site_1,
    call_site_2,
    call_site_3,
    get_entry,
    is_integer,
    is_list,
    is_rational,
)
from hackdsl.wasm.language import extend_low_half, inline, routine

INCOMPARABLE = 2
_LOW_HALF = 2**32 - 1


@inline
def get_denominator(word: int) -> int:
    return max(word >> 32, 1)


@inline
def convert_to_float(word: int) -> float:
    """Return the value of a word for which `is_rational` holds."""
    return extend_low_half(word) / get_denominator(word)


@routine
def _make_fraction(
    numerator: int, denominator: int, is_reduced: bool, left: int, right: int, site: int
) -> int:
    """Return the reduced fraction, or the answer of `site` if it does not fit in a word."""
    if not is_reduced:
        divisor, remainder = denominator, max(numerator, -numerator) % denominator
        while remainder != 0:
            divisor, remainder = remainder, divisor % remainder
        numerator, denominator = numerator // divisor, denominator // divisor
    if not is_integer(numerator) or denominator >= DENOMINATOR_LIMIT:
        return call_site_2(site, left, right)
    return numerator if denominator == 1 else denominator << 32 | numerator & _LOW_HALF


@routine
def _add_fractions(left: int, right: int, sign: int, site: int) -> int:
    if not (is_rational(left) and is_rational(right)):
        return call_site_2(site, left, right)
    first, second = get_denominator(left), get_denominator(right)
    numerator = extend_low_half(left) * second + sign * extend_low_half(right) * first
    return _make_fraction(numerator, first * second, first == 1 or second == 1, left, right, site)


@inline
def add_numbers(left: int, right: int, site: int) -> int:
    # The sum of any other two words has a high half that no integer has.
    total = left + right
    return total if is_integer(total) else _add_fractions(left, right, 1, site)


@inline
def subtract_numbers(left: int, right: int, site: int) -> int:
    difference = left - right
    if is_integer(right) and is_integer(difference):
        return difference
    return _add_fractions(left, right, -1, site)


@routine
def _multiply_fractions(left: int, right: int, site: int) -> int:
    if not (is_rational(left) and is_rational(right)):
        return call_site_2(site, left, right)
    numerator = extend_low_half(left) * extend_low_half(right)
    denominator = get_denominator(left) * get_denominator(right)
    return _make_fraction(numerator, denominator, False, left, right, site)


@inline
def multiply_numbers(left: int, right: int, site: int) -> int:
    product = left * right
    if is_integer(left) and is_integer(right) and is_integer(product):
        return product
    return _multiply_fractions(left, right, site)


@routine
def divide_numbers(left: int, right: int, site: int) -> int:
    if right == 0 or not (is_rational(left) and is_rational(right)):
        return call_site_2(site, left, right)
    numerator = extend_low_half(left) * get_denominator(right)
    denominator = get_denominator(left) * extend_low_half(right)
    if denominator < 0:
        numerator, denominator = -numerator, -denominator
    return _make_fraction(numerator, denominator, left == 1, left, right, site)


@inline
def compute_remainder(left: int, right: int, site: int) -> int:
    if right <= 0 or not (is_integer(left) and is_integer(right)):
        return call_site_2(site, left, right)
    remainder = left % right
    return remainder + right if remainder < 0 else remainder


@routine
def negate_number(word: int, site: int) -> int:
    numerator = -extend_low_half(word)
    if not (is_rational(word) and is_integer(numerator)):
        return call_site_1(site, word)
    return numerator if is_integer(word) else word >> 32 << 32 | numerator & _LOW_HALF


@routine
def compute_absolute(word: int, site: int) -> int:
    if is_rational(word) and extend_low_half(word) >= 0:
        return word
    return negate_number(word, site)


@inline
def _divide_down(numerator: int, denominator: int) -> int:
    quotient = numerator // denominator
    return quotient - 1 if quotient * denominator > numerator else quotient


@routine
def round_down(word: int, site: int) -> int:
    if not is_rational(word):
        return call_site_1(site, word)
    return word if is_integer(word) else _divide_down(extend_low_half(word), word >> 32)


@inline
def divide_and_round_down(left: int, right: int, division_site: int, site: int) -> int:
    if right > 0 and _are_integers(left, right):
        return _divide_down(left, right)
    return round_down(divide_numbers(left, right, division_site), site)


@routine
def round_up(word: int, site: int) -> int:
    if not is_rational(word):
        return call_site_1(site, word)
    return word if is_integer(word) else -_divide_down(-extend_low_half(word), word >> 32)


@routine
def round_half_away(word: int, site: int) -> int:
    if not is_rational(word):
        return call_site_1(site, word)
    numerator, denominator = extend_low_half(word), get_denominator(word)
    return (2 * numerator + (denominator if numerator >= 0 else -denominator)) // (2 * denominator)


@routine
def compare_words(left: int, right: int) -> int:
    """Return -1, 0 or 1 for two rationals or two lists of them, and otherwise `INCOMPARABLE`."""
    if is_rational(left) and is_rational(right):
        first = extend_low_half(left) * get_denominator(right)
        second = extend_low_half(right) * get_denominator(left)
        return int(first > second) - int(first < second)
    if not (is_list(left) and is_list(right)):
        return INCOMPARABLE
    lefts, rights = get_entry(left), get_entry(right)
    for index in range(min(lefts.length, rights.length)):
        if lefts[index] != rights[index]:
            return compare_words(lefts[index], rights[index])
    return int(lefts.length > rights.length) - int(lefts.length < rights.length)


@routine
def _test_order(left: int, right: int, low: int, high: int, site: int) -> int:
    order = compare_words(left, right)
    if order == INCOMPARABLE:
        return call_site_2(site, left, right)
    return order >= low and order <= high


@inline
def _are_integers(left: int, right: int) -> bool:
    return (left ^ extend_low_half(left)) | (right ^ extend_low_half(right)) == 0


# In each of these, the slow path replaces the operands, so that one comparison feeds a branch.


@inline
def is_less(left: int, right: int, site: int) -> int:
    if not _are_integers(left, right):
        left, right = 0, _test_order(left, right, -1, -1, site)
    return left < right


@inline
def is_at_most(left: int, right: int, site: int) -> int:
    if not _are_integers(left, right):
        left, right = 1, _test_order(left, right, -1, 0, site)
    return left <= right


@inline
def is_greater(left: int, right: int, site: int) -> int:
    if not _are_integers(left, right):
        left, right = _test_order(left, right, 1, 1, site), 0
    return left > right


@inline
def is_at_least(left: int, right: int, site: int) -> int:
    if not _are_integers(left, right):
        left, right = _test_order(left, right, 0, 1, site), 1
    return left >= right


@inline
def is_equal(left: int, right: int, site: int) -> int:
    return left == right


@inline
def is_unequal(left: int, right: int, site: int) -> int:
    return left != right


@inline
def negate_boolean(word: int, site: int) -> int:
    return extend_low_half(word) == 0


@routine
def _select_by_order(left: int, right: int, replacing_order: int, site: int) -> int:
    order = compare_words(right, left)
    if order == INCOMPARABLE:
        return call_site_2(site, left, right)
    return right if order == replacing_order else left


@inline
def select_minimum(left: int, right: int, site: int) -> int:
    return (
        min(left, right) if _are_integers(left, right) else _select_by_order(left, right, -1, site)
    )


@inline
def select_maximum(left: int, right: int, site: int) -> int:
    return (
        max(left, right) if _are_integers(left, right) else _select_by_order(left, right, 1, site)
    )


@routine
def _clamp_fraction(word: int, low: int, high: int, site: int) -> int:
    if not (is_rational(word) and is_rational(low) and is_rational(high)):
        return call_site_3(site, word, low, high)
    if compare_words(word, low) < 0:
        return low
    return high if compare_words(word, high) > 0 else word


@inline
def clamp_number(word: int, low: int, high: int, site: int) -> int:
    if is_integer(word) and _are_integers(low, high):
        return low if word < low else min(word, high)
    return _clamp_fraction(word, low, high, site)


@inline
def is_in_range(word: int, low: int, high: int, site: int) -> int:
    if is_integer(word) and _are_integers(low, high):
        return word >= low and word <= high
    return 0 if word == NONE else call_site_3(site, word, low, high)
