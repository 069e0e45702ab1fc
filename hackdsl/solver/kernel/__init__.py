"""The compiled executor: a pruned plan lowered to WebAssembly."""
