// API requests that are authorised by the GM's key.

import { signal } from "../vendor/preact.js";
import { readItem, writeItem } from "./storage.js";
import { isOnDevice, request } from "./transport.js";

export const isKeyRejected = signal(false);

/** Increments when a served file may have changed, so that its description is refetched. */
export const rulesVersion = signal(0);

// The GM edits files in another window.
addEventListener("focus", () => isOnDevice || rulesVersion.value++);

export function storeKey(key) {
  writeItem("key", key);
  isKeyRejected.value = false;
}

export async function callApi(method, path, options) {
  const token = readItem("key");
  try {
    return await request(method, path, { ...options, token });
  } catch (error) {
    // The server answers "gm-only" if the stored key is a seat's token.
    if (["no-key", "gm-only"].includes(error.code) && token === readItem("key"))
      isKeyRejected.value = true;
    if (error.code === "stale") rulesVersion.value++;
    throw error;
  }
}

export const getRulesetPath = (name) => `rulesets/${encodeURIComponent(name)}`;
