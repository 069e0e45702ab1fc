"""Render a scene as a Markdown handout, using the text that its author wrote."""

from collections.abc import Iterator
from functools import cached_property

from hackdsl.analysis.strategy.results import Strategy
from hackdsl.api.arguments import Progress
from hackdsl.convert.exporting.handout_tables import (
    format_cell,
    format_die,
    format_odds_summary,
    format_probability,
    is_condition_column,
    render_table,
)
from hackdsl.convert.exporting.markup import (
    escape_block,
    escape_inline,
    format_bold,
    format_heading,
    format_list,
    format_table,
)
from hackdsl.convert.exporting.outline import ALL_COLUMNS, SceneOutline, is_chosen_by_player
from hackdsl.convert.exporting.scene import (
    Scene,
    format_caption,
    get_columns,
    get_source_text,
    get_start_state,
)
from hackdsl.convert.results import ConversionLog
from hackdsl.diagnostics import HackdslError, replace_control_characters
from hackdsl.ir.plan import find_reachable_blocks, find_used_inputs
from hackdsl.ir.terms import Const
from hackdsl.model.definitions import GM, Rules, Step
from hackdsl.model.walk import iter_steps
from hackdsl.solver.literal_secrets import find_literal_secrets
from hackdsl.solver.results import NONTERMINATING_OUTCOME, TRIVIAL_BOUNDS, Odds
from hackdsl.syntax import tree
from hackdsl.values import Value, format_value


