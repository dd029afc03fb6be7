import { h, icon } from "../dom.js";

const ONLY = {
  "": "Everything",
  review: "Needs a check",
  ok: "Looks right",
  duplicate: "Duplicates",
  iban_changed: "IBAN changed",
  error: "Unreadable",
};
const SORTS = {
  doubt: "Doubtful first",
  newest: "Newest first",
  due: "Due first",
  vendor: "By vendor",
  total: "Largest first",
};

/** The search box and the filters. Calls `change` with the one that changed. */
export function filterBar(filters, change) {
  const oninput = ({ target }) => change({ [target.name]: target.value });
  const select = (name, label, options) =>
    h(
      "select",
      { name, "aria-label": label },
      Object.entries(options).map(([value, text]) => h("option", { value, selected: filters[name] === value }, text)),
    );
  const date = (name, label) =>
    h("label.date", {}, label, h("input", { type: "date", name, value: filters[name], max: "9999-12-31" }));
  const search = h("input", {
    type: "search",
    name: "q",
    value: filters.q,
    maxlength: 200,
    placeholder: "Search vendor, number, amount, item, file",
    "aria-label": "Search",
    autocomplete: "off",
  });
  return h(
    "div.filters",
    { role: "search", oninput },
    h("label.search", {}, icon("search"), search),
    select("only", "Show", ONLY),
    select("sort", "Order", SORTS),
    date("since", "Dated"),
    date("until", "to"),
  );
}
