import { get, post } from "../api.js";
import { askName, dialog, showShortcuts } from "../dialogs.js";
import { fill, h, icon, iconButton, placeholder } from "../dom.js";
import { refreshStatus, status } from "../status.js";
import { toast, toastError } from "../toast.js";
import { DEFAULT_FILTERS, trail } from "../trail.js";
import { count, STATES } from "../wording.js";
import { showExport } from "./export.js";
import { filterBar } from "./filters.js";
import { queueTable } from "./table.js";
import { chooseFiles, tray } from "./uploads.js";

const PAGE = 50;
const openExport = () => showExport().catch(toastError);

function masthead() {
  return h(
    "header.bar",
    {},
    h("a.brand", { href: "#/" }, h("img", { src: "/static/icon.svg", alt: "" }), "billsift"),
    h("span.grow"),
    h("a.button.quiet.roomy", { href: "/docs" }, "API"),
    iconButton("keyboard", "Keyboard shortcuts", showShortcuts),
    iconButton("person", "Your name", askName),
    h("button", { onclick: openExport }, icon("download"), "Export"),
    h("button.primary", { onclick: chooseFiles }, icon("upload"), "Upload"),
  );
}

function nothingHere(filters) {
  if (filters.q || filters.only || filters.since || filters.until) {
    const clear = h("a.button", { href: `#/?state=${filters.state}` }, "Clear the filters");
    return placeholder(
      "search",
      "No invoice matches",
      `Nothing under “${STATES[filters.state]}” fits these filters.`,
      clear,
    );
  }
  if (filters.state !== "waiting")
    return placeholder("file", "Nothing here", `No invoice is ${STATES[filters.state].toLowerCase()}.`);
  if (status.unread)
    return placeholder("file", "Reading your files", "Each invoice appears here as soon as it is read.");
  const choose = h("button.primary", { onclick: chooseFiles }, "Choose files");
  if (Object.keys(STATES).some((state) => status.counts[state])) {
    const { unexported } = status.counts;
    const offer = unexported > 0 && h("button", { onclick: openExport }, `Export ${count(unexported, "invoice")}`);
    return placeholder("check", "All reviewed", "Drop more invoices anywhere on this page.", offer, choose);
  }
  const kinds = `Whole folders, or any ${status.formats}. They are read on this server and go nowhere else.`;
  return placeholder("upload", "Drop invoices here", kinds, choose);
}

function approveTheRest() {
  const text =
    "Every waiting invoice with no doubt and no flag is approved, whatever the filters show. " +
    "Only those that someone corrected teach a lesson.";
  const submit = async () => {
    const { approved } = await post("approvals", { revision });
    toast(`Approved ${count(approved, "invoice")}.`);
    refreshStatus();
  };
  const { revision, counts } = status;
  return dialog({
    title: `Approve ${count(counts.ok, "invoice")} unseen?`,
    body: h("p", {}, text),
    confirm: "Approve",
    submit,
  });
}

export function queueView(root, query) {
  const filters = Object.fromEntries(
    Object.entries(DEFAULT_FILTERS).map(([name, usual]) => [name, query.get(name) ?? usual]),
  );
  const tabs = h("nav.tabs", { "aria-label": "States" });
  const results = h("div.results");
  const bar = filterBar(filters, change);
  const search = bar.querySelector("[type=search]");
  let offset = 0;
  let latest = 0;
  let drawn = "";
  let focusOn = trail.last;

  function change(changed) {
    Object.assign(filters, changed);
    offset = 0;
    history.replaceState(null, "", trail.queueAddress);
    refresh();
  }

  function turnPage(by) {
    offset += by * PAGE;
    focusOn = "first";
    refresh();
  }

  function drawTabs() {
    const focused = [...tabs.children].indexOf(document.activeElement);
    const tab = ([state, name]) =>
      h(
        "button",
        { "aria-current": state === filters.state && "page", onclick: () => change({ state }) },
        name,
        h("span.count", {}, status.counts[state].toLocaleString()),
      );
    const { ok } = status.counts;
    const bulk = `Approve ${ok.toLocaleString()} that ${ok === 1 ? "looks" : "look"} right`;
    const offered = ok > 0 && filters.state === "waiting";
    fill(
      tabs,
      Object.entries(STATES).map(tab),
      offered && h("button.bulk", { onclick: approveTheRest }, icon("check"), bulk),
    );
    tabs.children[focused]?.focus();
    bar.hidden = !Object.keys(STATES).some((state) => status.counts[state]);
  }

  function pager(shown, total) {
    const range = `${(offset + 1).toLocaleString()}–${(offset + shown).toLocaleString()} of ${total.toLocaleString()}`;
    return h(
      "footer.pager",
      {},
      h("span.muted.grow", {}, total > PAGE ? range : count(total, "invoice")),
      total > PAGE && [
        h("button", { disabled: offset === 0, onclick: () => turnPage(-1) }, "Previous"),
        h("button", { disabled: offset + shown >= total, onclick: () => turnPage(1) }, "Next"),
      ],
    );
  }

  async function refresh() {
    const request = ++latest;
    drawTabs();
    const found = await get("invoices", { ...filters, offset, limit: PAGE }).catch(toastError);
    if (!found || request !== latest) return;
    if (offset && !found.items.length) return change({});
    trail.ids = found.items.map((item) => item.id);
    const content = JSON.stringify(found.total ? found : [filters, status]);
    if (content === drawn) return;
    drawn = content;
    const wanted = document.activeElement.dataset.id ?? focusOn;
    fill(
      results,
      found.total ? [queueTable(found.items), pager(found.items.length, found.total)] : nothingHere(filters),
    );
    if (wanted) (results.querySelector(`[data-id="${wanted}"]`) ?? results.querySelector("[data-id]"))?.focus();
    focusOn = null;
  }

  function move(by) {
    const links = [...results.querySelectorAll("[data-id]")];
    (links[links.indexOf(document.activeElement) + by] ?? (by < 0 ? search : null))?.focus();
  }

  // Selects and date inputs need the arrow keys themselves.
  bar.addEventListener("keydown", (event) => {
    if (event.target !== search) event.stopPropagation();
    else if (event.key === "Enter") setTimeout(move, 0, 1);
  });
  trail.filters = filters;
  history.replaceState(null, "", trail.queueAddress);
  document.title = "billsift";
  fill(root, masthead(), h("div.scroll", {}, h("div.sheet", {}, tray, tabs, bar, results)));
  refresh();
  refreshStatus();
  return {
    refresh,
    leave: () => latest++,
    keys: {
      ...Object.fromEntries(Object.keys(STATES).map((state, index) => [index + 1, () => change({ state })])),
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      j: () => move(1),
      k: () => move(-1),
      "/": () => search.select(),
      "?": showShortcuts,
      u: chooseFiles,
      e: openExport,
    },
  };
}
