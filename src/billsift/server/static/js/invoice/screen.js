// The screen of one invoice: its parts, its buttons and its keys.
import { post } from "../api.js";
import { showShortcuts } from "../dialogs.js";
import { fill, h, icon, iconButton, placeholder } from "../dom.js";
import { keyLabel } from "../keys.js";
import { refreshStatus, status } from "../status.js";
import { toast, toastError } from "../toast.js";
import { trail } from "../trail.js";
import { badge, pageRange, sentence, STATES } from "../wording.js";
import { canUndoDecision, decide, forgetDecision, undoDecision } from "./decisions.js";
import { Editor } from "./editor.js";
import { Form } from "./form.js";
import { describe, historyList } from "./history.js";
import { notices } from "./notices.js";
import { askSplit } from "./split.js";

export class Screen {
  #busy = false;

  /** `go` holds the ways to leave: next(), previous(), queue() and to(record). */
  constructor(root, record, go) {
    Object.assign(this, { root, go });
    this.editor = new Editor(record, (conflict) => this.#changed(conflict));
    this.form = new Form(this.editor, {
      onsplit: () => this.#split(),
      onfinished: () => this.actions.querySelector(".primary")?.focus(),
    });
    this.title = h("div.title");
    this.left = h("span.muted.roomy");
    this.notices = h("div.notices");
    this.history = h("section");
    this.actions = h("footer.actions");
    this.unreadable = Boolean(record.invoice.error);
    const { form, unreadable } = this;
    const details = h("div.scroll", {}, this.notices, !unreadable && form.groups, this.history);
    const paper = h(
      "div.paper",
      {},
      unreadable || !form.viewer ? this.#noPages() : form.viewer.node,
      !unreadable && form.items.node,
    );
    fill(
      root,
      this.#bar(),
      h("div.invoice", { "data-id": record.id }, paper, h("aside.panel", {}, details, this.actions)),
    );
    this.#draw();
    if (this.editor.editable) form.focusDoubt();
  }

  #bar() {
    const { file, invoice } = this.editor.record;
    const original = {
      href: `/api/files/${file}`,
      download: true,
      title: "Download the original",
      "aria-label": "Download the original",
    };
    return h(
      "header.bar",
      {},
      iconButton("back", "Back to the queue", this.keys.Escape),
      this.title,
      this.left,
      iconButton("previous", "Previous invoice", this.keys["Alt+P"]),
      iconButton("next", "Next invoice", this.keys["Alt+N"]),
      file && h("a.button.quiet.square", original, icon("download")),
      !invoice.error && iconButton("keyboard", "Keyboard shortcuts", showShortcuts),
    );
  }

