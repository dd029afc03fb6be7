import { h, keepFocus } from "../dom.js";
import { count, FIELD_NAMES, moment, pageRange, TYPES } from "../wording.js";

const DECISIONS = { approved: "Approved", held: "Put on hold", rejected: "Rejected", waiting: "Reopened" };

function change({ field, before, value }) {
  const shown = (text) => (field === "document_type" ? TYPES[text] : text) ?? "none";
  if (field === "line_items") return "Line items changed";
  if (before === value) return `${FIELD_NAMES[field]} confirmed: ${shown(value)}`;
  return [`${FIELD_NAMES[field]}: `, h("del", {}, shown(before)), " → ", shown(value)];
}

const DESCRIPTIONS = {
  read: ({ error }) => (error ? "Could not be read" : "Read"),
  reread: ({ changes }) => ["Read again with the current lessons", changes.map((one) => h("div", {}, change(one)))],
  correction: change,
  line_items: ({ rows }) => `Line items edited (${count(rows, "row")})`,
  decision: ({ state, note, unseen }) => [DECISIONS[state], unseen && " unseen", note && `: ${note}`],
  undo: ({ event }, history) => [
    "Undone: ",
    describe(
      history.find(({ id }) => id === event),
      history,
    ),
  ],
  split: ({ parts }) => `File divided into ${parts.map(pageRange).join(", ")}`,
  export: ({ name }) => `Exported in ${name}`,
};

export function describe(event, history) {
  return DESCRIPTIONS[event.kind](event.detail, history);
}

export function historyList(history, undo) {
  const line = (event) =>
    h(
      event.undone ? "li.undone" : "li",
      {},
      h(
        "div.grow",
        {},
        h("div.what", {}, describe(event, history)),
        h("small", {}, [event.by, moment(event.at)].filter(Boolean).join(" · ")),
      ),
      event.undoable && h("button.quiet", { onmousedown: keepFocus, onclick: () => undo(event) }, "Undo"),
    );
  return h("ol.history", {}, history.toReversed().map(line));
}
