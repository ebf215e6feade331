// Elements. Text is always added as text, never as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * An attribute that is false or null is left out, and a function listens for the event of that name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | ((event: Event) => unknown)>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== false && value !== null) made.setAttribute(name, value === true ? "" : String(value));
  }
  fill(made, ...children);
  return made;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} label @param {() => unknown} click */
export function button(label, click, look = "") {
  return element("button", { type: "button", class: look, click }, label);
}

/**
 * A row of buttons, of which one is the current one. It keeps the focus when it is drawn again.
 * @param {HTMLElement} row @param {string[]} labels @param {number} current
 * @param {(index: number) => void} choose
 */
export function fillTabs(row, labels, current, choose) {
  const hadFocus = row.contains(document.activeElement);
  const tabs = labels.map((label, i) => button(label, () => choose(i)));
  tabs[current]?.setAttribute("aria-current", "true");
  fill(row, ...tabs);
  if (hadFocus) tabs[current]?.focus();
}

/**
 * Gives "yes" or "no" for the button with that label, and "" for going back. Without a `no`, there is no such button.
 * @param {string} title @param {string} text @param {string} yes @returns {Promise<string>}
 */
export function askUser(title, text, yes, no = "") {
  const dialog = /** @type {HTMLDialogElement} */ (byId("ask"));
  fill(byId("ask-title"), title);
  fill(byId("ask-text"), text);
  fill(byId("ask-yes"), yes);
  fill(byId("ask-no"), no);
  byId("ask-no").hidden = !no;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue);
  });
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
