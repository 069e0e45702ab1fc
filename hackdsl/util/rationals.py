"""Big integers and rationals from gmpy2, with a slower fallback for WebAssembly, which
lacks GMP."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

__all__ = ["digits", "gcd", "lcm", "mpq", "mpz", "pack", "unpack"]

if TYPE_CHECKING or sys.platform != "emscripten":
    from gmpy2 import digits, gcd, lcm, mpq, mpz, pack, unpack
else:
    from decimal import Decimal
    from fractions import Fraction as mpq
    from math import gcd, lcm

    mpz = int

    def digits(number: mpq) -> str:
        """Format `number` through `Decimal`, because `str` rejects over 4,300 digits."""
        numerator, denominator = (
            str(Decimal(part)) for part in (number.numerator, number.denominator)
        )
        return numerator if denominator == "1" else f"{numerator}/{denominator}"

    def pack(row: Sequence[int], bits: int) -> int:
        return int("".join([f"{number:0{bits}b}" for number in reversed(row)]), 2)

    def unpack(packed: int, bits: int) -> list[int]:
        digits = f"{packed:b}"
        return [int(digits[max(end - bits, 0) : end], 2) for end in range(len(digits), 0, -bits)]
