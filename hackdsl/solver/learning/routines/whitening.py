"""Precondition a network's updates, so that it learns as if its inputs were uncorrelated.

A value often depends on a small difference between large inputs, such as a distance and the time
so far. Adam scales each row alone, and would find that difference only slowly. Only flags and
linear features are whitened, up to `MAX_WHITENED_ROWS` of them.
"""

from hackdsl.solver.kernel.routines.memory import REGISTERS
from hackdsl.solver.learning.routines.embeddings import (
    EMBEDDING_BYTES,
    append_feature,
    get_embedding,
)
from hackdsl.solver.learning.routines.features import ENCODER, MAX_WHITENED_ROWS, get_moments
from hackdsl.solver.learning.routines.network import (
    ACTIVATION_BYTES,
    FEATURE_BYTES,
    Activation,
    Feature,
    Network,
    sum_rows,
)
from hackdsl.wasm.language import (
    WORD_BYTES,
    Floats,
    Struct,
    compute_square_root,
    fill_memory,
    inline,
    routine,
)

_RELATIVE_DAMPING, _DAMPING = 0.001, 0.005
_RETENTION, _SAMPLES_PER_FACTORISATION = 0.7, 64
_ROW_BYTES = WORD_BYTES * MAX_WHITENED_ROWS
MATRIX_BYTES, SCRATCH_BYTES = _ROW_BYTES * MAX_WHITENED_ROWS, FEATURE_BYTES * MAX_WHITENED_ROWS
_TICKS_PER_SAMPLED_FEATURE = 12


class Whitener(Struct):
    """Both matrices are lower triangular, with a row for each of `Model.whitened_offsets`."""

    products: int  # The decayed sum of the outer products of the sampled inputs.
    total_weight: float  # Of those samples.
    sample_count: int
    factor: int  # The Cholesky factor of their mean.
    factor_size: int
    scratch: int


@inline
def _get_row(matrix: int, index: int) -> Floats:
    return Floats(matrix + index * _ROW_BYTES)


@inline
def _factorise_products(whitener: Whitener, size: int) -> None:
    for i in range(size):
        products, row = _get_row(whitener.products, i), _get_row(whitener.factor, i)
        for j in range(i + 1):
            total, other = products[j] / whitener.total_weight, _get_row(whitener.factor, j)
            if i == j:
                total += _RELATIVE_DAMPING * total + _DAMPING
            for k in range(j):
                total -= row[k] * other[k]
            row[j] = compute_square_root(total) if i == j else total / other[j]
            products[j] *= _RETENTION
    whitener.total_weight *= _RETENTION
    whitener.factor_size = size
    REGISTERS.work += size * size * (size + 12) >> 2


@routine
def sample_inputs(network: Network, activation: Activation) -> None:
    """Add the whitened inputs of `activation` to the statistics. Its embeddings must be cached."""
    whitener, size = Whitener(network.whitener), ENCODER.model.whitened_count
    inputs = Floats(whitener.scratch)
    fill_memory(inputs, 0, WORD_BYTES * size)
    while activation != 0:
        first = activation + ACTIVATION_BYTES + network.row_bytes
        for outer in range(first, activation.end, FEATURE_BYTES):
            embedding = get_embedding(network, Feature(outer).offset)
            end = embedding.end if embedding else 0
            for inner in range(embedding + EMBEDDING_BYTES, end, FEATURE_BYTES):
                number = get_moments(Feature(inner).offset // network.row_bytes).whitened_number
                if number:
                    inputs[number - 1] += Feature(outer).value * Feature(inner).value
            REGISTERS.work += _TICKS_PER_SAMPLED_FEATURE
        activation = Activation(activation.parent)
    for i in range(size):
        if inputs[i] != 0.0:
            products = _get_row(whitener.products, i)
            for j in range(i + 1):
                products[j] += inputs[i] * inputs[j]
            REGISTERS.work += i
    whitener.total_weight += 1.0
    whitener.sample_count += 1
    if whitener.sample_count % _SAMPLES_PER_FACTORISATION == 0:
        _factorise_products(whitener, size)


@routine
def divide_by_factor(network: Network, is_transposed: bool) -> None:
    """Multiply the whitened rows of the gradients by the inverse of the factor or its transpose."""
    whitener, offsets = Whitener(network.whitener), ENCODER.model.whitened_offsets
    size, shift = whitener.factor_size, network.gradients - network.weights
    for step in range(size):
        i = size - 1 - step if is_transposed else step
        scale = 1.0 / _get_row(whitener.factor, i)[i]
        end = append_feature(whitener.scratch, shift + offsets[i], scale)
        for j in range(i + 1 if is_transposed else 0, size if is_transposed else i):
            entry = _get_row(whitener.factor, max(i, j))[min(i, j)]
            end = append_feature(end, shift + offsets[j], -scale * entry)
        sum_rows(network, whitener.scratch, end, 0, network.gradients + offsets[i])
