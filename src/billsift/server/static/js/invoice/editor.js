// Sends one invoice's changes in order, each with the version that the person was looking at.
import { get, post } from "../api.js";

export class Editor {
  #turn = Promise.resolve();
  #pending = 0;

  /** `onchange(conflict)` runs after every new record; `conflict` says why it is not the one that was expected. */
  constructor(record, onchange) {
    this.record = record;
    this.onchange = onchange;
    // Counts conflicts, so that a change queued behind a refused one is dropped as well.
    this.conflicts = 0;
  }

  get editable() {
    return ["waiting", "held"].includes(this.record.state) && !this.record.invoice.error;
  }

  /** `body` may be a function, which then sees the outcome of the changes before it. */
  send(action, body = {}) {
    const conflicts = this.conflicts;
    const result = this.#turn.then(async () => {
      if (conflicts !== this.conflicts) throw Object.assign(new Error("Not saved."), { status: 409 });
      const { id, version } = this.record;
      try {
        this.#show(
          await post(`invoices/${id}/${action}`, { version, ...(typeof body === "function" ? body() : body) }),
        );
        return this.record;
      } catch (error) {
        if (error.status === 409) {
          this.conflicts++;
          this.#show(await get(`invoices/${id}`), error.message);
        }
        throw error;
      }
    });
    this.#pending++;
    this.#turn = result.catch(() => {}).then(() => this.#pending--);
    return result;
  }

  settled() {
    return this.#turn;
  }

  /** Follow changes made elsewhere, unless `busy()`: typing must meet them as a conflict, not overwrite them. */
  async refresh(busy) {
    const before = this.record;
    const fresh = await get(`invoices/${before.id}`).catch(() => before);
    if (this.#pending || this.record !== before || busy() || JSON.stringify(fresh) === JSON.stringify(before)) return;
    const last = fresh.history.at(-1);
    const cause =
      last.kind === "reread"
        ? "A lesson has just changed this invoice."
        : `${last.by ?? "Someone"} has just changed this invoice.`;
    this.#show(fresh, fresh.version !== before.version && !before.invoice.error ? cause : undefined);
  }

  #show(record, conflict) {
    this.record = record;
    this.onchange(conflict);
  }
}
