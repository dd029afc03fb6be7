// Mending a split: the person ticks each page that starts an invoice.
import { pageImage } from "../api.js";
import { dialog } from "../dialogs.js";
import { h } from "../dom.js";
import { count, pageRange } from "../wording.js";

export function askSplit(record, send) {
  const pages = Array.from({ length: record.page_count }, (_, index) => index + 1);
  const starts = new Set([pages[0], ...record.parts.map((part) => part.pages[0])]);
  const outcome = h("p.muted", { "aria-live": "polite" });
  const parts = () =>
    pages
      .filter((page) => starts.has(page))
      .map((first, index, firsts) => pages.filter((page) => page >= first && !(page >= firsts[index + 1])));
  const describe = () =>
    (outcome.textContent = `${count(starts.size, "invoice")}: ${parts().map(pageRange).join(", ")}`);
  const thumbnail = (page) => {
    const onchange = ({ target }) => {
      starts[target.checked ? "add" : "delete"](page);
      describe();
    };
    return h(
      "label.thumbnail",
      {},
      h("img", { src: pageImage(record.file, page, 400), alt: "", loading: "lazy" }),
      h(
        "span",
        {},
        h("input", { type: "checkbox", checked: starts.has(page), disabled: page === pages[0], onchange }),
        `Page ${page}`,
      ),
    );
  };
  describe();
  return dialog({
    title: "Split or join",
    body: [
      h("p", {}, "Tick each page that starts an invoice."),
      h("div.thumbnails", {}, pages.map(thumbnail)),
      outcome,
    ],
    confirm: "Apply",
    submit: () => send(parts()),
    wide: true,
  });
}
