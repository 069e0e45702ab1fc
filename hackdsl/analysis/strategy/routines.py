"""Kernel routines that interpret a rule list over compiled features, and sample action values."""

from hackdsl.solver.explore.graph import MAX
from hackdsl.solver.kernel.routines.arithmetic import convert_to_float
from hackdsl.solver.kernel.routines.game import (
    CHOICE,
    RUN,
    bind_move,
    get_block,
    get_move,
    get_program,
    get_side,
    list_legal_moves,
    rate_move,
    write_terminal,
)
from hackdsl.solver.kernel.routines.memory import FRAME_BASE, REGISTERS, poll_host
from hackdsl.solver.kernel.routines.playouts import (
    PLAYOUTS,
    UNENDING,
    advance_to_decision,
    play_move,
    start_game,
)
from hackdsl.solver.kernel.routines.sampling import (
    CHOICES,
    DICE,
    draw_bits,
    draw_index,
    draw_unit,
)
from hackdsl.solver.kernel.routines.words import is_rational
from hackdsl.wasm.language import Floats, Struct, Words, copy_memory, inline, routine

UNDEFINED = -1e300  # The value of a feature that is not a small number.
ROW_HEADER_LENGTH = 3  # A row has the move's position, action and value, and then its features.
MAX_SAMPLED_MOVES = 256


class PackedRule(Struct):
    action_index: int  # -1 ends a list.
    key_index: int
    key_sign: float
    # Two conditions. An index of -1 always passes.
    first_index: int
    first_low: float
    first_high: float
    second_index: int
    second_low: float
    second_high: float


class Interpreter(Struct):
    rules: PackedRule
    exploration: float
    action_indexes: Words  # By `Move.index`; -1 if no rule can play it.
    feature_count: int
    is_disabled: Words  # By feature id, which is `action_index * feature_count + feature_index`.
    active_feature: int  # The id of the feature that is being computed, or -1.
    outcome_payoffs: Floats  # 0 if the payoff is the score.
    unending_payoff: float
    payoffs: Floats  # By game index.
    sampling_probability: float
    rollout_count: int
    saved_frame: int
    next_row: int
    row_limit: int


INTERPRETER = Interpreter(1024)
RULE_BYTES = PackedRule.get_offset()


@inline
def _get_action_index(position: int) -> int:
    return int(INTERPRETER.action_indexes[get_move(position).index])


@routine
def _compute_feature(position: int, feature_index: int) -> float:
    """Return a feature of the legal move at `position`, which must be bound."""
    feature_id = _get_action_index(position) * INTERPRETER.feature_count + feature_index
    if INTERPRETER.is_disabled[feature_id] != 0:
        return UNDEFINED
    INTERPRETER.active_feature = feature_id
    word = rate_move(get_move(position), feature_index)
    INTERPRETER.active_feature = -1
    return convert_to_float(word) if is_rational(word) else UNDEFINED


@routine
def _is_within(position: int, feature_index: int, low: float, high: float) -> bool:
    if feature_index < 0:
        return True
    value = _compute_feature(position, feature_index)
    return value >= low and value <= high


@routine
def _apply_rule(rule: PackedRule) -> int:
    """Return the position of the move that `rule` plays, or -1."""
    best_position, highest = -1, 0.0
    for position in range(RUN.move_count):
        if _get_action_index(position) != rule.action_index:
            continue
        bind_move(get_move(position))
        if not _is_within(position, rule.first_index, rule.first_low, rule.first_high):
            continue
        if not _is_within(position, rule.second_index, rule.second_low, rule.second_high):
            continue
        if rule.key_index < 0:
            return position
        key = rule.key_sign * _compute_feature(position, rule.key_index)
        if best_position < 0 or key > highest:
            best_position, highest = position, key
    return best_position


@routine
def _select_move(block_index: int) -> int:
    """Follow the rules. An opponent, and a choice that no rule covers, moves at random."""
    if get_side(block_index) == MAX and draw_unit(CHOICES) >= INTERPRETER.exploration:
        rule = INTERPRETER.rules
        while rule.action_index >= 0:
            REGISTERS.work += RUN.move_count
            position = _apply_rule(rule)
            if position >= 0:
                return position
            rule = PackedRule(rule + RULE_BYTES)
    return draw_index(CHOICES, RUN.move_count)


