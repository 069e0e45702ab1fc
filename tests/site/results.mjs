// Print the output of results.py under Pyodide: results.mjs RUNTIME TESTS RULESET...

const [runtime, tests, ...names] = process.argv.slice(2);
const python = await (await import(`${runtime}/python.js`)).startPython();
python.mountNodeFS("/tests", tests);
python.runPython(`
import os, sys
os.chdir("/tests")
sys.path.append("/tests/site")
sys.dont_write_bytecode = True
`);
try {
  console.log(python.pyimport("results").collect_results(names));
} catch ({ message }) {
  console.error(message);
  process.exitCode = 1;
}
