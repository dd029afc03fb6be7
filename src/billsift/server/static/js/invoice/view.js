// Opens invoices and moves between them. The old screen stays until the new one is ready, so nothing flashes.
import { get } from "../api.js";
import { fill, h, placeholder } from "../dom.js";
import { toast, toastError } from "../toast.js";
import { trail } from "../trail.js";
import { Screen } from "./screen.js";
import { loadAhead } from "./viewer.js";

// The invoice on the screen gets its own image first.
const AHEAD_MS = 200;

export function invoiceView(root, firstId) {
  let screen = null;
  let left = false;
  let ahead = null;

  function show(record) {
    if (left) return;
    screen?.close();
    const address = `#/invoices/${record.id}`;
    if (location.hash !== address) history.pushState(null, "", address);
    trail.visit(record.id);
    screen = new Screen(root, record, go);
    clearTimeout(ahead);
    if (trail.peek(record.id)) ahead = setTimeout(() => loadAhead(trail.peek(record.id)).catch(() => {}), AHEAD_MS);
  }

  function showFailure(error) {
    const back = h("a.button", { href: trail.queueAddress }, "Back to the queue");
    if (!left) fill(root, placeholder("warning", "This invoice cannot be opened", error.message, back));
  }

  const go = {
    queue: () => (location.hash = trail.queueAddress),
    to: ({ id }) => get(`invoices/${id}`).then(show, toastError),
    next: () => trail.next(trail.last).then((record) => (record ? show(record) : go.queue())),
    previous: () =>
      trail.previous(trail.last) ? go.to({ id: trail.previous(trail.last) }) : toast("This is the first invoice."),
  };
  const open = () => get(`invoices/${firstId}`).then(show, showFailure);
  const warnOfDrafts = (event) => screen?.form.dirty && event.preventDefault();

  open();
  addEventListener("beforeunload", warnOfDrafts);
  return {
    refresh: () => screen?.refresh(),
    leave() {
      left = true;
      screen?.form.flush();
      screen?.close();
      removeEventListener("beforeunload", warnOfDrafts);
    },
    get keys() {
      return screen?.keys ?? { Escape: go.queue };
    },
  };
}
