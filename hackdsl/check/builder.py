"""Emit statements and terminators into basic blocks, in execution order."""

from hackdsl.check.context import CheckContext
from hackdsl.diagnostics import Span
from hackdsl.ir.plan import (
    Block,
    Branch,
    Jump,
    Origin,
    Statement,
    Switch,
    Terminator,
    compute_postorder,
)
from hackdsl.ir.rewriting import retarget_terminator
from hackdsl.ir.slots import Slot, SlotKind
from hackdsl.ir.terms import Call, Const, Load, Term


class BlockBuilder:
    def __init__(self, context: CheckContext) -> None:
        self._context = context
        self.blocks: list[Block] = []
        self.current_block = self.create_block()
        self.audience: Term | None = None
        self.title: str | None = None  # The title of the innermost step that has one.

    def create_block(self, origin: Origin | None = None) -> Block:
        self._context.charge_work(self._context.rules.span)
        self.blocks.append(Block(len(self.blocks), origin))
        return self.blocks[-1]

    def finalise_blocks(self) -> list[Block]:
        """Thread jumps and return the remaining blocks, renumbered. About half are removed."""
        jump_targets: dict[Block, Block] = {}

        def resolve_jump_target(block: Block) -> Block:
            skipped_blocks = []
            while (
                block not in jump_targets
                and _is_empty_block(block)
                and isinstance(block.terminator, Jump)
            ):
                skipped_blocks.append(block)
                block = block.terminator.target
            block = jump_targets.get(block, block)
            jump_targets.update(dict.fromkeys(skipped_blocks, block))
            return block

        for block in self.blocks:
            if not (block.index and _is_empty_block(block) and isinstance(block.terminator, Jump)):
                block.terminator = retarget_terminator(block.terminator, resolve_jump_target)
        # Retain unreachable rules, so that lint can report them.
        rule_blocks = [block for block in self.blocks if block.origin or block.is_loop_header]
        retained_blocks = sorted(
            compute_postorder(self.blocks[0], *rule_blocks), key=lambda block: block.index
        )
        for index, block in enumerate(retained_blocks):
            block.index = index
        return retained_blocks

    def terminate_block(self, terminator: Terminator, next_block: Block | None = None) -> None:
        """Terminate the current block and continue in `next_block`, or else in a new unreachable
        block.
        """
        self.current_block.terminator = terminator
        self.current_block = next_block or self.create_block()

    def jump_to(self, block: Block) -> None:
        self.terminate_block(Jump(block), block)

    def emit_isolated_terminator(self, terminator: Terminator) -> Block:
        """Emit `terminator` in its own block, where execution can suspend, and return
        that block."""
        block = self.create_block()
        self.jump_to(block)
        self.terminate_block(terminator)
        return block

    def emit_store(self, slot: Slot, term: Term, span: Span) -> Statement:
        # A roll starts a block, because the solver merges equal states just before each roll.
        statement = Statement(slot, term, span, self.audience)
        if term.uses.rolls_dice:
            self.jump_to(self.create_block())
            calls = (
                subterm
                for subterm in term.walk()
                if isinstance(subterm, Call) and subterm.rolls_directly
            )
            statement.title = (
                next((subterm.function.title for subterm in calls), None) or self.title
            )
        self.current_block.statements.append(statement)
        return statement

    def prepend_store(self, block: Block, slot: Slot, value: Const) -> None:
        """Store `value` in `slot` at the start of an earlier `block`."""
        block.statements.insert(0, Statement(slot, value, value.span, None))

    def emit_say(self, text: Term) -> None:
        statement = Statement(None, self.hoist_template_rolls(text), text.span, self.audience)
        self.current_block.statements.append(statement)

    def store_in_new_slot(self, name: str, term: Term, span: Span, kind: SlotKind = "let") -> Slot:
        slot = self._context.create_slot(name, kind, term.type, span)
        self.emit_store(slot, term, span)
        return slot

    def store_in_temporary(self, term: Term) -> Term:
        """Return a term for the current value of `term`, using a temporary unless it is
        constant."""
        return (
            term
            if isinstance(term, Const)
            else Load(self.store_in_new_slot("", term, term.span), term.span)
        )

    def hoist_rolls(self, term: Term) -> Term:
        return self.store_in_temporary(term) if term.uses.rolls_dice else term

    def hoist_template_rolls(self, text: Term) -> Term:
        return (
            text.with_args([self.hoist_rolls(placeholder) for placeholder in text.args])
            if text.args
            else text
        )

    def emit_branch(self, test: Term, then: Block, otherwise: Block) -> Statement:
        """Branch on `test` and continue in `then`."""
        statement = Statement(None, self.hoist_rolls(test), test.span, self.audience)
        self.terminate_block(Branch(statement, then, otherwise), then)
        return statement

    def emit_guard(self, test: Term, otherwise: Block) -> None:
        self.emit_branch(test, self.create_block(), otherwise)

    def create_loop_header(self) -> Block:
        block = self.create_block()
        block.is_loop_header = True
        return block

    def emit_switch(self, name: Term, targets: dict[str, Block]) -> None:
        self.terminate_block(
            Switch(Statement(None, self.hoist_rolls(name), name.span, self.audience), targets)
        )


def _is_empty_block(block: Block) -> bool:
    return not (block.statements or block.origin or block.is_loop_header)
