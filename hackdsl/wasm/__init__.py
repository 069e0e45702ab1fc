"""Emit and run WebAssembly modules. This package knows nothing of rulesets."""
