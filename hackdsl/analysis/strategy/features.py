"""Compile each action's candidate features as tactics.

The checker thereby applies its own rules on scope, types, dice and secrecy. In the resulting plan,
the tactics named `str(index)` rate each move by its action's feature of that index.
"""

import re
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from hackdsl.analysis.strategy.actions import Action, iter_player_choices
from hackdsl.analysis.strategy.candidates import (
    Feature,
    SourceFeature,
    TypedFeatures,
    collect_source_features,
)
from hackdsl.check.scene import check_scene
from hackdsl.diagnostics import Report, Source
from hackdsl.ir.plan import Choice, Move, Plan
from hackdsl.ir.rewriting import replace_moves
from hackdsl.ir.slots import NO_SLOTS, Slots
from hackdsl.model.definitions import Binding, LocatedString, Tactics
from hackdsl.runtime.setup import Setup
from hackdsl.solver.explore.evidence import has_hidden_information
from hackdsl.solver.objective import Objective, prune_to_payoff
from hackdsl.syntax.expressions import parse_source

_MAX_CANDIDATES, _MAX_TOTAL_CANDIDATES, _MAX_FEATURES = 160, 2_400, 64


class ActionFeatures(NamedTuple):
    features: list[Feature]
    arg_indexes: list[int]  # Of the features that read an arg.


def compile_features(
    setup: Setup, objective: Objective, actions: Sequence[Action]
) -> tuple[Plan, list[ActionFeatures]]:
    """Return a plan that is rated by the valid features, and those features for each action."""
    plan, rules = setup.plan, setup.plan.rules
    readable = _find_readable_slots(setup.build_folded_plan(), objective, actions)
    source_features = collect_source_features(
        [rules.tactics, rules.score, rules.outcomes, rules.states, rules.lists, rules.steps]
    )
    limit = min(_MAX_CANDIDATES, _MAX_TOTAL_CANDIDATES // len(actions))
    candidates = {
        action.name: _list_candidates(plan, action, slots, source_features)[:limit]
        for action, slots in zip(actions, readable, strict=True)
    }
    checked_plan, valid = _check_candidates(plan, candidates)
    checked_moves: dict[str, list[Move]] = {}
    for _, choice, _ in iter_player_choices(checked_plan):
        for move in choice.moves:
            checked_moves.setdefault(move.name, []).extend([move] if move.ratings else [])
    results, kept_names = [], {}
    for action, slots in zip(actions, readable, strict=True):
        unreadable = {var.slot.name for var in plan.vars.values() if var.slot not in slots}
        features, arg_indexes, names = list[Feature](), list[int](), list[str]()
        for index in valid[action.name]:
            moves = checked_moves[action.name]
            reads = {slot for move in moves for slot in move.ratings[str(index)].uses.reads}
            is_readable = not any(slot.kind == "var" and slot.name in unreadable for slot in reads)
            is_variable = any(slot.kind != "input" for slot in reads)
            if is_readable and is_variable and len(features) < _MAX_FEATURES:
                arg_indexes += [len(features)] * any(slot.kind == "arg" for slot in reads)
                features.append(candidates[action.name][index])
                names.append(str(index))
        results.append(ActionFeatures(features, arg_indexes))
        kept_names[action.name] = names
    return _renumber_ratings(checked_plan, kept_names), results


def _find_readable_slots(
    plan: Plan, objective: Objective, actions: Sequence[Action]
) -> list[Slots]:
    """Return the slots that can matter at each action. A counter would make the graph infinite."""
    live = prune_to_payoff(plan).live
    # With secrets, a var that cannot change the outcome may still be evidence.
    evidence = {var.slot for var in plan.vars.values() if has_hidden_information(plan)}
    return [
        NO_SLOTS.union(evidence, *(live[index] for index in action.moves)).difference(
            objective.counters
        )
        for action in actions
    ]


def _list_candidates(
    plan: Plan, action: Action, slots: Slots, source_features: Sequence[SourceFeature]
) -> list[Feature]:
    """Return the candidates of `action`: first those that name an arg, and then the shortest."""
    block_index, move = next(iter(action.moves.items()))
    args = {param.slot.name: param.slot.type for param in move.params if not param.is_formula}
    ordered_slots = sorted(slots, key=lambda slot: slot.index)
    types = {slot.name: slot.type for slot in ordered_slots if slot.name.isidentifier()} | args
    choice = plan.blocks[block_index].terminator
    assert isinstance(choice, Choice)
    if (seat_text := choice.seat.span.text).isidentifier() and seat_text not in plan.rules.seats:
        types.setdefault(seat_text, choice.seat.type)  # It may be an alias, with no slot.
    out_of_scope = {slot.name for slot in plan.slots} - types.keys() - plan.inputs.keys()
    out_of_scope -= {*plan.rules.functions, *plan.rules.tables}
    features = dict.fromkeys(TypedFeatures(plan, types, args.keys()))
    features |= {item.feature: None for item in source_features if not item.names & out_of_scope}
    return sorted(
        features,
        key=lambda feature: len(feature.number_text) / (1 + _mentions(feature, args.keys())),
    )


def _mentions(feature: Feature, names: Set[str]) -> bool:
    return not names.isdisjoint(re.findall(r"\w+", feature.number_text))


def _check_candidates(
    plan: Plan, candidates: Mapping[str, Sequence[Feature]]
) -> tuple[Plan, dict[str, list[int]]]:
    """Return the plan with all `candidates` as tactics, and the indexes of the valid ones."""
    report, ratings, sources = Report(), dict[str, dict[str, Binding]](), {}
    for name, features in candidates.items():
        for index, feature in enumerate(features):
            source = sources[name, str(index)] = Source("<feature>", feature.number_text)
            action = LocatedString(name, source.get_full_span())
            ratings.setdefault(str(index), {})[name] = Binding(action, parse_source(source, report))
    tactics = {key: Tactics(bindings) for key, bindings in ratings.items()}
    checked_plan, _ = check_scene(plan.rules._replace(tactics=tactics), report)
    spans = {diagnostic.span for diagnostic in report.diagnostics if diagnostic.span}
    failed_sources = {span.source for span in spans}
    invalid = {key for key, source in sources.items() if source in failed_sources}
    for _, choice, _ in iter_player_choices(checked_plan):
        invalid.update(
            (move.name, key)
            for move in choice.moves
            for key, term in move.ratings.items()
            if term.span in spans or term.type.kind != "number" or term.uses.rolls_dice
        )
    return checked_plan, {
        name: [index for index in range(len(features)) if (name, str(index)) not in invalid]
        for name, features in candidates.items()
    }


def _renumber_ratings(plan: Plan, kept_names: Mapping[str, Sequence[str]]) -> Plan:
    def renumber_moves(choice: Choice) -> list[Move]:
        return [
            move._replace(
                ratings={
                    str(index): move.ratings[name]
                    for index, name in enumerate(kept_names.get(move.name, ()))
                    if name in move.ratings
                }
            )
            for move in choice.moves
        ]

    tactics = {str(index): Tactics() for index in range(max(map(len, kept_names.values())))}
    return replace_moves(plan, renumber_moves)._replace(rules=plan.rules._replace(tactics=tactics))
