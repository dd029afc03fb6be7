import { h } from "./dom.js";

/** Show a passing message, in place of the last one. `action` is a button: {label, run}. */
export function toast(text, { action, failed = false } = {}) {
  const run = () => {
    node.remove();
    action.run();
  };
  const node = h(
    failed ? "div.toast.failed" : "div.toast",
    {},
    text,
    action && h("button", { onclick: run }, action.label),
  );
  document.getElementById("toasts").replaceChildren(node);
  setTimeout(() => node.remove(), action || failed ? 8000 : 4000);
}

export function toastError(error) {
  toast(error.message, { failed: true });
}
