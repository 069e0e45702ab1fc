"""The state graph of a game, with each edge labelled by each side's signals."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from hackdsl.ir.passes.taint import is_statement_visible
from hackdsl.ir.plan import Finish
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import StateKey
from hackdsl.runtime.move_generator import LegalMove
from hackdsl.solver.equilibrium.model import (
    TRUNCATED,
    GameModel,
    MoveKey,
    get_move_key,
    is_deferred_choice,
)
from hackdsl.solver.equilibrium.signal_machine import (
    Observables,
    SignalMachine,
    build_seat_view,
    list_pending_choices,
)
from hackdsl.solver.equilibrium.stale_entries import StaleEntryAnalysis
from hackdsl.solver.explore.enumerating_machine import Observations
from hackdsl.solver.graph.absorption import Transitions, compute_absorption
from hackdsl.solver.graph.linear import Rational
from hackdsl.solver.passes.counters import extract_reward
from hackdsl.solver.results import UnsupportedProblemError
from hackdsl.util.memo import Memo
from hackdsl.util.rationals import mpq
from hackdsl.values import Value

SignalIds: TypeAlias = tuple[int, ...]

# Visible dice may be rerolled without bound, each run giving a different signal sequence.
_MAX_SIGNALS_PER_EDGE = 60
_CERTAIN = mpq(1)
_NO_SIGNALS = (), ()


class _Step(NamedTuple):
    """One move or roll. A target is a node, or ~n for terminal n."""

    target: int
    probability: Rational
    signals: tuple[SignalIds, SignalIds]
    reward: Value
    contradicts_start: bool


class Edge(NamedTuple):
    """A move, and one sequence of chance outcomes up to the next player choice."""

    move: int
    target: int
    probability: Rational
    labels: tuple[int, int]  # Each side's interned signals. 0 means no signal.
    reward: Value = 0
    hidden_roll: int | None = None  # The node of the first hidden roll on the edge.
    hidden_roll_labels: tuple[int, int] = (0, 0)  # The labels from `hidden_roll` on.


class ChoicePoint(NamedTuple):
    side: int
    seat: str
    moves: tuple[MoveKey, ...]


# A node, the signals and reward so far, and the first hidden roll with the signal counts before it.
_Path: TypeAlias = tuple[int, SignalIds, SignalIds, Value, tuple[int, int, int] | None]


class ObservedGraph:
    """Node 0 is the start. Allies must receive identical signals."""

    def __init__(self, model: GameModel, machine: SignalMachine, observables: Observables) -> None:
        self._model, self._machine, self._observables = model, machine, observables
        self.teams = [
            [seat for seat in observables.visible_slots if model.sides[seat] == side]
            for side in (0, 1)
        ]
        self._stale_entries = StaleEntryAnalysis(
            machine, frozenset(observables.observation_spec.vars)
        )
        self.choice_points: dict[int, ChoicePoint] = {}  # By player choice node.
        self._nodes: dict[StateKey, int] = {}
        self._state_keys: list[StateKey] = [()]
        self._hidden_rolls: set[int] = set()
        self._views = Memo(self._compute_views)
        self._legal_moves: dict[StateKey, list[LegalMove]] = {}  # From a view, until expansion.
        self._choice_point_cache = Memo(self._build_choice_point)
        self._view_specs = {
            seat: (slots, len(self.teams[model.sides[seat]]) == 1)
            for seat, slots in observables.visible_slots.items()
        }
        self._current_views: dict[
            int, tuple[SignalIds, SignalIds]
        ] = {}  # The views while at a node.
        self._signal_ids: dict[Value, int] = {}
        self._labels: dict[SignalIds, int] = {(): 0}
        frame = machine.initial_frame.copy()
        self._steps = [[self._build_step(frame, machine.advance(frame, 0), _CERTAIN)]]
        while len(self._steps) < len(self._state_keys):
            self._steps.append(self._expand_node(len(self._steps)))
        # A view change is observable, even if uninformative.
        view_ids = {
            signal_id for views in self._views.values() for view in views for signal_id in view
        }
        self._representatives = _find_equivalent_signals(self._steps, self.choice_points, view_ids)
        self._merged_steps = Memo(self._merge_steps)

    def find_label(self, signals: Observations) -> int | None:
        signal_ids = [self._signal_ids.get(signal) for signal in signals]
        canonical_ids = [
            self._representatives.get(signal_id, signal_id)
            for signal_id in signal_ids
            if signal_id is not None
        ]
        return (
            self._labels.get(tuple(canonical_ids)) if len(canonical_ids) == len(signals) else None
        )

    def build_view_signal(
        self, machine: SignalMachine, frame: Frame, block_index: int, seat: str
    ) -> Value:
        """Return the view of `seat` as a signal.

        Allies cannot see its moves, so those are omitted and must be uninformative.
        """
        frame = machine.subtract_baselines(frame)
        choices = list_pending_choices(machine, frame, block_index)
        return build_seat_view(machine, frame, choices, seat, *self._view_specs[seat])

    def build_edges(self, node: int, is_conditioned: bool = False) -> list[Edge]:
        """Return the edges from `node`. If `is_conditioned`, condition on the GM's fixed starts."""
        start: _Path = node, (), (), 0, None
        if node not in self.choice_points:
            return self._build_chance_edges(node, 0, start, is_conditioned)
        edges = []
        for move, step in enumerate(self._steps[node]):
            if step.target < 0:
                edges.append(Edge(move, step.target, _CERTAIN, (0, 0)))
            elif step.target in self.choice_points:
                labels = self._intern_labels(node, *step.signals)
                edges.append(Edge(move, step.target, _CERTAIN, labels, step.reward))
            else:
                path = self._extend_path(start, step)
                edges += self._build_chance_edges(node, move, path, is_conditioned)
        return edges

    def _build_chance_edges(
        self, node: int, move: int, start: _Path, is_conditioned: bool
    ) -> list[Edge]:
        """Return the edges from `node` that continue `start`, which ends at a chance node."""
        edges: dict[Value, Rational] = {}
        for path, probability in self._compute_path_distribution(start, is_conditioned).items():
            target, first_signals, second_signals, reward, hidden_roll = path
            labels = self._intern_labels(node, first_signals, second_signals)
            rest: Value = ()
            if hidden_roll and node in self.choice_points:
                roll_node, first_count, second_count = hidden_roll
                suffixes = first_signals[first_count:], second_signals[second_count:]
                rest = roll_node, tuple(map(self._intern_label, suffixes))
            key = target, labels if target >= 0 else (0, 0), reward, *rest
            edges[key] = edges.get(key, 0) + probability
        total = sum(edges.values()) if is_conditioned else 1
        if not total:
            raise UnsupportedProblemError
        return [
            Edge(move, key[0], probability / total, *key[1:]) for key, probability in edges.items()
        ]

    def _intern_labels(self, node: int, first: SignalIds, second: SignalIds) -> tuple[int, int]:
        """Return each side's label for its signals on an edge from `node`."""
        # An unchanged view is not a signal, unless it follows a simultaneous choice.
        first_view, second_view = self._current_views.get(node, (None, None))
        return (
            0 if first == first_view else self._intern_label(first),
            0 if second == second_view else self._intern_label(second),
        )

    def _intern_label(self, signals: SignalIds) -> int:
        return self._labels.setdefault(signals, len(self._labels))

    def _compute_path_distribution(
        self, path: _Path, is_conditioned: bool
    ) -> dict[_Path, Rational]:
        def get_transitions(path: _Path) -> Transitions[_Path]:
            if path[0] < 0 or path[0] in self.choice_points:
                return (), (), 1
            if max(len(path[1]), len(path[2])) > _MAX_SIGNALS_PER_EDGE:
                self._model.has_truncated_dice = True
                return [(TRUNCATED, (), (), 0, None)], [1], 1
            steps = [
                step
                for step in self._merged_steps[path[0]]
                if not (is_conditioned and step.contradicts_start)
            ]
            self._machine.budget.charge_work(10 + 12 * len(steps))
            if not steps:
                return [path], [1], 1  # A path that contradicts a fixed start is never absorbed.
            return (
                [self._extend_path(path, step) for step in steps],
                [step.probability for step in steps],
                1,
            )

        distribution = compute_absorption({path: mpq(1)}, get_transitions, self._machine.budget)
        if not is_conditioned and (nontermination := 1 - sum(distribution.values())):
            distribution[self._model.intern_nonterminating(), (), (), 0, None] = nontermination
        return distribution

    def _extend_path(self, path: _Path, step: _Step) -> _Path:
        node, first_signals, second_signals, reward, hidden_roll = path
        if not hidden_roll and node in self._hidden_rolls:
            hidden_roll = node, len(first_signals), len(second_signals)
        return (
            step.target,
            first_signals + step.signals[0],
            second_signals + step.signals[1],
            reward + step.reward,
            hidden_roll,
        )

    def _merge_steps(self, node: int) -> list[_Step]:
        """Return the steps of a chance node, with equivalent signals merged."""
        probabilities: dict[Value, Rational] = {}
        get_representative = self._representatives.get
        for target, probability, signals, *rest in self._steps[node]:
            merged = [tuple(map(get_representative, ids, ids)) for ids in signals]
            key = target, tuple(merged), *rest
            probabilities[key] = probabilities.get(key, 0) + probability
        return [_Step(key[0], probability, *key[1:]) for key, probability in probabilities.items()]

    def _expand_node(self, node: int) -> list[_Step]:
        machine, state_key = self._machine, self._state_keys[node]
        frame, block_index = machine.build_frame(state_key), state_key[0]
        is_deferred = is_deferred_choice(machine, frame, block_index)
        if not machine.is_player_choice(frame, block_index):
            if is_deferred:
                raise UnsupportedProblemError
            if machine.plan.blocks[block_index].starts_with_roll and not all(
                is_statement_visible(seat, machine.get_chance_statement(block_index))
                for seat in self._observables.visible_slots
            ):
                self._hidden_rolls.add(node)
            total, outcomes = machine.enumerate_transitions(frame, block_index)
            steps = [
                self._build_step(next_frame, next_block_index, mpq(weight, total))
                for weight, next_frame, next_block_index in outcomes
            ]
            if truncated_mass := 1 - sum(step.probability for step in steps):
                self._model.has_truncated_dice = True
                steps.append(_Step(TRUNCATED, truncated_mass, _NO_SIGNALS, 0, False))
            return steps
        seat = machine.get_actor(frame, block_index)
        if not machine.get_move_generator(block_index).choice.pending_flag:
            self._current_views[node] = self._views[state_key]
        legal_moves = self._legal_moves.pop(state_key, None)
        moves = self._model.get_candidate_moves(frame, block_index, legal_moves)
        self.choice_points[node] = self._choice_point_cache[seat, *moves]
        steps = []
        for move in moves:
            next_frame = frame.copy()
            if move.args:
                move.compiled_move.bind_args(next_frame, move.args)
            machine.signal_move(next_frame, seat, move)
            next_block_index = machine.run_move(next_frame, move, is_deferred)
            steps.append(self._build_step(next_frame, next_block_index, _CERTAIN, is_deferred))
        return steps

    def _build_choice_point(self, key: tuple[str, *tuple[LegalMove, ...]]) -> ChoicePoint:
        seat, *moves = key
        return ChoicePoint(self._model.sides[seat], seat, tuple(map(get_move_key, moves)))

    def _build_step(
        self, frame: Frame, block_index: int, probability: Rational, is_deferred: bool = False
    ) -> _Step:
        """Build the step to `block_index`. A deferred simultaneous move changes no view."""
        machine, reward = self._machine, 0
        signals, contradicts_start = machine.take_signals(), machine.contradicts_start
        machine.contradicts_start = False
        machine.host.observations.clear()
        machine.charge_work(25)
        if isinstance(machine.plan.blocks[block_index].terminator, Finish):
            terminal = self._model.intern_terminal(frame, block_index)
            return _Step(terminal, probability, _NO_SIGNALS, 0, contradicts_start)
        team_signals = self._intern_signals(signals)
        get_state_key = machine.state_key_getters[block_index]
        if not is_deferred and machine.is_player_choice(frame, block_index):
            views = self._views[get_state_key(frame)]
            team_signals = team_signals[0] + views[0], team_signals[1] + views[1]
            reward = extract_reward(frame, self._model.counter_rates)
        self._stale_entries.canonicalise_frame(frame, block_index)
        node = self._nodes.setdefault(state_key := get_state_key(frame), len(self._state_keys))
        if node == len(self._state_keys):
            self._state_keys.append(state_key)
        return _Step(node, probability, team_signals, reward, contradicts_start)

    def _compute_views(self, state_key: StateKey) -> tuple[SignalIds, SignalIds]:
        machine = self._machine
        frame = machine.build_frame(state_key)
        machine.charge_work(15 * len(self._view_specs))
        choices = list_pending_choices(machine, frame, state_key[0])
        if len(choices) == 1:
            self._legal_moves[state_key] = choices[0][2]
        views = {}
        for seat, (slots, has_no_allies) in self._view_specs.items():
            views[seat] = (build_seat_view(machine, frame, choices, seat, slots, has_no_allies),)
        return self._intern_signals(views)

    def _intern_signals(self, signals: Mapping[str, Observations]) -> tuple[SignalIds, SignalIds]:
        """Return each side's signal ids. `signals` may omit a seat that has none."""
        signal_ids = self._signal_ids
        ids_by_side: tuple[list[int], list[int]] = [], []
        for team, ids in zip(self.teams, ids_by_side, strict=False):
            team_signals = signals.get(team[0], ()) if team else ()
            for ally in team[1:]:
                if signals.get(ally, ()) != team_signals:
                    raise UnsupportedProblemError
            for signal in team_signals:
                ids.append(signal_ids.setdefault(signal, len(signal_ids)))
        return tuple(ids_by_side[0]), tuple(ids_by_side[1])


