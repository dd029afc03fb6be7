// Files and whole folders may be dropped anywhere on the page.
import { trail } from "../trail.js";
import { addFiles } from "./uploads.js";

const CLUTTER = /^\.(DS_Store$|localized$|_|~lock\.)/;

/** Everything under a folder. What is hidden may be private, so it is named but not sent. */
async function filesOf(entry) {
  const name = entry.fullPath.slice(1);
  if (entry.isFile) {
    const file = await new Promise((resolve) => entry.file(resolve, () => resolve(null)));
    return [file ? { file, name, inFolder: true } : { name, problem: "The browser cannot open this file." }];
  }
  const files = [];
  const reader = entry.createReader();
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return files;
    for (const inner of entries) {
      if (!inner.name.startsWith(".")) files.push(...(await filesOf(inner)));
      else if (!CLUTTER.test(inner.name)) files.push({ name: inner.fullPath.slice(1), skipped: "it is hidden" });
    }
  }
}

export function acceptDrops() {
  const overlay = document.getElementById("drop");
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    overlay.hidden = false;
  });
  overlay.addEventListener("dragleave", () => (overlay.hidden = true));
  addEventListener("drop", async (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    overlay.hidden = true;
    const dropped = [...event.dataTransfer.items]
      .filter((item) => item.kind === "file")
      .map((item) => [item.webkitGetAsEntry(), item.getAsFile()])
      .map(([entry, file]) => (entry?.isDirectory ? filesOf(entry) : [{ file }]));
    addFiles((await Promise.all(dropped)).flat());
    location.hash = trail.queueAddress;
  });
}
