// The worker's side of `worker.js`. An object's handle is the ID of the call that returned it.

import * as hackdsl from "./index.js";
import { importExternal } from "./runtime.js";

const objects = new Map([[0, hackdsl]]);

async function handleMessage(port, { runtime, release, id, handle, name, json }) {
  if (runtime !== undefined) return hackdsl.useRuntime(runtime);
  if (release) return objects.delete(release);
  const resolveReference = (_, value) =>
    value?.["\0"] === "progress"
      ? (progress) => port.postMessage({ id, progress })
      : (objects.get(value?.["\0"]) ?? value);
  try {
    const [isOmitted, values] = JSON.parse(json, resolveReference);
    const member = objects.get(handle)[name];
    const args = values.map((value, index) => (isOmitted[index] ? undefined : value));
    const value = await (typeof member === "function" ? member(...args) : member);
    const className = value?.[Symbol.toStringTag];
    if (className) objects.set(id, value);
    port.postMessage(className ? { id, className } : { id, value });
  } catch (error) {
    port.postMessage({ id, error: { ...error, message: error.message } });
  }
}

if (globalThis.WorkerGlobalScope) onmessage = ({ data }) => handleMessage(globalThis, data);
else
  importExternal("node:worker_threads").then(({ parentPort }) =>
    parentPort.on("message", (message) => handleMessage(parentPort, message)),
  );
