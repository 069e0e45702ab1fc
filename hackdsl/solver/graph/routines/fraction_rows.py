"""Rows of fractions that share a denominator, and their linear combinations.

A denominator is a vector of exponents over a list of *factors*, which the host extends. A common
denominator is thus a maximum for each factor, and no big integer is ever divided.
"""

from hackdsl.solver.graph.routines.big_integers import (
    Block,
    Natural,
    add_product,
    allocate_block,
    free_block,
    get_small_value,
    multiply_natural,
)
from hackdsl.solver.kernel.routines.memory import REGISTERS, push_word
from hackdsl.solver.kernel.routines.words import call_site
from hackdsl.wasm.language import (
    Floats,
    Int32s,
    Struct,
    Words,
    copy_memory,
    fill_memory,
    inline,
    routine,
)

_TICKS_PER_TERM, _TICKS_PER_PAIR = 10, 1


class Row(Struct):
    """Its array holds the exponents. The row at address 0 has only zeros."""

    element = "i32"

    size_class: int  # 0 if it is never freed.
    reference_count: int
    factor_count: int
    denominator_bits: float
    numerators: int
    stride: int  # The bytes from one numerator to the next.
    word_count: int


class Arithmetic(Struct):
    column_count: int
    factor_count: int
    factors: Words  # Each is a `Natural`.
    factor_bits: Floats
    factoring_request: int  # Returns a `Row` whose denominator is a given integer.
    one: Natural
    small_factor: Natural  # Scratch space for one limb.
    # Of the terms that the next row will sum.
    exponents: Int32s
    magnitude_bits: float


ARITHMETIC = Arithmetic(1280)
ROW_BYTES = Row.get_offset()


@inline
def _get_numerator(row: Row, column: int) -> Words:
    return Words(row.numerators + column * row.stride)


@inline
def _count_pairs(row: Row) -> int:
    return row.factor_count + 1 >> 1


@inline
def _get_pair(row: Row, pair: int) -> int:
    """Return two exponents as one word. Most are the same from row to row, and can be skipped."""
    return int(Words(row + ROW_BYTES)[pair])


@inline
def retain_row(row: Row) -> Row:
    if row:
        row.reference_count += 1
    return row


@routine
def release_row(row: Row) -> None:
    if row:
        row.reference_count -= 1
        if row.reference_count == 0:
            free_block(Block(row))


@inline
def start_sum() -> None:
    fill_memory(ARITHMETIC.exponents, 0, 4 * ARITHMETIC.factor_count)
    ARITHMETIC.magnitude_bits = 0.0


@routine
def declare_term(row: Row) -> None:
    """Make room for `row` in the next sum."""
    if row:
        exponents = ARITHMETIC.exponents
        for pair in range(_count_pairs(row)):
            if _get_pair(row, pair) != Words(exponents)[pair]:
                for index in range(2 * pair, 2 * pair + 2):
                    exponents[index] = max(exponents[index], row[index])
        magnitude_bits = 64 * row.word_count - row.denominator_bits
        ARITHMETIC.magnitude_bits = max(ARITHMETIC.magnitude_bits, magnitude_bits)
        REGISTERS.work += _TICKS_PER_TERM + _TICKS_PER_PAIR * _count_pairs(row)


@routine
def allocate_sum(weight_bits: float) -> Row:
    """Return zeros, with room for the declared terms if their weights total 2 ** `weight_bits`."""
    count, bits = ARITHMETIC.factor_count, 0.0
    for index in range(count):
        bits += ARITHMETIC.exponents[index] * ARITHMETIC.factor_bits[index]
    word_count = (int(bits + ARITHMETIC.magnitude_bits + weight_bits + 2.0) >> 6) + 1
    header_bytes, stride = ROW_BYTES + (4 * count + 7 & -8), 8 * word_count + 8
    row = Row(allocate_block(header_bytes + stride * ARITHMETIC.column_count))
    row.reference_count, row.factor_count, row.denominator_bits = 1, count, bits
    row.numerators, row.stride, row.word_count = row + header_bytes, stride, word_count
    copy_memory(row + ROW_BYTES, ARITHMETIC.exponents, 4 * count)
    REGISTERS.work += 2 * _TICKS_PER_PAIR * _count_pairs(row)
    return row


