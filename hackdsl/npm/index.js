// hackdsl for JavaScript. Every call goes to the Python engine, which runs here in WebAssembly.

import { CLASSES, createWrapper, HackdslError } from "./members.js";
import { startRuntime } from "./runtime.js";

export { HackdslError };

// The key of a JSON object that stands for a callback or a Python object.
const REFERENCE_KEY = "\0";

let configuredRuntime;
let bridgePromise;
// The Python object of each wrapper. Pyodide frees it once the wrapper is collected.
const pythonObjects = new WeakMap();

export function useRuntime(runtime) {
  if (bridgePromise) throw new Error("useRuntime must be called before anything else");
  configuredRuntime = runtime;
}

function callPython(bridge, target, name, args, positionalCount) {
  const references = [];
  let callbackError;
  const wrapCallback = (callback) => (json) => {
    try {
      return JSON.stringify(callback(JSON.parse(json)) ?? null);
    } catch (error) {
      throw (callbackError = error);
    }
  };
  const replaceReference = (_, value) => {
    const reference = typeof value === "function" ? wrapCallback(value) : pythonObjects.get(value);
    return reference ? { [REFERENCE_KEY]: references.push(reference) - 1 } : value;
  };
  const positional = args.slice(0, positionalCount);
  while (positional.length && positional.at(-1) === undefined) positional.pop();
  const json = JSON.stringify([positional, args[positionalCount] ?? {}], replaceReference);
  let response;
  try {
    response = bridge.call(target, name, json, ...references);
  } catch (error) {
    // Existing games are lost, but the next `load` or `restore` starts a new engine.
    if (error.pyodide_fatal_error) bridgePromise = undefined;
    // Node would print all of Pyodide's source with an error that was made there.
    throw callbackError ?? new Error(error.message);
  }
  if (typeof response !== "string") return wrapPythonObject(bridge, response);
  const parsed = JSON.parse(response);
  if (parsed.error) throw new HackdslError(parsed);
  return parsed.value;
}

function wrapPythonObject(bridge, target) {
  const className = target.type.split(".").at(-1);
  const wrapper = createWrapper(className, (name, args) =>
    callPython(bridge, target, name, args, CLASSES[className].methods[name] ?? 0),
  );
  pythonObjects.set(wrapper, target);
  return Object.defineProperty(wrapper, Symbol.toStringTag, { value: className });
}

async function startBridge() {
  const module = (await startRuntime(configuredRuntime)).pyimport("hackdsl.npm.bridge");
  return { call: module.call, package: module.PACKAGE };
}

const createFunction =
  (name, positionalCount) =>
  async (...args) => {
    bridgePromise ??= startBridge().catch((error) => {
      bridgePromise = undefined;
      throw error;
    });
    const bridge = await bridgePromise;
    return callPython(bridge, bridge.package, name, args, positionalCount);
  };

export const load = createFunction("load", 1);
export const restore = createFunction("restore", 1);
export const validate = createFunction("validate", 1);
export const roll = createFunction("roll", 1);
export const rolls = createFunction("rolls", 2);
export const odds = createFunction("odds", 1);
export const catalogue = createFunction("catalogue", 0);
export const import_tables = createFunction("import_tables", 1);
export const list_tables = createFunction("list_tables", 1);
