// The order in which "next" and "previous" walk: the queue as it was listed, so that corrections do not reshuffle it.
import { get } from "./api.js";

export const DEFAULT_FILTERS = { state: "waiting", q: "", only: "", since: "", until: "", sort: "doubt" };
const STEP = 200;

export const trail = {
  filters: DEFAULT_FILTERS,
  ids: [],
  last: null,

  get queueAddress() {
    const changed = Object.entries(this.filters).filter(([name, value]) => value !== DEFAULT_FILTERS[name]);
    return changed.length ? `#/?${new URLSearchParams(changed)}` : "#/";
  },

  visit(id) {
    this.last = id;
    if (!this.ids.includes(id)) this.ids.unshift(id);
  },

  /** The id that probably comes next, for loading ahead. */
  peek(id) {
    return this.ids[this.ids.indexOf(id) + 1];
  },

  previous(id) {
    return this.ids[this.ids.indexOf(id) - 1];
  },

  /** The next invoice that nobody has decided on meanwhile, or undefined at the end. */
  async next(id) {
    for (let offset = 0, at = this.ids.indexOf(id) + 1; ; offset += STEP) {
      for (; at < this.ids.length; at++) {
        const record = await get(`invoices/${this.ids[at]}`);
        if (record.state === this.filters.state) return record;
      }
      const { items, total } = await get("invoices", { ...this.filters, offset, limit: STEP });
      const known = new Set(this.ids);
      this.ids.push(...items.map((item) => item.id).filter((other) => !known.has(other)));
      if (at === this.ids.length && offset + STEP >= total) return undefined;
    }
  },
};
