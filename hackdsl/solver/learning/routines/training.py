"""Play games, total their payoffs, and train the model on their λ-returns."""

from hackdsl.solver.kernel.routines.game import CHOICE, RUN, get_block
from hackdsl.solver.kernel.routines.memory import REGISTERS, Entry, poll_host
from hackdsl.solver.kernel.routines.playouts import (
    PLAYOUTS,
    UNENDING,
    advance_to_decision,
    play_move,
    start_game,
)
from hackdsl.solver.learning.routines.embeddings import (
    clear_embeddings,
    encode_view,
    is_cache_filled,
)
from hackdsl.solver.learning.routines.features import ENCODER, update_moments
from hackdsl.solver.learning.routines.network import (
    DELTA_SUMS,
    Activation,
    Network,
    apply_changes,
    backpropagate_output,
    clear_row,
    compute_adam_changes,
    compute_output,
    scatter_deltas,
)
from hackdsl.solver.learning.routines.policy import (
    POLICY,
    find_best_candidate,
    get_candidate,
    select_learned_move,
)
from hackdsl.solver.learning.routines.rewards import (
    REWARDS,
    compute_payoff,
    compute_reward,
    compute_unending_reward,
    estimate_value,
)
from hackdsl.solver.learning.routines.whitening import divide_by_factor, sample_inputs
from hackdsl.wasm.language import Struct, compute_square_root, inline, routine

SEGMENT_BYTES = 2**21  # A longer trajectory is cut, and bootstrapped from the critic.
_MIN_GRADIENT, _MAX_STANDARD_ERROR, _MIN_VARIANCE = 1e-3, 5.0, 1e-10
_TICKS_PER_STEP = 40
_STEPS_PER_SAMPLE = 13  # Of the inputs, for whitening.
_VARIANCE_RATE, _BIAS_RATE, _MOMENTS_RATE = 0.05, 0.2, 0.2


class Step(Struct):
    """A decision in the current trajectory."""

    previous: int
    evaluated: Activation  # The critic's input: the state, or the afterstate that was chosen.
    value: float  # The critic's estimate for `evaluated`.
    bootstrap: float  # The estimate of the state's value under the policy that is being learned.
    selected: Activation
    candidates_end: int
    sign: float


class Trainer(Struct):
    actor_rate: float
    critic_rate: float
    weight_decay: float
    entropy_weight: float
    barrier_weight: float  # Of the mean log-probability. It keeps a rare move from dying out.
    trace_decay: float
    batch_size: int
    last_step: Step
    error_variance: float
    # Since the last update.
    step_count: int
    error_total: float
    error_square_total: float


class Totals(Struct):
    game_count: int
    unending_count: int
    decision_count: int
    step_count: int  # In the games that ended.
    payoff: float
    square_payoff: float


TRAINER, TOTALS = Trainer(3584), Totals(3840)
_STEP_BYTES = Step.get_offset()


@inline
def _compute_policy_gradient(step: Step, advantage: float) -> None:
    actor, state = ENCODER.model.actor, Activation(step.selected.parent)
    mean_logit, count, candidate = 0.0, 0, Activation(state.end)
    while candidate < step.candidates_end:
        mean_logit += candidate.probability * candidate.output
        count, candidate = count + 1, Activation(candidate.end)
    clear_row(actor, DELTA_SUMS)
    total, candidate = 0.0, Activation(state.end)
    while candidate < step.candidates_end:
        entropy_loss = TRAINER.entropy_weight * (candidate.output - mean_logit)
        gradient = -candidate.probability * (advantage + entropy_loss)
        gradient += TRAINER.barrier_weight * (1.0 / count - candidate.probability)
        if abs(gradient) > _MIN_GRADIENT and candidate != step.selected:
            backpropagate_output(actor, candidate, gradient)
            total += gradient
        candidate = Activation(candidate.end)
    # The gradients must sum to 0 despite those that were skipped, or all the logits drift.
    backpropagate_output(actor, step.selected, -total)
    scatter_deltas(actor, state, DELTA_SUMS)


@routine
def _clear_caches(keeps_gradients: bool) -> None:
    clear_embeddings(ENCODER.model.critic, keeps_gradients)
    if ENCODER.model.actor:
        clear_embeddings(ENCODER.model.actor, keeps_gradients)


@inline
def _is_any_cache_filled(shift: int) -> bool:
    model = ENCODER.model
    return is_cache_filled(model.critic, shift) or (
        model.actor != 0 and is_cache_filled(model.actor, shift)
    )


@routine
def _update_network(network: Network, rate: float) -> None:
    divide_by_factor(network, False)
    compute_adam_changes(network, ENCODER.model.row_count, rate)
    divide_by_factor(network, True)
    apply_changes(network, ENCODER.model.row_count, rate * TRAINER.weight_decay)


