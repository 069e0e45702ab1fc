"""Select moves: by a fixed rule, by an actor's logits, or by the values of afterstates.

An afterstate is the position that a move leads to before any dice are rolled.
"""

from hackdsl.solver.explore.graph import MAX
from hackdsl.solver.kernel.routines.arithmetic import convert_to_float
from hackdsl.solver.kernel.routines.game import (
    FINISH,
    NO_TACTICS,
    RUN,
    bind_move,
    find_rated_move,
    get_block,
    get_move,
    get_program,
    get_seat,
    get_side,
    reset_move_work,
    run_blocks,
)
from hackdsl.solver.kernel.routines.lists import find_item
from hackdsl.solver.kernel.routines.memory import FRAME_BASE, REGISTERS, Entry
from hackdsl.solver.kernel.routines.sampling import CHOICES, draw_index, draw_unit
from hackdsl.solver.kernel.routines.words import is_rational
from hackdsl.solver.learning.routines.embeddings import (
    append_feature,
    clear_embeddings,
    encode_changes,
    encode_view,
    find_embedding,
    is_cache_filled,
    open_activation,
)
from hackdsl.solver.learning.routines.features import ENCODER, Source, read_source
from hackdsl.solver.learning.routines.network import (
    Activation,
    accumulate_features,
    compute_output,
)
from hackdsl.solver.learning.routines.rewards import (
    REWARDS,
    compute_reward,
    compute_unending_reward,
    estimate_value,
)
from hackdsl.wasm.language import Struct, Words, copy_memory, from_bits, inline, routine

_GUIDE_LOGIT = 1.5
_LOWEST, _MIN_EXPONENT, _LOG2_E = -1e300, -40.0, 1.4426950408889634
_TICKS_PER_CANDIDATE, _TICKS_PER_DECISION = 20, 30


class Rule(Struct):
    """Selects by the author's tactics, or else the first move that maximises one source."""

    tactics_index: int
    source_key: int
    sign: float


class Views(Struct):
    """One program's views. The first two tables have an entry for each of `seats` in each row."""

    choices: Words  # By block index: what the seat knows.
    moves: Words  # By `Move.index`.
    states: Words  # By block index: all that is live, secrets included. It may be 0.
    seats: Entry  # It has just one item if there are no secrets.


class Policy(Struct):
    """The model that plays is `ENCODER.model`. With none, play is random."""

    seat: int  # The word of the seat that is choosing.
    views: Views
    guide_source: Source  # A flag for the move that the guide selects.
    rule: Rule  # The first side follows it wherever it selects a move. It may be 0.
    is_greedy: bool
    temperature: float
    candidates: Words  # The activation of each legal move.
    sign: float  # 1 if the first side is choosing, and -1 if the other is.


POLICY = Policy(2240)


@inline
def _exponentiate(number: float) -> float:
    """Return about e ** `number`, which must not be positive."""
    exponent = max(number * _LOG2_E, _MIN_EXPONENT) + 1023.0
    x = exponent - int(exponent)
    return from_bits(int(exponent) << 52) * (1.0 + x * (0.6958 + x * (0.2262 + x * 0.078)))


@inline
def get_candidate(position: int) -> Activation:
    return Activation(POLICY.candidates[position])


@inline
def _get_view(table: Words, index: int) -> Entry:
    seats = POLICY.views.seats
    return Entry(table[index * seats.length + max(0, find_item(seats, POLICY.seat))])


@inline
def _find_source(view: Entry, key: int) -> Source:
    for index in range(view.length):
        source = Source(view[index])
        if source.key == key:
            return source
        for position in range(source.dependents.length if source.dependents else 0):
            if Source(source.dependents[position]).key == key:
                return Source(source.dependents[position])
    return Source(0)


@routine
def _find_rule_move(rule: Rule) -> int:
    """Return the position of the move that `rule` selects, or -1."""
    if rule == 0 or POLICY.sign < 0.0:
        return -1
    if rule.tactics_index != NO_TACTICS:
        return find_rated_move(rule.tactics_index)
    best_position, highest = -1, _LOWEST
    for position in range(RUN.move_count):
        view = _get_view(POLICY.views.moves, get_move(position).index)
        source = _find_source(view, rule.source_key)
        if source:
            bind_move(get_move(position))
            word = read_source(source)
            if is_rational(word) and rule.sign * convert_to_float(word) > highest:
                best_position, highest = position, rule.sign * convert_to_float(word)
        REGISTERS.work += _TICKS_PER_CANDIDATE + view.length
    return best_position


