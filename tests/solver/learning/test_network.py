"""The network's routines, against a plain implementation and finite differences."""

import struct
from random import Random

import numpy as np
import pytest

from hackdsl.limits import Budget
from hackdsl.solver.kernel.heap import Heap
from hackdsl.solver.learning.routines import network, whitening
from hackdsl.solver.learning.routines.features import ENCODER, MAX_WHITENED_ROWS, Model
from hackdsl.solver.learning.routines.network import Activation, Network
from hackdsl.wasm.linking import Linker

ROW_COUNT, HIDDEN_COUNT, LEAK, HEAD = 5, 64, 0.1, 4
ROW_BYTES = 4 * HIDDEN_COUNT
FEATURES = {1: 0.5, 2: -2.0, 3: 1.0}


def compute_expected_output(weights):
    rows = [weights[row * HIDDEN_COUNT :][:HIDDEN_COUNT] for row in range(ROW_COUNT)]
    inputs = [
        sum(value * rows[row][unit] for row, value in FEATURES.items())
        for unit in range(HIDDEN_COUNT)
    ]
    # Each gate is paired with the unit that is four after it.
    return sum(
        max(inputs[gate], LEAK * inputs[gate])
        * (rows[HEAD][gate] + rows[HEAD][gate + 4] * inputs[gate + 4])
        for gate in range(HIDDEN_COUNT)
        if gate % 8 < 4
    )


def test_the_output_and_its_gradients():
    heap, rng, size = Heap(Budget()), Random(0), ROW_COUNT * HIDDEN_COUNT
    weights = [rng.uniform(-1, 1) for _ in range(size)]
    addresses = {name: heap.allocate_bytes(4 * size) for name in ("weights", "gradients")}
    heap.store.write(addresses["weights"], struct.pack(f"<{size}f", *weights))
    parameters = heap.allocate_struct(Network, row_bytes=ROW_BYTES, leak=LEAK, **addresses)
    content = Activation.list_fields({"head": HEAD * ROW_BYTES}) + [0] * (HIDDEN_COUNT // 2)
    content += [word for row, value in FEATURES.items() for word in (row * ROW_BYTES, value)]
    activation = Activation(heap.allocate_words(content))
    heap.set_fields(activation, end=activation + 8 * len(content))
    exports = heap.link_module(Linker({}), [network.compute_output, network.backpropagate_output])

    expected = compute_expected_output(weights)
    assert exports[network.compute_output](parameters, activation) == pytest.approx(expected, 1e-4)
    exports[network.backpropagate_output](parameters, activation, 1.0)
    gradients = struct.unpack(f"<{size}f", heap.store.read(addresses["gradients"], 4 * size))
    for index, gradient in enumerate(gradients):
        shifted = [*weights[:index], weights[index] + 1e-7, *weights[index + 1 :]]
        slope = (compute_expected_output(shifted) - expected) / 1e-7
        assert gradient == pytest.approx(slope, abs=1e-4)


def test_the_two_whitening_steps_apply_the_inverse_covariance():
    heap, rng, rows = Heap(Budget()), np.random.default_rng(0), [3, 1, 4]
    samples = rng.normal(size=(20, 3)) + 2
    covariance, factor = samples.T @ samples / 20, np.zeros((3, MAX_WHITENED_ROWS))
    factor[:, :3] = np.linalg.cholesky(covariance)
    gradients = rng.normal(size=(ROW_COUNT, HIDDEN_COUNT)).astype("<f4")
    whitener = heap.allocate_struct(
        whitening.Whitener,
        factor=heap.allocate_words(factor.ravel().tolist()),
        factor_size=len(rows),
        scratch=heap.allocate_bytes(whitening.SCRATCH_BYTES),
    )
    addresses = {name: heap.allocate_bytes(gradients.nbytes) for name in ("weights", "gradients")}
    heap.store.write(addresses["gradients"], gradients.tobytes())
    parameters = heap.allocate_struct(Network, row_bytes=ROW_BYTES, whitener=whitener, **addresses)
    offsets = heap.allocate_words([row * ROW_BYTES for row in rows])
    heap.set_fields(ENCODER, model=heap.allocate_struct(Model, whitened_offsets=offsets))
    exports = heap.link_module(Linker({}), [whitening.divide_by_factor])

    for is_transposed in (0, 1):
        exports[whitening.divide_by_factor](parameters, is_transposed)
    actual = np.frombuffer(heap.store.read(addresses["gradients"], gradients.nbytes), "<f4")
    gradients[rows] = np.linalg.solve(covariance, gradients[rows])
    assert actual == pytest.approx(gradients.ravel(), abs=1e-4)
