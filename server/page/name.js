// The player's name: suggested, remembered, and cut to what the server takes.

const STORAGE_KEY = "tickbox.name";
const MAX_BYTES = 32;
const MOODS = ["Swift", "Lucky", "Brave", "Sly", "Jolly", "Bold", "Calm", "Zippy"];
const ANIMALS = ["Otter", "Fox", "Heron", "Lynx", "Gecko", "Moth", "Panda", "Wren"];

export function suggestName() {
  return [MOODS, ANIMALS].map((words) => words[Math.floor(Math.random() * words.length)]).join(" ");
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
    // Then the name lasts as long as the page.
  }
}

/** @param {string} typed */
export function fitName(typed) {
  const printable = typed.replace(/\p{Cc}/gu, "").trim();
  const { read } = new TextEncoder().encodeInto(printable, new Uint8Array(MAX_BYTES));
  return printable.slice(0, read);
}
