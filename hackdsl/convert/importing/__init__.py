"""Read tables from another format, as a ruleset."""
