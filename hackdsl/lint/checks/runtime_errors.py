"""Report the errors raised during exploration, with steps to reproduce them."""

from collections.abc import Iterator
from itertools import islice

from hackdsl import limits
from hackdsl.diagnostics import Diagnostic, HackdslError, LimitError
from hackdsl.encounters.compiled_ruleset import CompiledRuleset
from hackdsl.lint.checks.nonterminating_loops import MAX_REPORTED, build_loop_diagnostic
from hackdsl.lint.closed_loops import find_closed_loops
from hackdsl.lint.explore.exploration import TERMINAL_NODE, Exploration
from hackdsl.lint.explore.replays import Replay, is_same_error
from hackdsl.lint.inputs import is_unbounded

_REPORTED_LIMITS = limits.AUTOMATIC_STATES, limits.LEGAL_MOVES, limits.FORMULA_NUMBERS


def report_runtime_errors(
    compiled_ruleset: CompiledRuleset, exploration: Exploration, deep: bool
) -> Iterator[Diagnostic]:
    # Dice biased to their extremes exceed limits that no real game would.
    errors = {
        node: error
        for node, error in exploration.errors.items()
        if not isinstance(error, LimitError)
        or any(limit.is_cause_of(error) for limit in _REPORTED_LIMITS)
    }
    edges = {node: successors.keys() for node, successors in enumerate(exploration.edges)}
    exits = [TERMINAL_NODE, *exploration.unexplored_edges, *exploration.errors]
    loops = (
        []
        if exploration.state_space.is_sampled
        else list(islice(find_closed_loops(edges, exits), MAX_REPORTED))
    )
    if not (errors or loops):
        return
    scene, predecessors = exploration.scene, exploration.compute_shortest_paths()
    for node, error in islice(errors.items(), MAX_REPORTED):
        replay = Replay.from_node(node, scene.name, predecessors)
        is_nonterminating = exploration.state_space.is_nonterminating(error)
        if is_same_error(replay.reproduce_error(compiled_ruleset), error):
            replay = replay.minimise_settings(compiled_ruleset, error)
            # Without a `range`, the setting may be an unrealistic one.
            if (
                deep
                or error.code == "division-by-zero"
                or not _get_unbounded_settings(replay, compiled_ruleset)
            ):
                yield _add_replay_hint(
                    _to_diagnostic(
                        replay.reproduce_error(compiled_ruleset) or error, is_nonterminating
                    ),
                    replay,
                    compiled_ruleset,
                )
        else:
            yield _to_diagnostic(error, is_nonterminating)._replace(severity="warning")
    distance_ranks = {node: rank for rank, node in enumerate(predecessors)}
    for component in sorted(
        loops, key=lambda component: min(map(distance_ranks.__getitem__, component))
    ):
        blocks = {scene.plan.blocks[exploration.state_keys[node][0]] for node in component}
        if diagnostic := build_loop_diagnostic(
            scene.plan, blocks, can_terminate=TERMINAL_NODE in predecessors
        ):
            replay = Replay.from_node(
                min(component, key=distance_ranks.__getitem__), scene.name, predecessors
            )
            yield _add_replay_hint(diagnostic, replay, compiled_ruleset)


def _to_diagnostic(error: HackdslError, is_nonterminating: bool) -> Diagnostic:
    diagnostic = error.diagnostics[0]
    if not limits.AUTOMATIC_STATES.is_cause_of(error):
        return diagnostic
    message = (
        f"the game goes round more than {limits.AUTOMATIC_STATES.maximum:,} times with no choice"
    )
    hint = "check the `when` of the case that should leave"
    if is_nonterminating:
        return Diagnostic("endless-loop", message, diagnostic.span, hint)
    return diagnostic._replace(message=message, hint=f"{hint}; or, if it does end, add a choice")


def _get_unbounded_settings(replay: Replay, compiled_ruleset: CompiledRuleset) -> list[str]:
    inputs = compiled_ruleset.plans[replay.scene].inputs
    return [name for name in replay.settings if is_unbounded(inputs[name][1])]


def _add_replay_hint(
    diagnostic: Diagnostic, replay: Replay, compiled_ruleset: CompiledRuleset
) -> Diagnostic:
    hints = [diagnostic.hint, replay.describe(compiled_ruleset)]
    if unbounded := _get_unbounded_settings(replay, compiled_ruleset):
        hints.append(f"if no GM would set that, give '{unbounded[0]}' a `range`")
        diagnostic = diagnostic._replace(severity="warning")
    return diagnostic._replace(hint="; ".join(filter(None, hints)))