def _find_equivalent_signals(
    steps: Sequence[list[_Step]], choice_nodes: Container[int], distinct_ids: set[int]
) -> dict[int, int]:
    """Map each signal that has equivalents to one of them. All faces that hit, say, are equivalent.

    Two signals are equivalent if they occur on the same steps with proportional probabilities. A
    move has a single step, so its signals have no equivalents. Nor do `distinct_ids`.
    """
    distinct_ids = distinct_ids.copy()
    for node, node_steps in enumerate(steps):
        for step in node_steps if node in choice_nodes else ():
            distinct_ids.update(*step.signals)
    uses: dict[int, dict[Value, Rational]] = {}
    for node, node_steps in enumerate(steps):
        for target, probability, signals, *rest in () if node in choice_nodes else node_steps:
            for signal_id in {*signals[0], *signals[1]} - distinct_ids:
                context = tuple(
                    tuple([-1 if other_id == signal_id else other_id for other_id in side])
                    for side in signals
                )
                key, probabilities = (node, target, context, *rest), uses.setdefault(signal_id, {})
                probabilities[key] = probabilities.get(key, 0) + probability
    first_by_signature: dict[Value, int] = {}
    representatives = {}
    for signal_id, probabilities in uses.items():
        total = sum(probabilities.values())
        signature = frozenset(
            (key, probability / total) for key, probability in probabilities.items()
        )
        representatives[signal_id] = first_by_signature.setdefault(signature, signal_id)
    return representatives
