"""Source positions, diagnostics, and the exceptions that carry them."""

from hackdsl.diagnostics.errors import (
    BudgetError,
    HackdslError,
    InputError,
    LimitError,
    MoveError,
    PlayError,
    RulesetError,
    SaveError,
)
from hackdsl.diagnostics.formatting import (
    format_list,
    is_displayable_line,
    quote_text,
    replace_control_characters,
    suggest_spelling,
)
from hackdsl.diagnostics.report import Diagnostic, Report, Severity
from hackdsl.diagnostics.source import Source, Span

__all__ = [
    "BudgetError",
    "Diagnostic",
    "HackdslError",
    "InputError",
    "LimitError",
    "MoveError",
    "PlayError",
    "Report",
    "RulesetError",
    "SaveError",
    "Severity",
    "Source",
    "Span",
    "format_list",
    "is_displayable_line",
    "quote_text",
    "replace_control_characters",
    "suggest_spelling",
]
