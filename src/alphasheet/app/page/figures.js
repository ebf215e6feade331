// The report's tables and charts. Python draws them; the students' table it sorts and searches too.

import { button, counted, element, fill } from "./dom.js";
import { askAbout, showError } from "./python.js";

/** @import {Book, Students} from "./types.js" */

const ROWS_AT_A_TIME = 200;
const SEARCH = "Find a name or class";
const IN_THE_PANE = `
  .alphasheet { max-width: none; padding: 0; font: inherit }
  .alphasheet figure { max-width: 27em }
  .alphasheet .gallery { grid-template-columns: repeat(auto-fill, minmax(min(16em, 100%), 1fr)) }`;

/** The one place where markup is taken from Python, which has escaped all text in it. @param {string} html */
export function figuresBox(html) {
  const box = element("div", { class: "figures" });
  box.attachShadow({
    mode: "open",
  }).innerHTML = `${html}<style>${IN_THE_PANE}</style>`;
  return box;
}

export class StudentList {
  #order = { sort: /** @type {string | null} */ (null), descending: false };
  #count = ROWS_AT_A_TIME;
  /** @type {[Book, number] | undefined} */
  #subject;
  #search = element("input", { type: "search", placeholder: SEARCH, "aria-label": SEARCH });
  #found = element("span", { class: "quiet", role: "status" });
  #table = element("div", { class: "list", tabindex: 0, role: "group", "aria-label": "Results" });
  #foot = element("div", { class: "quiet" });
  box = element(
    "div",
    {},
    element("div", { class: "searching" }, this.#search, this.#found),
    this.#table,
    this.#foot,
  );

  constructor() {
    this.#search.oninput = () => this.#load().catch(showError);
  }

  /** Whether the report has such a table. @param {Book} book @param {number} report */
  show(book, report) {
    if (book !== this.#subject?.[0]) this.#search.value = "";
    this.#subject = [book, report];
    return this.#load();
  }

  async #load() {
    if (!this.#subject) return false;
    const [book, report] = this.#subject;
    const request = { report, search: this.#search.value, count: this.#count, ...this.#order };
    /** @type {Students} */
    const { columns, rows, captions, found, of } = await askAbout(book, "students", request);
    const hadFocus = this.#table.contains(document.activeElement);
    const headings = columns.map(({ heading, isText }) => this.#heading(heading, isText));
    /** @param {[string, string]} cell */
    const drawn = ([text, look]) => element("td", { class: look }, text);
    const body = element("tbody", {}, ...rows.map((row) => element("tr", {}, ...row.map(drawn))));
    fill(this.#table, element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body));
    if (hadFocus)
      /** @type {HTMLElement | null} */ (this.#table.querySelector("[aria-sort] button"))?.focus();
    fill(
      this.#found,
      found < of ? `${found.toLocaleString("en")} of ${counted(of, "row")}` : counted(of, "row"),
    );
    const more = button("Show more", () => {
      this.#count += ROWS_AT_A_TIME;
      this.#load().catch(showError);
    });
    fill(this.#foot, rows.length < found && more, ...captions.map((caption) => element("p", {}, caption)));
    return columns.length > 0;
  }

  /** @param {string} heading @param {boolean} isText */
  #heading(heading, isText) {
    const { sort, descending } = this.#order;
    const direction = descending ? "descending" : "ascending";
    const sorter = button(heading, () => {
      this.#order = { sort: heading, descending: sort === heading ? !descending : !isText };
      this.#load().catch(showError);
    });
    return element(
      "th",
      { scope: "col", class: isText && "text", "aria-sort": sort === heading && direction },
      sorter,
    );
  }
}
