"""Report `validate` findings as text or JSON."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from hackdsl.cli.output import StyledText, TextStyle, echo, echo_diagnostic, echo_json
from hackdsl.diagnostics import Diagnostic


class Finding(NamedTuple):
    validated_path: str  # The path or name that was being validated.
    diagnostic: Diagnostic

    @property
    def file(self) -> str:
        span = self.diagnostic.span
        return span.source.name if span else self.validated_path

    def to_json(self) -> dict[str, Any]:
        return {"file": self.file, "line": 1, "column": 1} | self.diagnostic.to_json()


def echo_findings(findings: Sequence[Finding], file_count: int) -> None:
    for finding in findings:
        echo_diagnostic(finding.diagnostic)
        echo()
    echo_summary(findings, file_count)


def echo_findings_json(findings: Sequence[Finding], file_count: int) -> None:
    echo_json([finding.to_json() for finding in findings])


def echo_summary(findings: Sequence[Finding], file_count: int) -> None:
    counts = Counter(finding.diagnostic.severity for finding in findings)
    parts = [
        _format_count(counts[severity], severity)
        for severity in ("error", "warning", "note")
        if counts[severity]
    ]
    if not (counts["error"] or counts["warning"]):
        parts.insert(0, "no faults")
    style: TextStyle = "bad" if counts["error"] else "warn" if counts["warning"] else "good"
    echo(f"Checked {_format_count(file_count, 'file')}: ", StyledText(", ".join(parts), style), ".")


def _format_count(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
