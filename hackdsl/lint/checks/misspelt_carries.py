"""Find a `carry` that misspells the name of an input or var."""

from collections.abc import Iterator

from hackdsl.diagnostics import Diagnostic, quote_text
from hackdsl.lint.context import LintContext
from hackdsl.model.schema_errors import correct_keyword
from hackdsl.syntax.tokens import is_name


def find_misspelt_carries(context: LintContext) -> Iterator[Diagnostic]:
    """Report only near matches: a dissimilar name may be intended for another ruleset."""
    if not context.playable_scenes:
        return
    scenes = context.document.scenes.values()
    names = dict.fromkeys(name for rules in scenes for name in (*rules.inputs, *rules.vars))
    carries = {var.carry for rules in scenes for var in rules.vars.values() if var.carry}
    for name, span in carries:
        if name in names or not context.is_local(span):
            continue
        if not is_name(name):
            hint = "write `carry: true`, and work the value out in an outcome's `set`"
            message = "`carry` takes only a name, so nothing is carried"
            yield Diagnostic("carries-nothing", message, span, hint, "warning")
        elif suggestion := correct_keyword(name, names):
            message = f"no input or var is called {quote_text(name)}, so no scene here takes this"
            hint = f"did you mean {quote_text(suggestion)}?"
            yield Diagnostic("carries-nothing", message, span, hint, "warning")
