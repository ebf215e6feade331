// The sheet's side of the screen: its tabs, the grid, and the controls for whatever is selected.

import { Controls } from "./controls.js";
import { byId, counted, element, fill, fillTabs } from "./dom.js";
import { Grid, roleChip } from "./grid.js";
import { listenToGrid } from "./pointing.js";
import { meaningOf, overlap, upright } from "./roles.js";
import { Tiles } from "./tiles.js";

/** @import {Book, Field, Scope, Selected} from "./types.js" */

const HINT = "Click a heading or a row to change how it is read, or drag over the scores.";
const SELECTION_HINT = "The headings, names, keys and maxima around them are still read.";
const ENTRY = "#use-cells:not([hidden]), .control:not([hidden]) :is(input, select)"; // where Enter leads

export class SheetPane {
  /** @type {Book | undefined} */
  #book;
  #sheet = 0;
  #table = 0;
  /** In which the cells on the screen were read. @type {string | undefined} */
  #encoding;
  /** Columns that were chosen by name, and not in the grid. @type {string[]} */
  #named = [];
  #grid = new Grid(byId("grid"));
  #finder = /** @type {HTMLSelectElement} */ (byId("finder"));

  /**
   * @param {(step: object) => Promise<boolean>} act
   * @param {(table: number) => void} onTable called when the user turns to another table
   */
  constructor(act, onTable) {
    this.onTable = onTable;
    this.controls = new Controls(({ scope, name }, text) => {
      const selected = this.#selected();
      const lines = "lines" in selected ? selected.lines : [];
      const columns = scope === "column" ? lines.map((line) => line.name) : [];
      const rows = scope === "row" ? lines.map((line) => line.at) : [];
      return act({ do: "set", ...this.#where(), scope, field: name, text, columns, rows });
    });
    byId("use-cells").onclick = () => {
      const selected = this.#selected();
      if (selected.scope !== "cells") return;
      const { selection } = this.#grid;
      const { table, sheet } = this.#where();
      const meetsTable = selection.some((area) => this.#current && overlap(area, this.#current.extent));
      act({
        do: "set",
        sheet,
        table: meetsTable ? table : null,
        scope: "table",
        field: "area",
        text: selected.address,
      });
      this.#leaveSelection();
    };
    byId("deselect").onclick = () => this.#leaveSelection();
    this.#finder.onchange = () => this.point(this.#table, this.#finder.value ? [this.#finder.value] : []);
    const enter = () => /** @type {HTMLElement | null} */ (byId("dock").querySelector(ENTRY))?.focus();
    listenToGrid(this.#grid, () => this.#followSelection(), enter);
    byId("dock").onkeydown = ({ key }) => {
      if (key === "Escape") byId("grid").focus();
    };
  }

  get #tables() {
    return this.#book?.view?.tables ?? [];
  }

  get #current() {
    const table = this.#tables[this.#table];
    return table?.sheet === this.#sheet ? table : undefined;
  }

  #where() {
    return { sheet: this.#sheet, table: this.#current ? this.#table : null };
  }

  /** @param {Book} book @param {Field[]} fields */
  open(book, fields) {
    this.controls.make(fields);
    this.#book = book;
    this.#table = 0;
    this.controls.unfold(false);
    this.#showSheet(this.#tables[0]?.sheet ?? 0);
  }

  /** Turns to the first thing that is in doubt, or else to the first table. */
  findTable() {
    const index = this.#book?.view?.question?.findings[0].table ?? 0;
    const table = this.#tables[index];
    if (!table || this.#grid.cursor) return;
    this.point(index);
    this.#grid.showWithMargin(...table.firstDoubt);
  }

  /** Turns to a table, and selects these columns of it. @param {number | null} index @param {string[]} names */
  point(index, names = []) {
    this.#table = index ?? this.#table;
    const table = this.#tables[this.#table];
    if (table && table.sheet !== this.#sheet) this.#showSheet(table.sheet);
    const grid = this.#grid;
    const lines = table?.columns.filter(({ name }) => names.includes(name)) ?? [];
    const bottom = (table?.turned ? grid.width : grid.height) - 1;
    this.#named = lines.map(({ name }) => name);
    grid.cursor = null;
    grid.selection = lines.flatMap(({ at }) =>
      at === null ? [] : upright(table, { top: -1, bottom, left: at, right: at }),
    );
    if (grid.selection.length) grid.showWithMargin(grid.selection[0].top, grid.selection[0].left);
    this.draw();
  }

  /** Goes to the control of a field. @param {Scope} scope @param {string} name @param {number | null} table @param {string[]} items */
  goTo(scope, name, table, items) {
    const columns = this.#tables[table ?? this.#table]?.columns ?? [];
    const every = columns.filter(({ role }) => role === "item").map((column) => column.name);
    // Items share their answer words, but any other choice is made for one at a time.
    const chosen = items.length ? items : every.slice(0, name === "words" ? undefined : 1);
    this.point(table, scope === "column" ? chosen : []);
    this.controls.focus(scope, name);
  }

  #leaveSelection() {
    this.point(null);
    byId("grid").focus();
  }

  /** @param {number} index */
  #showSheet(index) {
    if (!this.#book) return;
    [this.#sheet, this.#named] = [index, []];
    const sheet = this.#book.sheets[index] ?? { name: "", hidden: false, height: 0, widths: [] };
    this.#grid.show(sheet, new Tiles(this.#book, index, () => this.#grid.draw()));
    this.draw();
  }

  /** The table to work on is one that the selection meets, or else one of this sheet. */
  #followSelection() {
    this.#named = [];
    const here = this.#grid.tables;
    const table =
      here.find(({ extent }) => this.#grid.selection.some((area) => overlap(area, extent))) ?? here[0];
    if (table && table !== this.#current) {
      this.#table = this.#tables.indexOf(table);
      this.onTable(this.#table);
    }
    this.draw();
  }

  /** @returns {Selected} */
  #selected() {
    const named = this.#current?.columns.filter(({ name }) => this.#named.includes(name));
    if (named?.length) return { scope: "column", lines: named };
    const parts = this.#grid.selection.map((area) => meaningOf(this.#current, area));
    const last = parts.at(-1) ?? { scope: "table" };
    const alike = parts.filter(({ scope }) => scope === last.scope);
    if (last.scope === "table") return last;
    if (last.scope === "cells") {
      return {
        scope: "cells",
        address: alike.flatMap((part) => ("address" in part ? part.address : [])).join(","),
      };
    }
    return {
      scope: last.scope,
      lines: [...new Set(alike.flatMap((part) => ("lines" in part ? part.lines : [])))],
    };
  }

  /** @returns {void} */
  draw() {
    if (!this.#book) return;
    const { sheets, view } = this.#book;
    const encoding = view?.file?.values.encoding;
    const isRecoded = this.#encoding && encoding !== this.#encoding;
    this.#encoding = encoding;
    if (isRecoded) return this.#showSheet(this.#sheet);
    const labels = sheets.map(({ name, hidden }) => (hidden ? `${name} (hidden)` : name));
    byId("sheets").hidden = !sheets.some(({ name }) => name);
    fillTabs(byId("sheets"), labels, this.#sheet, (index) => {
      this.#showSheet(index);
      if (this.#current) this.onTable(this.#table);
    });
    const others = this.#tables.filter((table) => table.sheet === this.#sheet && table !== this.#current);
    this.#grid.tables = this.#current ? [this.#current, ...others] : others;
    if (this.#grid.tables.length) this.#table = this.#tables.indexOf(this.#grid.tables[0]);
    this.#grid.draw();
    this.#drawDock(this.#selected());
  }

  /** @param {Selected} selected */
  #drawDock(selected) {
    const [table, file] = [this.#current, this.#book?.view?.file];
    const title = byId("dock-title");
    byId("use-cells").hidden = selected.scope !== "cells";
    byId("deselect").hidden = selected.scope === "table";
    const options = table?.columns.map(({ name }) => element("option", { value: name }, name)) ?? [];
    fill(this.#finder, element("option", { value: "" }, "Find a column"), ...options);
    this.#finder.hidden = !table;
    this.#finder.value = this.#named.length === 1 ? this.#named[0] : "";
    if (selected.scope === "cells") {
      fill(title, `Cells ${selected.address}`);
      this.controls.show({}, SELECTION_HINT);
    } else if (!table) {
      fill(title, file ? "No scores are read on this sheet" : "Your sheet");
      const subjects = file ? { table: [{ values: {}, shown: [] }], file: [file] } : {};
      this.controls.show(subjects, file ? "If it has any, drag over them." : "");
    } else if (selected.scope === "table") {
      fill(title, this.#tables.length > 1 && table.name ? table.name : "The whole table");
      // The table says which of the file's controls are wanted beside its own.
      const about = file ? [{ ...file, shown: [...file.shown, ...table.shown] }] : [];
      this.controls.show({ table: [table], file: about }, HINT, table.reasons, table.suggestions);
    } else {
      const { scope, lines } = selected;
      const runsDownTheSheet = table.turned ? scope === "row" : scope === "column";
      const noun = runsDownTheSheet ? "column" : "row";
      const [first] = lines;
      const isAlike = lines.every(({ label, reason }) => label === first.label && reason === first.reason);
      const name =
        lines.length > 1 ? counted(lines.length, noun) : first.name || `Row ${(first.at ?? 0) + 1}`;
      fill(title, element("span", {}, name), isAlike && roleChip(first));
      this.controls.show({ [scope]: lines }, isAlike ? first.reason : "", {}, table.suggestions);
    }
  }
}
