// The dialog with a link to this match.
import { byId, inputById } from "../dom.js";
import { inviteLink, isLoopback } from "../link.js";

async function copyLink() {
  const field = inputById("invitation-link");
  field.select();
  // The Clipboard API is missing over plain HTTP, which is how a home network serves this page.
  const copying = navigator.clipboard?.writeText(field.value) ?? Promise.reject(new Error("no clipboard"));
  const copied = await copying.then(() => true, () => document.execCommand("copy"));
  byId("copy").textContent = copied ? "Copied" : "Copy it by hand";
}

/**
 * @param {string} code
 * @param {AbortSignal} signal
 */
export function offerInvitation(code, signal) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("invitation"));
  const open = () => {
    byId("invitation-code").textContent = code;
    byId("invitation-local").hidden = !isLoopback();
    byId("copy").textContent = "Copy";
    inputById("invitation-link").value = inviteLink(code);
    dialog.showModal();
    inputById("invitation-link").select();
  };
  byId("invite").addEventListener("click", open, { signal });
  byId("copy").addEventListener("click", () => void copyLink(), { signal });
  dialog.addEventListener("close", () => byId("canvas").focus(), { signal });
  signal.addEventListener("abort", () => dialog.close());
}
