import { get, post } from "../api.js";
import { FORMATS } from "../definitions.js";
import { dialog } from "../dialogs.js";
import { h } from "../dom.js";
import { refreshStatus, status } from "../status.js";
import { toast } from "../toast.js";
import { count, moment } from "../wording.js";

function choice(name, value, text, checked, disabled = false) {
  return h("label.choice", {}, h("input", { type: "radio", name, value, checked, disabled }), text);
}

async function download({ format, scope }) {
  const made = await post("exports", { format, scope });
  localStorage.setItem("format", format);
  h("a", { href: `/api/exports/${made.id}`, download: true }).click();
  toast(`Exported ${count(made.invoices, "invoice")}.`);
  refreshStatus();
}

export async function showExport() {
  const [earlier] = await Promise.all([get("exports"), refreshStatus()]);
  const { approved, unexported } = status.counts;
  if (!approved && !earlier.length) return toast("Nothing to export yet: approve an invoice first.");
  const usual = localStorage.getItem("format") ?? "xlsx";
  const link = (href, text, note) => h("li", {}, h("a", { href, download: true }, text), h("span.muted", {}, note));
  const again = (made) =>
    link(`/api/exports/${made.id}`, made.name, `${count(made.invoices, "invoice")}, ${moment(made.at)}`);
  const body = [
    h(
      "fieldset",
      {},
      h("legend", {}, "Invoices"),
      choice("scope", "new", `Not exported yet (${unexported.toLocaleString()})`, unexported > 0, !unexported),
      choice("scope", "all", `All approved (${approved.toLocaleString()})`, !unexported),
    ),
    h(
      "fieldset",
      {},
      h("legend", {}, "Format"),
      Object.entries(FORMATS).map(([format, name]) => choice("format", format, name, format === usual)),
    ),
    earlier.length > 0 && [h("h3", {}, "Earlier exports"), h("ul.links", {}, earlier.slice(0, 5).map(again))],
    h("h3", {}, "What was learned"),
    h(
      "ul.links",
      {},
      link("/api/labels", "Labels and their files", "for billsift train"),
      link("/api/model", "Model file", "for billsift extract --model"),
    ),
  ];
  return dialog({ title: "Export approved invoices", body, confirm: "Export", submit: download });
}
