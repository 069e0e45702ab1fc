"""A network with sparse inputs, one hidden layer and one output, and its Adam optimiser.

The hidden units form gated pairs. A pair adds `relu(a) * (v + w * b)` to the output, where `a` and
`b` are its inputs and `v` and `w` its output weights, so it can learn a product of two features.

A parameter matrix has a row for each feature, and a column for each hidden unit. Further rows hold
embeddings: weighted sums of those rows, which are cached until the weights change.
"""

from hackdsl.solver.kernel.routines.memory import REGISTERS
from hackdsl.wasm.language import (
    Float32s,
    Float32x4,
    Float32x4s,
    Struct,
    Words,
    compute_lane_roots,
    compute_square_root,
    inline,
    keep_lanes_if_greater,
    routine,
    select_lane_maxima,
)

CHUNK_BYTES = 128  # Of the 32 hidden units that are held in registers together.
_FIRST_DECAY, _SECOND_DECAY = 0.9, 0.99
# It keeps the moments of an unused row from becoming subnormal, which is slow on some processors.
_MOMENT_FLOOR, _EPSILON = 1e-20, 1e-6
_TICKS_PER_CHUNK, _TICKS_PER_ADAM_CHUNK = 3, 18


class Network(Struct):
    weights: int
    gradients: int
    first_moments: int
    second_moments: int
    row_bytes: int
    leak: float  # The slope of a hidden unit below 0.
    bias: float
    second_correction: float  # The weight of the gradients so far in `second_moments`.
    # The cache of embeddings: a hash table, and the arena that holds its entries.
    buckets: Words
    first_embedding: int
    embeddings_end: int
    embedding_count: int
    embeddings: Words  # By row, from the first that follows the parameters.
    whitener: int


class Feature(Struct):
    """One non-zero input."""

    offset: int  # Of its row, in bytes.
    value: float


class Activation(Struct):
    """The hidden layer's inputs are its array, and its features follow them up to `end`."""

    end: int
    parent: int  # An activation whose features are inputs too, or 0.
    head: int  # The offset of the row of output weights for its action or block.
    output: float
    probability: float  # Of the move that it describes.


FEATURE_BYTES, ACTIVATION_BYTES = Feature.get_offset(), Activation.get_offset()
LANES = Float32x4s(2048)
_DELTAS, DELTA_SUMS = 2560, 3072  # Each holds up to 128 hidden units.


@inline
def sum_rows(network: Network, first: int, end: int, initial: int, destination: int) -> None:
    """Write the row at `initial`, unless it is 0, plus the features' rows to `destination`."""
    for offset in range(0, network.row_bytes, CHUNK_BYTES):
        a = Float32x4(0.0)
        b, c, d, e, f, g, h = a, a, a, a, a, a, a
        if initial:
            row = Float32x4s(initial + offset)
            a, b, c, d, e, f, g, h = row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7]
        weights = network.weights + offset
        for address in range(first, end, FEATURE_BYTES):
            row = Float32x4s(weights + Feature(address).offset)
            x = Float32x4(Feature(address).value)
            a, b, c, d = a + x * row[0], b + x * row[1], c + x * row[2], d + x * row[3]
            e, f, g, h = e + x * row[4], f + x * row[5], g + x * row[6], h + x * row[7]
        row = Float32x4s(destination + offset)
        row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7] = a, b, c, d, e, f, g, h
        REGISTERS.work += _TICKS_PER_CHUNK * (4 + ((end - first) >> 4))


@routine
def accumulate_features(network: Network, activation: Activation) -> None:
    """Compute the inputs of the hidden layer."""
    inputs = activation + ACTIVATION_BYTES
    initial = activation.parent + ACTIVATION_BYTES if activation.parent else 0
    sum_rows(network, inputs + network.row_bytes, activation.end, initial, inputs)


@inline
def _rectify(inputs: Float32x4, leak: Float32x4) -> Float32x4:
    return select_lane_maxima(inputs, inputs * leak)


@routine
def compute_output(network: Network, activation: Activation) -> float:
    accumulate_features(network, activation)
    leak, total = Float32x4(network.leak), Float32x4(0.0)
    for offset in range(0, network.row_bytes, 64):
        x = Float32x4s(activation + ACTIVATION_BYTES + offset)
        w = Float32x4s(network.weights + activation.head + offset)
        pair = _rectify(x[0], leak) * (w[0] + x[1] * w[1])
        total += pair + _rectify(x[2], leak) * (w[2] + x[3] * w[3])
    LANES[0] = total
    lanes = Float32s(LANES)
    return float(network.bias + (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]))


