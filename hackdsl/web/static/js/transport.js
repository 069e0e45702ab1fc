// The pages' HTTP transport. Every URL is relative to the page.

// `hackdsl site` replaces this file with one that sends requests to a web worker.
export const isOnDevice = false;

const MAX_ATTEMPTS = 3;
// The server pings every 15 seconds, so a longer silence is a dead connection.
const IDLE_TIMEOUT_MS = 40_000;

/** Map a failed connection to an API error. An abort is the caller's own, and passes through. */
function rethrowNetworkError(error, signal) {
  if (signal?.aborted) throw error;
  throw Object.assign(new Error("the server cannot be reached"), { code: "unreachable" });
}

async function fetchResponse(method, path, { token, body, signal }) {
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const payload = body instanceof Blob ? body : JSON.stringify(body);
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(`api/${path}`, { method, headers, body: payload, signal }).catch(
      (error) => rethrowNetworkError(error, signal),
    );
    if (response.ok) return response;
    if (response.status !== 429 || attempt === MAX_ATTEMPTS) {
      // An error that is not JSON comes from a proxy.
      const { error } = await response
        .json()
        .catch(() => ({ error: { code: "unreachable", message: "the server failed" } }));
      throw Object.assign(new Error(), error);
    }
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

/**
 * Return the response's JSON or text, or throw its error with `code` and `hint`. The options are a
 * `token`, a `body` of JSON data or a file, an abort `signal`, and `asText`, which preserves the
 * big integers of a save.
 */
export async function request(method, path, options = {}) {
  const response = await fetchResponse(method, path, options);
  const isJson = response.status !== 204 && response.headers.get("Content-Type")?.includes("json");
  const content = isJson && !options.asText ? response.json() : response.text();
  return content.catch((error) => rethrowNetworkError(error, options.signal));
}

/** Call `onMessage` with each server-sent event's data, until the connection closes. */
export async function subscribe(path, options, onMessage) {
  // EventSource cannot send a token in a header.
  const { body } = await fetchResponse("GET", path, options);
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let buffer = ""; ;) {
    const timer = setTimeout(() => reader.cancel(), IDLE_TIMEOUT_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(timer));
    if (done) return;
    const lines = (buffer + value).split("\n");
    buffer = lines.pop();
    for (const line of lines) {
      if (line.startsWith("data:")) onMessage(JSON.parse(line.slice("data:".length)));
    }
  }
}
