// How fields, states and values are named and written on the page.
import { FIELD_GROUPS } from "./definitions.js";
import { h } from "./dom.js";

export const FIELD_NAMES = Object.assign({ line_items: "Line items" }, ...Object.values(FIELD_GROUPS));
export const TYPES = { invoice: "Invoice", credit_note: "Credit note", receipt: "Receipt", other: "Not an invoice" };
const PAYMENT_STATUSES = { "": "To be paid", paid: "Paid already", collected: "Will be collected" };
/** The fields that are chosen from a list, with the name of each value. */
export const OPTIONS = { document_type: TYPES, payment_status: PAYMENT_STATUSES };
export const STATES = { waiting: "To review", held: "On hold", approved: "Approved", rejected: "Rejected" };
export const FLAGS = { duplicate: "Duplicate", iban_changed: "IBAN changed", exported: "Exported before" };

export function count(number, noun) {
  return `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
}

const AMOUNTS = [];

export function amount(text) {
  const digits = Math.min(Math.max(text.split(".")[1]?.length ?? 0, 2), 20);
  AMOUNTS[digits] ??= new Intl.NumberFormat(undefined, { minimumFractionDigits: digits });
  return AMOUNTS[digits].format(text);
}

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
export const day = (text) => DAY.format(new Date(text));
export const moment = (text) => MOMENT.format(new Date(text));

export function pageRange(pages) {
  return pages.length === 1 ? `page ${pages[0]}` : `pages ${pages[0]}–${pages.at(-1)}`;
}

export function sentence(text) {
  return text[0].toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

export function badge(state, status) {
  if (state !== "waiting") return h(`span.badge.${state}`, {}, STATES[state] ?? "Replaced");
  return h(`span.badge.${status}`, {}, { ok: "Looks right", review: "Check", error: "Unreadable" }[status]);
}
