// Reads the parameters in the page's URL, and builds invite links.
import { keepForTab, recallForTab } from "./tab-storage.js";

// Removes the token from the address bar, so that it is not bookmarked or shared.
function takeToken() {
  const address = new URL(location.href);
  const given = new URLSearchParams(address.hash.slice(1)).get("token") ?? address.searchParams.get("token");
  if (given === null) return;
  keepForTab("token", given.trim());
  keepForTab("seat", ""); // a new token is a new invitation
  address.hash = "";
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

takeToken();
// A new link that differs only in its fragment does not load the page again.
addEventListener("hashchange", takeToken);

export function readLink() {
  const parameters = new URLSearchParams(location.search);
  return {
    match: parameters.get("match")?.trim().toUpperCase() ?? "",
    name: parameters.get("name") ?? "",
    spectate: parameters.has("spectate"),
    token: recallForTab("token"),
    lagMs: Number(parameters.get("lag")) || 0,
  };
}

/** Removes what the URL asks for, once that is done with, so that a reload does not offer it again. */
export function forgetLink() {
  const address = new URL(location.href);
  for (const key of ["match", "spectate", "replay"]) address.searchParams.delete(key);
  history.replaceState(null, "", address);
}

/** @param {string} typed a match's code, or a link to it */
export function readCode(typed) {
  return (/[?&]match=([^&#\s]*)/.exec(typed)?.[1] ?? typed).replace(/[\s-]/g, "").toUpperCase();
}

/** @param {string} code */
export function inviteLink(code) {
  return new URL(`?${new URLSearchParams({ match: code })}`, location.href).href;
}

export function isLoopback() {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(location.hostname);
}
