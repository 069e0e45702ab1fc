"""Find the rules that no example covers."""

from collections.abc import Iterator

from hackdsl.diagnostics import Diagnostic
from hackdsl.encounters.compiled_ruleset import CompiledRuleset
from hackdsl.engine.roll_annotations import AnnotatingMachine
from hackdsl.lint.checks.unreachable_rules import find_outermost_unreached
from hackdsl.lint.context import LintContext
from hackdsl.lint.explore.coverage import CoverageMachine, instrument_plan
from hackdsl.runtime.setup import Setup


class _CoveragePlayMachine(CoverageMachine, AnnotatingMachine):
    """A machine for play that records coverage."""


class CoverageRuleset(CompiledRuleset):
    """A compiled ruleset that records which rules its games execute."""

    def __init__(self, compiled_ruleset: CompiledRuleset) -> None:
        vars(self).update(vars(compiled_ruleset))
        self.reached: dict[str, set[int]] = {name: set() for name in compiled_ruleset.plans}

    def get_machine(self, scene: str, setup: Setup, has_pauses: bool = False) -> AnnotatingMachine:
        if setup.plan is not self.plans[scene]:
            # Other rosters may give the plan other blocks.
            return super().get_machine(scene, setup, has_pauses)
        return _CoveragePlayMachine(
            instrument_plan(setup.build_initialised_plan()), self.reached[scene]
        )


def find_uncovered_rules(
    context: LintContext, coverage_ruleset: CoverageRuleset
) -> Iterator[Diagnostic]:
    if not context.playable_scenes:
        return
    hint = "add one under `examples`, so that a slip here fails the check"
    if not any(coverage_ruleset.reached.values()):
        yield Diagnostic(
            "no-example", "no example plays this ruleset", context.file_start_span, hint, "note"
        )
        return
    reached = [
        (scene.plan, scene.get_blocks(coverage_ruleset.reached[scene.name]))
        for scene in context.playable_scenes
    ]
    for rule, span in find_outermost_unreached(context, reached):
        yield Diagnostic("no-example", f"no example plays {rule}", span, hint, "note")
