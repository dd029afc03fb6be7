// Files and whole folders may be dropped anywhere on the page.
import { trail } from "../trail.js";
import { addFiles } from "./uploads.js";

/** Everything under a folder. A file that cannot be opened, or a hidden folder, comes with the cause. */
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
      const hidden = inner.isDirectory && inner.name.startsWith(".");
      files.push(...(hidden ? [{ name: inner.fullPath.slice(1), skipped: "a hidden folder" }] : await filesOf(inner)));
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
