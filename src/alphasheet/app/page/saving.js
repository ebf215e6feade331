// What the user takes away.

import { choicesOf, inOrder } from "./books.js";
import { askUser, byId, element, fill } from "./dom.js";
import { askAbout, showError } from "./python.js";

/** @import {Book} from "./types.js" */

const KEEP_DOWNLOAD_MS = 60_000; // a browser may still be reading it after the click

/** @param {{name: string, content: Uint8Array<ArrayBuffer>}} file */
export function download({ name, content }) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}

/** @param {Book} book @param {string} what @param {string} warning */
export async function save(book, what, warning = "") {
  if (warning && !(await askUser("Before you save", warning, "Save anyway"))) return;
  await inOrder(async () => {
    const reply = await askAbout(book, "save", { what });
    download(reply);
    for (const each of [book, ...book.members]) {
      if (reply.saved?.includes(each.id)) each.saved = choicesOf(each);
    }
  });
}

/** @param {Book} book */
export function drawSaveMenu(book) {
  const entries = (book.view?.downloads ?? []).map(({ what, title, about, warning }) => {
    const click = () => {
      byId("save-menu").hidePopover();
      save(book, what, warning).catch(showError);
    };
    return element("button", { type: "button", click }, element("b", {}, title), element("span", {}, about));
  });
  byId("save").toggleAttribute("disabled", !entries.length);
  byId("save").classList.toggle("primary", !book.view?.question);
  fill(byId("save-menu"), ...entries);
}
