"""A machine that replaces each roll that has many results by a fixed sample of them."""

from collections import Counter
from contextlib import suppress
from random import Random

from hackdsl.diagnostics import LimitError
from hackdsl.dice.distribution import Distribution
from hackdsl.ir.passes.taint import is_statement_visible
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.host import Frame
from hackdsl.runtime.sampling import SamplingHost
from hackdsl.solver.explore.chance_events import memoize_distribution
from hackdsl.solver.explore.enumerating_machine import EnumeratingMachine
from hackdsl.solver.explore.list_events import DistributionFunction
from hackdsl.values import Value

_SAMPLE_COUNT = 8
_MAX_EXACT_RESULTS, _MAX_EXACT_WORK = 40, 5_000


class SampledRollMachine(EnumeratingMachine):
    def _compile_roll(self, block_index: int) -> DistributionFunction:
        get_exact_distribution = super()._compile_roll(block_index)
        statement, spec = self.get_chance_statement(block_index), self.observation_spec
        reads = self.distribution_compiler.get_dependencies(statement.term)
        # A sample of a roll that is hidden, or that depends on a secret, would reveal too much.
        if spec and (reads & spec.tainted or not is_statement_visible(spec.seat, statement)):
            return get_exact_distribution
        roll = Compiler().compile_term(statement.term)

        def get_distribution(frame: Frame) -> Distribution[Value]:
            with suppress(LimitError), self.budget.cap_work(_MAX_EXACT_WORK):
                distribution = get_exact_distribution(frame)
                if len(distribution.weights) <= _MAX_EXACT_RESULTS:
                    return distribution
            # The seed is fixed, so that all the states of a belief get the same sample.
            sampling_frame = [SamplingHost(Random(block_index).random), *frame[1:]]
            results = Counter(roll(sampling_frame) for _ in range(_SAMPLE_COUNT))
            distribution = Distribution(dict(results), _SAMPLE_COUNT)
            if spec is None:
                return distribution
            return distribution.map(lambda result: (result, (("result", block_index, result),)))

        self._roll_functions[block_index] = memoize_distribution(reads, get_distribution)
        return self._roll_functions[block_index]
