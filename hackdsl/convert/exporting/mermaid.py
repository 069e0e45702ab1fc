"""Draw a scene's states and outcomes as a Mermaid flowchart."""

import re
from collections.abc import Iterator
from functools import lru_cache

from hackdsl.convert.exporting.scene import get_start_state
from hackdsl.convert.exporting.transitions import TransitionFinder
from hackdsl.convert.results import ConversionLog
from hackdsl.diagnostics import InputError
from hackdsl.ir.plan import Plan
from hackdsl.model.definitions import Rules, State, Step
from hackdsl.model.walk import iter_step_groups

_MERMAID_MAX_EDGES = 500  # The default of Mermaid's `maxEdges` setting.


def export_flowchart(plan: Plan, log: ConversionLog) -> str:
    rules, transitions = plan.rules, TransitionFinder(plan)
    start = get_start_state(rules)
    if start is None:
        hint = "it is a library; try `--to markdown`"
        raise InputError("nothing-to-export", "this ruleset has no states to draw", hint=hint)
    # Generate ids, because a name such as `end` or `class` is a Mermaid keyword.
    ids = {name: f"n{number}" for number, name in enumerate(plan.named_blocks, 1)}
    lines = ["n0(( ))"]
    for name, state in rules.states.items():
        shape = '{{"%s"}}' if state.actions else '["%s"]'
        lines.append(ids[name] + shape % _format_state_label(name, state))
    for name, (step, win, _) in rules.outcomes.items():
        lines.append(
            f'{ids[name]}(["{_escape_label(step.title or name)}"]):::{"win" if win else "loss"}'
        )
    edges = [f"n0 --> {ids[start]}"]
    for name, state in rules.states.items():
        labels: dict[str, dict[str, None]] = {}
        for target, label in _iter_edges(name, state, transitions):
            labels.setdefault(target, {})[label] = None
        for target, edge_labels in labels.items():
            text = "<br>".join(
                _escape_label(edge_label or "otherwise") for edge_label in edge_labels
            )
            arrow = f'-->|"{text}"|' if any(edge_labels) else "-->"
            edges.append(f"{ids[name]} {arrow} {ids[target]}")
    for number, (name, subgame) in enumerate(rules.subgames.items(), 1):
        title = subgame.setup.title if subgame.setup else name
        lines.append(f's{number}[["{_escape_label(title)}"]]')
        edges += [
            f'{ids[caller]} <-.->|"play"| s{number}'
            for caller in plan.named_blocks
            if name in _collect_played_subgames(rules, caller)
        ]
    for name, outcome in rules.outcomes.items():
        if outcome.once:
            edges.append(
                f'once>"at any time"] -.->|"{_escape_label(outcome.once.span.text)}"| {ids[name]}'
            )
    if len(edges) > _MERMAID_MAX_EDGES:
        log.warn(
            "too-large",
            f"the chart has {len(edges):,} arrows, and Mermaid "
            f"draws {_MERMAID_MAX_EDGES} by default",
            hint="raise `maxEdges` and `maxTextSize` in its settings",
        )
    styles = [
        "classDef win fill:#d8f0dc,stroke:#2c7a3f,color:#111",
        "classDef loss fill:#f6dede,stroke:#a33b3b,color:#111",
    ]
    return "flowchart TD\n" + "".join(f"  {line}\n" for line in lines + edges + styles)


def _collect_played_subgames(rules: Rules, name: str) -> set[str]:
    """Return the subgames that the state or outcome `name` plays, at any depth of its steps."""
    state = rules.states.get(name)
    worklist = (
        [*filter(None, (state.step, state.then)), *(move.step for move in state.actions.values())]
        if state
        else [rules.outcomes[name].step]
    )
    steps: dict[int, Step] = {}
    while worklist:
        if id(step := worklist.pop()) not in steps:
            steps[id(step)] = step
            for group in iter_step_groups(rules, step):
                worklist += group.steps.values()
    return {step.play.subgame.text for step in steps.values() if step.play}


def _format_state_label(name: str, state: State) -> str:
    text, loop = _escape_label(state.step.title or name), state.step.loop
    if loop:
        loop_text = (
            f"each {loop.name.text} in {loop.value.span.text}" + ", together" * state.together
        )
        return f"{text}<br>{_escape_label(loop_text)}"
    return text


def _iter_edges(
    name: str, state: State, transitions: TransitionFinder
) -> Iterator[tuple[str, str]]:
    step = state.step
    successors = transitions.get_targets(step.go) if step.go else []
    yield from (
        transitions.iter_nested_exits(step) if state.actions else transitions.iter_exits(step)
    )
    if step.when and not step.loop:
        yield from ((target, "skipped") for target in successors)
    if transitions.has_guaranteed_early_exit(step):
        return
    then = state.then
    is_go_reachable = not (then and not then.when and transitions.has_guaranteed_exit(then))
    action_targets = [name] if state.repeat_while else (successors or [name]) * is_go_reachable
    for key, action in state.actions.items():
        move = action.step.title or key
        for target, case in transitions.iter_exits(action.step):
            yield target, f"{move}: {case}" if case else move
        if not transitions.has_guaranteed_exit(action.step):
            yield from ((target, move) for target in action_targets)
    if state.then:
        yield from transitions.iter_exits(state.then, "then")
    if state.repeat_while and is_go_reachable:
        yield from ((target, "then") for target in successors or [name])


@lru_cache(maxsize=256)
def _escape_label(name: str) -> str:
    """Return `name` with Mermaid's markup characters replaced by numeric entities."""
    text = " ".join(name.replace("_", " ").split()) or "…"
    return re.sub(r"[^\w ]", lambda match: f"#{ord(match[0])};", text).replace("#58; ", ": ")
