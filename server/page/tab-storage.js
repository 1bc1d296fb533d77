// Texts that outlive a reload of this tab: its seat's resume key, and a token that it has yet to use.

/** @typedef {"seat" | "token"} Key */

/**
 * A browser may refuse storage, and then they last only until a reload.
 * @type {Map<Key, string>}
 */
const held = new Map();

/**
 * @param {Key} key
 * @param {string} text
 */
export function keepForTab(key, text) {
  held.set(key, text);
  try {
    sessionStorage.setItem(`tickbox-${key}`, text);
  } catch {
    // It is still in `held`.
  }
}

/** @param {Key} key */
export function recallForTab(key) {
  try {
    return held.get(key) ?? sessionStorage.getItem(`tickbox-${key}`) ?? "";
  } catch {
    return "";
  }
}
