"""Integers of any size, as two's-complement words, and an allocator that frees them."""

from hackdsl.solver.kernel.routines.memory import REGISTERS, allocate_bytes
from hackdsl.wasm.language import (
    Int32s,
    Struct,
    Words,
    fill_memory,
    from_bits,
    inline,
    routine,
    shift_right_unsigned,
    to_bits,
)

LIMB_MASK = 2**32 - 1
_CLASS_SHIFT, _FIRST_CLASS = 50, 1023 << 2  # There are four size classes in each power of two.
_FREE_LISTS = Words(2048)
_TICKS_PER_BLOCK, _TICKS_PER_WORD = 15, 1


class Block(Struct):
    size_class: int
    next_free: int


class Natural(Struct):
    """A positive multiplier. Its array holds 32-bit limbs, and then at least one limb of 0."""

    size_class: int  # 0 if it is never freed.
    limb_count: int


NATURAL_BYTES = Natural.get_offset()


@routine
def allocate_block(byte_count: int) -> int:
    """Return `byte_count` bytes, which are 0 except for the size class in the first word."""
    size_class = (to_bits(float(byte_count)) >> _CLASS_SHIFT) + 1 - _FIRST_CLASS
    block = Block(_FREE_LISTS[size_class])
    if block:
        _FREE_LISTS[size_class] = block.next_free
        fill_memory(block, 0, byte_count)
    else:
        capacity = int(from_bits(size_class + _FIRST_CLASS << _CLASS_SHIFT))
        block = Block(allocate_bytes(capacity + 7 & -8))
    block.size_class = size_class
    REGISTERS.work += _TICKS_PER_BLOCK
    return block


@inline
def free_block(block: Block) -> None:
    if block.size_class:
        block.next_free, _FREE_LISTS[block.size_class] = _FREE_LISTS[block.size_class], block


@inline
def _add_word_product(target: Words, word: int, limb: int, carry: int) -> int:
    low = (word & LIMB_MASK) * limb + (target[0] & LIMB_MASK) + carry
    high = shift_right_unsigned(word, 32) * limb + shift_right_unsigned(target[0], 32)
    high += shift_right_unsigned(low, 32)
    target[0] = high << 32 | low & LIMB_MASK
    return shift_right_unsigned(high, 32)


@routine
def add_limb_product(target: int, end: int, source: Words, word_count: int, limb: int) -> None:
    """Add `source` times `limb` to the bytes from `target` to `end`, and overwrite up to 4 more."""
    middle, offset, carry = min(end, target + 8 * word_count), source - target, 0
    for address in range(target, middle, 8):
        carry = _add_word_product(Words(address), Words(address + offset)[0], limb, carry)
    sign_word = source[word_count - 1] >> 63
    for address in range(target + 8 * word_count, end, 8):
        if carry == 0 and sign_word == 0:
            break
        carry = _add_word_product(Words(address), sign_word, limb, carry)
    REGISTERS.work += _TICKS_PER_WORD * (4 + word_count)


@inline
def add_product(target: int, end: int, source: Words, word_count: int, factor: Natural) -> None:
    for index in range(factor.limb_count):
        limb = Int32s(factor + NATURAL_BYTES)[index] & LIMB_MASK
        add_limb_product(target + 4 * index, end, source, word_count, limb)


@inline
def get_small_value(number: Natural) -> int:
    """Return the value of `number` if it has one limb, or else 0."""
    return int(number[0]) if number.limb_count == 1 else 0


@routine
def multiply_natural(number: Natural, factor: Natural) -> Natural:
    """Return the product, and free `number`."""
    limb_count = number.limb_count + factor.limb_count
    product = Natural(allocate_block(NATURAL_BYTES + 4 * limb_count + 16))
    limbs, source = Int32s(product + NATURAL_BYTES), Words(number + NATURAL_BYTES)
    add_product(limbs, limbs + 4 * limb_count, source, (number.limb_count >> 1) + 1, factor)
    product.limb_count = limb_count - (limbs[limb_count - 1] == 0)
    free_block(Block(number))
    return product
