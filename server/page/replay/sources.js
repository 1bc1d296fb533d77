// Where replays come from: the page's address, the menu's picker, and files dropped on the page.
import { byId, inputById } from "../dom.js";

/** A file, or the name of one on the server. @typedef {{ replay: File | string }} ReplayChoice */

/** @returns {ReplayChoice | undefined} */
export function linkedReplay() {
  const name = new URLSearchParams(location.search).get("replay")?.trim();
  return name ? { replay: name } : undefined;
}

export function forgetLinkedReplay() {
  const address = new URL(location.href);
  address.searchParams.delete("replay");
  history.replaceState(null, "", address);
}

/**
 * @param {File | string} source
 * @param {AbortSignal} signal
 * @returns {Promise<Blob>}
 */
export async function fetchReplay(source, signal) {
  if (source instanceof File) return source;
  const response = await fetch(`replays/${encodeURIComponent(source)}`, { signal });
  if (response.status === 404) throw new Error("not on this server, which keeps only its newest replays");
  if (!response.ok) throw new Error(`the server answered with HTTP ${response.status}`);
  return response.blob();
}

export class FileChooser {
  /** @type {(choice: ReplayChoice) => void} */
  #answer = () => {};

  constructor() {
    const picker = inputById("replay-file");
    byId("open-replay").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      this.#take(picker.files);
      picker.value = ""; // otherwise choosing the same file again fires no change event
    });
    // By default, a dropped file would replace the page, even in the middle of a match.
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => {
      if (event.dataTransfer?.files.length) event.preventDefault();
      this.#take(event.dataTransfer?.files);
    });
  }

  /**
   * Resolves with the next file chosen. Only the promise from the latest call resolves.
   * @returns {Promise<ReplayChoice>}
   */
  ask() {
    return new Promise((resolve) => {
      this.#answer = resolve;
    });
  }

  /** @param {FileList | null | undefined} files */
  #take(files) {
    if (files?.length) this.#answer({ replay: files[0] });
  }
}
