"""The result of a conversion: its text, and diagnostics for what was not converted."""

from typing import NamedTuple

from hackdsl.diagnostics import Diagnostic, Span, format_list


class Converted(NamedTuple):
    text: str
    notes: list[Diagnostic]


class ConversionLog:
    """Collects warnings and data losses. Each loss is reported once, with all of its subjects."""

    def __init__(self) -> None:
        self._warnings: list[Diagnostic] = []
        self._losses: dict[str, dict[str, None]] = {}

    def warn(
        self, code: str, message: str, span: Span | None = None, hint: str | None = None
    ) -> None:
        self._warnings.append(Diagnostic(code, message, span, hint, "warning"))

    def record_loss(self, description: str, *subjects: str) -> None:
        self._losses.setdefault(description, {}).update(dict.fromkeys(subjects))

    def extend(self, other: "ConversionLog") -> None:
        self._warnings += other._warnings
        for description, subjects in other._losses.items():
            self.record_loss(description, *subjects)

    def get_diagnostics(self) -> list[Diagnostic]:
        losses = (
            f"{description}: {format_list(subjects, 'and')}" if subjects else description
            for description, subjects in self._losses.items()
        )
        return self._warnings + [
            Diagnostic("not-carried", message, severity="note") for message in losses
        ]
