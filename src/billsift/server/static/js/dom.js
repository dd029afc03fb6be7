// Every element is built here, and strings become text nodes: nothing from a document is parsed as HTML.

function dress(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

/** Replace the children. Nested lists are flattened; null and false are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

/** h("button.primary", {onclick}, "Save") */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = dress(document.createElement(tag), attributes, children);
  node.classList.add(...classes);
  return node;
}

export function svg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const ICONS = {
  back: "M19 12H5m6-6-6 6 6 6",
  check: "m5 13 4 4L19 7",
  close: "M6 6l12 12M18 6 6 18",
  cut: "M3 12h3m3 0h2m2 0h2m3 0h3M6 8V4h12v4M6 16v4h12v-4",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  file: "M7 3h7l5 5v13H7zM14 3v5h5M10 13h6M10 17h6",
  keyboard: "M3 6h18v12H3zM7 10h.01M11 10h.01M15 10h.01M8 14h8",
  minus: "M5 12h14",
  next: "m9 6 6 6-6 6",
  person: "M8 8a4 4 0 1 0 8 0 4 4 0 0 0-8 0M5 21a7 6 0 0 1 14 0",
  plus: "M12 5v14M5 12h14",
  previous: "m15 6-6 6 6 6",
  search: "M4 11a7 7 0 1 0 14 0 7 7 0 0 0-14 0m12 5 4 4",
  turn: "M20 12a8 8 0 1 1-3-6.2L20 9m0-5v5h-5",
  upload: "M12 16V5m-5 4 5-5 5 5M5 20h14",
  warning: "M12 4 2.5 20h19zM12 10v4m0 3h.01",
};

export function icon(name) {
  return svg(
    "svg",
    { class: `icon ${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
}

export function iconButton(name, label, onclick) {
  return h("button.quiet.square", { type: "button", "aria-label": label, title: label, onclick }, icon(name));
}

/** For mousedown: the focus stays where it is, so nothing folds up or moves before the click lands. */
export const keepFocus = (event) => event.preventDefault();

export function placeholder(iconName, title, text, ...actions) {
  return h("div.placeholder", {}, icon(iconName), h("h2", {}, title), h("p", {}, text), h("div.row", {}, actions));
}
