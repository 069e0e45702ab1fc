"""The payoff of a finished game, and the standardised reward that training maximises."""

from hackdsl.solver.kernel.routines.arithmetic import convert_to_float
from hackdsl.solver.kernel.routines.game import get_block, write_terminal
from hackdsl.solver.kernel.routines.memory import REGISTERS, Entry
from hackdsl.solver.kernel.routines.words import call_site_1, is_rational
from hackdsl.wasm.language import Floats, Struct, Words, external, from_bits, inline, routine

_MARGIN_RATE = 0.002


class Rewards(Struct):
    outcome_payoffs: Floats  # By outcome index. It is 0 if the payoff is the score.
    float_request: int  # Returns the bits of a number that is an atom.
    mean: float
    scale: float
    discount: float
    counters: Entry  # Pairs: the address of a counter in the score, and its coefficient.
    margin_width: float  # Of the shaping sigmoid, relative to `mean_margin`. 0 turns shaping off.
    mean_margin: float  # A moving average over lost games.


REWARDS = Rewards(2368)


@external
def compute_margin() -> int:
    """Return how far the finished game is from the boundary of the goal, with either sign."""
    raise NotImplementedError


@routine
def _to_float(word: int) -> float:
    if is_rational(word):
        return convert_to_float(word)
    return from_bits(call_site_1(REWARDS.float_request, word))


@routine
def compute_payoff(block_index: int) -> float:
    if REWARDS.outcome_payoffs:
        return float(REWARDS.outcome_payoffs[get_block(block_index).outcome_index])
    key = REGISTERS.stack_top
    REGISTERS.stack_top = Words(key + 24)
    write_terminal(block_index, key)
    REGISTERS.stack_top = key
    return _to_float(key[2])


@routine
def compute_reward(block_index: int) -> float:
    """With shaping, a narrow win or loss is worth nearly the mean of a win and a loss."""
    payoff = compute_payoff(block_index)
    if REWARDS.margin_width > 0.0:
        margin = abs(_to_float(compute_margin())) + 0.5
        if payoff == 0.0:
            rate = _MARGIN_RATE if REWARDS.mean_margin > 0.0 else 1.0
            REWARDS.mean_margin += rate * (margin - REWARDS.mean_margin)
        width = REWARDS.margin_width * REWARDS.mean_margin
        payoff = 0.5 + (payoff - 0.5) * margin / (margin + width)
    return payoff * REWARDS.scale


@inline
def _sum_counters() -> float:
    counters, total = REWARDS.counters, 0.0
    for index in range(0, counters.length, 2):
        word = Words(counters[index])[0]
        if is_rational(word):
            total += convert_to_float(word) * convert_to_float(counters[index + 1])
    return total


@routine
def estimate_value(output: float) -> float:
    """Return the value for a critic's `output`, which leaves out the score so far."""
    return output + (REWARDS.mean + _sum_counters()) * REWARDS.scale


@routine
def compute_unending_reward() -> float:
    """Endless play pays 0, but nobody may stall to cancel a counter."""
    return min(0.0, _sum_counters() * REWARDS.scale) - 1.0 if REWARDS.counters.length else 0.0
