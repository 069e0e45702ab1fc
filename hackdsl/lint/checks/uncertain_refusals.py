"""Find refusals that depend on dice, which make a move's legality unpredictable."""

from collections.abc import Iterator

from hackdsl.diagnostics import Diagnostic
from hackdsl.ir.dataflow import Dataflow
from hackdsl.ir.plan import Block, Choice, Refuse
from hackdsl.ir.slots import NO_SLOTS, Slots
from hackdsl.lint.context import AnalysedScene, LintContext


def find_uncertain_refusals(context: LintContext) -> Iterator[Diagnostic]:
    for scene in context.playable_scenes:
        refusals = [
            (block, block.terminator)
            for block in scene.facts.edges
            if isinstance(block.terminator, Refuse)
        ]
        tainted_slots = _RollTaintAnalysis(scene).solve() if refusals else {}
        for block, refusal in refusals:
            if any(test.term.uses.reads & tainted_slots[block] for test in refusal.guards):
                message = "this refusal depends on dice, so nobody can know which moves are legal"
                hint = "refuse before rolling, or make it a case that says what went wrong"
                yield Diagnostic("uncertain-refusal", message, refusal.text.span, hint, "warning")


class _RollTaintAnalysis(Dataflow[Slots]):
    """Each fact is the set of slots that may depend on a roll made since the last choice."""

    def __init__(self, scene: AnalysedScene) -> None:
        self._edges, self._entry_blocks = scene.facts.edges, set(scene.plan.named_blocks.values())
        super().__init__(list(self._edges), dict.fromkeys(self._edges, NO_SLOTS))

    def transfer(self, block: Block, fact: Slots) -> Iterator[tuple[Block, Slots]]:
        tainted_slots = (
            frozenset(slot for slot in fact if slot.kind == "var")
            if block in self._entry_blocks
            else fact
        )
        for statement in block.statements:
            if statement.slot and (
                statement.term.uses.rolls_dice or statement.term.uses.reads & tainted_slots
            ):
                tainted_slots |= {statement.slot}
            else:
                tainted_slots -= {statement.slot}
        if not isinstance(block.terminator, Choice):
            yield from ((successor, tainted_slots) for successor in self._edges[block])

    def join(self, block: Block, old: Slots, new: Slots, is_back_edge: bool) -> Slots:
        return old | new
