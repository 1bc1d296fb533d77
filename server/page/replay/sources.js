// Where replays come from: the page's address, the menu's picker, and files dropped on the page.
import { byId, inputById } from "../dom.js";

/** A file, or the name of one on the server. @typedef {{ replay: File | string }} ReplayChoice */

/** @returns {ReplayChoice | undefined} */
export function linkedReplay() {
  const name = new URLSearchParams(location.search).get("replay")?.trim();
  return name ? { replay: name } : undefined;
}

/** A download that may work at another try. */
export class DownloadError extends Error {}

/**
 * @param {File | string} source
 * @param {AbortSignal} signal
 * @returns {Promise<{ blob: Blob, isRecording: boolean }>}
 */
export async function fetchReplay(source, signal) {
  if (source instanceof File) return { blob: source, isRecording: false };
  const fail = () => Promise.reject(new DownloadError("The server cannot be reached, or stopped answering."));
  const response = await fetch(`replays/${encodeURIComponent(source)}`, { signal }).catch(fail);
  if (response.status === 404) throw new Error("not on this server, which keeps only its newest replays");
  if (!response.ok) throw new DownloadError(`The server answered with HTTP ${response.status}.`);
  return { blob: await response.blob().catch(fail), isRecording: response.headers.has("tickbox-recording") };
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
