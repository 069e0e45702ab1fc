"""Run a routine of `graph.routines` on a copy of an `ArrayGraph`."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import DTypeLike

from hackdsl.limits import Budget
from hackdsl.solver.graph.routines import ordering
from hackdsl.solver.graph.vectorised.array_graph import ArrayGraph
from hackdsl.solver.graph.vectorised.arrays import Array
from hackdsl.solver.kernel.heap import Heap
from hackdsl.wasm.translation import Routine


class GraphKernel:
    def __init__(self, graph: ArrayGraph, budget: Budget, routine: Routine) -> None:
        # The graph has been paid for, so its copy does not count toward the limit on memory.
        self.heap = Heap(budget, is_limited=False)
        self.run = self.heap.link_library(routine)[routine]
        self.heap.set_fields(
            ordering.GRAPH,
            node_count=len(graph),
            kinds=self.write_array(graph.kinds, np.int8),
            starts=self.write_array(graph.starts),
            counts=self.write_array(graph.counts),
            targets=self.write_array(graph.targets),
        )

    def write_array(self, array: Array, dtype: DTypeLike = np.int32) -> int:
        """Return the address of a copy of `array`."""
        return self.heap.allocate_copy(np.ascontiguousarray(array, dtype).data.cast("B"))

    def read_array(self, address: int, count: int, dtype: DTypeLike = np.int32) -> Array:
        return np.frombuffer(self.heap.store.read(address, count * np.dtype(dtype).itemsize), dtype)


@contextmanager
def open_graph_kernel(graph: ArrayGraph, budget: Budget, routine: Routine) -> Iterator[GraphKernel]:
    kernel = GraphKernel(graph, budget, routine)
    try:
        yield kernel
    finally:
        kernel.heap.store.close()
