// Hooks for API queries and actions.

import { signal, useEffect, useRef, useState } from "../vendor/preact.js";
import { callApi } from "./api.js";

// The maximum interval between the two taps of a double tap.
const DOUBLE_TAP_MS = 450;

// The idle time after the last keystroke before a query is sent.
export const DEBOUNCE_MS = 300;

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// The interval at which files and games are polled, and an unreachable server is retried.
export const POLL_INTERVAL_MS = 3000;

// The codes of errors that the same request may not get again.
const TRANSIENT_CODES = ["unreachable", "stopped", "worker-stopped"];

/**
 * Return the result of `query`, which is `[method, path, body]`, or false for none. While a changed
 * query is pending, the previous `value` stays and `isStale` is true. A new `version` refetches in
 * the background, as does `isPolled` while the page is visible. `stop` cancels the request, and a
 * transient `error` has a `retry` function.
 */
export function useQuery(query, { delay = 0, version, isPolled, send = callApi } = {}) {
  const key = JSON.stringify(query || null);
  const [result, setResult] = useState({ key: "null" });
  const [retryCount, setRetryCount] = useState(0);
  const controller = useRef();
  const retry = () => {
    setResult(({ value }) => ({ value }));
    setRetryCount((count) => count + 1);
  };
  const storeError = (error) => {
    if (TRANSIENT_CODES.includes(error.code)) error.retry = retry;
    setResult((previous) => ({
      key,
      error,
      value: previous.key === key ? previous.value : undefined,
    }));
  };
  useEffect(() => {
    if (!query) return;
    const [method, path, body] = query;
    // Aborting a request also cancels its job on the server.
    const ownController = (controller.current = new AbortController());
    const { signal } = ownController;
    async function fetchResults() {
      await sleep(result.key === "null" ? 0 : delay);
      while (!signal.aborted) {
        const { value, error } = await send(method, path, { body, signal }).then(
          (value) => ({ value }),
          (error) => ({ error }),
        );
        if (signal.aborted) return;
        if (error) storeError(error);
        else setResult({ key, value });
        if (!isPolled && error?.code !== "unreachable") return;
        do await sleep(POLL_INTERVAL_MS);
        while (document.hidden && !signal.aborted);
      }
    }
    fetchResults();
    return () => ownController.abort();
  }, [key, version, retryCount]);
  const stop = () => {
    controller.current.abort();
    storeError({ code: "stopped", message: "this was stopped before it was done" });
  };
  const isStale = result.key !== key;
  return { value: result.value, error: isStale ? undefined : result.error, isStale, stop };
}

/** Page-wide, because a second tap may land on a control that the first tap rendered. */
export const isBusy = signal(false);

/** Run `action`, unless another is running or started within `DOUBLE_TAP_MS`. */
export async function runExclusive(action) {
  if (isBusy.peek()) return;
  isBusy.value = true;
  const cooldown = sleep(DOUBLE_TAP_MS);
  try {
    return await action();
  } finally {
    cooldown.then(() => (isBusy.value = false));
  }
}

/** Return a `runExclusive` wrapper and its last error, which clears when `context` changes. */
export function useAction(context) {
  const key = JSON.stringify(context);
  const [failure, setFailure] = useState(null);
  const runAction = (action) =>
    runExclusive(() => {
      setFailure(null);
      return action();
    }).catch((error) => setFailure({ key, error }));
  return [runAction, failure?.key === key ? failure?.error : undefined];
}

export function useTitle(title) {
  useEffect(() => void (document.title = title ? `${title} · hackdsl` : "hackdsl"), [title]);
}
