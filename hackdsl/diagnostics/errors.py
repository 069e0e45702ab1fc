"""The exception hierarchy of hackdsl."""

from collections.abc import Sequence
from typing import Any, Self

from hackdsl.diagnostics.report import Diagnostic
from hackdsl.diagnostics.source import Span


class HackdslError(Exception):
    """The base class of errors in user input. `str(error)` is formatted for display."""

    def __init__(
        self, code: str, message: str, span: Span | None = None, hint: str | None = None
    ) -> None:
        super().__init__(code, message)
        self.diagnostics = [Diagnostic(code, message, span, hint)]

    @classmethod
    def from_diagnostics(cls, diagnostics: Sequence[Diagnostic]) -> Self:
        error = cls(diagnostics[0].code, diagnostics[0].message)
        error.diagnostics = list(diagnostics)
        return error

    @property
    def code(self) -> str:
        return self.diagnostics[0].code

    @property
    def message(self) -> str:
        return self.diagnostics[0].message

    @property
    def hint(self) -> str | None:
        return self.diagnostics[0].hint

    def attach_span(self, span: Span) -> Self:
        """Set the first diagnostic's position to `span` unless it has one, and return `self`."""
        if self.diagnostics[0].span is None:
            self.diagnostics[0] = self.diagnostics[0]._replace(span=span)
        return self

    def to_json(self) -> dict[str, Any]:
        first, *others = (diagnostic.to_json() for diagnostic in self.diagnostics)
        return first | ({"others": others} if others else {})

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class RulesetError(HackdslError):
    """A ruleset or an expression cannot be read, or fails its checks."""


class InputError(HackdslError):
    """A setting, scene, seat, scripted face or other input file is invalid."""


class MoveError(HackdslError):
    """A move cannot be parsed or is illegal. The game is unchanged."""


class PlayError(HackdslError):
    """The rules failed at run time, such as by dividing by zero. The game is unchanged."""


class SaveError(HackdslError):
    """A saved game cannot be read or written."""


class LimitError(HackdslError):
    """A documented limit was exceeded."""

    @property
    def is_rule_limit(self) -> bool:
        """Whether one rule exceeds a fixed limit, so that a larger budget cannot help."""
        return not isinstance(self, BudgetError) and self.diagnostics[0].span is not None


class BudgetError(LimitError):
    """A computation exceeded its work budget."""
