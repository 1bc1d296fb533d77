// The player's name: suggested, remembered, and truncated to the server's limit.

const STORAGE_KEY = "tickbox.name";
const MAX_BYTES = 32;
const ADJECTIVES = ["Swift", "Lucky", "Brave", "Sly", "Jolly", "Bold", "Calm", "Zippy"];
const ANIMALS = ["Otter", "Fox", "Heron", "Lynx", "Gecko", "Moth", "Panda", "Wren"];

export function suggestName() {
  return [ADJECTIVES, ANIMALS].map((words) => words[Math.floor(Math.random() * words.length)]).join(" ");
}

export function recallName() {
  try {
    return localStorage.getItem(STORAGE_KEY) ?? "";
  } catch {
    return ""; // a browser may forbid storage
  }
}

/** @param {string} name */
export function rememberName(name) {
  try {
    localStorage.setItem(STORAGE_KEY, name);
  } catch {
    // Without storage, the name lasts only until the page is closed.
  }
}

/**
 * Cuts at a character.
 * @param {string} typed
 * @param {number} [maxBytes] by default, a name's
 */
export function fitText(typed, maxBytes = MAX_BYTES) {
  const printable = typed.replace(/\p{Cc}/gu, "").trim();
  const { read } = new TextEncoder().encodeInto(printable, new Uint8Array(maxBytes));
  return printable.slice(0, read);
}
