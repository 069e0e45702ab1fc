"""The kernel's run-time library, in the Python subset that `hackdsl.wasm.language` describes."""
