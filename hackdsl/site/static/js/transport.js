// The static site's transport, which sends requests to web workers. It replaces the HTTP transport.

import { submitRequest, gameChanges } from "./site/pool.js";

export const isOnDevice = true;

const ROOT = new URL("../../", import.meta.url);

// The catalogue never changes, so the lobby need not wait for Python.
const CATALOGUE_FIELDS = { "GET rulesets": "offers", "GET faults": "notes" };
let catalogue;

const fetchCatalogue = async () => (await fetch(new URL("rulesets.json", ROOT))).json();

/** The same interface as the HTTP transport's `request`. A save is always returned as text. */
export async function request(method, path, { token, body, signal } = {}) {
  const line = `${method} ${path}`;
  if (Object.hasOwn(CATALOGUE_FIELDS, line))
    return (catalogue ??= await fetchCatalogue())[CATALOGUE_FIELDS[line]];
  const content = body instanceof Blob ? body : new Blob([JSON.stringify(body ?? null)]);
  // The GM's key is unused here, but a server at the same origin may have stored one.
  return submitRequest(
    { line, token: path.startsWith("table") ? token : undefined, content },
    signal,
  );
}

/** Call `onMessage` with a seat's state now, and whenever a game changes in any tab. */
export async function subscribe(path, { token, signal }, onMessage) {
  let since = new URLSearchParams(path.split("?")[1]).get("since");
  while (!signal.aborted) {
    const changed = new Promise((resolve) => {
      gameChanges.addEventListener("message", resolve, { once: true, signal });
    });
    const state = await request("GET", `table?since=${since}`, { token, signal });
    since = state.seen;
    onMessage(state);
    await changed;
  }
}
