// What the user takes away.

import { choicesOf, inOrder } from "./books.js";
import { askUser, byId, element, fill } from "./dom.js";
import { askAbout, askPython, showError } from "./python.js";

/** @import {Book, Download} from "./types.js" */

const KEEP_DOWNLOAD_MS = 60_000; // a browser may still be reading it after the click

/** @param {{name: string, content: Uint8Array<ArrayBuffer>}} file */
export function download({ name, content }) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}

/** @param {Book} book @param {Download} wanted */
async function save(book, { what, warning }) {
  byId("save-menu").hidePopover();
  if (warning && !(await askUser("Results may still change", warning, "Save anyway"))) return;
  await inOrder(async () => {
    const reply = await askAbout(book, "save", { what });
    download(reply);
    if (reply.holdsChoices) book.saved = choicesOf(book);
  });
}

/** @param {Book} book */
export function drawSaveMenu(book) {
  const entries = (book.view?.downloads ?? []).map((wanted) => {
    const click = () => save(book, wanted).catch(showError);
    return element(
      "button",
      { type: "button", click },
      element("b", {}, wanted.title),
      element("span", {}, wanted.about),
    );
  });
  byId("save").toggleAttribute("disabled", !entries.length);
  fill(byId("save-menu"), ...entries);
}

/** Each file filled with its own choices, and their summary, in one zip. @param {Book[]} books @param {boolean} compare */
export function saveAll(books, compare) {
  return inOrder(async () => {
    const contents = books.map(({ file, view, problem }) => (problem && !view ? new Blob() : file));
    const files = books.map((book, i) => ({
      name: book.file.name,
      size: contents[i].size,
      choices: choicesOf(book),
      problem: book.view ? "" : book.problem,
    }));
    const reply = await askPython("batch", { files, compare }, contents);
    download(reply);
    for (const i of reply.filled) books[i].saved = choicesOf(books[i]);
  });
}
