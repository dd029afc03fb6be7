// One field: its value, why it is in doubt, and its alternatives.
import { fill, h, icon, keepFocus } from "../dom.js";
import { chordOf, keyLabel } from "../keys.js";
import { day, FIELD_NAMES, OPTIONS, sentence } from "../wording.js";
import { Entry } from "./entry.js";

export class Field {
  #selection = null;

  constructor(name, editor, { onfocus, onpreview, ondone }) {
    Object.assign(this, { name, editor, onpreview, ondone });
    const attributes = { id: `field-${name}`, "aria-describedby": `notes-${name}`, onfocus };
    this.options = OPTIONS[name];
    this.input = this.options
      ? h(
          "select",
          attributes,
          Object.entries(this.options).map(([value, text]) => h("option", { value }, text)),
        )
      : Entry.input(attributes);
    this.entry = new Entry(
      this.input,
      (text) => this.#correct({ text, ...this.#selection }),
      () => this.draw(),
    );
    this.mark = h("span.mark");
    this.notes = h("div.notes", { id: `notes-${name}` });
    this.node = h(
      "div.field",
      { "data-field": name },
      h("label", { for: attributes.id, onmousedown: keepFocus }, FIELD_NAMES[name]),
      this.input,
      this.mark,
      this.notes,
    );
    this.input.addEventListener("keydown", (event) => this.#onkey(event));
    if (this.options) this.input.addEventListener("change", () => this.entry.commit());
  }

  get found() {
    const { invoice } = this.editor.record;
    return invoice.fields[this.name] ?? { value: invoice.document_type, alternatives: [] };
  }

  get reasons() {
    return this.editor.record.invoice.reasons.filter((reason) => reason.field === this.name);
  }

  get choices() {
    const readings = this.entry.problem?.choices ?? [];
    return readings.length
      ? readings.map((value) => ({ value, ...this.#selection }))
      : this.found.alternatives.slice(0, 3);
  }

  /** Take words from the page. If they are no such value, they stay as a draft that keeps their box. */
  take({ text, page, box }) {
    this.#selection = { text, page, box };
    this.input.value = text;
    return this.entry.submit(() => this.#correct({ text, page, box }));
  }

  #correct(correction) {
    const body = { field: this.name, ...correction };
    if (!("value" in correction)) body.text = this.input.value.trim();
    return this.editor.send("corrections", body).then(() => (this.#selection = null));
  }

  #pick({ value, text, page, box }) {
    this.input.focus();
    return this.entry.submit(() => this.#correct({ value, text, page, box }));
  }

  async #onkey(event) {
    const chord = chordOf(event);
    const choice = /^Alt\+\d$/.test(chord) && this.choices[chord.at(-1) - 1];
    if (chord === "Escape") this.#selection = null;
    if (!this.editor.editable || event.isComposing || !(choice || chord === "Enter")) return;
    event.preventDefault();
    if (choice) return this.#pick(choice);
    if (event.repeat) return;
    const confirming = !this.entry.dirty && this.reasons.length > 0;
    const saved = await (confirming ? this.#pick(this.found) : this.entry.commit());
    if (saved && !this.reasons.length && document.activeElement === this.input) this.ondone();
  }

  #hint() {
    const { terms, tax_lines: taxes } = this.editor.record.invoice;
    if (this.name === "due_date" && terms?.implied_due_date) return `The terms imply ${day(terms.implied_due_date)}.`;
    if (this.name !== "tax" || taxes.length < 2) return null;
    const share = ({ rate, base }) => (rate ? ` at ${rate}%` : "") + (base ? ` on ${base}` : "");
    return taxes.map((line) => line.amount + share(line)).join(" + ");
  }

  #choice(choice, index) {
    const attributes = {
      type: "button",
      title: keyLabel(`Alt+${index + 1}`),
      onmousedown: keepFocus,
      onclick: () => this.#pick(choice),
      onmouseenter: () => this.onpreview(choice),
      onmouseleave: () => this.onpreview(null),
    };
    return h("button.chip", attributes, h("kbd", {}, String(index + 1)), h("span", {}, this.#spell(choice.value)));
  }

  #spell(value) {
    if (this.options) return this.options[value ?? ""];
    return value === null ? "Not on the invoice" : /_date$/.test(this.name) ? day(value) : value;
  }

  draw() {
    const { found, reasons, entry, editor } = this;
    const corrected = editor.record.corrected.includes(this.name);
    const hint = this.#hint();
    entry.show(found.value);
    this.input[this.options ? "disabled" : "readOnly"] = !editor.editable;
    this.input.setAttribute("placeholder", "–");
    this.input.title = found.value?.length > 28 ? found.value : "";
    this.node.classList.toggle("doubtful", reasons.length > 0);
    this.node.classList.toggle("corrected", corrected);
    this.node.classList.toggle("refused", Boolean(entry.problem));
    const confidence =
      found.confidence != null &&
      (found.value != null || reasons.length > 0) &&
      `${Math.floor(found.confidence * 100)}%`;
    this.mark.title = corrected ? "Set by a person" : "Confidence";
    fill(this.mark, corrected ? icon("check") : confidence);
    fill(
      this.notes,
      entry.problem && h("p.problem", { role: "alert" }, sentence(entry.message)),
      reasons.map(({ message }) => h("p.reason", {}, sentence(message))),
      hint && h("p.muted", {}, hint),
      editor.editable &&
        this.choices.length > 0 &&
        h(
          "div.chips",
          {},
          this.choices.map((choice, index) => this.#choice(choice, index)),
        ),
    );
  }
}
