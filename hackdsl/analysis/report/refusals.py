"""Express, as a term at a choice, whether the rules would refuse a move before any roll."""

from hackdsl.analysis.report.substitution import Substitution
from hackdsl.ir.graphs import compute_predecessors, iter_reachable
from hackdsl.ir.plan import Block, Branch, Jump, Plan, Refuse, Switch
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import If, Term, make_comparison, make_literal, make_option
from hackdsl.ir.types import BOOLEAN


class RefusalTests:
    """Each test is the weakest precondition of a refusal. It misses one that follows a loop."""

    def __init__(self, plan: Plan) -> None:
        def get_successors(block: Block) -> list[Block]:
            return [] if block.moves or block.starts_with_roll else list(block.get_successors())

        predecessors = compute_predecessors(plan.blocks, get_successors)
        refusals = [block for block in plan.blocks if isinstance(block.terminator, Refuse)]
        self._refusing_blocks = set(iter_reachable(refusals, predecessors.__getitem__))
        self._false = make_literal(False, plan.rules.span)
        self._tests: dict[Block, Term] = {}

    def get_test(self, block: Block) -> Term | None:
        """Return a test that running from `block` is refused, or None if it never is."""
        return self._build_test(block) if block in self._refusing_blocks else None

    def _build_test(self, block: Block) -> Term:
        if block in self._refusing_blocks and block not in self._tests:
            self._tests[block] = self._false  # This ends any cycle.
            test = self._build_terminator_test(block)
            for statement in reversed(block.statements):
                if statement.slot and statement.slot in test.uses.reads:
                    replacements: dict[Term | Slot, Term] = {statement.slot: statement.term}
                    substitution = Substitution(replacements, statement.term.uses, is_nested=False)
                    test = substitution.rewrite_term(test)
            self._tests[block] = test
        return self._tests.get(block, self._false)

    def _build_terminator_test(self, block: Block) -> Term:
        match block.terminator:
            case Jump(target):
                return self._build_test(target)
            case Branch(condition, then, otherwise):
                arms = self._build_test(then), self._build_test(otherwise)
                return If((condition.term, *arms), BOOLEAN, condition.span)
            case Switch(condition, targets):
                test: Term = self._false
                for name, target in targets.items():
                    option = make_option(name, condition.span)
                    is_selected = make_comparison("==", condition.term, option, condition.span)
                    test = If((is_selected, self._build_test(target), test), BOOLEAN, option.span)
                return test
        return make_literal(True, self._false.span)