@routine
def _multiply_by_limb(number: Natural, limb: int) -> Natural:
    ARITHMETIC.small_factor[0] = limb
    return multiply_natural(number, ARITHMETIC.small_factor)


@inline
def _compute_multiplier(total: Row, term: Row, weight: Natural) -> Natural:
    """Return `weight` times the ratio of the denominators. Small factors are gathered in a limb."""
    product, limb = ARITHMETIC.one, get_small_value(weight)
    if limb == 0:
        product, limb = multiply_natural(product, weight), 1
    term_pair_count = _count_pairs(term)
    for pair in range(_count_pairs(total)):
        if _get_pair(total, pair) == (_get_pair(term, pair) if pair < term_pair_count else 0):
            continue
        for index in range(2 * pair, 2 * pair + 2):
            exponent = total[index] - (term[index] if pair < term_pair_count else 0)
            for _ in range(exponent):
                factor = Natural(ARITHMETIC.factors[index])
                if factor.limb_count > 1:
                    product = multiply_natural(product, factor)
                elif (limb * factor[0]) >> 32:
                    product, limb = _multiply_by_limb(product, limb), factor[0]
                else:
                    limb *= factor[0]
            REGISTERS.work += exponent
    REGISTERS.work += _TICKS_PER_PAIR * _count_pairs(total)
    if product != ARITHMETIC.one:
        return _multiply_by_limb(product, limb)
    ARITHMETIC.small_factor[0] = limb
    return ARITHMETIC.small_factor


@routine
def add_term(total: Row, term: Row, weight: Natural) -> None:
    if term:
        multiplier = _compute_multiplier(total, term, weight)
        for column in range(ARITHMETIC.column_count):
            target, source = _get_numerator(total, column), _get_numerator(term, column)
            add_product(target, target + 8 * total.word_count, source, term.word_count, multiplier)
        free_block(Block(multiplier))


@inline
def divide_row(row: Row, divisor: Row, sign: int) -> None:
    """Divide by the denominator of `divisor`, or multiply if `sign` is -1."""
    for index in range(divisor.factor_count):
        row[index] += sign * divisor[index]
    row.denominator_bits += sign * divisor.denominator_bits


@routine
def trim_row(row: Row) -> Row:
    """Drop the words that only extend a sign. Return 0 for a row of zeros, which is released."""
    word_count, nonzero_bits = 1, 0
    for column in range(ARITHMETIC.column_count):
        words, count = _get_numerator(row, column), row.word_count
        while count > 1 and words[count - 1] == words[count - 2] >> 63:
            count -= 1
        word_count, nonzero_bits = max(word_count, count), nonzero_bits | words[0] | count - 1
    row.word_count = word_count
    if nonzero_bits:
        return row
    release_row(row)
    return Row(0)


@routine
def subtract_rows(left: Row, right: Row) -> Row:
    start_sum()
    declare_term(left)
    declare_term(right)
    difference = allocate_sum(1.0)
    add_term(difference, right, ARITHMETIC.one)
    for column in range(ARITHMETIC.column_count):
        words, borrow = _get_numerator(difference, column), 0
        for index in range(difference.word_count):
            words[index], borrow = -words[index] - borrow, borrow | (words[index] != 0)
    add_term(difference, left, ARITHMETIC.one)
    return trim_row(difference)


@routine
def compare_rows(left: Row, right: Row) -> int:
    """Return -1, 0 or 1, in lexicographic order."""
    difference, order = subtract_rows(left, right) if left != right else Row(0), 0
    for column in range(ARITHMETIC.column_count if difference else 0):
        words = _get_numerator(difference, column)
        for index in range(difference.word_count):
            order |= words[index] != 0
        if order:
            order = words[difference.word_count - 1] >> 63 | 1
            break
    release_row(difference)
    return order


@routine
def compute_quotient(dividend: Row, divisor: Row) -> Row:
    """Divide each column of `dividend` by the first of `divisor`, which must be positive."""
    start = REGISTERS.stack_top
    push_word(ARITHMETIC.factoring_request)
    for index in range(divisor.word_count):
        push_word(Words(divisor.numerators)[index])
    numerator = Row(call_site(start))
    start_sum()
    declare_term(dividend)
    quotient = allocate_sum(0.0)
    add_term(quotient, dividend, ARITHMETIC.one)
    divide_row(quotient, numerator, 1)
    divide_row(quotient, divisor, -1)
    return trim_row(quotient)
