import { post, reviewer } from "./api.js";
import { h } from "./dom.js";
import { keyLabel, SHORTCUTS } from "./keys.js";

/**
 * Open a modal form. Resolves to its entries, or to null if it is cancelled.
 * If `submit` throws, the message is shown and the form stays open.
 */
export function dialog({ title, body, confirm, cancel = "Cancel", submit = () => {}, wide = false }) {
  return new Promise((resolve) => {
    let entries = null;
    const problem = h("p.problem", { role: "alert" });
    const button = confirm && h("button.primary", {}, confirm);
    const onsubmit = async (event) => {
      event.preventDefault();
      const given = Object.fromEntries(new FormData(event.target));
      button.disabled = true;
      try {
        await submit(given);
        entries = given;
        node.close();
      } catch (error) {
        problem.textContent = error.message;
        button.disabled = false;
      }
    };
    const onclose = () => {
      node.remove();
      resolve(entries);
    };
    const footer = h(
      "footer",
      {},
      cancel && h("button", { type: "button", onclick: () => node.close() }, cancel),
      button,
    );
    const form = h("form", { onsubmit }, h("h2", {}, title), body, problem, footer);
    const node = h(wide ? "dialog.wide" : "dialog", { onclose, "aria-label": title }, form);
    document.body.append(node);
    node.showModal();
  });
}

export function labelled(text, attributes) {
  return h("label.stacked", {}, text, h("input", { autocomplete: "off", ...attributes }));
}

let signingIn = null;

export function signIn() {
  const ask = () =>
    dialog({
      title: "Sign in",
      body: labelled("The token that this server was started with", {
        name: "token",
        type: "password",
        required: true,
      }),
      confirm: "Sign in",
      cancel: null,
      submit: (entries) => post("session", entries),
    }).then((entries) => entries ?? ask());
  signingIn ??= ask().then(() => (signingIn = null));
  return signingIn;
}

export function askName() {
  return dialog({
    title: "Your name",
    body: labelled("Shown beside your changes in each invoice’s history", {
      name: "name",
      value: reviewer.name,
      maxlength: 80,
    }),
    confirm: "Save",
    submit: ({ name }) => (reviewer.name = name.trim()),
  });
}

export function showShortcuts() {
  const line = ([chords, text]) =>
    h(
      "li",
      {},
      text,
      h(
        "span",
        {},
        chords.split(" ").map((chord) => h("kbd", {}, keyLabel(chord))),
      ),
    );
  const groups = Object.entries(SHORTCUTS).map(([name, lines]) =>
    h("section", {}, h("h3", {}, name), h("ul", {}, lines.map(line))),
  );
  return dialog({ title: "Keyboard", body: h("div.shortcuts", {}, groups), cancel: "Close", wide: true });
}
