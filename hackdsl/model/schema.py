"""The JSON Schema of a ruleset, which is the single definition of where each keyword is valid."""

import json
from functools import cache
from typing import Any, TypeAlias

from hackdsl.util.resources import GRAMMARS

Schema: TypeAlias = dict[str, Any]

SCHEMA_PATH = GRAMMARS / "ruleset.schema.json"


@cache
def load_ruleset_schema() -> Schema:
    """Return the schema with every `$ref` resolved. The result has cycles."""
    root: Schema = json.loads(SCHEMA_PATH.read_bytes())
    definitions = root.pop("definitions")

    def resolve_ref(subschema: Schema) -> Schema:
        resolved: Schema = (
            definitions[subschema["$ref"].rpartition("/")[2]] if "$ref" in subschema else subschema
        )
        return resolved

    subschemas = [root, *definitions.values()]
    for subschema in subschemas:
        children = [
            (subschema, keyword)
            for keyword in ("items", "additionalProperties")
            if subschema.get(keyword)
        ]
        children += [
            (subschema["properties"], keyword) for keyword in subschema.get("properties", ())
        ]
        for parent, keyword in children:
            subschemas.append(parent[keyword])
            parent[keyword] = resolve_ref(parent[keyword])
    # Draft-07 needs `allOf` to give a reference its own description.
    for subschema in subschemas:
        for base in subschema.pop("allOf", ()):
            subschema.update(resolve_ref(base) | subschema)
    return root


@cache
def get_step_table_schema() -> Schema:
    """Return the schema of a table that gives steps, whose rows have the schema of a case."""
    sections = load_ruleset_schema()["properties"]
    table: Schema = sections["tables"]["additionalProperties"]
    case = sections["states"]["additionalProperties"]["properties"]["cases"]["additionalProperties"]
    rows = table["properties"]["rows"] | {"additionalProperties": case}
    return table | {"properties": table["properties"] | {"rows": rows}}


@cache
def get_format_keywords() -> frozenset[str]:
    """Return every keyword of the format, from all sections."""
    root: Schema = json.loads(SCHEMA_PATH.read_bytes())
    subschemas = (root, *root["definitions"].values())
    return frozenset(
        keyword for subschema in subschemas for keyword in subschema.get("properties", ())
    )
