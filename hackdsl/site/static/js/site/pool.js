// A pool of web workers. Python cannot be interrupted, so a job is cancelled by terminating its
// worker.

import { signal } from "../../vendor/preact.js";

const MAX_WORKERS = 4;
// How long a request is queued before another worker starts.
const SCALE_UP_DELAY_MS = 400;
// How long a cancelled job may continue, which is about the start-up time of a new worker.
const CANCEL_GRACE_MS = 1500;
// How long a job runs before its progress is shown.
const PROGRESS_DELAY_MS = 700;

const workers = new Set();
const queue = [];

/** Receives a message whenever a game changes, in any tab. */
export const gameChanges = new BroadcastChannel("hackdsl games");

/** "loading" until the first worker is "ready", or has "failed". */
export const engineStatus = signal("loading");

/** For each long-running job, the fraction of its budget spent, if that is known. */
export const longJobProgress = signal([]);

const createError = (fields) => Object.assign(new Error(), fields);

const hasLongJob = ({ job }) => job?.isLong && !job.isCancelled;

function publishProgress() {
  longJobProgress.value = [...workers].filter(hasLongJob).map(({ job }) => job.progress);
}

function startWorker() {
  const worker = { thread: new Worker(new URL("worker.js", import.meta.url), { type: "module" }) };
  worker.thread.onmessage = ({ data }) => onWorkerMessage(worker, data);
  worker.thread.onerror = ({ message }) => onWorkerMessage(worker, { failure: message });
  workers.add(worker);
}

function onWorkerMessage(worker, { isReady, progress, response, failure }) {
  const { job } = worker;
  if (!workers.has(worker)) return;
  if (isReady) {
    worker.isReady = true;
    engineStatus.value = "ready";
  } else if (progress !== undefined) {
    job.progress = progress;
  } else if (response) {
    const { value, error } = JSON.parse(response);
    worker.job = undefined;
    if (error) job.reject(createError(error));
    else job.resolve(value);
  } else {
    return onWorkerFailure(worker, failure);
  }
  dispatchJobs();
}

function onWorkerFailure(worker, cause = "its files could not be loaded") {
  const summary = worker.isReady ? "failed" : "could not start";
  const hint = "reload the page; it needs a recent browser, and the network on a first visit";
  const error = { code: "worker-stopped", message: `the engine ${summary}: ${cause}` };
  if (worker.isReady) return terminateWorker(worker, error);
  // A replacement worker would fail in the same way.
  workers.delete(worker);
  worker.thread.terminate();
  if (workers.size) return;
  if (engineStatus.value === "loading") engineStatus.value = "failed";
  for (const job of queue.splice(0)) job.reject(createError({ ...error, hint }));
}

function terminateWorker(worker, error) {
  workers.delete(worker);
  worker.thread.terminate();
  worker.job?.reject(createError(error));
  if (!workers.size) startWorker();
  dispatchJobs();
}

function dispatchJobs() {
  for (const worker of workers) {
    if (!worker.isReady || worker.job || !queue.length) continue;
    const job = (worker.job = queue.shift());
    worker.thread.postMessage(job.request);
    setTimeout(() => {
      job.isLong = true;
      publishProgress();
    }, PROGRESS_DELAY_MS);
  }
  if (queue.length) setTimeout(scaleUp, SCALE_UP_DELAY_MS, queue[0]);
  publishProgress();
}

function scaleUp(queuedJob) {
  const isOneStarting = [...workers].some((worker) => !worker.isReady);
  if (queue[0] === queuedJob && !isOneStarting && workers.size < MAX_WORKERS) startWorker();
}

function cancelJob(job) {
  job.isCancelled = true;
  if (queue.includes(job)) queue.splice(queue.indexOf(job), 1);
  const findWorker = () => [...workers].find((worker) => worker.job === job);
  if (findWorker())
    setTimeout(() => findWorker() && terminateWorker(findWorker()), CANCEL_GRACE_MS);
  dispatchJobs();
}

/** Resolve to the response's value, or reject with its error. */
export function submitRequest(request, abortSignal) {
  return new Promise((resolve, reject) => {
    abortSignal?.throwIfAborted();
    const job = { request, resolve, reject };
    abortSignal?.addEventListener("abort", () => {
      reject(abortSignal.reason);
      cancelJob(job);
    });
    queue.push(job);
    dispatchJobs();
  });
}

export function stopLongJobs() {
  const hint = "ask again, or reload the page";
  const error = { code: "stopped", message: "this was stopped before it was done", hint };
  for (const worker of [...workers].filter(hasLongJob)) terminateWorker(worker, error);
}

startWorker();
