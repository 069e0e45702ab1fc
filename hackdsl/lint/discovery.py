"""Find the rulesets in a directory."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hackdsl.diagnostics import RulesetError
from hackdsl.model.files import read_source

_EXCLUDED_DIRECTORIES = ("node_modules", "site-packages", "__pycache__")


def find_rulesets(directory: str) -> Iterator[str]:
    """Yield ruleset paths recursively, in name order, skipping hidden and package directories."""
    walk_errors: list[OSError] = []
    for parent, subdirectories, names in os.walk(directory, onerror=walk_errors.append):
        subdirectories[:] = sorted(
            name for name in subdirectories if name[0] != "." and name not in _EXCLUDED_DIRECTORIES
        )
        paths = (Path(parent, name) for name in sorted(names) if name[0] != ".")
        yield from (str(path) for path in paths if _is_ruleset(path))
    # Yield unreadable directories as if they were files, so that each is reported.
    yield from (str(error.filename) for error in walk_errors)


def _is_ruleset(path: Path) -> bool:
    name = path.name.lower()
    if not name.endswith((".yaml", ".yml")) or (path.exists() and not path.is_file()):
        return False
    if name.endswith((".hack.yaml", ".hack.yml")):
        return True
    try:
        return re.search(r"(?im)^hackdsl *: *\d", read_source(path).text) is not None
    except RulesetError:
        return False
