// Shortcuts on an invoice carry a modifier, so that typing a value can never approve or reject it.
// On a Mac that is Control, because Option types characters there.
const MAC = navigator.platform.startsWith("Mac");

/** "Alt+H" as this keyboard labels it. */
export function keyLabel(chord) {
  return MAC ? chord.replace("Ctrl+", "⌘").replace("Alt+", "⌃") : chord;
}

export function chordOf(event) {
  const [ctrl, alt] = MAC ? [event.metaKey, event.ctrlKey] : [event.ctrlKey, event.altKey];
  if (!ctrl && !alt) return event.key;
  // Some layouts need Shift for their digits.
  const key = /^Digit/.test(event.code)
    ? event.code.at(-1)
    : event.key.length === 1
      ? event.key.toUpperCase()
      : event.key;
  return `${ctrl ? "Ctrl+" : ""}${alt ? "Alt+" : ""}${key}`;
}

/** Run the binding for this key. Keys that type a character are left to the input that has the focus. */
export function dispatch(event, bindings) {
  if (event.defaultPrevented || event.isComposing || !event.key || document.querySelector("dialog[open]")) return;
  const chord = chordOf(event);
  if (!Object.hasOwn(bindings, chord) || (chord.length === 1 && event.target.matches("input, select"))) return;
  event.preventDefault();
  // A key held down must not decide on one invoice after another.
  if (!event.repeat || !/^(Ctrl|Alt)\+(Enter|[A-Z])$/.test(chord)) bindings[chord]();
}

export const SHORTCUTS = {
  Queue: [
    ["↑ ↓", "Move through the list"],
    ["Enter", "Open the invoice"],
    ["1 2 3 4", "To review, on hold, approved, rejected"],
    ["/", "Search"],
    ["U", "Upload"],
    ["E", "Export"],
    ["?", "Show these keys"],
  ],
  Fields: [
    ["↑ ↓", "Move between fields"],
    ["Enter", "Save or confirm, then go to the next doubt"],
    ["Alt+1 Alt+2 Alt+3", "Pick an alternative"],
    ["Alt+L", "Line items"],
    ["Alt+Z", "Undo the last change"],
    ["Esc", "Drop what you typed, or go to the queue"],
  ],
  Decisions: [
    ["Ctrl+Enter", "Approve and go to the next"],
    ["Alt+H", "Hold"],
    ["Alt+R", "Reject"],
    ["Alt+O", "Reopen"],
    ["Alt+N Alt+P", "Next, previous invoice"],
  ],
  Pages: [
    ["PageUp PageDown", "Scroll"],
    ["Alt+= Alt+- Alt+0", "Zoom in, out, to fit"],
    ["Alt+T", "Turn"],
    ["Alt+S", "Split or join"],
  ],
};
