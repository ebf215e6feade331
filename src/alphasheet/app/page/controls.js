// The controls under the grid, one for each of Python's fields. They outlive each report, so that typing is never lost.

import { byId, element, fill } from "./dom.js";

/** @import {Field, Scope, Subject, Worded} from "./types.js" */
/** @typedef {(field: Field, text: string) => Promise<boolean>} OnChange says whether the value was taken */

/** @param {Worded[]} choices */
function optionsFor(choices) {
  return choices.map(([value, label]) => new Option(label, value));
}

/** @param {Field} field @param {string} id */
function inputFor({ isSwitch, choices }, id) {
  if (isSwitch) return element("input", { id, type: "checkbox" });
  if (choices.length) return element("select", { id });
  return element("input", { id, list: `${id}-suggestions`, autocomplete: "off", spellcheck: "false" });
}

class Control {
  /** Text that is being typed, or was refused, stays while it has the focus. */
  #isEdited = false;

  /** @param {Field} field @param {OnChange} onChange */
  constructor(field, onChange) {
    const id = `${field.scope}-${field.name}`;
    const input = inputFor(field, id);
    const isTyped = input.type === "text";
    this.field = field;
    this.input = input;
    this.suggestions = element("datalist", { id: `${id}-suggestions` });
    const label = element("label", { for: id }, field.label);
    this.box = element("div", { class: "control" }, label, input, isTyped && this.suggestions);
    input.setAttribute("aria-describedby", "help");
    input.oninput = () => {
      this.#isEdited = isTyped;
    };
    input.onchange = async () => {
      const text = input.type === "checkbox" ? (input.matches(":checked") ? "yes" : "no") : input.value;
      this.#isEdited = false;
      const isTaken = await onChange(field, text);
      if (isTaken || !isTyped || document.activeElement !== input) return;
      input.value = text;
      input.ariaInvalid = "true";
      this.#isEdited = true;
    };
  }

  /** @param {string[]} values one for each subject @param {Worded[]} suggestions */
  show(values, suggestions) {
    const { input, field } = this;
    if (this.#isEdited && document.activeElement === input) return;
    const isMixed = values.some((value) => value !== values[0]);
    const value = isMixed ? "" : (values[0] ?? "");
    input.ariaInvalid = null;
    if (input instanceof HTMLSelectElement) {
      const choices = new Map([["", isMixed ? "Mixed" : "Automatic"], ...suggestions, ...field.choices]);
      if (!choices.has(value)) choices.set(value, value);
      fill(input, ...optionsFor([...choices]));
      input.value = value;
    } else if (field.isSwitch) {
      input.checked = value === "yes";
      input.indeterminate = isMixed;
    } else {
      input.value = value;
      input.placeholder = isMixed ? "Mixed" : field.example;
      fill(this.suggestions, ...optionsFor(suggestions));
    }
  }
}

export class Controls {
  /** @type {Partial<Record<Scope, Subject[]>>} */
  #subjects = {};
  /** @type {Record<string, string>} */
  #reasons = {};
  #note = "";
  #showsAll = false;
  /** @type {Control[]} */
  all = [];

  /** @param {OnChange} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    byId("controls").addEventListener("focusin", () => this.#showHelp());
    byId("controls").addEventListener("focusout", () => this.#showHelp());
    byId("more").onclick = () => this.unfold(!this.#showsAll);
  }

  /** @param {Field[]} fields */
  make(fields) {
    this.all = fields.map((field) => new Control(field, this.onChange));
    fill(byId("controls"), ...this.all.map(({ box }) => box));
  }

  /**
   * @param {Partial<Record<Scope, Subject[]>>} subjects
   * @param {string} note stands under the controls while none has the focus
   * @param {Record<string, string>} reasons @param {Record<string, Worded[]>} suggestions
   */
  show(subjects, note, reasons = {}, suggestions = {}) {
    [this.#subjects, this.#note, this.#reasons] = [subjects, note, reasons];
    for (const control of this.all) {
      const { scope, name } = control.field;
      const values = (subjects[scope] ?? []).map((subject) => subject.values[name] ?? "");
      control.show(values, suggestions[name] ?? []);
    }
    this.unfold(this.#showsAll);
    this.#showHelp();
  }

  /** @param {Scope} scope @param {string} name */
  focus(scope, name) {
    const control = this.all.find(({ field }) => field.scope === scope && field.name === name);
    if (!control) return;
    control.box.hidden = false; // and stays shown while it has the focus
    control.input.focus();
  }

  /** @param {boolean} showsAll */
  unfold(showsAll) {
    this.#showsAll = showsAll;
    for (const { field, box } of this.all) {
      const isWanted = showsAll || box.contains(document.activeElement);
      box.hidden = !this.#subjects[field.scope]?.some(({ shown }) => isWanted || shown.includes(field.name));
    }
    byId("more").hidden = !Object.keys(this.#subjects).length;
    byId("more").ariaExpanded = String(showsAll);
    fill(byId("more"), showsAll ? "Fewer choices" : "More choices");
  }

  #showHelp() {
    const field = this.all.find(({ input }) => input === document.activeElement)?.field;
    const isAboutRole = !field || field.name === "role";
    const reason = field && this.#reasons[field.name];
    fill(byId("help"), isAboutRole ? this.#note : [field.help, reason].filter(Boolean).join(" "));
  }
}
