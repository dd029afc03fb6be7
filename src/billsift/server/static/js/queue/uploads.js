// Sends files a few at a time, waits where the server is full, and shows each one's progress.
import { get, upload } from "../api.js";
import { fill, h, icon, iconButton } from "../dom.js";
import { refreshStatus, status, watch } from "../status.js";
import { count, sentence } from "../wording.js";

const AT_ONCE = 3;
const RETRY_MS = 2000;
const SHOWN = 100;

// Each is {file, name, inFolder, phase, document, problem, skipped};
// phase: queued, sending, retrying, stored, done or failed.
let uploads = [];
let senders = 0;
export const tray = h("section.tray", { "aria-label": "Uploads", hidden: true });

const finished = (entry) => entry.phase === "done" || entry.phase === "failed";
const unsent = (entry) => !finished(entry) && entry.phase !== "stored";

const chosen = (input) => addFiles([...input.files].map((file) => ({ file })));

export function chooseFiles() {
  const input = h("input", { type: "file", multiple: true, onchange: () => chosen(input) });
  input.click();
}

export function addFiles(entries) {
  for (const entry of entries) {
    const tooLarge = entry.file?.size > status.max_bytes;
    const problem = tooLarge ? `Larger than the limit of ${status.max_bytes / 1e6} MB.` : entry.problem;
    const phase = problem ? "failed" : entry.skipped ? "done" : "queued";
    uploads.push({ name: entry.file?.name, ...entry, phase, problem });
  }
  draw();
  for (let free = AT_ONCE - senders; free > 0; free--) sendAll();
}

async function sendAll() {
  senders++;
  for (let entry; (entry = uploads.find(({ phase }) => phase === "queued"));) await send(entry);
  senders--;
  refreshStatus();
}

async function send(entry) {
  entry.phase = "sending";
  while (unsent(entry)) {
    draw();
    try {
      const stored = await upload(entry.file, entry.inFolder);
      entry.known = stored.known;
      follow(entry, stored);
    } catch (error) {
      // A file that was moved after it was chosen fails like a lost connection, and waiting would not help it.
      const readable = await entry.file
        .slice(0, 1)
        .arrayBuffer()
        .then(Boolean, () => false);
      const retry = readable && [0, 401, 429].includes(error.status);
      const cause = error.status === 429 ? "The server’s queue is full." : error.message;
      entry.phase = retry ? "retrying" : "failed";
      entry.problem = readable ? cause : "The browser cannot open this file.";
      draw();
      if (retry) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  draw();
}

function follow(entry, document) {
  const errors = document.invoices.map((invoice) => invoice.error).filter(Boolean);
  entry.document = document;
  entry.phase = document.state !== "done" ? "stored" : errors.length ? "failed" : "done";
  entry.problem = errors[0];
}

async function poll() {
  const stored = uploads.filter(({ phase }) => phase === "stored").slice(0, SHOWN);
  const id = stored.map((entry) => entry.document.id);
  const documents = id.length ? await get("documents", { id }).catch(() => []) : [];
  for (const entry of stored)
    follow(entry, documents.find((other) => other.id === entry.document.id) ?? entry.document);
  if (id.length) draw();
  setTimeout(poll, 400);
}

function progress({ phase, document, problem, known }) {
  if (phase === "failed") return sentence(problem);
  if (phase === "retrying") return `${problem} Trying again…`;
  if (phase === "done") return known ? "Uploaded before" : count(document.invoices.length, "invoice");
  if (phase !== "stored") return phase === "sending" ? "Uploading…" : "Waiting to upload";
  if (document.members > 1) return `Reading, ${document.members - document.unread} of ${document.members} done…`;
  return document.state === "reading" ? "Reading…" : "Waiting to be read";
}

function line(entry) {
  const first = entry.document?.invoices[0];
  const name = first ? h("a", { href: `#/invoices/${first.id}` }, entry.name) : h("span", {}, entry.name);
  const mark = finished(entry) ? icon(entry.phase === "done" ? "check" : "warning") : h("span.spinner");
  return h(`li.${entry.phase}`, {}, mark, name, h("span.muted", {}, progress(entry)));
}

function skippedLines({ name, document, skipped }) {
  const named = skipped ? [{ cause: skipped }] : (document?.skipped ?? []);
  const unnamed = (document?.skipped_count ?? named.length) - named.length;
  const row = (what, text) => h("li.skipped", {}, icon("file"), h("span", { title: what }, what), h("span.muted", {}, text));
  const rows = named.map(({ member, cause }) => row(member ? `${name}: ${member}` : name, `Skipped: ${cause}.`));
  return unnamed ? [...rows, row(name, `${unnamed} more skipped.`)] : rows;
}

const countSkipped = (entry) => (entry.skipped ? 1 : (entry.document?.skipped_count ?? 0));

const heading = h("header");
const list = h("ul");
fill(tray, heading, list);

function draw() {
  const open = uploads.filter((entry) => !finished(entry));
  const failed = uploads.filter(({ phase }) => phase === "failed");
  const done = uploads.filter(({ phase }) => phase === "done").filter(({ document }) => document?.invoices.length);
  const skipping = uploads.filter(countSkipped);
  const skipped = skipping.reduce((sum, entry) => sum + countSkipped(entry), 0);
  const busy = open.length || status.unread;
  const clear = () => {
    uploads = open;
    draw();
  };
  tray.hidden = !uploads.length && !busy;
  fill(
    heading,
    h("strong", {}, busy ? `Reading ${count(busy, "file")}` : `${count(done.length, "file")} read`),
    failed.length > 0 && h("span.problem", {}, `${failed.length} failed`),
    skipped > 0 && h("span.muted", {}, `${skipped} skipped`),
    busy ? h("progress", open.length ? { max: uploads.length, value: uploads.length - open.length } : {}) : null,
    !busy && iconButton("close", "Dismiss", clear),
  );
  // What was read shows in the queue itself, except a file that was there already.
  const listed = [...failed, ...open, ...done.filter(({ known }) => busy || known)].slice(0, SHOWN);
  fill(list, listed.map(line), skipping.slice(0, SHOWN).flatMap(skippedLines));
}

watch(draw);
poll();
addEventListener("beforeunload", (event) => uploads.some(unsent) && event.preventDefault());
