"""Import and export of rulesets. `docs/convert.md` describes each format."""

from hackdsl.convert.exporting.formats import export
from hackdsl.convert.importing.formats import import_tables, list_tables
from hackdsl.convert.results import Converted

__all__ = ["Converted", "export", "import_tables", "list_tables"]
