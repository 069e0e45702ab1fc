// A web worker that handles one request at a time, against the games stored in IndexedDB.

import { startPython } from "../../../runtime/python.js";
import { loadSnapshot, saveSnapshot } from "./games.js";

const SITE_DIRECTORY = "/site";
const ROOT = new URL("../../../", import.meta.url);
const gameChanges = new BroadcastChannel("hackdsl games");

async function startBackend() {
  const rulesets = fetch(new URL("rulesets.json", ROOT)).then((response) => response.json());
  const [python, { texts }] = await Promise.all([startPython(), rulesets]);
  python.FS.mkdirTree(`${SITE_DIRECTORY}/rulesets`);
  for (const [name, text] of Object.entries(texts))
    python.FS.writeFile(`${SITE_DIRECTORY}/rulesets/${name}.hack.yaml`, text);
  const LocalBackend = python.pyimport("hackdsl.site.backend.LocalBackend");
  const handleRequest = python.pyimport("hackdsl.site.routes.handle_request");
  const toPythonBytes = (array) => python.globals.get("bytes")(python.toPy(array));
  const reportProgress = (progress) => postMessage({ progress });
  let backend, version;

  async function serveRequest(request) {
    const snapshot = await loadSnapshot(version);
    if (snapshot.version !== version) {
      backend?.close();
      backend = LocalBackend(SITE_DIRECTORY, toPythonBytes(snapshot.database));
      version = snapshot.version;
    }
    const content = toPythonBytes(new Uint8Array(await request.content.arrayBuffer()));
    const response = handleRequest(backend, request.line, request.token, content, reportProgress);
    const changedBytes = backend.take_snapshot_if_changed();
    if (!changedBytes) return response;
    const database = changedBytes.toJs();
    changedBytes.destroy();
    // The in-memory database is invalid until the change is persisted.
    version = undefined;
    try {
      version = await saveSnapshot(database, snapshot.version);
    } catch ({ message }) {
      const hint = "nothing was changed; let this site store data, or delete some games";
      const error = { code: "unwritable", message: `the game cannot be kept: ${message}`, hint };
      return JSON.stringify({ error });
    }
    // Another tab or worker wrote first, so retry against its snapshot.
    if (version === undefined) return serveRequest(request);
    gameChanges.postMessage(null);
    return response;
  }

  onmessage = ({ data }) =>
    serveRequest(data).then((response) => postMessage({ response }), reportFailure);
  postMessage({ isReady: true });
}

function reportFailure(error) {
  console.error(error);
  // Report only the last line of a traceback.
  postMessage({ failure: String(error.message).trim().split("\n").at(-1) });
}

startBackend().catch(reportFailure);
