"""Paths of the bundled rulesets, grammars and documentation."""

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).parents[1]
# These directories are inside the package in a wheel, and beside it in a source checkout.
_DATA_DIRECTORY = (
    _PACKAGE_DIRECTORY if (_PACKAGE_DIRECTORY / "grammars").is_dir() else _PACKAGE_DIRECTORY.parent
)

DOCS = _DATA_DIRECTORY / "docs"
GRAMMARS = _DATA_DIRECTORY / "grammars"
RULESETS = _DATA_DIRECTORY / "rulesets"
