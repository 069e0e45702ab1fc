// Locate the engine's files, and start it.

import { HackdslError } from "./members.js";

export const isNode = Boolean(globalThis.process?.versions?.node && !globalThis.document);

/** Import a module whose specifier bundlers must not resolve. */
export const importExternal = (url) =>
  import(/* @vite-ignore */ /* webpackIgnore: true */ `${url}`);

async function findDefaultDirectory() {
  // A bundler removes `import.meta.url` from CommonJS, and may rewrite a literal path.
  const path = "runtime/";
  if (import.meta.url) return new URL(path, import.meta.url);
  try {
    const { createRequire } = await importExternal("node:module");
    const script = globalThis.process.argv[1];
    return createRequire(script)
      .resolve("hackdsl/runtime/python.js")
      .replace(/python\.js$/, "");
  } catch {
    const hint = "copy the package's `runtime` folder, and give its path to `useRuntime`";
    const message = "the bundle cannot find the engine";
    throw new HackdslError({ error: { severity: "error", code: "no-runtime", message, hint } });
  }
}

async function startFromDirectory(directory) {
  const path = String(directory).replace(/\/?$/, "/");
  const base =
    isNode && !path.startsWith("file:")
      ? (await importExternal("node:url")).pathToFileURL(path)
      : new URL(path, globalThis.location?.href);
  return (await importExternal(new URL("python.js", base))).startPython();
}

async function startFromBlobs(files) {
  const getType = (name) => (name.endsWith(".js") ? "text/javascript" : "application/wasm");
  const createUrl = (name) => URL.createObjectURL(new Blob([files[name]], { type: getType(name) }));
  const { startPython } = await importExternal(createUrl("python.js"));
  return startPython((name) => new URL(createUrl(name)));
}

// Node can import no blob URL, and Pyodide reads only files there.
async function startFromTemporaryFiles(files) {
  const fs = await importExternal("node:fs/promises");
  const directory = await fs.mkdtemp(`${(await importExternal("node:os")).tmpdir()}/hackdsl-`);
  try {
    const entries = Object.entries({ ...files, "package.json": '{"type": "module"}' });
    for (const [name, content] of entries) await fs.writeFile(`${directory}/${name}`, content);
    // Pyodide imports `ws` as it starts, but uses it only for sockets, which the engine lacks.
    await fs.mkdir(`${directory}/node_modules/ws`, { recursive: true });
    await fs.writeFile(`${directory}/node_modules/ws/index.js`, "");
    return await startFromDirectory(directory);
  } finally {
    await fs.rm(directory, { recursive: true });
  }
}

/** Return Pyodide, from a URL, a path, or the contents of the runtime's files by name. */
export async function startRuntime(runtime) {
  runtime ??= await findDefaultDirectory();
  if (typeof runtime === "string" || runtime instanceof URL) return startFromDirectory(runtime);
  return isNode ? startFromTemporaryFiles(runtime) : startFromBlobs(runtime);
}
