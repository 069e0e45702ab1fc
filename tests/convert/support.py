"""Load and import small texts, and read a table's odds."""

import json
from textwrap import dedent

import hackdsl
from hackdsl.convert import import_tables


def load_ruleset(text):
    return hackdsl.loads("hackdsl: 1\n" + dedent(text))


def load_single_table(roll, rows):
    table = {"rows": rows} | ({"roll": roll} if roll else {})
    return load_ruleset(f"tables: {json.dumps({'loot': table}, ensure_ascii=False)}")


def import_file(directory, name, content, **options):
    """Write `content` to a file and import it.

    Return the ruleset, which must have no diagnostics, and the notes as text.
    """
    path = directory / name
    path.write_bytes(
        (dedent(content) if isinstance(content, str) else json.dumps(content)).encode()
    )
    text, notes = import_tables(path, **options)
    assert hackdsl.validate_text(text) == []
    return hackdsl.loads(text), "\n".join(map(str, notes))


def get_table_odds(rules, table="loot"):
    outcomes = rules.expression(f"roll({table})").odds().outcomes
    return {value: str(probability) for value, probability in outcomes.items()}
