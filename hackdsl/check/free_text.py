"""Check that the rules only repeat a free-text arg, since they never see its real value."""

from hackdsl.diagnostics import Report, quote_text
from hackdsl.ir.constructs import as_announcement
from hackdsl.ir.plan import Plan, collect_statements
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import If, Load, Reveal, Term, Text


def check_free_text_uses(plan: Plan, report: Report) -> None:
    params = (param for block in plan.blocks for move in block.moves for param in move.params)
    text_slots = {param.slot for param in params if param.prompt is not None}
    if not text_slots:
        return
    terms = [term for block in plan.blocks for term in block.get_terminator_terms()]
    # Blocks are in emission order, so a copy is seen before its uses.
    for statement in collect_statements(plan.blocks):
        slot, term = statement.slot, statement.term
        if (slot and slot.kind == "var") or not _is_only_repeated(term, text_slots):
            terms.append(term)
        elif slot and not text_slots.isdisjoint(term.uses.reads):
            text_slots.add(slot)
    for term in terms:
        for slot in text_slots & term.uses.reads:
            message = f"{quote_text(slot.name)} is free text, which the rules can only repeat"
            hint = f"use it only in a `say`, as `{{{slot.name}}}`"
            report.add_error("wrong-type", term.span, message, hint)


def _is_only_repeated(term: Term, text_slots: set[Slot]) -> bool:
    if isinstance(term, Load) or text_slots.isdisjoint(term.uses.reads):
        return True
    if isinstance(term, If) and not text_slots.isdisjoint(term.args[0].uses.reads):
        return False
    is_transparent = isinstance(term, Text | Reveal | If) or as_announcement(term) is not None
    return is_transparent and all(_is_only_repeated(arg, text_slots) for arg in term.args)
