// Opens files, and takes each step of the user's to Python and back to the screen.

import { drawBatch } from "./batch.js";
import { inOrder, isUnsaved, newBook, takeStep, travel } from "./books.js";
import { askUser, byId, fill } from "./dom.js";
import { askAbout, askPython, connection, Stopped, showError, stopPython } from "./python.js";
import { ReportPane } from "./report.js";
import { download, drawSaveMenu, saveAll } from "./saving.js";
import { SheetPane } from "./sheet.js";

/** @import {Book} from "./types.js" */

/** @type {Book[]} */
let books = [];
/** The one on the screen. @type {Book | undefined} */
let shown;
/** @type {{sheet: SheetPane, report: ReportPane} | undefined} */
let panes;

/** @param {"start" | "batch" | "work"} screen */
function showScreen(screen) {
  if (screen !== "work") shown = undefined;
  document.body.dataset.screen = screen;
  byId("message").hidden = true;
  byId("all-files").hidden = books.length < 2;
  fill(byId("file-name"), shown?.file.name);
  document.title = shown ? `${shown.file.name} · alphasheet` : "alphasheet";
  drawBatch(books, openBook);
  byId(`${screen}-title`).focus();
}

/** @param {Book} book */
function drawBar(book) {
  byId("undo").ariaDisabled = String(!book.past.length);
  byId("redo").ariaDisabled = String(!book.future.length);
  drawSaveMenu(book);
}

/** Work that fails or is stopped leaves the last report standing. @param {(book: Book) => Promise<unknown>} work */
async function changeShown(work) {
  const book = shown;
  if (!book || !panes) return;
  byId("message").hidden = true;
  try {
    await inOrder(() => work(book));
    if (book === shown) panes.report.draw();
  } catch (error) {
    showError(error);
    if (book === shown) panes.report.stopWaiting();
  }
  if (book !== shown) return;
  drawBar(book);
  panes.sheet.draw();
}

/** @param {object | null} step */
function act(step) {
  return changeShown((book) => takeStep(book, step));
}

/** @param {"past" | "future"} from */
function undo(from) {
  return changeShown((book) => travel(book, from));
}

/** The sheet is shown as soon as it is read, and then its roles and its report. @param {Book} book @param {object | null} step */
async function openBook(book, step = null) {
  const { fields, sheets } = await askAbout(book, "open");
  if (!books.includes(book)) return;
  if (!panes) {
    const sheet = new SheetPane(fields, act, (table) => panes?.report.turnTo(table));
    panes = { sheet, report: new ReportPane(sheet, act) };
  }
  [shown, book.sheets] = [book, sheets];
  showScreen("work");
  drawBar(book);
  panes.report.open(book);
  panes.sheet.open(book);
  await act(step);
  if (book === shown) panes.sheet.findTable();
}

/** Takes a step in each of several files. One that fails says so in the list. @param {Book[]} some @param {object | null} step */
async function actOnEach(some, step) {
  for (const book of some) {
    if (!books.includes(book)) return;
    try {
      await inOrder(() => takeStep(book, step));
      book.problem = "";
    } catch (error) {
      if (error instanceof Stopped) return;
      book.problem = /** @type {Error} */ (error).message;
    }
    drawBatch(books, openBook);
  }
}

/** Whether the open files may be closed. */
async function mayClose() {
  const text = "They are kept only in a workbook or a settings file that you save.";
  return !books.some(isUnsaved) || askUser("Your choices are not saved", text, "Discard them");
}

/** A settings file is for the files that come with it, or else for those that are open. @param {File[]} files */
async function openFiles(files) {
  const settings = files.find(({ name }) => name.toLowerCase().endsWith(".toml"));
  const step = settings ? { do: "settings", text: await settings.text() } : null;
  const gradebooks = files.filter((file) => file !== settings);
  if (gradebooks.length) {
    if (!(await mayClose())) return;
    books = gradebooks.map(newBook);
    showScreen(books.length > 1 ? "batch" : "start");
    await (books.length > 1 ? actOnEach(books, step) : openBook(books[0], step));
  } else if (step) {
    if (!books.length) throw new Error("That is a settings file. Drop it together with a gradebook.");
    await (shown ? act(step) : actOnEach(books, step));
  }
}

/** @param {string} text */
async function openPasted(text) {
  if (text.trim()) await openFiles([new File([text], "Pasted cells.txt")]);
}

/** @param {Event} event */
function isTyping({ target }) {
  return (
    target instanceof HTMLTextAreaElement ||
    (target instanceof HTMLInputElement && target.type !== "checkbox")
  );
}

/** @param {string} selector @param {(target: HTMLElement) => unknown} work */
function onClick(selector, work) {
  for (const target of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))) {
    target.onclick = () => Promise.resolve(work(target)).catch(showError);
  }
}

const picker = /** @type {HTMLInputElement} */ (byId("picker"));
const pasteDialog = /** @type {HTMLDialogElement} */ (byId("paste"));
const pasteBox = /** @type {HTMLTextAreaElement} */ (byId("paste-box"));

onClick("#choose", () => picker.click());
onClick("#paste-cells", () => pasteDialog.showModal());
onClick("[data-example]", async ({ dataset }) => {
  const { name, content } = await askPython("example", { name: dataset.example });
  await openFiles([new File([content], name)]);
});
onClick("[data-template]", async ({ dataset }) =>
  download(await askPython("template", { name: dataset.template })),
);
onClick("#close", async () => {
  if (!(await mayClose())) return;
  books = [];
  showScreen("start");
});
onClick("#all-files", () => showScreen("batch"));
onClick("#save-all", () => saveAll(books, /** @type {HTMLInputElement} */ (byId("compare")).checked));
onClick("#accept-all", () => {
  const proposed = books.filter(({ view }) => view?.question?.hasProposal);
  return actOnEach(proposed, { do: "confirm" });
});
onClick("#undo", () => undo("past"));
onClick("#redo", () => undo("future"));
onClick("#stop", stopPython);
onClick("#dismiss", () => byId("message").setAttribute("hidden", ""));
onClick("#show-licences", () => /** @type {HTMLDialogElement} */ (byId("licences")).showModal());
byId("show-licences").hidden = !byId("licence-texts").childElementCount;

picker.onchange = () => {
  openFiles([...(picker.files ?? [])]).catch(showError);
  picker.value = "";
};
pasteDialog.onclose = () => {
  if (pasteDialog.returnValue === "yes") openPasted(pasteBox.value).catch(showError);
  pasteBox.value = pasteDialog.returnValue = "";
};
document.onpaste = (event) => {
  if (isTyping(event) || !event.clipboardData) return;
  // A spreadsheet copies a picture of the cells too, so text comes first.
  const text = event.clipboardData.getData("text/plain");
  (text ? openPasted(text) : openFiles([...event.clipboardData.files])).catch(showError);
};
document.ondragover = (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  openFiles([...event.dataTransfer.files]).catch(showError);
};
document.onkeydown = (event) => {
  const key = event.key?.toLowerCase();
  if (isTyping(event) || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
  event.preventDefault();
  if (key === "z" && !event.shiftKey) undo("past");
  else undo("future");
};
window.onbeforeunload = (event) => {
  if (books.some(isUnsaved)) event.preventDefault();
};

connection.givenFiles().then(openFiles).catch(showError);
