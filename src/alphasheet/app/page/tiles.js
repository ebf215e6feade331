// A sheet's cells, fetched from Python a tile at a time as they come into view.

import { askAbout, showError } from "./python.js";

/** @import {Book} from "./types.js" */

const [TILE_ROWS, TILE_COLUMNS] = [200, 50];
const MOST_TILES = 200;

export class Tiles {
  /** @type {Map<string, string[][]>} */
  #tiles = new Map();
  #isFetching = false;

  /** @param {Book} book @param {number} sheet @param {() => void} onArrival */
  constructor(book, sheet, onArrival) {
    this.book = book;
    this.sheet = sheet;
    this.onArrival = onArrival;
  }

  /** The cell's text, or undefined while it is on its way. @param {number} row @param {number} column */
  text(row, column) {
    const [top, left] = [row - (row % TILE_ROWS), column - (column % TILE_COLUMNS)];
    const tile = this.#tiles.get(`${top},${left}`);
    if (tile) return tile[row - top]?.[column - left] ?? "";
    // One at a time, so that tiles which were scrolled past are never asked for.
    if (!this.#isFetching) this.#fetch(top, left);
    return undefined;
  }

  /** @param {number} top @param {number} left */
  async #fetch(top, left) {
    this.#isFetching = true;
    const area = { top, left, bottom: top + TILE_ROWS - 1, right: left + TILE_COLUMNS - 1 };
    try {
      const { rows } = await askAbout(this.book, "cells", { sheet: this.sheet, area });
      if (this.#tiles.size >= MOST_TILES) this.#tiles.clear();
      this.#tiles.set(`${top},${left}`, rows);
      requestAnimationFrame(this.onArrival);
    } catch (error) {
      showError(error);
    } finally {
      this.#isFetching = false;
    }
  }
}
