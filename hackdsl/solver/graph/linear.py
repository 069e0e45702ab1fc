"""Solve the linear system x[node] = constants[node] + sum(coefficient * x[other])."""

from heapq import heapify, heappop, heappush
from typing import Any, TypeAlias

from hackdsl.limits import Budget

# Exact rationals from gmpy2, which has no type hints.
Rational: TypeAlias = Any
Rows: TypeAlias = dict[Any, dict[Any, Rational]]


def solve_linear_system(
    rows: Rows, constants: dict[Any, Rational], budget: Budget
) -> dict[Any, Rational]:
    """Solve exactly by sparse Gaussian elimination in Markowitz order.

    Mutates `rows` and `constants`.
    """
    users: dict[Any, set[Any]] = {node: set() for node in rows}
    for node, row in rows.items():
        for other in row:
            users[other].add(node)
    nodes = list(rows)
    queue = [(len(rows[node]) * len(users[node]), index) for index, node in enumerate(nodes)]
    heapify(queue)
    elimination_order = []
    while queue:
        cost, index = heappop(queue)
        node = nodes[index]
        row, node_users = rows[node], users[node]
        if len(row) * len(node_users) > cost:
            heappush(queue, (len(row) * len(node_users), index))
            continue
        node_users.discard(node)
        if node in row:
            scale = 1 / (1 - row.pop(node))
            constants[node] *= scale
            for other in row:
                row[other] *= scale
        bit_length = max(
            coefficient.denominator.bit_length() for coefficient in (constants[node], *row.values())
        )
        work = 4 + (1 + len(row)) * len(node_users) * 2 * estimate_arithmetic_cost(2 * bit_length)
        # The cheapest pivots come first, so most of the remaining ones will cost more.
        if work * len(queue) > 4 * budget.remaining:
            raise budget.make_error()
        budget.charge_work(work)
        for other in row:
            users[other].discard(node)
            users[other] |= node_users
        for user in node_users:
            user_row = rows[user]
            coefficient = user_row.pop(node)
            constants[user] += coefficient * constants[node]
            for other, entry in row.items():
                user_row[other] = (
                    user_row[other] + coefficient * entry
                    if other in user_row
                    else coefficient * entry
                )
        elimination_order.append(node)
    for node in reversed(elimination_order):
        constants[node] += sum(
            coefficient * constants[other] for other, coefficient in rows[node].items()
        )
        budget.charge_work(
            len(rows[node]) * estimate_arithmetic_cost(constants[node].denominator.bit_length())
        )
    return constants


def estimate_arithmetic_cost(bit_length: int) -> int:
    """Return the work of a multiply-add on rationals of `bit_length`, dominated by the gcd."""
    return 1 + bit_length // 400 + (bit_length // 4_000) ** 2
