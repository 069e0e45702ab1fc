"""List the built-in rulesets by reading only their headers."""

import re
from typing import Any

from hackdsl.diagnostics import Report, Source
from hackdsl.model.files import list_builtin_rulesets, read_source
from hackdsl.syntax.nodes import Mapping, Scalar
from hackdsl.syntax.yaml_reader import read_yaml
from hackdsl.util import resources

_FIRST_RULE = re.compile(
    r"^(?!hackdsl:|title:|about:|version:|licen[cs]e:|credit:|extends:)\w+:", re.MULTILINE
)


def list_catalogue_entries() -> list[dict[str, Any]]:
    featured = (resources.RULESETS / "featured.txt").read_text("utf-8").split()
    entries = []
    for name, path in list_builtin_rulesets().items():
        header = _FIRST_RULE.split(read_source(path).text, 1)[0]
        root = read_yaml(Source(str(path), header), Report())
        fields = root.entries.items() if isinstance(root, Mapping) else ()
        header_values = {
            key: entry[1].text.strip() for key, entry in fields if isinstance(entry[1], Scalar)
        }
        directory = "" if path.parent == resources.RULESETS else path.parent.name
        metadata = {"title": header_values.get("title", name), "about": header_values.get("about")}
        entries.append({"name": name, "path": str(path), "folder": directory, **metadata})
    rank = {name: index for index, name in enumerate(featured)}
    return sorted(entries, key=lambda entry: (rank.get(entry["name"], len(rank)), entry["folder"]))
