"""Graph algorithms that are compiled to WebAssembly. They do not depend on the ruleset."""
