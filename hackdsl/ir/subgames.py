"""Queries on the subgames that are linked into a plan."""

from collections.abc import Callable, Iterator, Sequence

from hackdsl.diagnostics import Span
from hackdsl.ir.graphs import iter_reachable
from hackdsl.ir.plan import Block, Plan, Switch, collect_statements
from hackdsl.ir.slots import Slot
from hackdsl.model.definitions import OUTCOME, Function, Input, Rules, Var
from hackdsl.values import Value


def iter_rules(plan: Plan) -> Iterator[Rules]:
    yield plan.rules
    yield from (subgame.rules for subgame in plan.subgames.values())


def find_definition(plan: Plan, name: str, use: Span) -> Var | Input | Function | None:
    """Return the definition of `name`, preferring the one that the expression at `use` resolves to.

    `name` is either qualified, or local to the host or to any subgame.
    """
    if "." in name and name in plan.vars:
        return plan.rules.get_var(name)
    local_name = name.rpartition(".")[2] if plan.rules.find_input(name) else name
    candidates = [
        definitions[local_name]
        for rules in iter_rules(plan)
        for definitions in (rules.vars, rules.inputs, rules.functions)
        if local_name in definitions
    ]
    target = plan.references.get(use._replace(end=use.start + len(local_name)))
    return max(candidates, key=lambda definition: definition.span == target, default=None)


def collect_named_blocks(plan: Plan) -> dict[str, Block]:
    """Return the first block of each state and outcome. A subgame's are `SUBGAME.NAME`."""
    return dict(plan.named_blocks) | {
        f"{prefix}.{name}": plan.blocks[block.index]
        for prefix, subgame in plan.subgames.items()
        for name, block in subgame.named_blocks.items()
    }


def list_enclosing_subgames(plan: Plan, block_index: int) -> list[str]:
    """Return the names of the subgames that contain the block, outermost first."""
    return [
        name
        for name, subgame in plan.subgames.items()
        if any(block.index == block_index for block in subgame.blocks)
    ]


def is_in_progress(plan: Plan, name: str, frame: Sequence[Value]) -> bool:
    """Return whether the subgame `name` has started, and has not ended."""
    outcome_slot = plan.vars[f"{name}.{OUTCOME}"].slot
    return bool(frame[plan.subgames[name].has_started.index]) and not frame[outcome_slot.index]


def compute_summary_edges(plan: Plan) -> dict[Block, Sequence[Block]]:
    """Return the edges that skip subgames: from a call to its continuation, and no return."""
    edges: dict[Block, Sequence[Block]] = {}
    for subgame in plan.subgames.values():
        exit_block = subgame.exit_block and plan.blocks[subgame.exit_block.index]
        continuations = exit_block.get_successors() if exit_block else ()
        for index, block in enumerate(subgame.call_blocks):
            if block:
                edges[plan.blocks[block.index]] = continuations[index : index + 1]
        if exit_block:
            edges[exit_block] = ()
    return edges


def find_preserved_slots(plan: Plan) -> dict[Block, frozenset[Slot]]:
    """Map each block that resumes a subgame to its slots that no call changes, as seats may."""
    preserved: dict[Block, frozenset[Slot]] = {}
    for subgame in plan.subgames.values():
        call_stores = collect_statements(filter(None, subgame.call_blocks))
        slots = subgame.slots - {statement.slot for statement in call_stores}
        preserved |= dict.fromkeys(subgame.resume_blocks, slots)
    return preserved


def narrow_resumptions(
    plan: Plan, get_successors: Callable[[Block], Sequence[Block]]
) -> dict[Block, Switch]:
    """Return each switch that resumes a subgame, without the choices that it never suspends at.

    Those are the ones that only a resumption reaches along the edges of `get_successors`.
    """
    switches = {
        block: block.terminator
        for subgame in plan.subgames.values()
        for block in (plan.blocks[original.index] for original in subgame.resume_blocks)
        if isinstance(block.terminator, Switch)
    }
    entries = [plan.blocks[index] for index in plan.entry_indexes if switches]
    reached = set(iter_reachable(entries, get_successors, switches))
    return {
        block: switch._replace(
            targets={label: gate for label, gate in switch.targets.items() if gate in reached}
        )
        for block, switch in switches.items()
    }
