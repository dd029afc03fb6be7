// Files and whole folders may be dropped anywhere on the page.
import { trail } from "../trail.js";
import { addFiles } from "./uploads.js";

async function filesOf(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const files = [];
  const reader = entry.createReader();
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return files;
    for (const inner of entries) if (!inner.name.startsWith(".")) files.push(...(await filesOf(inner)));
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
      .map((item) => (item.webkitGetAsEntry()?.isDirectory ? filesOf(item.webkitGetAsEntry()) : [item.getAsFile()]));
    addFiles((await Promise.all(dropped)).flat());
    location.hash = trail.queueAddress;
  });
}
