// Requests to Python, one at a time, with their progress and the button that stops them.

import { connect } from "./connection.js";
import { byId, fill } from "./dom.js";

/** @import {Book} from "./types.js" */

const QUIET_MS = 500; // quicker work shows no progress

export const connection = connect();

export class Stopped extends Error {}

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let stopper = new AbortController();
let waiting = 0;
let quietTimer = 0;

/** @param {1 | -1} change */
function countWaiting(change) {
  waiting += change;
  document.body.toggleAttribute("data-busy", waiting > 0);
  if (change > 0 && waiting === 1) {
    fill(byId("progress-text"), "Working…");
    quietTimer = setTimeout(() => byId("progress").removeAttribute("hidden"), QUIET_MS);
  } else if (!waiting) {
    clearTimeout(quietTimer);
    byId("progress").hidden = true;
  }
}

/** @param {string} text */
function showProgress(text) {
  if (text) fill(byId("progress-text"), `${text[0].toUpperCase()}${text.slice(1)}…`);
}

/**
 * A message, either way, is a line of JSON and then the bytes of a file, if any.
 * @param {object} request @param {Blob[]} files @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
function exchange(request, files, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort);
    connection
      .send(new Blob([JSON.stringify(request), "\n", ...files]), showProgress)
      .then((bytes) => {
        const end = bytes.indexOf("\n".charCodeAt(0));
        const reply = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
        if (reply.error) throw new Error(reply.error);
        resolve({ ...reply, content: bytes.subarray(end + 1) });
      })
      .catch(reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}

/** @param {(signal: AbortSignal) => Promise<any>} work */
function inTurn(work) {
  const { signal } = stopper;
  countWaiting(1);
  const done = queue.then(() => work(signal)).finally(() => countWaiting(-1));
  queue = done.catch(() => {});
  return done;
}

/** @param {string} ask @param {object} request @param {Blob[]} files */
export function askPython(ask, request = {}, files = []) {
  return inTurn((signal) => exchange({ ask, ...request }, files, signal));
}

/** Python holds one file, and says when it needs this one. @param {Book} book @param {string} ask */
export function askAbout(book, ask, request = {}, choices = book.view?.choices ?? null) {
  const file = { id: book.id, name: book.file.name, size: book.file.size, choices };
  return inTurn(async (signal) => {
    const reply = await exchange({ ask, file, ...request }, [], signal);
    return reply.needsFile
      ? exchange({ ask, file: { ...file, sent: true }, ...request }, [book.file], signal)
      : reply;
  });
}

export function stopPython() {
  stopper.abort(new Stopped("Stopped."));
  stopper = new AbortController();
  queue = connection.stop().catch(() => {});
}

/** Shows what went wrong. The page goes on working. @param {unknown} error */
export function showError(error) {
  if (error instanceof Stopped) return;
  fill(byId("message-text"), error instanceof Error ? error.message : String(error));
  byId("message").hidden = false;
}
