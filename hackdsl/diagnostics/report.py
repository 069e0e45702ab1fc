"""The `Diagnostic` record, and the `Report` that collects diagnostics."""

from typing import Any, Literal, NamedTuple

from hackdsl.diagnostics.formatting import replace_control_characters
from hackdsl.diagnostics.source import Span

Severity = Literal["error", "warning", "note"]

_EXCERPT_WIDTH = 160


class Diagnostic(NamedTuple):
    code: str
    message: str
    span: Span | None = None
    hint: str | None = None
    severity: Severity = "error"

    def to_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        if self.span:
            end_line, end_column = self.span.source.get_position(self.span.end)
            fields = {
                "file": self.span.source.name,
                "line": self.span.line,
                "column": self.span.column,
                "end_line": end_line,
                "end_column": end_column,
            }
        fields |= {"severity": self.severity, "code": self.code, "message": self.message}
        return fields | ({"hint": self.hint} if self.hint else {})

    def __str__(self) -> str:
        lines = [f"{self.severity}[{self.code}]: {self.message}"]
        margin = " "
        if self.span:
            lines[0] = f"{self.span.source.name}:{self.span.line}:{self.span.column}: {lines[0]}"
            margin = " " * len(str(self.span.line))
            if self.span.source.text:
                excerpt, carets = _format_excerpt(self.span)
                lines += [f"{margin} |", f"{self.span.line} | {excerpt}", f"{margin} | {carets}"]
        if self.hint:
            lines.append(f"{margin} = hint: {self.hint}")
        return replace_control_characters("\n".join(lines))


def _format_excerpt(span: Span) -> tuple[str, str]:
    """Return an excerpt of the first line of `span`, and the carets that underline the span."""
    line, column = span.source.get_line(span.line), span.column - 1
    start_column = max(0, min(column - _EXCERPT_WIDTH // 2, len(line) - _EXCERPT_WIDTH))
    excerpt = line[start_column : start_column + _EXCERPT_WIDTH].replace("\t", " ")
    width = max(1, min(span.end - span.start, len(excerpt) - (column - start_column)))
    return excerpt, " " * (column - start_column) + "^" * width


class Report:
    """Collects and deduplicates diagnostics, so that one run reports all of them."""

    def __init__(self) -> None:
        self._diagnostics: dict[tuple[str, object], Diagnostic] = {}

    def add(self, diagnostic: Diagnostic) -> None:
        self._diagnostics.setdefault(
            (diagnostic.code, diagnostic.span or diagnostic.message), diagnostic
        )

    def extend(self, other: "Report") -> None:
        for diagnostic in other._diagnostics.values():
            self.add(diagnostic)

    def add_error(
        self, code: str, span: Span | None, message: str, hint: str | None = None
    ) -> None:
        self.add(Diagnostic(code, message, span, hint))

    def add_warning(
        self, code: str, span: Span | None, message: str, hint: str | None = None
    ) -> None:
        self.add(Diagnostic(code, message, span, hint, "warning"))

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """All diagnostics, sorted by file and offset."""
        return sorted(
            self._diagnostics.values(),
            key=lambda diagnostic: (
                (diagnostic.span.source.name, diagnostic.span.start) if diagnostic.span else ("", 0)
            ),
        )

    @property
    def errors(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.severity == "error"]

    def __len__(self) -> int:
        return len(self._diagnostics)
