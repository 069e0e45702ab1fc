// Start Python with hackdsl in it. This file is copied beside the files that it loads.

const { process } = globalThis;
const isElectronPage = process?.type === "renderer";
const isNode = Boolean(process?.versions?.node) && !isElectronPage;

// Unpacking numpy is much of the start-up time, and most queries never import it.
const LAZY_FINDER = `
import importlib, sys

class LazyFinder:
    def find_spec(self, name, path=None, target=None):
        if name == "numpy" and self.unpack:
            self.unpack()
            self.unpack = None
            importlib.invalidate_caches()

sys.meta_path.insert(0, finder := LazyFinder())
finder
`;

async function readAsset(url) {
  if (isNode && url.protocol === "file:")
    return new Uint8Array(await (await import("node:fs/promises")).readFile(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} cannot be fetched: status ${response.status}`);
  return response.arrayBuffer();
}

async function startPyodide(getUrl) {
  // As it is imported, Pyodide takes any `process` without this flag for Node's.
  const needsFlag = isElectronPage && !process.browser;
  if (needsFlag) process.browser = true;
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map((name) => import(getUrl(name))),
  ).finally(() => needsFlag && delete process.browser);
  const wasmUrl = getUrl("pyodide.asm.wasm");
  if (isNode) {
    const indexURL = (await import("node:url")).fileURLToPath(new URL(".", wasmUrl));
    return loadPyodide({ indexURL, createPyodideModule });
  }
  return loadPyodide({
    // Pyodide appends the file's name. In a fragment, that leaves even a blob URL intact.
    indexURL: `${wasmUrl}#/`,
    stdLibURL: getUrl("python_stdlib.zip").href,
    lockFileURL: getUrl("pyodide-lock.json").href,
    createPyodideModule,
  });
}

/** Return a Pyodide instance with hackdsl installed. `getUrl` locates a runtime file by name. */
export async function startPython(getUrl = (name) => new URL(name, import.meta.url)) {
  const [python, numpy, ...archives] = await Promise.all([
    startPyodide(getUrl),
    ...["numpy.zip", "engine.zip", "libraries.zip"].map((name) => readAsset(getUrl(name))),
  ]);
  const extractDir = python.pyimport("site").getsitepackages()[0];
  const unpack = (archive) => python.unpackArchive(archive, "zip", { extractDir });
  archives.forEach(unpack);
  python.runPython(LAZY_FINDER).unpack = () => unpack(numpy);
  return python;
}
