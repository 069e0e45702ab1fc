"""A strategy's advice at one position: what it would play, and how each move turns out."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from random import Random

from hackdsl.engine.move_parsing import format_legal_move
from hackdsl.runtime.move_generator import LegalMove
from hackdsl.solver.explore.choices import WeightedStates
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.kernel.routines.memory import FRAME_BASE
from hackdsl.solver.kernel.routines.playouts import PLAYOUTS
from hackdsl.solver.learning.environment import Environment, Sample
from hackdsl.solver.learning.routines import positions
from hackdsl.solver.learning.routines.network import Activation
from hackdsl.solver.learning.routines.policy import POLICY, select_learned_move
from hackdsl.solver.learning.routines.positions import START
from hackdsl.solver.learning.search import StrategySearch
from hackdsl.solver.objective import get_first_side
from hackdsl.solver.results import (
    Z_95,
    Z_99_999,
    Hint,
    compute_score_interval,
    compute_wilson_interval,
    pad_probability_bounds,
    round_decimal,
)
from hackdsl.solver.solution import Position

_WORK, _MIN_GAMES, _MAX_GAMES, _MAX_STATES = 1_000_000, 2, 10_000, 2_000
# In standard errors. It is less than the gap between two 95% intervals that only touch.
_OVERRULING_LEAD = 1.9
_SEED = 4


def compute_move_probabilities(search: StrategySearch, position: Position) -> dict[str, float]:
    """Return how often the seat makes each move. The strategy reads no secret in the frame."""
    _write_start(search.environment, position, [(position.frame, position.block_index, 1)], 1)
    return {format_legal_move(move): share for move, share in _query_strategy(search)}


def compute_hints(search: StrategySearch, position: Position) -> list[Hint]:
    """Play out each move, in states that are drawn from the seat's belief."""
    environment, belief = search.environment, position.get_belief()
    _write_start(environment, position, belief, _MAX_GAMES)
    moves, probabilities = zip(*_query_strategy(search), strict=True)
    work = min(_WORK, environment.budget.remaining // 2)
    affordable_count = int(work / search.sample.work_per_game / len(moves))
    tallies = _play_out_moves(
        environment, moves, max(_MIN_GAMES, min(_MAX_GAMES, affordable_count))
    )
    samples = [_total_payoffs(environment, tally) for tally in tallies]
    sign = 1 if position.seat in get_first_side(environment.program.plan) else -1
    # The model has seen far more games than these, so only a clear lead overrules it.
    best_index = probabilities.index(max(probabilities))
    if any(
        sign * sample.compute_lead(samples[best_index]) > _OVERRULING_LEAD for sample in samples
    ):
        best_index = max(range(len(moves)), key=lambda index: sign * samples[index].mean)
    return [
        _build_hint(environment, move, tally, index == best_index)
        for index, (move, tally) in enumerate(zip(moves, tallies, strict=True))
    ]


def _write_start(
    environment: Environment, position: Position, belief: WeightedStates, game_count: int
) -> None:
    heap, program, memory = environment.heap, environment.program, environment.memory
    heap.ensure_checkpoint()
    heap.roll_back()  # Frees the lists that earlier playouts left behind.
    suffix = memory.build_frame_suffix(position.get_observations()) if memory else []
    states = list(belief)
    rng, weights = Random(_SEED), list(accumulate(float(weight) for *_, weight in states))
    indexes: Sequence[int] = range(len(states))
    if len(states) > _MAX_STATES:
        indexes = rng.choices(indexes, cum_weights=weights, k=_MAX_STATES)
        weights = list(range(1, _MAX_STATES + 1))
    drawn_indexes = rng.choices(indexes, cum_weights=weights, k=game_count)
    starts, frame_bytes = {}, program.kernel.layout.end - FRAME_BASE
    for index in dict.fromkeys(drawn_indexes):
        frame, block_index, _ = states[index]
        program.write_frame(frame + suffix, block_index)
        starts[index] = block_index, heap.allocate_bytes(frame_bytes)
        heap.store.write(starts[index][1], heap.store.read(FRAME_BASE, frame_bytes))
    table = heap.allocate_words([word for index in drawn_indexes for word in starts[index]])
    heap.set_fields(START, seat=heap.encode_value(position.seat), states=table)


def _query_strategy(search: StrategySearch) -> list[tuple[LegalMove, float]]:
    """Return each legal move at `START`, with the probability that the strategy plays it."""
    program, heap = search.environment.program, search.environment.heap
    program.activate_strategy(search.strategy)
    heap.set_fields(PLAYOUTS, seed=_SEED)
    block_index = program.call(positions.advance_to_seat, 0)
    moves = program.read_legal_moves(block_index)
    candidates = heap.get_field(POLICY, "candidates")
    heap.write_words(candidates, [0])
    selected_index = program.call(select_learned_move, block_index)
    activations = heap.read_words(candidates, len(moves))
    if search.strategy.is_greedy or not activations[0]:
        return [(move, float(index == selected_index)) for index, move in enumerate(moves)]
    offset = Activation.get_offset("probability")
    return [
        (move, heap.read_floats(address + offset, 1)[0])
        for move, address in zip(moves, activations, strict=True)
    ]


def _play_out_moves(
    environment: Environment, moves: Sequence[LegalMove], game_count: int
) -> list[Counter[Terminal]]:
    heap, program, tallies = environment.heap, environment.program, []
    addresses = [
        heap.allocate_words(list(map(heap.encode_value, (compiled_move.name, *args))))
        for compiled_move, args in moves
    ]
    heap.discard_checkpoint()
    for address, move in zip(addresses, moves, strict=True):
        heap.set_fields(START, move=address, arg_count=len(move.args))
        tallies.append(
            program.play_games(_SEED, range(game_count), routine=positions.play_from_start)
        )
    return tallies


def _total_payoffs(environment: Environment, tally: Counter[Terminal]) -> Sample:
    payoffs = [
        (float(environment.criterion.get_payoff(terminal.outcome, terminal.score)), count)
        for terminal, count in tally.items()
    ]
    return Sample(
        tally.total(),
        payoff=sum(payoff * count for payoff, count in payoffs),
        square_payoff=sum(payoff**2 * count for payoff, count in payoffs),
    )


def _build_hint(
    environment: Environment, move: LegalMove, tally: Counter[Terminal], is_best: bool
) -> Hint:
    goal, game_count = environment.problem.objective.goal, tally.total()
    win_count = sum(count for terminal, count in tally.items() if terminal.outcome in goal)
    has_score = environment.program.plan.score is not None
    low = compute_wilson_interval(win_count, game_count, Z_99_999)[0]
    return Hint(
        format_legal_move(move),
        round_decimal(win_count / game_count),
        is_best,
        None,
        pad_probability_bounds(low if environment.is_lower_bound else 0, 1),
        round_decimal(compute_score_interval(tally)[0]) if has_score else None,
        interval=pad_probability_bounds(*compute_wilson_interval(win_count, game_count, Z_95)),
    )