@routine
def scatter_to_rows(network: Network, first: int, end: int, deltas: int) -> None:
    """Add the row at `deltas`, times each feature's value, to the gradient of that feature."""
    for offset in range(0, network.row_bytes, CHUNK_BYTES):
        row = Float32x4s(deltas + offset)
        a, b, c, d, e, f, g, h = row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7]
        gradients = network.gradients + offset
        for address in range(first, end, FEATURE_BYTES):
            row = Float32x4s(gradients + Feature(address).offset)
            x = Float32x4(Feature(address).value)
            row[0], row[1] = row[0] + x * a, row[1] + x * b
            row[2], row[3] = row[2] + x * c, row[3] + x * d
            row[4], row[5] = row[4] + x * e, row[5] + x * f
            row[6], row[7] = row[6] + x * g, row[7] + x * h
        REGISTERS.work += _TICKS_PER_CHUNK * (6 + ((end - first) >> 4))


@inline
def scatter_deltas(network: Network, activation: Activation, deltas: int) -> None:
    """Add to the gradients of the activation's own features, given those of the hidden inputs."""
    first = activation + ACTIVATION_BYTES + network.row_bytes
    scatter_to_rows(network, first, activation.end, deltas)


@inline
def clear_row(network: Network, address: int) -> None:
    for offset in range(0, network.row_bytes, 64):
        row = Float32x4s(address + offset)
        row[0], row[1], row[2], row[3] = 0.0, 0.0, 0.0, 0.0


@routine
def backpropagate_output(network: Network, activation: Activation, gradient: float) -> None:
    """Accumulate the gradients for `gradient` at the output. Its parent's go to `DELTA_SUMS`."""
    low = Float32x4(gradient * network.leak)
    rise = Float32x4(gradient) - low
    weights, gradients = network.weights + activation.head, network.gradients + activation.head
    for offset in range(0, network.row_bytes, 32):
        x, w = Float32x4s(activation + ACTIVATION_BYTES + offset), Float32x4s(weights + offset)
        slope = keep_lanes_if_greater(rise, x[0], 0.0) + low
        gate = slope * x[0]
        first, second = slope * (w[0] + x[1] * w[1]), gate * w[1]
        row = Float32x4s(gradients + offset)
        row[0], row[1] = row[0] + gate, row[1] + gate * x[1]
        row = Float32x4s(_DELTAS + offset)
        row[0], row[1] = first, second
        row = Float32x4s(DELTA_SUMS + offset)
        row[0], row[1] = row[0] + first, row[1] + second
    scatter_deltas(network, activation, _DELTAS)


@routine
def compute_adam_changes(network: Network, row_count: int, rate: float) -> None:
    """Replace the accumulated gradients by the changes to the weights."""
    network.second_correction += (1.0 - _SECOND_DECAY) * (1.0 - network.second_correction)
    step = Float32x4(rate * compute_square_root(network.second_correction))
    gradients = network.gradients
    first_moments, second_moments = network.first_moments, network.second_moments
    for offset in range(0, row_count * network.row_bytes, 16):
        gradient = Float32x4s(gradients + offset)[0]
        first = Float32x4s(first_moments + offset)[0] * _FIRST_DECAY + _MOMENT_FLOOR
        second = Float32x4s(second_moments + offset)[0] * _SECOND_DECAY + _MOMENT_FLOOR
        first += gradient * (1.0 - _FIRST_DECAY)
        second += gradient * gradient * (1.0 - _SECOND_DECAY)
        change = step * first / (compute_lane_roots(second) + _EPSILON)
        Float32x4s(first_moments + offset)[0] = first
        Float32x4s(second_moments + offset)[0] = second
        Float32x4s(gradients + offset)[0] = change
    REGISTERS.work += _TICKS_PER_ADAM_CHUNK * row_count * network.row_bytes // CHUNK_BYTES


@routine
def apply_changes(network: Network, row_count: int, decay: float) -> None:
    """Add the result of `compute_adam_changes` to the decayed weights, and clear it."""
    retention, weights, gradients = Float32x4(1.0 - decay), network.weights, network.gradients
    for offset in range(0, row_count * network.row_bytes, 16):
        weight, change = Float32x4s(weights + offset), Float32x4s(gradients + offset)
        weight[0], change[0] = weight[0] * retention + change[0], 0.0
