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

/** @param {"example" | "template"} ask @param {string | undefined} name */
export function askReadyMade(ask, name) {
  return inTurn((signal) => exchange({ ask, name }, [], signal));
}

/** @param {Book} book @param {Book[]} sent @returns {object} */
function described(book, sent, choices = book.view?.choices ?? null) {
  if (!book.file) return { files: book.members.map((each) => described(each, sent)), choices };
  const { id, name, file, view, problem } = book;
  return { id, name, size: file.size, choices, problem: view ? "" : problem, sent: sent.includes(book) };
}

/** @param {Book} book */
async function contentOf(book) {
  try {
    book.content ??= new Blob([(await book.file?.arrayBuffer()) ?? ""]);
  } catch {
    throw new Error(`${book.name} cannot be opened. If it is a folder, drop the files that are in it.`);
  }
  return book.content;
}

/** Python says which files it needs, and is then asked again. @param {Book} book @param {string} ask */
export function askAbout(book, ask, request = {}, choices = book.view?.choices ?? null) {
  return inTurn(async (signal) => {
    const reply = await exchange({ ask, about: described(book, [], choices), ...request }, [], signal);
    if (!reply.needs) return reply;
    const sent = [book, ...book.members].filter(({ id }) => reply.needs.includes(id));
    const contents = await Promise.all(sent.map(contentOf));
    return exchange({ ask, about: described(book, sent, choices), ...request }, contents, signal);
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
