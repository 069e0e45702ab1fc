// Reactive local storage. A component that reads it is rerendered when any tab changes it.

import { signal } from "../vendor/preact.js";

const revision = signal(0);
// Items that localStorage rejected stay in memory until the page closes.
const unpersisted = new Map();

for (const event of ["storage", "pageshow"]) addEventListener(event, () => revision.value++);

function readOrDefault(fallback, readValue) {
  void revision.value;
  try {
    return readValue() ?? fallback;
  } catch {
    return fallback;
  }
}

export const readItem = (key) =>
  readOrDefault(false, () => unpersisted.has(key))
    ? unpersisted.get(key)
    : readOrDefault(null, () => localStorage.getItem(key));

export const readJson = (key, fallback) => readOrDefault(fallback, () => JSON.parse(readItem(key)));

export const isPersisted = (key) => !unpersisted.has(key);

export function listKeys(prefix) {
  const keys = new Set([
    ...readOrDefault([], () => Object.keys(localStorage)),
    ...unpersisted.keys(),
  ]);
  return [...keys].filter((key) => key.startsWith(prefix) && readItem(key) !== null).sort();
}

/** A text of `null` removes the key. */
export function writeItem(key, text) {
  try {
    if (text === null) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    unpersisted.delete(key);
  } catch {
    unpersisted.set(key, text);
  }
  revision.value++;
}

export const writeJson = (key, data) => writeItem(key, JSON.stringify(data));
