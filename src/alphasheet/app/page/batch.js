// The list of files, when several are open.

import { byId, counted, element, fill } from "./dom.js";
import { showError } from "./python.js";

/** @import {Book} from "./types.js" */

/** @typedef {Record<"open" | "moveUp" | "close", (book: Book) => Promise<unknown>>} Actions */

/** Its look, its label, and what is said of the file. @param {Book} book @returns {[string, string, string]} */
function standing({ view, problem }) {
  if (problem) return ["refused", "No report", problem];
  if (!view) return ["waiting", "Not read yet", ""];
  if (view.refusal) return ["refused", "No report", view.refusal.text];
  if (view.question)
    return ["doubtful", "To check", view.question.findings.map(({ text }) => text).join(" ")];
  const [{ size, summary }] = view.reports;
  const fault = summary.find(({ severity }) => severity === "fault");
  const said = fault ?? summary.find(({ severity }) => severity === "verdict");
  return ["ready", "Ready", `${size}. ${said?.text ?? ""}`];
}

/** @param {Book} book */
export function hasReport({ view }) {
  return Boolean(view?.reports.length);
}

/** @param {Book} book @param {Actions} actions */
function fileRow(book, { open, moveUp, close }) {
  /** @param {Actions["open"]} action @param {string} text @param {string} label @param {string} look */
  function tool(action, text, label, look) {
    const click = () => action(book).catch(showError);
    const id = `${look}-${book.id}`;
    return element(
      "button",
      { type: "button", id, class: look, "aria-label": label, title: label, click },
      text,
    );
  }
  const [look, label, text] = standing(book);
  return element(
    "li",
    {},
    tool(open, book.name, `Open ${book.name}`, "link"),
    element("span", { class: `chip ${look}` }, label),
    element("p", {}, text),
    tool(moveUp, "↑", `Move ${book.name} up`, "up"),
    tool(close, "✕", `Remove ${book.name} from the list`, "remove"),
  );
}

/** @param {Book[]} books @param {Actions} actions */
export function drawBatch(books, actions) {
  const list = byId("batch-list");
  const focused = list.querySelector(":focus");
  fill(list, ...books.map((book) => fileRow(book, actions)));
  if (focused) document.getElementById(focused.id)?.focus();
  const asking = books.filter(({ view }) => view?.question).length;
  byId("accept-all").hidden = !books.some(({ view }) => view?.question?.hasProposal);
  byId("compare").toggleAttribute("disabled", asking > 0 || books.filter(hasReport).length < 2);
  fill(byId("batch-title"), counted(books.length, "file"));
  fill(
    byId("batch-note"),
    asking
      ? `${counted(asking, "file")} to check first. Open each to see how it is read.`
      : "Open a file to see its report, or to change how it is read.",
  );
}
