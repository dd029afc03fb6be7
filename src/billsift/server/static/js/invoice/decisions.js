// Approving, holding, rejecting and undoing, with the questions that each may need.
import { post } from "../api.js";
import { dialog, labelled } from "../dialogs.js";
import { h } from "../dom.js";
import { toast, toastError } from "../toast.js";
import { sentence } from "../wording.js";

const VERBS = { approved: "Approved", held: "Put on hold", rejected: "Rejected" };

// The last decision can be undone from the invoice that follows it.
let lastDecided = null;

async function question(record, state) {
  if (state === "approved") {
    const { document_type: type, fields } = record.invoice;
    const warnings = record.flags.map(({ message }) => sentence(message));
    if (type === "other")
      warnings.push("This is marked as not an invoice, and it would be exported with the invoices.");
    else if (fields.total.value === null) warnings.push("This invoice has no total.");
    if (!warnings.length) return {};
    const body = warnings.map((text) => h("p", {}, text));
    const accepted = await dialog({ title: "Approve in spite of this?", body, confirm: "Approve anyway" });
    return accepted && { accept: record.flags.map(({ code }) => code) };
  }
  const verb = state === "held" ? "Hold" : "Reject";
  return dialog({
    title: `${verb} this invoice`,
    body: labelled("Note (optional)", { name: "note", maxlength: 500 }),
    confirm: verb,
  });
}

/** Resolves to whether the decision was made. */
export async function decide(editor, state) {
  const answers = await question(editor.record, state);
  if (!answers) return false;
  const record = await editor.send("decision", { state, ...answers });
  const { fields, file } = record.invoice;
  const learned =
    state === "approved" && record.taught && record.corrected.length
      ? " This vendor’s other invoices learn from it."
      : "";
  lastDecided = record;
  toast(`${VERBS[state]}: ${fields.invoice_number.value ?? file}.${learned}`, {
    action: { label: "Undo", run: undoDecision },
  });
  return true;
}

export function forgetDecision() {
  lastDecided = null;
}

export function canUndoDecision(record) {
  return lastDecided !== null && lastDecided.id !== record.id;
}

export async function undoDecision() {
  if (!lastDecided) return;
  const { id, version, history } = lastDecided;
  forgetDecision();
  try {
    await post(`invoices/${id}/undo`, { version, event: history.findLast((event) => event.kind === "decision").id });
    toast("The decision is undone.");
    location.hash = `#/invoices/${id}`;
  } catch (error) {
    toastError(error);
  }
}