  #noPages() {
    const { id, invoice } = this.editor.record;
    if (!invoice.error)
      return placeholder("file", "An e-invoice", "Its values come from XML data, so there is no page to show.");
    const again = () => post(`invoices/${id}/retry`).then(() => toast("Reading the file again…"), toastError);
    return placeholder(
      "warning",
      "This file could not be read",
      sentence(invoice.error),
      h("button", { onclick: again }, "Try again"),
    );
  }

  #changed(conflict) {
    const { record } = this.editor;
    if (this.closed) return;
    if (this.unreadable && record.state === "replaced")
      return record.parts.length ? this.go.to(record.parts[0]) : this.go.queue();
    if (this.unreadable && !record.invoice.error) return this.go.to(record);
    forgetDecision();
    this.#draw(conflict);
    if (conflict) this.notices.scrollIntoView({ block: "nearest" });
  }

  #draw(conflict) {
    const { record } = this.editor;
    const { fields, file, member, pages } = record.invoice;
    const name = [fields.vendor_name.value, fields.invoice_number.value].filter(Boolean).join(" · ") || member || file;
    const source = [file, member, record.parts.length > 1 && pageRange(pages)].filter(Boolean).join(" › ");
    document.title = `${name} – billsift`;
    fill(
      this.title,
      h("h1", {}, name),
      badge(record.state, record.flags.length ? "review" : record.invoice.status),
      name !== source && h("span.muted.roomy", {}, source),
    );
    fill(this.notices, notices(record, conflict));
    fill(
      this.history,
      h("h3", {}, "History"),
      historyList(record.history, (event) => this.#undo(event)),
    );
    if (this.actions.dataset.state !== record.state) fill(this.actions, this.#buttons());
    this.actions.dataset.state = record.state;
    this.form.draw();
    this.#drawCount();
  }

  #drawCount() {
    const { state } = trail.filters;
    this.left.textContent = `${status.counts[state].toLocaleString()} ${STATES[state].toLowerCase()}`;
  }

  #buttons() {
    const { state } = this.editor.record;
    const button = (selector, text, chord) =>
      h(
        selector,
        { onclick: this.keys[chord], "aria-label": text, title: keyLabel(chord) },
        text,
        h("kbd", {}, keyLabel(chord)),
      );
    if (state === "replaced") return button("button.primary", "Next", "Alt+N");
    if (state === "approved" || state === "rejected")
      return [button("button", "Reopen", "Alt+O"), button("button.primary", "Next", "Alt+N")];
    return [
      button("button", "Reject", "Alt+R"),
      state === "held" ? button("button", "Reopen", "Alt+O") : button("button", "Hold", "Alt+H"),
      !this.unreadable && button("button.primary", "Approve", "Ctrl+Enter"),
    ];
  }

  /** Run one action at a time, once every draft is saved. */
  async #act(action) {
    if (this.#busy) return;
    this.#busy = true;
    try {
      const { conflicts } = this.editor;
      if ((await this.form.flush()) && conflicts === this.editor.conflicts) await action();
    } catch (error) {
      if (error.status !== 409) toastError(error);
    }
    this.#busy = false;
  }

  #decide(state) {
    const { record, editable } = this.editor;
    if (state === "approved" ? !editable : !["waiting", "held"].includes(record.state)) return;
    return this.#act(async () => {
      if (await decide(this.editor, state)) await this.go.next();
      refreshStatus();
    });
  }

  #undo(chosen) {
    if (!chosen && canUndoDecision(this.editor.record)) return undoDecision();
    return this.#act(async () => {
      const { history } = this.editor.record;
      const event = chosen ?? history.findLast(({ undoable }) => undoable);
      if (!event) return toast("There is nothing to undo.");
      await this.editor.send("undo", { event: event.id });
      toast(h("span", {}, "Undone: ", describe(event, history)));
    });
  }

  #split() {
    if (this.editor.record.page_count < 2) return;
    const send = (parts) =>
      post(`invoices/${this.editor.record.id}/split`, { version: this.editor.record.version, parts }).then(this.go.to);
    return this.#act(() => askSplit(this.editor.record, send));
  }

  refresh() {
    this.#drawCount();
    return this.editor.refresh(() => this.#busy || this.form.dirty);
  }

  close() {
    this.closed = true;
    this.form.close();
  }

  keys = {
    "Ctrl+Enter": () => this.#decide("approved"),
    "Alt+H": () => this.#decide("held"),
    "Alt+R": () => this.#decide("rejected"),
    "Alt+O": () =>
      this.editor.record.state !== "waiting" && this.#act(() => this.editor.send("decision", { state: "waiting" })),
    "Alt+N": () => this.#act(this.go.next),
    "Alt+P": () => this.#act(this.go.previous),
    Escape: () => this.#act(this.go.queue),
    "Alt+Z": () => this.#undo(),
    "Alt+S": () => this.#split(),
    "Alt+L": () => this.form.items.focus(),
    "Alt+T": () => this.form.viewer?.turn(),
    "Alt+=": () => this.form.viewer?.zoomBy(1),
    "Alt++": () => this.form.viewer?.zoomBy(1),
    "Alt+-": () => this.form.viewer?.zoomBy(-1),
    "Alt+0": () => this.form.viewer?.zoomBy(0),
    PageDown: () => this.form.viewer?.scrollBy(1),
    PageUp: () => this.form.viewer?.scrollBy(-1),
    ArrowDown: () => this.form.move(1),
    ArrowUp: () => this.form.move(-1),
    "?": showShortcuts,
  };
}
