// Persist the game database in IndexedDB, with a version that changes at each write.

const STORE_NAME = "games";
const EMPTY_SNAPSHOT = { version: "", database: new Uint8Array() };

const toPromise = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let connection;

async function openStore(mode) {
  // Other sites may share this origin.
  const openDatabase = () =>
    indexedDB.open(`hackdsl ${new URL("../../../", import.meta.url).pathname}`);
  const onupgradeneeded = ({ target }) => target.result.createObjectStore(STORE_NAME);
  connection ??= toPromise(Object.assign(openDatabase(), { onupgradeneeded }));
  return (await connection).transaction(STORE_NAME, mode).objectStore(STORE_NAME);
}

const readVersion = async (store) =>
  (await toPromise(store.get("version"))) ?? EMPTY_SNAPSHOT.version;

/** Return the stored `version`, and the `database` unless that version is `cachedVersion`. */
export async function loadSnapshot(cachedVersion) {
  // A browser without IndexedDB can still compute odds.
  const store = await openStore("readonly").catch(() => null);
  const version = store ? await readVersion(store) : EMPTY_SNAPSHOT.version;
  if (version === EMPTY_SNAPSHOT.version) return EMPTY_SNAPSHOT;
  return version === cachedVersion
    ? { version }
    : { version, database: await toPromise(store.get("file")) };
}

/** Store `database` and return the new version, or undefined if `expectedVersion` is outdated. */
export async function saveSnapshot(database, expectedVersion) {
  const store = await openStore("readwrite");
  if ((await readVersion(store)) !== expectedVersion) return undefined;
  const version = String(crypto.getRandomValues(new Uint32Array(2)));
  store.put(database, "file");
  store.put(version, "version");
  return new Promise((resolve, reject) => {
    store.transaction.oncomplete = () => resolve(version);
    store.transaction.onabort = () => reject(store.transaction.error);
  });
}
