// All pages of an invoice, with zoom.
import { get, pageImage } from "../api.js";
import { h, icon, iconButton, keepFocus } from "../dom.js";
import { keyLabel } from "../keys.js";
import { toastError } from "../toast.js";
import { count } from "../wording.js";
import { PageView } from "./page.js";

const ZOOMS = [0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3];
const FIT = ZOOMS.indexOf(1);
let zoom = FIT;

/** The long side, in pixels, of an image that is sharp at this zoom. */
function imageSize() {
  return Math.min(innerWidth * 0.6, 1000) * ZOOMS[zoom] * devicePixelRatio > 1200 ? 3000 : 1600;
}

let ahead = {};

/** Fetch an invoice's words and first image, which never change, before it is opened. */
export async function loadAhead(id) {
  const [{ file, invoice }, words] = await Promise.all([get(`invoices/${id}`), get(`invoices/${id}/words`)]);
  ahead = { id, words, image: new Image() };
  if (invoice.pages.length) ahead.image.src = pageImage(file, invoice.pages[0], imageSize());
}

export class Viewer {
  #visible = new Set();

  constructor(record, { onwords, onsplit }) {
    this.pages = record.invoice.pages.map((number) => new PageView(record.file, number, onwords));
    this.stack = h(
      "div.stack",
      {},
      this.pages.map((page) => page.node),
    );
    this.scroller = h("div.pages", {}, this.stack);
    this.level = h("button.quiet.level", { title: `Fit (${keyLabel("Alt+0")})`, onclick: () => this.zoomBy(0) });
    this.hint = h("span.hint.grow");
    const tools = h(
      "div.tools",
      { onmousedown: keepFocus },
      iconButton("minus", "Zoom out", () => this.zoomBy(-1)),
      this.level,
      iconButton("plus", "Zoom in", () => this.zoomBy(1)),
      iconButton("turn", "Turn the pages", () => this.turn()),
      this.hint,
      h("span.muted", {}, count(this.pages.length, "page")),
      record.page_count > 1 && h("button.quiet", { onclick: onsplit }, icon("cut"), "Split or join"),
    );
    this.node = h("div.viewer", {}, tools, this.scroller);
    this.observer = new IntersectionObserver((changes) => this.#track(changes), {
      root: this.scroller,
      rootMargin: "800px",
    });
    this.pages.forEach((page) => this.observer.observe(page.node));
    this.pages[0].load(imageSize());
    this.scroller.addEventListener("wheel", (event) => this.#pinch(event), { passive: false });
    this.#applyZoom();
    if (ahead.id === record.id) this.#takeWords(ahead.words);
    else get(`invoices/${record.id}/words`).then((pages) => this.#takeWords(pages), toastError);
  }

  #takeWords(pages) {
    pages.forEach(({ words, turn }, index) => {
      this.pages[index].words = words;
      this.pages[index].turnBy(turn);
    });
    this.node.classList.add("ready");
  }

  #track(changes) {
    for (const { target, isIntersecting } of changes) this.#visible[isIntersecting ? "add" : "delete"](target);
    this.#loadVisible();
  }

  #loadVisible() {
    this.pages.filter((page) => this.#visible.has(page.node)).forEach((page) => page.load(imageSize()));
  }

  #pinch(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    if (event.timeStamp - this.pinchedAt < 120) return;
    this.pinchedAt = event.timeStamp;
    this.zoomBy(event.deltaY < 0 ? 1 : -1);
  }

  #applyZoom() {
    this.stack.style.setProperty("--zoom", ZOOMS[zoom]);
    this.level.textContent = `${Math.round(ZOOMS[zoom] * 100)}%`;
    this.#loadVisible();
  }

  /** One step in or out, about the middle of the view; 0 fits the width. */
  zoomBy(steps) {
    const { scroller } = this;
    const x = (scroller.scrollLeft + scroller.clientWidth / 2) / scroller.scrollWidth;
    const y = (scroller.scrollTop + scroller.clientHeight / 2) / scroller.scrollHeight;
    zoom = steps ? Math.min(Math.max(zoom + steps, 0), ZOOMS.length - 1) : FIT;
    this.#applyZoom();
    scroller.scrollTo(
      x * scroller.scrollWidth - scroller.clientWidth / 2,
      y * scroller.scrollHeight - scroller.clientHeight / 2,
    );
  }

  turn() {
    this.pages.forEach((page) => page.turnBy(90));
  }

  scrollBy(screens) {
    this.scroller.scrollBy(0, screens * this.scroller.clientHeight * 0.8);
  }

  mark(marks) {
    for (const page of this.pages) page.mark(marks.filter((mark) => mark.box && mark.page === page.number));
  }

  /** Bring the box of the field in focus into view. */
  reveal() {
    const box = this.stack.querySelector(".box.active")?.getBoundingClientRect();
    const view = this.scroller.getBoundingClientRect();
    if (!box) return;
    const shift = (start, end) =>
      box[start] < view[start] || box[end] > view[end] - 16 ? (box[start] + box[end] - view[start] - view[end]) / 2 : 0;
    this.scroller.scrollBy(shift("left", "right"), shift("top", "bottom"));
  }
}
