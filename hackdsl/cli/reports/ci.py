"""Report `validate` findings to CI services, as GitHub workflow commands or SARIF 2.1.0."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from hackdsl.cli.files import write_document
from hackdsl.cli.output import echo_json
from hackdsl.cli.reports.findings import Finding, echo_summary
from hackdsl.diagnostics import replace_control_characters
from hackdsl.diagnostics.registry import load_code_definitions

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})
_SARIF_ESCAPES = str.maketrans({"{": "{{", "}": "}}"})


class _LocatedFinding(NamedTuple):
    path: Path  # Relative to the repository root, as CI services require.
    fields: dict[str, Any]
    text: str


def _locate_finding(finding: Finding) -> _LocatedFinding:
    """Locate `finding` in the repository.

    One in an external base ruleset is attributed to the file that extends it.
    """
    fields, (_, message, _, hint, _) = finding.to_json(), finding.diagnostic
    text = f"{message}\nhint: {hint}" if hint else message
    validated_path, path = (
        Path(os.path.realpath(replace_control_characters(file_name)))
        for file_name in (finding.validated_path, finding.file)
    )
    root = _find_repository_root(validated_path)
    if (
        not path.is_relative_to(root)
        and validated_path.is_relative_to(root)
        and validated_path.is_file()
    ):
        text = f"in {path.name}, line {fields['line']}: {text}"
        path, fields = validated_path, Finding("", finding.diagnostic._replace(span=None)).to_json()
    return _LocatedFinding(
        path.relative_to(root) if path.is_relative_to(root) else path, fields, text
    )


def _find_repository_root(file: Path) -> Path:
    """Return the repository root of `file`.

    The working directory's repository takes precedence, so that a submodule counts as part of it.
    """
    working_directory = Path.cwd()
    for directory in (working_directory, *working_directory.parents, *file.parents):
        if file.is_relative_to(directory) and os.path.exists(directory / ".git"):  # noqa: PTH110
            return directory
    return Path(os.environ.get("GITHUB_WORKSPACE") or working_directory).resolve()


def echo_annotations(findings: Sequence[Finding], file_count: int) -> None:
    for path, fields, text in map(_locate_finding, findings):
        properties = {"file": path.as_posix(), "line": fields["line"], "col": fields["column"]}
        # GitHub ignores the columns of a multi-line annotation.
        if fields.get("end_line") == fields["line"]:
            properties["endColumn"] = max(fields["column"], fields["end_column"] - 1)
        properties["title"] = fields["code"]
        encoded_properties = (
            f"{key}={str(value).translate(_PROPERTY_ESCAPES)}" for key, value in properties.items()
        )
        level = "notice" if fields["severity"] == "note" else fields["severity"]
        command = f"::{level} {','.join(encoded_properties)}::{text.translate(_MESSAGE_ESCAPES)}"
        write_document(replace_control_characters(command) + "\n", None)
    echo_summary(findings, file_count)


def echo_sarif(findings: Sequence[Finding], file_count: int) -> None:
    from importlib.metadata import version

    codes = sorted({finding.diagnostic.code for finding in findings})
    driver = {
        "name": "hackdsl",
        "version": version("hackdsl"),
        "rules": [*map(_build_sarif_rule, codes)],
    }
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": [_build_sarif_result(*_locate_finding(finding)) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    echo_json({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _build_sarif_message(text: str) -> dict[str, str]:
    # A single brace would start a placeholder, and `[text](target)` would be a link.
    return {"text": text.translate(_SARIF_ESCAPES).replace("](", "] (")}


def _build_sarif_rule(code: str) -> dict[str, Any]:
    definition = load_code_definitions()[code]
    suppression_help = f"A warning or note is silenced by `# hackdsl: ignore {code}` on its line."
    return {
        "id": code,
        "shortDescription": _build_sarif_message(definition.summary),
        "fullDescription": _build_sarif_message(definition.description),
        "help": _build_sarif_message(f"{definition.description}\n\n{suppression_help}"),
    }


def _build_sarif_result(path: Path, fields: dict[str, Any], text: str) -> dict[str, Any]:
    region = {"startLine": fields["line"], "startColumn": fields["column"]}
    if "end_line" in fields:
        region |= {"endLine": fields["end_line"], "endColumn": fields["end_column"]}
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())
    return {
        "ruleId": fields["code"],
        "level": fields["severity"],
        "message": _build_sarif_message(text),
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }
