// Opens files, and takes each step of the user's to Python and back to the screen.

import { drawBatch, hasReport } from "./batch.js";
import { choicesOf, inOrder, isUnsaved, newBook, takeStep, travel } from "./books.js";
import { askUser, byId, counted, fill } from "./dom.js";
import { askAbout, askReadyMade, connection, Stopped, showError, stopPython } from "./python.js";
import { ReportPane } from "./report.js";
import { download, drawSaveMenu, save } from "./saving.js";
import { SheetPane } from "./sheet.js";

/** @import {Book} from "./types.js" */

/** The open files. @type {Book[]} */
let books = [];
/** The one on the screen, or their comparison. @type {Book | undefined} */
let shown;
/** @type {SheetPane} */
const sheetPane = new SheetPane(act, (table) => reportPane.turnTo(table));
const reportPane = new ReportPane(sheetPane, act);

function drawList() {
  byId("all-files").hidden = books.length < 2;
  drawBatch(books, { open: openBook, moveUp, close: (book) => closeBooks([book]) });
}

/** A file's own screen; or without one, the list or the start. @param {Book} [book] */
function showScreen(book) {
  const screen = book ? "work" : books.length ? "batch" : "start";
  shown = book;
  document.body.dataset.screen = screen;
  document.title = book ? `${book.name} · alphasheet` : "alphasheet";
  byId("message").hidden = true;
  fill(byId("file-name"), book?.name);
  drawList();
  if (book) {
    drawBar(book);
    reportPane.open(book);
  }
  byId(`${screen}-title`).focus();
}

/** @param {Book} book */
function drawBar(book) {
  byId("undo").ariaDisabled = String(!book.past.length);
  byId("redo").ariaDisabled = String(!book.future.length);
  drawSaveMenu(book);
}

/**
 * Whether it was done. Work that fails or is stopped leaves the last report standing.
 * @param {(book: Book) => Promise<unknown>} work
 */
async function changeShown(work) {
  const book = shown;
  if (!book) return false;
  byId("message").hidden = true;
  let isDone = true;
  try {
    await inOrder(() => work(book));
  } catch (error) {
    isDone = false;
    showError(error);
  }
  if (book === shown) {
    drawBar(book);
    if (isDone) reportPane.draw();
    else reportPane.stopWaiting();
    if (book.file) sheetPane.draw();
  } else drawList();
  return isDone;
}

/** @param {object | null} step */
function act(step) {
  return changeShown((book) => takeStep(book, step));
}

/** @param {"past" | "future"} from */
function restoreFrom(from) {
  return changeShown((book) => travel(book, from));
}

/**
 * The sheet is shown as soon as it is read, and then its roles and its report.
 * @param {Book} book @param {object | null} step
 */
async function openBook(book, step = null) {
  book.problem = "";
  const { fields, sheets } = await askAbout(book, "open").catch((error) => {
    if (!(error instanceof Stopped)) book.problem = error.message;
    throw error;
  });
  if (!books.includes(book)) return;
  book.sheets = sheets;
  showScreen(book);
  sheetPane.open(book, fields);
  await act(step);
  if (book === shown) sheetPane.findTable();
}

async function compare() {
  const members = books.filter(hasReport);
  showScreen(newBook(members.map(({ name }) => name).join(", then "), null, members));
  await act(null);
}

/**
 * Takes a step in each of several files. One that fails says so in the list.
 * @param {Book[]} some @param {(book: Book) => object | null} stepFor
 */
async function actOnEach(some, stepFor) {
  for (const book of some) {
    if (!books.includes(book)) continue;
    try {
      book.problem = "";
      await inOrder(() => takeStep(book, stepFor(book)));
    } catch (error) {
      if (error instanceof Stopped) return;
      book.problem = /** @type {Error} */ (error).message;
    }
    drawList();
  }
}

/** @param {Book} book */
async function moveUp(book) {
  const at = books.indexOf(book);
  if (at > 0) books.splice(at - 1, 2, book, books[at - 1]);
  drawList();
}

/** Whether the user lets these files go. @param {Book[]} some */
async function mayClose(some) {
  const text = "They are kept only in a workbook or a settings file that you save.";
  return !some.some(isUnsaved) || Boolean(await askUser("Your choices are not saved", text, "Discard them"));
}

/** @param {Book[]} some */
async function closeBooks(some) {
  if (!(await mayClose(some))) return;
  books = books.filter((book) => !some.includes(book));
  showScreen();
}

/**
 * The settings that the user keeps of files that are replaced, by file name; or null if they go back.
 * Settings follow a row or a column that has moved, as a choice by pointing would not.
 * @param {Book[]} replaced
 */
async function keptSettings(replaced) {
  /** @type {Map<string, object>} */
  const steps = new Map();
  const withChoices = replaced.filter(choicesOf);
  const canKeep = withChoices.length && !withChoices.some(({ view }) => view?.refusal);
  if (!canKeep) return (await mayClose(replaced)) ? steps : null;
  const text = "You made choices on an open file of the same name. Keep them if this is its corrected copy.";
  const answer = await askUser("Keep your choices?", text, "Keep them", "Start afresh");
  for (const book of answer === "yes" ? withChoices : []) {
    const { content } = await askAbout(book, "save", { what: "settings" });
    steps.set(book.name, { do: "settings", text: new TextDecoder().decode(content) });
  }
  return answer ? steps : null;
}

/** They join those that are open, and replace any of the same name. @param {Book[]} added @param {object | null} step */
async function addBooks(added, step) {
  const replaced = books.filter((book) => added.some(({ name }) => name === book.name));
  const kept = await keptSettings(replaced);
  if (!kept) return;
  const stepFor = (/** @type {Book} */ book) => kept.get(book.name) ?? step;
  const before = books;
  books = [...books.filter((book) => !replaced.includes(book)), ...added];
  if (added.length > 1) {
    showScreen();
    await actOnEach(added, stepFor);
    return;
  }
  try {
    await openBook(added[0], stepFor(added[0]));
  } catch (error) {
    if (books.includes(added[0])) books = before; // a file that cannot be read changes nothing
    throw error;
  }
}

/** A settings file is for the files that come with it, or else for those that are open. @param {File[]} files */
async function openFiles(files) {
  const settings = files.find(({ name }) => name.toLowerCase().endsWith(".toml"));
  const step = settings ? { do: "settings", text: await settings.text() } : null;
  const added = files.filter((file) => file !== settings).map((file) => newBook(file.name, file));
  if (added.length) await addBooks(added, step);
  else if (step) {
    if (!books.length) throw new Error("That is a settings file. Drop it together with a gradebook.");
    await (shown ? act(step) : actOnEach(books, () => step));
  }
}

/** @param {string} text */
async function openPasted(text) {
  if (!text.trim()) return;
  let name = "Pasted cells.txt";
  for (let i = 2; books.some((book) => book.name === name); i++) name = `Pasted cells ${i}.txt`;
  // A spreadsheet puts tabs between cells, so neither that nor the encoding is left to be guessed.
  const opening = text.includes("\t") ? "\ufeffsep=\t\n" : "\ufeff";
  await openFiles([new File([opening, text], name)]);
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

onClick("#choose, #add", () => picker.click());
onClick("#paste-cells", () => pasteDialog.showModal());
onClick("[data-example]", async ({ dataset }) => {
  const { name, content } = await askReadyMade("example", dataset.example);
  await openFiles([new File([content], name)]);
});
onClick("[data-template]", async ({ dataset }) => download(await askReadyMade("template", dataset.template)));
onClick("#close", () => (shown && !shown.file ? showScreen() : closeBooks(shown ? [shown] : books)));
onClick("#all-files", () => showScreen());
onClick("#compare", compare);
onClick("#save-all", () => {
  const asking = books.filter(({ view }) => view?.question).length;
  const warning = asking ? `There will be no report for ${counted(asking, "file")} still to check.` : "";
  return save(newBook("", null, [...books]), "each", warning);
});
onClick("#accept-all", () => {
  const proposed = books.filter(({ view }) => view?.question?.hasProposal);
  return actOnEach(proposed, () => ({ do: "confirm" }));
});
onClick("#undo", () => restoreFrom("past"));
onClick("#redo", () => restoreFrom("future"));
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
  if (key === "z" && !event.shiftKey) restoreFrom("past");
  else restoreFrom("future");
};
window.onbeforeunload = (event) => {
  if (books.some(isUnsaved)) event.preventDefault();
};

connection.givenFiles().then(openFiles).catch(showError);
