// An open file, and the history of the user's choices on it.

import { askAbout } from "./python.js";

/** @import {Book} from "./types.js" */

/** @type {Promise<unknown>} */
let lastWork = Promise.resolve();

/** Work on choices waits its turn, so that it starts from those that the work before it left. @param {() => unknown} work */
export function inOrder(work) {
  const done = lastWork.then(work);
  lastWork = done.catch(() => {});
  return done;
}

/** @param {string} name @param {File | null} file @param {Book[]} members @returns {Book} */
export function newBook(name, file, members = []) {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const history = { past: [], future: [], saved: null };
  return { id, name, file, content: null, members, sheets: [], view: null, problem: "", ...history };
}

/** @param {Book} book */
export function choicesOf(book) {
  return book.view?.choices ?? null;
}

/** @param {object | null} a @param {object | null} b */
function differ(a, b) {
  return JSON.stringify(a) !== JSON.stringify(b);
}

/** @param {Book} book */
export function isUnsaved(book) {
  return differ(choicesOf(book), book.saved);
}

/** Without a step, the view is only brought up to date. @param {Book} book @param {object | null} step */
export async function takeStep(book, step) {
  const before = choicesOf(book);
  book.view = (await askAbout(book, "view", { step })).view;
  if (!differ(before, choicesOf(book))) return;
  book.past.push(before);
  book.future = [];
}

/** Undoes or redoes a step. @param {Book} book @param {"past" | "future"} from */
export async function travel(book, from) {
  if (!book[from].length) return;
  const before = choicesOf(book);
  book.view = (await askAbout(book, "view", {}, book[from].at(-1))).view;
  book[from].pop();
  book[from === "past" ? "future" : "past"].push(before);
}
