// Request many odds with bounded concurrency, and cache the results.

import { useEffect, useRef, useState } from "../../vendor/preact.js";
import { callApi } from "../api.js";
import { DEBOUNCE_MS } from "../hooks.js";

const CONCURRENCY = 2;

/** Return a lookup from a request's body to its `{odds}` or `{error}`, once that has arrived. */
export function useSweep(bodies, isRunning, onStopped) {
  const results = useRef(new Map()).current;
  const [, setCount] = useState(0);
  const keys = bodies.map((body) => JSON.stringify(body));
  useEffect(() => {
    if (!isRunning) return;
    const controller = new AbortController();
    const { signal } = controller;
    // An error may be transient, so its request is retried.
    const queue = [...new Set(keys)].filter((key) => !results.get(key)?.odds);
    async function drainQueue() {
      for (let key; !signal.aborted && (key = queue.shift());) {
        const result = await callApi("POST", "odds", { body: JSON.parse(key), signal }).then(
          (odds) => ({ odds }),
          (error) => ({ error }),
        );
        if (signal.aborted) return;
        if (["stopped", "unreachable"].includes(result.error?.code)) return onStopped();
        results.set(key, result);
        setCount((count) => count + 1);
      }
    }
    const timer = setTimeout(() => Array.from({ length: CONCURRENCY }, drainQueue), DEBOUNCE_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [keys.join(), isRunning]);
  return (body) => results.get(JSON.stringify(body));
}
