// The menu's list of open matches, kept fresh while it is in sight.
/** @import { Listing } from "./sdk/index.js" */
/** @import { Choice } from "./menu.js" */
import { listMatches } from "./sdk/index.js";
import { byId, make, setRows, setText } from "./dom.js";
import { STATE_NAMES, counted } from "./words.js";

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
  const crowd = [`${players} of ${counted(maxPlayers, "player")}`];
  if (bots) crowd.push(counted(bots, "bot"));
  if (spectators) crowd.push(`${spectators} watching`);
  const join = action("Join", listing, () => choose({ match: code }));
  join.toggleAttribute("disabled", players >= maxPlayers);
  const watch = action("Watch", listing, () => choose({ match: code, spectate: true }));
  const about = [make("span", "code", code), make("span", "phase", STATE_NAMES[listing.state])];
  return make("li", "", make("div", "", ...about, make("small", "", crowd.join(" · "))), join, watch);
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
  // A refresh must not take the keyboard's place in the list.
  for (const button of list.querySelectorAll("button")) {
    if (button.getAttribute("aria-label") === focused) button.focus();
  }
  byId("matches-note").hidden = listings.length > 0;
  setText(byId("matches-note"), noteIfEmpty);
}

/** @param {(choice: Choice) => void} choose */
export async function keepMatchListFresh(choose) {
  for (;;) {
    if (!document.hidden && !byId("menu").hidden) {
      await listMatches().then(
        (listings) => show(listings, "Nobody is playing yet. A quick match opens the first one.", choose),
        () => show([], "The server is not answering. Trying again…", choose),
      );
    }
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}
