"""Generate sample formulas for moves that take one."""

from collections.abc import Iterator, Sequence
from random import Random

from hackdsl.ir.operations import ARITHMETIC
from hackdsl.values import Number, Value

_MAX_ATTEMPTS = 200


def sample_formulas(numbers: Sequence[Number], random: Random) -> Iterator[tuple[Value, str]]:
    """Yield (value, text) pairs with distinct values, using only the non-negative integers."""
    operands = [
        (number, str(number)) for number in numbers if isinstance(number, int) and number >= 0
    ]
    yielded_values: set[Value] = set()
    for _ in range(min(_MAX_ATTEMPTS, 4 ** len(operands)) if operands else 0):
        value, text = _generate_formula(random.sample(operands, len(operands)), random)
        if value not in yielded_values:
            yielded_values.add(value)
            yield value, text


def _generate_formula(operands: list[tuple[Value, str]], random: Random) -> tuple[Value, str]:
    value, text = operands.pop()
    unused_count = random.randint(0, len(operands))
    while operands and (len(operands) > unused_count or value == 0):
        # Authors often overlook division by zero, so prefer it when it is possible.
        if value == 0 and random.random() < 0.7:
            return None, f"{operands[-1][1]}/{_parenthesise(text)}"
        equal_operand = next((operand for operand in operands if operand[0] == value), None)
        operator = "-" if equal_operand and random.random() < 0.5 else random.choice("+-*/")
        number, number_text = equal_operand if equal_operand and operator == "-" else operands[-1]
        operands.remove((number, number_text))
        text = f"{_parenthesise(text)}{operator}{number_text}"
        if operator == "/" and number == 0:
            return None, text
        value = ARITHMETIC[operator].function(value, number)
    return value, text


def _parenthesise(text: str) -> str:
    return text if text.isdigit() else f"({text})"
