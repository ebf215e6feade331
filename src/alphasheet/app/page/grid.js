// The user's sheet as a grid, coloured by role. Only the cells near the view exist. Row and column −1 are the letters
// and the numbers.

import { element, fill } from "./dom.js";
import { cellArea, columnLetters, isNaming, overlap, roleOf, roleOfCell } from "./roles.js";

/** @import {Area, Line, Sheet, Table} from "./types.js" */
/** @import {Tiles} from "./tiles.js" */

// In pixels. The style sheet gets the first three from here.
const [ROW_HEIGHT, LETTERS_HEIGHT, NUMBERS_WIDTH] = [28, 48, 120];
const [CHARACTER_WIDTH, CELL_PADDING, NARROWEST, WIDEST] = [8, 20, 62, 200];
const SPARE = 3; // rows or columns drawn beyond the view, which the browser scrolls to before it tells the script
const TALLEST = 15_000_000; // Firefox lays out nothing over 17.9 million. A longer sheet scrolls in proportion.

export class Grid {
  /** Where tables share a row or a column, it has its role in the first. @type {Table[]} */
  tables = [];
  /** @type {Area[]} */
  selection = [];
  /** @type {[number, number] | null} */
  cursor = null;
  height = 0;
  width = 0;
  /** @type {Tiles | undefined} */
  #tiles;
  /** Where each column starts, and the last one ends. */
  #edges = [0];
  /** Those that are drawn, by number. @type {Map<number, HTMLElement>} */
  #rows = new Map();
  #drawnWith = ""; // the columns, and the names and headings out of view, when those rows were drawn
  #scrolledLeft = 0; // kept, since asking for it while drawing would lay the grid out each time
  #lettersRow = element("div", { role: "row", "aria-rowindex": 1, class: "letters" });
  #view = element("div", { class: "view", role: "rowgroup" }, this.#lettersRow);

