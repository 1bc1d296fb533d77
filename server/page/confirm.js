// Asks before something that cannot be undone.
import { make } from "./dom.js";

/**
 * @param {{ question: string, detail: string, verb: string, signal?: AbortSignal }} request the signal withdraws it
 * @returns {Promise<boolean>}
 */
export function confirm({ question, detail, verb, signal }) {
  const [no, yes] = [make("button", "", "Cancel"), make("button", "danger", verb)];
  Object.assign(yes, { id: "confirm-yes", value: "yes" });
  const form = make("form", "pair", Object.assign(no, { id: "confirm-no" }), yes);
  form.setAttribute("method", "dialog");
  const card = make("dialog", "card confirm", make("h2", "", question), make("p", "", detail), form);
  const dialog = /** @type {HTMLDialogElement} */ (document.body.appendChild(card));
  dialog.ariaLabel = question;
  dialog.showModal();
  signal?.addEventListener("abort", () => dialog.close());
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "yes");
  }));
}
