import { h } from "../dom.js";
import { amount, badge, day, FIELD_NAMES, FLAGS, sentence, TYPES } from "../wording.js";

const COLUMNS = {
  status: "Status",
  vendor: "Vendor",
  number: "Number",
  date: "Date",
  due: "Due",
  total: "Total",
  notes: "Notes",
};

function notes(item) {
  if (item.error) return h("span.problem", { title: item.error }, sentence(item.error));
  const doubts =
    item.document_type === "other" ? "" : item.doubts.map((field) => FIELD_NAMES[field] ?? sentence(field)).join(", ");
  return [
    item.flags.map((flag) => h("span.badge.error", {}, FLAGS[flag])),
    item.document_type && item.document_type !== "invoice" && h("span.badge", {}, TYPES[item.document_type]),
    item.state === "approved" && item.exported && h("span.badge", {}, "Exported"),
    h("span.muted", { title: item.note ?? doubts }, item.note ?? doubts),
  ];
}

function row(item) {
  const href = `#/invoices/${item.id}`;
  const none = () => h("span.muted", {}, "–");
  const cells = {
    status: badge(item.state, item.status),
    vendor: [h("a", { href, "data-id": item.id }, item.vendor ?? item.name), item.vendor && h("small", {}, item.name)],
    number: item.number ?? none(),
    date: item.date ? day(item.date) : none(),
    due: item.due ? day(item.due) : none(),
    total: item.total ? [amount(item.total), h("small", {}, item.currency)] : none(),
    notes: notes(item),
  };
  const onclick = (event) => event.target.closest("a") || (location.hash = href);
  return h(
    "tr",
    { onclick },
    Object.keys(COLUMNS).map((column) => h(`td.${column}`, {}, cells[column])),
  );
}

export function queueTable(items) {
  const head = Object.entries(COLUMNS).map(([column, name]) => h(`th.${column}`, { scope: "col" }, name));
  return h("table.queue", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, items.map(row)));
}
