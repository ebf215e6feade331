// The controls under the grid, one for each of Python's fields. They are made once, so that typing is never lost.

import { byId, element, fill } from "./dom.js";

/** @import {Field, Scope, Subject} from "./types.js" */

class Control {
  #isEdited = false;

  /** @param {Field} field @param {(field: Field, text: string) => void} onChange */
  constructor(field, onChange) {
    this.field = field;
    const id = `${field.scope}-${field.name}`;
    this.suggestions = element("datalist", { id: `${id}-suggestions` });
    const options = field.choices.map(([value, label]) => element("option", { value }, label));
    this.blank = element("option", { value: "" });
    if (field.isSwitch) this.input = element("input", { id, type: "checkbox" });
    else if (options.length) this.input = element("select", { id }, this.blank, ...options);
    else
      this.input = element("input", {
        id,
        list: this.suggestions.id,
        autocomplete: "off",
        spellcheck: "false",
      });
    const { input } = this;
    input.setAttribute("aria-describedby", "help");
    input.oninput = () => {
      this.#isEdited = true;
    };
    input.onchange = () => {
      this.#isEdited = false;
      if ("checked" in input && field.isSwitch) onChange(field, input.checked ? "yes" : "no");
      else onChange(field, input.value);
    };
    const look = field.isSwitch ? "control switch" : "control";
    this.box = element(
      "div",
      { class: look },
      element("label", { for: id }, field.label),
      input,
      this.suggestions,
    );
  }

  /** @param {string[]} values one for each subject @param {string[]} suggestions */
  show(values, suggestions) {
    if (this.#isEdited && document.activeElement === this.input) return;
    const isMixed = values.some((value) => value !== values[0]);
    const value = isMixed ? "" : (values[0] ?? "");
    if ("options" in this.input) {
      this.blank.text = isMixed ? "Mixed" : "Automatic";
      this.input.value = value;
    } else if (this.field.isSwitch) {
      this.input.checked = value === "yes";
      this.input.indeterminate = isMixed;
    } else {
      this.input.value = value;
      this.input.placeholder = isMixed ? "Mixed" : this.field.example;
      fill(this.suggestions, ...suggestions.map((each) => element("option", { value: each })));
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

  /** @param {Field[]} fields @param {(field: Field, text: string) => void} onChange */
  constructor(fields, onChange) {
    this.all = fields.map((field) => new Control(field, onChange));
    fill(byId("controls"), ...this.all.map(({ box }) => box));
    byId("controls").addEventListener("focusin", () => this.#showHelp());
    byId("controls").addEventListener("focusout", () => this.#showHelp());
    byId("more").onclick = () => this.unfold(!this.#showsAll);
  }

  /**
   * @param {Partial<Record<Scope, Subject[]>>} subjects
   * @param {string} note stands under the controls while none has the focus
   * @param {Record<string, string>} reasons @param {Record<string, string[]>} suggestions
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
    if (control?.box.hidden) this.unfold(true);
    control?.input.focus();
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
