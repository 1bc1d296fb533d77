// The menu's list of open matches, which is refreshed while it is visible.
/** @import { Listing } from "./sdk/index.js" */
/** @import { Choice } from "./menu.js" */
import { listMatches } from "./sdk/index.js";
import { byId, make, setRows, setText } from "./dom.js";
import { STATE_NAMES, pluralize } from "./format.js";

const REFRESH_MS = 2000;

/**
 * @param {string} verb
 * @param {Listing} listing
 * @param {() => void} act
 */
function action(verb, listing, act) {
  const button = make("button", "", verb);
  button.setAttribute("aria-label", `${verb} ${listing.code}`);
  button.addEventListener("click", act);
  return button;
}

/**
 * @param {Listing} listing
 * @param {(choice: Choice) => void} choose
 */
function row(listing, choose) {
  const { code, players, maxPlayers, bots, spectators } = listing;
  const counts = [`${players} of ${pluralize(maxPlayers, "player")}`];
  if (listing.title) counts.unshift(listing.title);
  if (bots) counts.push(pluralize(bots, "bot"));
  if (spectators) counts.push(`${spectators} watching`);
  const join = action("Join", listing, () => choose({ match: code }));
  join.toggleAttribute("disabled", players >= maxPlayers);
  const watch = action("Watch", listing, () => choose({ match: code, spectate: true }));
  const about = [make("span", "code", code), make("span", "phase", STATE_NAMES[listing.state])];
  return make("li", "", make("div", "", ...about, make("small", "", counts.join(" · "))), join, watch);
}

/**
 * @param {Listing[]} listings
 * @param {string} noteIfEmpty
 * @param {(choice: Choice) => void} choose
 */
function show(listings, noteIfEmpty, choose) {
  const list = byId("matches");
  const focused = document.activeElement?.getAttribute("aria-label");
  setRows(list, listings, (listing) => row(listing, choose));
  // A refresh must not move the keyboard focus.
  for (const button of list.querySelectorAll("button")) {
    if (button.getAttribute("aria-label") === focused) button.focus();
  }
  byId("matches-note").hidden = listings.length > 0;
  setText(byId("matches-note"), noteIfEmpty);
}

/**
 * @param {(choice: Choice) => void} choose
 * @param {() => void} answered called whenever the server has
 */
export async function pollMatchList(choose, answered) {
  for (;;) {
    if (!document.hidden && !byId("menu").hidden) {
      const listings = await listMatches().catch(() => undefined);
      if (listings) answered();
      if (listings) show(listings, "Nobody is playing yet. A quick match opens the first one.", choose);
      else show([], "The server is not answering. Trying again…", choose);
    }
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}
