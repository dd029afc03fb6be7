// What stands above the fields: conflicts, flags, and doubts that belong to no one field.
import { h, icon } from "../dom.js";
import { FIELD_NAMES, FLAGS, sentence } from "../wording.js";

function notice(kind, ...content) {
  return h(`div.notice.${kind}`, { role: kind === "conflict" && "alert" }, icon("warning"), h("div", {}, content));
}

export function notices({ state, flags, parts, note, invoice }, conflict) {
  const link = (id, text) => h("a", { href: `#/invoices/${id}` }, text);
  const flag = ({ code, message, other }) =>
    notice("flag", h("strong", {}, `${FLAGS[code]}. `), sentence(message), other && [" ", link(other, "Compare")]);
  return [
    conflict && notice("conflict", sentence(conflict), " You are looking at the latest version."),
    state === "replaced" &&
      notice(
        "conflict",
        "These pages were divided anew. ",
        parts.length > 0 && link(parts[0].id, "Open the first invoice of the file"),
      ),
    note && notice("doubt", h("strong", {}, "Note: "), note),
    flags.map(flag),
    invoice.reasons.filter(({ field }) => !FIELD_NAMES[field]).map(({ message }) => notice("doubt", sentence(message))),
  ];
}