  /** @param {HTMLElement} scroller */
  constructor(scroller) {
    this.scroller = scroller;
    scroller.style.cssText = `--row: ${ROW_HEIGHT}px; --letters: ${LETTERS_HEIGHT}px; --numbers: ${NUMBERS_WIDTH}px`;
    scroller.append(this.#view);
    scroller.addEventListener("scroll", () => this.#drawView());
    new ResizeObserver(() => this.#drawView()).observe(scroller);
  }

  /** @param {Sheet} sheet @param {Tiles} tiles */
  show(sheet, tiles) {
    [this.height, this.width, this.#tiles] = [sheet.height, sheet.widths.length, tiles];
    [this.selection, this.cursor, this.#edges] = [[], null, [0]];
    let edge = 0;
    for (const characters of sheet.widths) {
      edge += Math.round(clamp(characters * CHARACTER_WIDTH + CELL_PADDING, NARROWEST, WIDEST));
      this.#edges.push(edge);
    }
    this.#view.style.width = `${NUMBERS_WIDTH + edge}px`;
    this.#view.style.height = `${Math.min(this.#fullHeight, TALLEST)}px`;
    this.scroller.ariaRowCount = String(this.height + 1);
    this.scroller.ariaColCount = String(this.width + 1);
    this.scroller.scrollTo(0, 0);
  }

  get #fullHeight() {
    return LETTERS_HEIGHT + this.height * ROW_HEIGHT;
  }

  /** Pixels of the sheet for each pixel that is scrolled. */
  get #gearing() {
    return Math.max(
      1,
      (this.#fullHeight - this.scroller.clientHeight) / (TALLEST - this.scroller.clientHeight),
    );
  }

  get firstInView() {
    return this.cellAt(NUMBERS_WIDTH, LETTERS_HEIGHT).map((at) => Math.max(at, 0));
  }

  get rowsInView() {
    return Math.floor((this.scroller.clientHeight - LETTERS_HEIGHT) / ROW_HEIGHT);
  }

  /** The nearest cell to a point in the grid's box. @param {number} x @param {number} y @returns {[number, number]} */
  cellAt(x, y) {
    const down = y - LETTERS_HEIGHT + this.scroller.scrollTop * this.#gearing;
    const across = x - NUMBERS_WIDTH + this.scroller.scrollLeft;
    return [
      y < LETTERS_HEIGHT ? -1 : Math.min(Math.floor(down / ROW_HEIGHT), this.height - 1),
      x < NUMBERS_WIDTH
        ? -1
        : Math.min(
            this.#edges.findLastIndex((edge) => edge <= across),
            this.width - 1,
          ),
    ];
  }

  /** Scrolls a cell into view. @param {number} row @param {number} column */
  reveal(row, column) {
    const { scroller } = this;
    if (row >= 0) {
      const least = LETTERS_HEIGHT + (row + 1) * ROW_HEIGHT - scroller.clientHeight;
      scroller.scrollTop = clamp(scroller.scrollTop * this.#gearing, least, row * ROW_HEIGHT) / this.#gearing;
    }
    if (column >= 0) {
      const least = NUMBERS_WIDTH + this.#edges[column + 1] - scroller.clientWidth;
      const uncut = this.#edges.find((edge) => edge >= least) ?? least;
      scroller.scrollLeft = clamp(scroller.scrollLeft, uncut, this.#edges[column]);
    }
  }

  /** With the cells just beyond it, if there is room. @param {number} row @param {number} column */
  showWithMargin(row, column) {
    /** @param {number} at @param {number} count */
    const beyond = (at, count) => (at < 0 ? at : Math.min(at + 1, count - 1));
    this.reveal(beyond(row, this.height), beyond(column, this.width));
    this.reveal(row, column);
  }

  /** After a change to the roles, the selection or the text. */
  draw() {
    this.#drawnWith = "";
    this.#drawView();
  }

  /** Draws the cells near the view. */
  #drawView() {
    const { clientWidth, clientHeight, scrollTop } = this.scroller;
    if (!this.#tiles || !clientWidth) return;
    const gearing = this.#gearing;
    this.#scrolledLeft = this.scroller.scrollLeft;
    const [firstRow, firstColumn] = this.firstInView;
    const [lastRow, lastColumn] = this.cellAt(clientWidth, clientHeight);
    const [top, bottom] = [Math.max(firstRow - SPARE, 0), Math.min(lastRow + SPARE, this.height - 1)];
    const left = firstColumn - (firstColumn % SPARE);
    const right = Math.min(lastColumn - (lastColumn % SPARE) + SPARE, this.width - 1);
    const columns = Array.from({ length: right - left + 1 }, (_, i) => left + i);
    const tables = this.tables.filter((table) => overlap(table.extent, { top, left, bottom, right }));

    // What is drawn is kept for as long as it would be drawn the same.
    const outOfView = tables.map((table) => [this.#hiddenNames(table), isHeadingAbove(table, firstRow)]);
    const drawnWith = String([left, right, outOfView]);
    if (drawnWith !== this.#drawnWith) this.#startAgain(tables, columns, firstRow);
    this.#drawnWith = drawnWith;
    this.#drawRows(tables, columns, top, bottom, Math.round(scrollTop * (gearing - 1)));
    if (this.#view.querySelector("#cursor")) this.scroller.setAttribute("aria-activedescendant", "cursor");
    else this.scroller.removeAttribute("aria-activedescendant");
  }

  /**
   * Adds the rows from top to bottom that are lacking, and removes the others. A geared sheet has them shifted up.
   * @param {Table[]} tables @param {number[]} columns @param {number} top @param {number} bottom @param {number} shift
   */
  #drawRows(tables, columns, top, bottom, shift) {
    for (const [row, drawn] of this.#rows) {
      if (top <= row && row <= bottom) continue;
      drawn.remove();
      this.#rows.delete(row);
    }
    /** @type {HTMLElement} */
    let above = this.#lettersRow;
    for (let row = top; row <= bottom; row++) {
      const drawn = this.#rows.get(row) ?? this.#row(tables, row, columns);
      if (!drawn.isConnected) above.after(drawn);
      drawn.style.top = `${LETTERS_HEIGHT + row * ROW_HEIGHT - shift}px`;
      this.#rows.set(row, drawn);
      above = drawn;
    }
  }

  /** With the letters, and no rows. @param {Table[]} tables @param {number[]} columns @param {number} firstRow */
  #startAgain(tables, columns, firstRow) {
    const letters = columns.map((column) =>
      this.#placed(this.#columnHeader(tables, column, firstRow), -1, column),
    );
    const label = element("span", { class: "unseen" }, "Row");
    const corner = element("div", { role: "columnheader", class: "number" }, label);
    fill(this.#lettersRow, this.#marked(corner, -1, -1), ...letters);
    fill(this.#view, this.#lettersRow);
    this.#rows.clear();
  }

  /** @param {Table[]} tables @param {number} row @param {number[]} columns */
  #row(tables, row, columns) {
    const cells = columns.map((column) => this.#placed(this.#cell(tables, row, column), row, column));
    const number = this.#marked(this.#rowHeader(tables, row), row, -1);
    return element("div", { role: "row", "aria-rowindex": row + 2 }, number, ...cells);
  }

  /** @param {HTMLElement} cell @param {number} row @param {number} column */
  #placed(cell, row, column) {
    const end = row < 0 ? column + 1 : this.#endOfText(row, column);
    cell.style.left = `${NUMBERS_WIDTH + this.#edges[column]}px`;
    cell.style.width = `${this.#edges[end] - this.#edges[column]}px`;
    cell.classList.toggle("spills", end > column + 1);
    return this.#marked(cell, row, column);
  }

  /** The column of the students' names, if it is scrolled out of view. @param {Table} table */
  #hiddenNames(table) {
    const at = table.turned ? null : (table.columns.find(isNaming)?.at ?? null);
    return at !== null && this.#edges[at] + CELL_PADDING < this.#scrolledLeft ? at : null;
  }

  /** A long text runs on into empty cells, up to this column. @param {number} row @param {number} column */
  #endOfText(row, column) {
    const needed = this.#edges[column] + (this.#tiles?.text(row, column)?.length ?? 0) * CHARACTER_WIDTH;
    let end = column + 1;
    while (end < this.width && this.#edges[end] < needed && this.#tiles?.text(row, end) === "") end += 1;
    return end;
  }

  /** @param {Table[]} tables @param {number} row @param {number} column */
  #cell(tables, row, column) {
    const text = this.#tiles?.text(row, column);
    const cell = element("div", { role: "gridcell", title: text || null }, text);
    const table = tables.find(({ extent }) => overlap(extent, cellArea(row, column)));
    if (table) {
      const { role, doubtful, isHeading, isName } = roleOfCell(table, row, column);
      cell.dataset.role = role;
      cell.classList.toggle(
        "doubtful",
        doubtful || (role === "item" && table.unknownWords.includes(text ?? "")),
      );
      cell.classList.toggle("heading", isHeading);
      cell.classList.toggle("name", isName);
    }
    cell.classList.toggle("pending", text === undefined);
    return cell;
  }

  /** Once the heading is scrolled away, it stands here. @param {Table[]} tables @param {number} column @param {number} top */
  #columnHeader(tables, column, top) {
    const table = tables.find((each) => roleOf(each, "column", column));
    const line = table && roleOf(table, "column", column);
    const isHeadingGone = line && isHeadingAbove(table, top);
    const text = isHeadingGone
      ? this.#tiles?.text(table.header ?? 0, column) || line.name
      : columnLetters(column);
    const attributes = { role: "columnheader", title: line?.reason || null };
    return element("div", attributes, element("span", {}, text), line && roleChip(line));
  }

  /** Once a student's name is scrolled away, it stands here. @param {Table[]} tables @param {number} row */
  #rowHeader(tables, row) {
    const table = tables.find((each) => roleOf(each, "row", row));
    const line = table && roleOf(table, "row", row);
    const at = table && line?.role === "student" && !line.doubtful ? this.#hiddenNames(table) : null;
    const name = at !== null && this.#tiles?.text(row, at);
    const label = line && roleChip(name ? { ...line, label: name } : line);
    const attributes = { role: "rowheader", class: "number", title: line?.reason || null };
    return element("div", attributes, element("span", {}, String(row + 1)), label);
  }

  /** Outlines the selection. @param {HTMLElement} cell @param {number} row @param {number} column */
  #marked(cell, row, column) {
    cell.ariaColIndex = String(column + 2);
    const area = this.selection.find((each) => overlap(each, cellArea(row, column)));
    if (area) {
      cell.ariaSelected = "true";
      const edges = { top: row, bottom: row, left: column, right: column };
      for (const [edge, at] of Object.entries(edges)) {
        cell.classList.toggle(edge, area[/** @type {keyof Area} */ (edge)] === at);
      }
    }
    if (row === this.cursor?.[0] && column === this.cursor[1]) cell.id = "cursor";
    return cell;
  }
}

/** @param {Table} table @param {number} row */
function isHeadingAbove({ turned, header }, row) {
  return !turned && header !== null && header < row;
}

/** @param {Pick<Line, "role" | "label" | "doubtful">} line */
export function roleChip({ role, label, doubtful }) {
  return element(
    "span",
    { class: doubtful ? "chip doubtful" : "chip", "data-role": role },
    doubtful ? `${label}?` : label,
  );
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
