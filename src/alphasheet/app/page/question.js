// What stands in the report's place while the reading is not proved.

import { element } from "./dom.js";
import { roleChip } from "./grid.js";

/** @import {Table} from "./types.js" */

const MOST_NAMES = 4;
const MEANINGS = [
  ["", "Choose…"],
  ["0", "Wrong: 0 points"],
  ["absent", "Absent: no score"],
  ["points", "Worth points…"],
];

/** How a table would be read: its columns and rows, by role. @param {Table} table @param {boolean} isNamed */
export function proposal(table, isNamed) {
  const lines = [...table.columns, ...table.rows];
  const roles = Map.groupBy(lines, ({ label, doubtful }) => `${label} ${doubtful}`);
  const entries = [...roles.values()].flatMap((alike) => {
    const names = alike.map(({ name, at }) => name || `Row ${(at ?? 0) + 1}`);
    const others = names.length - MOST_NAMES;
    const listed =
      others > 1 ? `${names.slice(0, MOST_NAMES).join(", ")} and ${others} more` : names.join(", ");
    return [element("dt", {}, roleChip(alike[0])), element("dd", {}, listed)];
  });
  return element(
    "div",
    { class: "proposal" },
    isNamed && element("h3", {}, table.name),
    element("p", {}, table.proposal),
    element("dl", {}, ...entries),
  );
}

/** Each word is points, wrong or absent. @param {[string, string][]} words @param {(worth: [string, string][]) => void} answer */
export function wordsForm(words, answer) {
  const rows = words.map(([word, proposed]) => {
    const points = element("input", {
      type: "number",
      step: "any",
      "aria-label": `Points for ${word}`,
      required: true,
    });
    const meaning = element(
      "select",
      { required: true },
      ...MEANINGS.map(([value, label]) => new Option(label, value)),
    );
    meaning.onchange = () => {
      points.disabled = points.hidden = meaning.value !== "points";
    };
    meaning.value = proposed;
    points.disabled = points.hidden = true;
    const box = element(
      "div",
      { class: "word" },
      element("label", {}, element("q", {}, word), meaning),
      points,
    );
    return {
      box,
      worth: () => /** @type {[string, string]} */ ([word, points.hidden ? meaning.value : points.value]),
    };
  });
  const send = element("button", {}, words.length > 1 ? "Use these" : "Use this");
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    answer(rows.map(({ worth }) => worth()));
  };
  return element("form", { class: "words", submit }, ...rows.map(({ box }) => box), send);
}
