// What the page's address can say, and the link that invites a friend.

export function readLink() {
  const parameters = new URLSearchParams(location.search);
  return {
    match: parameters.get("match")?.trim().toUpperCase() ?? "",
    name: parameters.get("name") ?? "",
    spectate: parameters.has("spectate"),
    lagMs: Number(parameters.get("lag")) || 0,
  };
}

/** Drops the address's match once it has been tried, so that a reload does not offer one that has closed. */
export function forgetLinkedMatch() {
  const address = new URL(location.href);
  address.searchParams.delete("match");
  address.searchParams.delete("spectate");
  history.replaceState(null, "", address);
}

/** @param {string} code */
export function inviteLink(code) {
  return new URL(`?${new URLSearchParams({ match: code })}`, location.href).href;
}

export function isLoopback() {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(location.hostname);
}
