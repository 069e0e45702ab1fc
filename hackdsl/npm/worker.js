// The package's API, run in a worker. Every field and method gives a promise.

import { createWrapper, FUNCTIONS, HackdslError } from "./members.js";
import { importExternal, isNode } from "./runtime.js";

export { HackdslError };

async function startThread(onMessage, onError) {
  if (isNode) {
    const { Worker } = await importExternal("node:worker_threads");
    const thread = new Worker(new URL("worker-thread.js", import.meta.url));
    return thread.on("message", onMessage).on("error", onError);
  }
  const thread = new Worker(new URL("worker-thread.js", import.meta.url), { type: "module" });
  thread.onmessage = ({ data }) => onMessage(data);
  thread.onerror = ({ message }) => onError(new Error(message ?? "the worker could not start"));
  return thread;
}

export async function startWorker(runtime) {
  const pendingCalls = new Map();
  const handles = new WeakMap();
  const registry = new FinalizationRegistry((handle) => thread.postMessage({ release: handle }));
  let [lastId, failure] = [0, undefined];

  function stop(error) {
    failure = error;
    for (const { reject } of pendingCalls.values()) reject(error);
    pendingCalls.clear();
    thread.terminate();
  }

  function wrapHandle(className, handle) {
    const wrapper = createWrapper(className, (name, args) => call(handle, name, args, wrapper));
    handles.set(wrapper, handle);
    registry.register(wrapper, handle);
    return wrapper;
  }

  function onMessage({ id, progress, error, className, value }) {
    const pendingCall = pendingCalls.get(id);
    if (progress !== undefined) return pendingCall?.onProgress(progress);
    pendingCalls.delete(id);
    if (error)
      pendingCall?.reject(
        error.code ? new HackdslError({ error, ...error }) : new Error(error.message),
      );
    else pendingCall?.resolve(className ? wrapHandle(className, id) : value);
  }

  // `wrapper` is retained so that its handle outlives the call.
  const call = (handle, name, args, wrapper) =>
    new Promise((resolve, reject) => {
      if (failure) throw failure;
      const pendingCall = { resolve, reject, wrapper };
      const json = JSON.stringify([args.map((arg) => arg === undefined), args], (key, value) => {
        if (typeof value !== "function")
          return handles.has(value) ? { "\0": handles.get(value) } : value;
        if (key !== "progress")
          throw new TypeError('only `progress` may be a function in a worker; use `dice: "ask"`');
        pendingCall.onProgress = value;
        return { "\0": "progress" };
      });
      pendingCalls.set(++lastId, pendingCall);
      thread.postMessage({ id: lastId, handle, name, json });
    });

  const thread = await startThread(onMessage, stop);
  thread.postMessage({ runtime: runtime instanceof URL ? runtime.href : (runtime ?? null) });
  const error = { severity: "error", code: "stopped", message: "the worker was terminated" };
  return {
    ...Object.fromEntries(FUNCTIONS.map((name) => [name, (...args) => call(0, name, args)])),
    terminate: () => stop(new HackdslError({ error })),
  };
}
