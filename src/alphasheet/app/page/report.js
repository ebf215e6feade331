// The report's side of the screen: the report, or the question or the refusal that stands in its way.

import { button, byId, element, fill, fillTabs } from "./dom.js";
import { figuresBox, StudentList } from "./figures.js";
import { askAbout, showError } from "./python.js";
import { proposal, wordsForm } from "./question.js";

/** @import {Book, Finding, Report, View} from "./types.js" */
/** @import {SheetPane} from "./sheet.js" */

const LONGEST_HEADLINE = 160; // characters; a longer verdict is not set in large type

export class ReportPane {
  /** @type {Book | undefined} */
  #book;
  #report = 0;
  #place = "summary";
  #drawings = 0; // counted, so that figures which arrive late are dropped
  #isWaiting = false; // for the file's first report
  #students = new StudentList();

  /** @param {SheetPane} sheet @param {(step: object | null) => void} act */
  constructor(sheet, act) {
    this.sheet = sheet;
    this.act = act;
    byId("widen").onclick = () => this.#widen(!byId("sheet").hidden);
  }

  /** The report takes the whole screen, as a comparison always does. @param {boolean} isWide */
  #widen(isWide) {
    byId("sheet").hidden = isWide || !this.#book?.file;
    fill(byId("widen"), isWide ? "Show the sheet" : "Hide the sheet");
  }

  /** @param {Book} book */
  open(book) {
    [this.#book, this.#report, this.#place] = [book, 0, "summary"];
    this.#widen(false);
    this.#frame(book.file ? "Reading your sheet…" : "Comparing…", "");
    this.#show();
    this.#isWaiting = true;
    this.#drawings += 1;
  }

  stopWaiting() {
    if (!this.#isWaiting) return;
    this.#frame("No report yet", "The work did not finish.");
    this.#show(button("Try again", () => this.act(null), "primary"));
  }

  /** @param {number} table */
  turnTo(table) {
    const index = this.#book?.view?.reports.findIndex((report) => report.table === table) ?? -1;
    if (index < 0 || index === this.#report) return;
    this.#report = index;
    this.draw();
  }

  draw() {
    const view = this.#book?.view;
    this.#drawings += 1;
    if (!view) return;
    this.#isWaiting = false;
    if (!view.reports.length) this.#widen(false);
    if (view.refusal) {
      this.#frame("No report yet", "");
      this.#show(this.#finding(view.refusal));
    } else if (view.question) this.#drawQuestion(view, view.question);
    else this.#drawReport(view.reports).catch(showError);
  }

  /** @param {string | Node} title @param {string} subtitle @param {Node[]} actions */
  #frame(title, subtitle, ...actions) {
    fill(byId("report-title"), title);
    fill(byId("report-size"), subtitle);
    fill(byId("report-actions"), ...actions);
    byId("places").hidden = byId("widen").hidden = true;
  }

  /** A button that was pressed may be gone now. Its focus goes to the report. @param {(Node | false)[]} parts */
  #show(...parts) {
    const body = byId("report-body");
    const hadFocus = body.contains(document.activeElement);
    fill(body, ...parts);
    if (hadFocus) body.focus({ preventScroll: true });
  }

  /** @param {View} view @param {NonNullable<View["question"]>} question */
  #drawQuestion({ tables }, { findings, hasProposal }) {
    const confirm = () => {
      byId("report-body").focus();
      this.act({ do: "confirm" });
    };
    const yes = button("Yes, show the report", confirm, "primary");
    if (hasProposal) {
      this.#frame("Is this how to read it?", "Your file does not settle what is marked in amber.", yes);
    } else this.#frame("Before the report", "Your file does not say this.");
    const asked = element("div", {}, ...findings.map((finding) => this.#finding(finding)));
    // Yes would accept the proposal, and not what has now been chosen for a word.
    asked.onchange = () => {
      yes.disabled = true;
    };
    this.#show(
      asked,
      element("h3", {}, "As it is read now"),
      ...tables.map((table) => proposal(table, tables.length > 1)),
    );
  }

  /** @param {Report[]} reports */
  async #drawReport(reports) {
    const [book, drawing] = [this.#book, this.#drawings];
    if (this.#report >= reports.length) this.#report = 0;
    const report = reports[this.#report];
    if (!book || !report) return;
    if (!report.tabs.some(([place]) => place === this.#place)) this.#place = "summary";
    const place = this.#place;
    const chooser = reports.length > 1 && this.#chooser(reports);
    const hadFocus = byId("report-title").contains(document.activeElement);
    const tabs = byId("places");
    fill(byId("report-title"), chooser || report.name || "Report");
    fill(byId("report-size"), report.size);
    byId("widen").hidden = !book.file;
    fill(byId("report-actions"));
    if (chooser && hadFocus) chooser.focus();
    tabs.hidden = false;
    const current = report.tabs.findIndex(([each]) => each === place);
    fillTabs(
      tabs,
      report.tabs.map(([, title]) => title),
      current,
      (index) => {
        this.#place = report.tabs[index][0];
        byId("report-body").scrollTop = 0;
        this.draw();
      },
    );

    const hasList = place === "students" && this.#students.show(book, this.#report);
    const [listed, { html }] = await Promise.all([
      hasList,
      askAbout(book, "figures", { report: this.#report, place }),
    ]);
    if (drawing !== this.#drawings) return;
    const notes = report.notes.filter(
      ({ severity }) => (severity === "detail" ? "details" : "summary") === place,
    );
    this.#show(
      ...(place === "summary" ? report.summary : []).map((finding) => this.#finding(finding)),
      listed && this.#students.box,
      figuresBox(html),
      notes.length > 0 && element("h3", {}, "Notes"),
      ...notes.map((finding) => this.#finding(finding)),
    );
  }

  /** @param {Report[]} reports */
  #chooser(reports) {
    const options = reports.map(({ name, file }, i) => {
      const label = [!this.#book?.file && file, name].filter(Boolean).join(": ");
      return new Option(label || `Table ${i + 1}`);
    });
    const chooser = element("select", { "aria-label": "Report" }, ...options);
    chooser.selectedIndex = this.#report;
    chooser.onchange = () => {
      this.#report = chooser.selectedIndex;
      if (this.#book?.file) this.sheet.point(reports[this.#report].table);
      this.draw();
    };
    return chooser;
  }

  /** A comparison has no sheet to point at or correct. @param {Finding} finding */
  #finding({ text, severity, items, buttons, table, evidence, words }) {
    const hasSheet = Boolean(this.#book?.file);
    const hasColumns = Boolean(this.#book?.view?.tables.length);
    const offered = buttons.filter(({ scope, field }) => {
      const leadsToAControl = Boolean(field);
      if (!hasSheet) return scope === "file" && !leadsToAControl;
      return hasColumns || scope !== "column";
    });
    const remedies = offered.map(({ label, remedy, field }) => {
      const press = () => {
        if (!field) return this.act({ do: "answer", table, remedy });
        this.#widen(false);
        this.sheet.goTo(...field, table, items);
      };
      return element(
        "div",
        { class: "remedy" },
        element("span", {}, `${remedy.when}:`),
        button(label, press),
      );
    });
    const form = words.length > 0 && wordsForm(words, (worth) => this.act({ do: "words", table, worth }));
    const look = `finding ${severity} ${text.length <= LONGEST_HEADLINE ? "short" : "long"}`;
    const box = element("div", { class: look }, element("p", {}, text), form, ...remedies);
    const point = () => hasSheet && this.sheet.point(table, items);
    const showInSheet = () => {
      this.#widen(false);
      point();
    };
    if (evidence !== null) box.append(this.#evidence(evidence, point));
    else if (items.length && hasSheet) box.append(button("Show in the sheet", showInSheet, "link"));
    return box;
  }

  /** @param {number} finding @param {() => void} point */
  #evidence(finding, point) {
    const [book, report] = [this.#book, this.#report];
    const summary = element("summary", {}, "Show the evidence");
    const fold = element("details", {}, summary);
    fold.ontoggle = () => {
      if (!fold.open || !book) return;
      point();
      if (fold.childElementCount > 1) return;
      askAbout(book, "evidence", { report, finding }).then(
        ({ html }) => fold.append(figuresBox(html)),
        showError,
      );
    };
    return fold;
  }
}
