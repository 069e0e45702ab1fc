// Replace each Python file under a directory with its bytecode: compile.mjs PYODIDE DIRECTORY

import { pathToFileURL } from "node:url";

const [pyodide, directory] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${pyodide}/pyodide.mjs`));
const python = await loadPyodide();
python.mountNodeFS("/work", directory);
python.runPython(`
from pathlib import Path
from py_compile import PycInvalidationMode, compile

for path in list(Path("/work").rglob("*.py")):
    name = "/".join(path.parts[3:])
    compile(path, f"{path}c", name, True, invalidation_mode=PycInvalidationMode.UNCHECKED_HASH)
    path.unlink()
`);
