// Shows the view that the address names: #/invoices/12, or the queue with its filters.
import { invoiceView } from "./invoice/view.js";
import { dispatch } from "./keys.js";
import { acceptDrops } from "./queue/drop.js";
import { queueView } from "./queue/view.js";
import { keepPolling, watch } from "./status.js";

let view = null;

function route() {
  view?.leave();
  const [path, query] = location.hash.slice(1).split("?");
  const id = path.match(/^\/invoices\/(\d+)$/)?.[1];
  const root = document.getElementById("view");
  view = id ? invoiceView(root, Number(id)) : queueView(root, new URLSearchParams(query));
}

watch(() => (view ? view.refresh() : route()));
addEventListener("hashchange", () => view && route());
addEventListener("keydown", (event) => view && dispatch(event, view.keys));
acceptDrops();
keepPolling();