@inline
def _is_choice(block_index: int) -> bool:
    return block_index != UNENDING and get_block(block_index).kind == CHOICE


@routine
def _finish_game(block_index: int) -> float:
    """Play on from a stop at `block_index`, and return the payoff."""
    block_index = advance_to_decision(block_index)
    while _is_choice(block_index):
        block_index = advance_to_decision(play_move(_select_move(block_index)))
    if block_index == UNENDING:
        return INTERPRETER.unending_payoff
    if INTERPRETER.outcome_payoffs != 0:
        return float(INTERPRETER.outcome_payoffs[get_block(block_index).outcome_index])
    key = REGISTERS.stack_top
    REGISTERS.stack_top = Words(key + 24)
    write_terminal(block_index, key)
    REGISTERS.stack_top = key
    return convert_to_float(key[2]) if is_rational(key[2]) else INTERPRETER.unending_payoff


@inline
def _should_yield(work_limit: int) -> bool:
    poll_host()
    return REGISTERS.heap_top > PLAYOUTS.heap_threshold or REGISTERS.work > work_limit


@routine
def score_games(first_index: int, end_index: int, work_limit: int) -> int:
    """Write the payoff of each game, and return the index of the first that was not played."""
    for game_index in range(first_index, end_index):
        INTERPRETER.payoffs[game_index] = _finish_game(start_game(game_index))
        if _should_yield(work_limit):
            return game_index + 1
    return end_index


@routine
def _record_decision(block_index: int) -> None:
    """Write a row for each legal move. The moves' rollouts share their dice."""
    frame_bytes, steps_left = get_program().frame_bytes, RUN.loop_headers_left
    dice_state, choice_state = DICE.state, CHOICES.state
    row = Floats(INTERPRETER.next_row)
    copy_memory(INTERPRETER.saved_frame, FRAME_BASE, frame_bytes)
    move_count = RUN.move_count
    for position in range(move_count):
        row[0], row[1], row[2] = float(position), float(_get_action_index(position)), 0.0
        bind_move(get_move(position))
        for feature_index in range(INTERPRETER.feature_count):
            REGISTERS.move_work = 0
            row[ROW_HEADER_LENGTH + feature_index] = _compute_feature(position, feature_index)
        for rollout_index in range(INTERPRETER.rollout_count):
            DICE.state, CHOICES.state = dice_state + rollout_index, choice_state + rollout_index
            DICE.state, CHOICES.state = draw_bits(DICE), draw_bits(CHOICES)
            row[2] = row[2] + _finish_game(play_move(position))
            copy_memory(FRAME_BASE, INTERPRETER.saved_frame, frame_bytes)
            RUN.loop_headers_left = steps_left
            list_legal_moves(block_index)
        row = Floats(row + 8 * (ROW_HEADER_LENGTH + INTERPRETER.feature_count))
    DICE.state, CHOICES.state, INTERPRETER.next_row = dice_state, choice_state, row


@routine
def sample_decisions(first_index: int, end_index: int, work_limit: int) -> int:
    """Like `score_games`, but record some decisions, until the rows reach `row_limit`."""
    for game_index in range(first_index, end_index):
        block_index = advance_to_decision(start_game(game_index))
        while _is_choice(block_index):
            if (
                draw_unit(CHOICES) < INTERPRETER.sampling_probability
                and get_side(block_index) == MAX
                and _get_action_index(0) >= 0
                and RUN.move_count <= MAX_SAMPLED_MOVES
                and INTERPRETER.next_row < INTERPRETER.row_limit
                and REGISTERS.work <= work_limit
            ):
                _record_decision(block_index)
            block_index = advance_to_decision(play_move(_select_move(block_index)))
        if _should_yield(work_limit) or INTERPRETER.next_row >= INTERPRETER.row_limit:
            return game_index + 1
    return end_index
