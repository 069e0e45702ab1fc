// The current route. It is stored in the URL fragment, which browsers never send to a server.

import { signal } from "../vendor/preact.js";
import { storeKey } from "./api.js";

export const buildLink = (fields) =>
  `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;

export const buildTableLink = (token) => `#${token}`;

export const navigate = (href) => (location.hash = href);

/** Navigate to `href` without adding a history entry. */
export function replaceRoute(href) {
  history.replaceState(null, "", href);
  route.value = parseRoute();
}

function parseRoute() {
  const hash = location.hash.slice(1);
  if (/^[\w-]+$/.test(hash)) return { token: hash };
  const { key, ...fields } = Object.fromEntries(new URLSearchParams(hash));
  if (key) {
    // Move the key from the address bar to local storage.
    storeKey(key.replace(/[^\w-]/g, ""));
    history.replaceState(null, "", buildLink(fields));
  }
  return fields;
}

export const route = signal(parseRoute());

addEventListener("hashchange", () => (route.value = parseRoute()));
