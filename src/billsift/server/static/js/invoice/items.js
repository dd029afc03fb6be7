// The table of line items. Every change saves the whole table, so that one undo restores it.
import { fill, h, icon, iconButton } from "../dom.js";
import { toastError } from "../toast.js";
import { amount, sentence } from "../wording.js";
import { Entry } from "./entry.js";

const CELLS = {
  product_code: "Code",
  description: "Description",
  quantity: "Quantity",
  unit_price: "Unit price",
  tax_rate: "Tax %",
  amount: "Amount",
};

export class Items {
  rows = [];

  /** `onfocus(target)` names the cell that words from the page go into. */
  constructor(editor, onfocus) {
    Object.assign(this, { editor, onfocus });
    this.summary = h("summary");
    this.body = h("tbody");
    this.problem = h("p.problem", { role: "alert" });
    this.add = h("button.quiet", { onclick: () => this.#insert(this.rows.length) }, icon("plus"), "Add a row");
    const head = [
      ...Object.entries(CELLS).map(([cell, name]) => h(`th.${cell}`, { scope: "col" }, name)),
      h("th.tools"),
    ];
    const table = h("table", {}, h("thead", {}, h("tr", {}, head)), this.body);
    this.node = h(
      "details.items",
      { ontoggle: () => this.draw() },
      this.summary,
      h("div.grid", {}, table),
      h("footer", {}, this.add, this.problem),
    );
    this.node.open = localStorage.getItem("items") === "open" || (editor.editable && this.#reasons.length > 0);
    this.summary.addEventListener("click", () => localStorage.setItem("items", this.node.open ? "closed" : "open"));
  }

  get #items() {
    return this.editor.record.invoice.line_items;
  }

  get #reasons() {
    return this.editor.record.invoice.reasons.filter((reason) => reason.field === "line_items");
  }

  get entries() {
    return this.rows.flatMap((row) => Object.values(row.entries));
  }

  focus(index = 0) {
    this.node.open = true;
    this.draw();
    (this.rows[index]?.entries.description.node ?? this.add).focus();
  }

  #send(edit) {
    return this.editor.send("line-items", () => ({ items: edit(this.#items) }));
  }

  async #reshape(edit, focusOn) {
    // A draft belongs to its row by position, so rows do not move under one.
    await this.editor.settled();
    const draft = this.entries.find((entry) => entry.dirty);
    if (draft) return draft.node.focus();
    await this.#send(edit).then(() => this.focus(Math.min(focusOn, this.#items.length - 1)), toastError);
  }

  #insert(index) {
    return this.#reshape((items) => items.toSpliced(index, 0, {}), index);
  }

  #row(index) {
    const entries = {};
    const cells = Object.entries(CELLS).map(([cell, name]) => {
      const save = (text, place) =>
        this.#send((items) =>
          items.with(index, { ...items[index], ...(!items[index].box && place), typed: { [cell]: text } }),
        );
      const take = ({ text, page, box }) => {
        input.value = text;
        return entries[cell].submit(() => save(text, { page, box }));
      };
      const onkeydown = (event) => {
        const by = { ArrowUp: -1, ArrowDown: 1, Enter: 1 }[event.key];
        if (!by || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        if (event.key === "Enter") entries[cell].commit();
        (this.rows[index + by]?.entries[cell].node ?? (by > 0 ? this.add : this.summary)).focus();
      };
      const onfocus = () => this.onfocus({ name: `item-${index}`, label: `${name}, row ${index + 1}`, input, take });
      const input = Entry.input({ "aria-label": `${name}, row ${index + 1}`, onfocus, onkeydown });
      entries[cell] = new Entry(input, save, () => this.#drawProblem());
      return h(`td.${cell}`, {}, input);
    });
    const tools = h(
      "td.tools",
      {},
      iconButton("plus", `Insert a row above row ${index + 1}`, () => this.#insert(index)),
      iconButton("close", `Remove row ${index + 1}`, () => this.#reshape((items) => items.toSpliced(index, 1), index)),
    );
    return { entries, node: h("tr", {}, cells, tools) };
  }

  #drawProblem() {
    const refused = this.entries.find((entry) => entry.problem);
    this.problem.textContent = refused ? sentence(refused.message) : "";
  }

  draw() {
    const items = this.#items;
    const { editable } = this.editor;
    const amounts = items.map((item) => item.amount).filter(Boolean);
    const sum = amounts.reduce((total, text) => total + Number(text), 0);
    const wrong = items.filter((item) => item.adds_up === false).length;
    const doubts = [...this.#reasons.map(({ message }) => sentence(message))];
    if (wrong && !doubts.length)
      doubts.push(`Quantity × price is not the amount in ${wrong === 1 ? "one row" : `${wrong} rows`}.`);
    fill(
      this.summary,
      icon("next"),
      h("strong", {}, "Line items"),
      h("span.count", {}, String(items.length)),
      h("span.reason.grow", { title: doubts.join(" ") }, doubts.join(" ")),
      amounts.length > 0 && h("span.muted", {}, `Sum ${amount(sum.toFixed(2))}`),
    );
    if (!this.node.open) return;
    while (this.rows.length > items.length) this.rows.pop().node.remove();
    while (this.rows.length < items.length) {
      this.rows.push(this.#row(this.rows.length));
      this.body.append(this.rows.at(-1).node);
    }
    this.rows.forEach(({ entries, node }, index) => {
      node.classList.toggle("doubtful", items[index].adds_up === false);
      for (const [cell, entry] of Object.entries(entries)) {
        entry.show(items[index][cell]);
        entry.node.readOnly = !editable;
      }
    });
    this.node.classList.toggle("locked", !editable);
  }
}
