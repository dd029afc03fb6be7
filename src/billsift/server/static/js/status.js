// Polls the server, so that the views follow the readers, the lessons and other people.
import { get } from "./api.js";
import { signIn } from "./dialogs.js";

const listeners = new Set();
export let status = null;

/** Call `listener` whenever anything changes on the server. Returns the function that stops this. */
export function watch(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export async function refreshStatus() {
  const offline = document.getElementById("offline");
  try {
    const fresh = await get("status");
    const changed = !offline.hidden || JSON.stringify(fresh) !== JSON.stringify(status);
    status = fresh;
    offline.hidden = true;
    if (changed) listeners.forEach((listener) => listener());
  } catch (error) {
    if (error.status === 401) await signIn().then(refreshStatus);
    else offline.hidden = false;
  }
}

export async function keepPolling() {
  if (!document.hidden || !status) await refreshStatus();
  setTimeout(keepPolling, status?.unread ? 500 : 1500);
}
