// An input whose text is a draft until the server has taken it.
import { h } from "../dom.js";

export class Entry {
  #saving = null;
  problem = null;

  /** `save(text)` sends the draft. `onproblem()` runs when `problem` changes. */
  constructor(node, save, onproblem) {
    Object.assign(this, { node, save, onproblem, saved: node.value });
    // After a refusal only Enter sends the text again, so that leaving the input cannot overwrite another's change.
    node.addEventListener("blur", () => document.hasFocus() && node.isConnected && !this.problem && this.commit());
    node.addEventListener("input", () => this.problem?.status === 422 && this.report(null));
    node.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !(this.dirty || this.problem)) return;
      event.preventDefault();
      this.node.value = this.saved;
      this.report(null);
    });
  }

  static input(attributes) {
    return h("input", { autocomplete: "off", spellcheck: "false", maxlength: 2000, ...attributes });
  }

  get dirty() {
    return this.node.value !== this.saved;
  }

  /** Show the stored value, unless a draft is in the way. */
  show(value) {
    const text = (value ?? "").replace(/[\r\n]+/g, " ");
    if (!this.dirty && this.node.value !== text) this.node.value = text;
    this.saved = text;
  }

  report(problem) {
    this.problem = problem;
    this.node.setAttribute("aria-invalid", Boolean(problem));
    this.onproblem();
  }

  /** Save the draft, if there is one. Resolves to whether nothing is left unsaved. */
  async commit() {
    const before = this.#saving;
    await before;
    // Enter and the blur that follows it both ask for the same text to be saved.
    if (this.#saving !== before) return this.#saving;
    return this.dirty ? this.submit(() => this.save(this.node.value.trim())) : true;
  }

  submit(send) {
    const sent = this.node.value;
    this.#saving = send().then(
      () => {
        if (this.node.value === sent && sent !== this.saved) this.node.value = this.saved;
        this.report(null);
        return true;
      },
      (error) => {
        this.report(error.status === 409 && !this.dirty ? null : error);
        return false;
      },
    );
    return this.#saving;
  }

  get message() {
    if (this.problem?.status !== 409) return this.problem?.message;
    return `Not saved: it now reads “${this.saved}”. Enter saves yours, Esc keeps this.`;
  }
}
