"""Convert an odds query to a `Setup` and `Preferences` for the solver."""

from collections.abc import Sequence
from typing import NamedTuple

from hackdsl.analysis.carried_secrets import (
    Prior,
    compute_common_prior,
    is_carried,
    prepend_prior_draw,
)
from hackdsl.analysis.gm_only_tactics import require_player_ratings
from hackdsl.check.expressions import sum_if_pool
from hackdsl.check.scene import check_scene
from hackdsl.diagnostics import InputError, Report, RulesetError, Source
from hackdsl.encounters.compiled_ruleset import CompiledRuleset
from hackdsl.encounters.encounter import Encounter
from hackdsl.ir.domains import match_name, resolve_name
from hackdsl.ir.plan import Plan
from hackdsl.limits import Budget
from hackdsl.runtime.setup import Setting, Setup, apply_settings
from hackdsl.solver.impossible_secrets import require_possible_secrets
from hackdsl.solver.objective import Preferences
from hackdsl.syntax.expressions import parse_source
from hackdsl.syntax.tree import Expr


class OddsQuery(NamedTuple):
    scene: str
    settings: Sequence[Setting]
    goal: Sequence[str] | None = None
    of: str | None = None
    maximise: str | None = None
    minimise: str | None = None
    tactics: str | None = None
    exact: bool = False
    prior: Prior | None = None  # The prior over carried secrets.

    def attach_prior(
        self,
        compiled_ruleset: CompiledRuleset,
        previous_encounter: Encounter | None,
        budget: Budget,
    ) -> "OddsQuery":
        """Return this query with the prior over the secrets carried from `previous_encounter`.

        `settings` already has their actual values.
        """
        if previous_encounter is None:
            return self
        plan = compiled_ruleset.resolve_plan(self.scene, self.settings)[0]
        return self._replace(
            prior=compute_common_prior(previous_encounter, plan, self.settings, budget)
        )


def resolve_query(compiled_ruleset: CompiledRuleset, query: OddsQuery) -> tuple[Setup, Preferences]:
    scene, settings, goal, of, maximise, minimise, tactics, exact, prior = query
    if maximise is not None and minimise is not None:
        raise InputError("bad-value", "give something to maximise or to minimise, not both")
    setup, remaining_settings = (
        compiled_ruleset.create_validated_setup(scene, settings),
        compiled_ruleset.resolve_plan(scene, settings)[1],
    )
    if (of, maximise, minimise) != (None, None, None):
        setup = apply_settings(_recompile_with_query(setup.plan, query), remaining_settings)
    plan = setup.plan
    # Skip carried values: another encounter's rules produced them, not this scene's rolls.
    setting_spans = {
        plan.vars[name].slot: setting.value.span
        for setting in remaining_settings
        if (name := match_name(setting.name.text, list(plan.vars))) and not is_carried(setting)
    }
    require_possible_secrets(setup, setting_spans)
    if tactics is not None:
        if not plan.rules.tactics:
            raise InputError("unknown-name", "this scene has no `tactics`")
        tactics = resolve_name("tactics", tactics, list(plan.rules.tactics))
        require_player_ratings(setup, tactics)
    sign = 1 if minimise is None else -1
    return prepend_prior_draw(prior or {}, setup), Preferences(
        compiled_ruleset.resolve_goal(scene, goal), goal is not None, sign, tactics, exact
    )


def _recompile_with_query(plan: Plan, query: OddsQuery) -> Plan:
    """Recompile `plan` with the query's score, and its `of` expression as the measure."""
    report, rules, measure = Report(), plan.rules, None
    is_score_undeclared = "score" not in {
        *rules.vars,
        *rules.inputs,
        *rules.functions,
        *rules.tables,
    }

    def parse_option(option: str, text: str) -> Expr:
        if rules.score and is_score_undeclared and text.strip() == "score":
            return rules.score
        return parse_source(Source(f"<{option}>", text), report)

    for option, text in (("maximise", query.maximise), ("minimise", query.minimise)):
        if text is not None:
            rules = rules._replace(score=parse_option(option, text))
    if query.of is not None:
        measure = parse_option("of", query.of)
    plan, _ = check_scene(rules, report, measure=measure)
    if report.errors:
        raise RulesetError.from_diagnostics(report.errors)
    if plan.measure and plan.measure.uses.rolls_dice:
        message = "a value at the end cannot roll dice"
        hint = "keep the roll in a var, and name that"
        raise InputError("misplaced-roll", message, plan.measure.span, hint)
    return plan._replace(measure=plan.measure and sum_if_pool(plan.measure))