@inline
def _update_model() -> None:
    model, count = ENCODER.model, TRAINER.step_count
    _clear_caches(True)
    _update_network(model.critic, TRAINER.critic_rate)
    if model.actor:
        _update_network(model.actor, TRAINER.actor_rate)
    model.critic.bias += _BIAS_RATE * TRAINER.error_total / count
    update_moments(1.0 - _MOMENTS_RATE * TRAINER.critic_rate)
    rate = _VARIANCE_RATE if TRAINER.error_variance > 0.0 else 1.0
    variance = TRAINER.error_square_total / count + _MIN_VARIANCE
    TRAINER.error_variance += rate * (variance - TRAINER.error_variance)
    TRAINER.step_count, TRAINER.error_total, TRAINER.error_square_total = 0, 0.0, 0.0


@routine
def _learn_trajectory(step: Step, final_value: float) -> None:
    """Accumulate the gradients of `step` and its predecessors, and free the trajectory."""
    critic, following_value, error = ENCODER.model.critic, final_value, 0.0
    scale = 1.0 / compute_square_root(TRAINER.error_variance + _MIN_VARIANCE)
    while step != 0:
        error = following_value - step.value + TRAINER.trace_decay * error
        if step.evaluated:
            clear_row(critic, DELTA_SUMS)
            backpropagate_output(critic, step.evaluated, error)
            if step.evaluated.parent:
                scatter_deltas(critic, Activation(step.evaluated.parent), DELTA_SUMS)
        if ENCODER.model.actor and TRAINER.error_variance > 0.0:
            advantage = max(-_MAX_STANDARD_ERROR, min(error * scale, _MAX_STANDARD_ERROR))
            _compute_policy_gradient(step, step.sign * advantage)
        if TRAINER.step_count % _STEPS_PER_SAMPLE == 0:
            if step.evaluated:
                sample_inputs(critic, step.evaluated)
            if ENCODER.model.actor:
                sample_inputs(ENCODER.model.actor, step.selected)
        TRAINER.step_count += 1
        REGISTERS.work += _TICKS_PER_STEP
        TRAINER.error_total += error
        TRAINER.error_square_total += error * error
        following_value, step = step.bootstrap, Step(step.previous)
    TRAINER.last_step, ENCODER.cursor = Step(0), ENCODER.arena
    if TRAINER.step_count >= max(TRAINER.batch_size, ENCODER.model.row_count >> 1):
        _update_model()
    elif _is_any_cache_filled(2):
        _clear_caches(True)


@routine
def _record_step(block_index: int, position: int) -> None:
    step, selected, critic = Step(ENCODER.cursor), get_candidate(position), ENCODER.model.critic
    step.previous, step.selected, step.candidates_end = TRAINER.last_step, selected, step
    step.sign, TRAINER.last_step, ENCODER.cursor = POLICY.sign, step, step + _STEP_BYTES
    if ENCODER.model.actor:
        step.evaluated = encode_view(critic, Entry(POLICY.views.states[block_index]), 0)
        step.value = estimate_value(compute_output(critic, step.evaluated))
        step.bootstrap = REWARDS.discount * step.value
    else:
        # An afterstate at the end of the game has no parent, and its value is exact.
        step.evaluated = selected if selected.parent else Activation(0)
        step.value = POLICY.sign * selected.output / (REWARDS.discount if selected.parent else 1.0)
        step.bootstrap = POLICY.sign * get_candidate(find_best_candidate()).output
    if ENCODER.cursor > ENCODER.arena + SEGMENT_BYTES or _is_any_cache_filled(1):
        _learn_trajectory(Step(step.previous), step.bootstrap)


@routine
def total_games(first_index: int, end_index: int, work_limit: int) -> int:
    """Play as `playouts.play_games` does, but add to `TOTALS`. Learn if `ENCODER.is_training`."""
    if ENCODER.is_training:
        _clear_caches(False)
    for game_index in range(first_index, end_index):
        TRAINER.last_step, ENCODER.cursor = Step(0), ENCODER.arena
        block_index = advance_to_decision(start_game(game_index))
        while block_index != UNENDING and get_block(block_index).kind == CHOICE:
            position = select_learned_move(block_index)
            if ENCODER.is_training:
                _record_step(block_index, position)
            TOTALS.decision_count += 1
            block_index = advance_to_decision(play_move(position))
        TOTALS.game_count += 1
        if block_index == UNENDING:
            TOTALS.unending_count += 1
        else:
            payoff = compute_payoff(block_index)
            TOTALS.step_count += PLAYOUTS.max_steps - RUN.loop_headers_left
            TOTALS.payoff += payoff
            TOTALS.square_payoff += payoff * payoff
        if TRAINER.last_step:
            is_unending = block_index == UNENDING
            reward = compute_unending_reward() if is_unending else compute_reward(block_index)
            _learn_trajectory(TRAINER.last_step, reward)
        poll_host()
        if REGISTERS.heap_top > PLAYOUTS.heap_threshold or REGISTERS.work > work_limit:
            end_index = game_index + 1
            break
    if ENCODER.is_training:
        _clear_caches(True)
    return end_index
