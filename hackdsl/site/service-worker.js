// Cache the whole site, so that it works offline. `hackdsl site` fills in the version.

// Other sites may share this origin, and so its caches.
const PREFIX = `hackdsl ${registration.scope} `;
const CACHE = `${PREFIX}$VERSION`;

async function precacheSite() {
  // Files that the page has just loaded are revalidated, not downloaded again.
  const createRevalidatingRequest = (name) => new Request(name, { cache: "no-cache" });
  const names = await (await fetch(createRevalidatingRequest("hackdsl-site.json"))).json();
  // Some hosts redirect from `index.html`, and a cached redirect cannot serve a navigation.
  const urls = names.map((name) => (name === "index.html" ? "./" : name));
  await (await caches.open(CACHE)).addAll(urls.map(createRevalidatingRequest));
}

async function deleteOldCaches() {
  for (const name of await caches.keys())
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await clients.claim();
}

async function respondFromCache(request) {
  const url = request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  return (await caches.match(url, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(precacheSite()));
addEventListener("activate", (event) => event.waitUntil(deleteOldCaches()));
addEventListener("fetch", (event) => event.respondWith(respondFromCache(event.request)));
addEventListener("message", () => skipWaiting());
