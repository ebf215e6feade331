// Selecting in the grid, by mouse, touch and keyboard, as in a spreadsheet.

import { clamp } from "./grid.js";

/** @import {Grid} from "./grid.js" */
/** @typedef {[number, number]} Cell */

const EDGE_SCROLL_MS = 40;

/** @param {Grid} grid @param {() => void} onSelect @param {() => void} onEnter */
export function listenToGrid(grid, onSelect, onEnter) {
  const { scroller } = grid;
  /** @type {Cell} */
  let anchor = [0, 0];

  /** A letter or a number stands for its whole column or row. @param {Cell} cell */
  function extendTo([row, column]) {
    const [inLetters, inNumbers] = [anchor[0] < 0, anchor[1] < 0];
    grid.cursor = [inLetters ? -1 : Math.max(row, 0), inNumbers ? -1 : Math.max(column, 0)];
    const area = {
      top: Math.min(anchor[0], grid.cursor[0]),
      left: Math.min(anchor[1], grid.cursor[1]),
      bottom: inLetters ? grid.height - 1 : Math.max(anchor[0], row),
      right: inNumbers ? grid.width - 1 : Math.max(anchor[1], column),
    };
    grid.selection = inLetters && inNumbers ? [] : [...grid.selection.slice(0, -1), area];
    grid.draw();
  }

  /** @param {Cell} cell @param {boolean} adding */
  function startAt(cell, adding) {
    anchor = cell;
    grid.selection = adding ? [...grid.selection, ...grid.selection.slice(-1)] : [];
    extendTo(cell);
  }

  /** @param {MouseEvent} event @returns {Cell} */
  function inBox({ clientX, clientY }) {
    const box = scroller.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top];
  }

  /** @param {PointerEvent} start */
  function drag(start) {
    let point = inBox(start);
    const follow = () => {
      // Over the letters or the numbers, the cell is the one just out of view.
      const [row, column] = grid.cellAt(...point);
      const [firstRow, firstColumn] = grid.firstInView;
      /** @type {Cell} */
      const cell = [row < 0 ? firstRow - 1 : row, column < 0 ? firstColumn - 1 : column];
      if (String(cell) !== String(grid.cursor)) extendTo(cell);
    };
    // Past an edge the sheet scrolls on, but never under a pointer that is on a cell.
    const timer = setInterval(() => {
      const [x, y] = point;
      const [row, column] = grid.cellAt(x, y);
      const isPastEnd = row < 0 || y >= scroller.clientHeight;
      const isPastSide = column < 0 || x >= scroller.clientWidth;
      follow();
      if (grid.cursor) grid.reveal(isPastEnd ? grid.cursor[0] : -1, isPastSide ? grid.cursor[1] : -1);
    }, EDGE_SCROLL_MS);
    scroller.setPointerCapture(start.pointerId);
    scroller.onpointermove = (event) => {
      point = inBox(event);
      follow();
    };
    scroller.onpointerup = scroller.onpointercancel = () => {
      clearInterval(timer);
      scroller.onpointermove = scroller.onpointerup = scroller.onpointercancel = null;
      onSelect();
    };
  }

  scroller.onpointerdown = (event) => {
    const [x, y] = inBox(event);
    if (event.button || !event.isPrimary || x >= scroller.clientWidth || y >= scroller.clientHeight) return;
    const cell = grid.cellAt(x, y);
    if (event.pointerType === "touch") {
      // A finger scrolls, but from the cursor's cell it extends the selection. A tap selects.
      if (String(cell) === String(grid.cursor)) drag(event);
      else {
        scroller.onpointerup = () => {
          startAt(cell, false);
          onSelect();
        };
      }
      return;
    }
    event.preventDefault();
    scroller.focus();
    if (event.shiftKey && grid.cursor) extendTo(cell);
    else startAt(cell, event.ctrlKey || event.metaKey);
    drag(event);
  };

  scroller.onkeydown = (event) => {
    const [row, column] = grid.cursor ?? [-1, -1];
    const isFar = event.ctrlKey || event.metaKey;
    const far = isFar ? Infinity : 1;
    /** @type {Record<string, Cell>} */
    const moves = {
      ArrowUp: [isFar ? 0 : row - 1, column],
      ArrowDown: [row + far, column],
      ArrowLeft: [row, isFar ? 0 : column - 1],
      ArrowRight: [row, column + far],
      PageUp: [Math.max(row - grid.rowsInView, 0), column],
      PageDown: [row + grid.rowsInView, column],
      Home: [isFar ? 0 : row, 0],
      End: [isFar ? Infinity : row, Infinity],
    };
    if (event.key in moves) {
      const [down, across] = moves[event.key];
      /** @type {Cell} */
      const cell = [clamp(down, -1, grid.height - 1), clamp(across, -1, grid.width - 1)];
      if (event.shiftKey && grid.cursor) extendTo(cell);
      else startAt(cell, false);
      if (grid.cursor) grid.reveal(...grid.cursor);
    } else if (event.key === " ") startAt(event.shiftKey ? [row, -1] : [-1, column], false);
    else if (event.key === "Escape") startAt([-1, -1], false);
    else if (event.key !== "Enter") return;
    event.preventDefault();
    onSelect();
    if (event.key === "Enter") onEnter();
  };
}