@routine
def _compute_logits(block_index: int) -> None:
    actor, guided_position = ENCODER.model.actor, _find_rule_move(Rule(ENCODER.model.guide))
    state = encode_view(actor, _get_view(POLICY.views.choices, block_index), 0)
    accumulate_features(actor, state)
    for position in range(RUN.move_count):
        bind_move(get_move(position))
        view = _get_view(POLICY.views.moves, get_move(position).index)
        candidate, logit = encode_view(actor, view, state), 0.0
        if position == guided_position:
            offset = find_embedding(actor, POLICY.guide_source, 1)
            ENCODER.cursor = append_feature(ENCODER.cursor, offset, 1.0)
            candidate.end, logit = ENCODER.cursor, _GUIDE_LOGIT
        candidate.output = logit + compute_output(actor, candidate)
        POLICY.candidates[position] = candidate


@routine
def _evaluate_afterstates() -> None:
    """Set the output of each candidate to the value of its afterstate for the choosing side."""
    program, critic, loop_headers_left = get_program(), ENCODER.model.critic, RUN.loop_headers_left
    reference, reference_index = Activation(0), -1
    copy_memory(program.saved_frame, FRAME_BASE, program.frame_bytes)
    RUN.is_trial = True
    for position in range(RUN.move_count):
        reset_move_work()
        block_index = run_blocks(bind_move(get_move(position)))
        view = Entry(POLICY.views.states[block_index])
        if view == 0:
            candidate, value = open_activation(critic, 0), compute_unending_reward()
            if get_block(block_index).kind == FINISH:
                value = compute_reward(block_index)
        else:
            if block_index != reference_index:
                reference, reference_index = encode_view(critic, view, 0), block_index
                accumulate_features(critic, reference)
            candidate = encode_changes(critic, view, reference)
            value = REWARDS.discount * estimate_value(compute_output(critic, candidate))
        candidate.output, POLICY.candidates[position] = POLICY.sign * value, candidate
        copy_memory(FRAME_BASE, program.saved_frame, program.frame_bytes)
        RUN.loop_headers_left = loop_headers_left
        REGISTERS.work += _TICKS_PER_CANDIDATE + (program.frame_bytes >> 5)
    RUN.is_trial = False


@inline
def find_best_candidate() -> int:
    best_position = 0
    for position in range(1, RUN.move_count):
        if get_candidate(position).output > get_candidate(best_position).output:
            best_position = position
    return best_position


@routine
def _sample_candidate(best_position: int) -> int:
    """Set each candidate's softmax probability, and draw one."""
    highest, total, scale = get_candidate(best_position).output, 0.0, 1.0 / POLICY.temperature
    for position in range(RUN.move_count):
        candidate = get_candidate(position)
        candidate.probability = _exponentiate((candidate.output - highest) * scale)
        total += candidate.probability
    threshold, selected_position = draw_unit(CHOICES), best_position
    for position in range(RUN.move_count):
        candidate = get_candidate(position)
        candidate.probability /= total
        if threshold >= 0.0:
            selected_position = position
        threshold -= candidate.probability
    return selected_position


@routine
def select_learned_move(block_index: int) -> int:
    """Return the position of the policy's move. If a model chose it, `candidates` is filled."""
    POLICY.seat, POLICY.sign = get_seat(block_index), 1.0 if get_side(block_index) == MAX else -1.0
    position = _find_rule_move(POLICY.rule)
    if position >= 0:
        return position
    if ENCODER.model == 0:
        return draw_index(CHOICES, RUN.move_count)
    model = ENCODER.model
    if not ENCODER.is_training:
        ENCODER.cursor = ENCODER.arena
        network = model.actor if model.actor else model.critic
        if ENCODER.is_cache_stale or is_cache_filled(network, 3):
            clear_embeddings(network, False)
            ENCODER.is_cache_stale = False
    if model.actor:
        _compute_logits(block_index)
    else:
        _evaluate_afterstates()
    REGISTERS.work += _TICKS_PER_DECISION + _TICKS_PER_CANDIDATE * RUN.move_count
    position = find_best_candidate()
    return position if POLICY.is_greedy else _sample_candidate(position)
