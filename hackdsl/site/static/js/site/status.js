// Show the engine's status with a Stop button, and register the service worker for offline use.

import { html, render, signal, useEffect } from "../../vendor/preact.js";
import { gameChanges, engineStatus, longJobProgress, stopLongJobs } from "./pool.js";

// The service worker of a newer version, which is installed and waiting to activate.
const waitingWorker = signal(null);

async function registerServiceWorker() {
  const { serviceWorker } = navigator;
  const registration = await serviceWorker.register("service-worker.js");
  const checkForUpdate = () => (waitingWorker.value = registration.active && registration.waiting);
  const watchInstallation = () =>
    registration.installing?.addEventListener("statechange", checkForUpdate);
  registration.addEventListener("updatefound", watchInstallation);
  // The pages of one version must not start the engine of another.
  let isControlled = Boolean(serviceWorker.controller);
  serviceWorker.addEventListener("controllerchange", () => {
    if (isControlled) location.reload();
    isControlled = true;
  });
  watchInstallation();
  checkForUpdate();
}

function JobProgress({ fractions }) {
  const knownFractions = fractions.filter((fraction) => fraction !== undefined);
  return html`
    <div id="working" class="card row">
      Working…
      ${knownFractions.length ? html`<progress aria-label="Work allowed" value=${Math.min(...knownFractions)} />` : html`<progress aria-label="Work" />`}
      <button onClick=${stopLongJobs}>Stop</button>
    </div>`;
}

function Status() {
  // Only once the engine's files are here, so that they are not fetched twice.
  // A site without HTTPS has no service workers, and needs the network.
  useEffect(
    () => void (engineStatus.value === "ready" && registerServiceWorker().catch(() => {})),
    [engineStatus.value],
  );
  return html`
    ${engineStatus.value === "loading" && html`<div class="card row">Loading the engine… <progress aria-label="Loading" /></div>`}
    ${longJobProgress.value.length > 0 && html`<${JobProgress} fractions=${longJobProgress.value} />`}
    ${waitingWorker.value && html`<div class="card row">There is a newer version. <button onClick=${() => waitingWorker.value.postMessage(null)}>Reload</button></div>`}`;
}

// Without persistent storage, a browser that is low on space may evict the games.
gameChanges.addEventListener("message", () => navigator.storage?.persist?.(), { once: true });

const element = Object.assign(document.createElement("aside"), { id: "status", role: "status" });
document.body.append(element);
render(html`<${Status} />`, element);
