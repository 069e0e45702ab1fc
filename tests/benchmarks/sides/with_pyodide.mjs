// Time one query under the site's runtime, once started: with_pyodide.mjs RUNTIME GAMES SOURCE

const [runtime, games, source] = process.argv.slice(2);
const python = await (await import(`${runtime}/python.js`)).startPython();
python.mountNodeFS("/games", games);
python.runPython("import os, hackdsl; os.chdir('/games'); hackdsl.load('skirmish')");
const startTime = performance.now();
const win = python.runPython(`float(${source}.win)`);
console.log(JSON.stringify({ seconds: (performance.now() - startTime) / 1000, win }));
