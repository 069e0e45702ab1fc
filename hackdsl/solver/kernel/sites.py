"""Register the requests by which a kernel has the closures evaluate a term."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from random import Random

from hackdsl.diagnostics import LimitError, Span
from hackdsl.dice.distribution import Distribution
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS, convert_evaluation_error
from hackdsl.ir.passes.roll_usage import RollUsage
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Load, Term
from hackdsl.ir.types import Type
from hackdsl.limits import Budget
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.host import Frame, Host, NoDiceHost
from hackdsl.runtime.sampling import SamplingHost
from hackdsl.runtime.tabulation import create_frame, tabulate_code
from hackdsl.solver.explore.chance_events import DistributionCompiler
from hackdsl.solver.explore.enumerator import Enumerator
from hackdsl.solver.kernel.heap import Heap
from hackdsl.solver.kernel.routines.memory import REGISTERS
from hackdsl.solver.kernel.routines.sampling import Event
from hackdsl.solver.results import UnsupportedProblemError
from hackdsl.values import Value

# A sampling program rolls on the host instead, if a distribution is larger or costlier than this.
_MAX_SAMPLED_VALUES, _MAX_SAMPLED_WORK = 20_000, 200_000
_UNITS_PER_VALUE = 2


class HostSites:
    def __init__(self, heap: Heap, slot_count: int) -> None:
        self.distributions: list[Distribution[Value]] = []  # By `Event.index`, when enumerating.
        self._heap = heap
        self._slot_count = slot_count
        self.compiler = Compiler()
        self._random = Random()
        self._sampling_host = SamplingHost(self._random.random)

    def make_placeholder(self, position: int, value_type: Type, span: Span) -> Load:
        """Return a load of a slot that stands for the arg at `position` of a request."""
        return Load(Slot(self._slot_count + 1 + position, "", "local", value_type, span), span)

    def evaluate_constant(self, term: Term, values: Mapping[Slot, Value]) -> Value:
        return self.compiler.compile_term(term)(
            create_frame(NoDiceHost(), self._slot_count, values)
        )

    def tabulate_term(
        self, term: Term, slot: Slot, constants: Mapping[Slot, Value]
    ) -> dict[Value, Value]:
        if not 0 < slot.index <= self._slot_count:
            return {}
        return tabulate_code(self.compiler.compile_term(term), slot, self._slot_count, constants)

    def register_term(
        self, term: Term, slots: Sequence[Slot], constants: Mapping[Slot, Value] = {}
    ) -> int:
        """Return a request that evaluates `term`, given the words of `slots`."""
        compile_term = cache(lambda: self.compiler.compile_term(term))

        def evaluate(args: Sequence[int]) -> int:
            frame = self._decode_frame(NoDiceHost(), slots, args, constants)
            with self._locate_errors():
                value = compile_term()(frame)
            self._heap.budget.charge_work(frame[0].work)
            return self._heap.encode_value(value)

        return self._heap.register_request(evaluate)

    def register_function(self, function: Callable[..., Value], *types: Type) -> int:
        def evaluate(args: Sequence[int]) -> int:
            with self._locate_errors():
                return self._heap.encode_value(function(*map(self._heap.decode_word, args, types)))

        return self._heap.register_request(evaluate)

    def register_event(
        self, term: Term, slots: Sequence[Slot], usages: dict[Term, RollUsage], is_sampled: bool
    ) -> int:
        """Return a request that gives the `Event` of `term`, given the words of `slots`."""
        heap = self._heap
        enumerator = Enumerator(Budget(_MAX_SAMPLED_WORK) if is_sampled else heap.budget)
        compile_distribution = cache(
            lambda: DistributionCompiler(enumerator, usages).compile_distribution(term)
        )
        roll_request = self._register_roll(term, slots) if is_sampled else 0

        def build_event(args: Sequence[int]) -> int:
            with self._locate_errors():
                distribution = compile_distribution()(self._decode_frame(enumerator, slots, args))
            if not distribution.weights:
                raise UnsupportedProblemError
            if is_sampled and len(distribution.weights) > _MAX_SAMPLED_VALUES:
                return heap.allocate_struct(Event, index=roll_request)
            self.distributions += [] if is_sampled else [distribution]
            return self._write_event(distribution, len(self.distributions) - 1)

        def build_sampled_event(args: Sequence[int]) -> int:
            enumerator.budget.reset()
            try:
                return build_event(args)
            except LimitError:
                return heap.allocate_struct(Event, index=roll_request)
            finally:
                heap.budget.charge_work(enumerator.budget.used)

        return heap.register_request(build_sampled_event if is_sampled else build_event)

    def register_sampler(self, term: Term, slots: Sequence[Slot]) -> int:
        """Return a request that gives an `Event` which the host rolls each time."""
        roll_request = self._register_roll(term, slots)
        return self._heap.register_request(
            lambda _: self._heap.allocate_struct(Event, index=roll_request)
        )

    def _register_roll(self, term: Term, slots: Sequence[Slot]) -> int:
        compile_term = cache(lambda: self.compiler.compile_term(term))

        def roll_term(args: Sequence[int]) -> int:
            self._random.seed(args[0])
            self._sampling_host.work = 0
            with self._locate_errors():
                value = compile_term()(self._decode_frame(self._sampling_host, slots, args[1:]))
            self._heap.budget.charge_work(self._sampling_host.work)
            return self._heap.encode_value(value)

        return self._heap.register_request(roll_term)

    def _write_event(self, distribution: Distribution[Value], index: int) -> int:
        heap, weights, total = self._heap, distribution.weights, int(distribution.total)
        heap.budget.charge_work(_UNITS_PER_VALUE * len(weights))
        probabilities = [int(weight) / total for weight in weights.values()]
        cumulative, running_weight = [], 0
        for weight in weights.values():
            running_weight += int(weight)
            cumulative.append(running_weight / total)
        arrays = heap.allocate_words([*probabilities, *cumulative])
        truncated_weight = total - running_weight
        header = Event.list_fields(
            {
                "index": index,
                "count": len(weights),
                "truncated_probability": max(
                    truncated_weight / total, 1e-250 * bool(truncated_weight)
                ),
                "probabilities": arrays,
                "cumulative": arrays + 8 * len(weights),
            }
        )
        return heap.allocate_words([*header, *heap.encode_values(weights)])

    def _decode_frame(
        self,
        host: Host,
        slots: Sequence[Slot],
        args: Sequence[int],
        constants: Mapping[Slot, Value] = {},
    ) -> Frame:
        frame = create_frame(host, self._slot_count + len(slots), constants)
        for slot, word in zip(slots, args, strict=True):
            frame[slot.index] = self._heap.decode_word(word, slot.type)
        return frame

    @contextmanager
    def _locate_errors(self) -> Iterator[None]:
        try:
            yield
        except EVALUATION_ERRORS as error:
            span = self._heap.spans[self._heap.get_field(REGISTERS, "span_index")]
            raise convert_evaluation_error(span, error) from None
