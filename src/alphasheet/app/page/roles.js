// Where a table's columns and rows lie in its sheet. In a table on its side, its columns are the sheet's rows.

/** @import {Area, Line, Selected, Table} from "./types.js" */

/** @type {WeakMap<Line[], Map<number | null, Line>>} */
const linesByPlace = new WeakMap();

/** @param {Line[]} lines @param {number} at */
function lineAt(lines, at) {
  if (!linesByPlace.has(lines)) linesByPlace.set(lines, new Map(lines.map((line) => [line.at, line])));
  return linesByPlace.get(lines)?.get(at);
}

/** As the table sees it. @param {Table} table @param {Area} area @returns {Area} */
export function upright(table, area) {
  return table.turned ? { top: area.left, left: area.top, bottom: area.right, right: area.bottom } : area;
}

/** @param {Area} a @param {Area} b */
export function overlap(a, b) {
  return a.top <= b.bottom && b.top <= a.bottom && a.left <= b.right && b.left <= a.right;
}

/** @param {number} row @param {number} column @returns {Area} */
export function cellArea(row, column) {
  return { top: row, left: column, bottom: row, right: column };
}

/** @param {Table} table @param {number} at @returns {Line | undefined} */
function tableRow(table, at) {
  const { top, bottom } = upright(table, table.extent);
  if (at < top || at > bottom) return undefined;
  const listed = lineAt(table.rows, at);
  if (listed || at > (table.header ?? -1)) return listed ?? { ...table.student, at };
  return { ...table.student, at, role: "heading", label: "Heading", values: {} };
}

/** What a row or a column of the sheet is to the table. @param {Table} table @param {"row" | "column"} of @param {number} at */
export function roleOf(table, of, at) {
  return (of === "row") === table.turned ? lineAt(table.columns, at) : tableRow(table, at);
}

/** The line that gives a cell its colour. @param {Table} table @param {number} row @param {number} column */
export function roleOfCell(table, row, column) {
  const { top, left } = upright(table, cellArea(row, column));
  const [across, down] = [tableRow(table, top), lineAt(table.columns, left)];
  const isHeading = across?.role === "heading";
  const line = across?.role === "student" || isHeading ? down : across;
  const doubtful = Boolean(line?.doubtful || across?.doubtful);
  return { role: line?.role ?? "ignored", doubtful, isHeading, isName: Boolean(down && isNaming(down)) };
}

/** Whether a column says who each student is. @param {Line} column */
export function isNaming({ role }) {
  return role === "name" || role === "id";
}

/** A is 0. @param {number} column @returns {string} */
export function columnLetters(column) {
  const letter = String.fromCharCode("A".charCodeAt(0) + (column % 26));
  return column < 26 ? letter : columnLetters(Math.floor(column / 26) - 1) + letter;
}

/**
 * What the user means by selecting these cells. Row and column −1 are the sheet's letters and numbers.
 * @param {Table | undefined} table @param {Area} area @returns {Selected}
 */
export function meaningOf(table, area) {
  if (table) {
    const { top, left, bottom, right } = upright(table, area);
    const extent = upright(table, table.extent);
    const columns = table.columns.filter(({ at }) => at !== null && left <= at && at <= right);
    const isOneCell = top === bottom && left === right;
    const inNames = columns.length > 0 && columns.every(isNaming);
    const inHeadings = top < 0 || (top === bottom && top === table.header);
    if (!inHeadings && (left < 0 || inNames)) {
      const [first, last] = [Math.max(top, extent.top), Math.min(bottom, extent.bottom)];
      const rows = Array.from({ length: last - first + 1 }, (_, i) => tableRow(table, first + i));
      const lines = rows.filter((row) => row !== undefined);
      if (lines.length) return { scope: "row", lines };
    } else if ((inHeadings || isOneCell) && columns.length) return { scope: "column", lines: columns };
  }
  if (area.top < 0 || area.left < 0) return { scope: "table" };
  const [start, end] = [
    columnLetters(area.left) + (area.top + 1),
    columnLetters(area.right) + (area.bottom + 1),
  ];
  return start === end ? { scope: "table" } : { scope: "cells", address: `${start}:${end}` };
}
