// One page: its image, the boxes on it, and picking its words with the pointer.
import { pageImage } from "../api.js";
import { fill, h, keepFocus, svg } from "../dom.js";

// Boxes are fractions of the image. The drawing uses thousandths, which browsers place more exactly.
const UNIT = 1000;
const DRAG_PIXELS = 4;

function rect([left, top, right, bottom], attributes, margin = 0) {
  const size = { width: (right - left) * UNIT + 2 * margin, height: (bottom - top) * UNIT + 2 * margin };
  return svg("rect", { x: left * UNIT - margin, y: top * UNIT - margin, ...size, ...attributes });
}

function bounds(boxes) {
  return [Math.min, Math.min, Math.max, Math.max].map((pick, edge) => pick(...boxes.map((box) => box[edge])));
}

export class PageView {
  words = [];
  #turn = 0;
  #ratio = 1 / Math.SQRT2;
  #size = 0;

  constructor(file, number, onwords) {
    Object.assign(this, { file, number, onwords });
    this.image = svg("image", { width: UNIT, height: UNIT, preserveAspectRatio: "none" });
    this.boxes = svg("g");
    this.picked = svg("g");
    this.layer = svg("g", {}, this.image, this.boxes, this.picked);
    const drawing = svg("svg", { viewBox: `0 0 ${UNIT} ${UNIT}`, preserveAspectRatio: "none" }, this.layer);
    this.failure = h("p.problem", { hidden: true }, `Page ${number} cannot be shown.`);
    this.node = h("div.page.loading", { role: "img", "aria-label": `Page ${number}` }, drawing, this.failure);
    this.turnBy(0);
    this.#listen();
  }

  /** Load the image, again only where a sharper one is needed. */
  load(size) {
    if (size <= this.#size) return;
    this.#size = size;
    const probe = new Image();
    probe.onload = () => {
      this.#ratio = probe.naturalWidth / probe.naturalHeight;
      this.image.setAttribute("href", probe.src);
      this.node.classList.remove("loading");
      this.failure.hidden = true;
      this.turnBy(0);
    };
    probe.onerror = () => {
      this.#size = 0;
      this.node.classList.remove("loading");
      this.failure.hidden = this.image.hasAttribute("href");
    };
    probe.src = pageImage(this.file, this.number, size);
    // An image that was loaded ahead is part of the very first frame.
    if (probe.complete && probe.naturalWidth) probe.onload();
  }

  turnBy(degrees) {
    this.#turn = (this.#turn + degrees) % 360;
    this.layer.setAttribute("transform", `rotate(${this.#turn} ${UNIT / 2} ${UNIT / 2})`);
    this.node.style.aspectRatio = this.#turn % 180 ? 1 / this.#ratio : this.#ratio;
  }

  /** Each mark is {box, kind, name, label}. */
  mark(marks) {
    const draw = ({ box, kind, name, label }) =>
      fill(rect(box, { class: `box ${kind}`, "data-name": name, rx: 2 }, 2), svg("title", {}, label));
    fill(this.boxes, marks.map(draw));
  }

  #point(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.layer.getScreenCTM().inverse());
    return [x / UNIT, y / UNIT, x / UNIT, y / UNIT];
  }

  /** The words that an area touches. Lines of print overlap, so the outer quarter of a word's height does not count. */
  #wordsIn([left, top, right, bottom]) {
    const touched = (inset) =>
      this.words.filter(({ box }) => {
        const [dx, dy] = [0, 1].map((axis) =>
          axis === (this.#turn % 180 ? 0 : 1) ? inset * (box[axis + 2] - box[axis]) : 0,
        );
        return box[0] + dx <= right && box[2] - dx >= left && box[1] + dy <= bottom && box[3] - dy >= top;
      });
    const words = touched(0.25);
    return words.length ? words : touched(0).slice(0, 1);
  }

  #listen() {
    let start = null;
    const selection = (event) => {
      const dragged = start && Math.hypot(event.clientX - start.x, event.clientY - start.y) > DRAG_PIXELS;
      const area = dragged ? bounds([start.point, this.#point(event)]) : this.#point(event);
      const words = this.#wordsIn(area);
      return { area: dragged && area, words: dragged ? words : words.slice(0, 1) };
    };
    const reset = () => {
      start = null;
      fill(this.picked);
    };
    this.node.addEventListener("mousedown", keepFocus);
    this.node.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      start = { x: event.clientX, y: event.clientY, point: this.#point(event), name: event.target.dataset.name };
      this.node.setPointerCapture(event.pointerId);
    });
    this.node.addEventListener("pointermove", (event) => {
      const { area, words } = selection(event);
      fill(
        this.picked,
        words.map(({ box }) => rect(box, { class: "word" }, 1)),
        area && rect(area, { class: "lasso" }),
      );
    });
    this.node.addEventListener("pointerup", (event) => {
      if (!start) return;
      const { area, words } = selection(event);
      const text = words.map((word) => word.text).join(" ");
      const picked = words.length ? { text, page: this.number, box: bounds(words.map((word) => word.box)) } : null;
      this.onwords(picked, area ? undefined : start.name);
      reset();
    });
    this.node.addEventListener("pointercancel", reset);
    this.node.addEventListener("pointerleave", reset);
  }
}
