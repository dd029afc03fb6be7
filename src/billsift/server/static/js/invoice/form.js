// Ties the fields, the line items and the pages together: what has the focus is marked, and takes the picked words.
import { fill, h } from "../dom.js";
import { toast } from "../toast.js";
import { FIELD_GROUPS } from "../definitions.js";
import { FIELD_NAMES } from "../wording.js";
import { Field } from "./field.js";
import { Items } from "./items.js";
import { Viewer } from "./viewer.js";

export class Form {
  #target = null;
  #preview = null;

  /** `onfinished()` runs when Enter leaves no doubt to go to. */
  constructor(editor, { onsplit, onfinished }) {
    Object.assign(this, { editor, onfinished });
    this.fields = [];
    this.groups = Object.entries(FIELD_GROUPS).map(([title, names]) =>
      h(
        "section",
        {},
        h("h3", {}, title),
        Object.keys(names).map((name) => this.#addField(name).node),
      ),
    );
    this.items = new Items(editor, (target) => this.#aim(target));
    const onwords = (words, boxName) => this.#takeWords(words, boxName);
    this.viewer = editor.record.invoice.pages.length ? new Viewer(editor.record, { onwords, onsplit }) : null;
    addEventListener("focusout", this.#release);
  }

  #addField(name) {
    const field = new Field(name, this.editor, {
      onfocus: () =>
        this.#aim({
          name,
          label: FIELD_NAMES[name],
          input: field.input,
          take: !field.options && ((words) => field.take(words)),
        }),
      onpreview: (choice) => {
        this.#preview = choice;
        this.#mark();
      },
      ondone: () => this.focusDoubt(field) || this.onfinished(),
    });
    this.fields.push(field);
    return field;
  }

  #release = (event) => {
    if (event.target === this.#target?.input && document.hasFocus()) this.#aim(null);
  };

  close() {
    removeEventListener("focusout", this.#release);
    this.viewer?.observer.disconnect();
  }

  #aim(target) {
    this.#target = target;
    this.#preview = null;
    this.#mark();
    this.viewer?.reveal();
    if (target?.input.select && !target.input.matches(":active")) target.input.select();
  }

  #takeWords(words, boxName) {
    const taking = this.editor.editable && this.#target?.take;
    if (taking && words) this.#target.take(words);
    else if (boxName?.startsWith("item-")) this.items.focus(Number(boxName.slice(5)));
    else if (boxName) this.fields.find((field) => field.name === boxName)?.input.focus();
    else if (words && this.editor.editable) toast("Choose a field first, then pick its words on the page.");
  }

  #mark() {
    if (!this.viewer) return;
    const { record, editable } = this.editor;
    const kind = (name, usual) => (name === this.#target?.name ? `${usual} active` : usual);
    const rows = record.invoice.line_items.map((item, index) => ({
      ...item,
      name: `item-${index}`,
      label: `Row ${index + 1}`,
      kind: kind(`item-${index}`, "row"),
    }));
    const values = this.fields.map(({ name, found, reasons }) => ({
      ...found,
      name,
      label: FIELD_NAMES[name],
      kind: kind(name, reasons.length ? "doubtful" : "sure"),
    }));
    const choices = this.fields.find(({ name }) => name === this.#target?.name)?.choices ?? [];
    const others = editable ? choices.map((choice) => ({ ...choice, label: "Alternative", kind: "alternative" })) : [];
    this.viewer.mark([
      ...rows,
      ...others,
      ...values,
      ...(this.#preview ? [{ ...this.#preview, kind: "alternative active" }] : []),
    ]);
    const taking = editable && this.#target?.take;
    fill(this.viewer.hint, taking && ["Click or drag over words to set ", h("strong", {}, this.#target.label)]);
    this.viewer.node.classList.toggle("picking", Boolean(taking));
  }

  get #entries() {
    return [...this.fields.map((field) => field.entry), ...this.items.entries];
  }

  get dirty() {
    return this.#entries.some((entry) => entry.dirty);
  }

  /** Save all drafts. Resolves to whether that worked; if not, the refused one has the focus. */
  async flush() {
    for (const entry of this.#entries.filter(({ dirty }) => dirty)) {
      if (!entry.problem && (await entry.commit())) continue;
      entry.node.focus();
      return false;
    }
    await this.editor.settled();
    return true;
  }

  /** Focus the first doubtful field after `from`, going round. Returns whether there is one. */
  focusDoubt(from) {
    const at = this.fields.indexOf(from);
    const doubtful = [...this.fields.slice(at + 1), ...this.fields.slice(0, Math.max(at, 0))].find(
      ({ reasons }) => reasons.length,
    );
    doubtful?.input.focus();
    return Boolean(doubtful);
  }

  move(by) {
    const usable = this.fields.filter(({ input }) => !input.disabled);
    const at = usable.findIndex(({ node }) => node.contains(document.activeElement));
    (at < 0 ? usable.at(by > 0 ? 0 : -1) : usable[at + by])?.input.focus();
  }

  draw() {
    this.fields.forEach((field) => field.draw());
    this.items.draw();
    this.#mark();
  }
}
