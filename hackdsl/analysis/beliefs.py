"""Track one seat's belief state in a live game, updating it after each turn."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from typing import NamedTuple

from hackdsl.diagnostics import InputError, PlayError
from hackdsl.encounters.encounter import Encounter, serialise_carried_values
from hackdsl.encounters.secret_inputs import strip_marker_prefix
from hackdsl.engine.roster_changes import ChangeRoster, match_slots
from hackdsl.engine.rulings import SetVar
from hackdsl.engine.turns import Turn, sync_turn_updates
from hackdsl.ir.passes.literals import find_revealed_slots
from hackdsl.ir.plan import Plan, collect_statements
from hackdsl.ir.slots import NO_SLOTS, Slot, Slots, can_see
from hackdsl.limits import Budget
from hackdsl.model.definitions import GM
from hackdsl.runtime.host import Frame
from hackdsl.runtime.setup import Setting
from hackdsl.solver.explore.belief_tracking import Belief, BeliefTracker, WeightedAssignments
from hackdsl.solver.explore.choices import WeightedStates
from hackdsl.solver.explore.enumerating_machine import Observations
from hackdsl.storage.saves import replay_last_encounter
from hackdsl.values import Value


class _BeliefUpdate(NamedTuple):
    turn: Turn
    belief: Belief | None  # As of the last player decision.
    pending_observations: Observations = ()  # Observations since that decision.
    is_approximate: bool = False  # Whether the update had to assume that the GM changed a secret.


class SeatBelief:
    """A seat's belief across a chain of encounters, the last of which may be in progress."""

    def __init__(
        self,
        encounter_chain: Sequence[Encounter],
        seat: str,
        budget: Budget,
    ) -> None:
        self._play = play = encounter_chain[-1].play
        self._seat = seat
        self._updates: list[_BeliefUpdate] = []
        self._carried_prior: WeightedAssignments = []
        # After a roster change, the belief is tracked on the new plan from that turn on.
        self._first_turn_index = max(
            index
            for index, turn in enumerate(play.turns)
            if not index or isinstance(turn.command, ChangeRoster)
        )
        self._earlier_belief: SeatBelief | None = None
        if self._first_turn_index:
            earlier_encounter = copy(encounter_chain[-1])
            earlier_encounter.play = play.truncate(self._first_turn_index)
            earlier_chain = [*encounter_chain[:-1], earlier_encounter]
            self._earlier_belief = SeatBelief(earlier_chain, seat, budget)
        elif len(encounter_chain) > 1:
            previous_belief = SeatBelief(encounter_chain[:-1], seat, budget)
            self._carried_prior = list(
                previous_belief.iter_carried_secrets(
                    play.setup.plan, encounter_chain[-1].inherited_settings
                )
            )
        setup = play.setup
        visible_starts = {
            slot: value
            for slot, value in setup.initial_values.items()
            if can_see(seat, slot.audience)
        }
        inherited_slots = {slot for values, _ in self._carried_prior for slot in values}
        self._tracker = BeliefTracker(
            setup._replace(initial_values=visible_starts),
            seat,
            budget,
            frozenset(inherited_slots | setup.initial_values.keys() - visible_starts),
        )

    def get_weighted_states(self) -> WeightedStates:
        """Return the states consistent with the seat's observations; empty if there are none."""
        turns = self._play.turns[self._first_turn_index :]
        last_update = sync_turn_updates(self._updates, turns, self._compute_update)
        return self._tracker.list_weighted_states(last_update.belief or {})

    @property
    def is_approximate(self) -> bool:
        return self._updates[-1].is_approximate

    def _compute_update(self, last_update: _BeliefUpdate | None, turn: Turn) -> _BeliefUpdate:
        play, previous_update = self._play, last_update or _BeliefUpdate(turn, None)
        if not last_update and (earlier := self._earlier_belief):
            belief = self._transfer_belief(earlier, turn)
            return _BeliefUpdate(turn, belief, (), earlier.is_approximate)
        if last_update and turn.is_uncommitted_choice:
            return last_update._replace(turn=turn)
        # The seat always observes a `go` ruling, if only through its effects. A simultaneous choice
        # is observed only once it is announced.
        new_observations = [
            event.observation
            for event in turn.events
            if event.observation and event.fields["event"] != "choice"
            if can_see(self._seat, event.audience) or event.observation[0] == "go"
        ]
        is_set_ruling = isinstance(turn.command, SetVar)
        if is_set_ruling:
            ruling = turn.events[0]
            index = is_visible = can_see(self._seat, ruling.audience)
            new_observations[index:index] = [
                consequence
                for consequence in ruling.consequences
                if consequence[0] == "go"
                or (is_visible and can_see(self._seat, consequence[1].audience))
            ]
        observations, frame = (
            (*previous_update.pending_observations, *new_observations),
            play.copy_frame(turn),
        )
        if (is_set_ruling and not new_observations) or turn.actor == GM:
            return previous_update._replace(turn=turn, pending_observations=observations)
        observations += (
            play.machine.observe(
                frame, turn.block_index, self._seat, self._tracker.observation_spec.vars
            ),
        )
        belief, is_approximate = self._infer_belief(previous_update, observations)
        return _BeliefUpdate(turn, belief, (), is_approximate or previous_update.is_approximate)

    def _transfer_belief(self, earlier: "SeatBelief", turn: Turn) -> Belief:
        """Return the `earlier` belief on the plan of the roster change in `turn`.

        It is empty if that turn may have changed a secret, or was not at a player's choice.
        """
        states, old_turn = earlier.get_weighted_states(), earlier._play.turns[-1]
        old_plan, plan = old_turn.scene.machine.plan, turn.scene.machine.plan
        old_slots = match_slots(old_plan, plan)
        hidden_slots = [slot for slot in plan.slots if not can_see(self._seat, slot.audience)]
        is_transferable = (
            turn.actor == old_turn.actor != GM
            and not (turn.events[0].consequences or old_turn.is_uncommitted_choice)
            and all(can_see(self._seat, event.audience) for event in turn.events)
            and all(block_index == old_turn.block_index for _, block_index, _ in states)
            and all(
                slot in old_slots and (slot.kind != "var" or slot.type == old_slots[slot].type)
                for slot in hidden_slots
            )
        )
        belief: Belief = {}
        for old_frame, _, probability in states if is_transferable else ():
            frame = self._play.copy_frame(turn)
            for slot in hidden_slots:
                frame[slot.index] = old_frame[old_slots[slot].index]
            state_key = self._tracker.machine.get_state_key(frame, turn.block_index)
            belief[state_key] = belief.get(state_key, 0) + probability
        return belief

    def _infer_belief(
        self, previous_update: _BeliefUpdate, observations: Observations
    ) -> tuple[Belief, bool]:
        """Return the next belief, and whether it is approximate.

        If the rules cannot produce `observations`, assume that the GM changed a secret.
        """
        belief = self._condition_belief(previous_update, observations, [{}])
        if belief or previous_update.belief == {}:
            return belief, False
        play, frame = self._play, self._play.copy_frame(previous_update.turn)
        hidden_slots = [var.slot for var in play.setup.plan.vars.values()]
        hidden_slots = [slot for slot in hidden_slots if not can_see(self._seat, slot.audience)]
        changed_slots = play.ruled_vars.union(play.setup.initial_values)
        candidate_slots = [slot for slot in hidden_slots if slot in changed_slots] or hidden_slots
        initial_belief = next((update.belief for update in self._updates if update.belief), {})
        initial_support = {
            tuple(frame[slot.index] for slot in candidate_slots): None
            for frame, _, _ in self._tracker.list_weighted_states(initial_belief)
        }
        candidate_changes = [
            dict(zip(candidate_slots, values, strict=True)) for values in initial_support
        ]
        if candidate_changes and (
            belief := self._condition_belief(previous_update, observations, candidate_changes)
        ):
            return belief, True
        # Any other use of the actual values could leak them.
        if not self._find_revealed_slots(observations, frame).issuperset(candidate_slots):
            return {}, False
        actual_values = {slot: frame[slot.index] for slot in candidate_slots}
        return self._condition_belief(previous_update, observations, [actual_values]), False

    def _find_revealed_slots(self, observations: Observations, frame: Frame) -> Slots:
        """Return the slots whose values in `frame` are said outright in `observations`."""
        machine, revealed_slots = self._play.machine, NO_SLOTS
        for statement in collect_statements(machine.plan.blocks):
            if slots := find_revealed_slots(statement):
                with suppress(PlayError):
                    if ("say", machine.get_checked_code(statement.term)(frame)) in observations:
                        revealed_slots |= slots
        return revealed_slots

    def _condition_belief(
        self,
        previous_update: _BeliefUpdate,
        observations: Observations,
        changes: Sequence[Mapping[Slot, Value]],
    ) -> Belief:
        """Return the next belief, assuming that the GM secretly made one of `changes`."""
        tracker = self._tracker
        if previous_update.belief is not None:
            return tracker.update_belief(
                tracker.apply_changes(previous_update.belief, changes), observations
            )
        prior = self._carried_prior or [({}, 1)]
        return tracker.compute_initial_belief(
            observations,
            [
                ({**prior_values, **change}, probability)
                for prior_values, probability in prior
                for change in changes
            ],
        )

    def iter_carried_secrets(
        self, next_plan: Plan, inherited_settings: Sequence[Setting]
    ) -> Iterator[tuple[Mapping[Slot, Value], Value]]:
        """Yield the possible initial values of the secrets of `next_plan`, each with its
        probability.
        """
        actual_texts = {
            name.text: value.text
            for name, value in inherited_settings
            if strip_marker_prefix(name.text) == name.text
        }
        hidden_names = {
            name
            for name, var in next_plan.vars.items()
            if not can_see(self._seat, var.slot.audience)
        }
        for frame, _, probability in self.get_weighted_states():
            carried_texts = serialise_carried_values(self._tracker.machine.plan, next_plan, frame)
            texts = {slot.name: text for slot, text in carried_texts.items()}
            # Values carried into visible vars are also evidence.
            if all(
                texts.get(name) == actual_texts[name] for name in actual_texts.keys() - hidden_names
            ):
                with suppress(InputError):
                    values = {
                        next_plan.vars[name].slot: next_plan.vars[name].domain.parse_value(
                            texts[name], None
                        )
                        for name in hidden_names & texts.keys()
                    }
                    yield values, probability


def replay_encounter_chain(encounter: Encounter) -> list[Encounter]:
    encounter_chain = [encounter]
    while encounter_chain[0].previous_encounters:
        encounter_chain.insert(0, replay_last_encounter(encounter_chain[0].previous_encounters))
    return encounter_chain
