// The list of files, when several are open.

import { button, byId, counted, element, fill } from "./dom.js";
import { showError } from "./python.js";

/** @import {Book} from "./types.js" */

/** Its look, its label, and what is said of the file. @param {Book} book @returns {[string, string, string]} */
function standing({ view, problem }) {
  if (problem) return ["refused", "No report", problem];
  if (!view) return ["waiting", "Not read yet", ""];
  if (view.refusal) return ["refused", "No report", view.refusal.text];
  if (view.question)
    return ["doubtful", "To check", view.question.findings.map(({ text }) => text).join(" ")];
  const [{ size, summary }] = view.reports;
  const verdict = summary.find(({ severity }) => severity === "verdict") ?? summary[0];
  return ["ready", "Ready", `${size}. ${verdict?.text ?? ""}`];
}

/** @param {Book[]} books @param {(book: Book) => Promise<void>} open */
export function drawBatch(books, open) {
  const list = byId("batch-list");
  const focused = [...list.querySelectorAll("button")].findIndex((each) => each.matches(":focus"));
  const rows = books.map((book) => {
    const [look, label, text] = standing(book);
    const name = button(book.file.name, () => open(book).catch(showError), "link");
    return element("li", {}, name, element("span", { class: `chip ${look}` }, label), element("p", {}, text));
  });
  fill(list, ...rows);
  rows[focused]?.querySelector("button")?.focus();
  const asking = books.filter(({ view }) => view?.question).length;
  byId("accept-all").hidden = !books.some(({ view }) => view?.question?.hasProposal);
  fill(byId("batch-title"), counted(books.length, "file"));
  fill(
    byId("batch-note"),
    asking
      ? `${counted(asking, "file")} to check. Open each to confirm how it is read; until then it gets no report.`
      : "Open a file to see its report, or to change how it is read.",
  );
}
