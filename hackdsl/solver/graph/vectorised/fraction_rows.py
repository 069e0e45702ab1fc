"""Write and read the numbers of `routines.fraction_rows`."""

import struct
from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import log2, prod

from hackdsl.solver.graph.linear import Rational
from hackdsl.solver.graph.routines.fraction_rows import ARITHMETIC, ROW_BYTES, Row
from hackdsl.solver.kernel.heap import Heap
from hackdsl.util.memo import Memo
from hackdsl.util.rationals import lcm, mpq, mpz
from hackdsl.values import Number
from hackdsl.wasm.language import WORD_BYTES

_MAX_FACTORS, _SMALL_PRIME_LIMIT = 2**15, 2**10
_UNITS_PER_FACTORING = 20


@cache
def _list_small_primes() -> list[int]:
    return [n for n in range(2, _SMALL_PRIME_LIMIT) if all(n % d for d in range(2, min(n, 32)))]


class RowCodec:
    def __init__(self, heap: Heap, column_count: int) -> None:
        self._heap, self._column_count = heap, column_count
        self._factors: list[int] = []
        self._factor_indexes = Memo(self._add_factor)
        self.naturals = Memo(self._write_natural)
        self.divisors = Memo(lambda divisor: self.write_row([mpq(1, divisor)]))
        self._factors_address = heap.allocate_bytes(WORD_BYTES * _MAX_FACTORS)
        self._bits_address = heap.allocate_bytes(WORD_BYTES * _MAX_FACTORS)
        heap.set_fields(
            ARITHMETIC,
            column_count=column_count,
            factors=self._factors_address,
            factor_bits=self._bits_address,
            factoring_request=heap.register_request(self._write_divisor),
            one=self._write_natural(1),
            small_factor=self._write_natural(1),
            exponents=heap.allocate_bytes(4 * _MAX_FACTORS),
        )

    def _write_natural(self, number: int) -> int:
        limb_count = max(1, (number.bit_length() + 31) // 32)
        limbs = int(number).to_bytes(WORD_BYTES * (limb_count // 2 + 1), "little")
        return self._heap.allocate_copy(struct.pack("<2q", 0, limb_count) + limbs)

    def _add_factor(self, factor: int) -> int:
        heap, index = self._heap, len(self._factors)
        if index == _MAX_FACTORS:
            raise heap.budget.make_error()
        self._factors.append(factor)
        heap.write_words(self._factors_address + WORD_BYTES * index, [self.naturals[factor]])
        heap.write_words(self._bits_address + WORD_BYTES * index, [log2(factor)])
        heap.set_fields(ARITHMETIC, factor_count=index + 1)
        return index

    def _compute_exponents(self, number: int) -> list[int]:
        """What small primes leave is one factor. That may cost some bits, but is never wrong."""
        exponents = Counter[int]()
        for prime in _list_small_primes():
            while number % prime == 0:
                number //= prime
                exponents[self._factor_indexes[prime]] += 1
            if number == 1:
                break
        else:
            exponents[self._factor_indexes[number]] += 1
        self._heap.budget.charge_work(_UNITS_PER_FACTORING)
        return [exponents[index] for index in range(max(exponents, default=-1) + 1)]

    def _write_divisor(self, words: Sequence[int]) -> int:
        return self.divisors[int.from_bytes(struct.pack(f"<{len(words)}q", *words), "little")]

    def write_row(self, numbers: Sequence[Number | Rational]) -> int:
        """Return a row that is never freed."""
        if not any(numbers):
            return 0
        denominator = int(lcm(*(mpz(number.denominator) for number in numbers)))
        numerators = [int(number * denominator) for number in numbers]
        exponents = self._compute_exponents(denominator)
        stride = WORD_BYTES * (max(numerator.bit_length() for numerator in numerators) // 64 + 1)
        content = b"".join(number.to_bytes(stride, "little", signed=True) for number in numerators)
        row = Row(
            self._heap.allocate_copy(
                bytes(ROW_BYTES) + struct.pack(f"<{len(exponents)}i", *exponents)
            )
        )
        self._heap.set_fields(
            row,
            factor_count=len(exponents),
            denominator_bits=log2(denominator),
            numerators=self._heap.allocate_copy(content),
            stride=stride,
            word_count=stride // WORD_BYTES,
        )
        return row

    def read_row(self, address: int) -> list[Rational]:
        if not address:
            return [mpq(0)] * self._column_count
        heap, row = self._heap, Row(address)
        count, first, stride, word_count = (
            heap.get_field(row, name)
            for name in ("factor_count", "numerators", "stride", "word_count")
        )
        exponents = struct.unpack(f"<{count}i", heap.store.read(row + ROW_BYTES, 4 * count))
        powers = list(zip(map(mpz, self._factors), exponents, strict=False))
        scale = prod(factor**-exponent for factor, exponent in powers if exponent < 0)
        denominator = prod(factor**exponent for factor, exponent in powers if exponent > 0)
        numerators = (
            heap.store.read(first + column * stride, WORD_BYTES * word_count)
            for column in range(self._column_count)
        )
        return [
            mpq(scale * int.from_bytes(content, "little", signed=True), denominator)
            for content in numerators
        ]
