"""Read pasted text and uploaded files for the roster editor."""

from base64 import b64decode
from typing import Any

from hackdsl import InputError, limits
from hackdsl.diagnostics import Report
from hackdsl.ir.domains import resolve_name
from hackdsl.model.files import decode_settings_file, make_source
from hackdsl.rosters import editing
from hackdsl.web.service.lobby import Job


def read_roster_input(job: Job) -> dict[str, Any]:
    """Return the editor's new `rows`, or a `bestiary` to pick from, and `notes`."""
    body, report, compiled_ruleset = job.body, Report(), job.load()[0].compiled_ruleset
    rosters = compiled_ruleset.get_rosters(
        compiled_ruleset.resolve_scene(body.get("scene"))
    ).rosters
    roster = rosters[resolve_name("roster", body["roster"], list(rosters))]
    rows, bestiary = body.get("rows") or [], None
    if file := body.get("file"):
        try:
            data = b64decode(file["base64"], validate=True)
        except ValueError:
            raise InputError("bad-request", "`file.base64` is not valid Base64") from None
        table = editing.read_table(roster, decode_settings_file(file["name"], data))
        if body.get("is_bestiary") or len(table.rows) > limits.ROSTER_ROWS.maximum:
            bestiary = editing.list_bestiary_rows(roster, table, report)
        else:
            rows = editing.apply_table(roster, rows, table, report)
    else:
        source = make_source("pasted.tsv", body.get("pasted") or "")
        position = body.get("row_index") or 0, body.get("column_index") or 0
        rows = editing.paste_text(roster, rows, source, position, report)
    # A cell with an error keeps its text, and is reported when the editor's rows are applied.
    notes = [note.message for note in report.diagnostics if note.severity == "note"]
    return {"rows": rows, "bestiary": bestiary, "notes": notes}