class Handout:
    def __init__(self, scene: Scene, spoilers: bool, log: ConversionLog) -> None:
        self._scene, self._spoilers, self._log = scene, spoilers, log
        rules = self._rules = scene.rules
        self._computed_inputs: set[str] = set()  # Those that a host sets in play.
        self._outline = outline = SceneOutline(scene.plan, spoilers)
        # The settings may make states unreachable, and leave a var at `none` for the entire game.
        blocks = list(find_reachable_blocks(scene.setup.build_folded_plan()))
        reachable_spans = {block.origin.span for block in blocks if block.origin}
        self._assigned_names = {
            statement.slot.name
            for block in blocks
            for statement in block.statements
            if statement.slot
            and not (isinstance(statement.term, Const) and statement.term.value is None)
        }
        names = sorted(rules.states, key=lambda name: name != get_start_state(rules))
        names = [name for name in names if rules.states[name].step.span in reachable_spans]
        hidden_states = [
            name
            for name in names
            if name not in outline.targets or not outline.is_public(rules.states[name].step.when)
        ]
        # A state with a `to` is retained, so that its moves are listed.
        self._states = {name: rules.states[name] for name in names if name not in hidden_states}
        full_outline = outline if spoilers else SceneOutline(scene.plan, True)
        if (full_outline.steps, full_outline.tables, full_outline.vars) != (
            outline.steps,
            outline.tables,
            outline.vars,
        ):
            log.record_loss("the GM's secrets are left out; `--spoilers` makes the GM's copy")
        if hidden_states:
            log.record_loss(
                "these states are left out, as only a secret leads to them", *hidden_states
            )

    def compute_odds(self, budget: int | None, progress: Progress | None) -> Odds | None:
        scene, log = self._scene, self._log
        if not self._rules.states:
            return None
        if self._would_reveal_secret():
            log.record_loss("the odds are left out: they would tell of a secret that never varies")
            return None
        try:
            odds = scene.ruleset.odds(scene.name, scene.settings, budget=budget, progress=progress)
        except HackdslError as error:
            log.warn(error.code, f"the odds are left out: {error.message}", hint=error.hint)
            return None
        if not odds.exact and not odds.intervals and set(odds.bounds.values()) <= {TRIVIAL_BOUNDS}:
            log.record_loss(f"the odds are left out, as nothing bounds them: {odds.method}")
            return None
        if not odds.exact:
            log.record_loss(f"the odds are given as ranges: {odds.method}")
        return odds

    def _would_reveal_secret(self) -> bool:
        """Return whether a result that depends on the solver would disclose a fixed secret."""
        setup = self._scene.setup
        return not self._spoilers and bool(
            find_literal_secrets(setup, self._rules.seats)
            or not all(self._outline.is_visible(slot.audience) for slot in setup.initial_values)
            or _has_fixed_secrets(self._rules)
        )

    def fit_strategy(self, budget: int | None, progress: Progress | None) -> Strategy | None:
        scene, log = self._scene, self._log
        if self._rules.states and self._would_reveal_secret():
            log.record_loss("the strategy is left out: it would tell of a secret that never varies")
            return None
        try:
            strategy = scene.ruleset.strategy(
                scene.name, scene.settings, budget=budget, progress=progress
            )
        except HackdslError as error:
            log.warn(error.code, f"the strategy is left out: {error.message}", hint=error.hint)
            return None
        if not strategy.steps:
            log.record_loss("the strategy is left out, as there is no choice for a rule to make")
        return strategy if strategy.steps else None

    def _render_strategy(self, strategy: Strategy) -> Iterator[str]:
        if len(strategy.steps) > 1:
            yield "Follow the first rule that fits a legal move."
        yield format_list(map(escape_inline, strategy.steps), numbered=True)
        if strategy.objective == "win":
            chance = format_probability(strategy.simple, "win")
            yield f"By these rules, {self._describe_winner()} **{chance}** of the time."
        yield from map(escape_block, (strategy.format_summary(), *strategy.limitations.values()))

    def render_markdown(self, odds: Odds | None, strategy: Strategy | None = None) -> str:
        blocks = self._render_blocks(self._scene.ruleset.title, odds, set(), strategy)
        return replace_control_characters("\n\n".join(filter(None, blocks))) + "\n"

    def _render_blocks(
        self,
        heading: str,
        odds: Odds | None,
        printed: set[tuple[str, ...]],
        strategy: Strategy | None = None,
    ) -> list[str]:
        """Render the scene and then its subgames. A section in `printed` is not repeated."""
        rules, ruleset = self._rules, self._scene.ruleset
        blocks = [format_heading(1, heading), *_format_paragraphs(ruleset.about)]
        blocks += [format_bold(rules.title)] if rules.title and rules.title != ruleset.title else []
        blocks += _format_paragraphs(rules.about) if rules.about != ruleset.about else []
        if not (rules.about or ruleset.about):
            self._log.record_loss("an `about` would open the handout with what the game is")
        dice = [name for name in rules.dice if name in self._outline.dice or not rules.states]
        attribution = ruleset.compiled_ruleset.document.format_attribution() or ""
        sections = {
            "Set-up": self._render_setup(),
            "How it plays": [format_list(self._render_turn(), numbered=True)],
            "Moves": [format_list(self._render_moves())],
            "Rules": [format_list(self._render_named_rules())],
            "Effects": [format_list(self._render_effects())],
            "Dice": [format_list(format_die(name, rules.dice[name]) for name in dice)],
            "Tables": [*self._render_tables(), *self._render_lists()],
            "How it ends": self._render_outcomes(odds),
            "A simple strategy": self._render_strategy(strategy) if strategy else (),
            "Credit": [escape_block(line) for line in attribution.splitlines()],
        }
        for title, section in sections.items():
            content = list(filter(None, section))
            if content and (title, *content) not in printed:
                printed.add((title, *content))
                blocks += format_heading(2, title), *content
        for name, subgame in rules.subgames.items():
            if subgame.setup and name in self._outline.subgames:
                handout = Handout(self._scene.subgames[name], self._spoilers, self._log)
                handout._computed_inputs = {
                    binding.name.text
                    for step in iter_steps(rules)
                    for binding in (
                        step.play.set if step.play and step.play.subgame.text == name else ()
                    )
                }
                blocks += handout._render_blocks(subgame.setup.title, None, printed)
        return blocks

    def _is_shown(self, step: Step) -> bool:
        return step.span in self._outline.steps

    def _render_setup(self) -> Iterator[str]:
        rules, scene = self._rules, self._scene
        sides: dict[str, list[str]] = {}
        for name, seat in rules.seats.items():
            sides.setdefault(seat.side, []).append(format_caption(name))
        if len(rules.seats) > 1:
            teams = " against ".join(", ".join(seats) for seats in sides.values())
            yield f"**Who plays:** {escape_inline(teams)}."
        visible_vars = (
            name
            for name in self._outline.vars
            if rules.vars[name].show and name not in rules.effects and name in self._assigned_names
        )
        if tracked_vars := [
            self._format_var(name)
            for name in visible_vars
            if get_source_text(rules.vars[name].start) != "none"
        ]:
            yield f"**Keep track of:** {', '.join(tracked_vars)}."
        inputs = {name: rules.inputs[name] for name in find_used_inputs(scene.plan)}
        rows = [
            [
                escape_inline(definition.title or definition.ask or format_caption(name)),
                escape_inline(_format_value(scene.inputs[name])),
            ]
            for name, definition in inputs.items()
            if name not in self._computed_inputs
        ]
        yield format_table(["Setting", "Value"], rows) if rows else ""
        for name, table in rules.tables.items():
            if table.ask is not None and (self._spoilers or not table.secret):
                yield from render_table(scene, self._outline, name, get_columns(table))

    def _format_var(self, name: str) -> str:
        """Return the var's label, with its initial and maximum values if they are integers."""
        var, setup = self._rules.vars[name], self._scene.setup
        start = setup.initial_values.get(setup.plan.vars[name].slot)
        if start is None and isinstance(var.start, tree.Literal):
            start = var.start.value
        elif start is None:
            start = self._scene.inputs.get(get_source_text(var.start))
        label, maximum = (
            escape_inline(var.title or format_caption(name)),
            self._scene.get_var_maximum(name),
        )
        bounds = [f"from {start}"] * (type(start) is int)
        bounds += [f"up to {maximum}"] * (type(maximum) is int and maximum != start)
        return f"{label} ({', '.join(bounds)})" if bounds else label

    def _render_step(
        self, step: Step, label: str | None, *descriptions: str | None
    ) -> Iterator[str]:
        """Yield a line for `step` if it has any description, with its cases nested under it."""
        cases = step.cases.values() if self._is_shown(step) else ()
        case_lines = [
            line
            for case in filter(self._is_shown, cases)
            for line in self._render_step(case, case.title)
        ]
        text = " ".join(dict.fromkeys(filter(None, (*descriptions, step.explain))))
        if text or descriptions:
            yield "\n".join([_format_labelled_text(label, text), format_list(case_lines)]).rstrip()
        else:
            yield from case_lines

    def _render_turn(self) -> Iterator[str]:
        for name, state in self._states.items():
            if not self._is_shown(state.step):
                continue
            together = ["Everyone chooses at once."] * (state.together and not state.step.explain)
            yield from self._render_step(state.step, state.step.title, *together)
            if state.then and self._is_shown(state.then):
                yield from self._render_step(state.then, state.then.title)
            if state.actions and not state.step.explain:
                self._log.record_loss(
                    "an `explain` on these states would say how a turn goes", name
                )

    def _render_moves(self) -> Iterator[str]:
        """Yield each distinct move, with its seats unless every seat may make it."""
        seats = self._rules.seats
        moves: dict[tuple[str, str | None, str | None], tuple[Step, dict[str, None]]] = {}
        for state in self._states.values():
            seat = get_source_text(state.seat) if state.seat else next(iter(seats))
            actors = dict.fromkeys([seat] if seat in (*seats, GM) else seats)
            for name, (step, help, args) in (
                state.actions.items() if self._spoilers or seat != GM else ()
            ):
                arg_labels = [
                    f"<{arg_name.replace('_', ' ')}>" for arg_name in (() if help else args)
                ]
                key = (
                    " ".join([step.title or format_caption(name), *arg_labels]),
                    help,
                    step.explain,
                )
                moves.setdefault(key, (step, {}))[1].update(actors)
                if not (help or step.explain):
                    self._log.record_loss(
                        "a `help` or `explain` would say what these moves do", name
                    )
        for (label, help, _), (step, actors) in moves.items():
            actor_names = ", ".join(
                "GM" if actor == GM else format_caption(actor) for actor in actors
            )
            yield from self._render_step(
                step, label if actors.keys() >= seats.keys() else f"{label} ({actor_names})", help
            )

    def _render_effects(self) -> Iterator[str]:
        for name in self._outline.effects:
            effect, title = self._rules.effects[name], self._rules.vars[name].title
            steps = [hook.step for hook in effect.hooks if hook.step and self._is_shown(hook.step)]
            text = " ".join(filter(None, (effect.explain, *(step.explain for step in steps))))
            yield _format_labelled_text(title or format_caption(name), text)
            if not text and (effect.changes or steps):
                self._log.record_loss("an `explain` would say what these effects do", name)

    def _render_named_rules(self) -> Iterator[str]:
        rules, is_library = self._rules, not self._rules.states
        for name, function in rules.functions.items():
            is_shown = name in self._outline.functions or (
                is_library and name not in self._secret_names
            )
            if function.explain and is_shown:
                yield _format_labelled_text(function.title, function.explain)
        for named in rules.steps.values():
            if self._is_shown(named.step):
                yield from self._render_step(named.step, named.step.title)

    @cached_property
    def _secret_names(self) -> set[str]:
        """The tables and functions that some scene uses only in secret."""
        names: set[str] = set()
        for plan in () if self._spoilers else self._scene.ruleset.compiled_ruleset.plans.values():
            full_outline, public_outline = SceneOutline(plan, True), SceneOutline(plan, False)
            names |= full_outline.functions - public_outline.functions
            names |= {
                name
                for name, columns in full_outline.tables.items()
                if columns != public_outline.tables.get(name)
            }
            options = {
                plan.rules.vars[var_name].options
                for var_name in {*full_outline.vars} - {*public_outline.vars}
            }
            for name, table in plan.rules.tables.items():
                if table.secret or tuple(row.key.text for row in table.rows) in options:
                    names.add(name)
        return names

    def _render_tables(self) -> Iterator[str]:
        plans, used_columns = self._scene.ruleset.compiled_ruleset.plans, self._outline.tables
        unused_tables = self._rules.tables.keys() - used_columns.keys()
        if not self._rules.states:
            used_columns = used_columns | {
                name: {ALL_COLUMNS} for name in self._rules.tables.keys() - self._secret_names
            }
        elif unused_tables and self._spoilers:
            # A table that no scene uses is for the GM to roll on directly.
            unused_tables = unused_tables.difference(
                *(SceneOutline(plan, True).tables for plan in plans.values())
            )
            used_columns = used_columns | {name: {ALL_COLUMNS} for name in unused_tables}
        elif unused_tables:
            self._log.record_loss("tables that this scene does not use in the open are left out")
        for name, table in self._rules.tables.items():
            if used_columns.get(name) and table.ask is None:
                uses_all_columns = ALL_COLUMNS in used_columns[name]
                columns = [
                    column
                    for column in get_columns(table)
                    if uses_all_columns or column in used_columns[name]
                ]
                # Omit columns of conditions: they are expressions, not text for players.
                columns = [
                    column for column in columns if not is_condition_column(table, column)
                ] or columns
                yield from render_table(self._scene, self._outline, name, columns)

    def _render_lists(self) -> Iterator[str]:
        for name, outcome_list in self._rules.lists.items():
            if name in self._outline.lists:
                yield format_heading(3, outcome_list.ask or format_caption(name))
                yield format_list(
                    line
                    for item, (step, help, _) in outcome_list.items.items()
                    if self._is_shown(step) or is_chosen_by_player(outcome_list)
                    for line in self._render_step(step, step.title or format_caption(item), help)
                )

    def _render_outcomes(self, odds: Odds | None) -> Iterator[str]:
        rules, rows = self._rules, []
        for name, (step, win, _) in rules.outcomes.items():
            is_shown = self._is_shown(step)
            has_constant_text = (
                is_shown and step.say and all(isinstance(part, str) for part in step.say.parts)
            )
            say_text = format_cell(self._scene, step.say) if step.say and has_constant_text else ""
            label = format_bold(step.title or format_caption(name)) + " (a win)" * win
            row = [". ".join(filter(None, [label, escape_inline(step.explain or "") or say_text]))]
            rows.append([*row, format_probability(odds, name)] if odds else row)
        if odds and NONTERMINATING_OUTCOME in odds.outcomes:
            rows.append(["**Play never ends**", format_probability(odds, NONTERMINATING_OUTCOME)])
        if odds:
            yield format_odds_summary(odds, self._describe_winner())
        is_table = odds and len(rows) > 1
        yield (
            format_table(["Ending", "Chance"], rows)
            if is_table
            else format_list(row[0] for row in rows)
        )

    def _describe_winner(self) -> str:
        sides = [seat.side for seat in self._rules.seats.values()]
        first_seat = escape_inline(format_caption(next(iter(self._rules.seats))))
        if len(set(sides)) == 1:
            return "you win"
        return f"{first_seat}'s side wins" if sides.count(sides[0]) > 1 else f"{first_seat} wins"


def _has_fixed_secrets(rules: Rules) -> bool:
    """Return whether `rules` have a secret table, or a subgame with one or with a secret start."""
    return any(table.secret for table in rules.tables.values()) or any(
        _has_fixed_secrets(setup.rules)
        or any(setup.rules.get_var(name).seen_by is not None for name in setup.starts)
        for subgame in rules.subgames.values()
        if (setup := subgame.setup)
    )


def _format_paragraphs(text: str | None) -> list[str]:
    return [escape_block(paragraph) for paragraph in (text or "").split("\n\n")]


def _format_labelled_text(label: str | None, text: str) -> str:
    return (
        ". ".join(filter(None, [format_bold(label), escape_inline(text.strip())]))
        if label
        else escape_block(text)
    )


def _format_value(value: Value) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return format_caption(format_value(value))
