// The table of matches. Rows are updated in place, so a refresh never loses a click or the keyboard focus.
/** @import { MatchState } from "../sdk/index.js" */
import { byId, make, setKeyedRows, setText } from "../dom.js";
import { listMatches } from "../sdk/index.js";
import { STATE_NAMES } from "../format.js";
import { matchButton } from "./actions.js";
import { callApi, hasToken } from "./api.js";
import { openRoster } from "./players.js";

const PAGE_LIMIT = 1000;

/**
 * The API's summary of a match. The public list lacks the last three.
 * @typedef {{ code: string, state: MatchState, people: number, max_players: number, bots: number,
 *             spectators: number, private?: boolean, round?: number, worker?: number }} Match
 */

/**
 * The link may need a short-lived, single-use token, so it is fetched on the click.
 * @param {MouseEvent} click
 * @param {string} code
 * @param {string} plainLink
 */
async function watchAsAdmin(click, code, plainLink) {
  if (!hasToken() || click.button > 1) return;
  click.preventDefault();
  const tab = open(); // opened now, while the click still permits a pop-up
  if (!tab) return;
  tab.opener = null;
  tab.sessionStorage.clear(); // the new tab starts with a copy of the admin token
  const { link } = await callApi(`matches/${code}/watch`, "POST").catch(() => ({ link: plainLink }));
  tab.location.href = new URL(link.replace(/^\//, "./"), location.href).href;
}

/** @param {Match} match */
function makeRow({ code, private: isPrivate }) {
  const [players, watch] = [make("button", "admin", "Who"), make("a", "button", "Watch")];
  const link = `/?match=${code}&spectate`;
  players.setAttribute("aria-label", `Who is in ${code}`);
  players.addEventListener("click", () => openRoster(code));
  Object.assign(watch, { href: `.${link}`, target: "_blank", ariaLabel: `Watch ${code}` });
  watch.onclick = watch.onauxclick = (click) => watchAsAdmin(click, code, link);
  const name = make("td", "", make("span", "code", code), ...(isPrivate ? [make("small", "", " private")] : []));
  const cells = ["", "", "extra", "extra", "extra", "extra"].map((className) => make("td", className));
  const actions = ["Pause", "Resume", "End"].map((verb) => matchButton(verb, code));
  return make("tr", "", name, ...cells, make("td", "", ...actions, players, watch));
}

/**
 * @param {HTMLElement} row
 * @param {Match} match
 */
function fill(row, { state, people, max_players: maxPlayers, bots, spectators, round, worker }) {
  const cells = [...row.querySelectorAll("td")].slice(1);
  const texts = [STATE_NAMES[state], `${people} of ${maxPlayers}`, bots, spectators, round, worker];
  texts.forEach((text, index) => setText(cells[index], String(text ?? "–")));
  cells[0].dataset.state = state;
  const [pause, resume] = row.querySelectorAll("button");
  pause.hidden = state !== "playing";
  resume.hidden = state !== "paused";
}

/**
 * @param {Match[]} matches
 * @param {string} note
 */
function show(matches, note) {
  setKeyedRows(byId("matches"), matches, { key: ({ code }) => code, create: makeRow, fill });
  byId("match-table").hidden = matches.length === 0;
  setText(byId("matches-note"), note);
}

export function clearMatches() {
  show([], "");
}

export async function showAllMatches() {
  /** @type {{ matches: Match[], next: string? }} */
  const { matches, next } = await callApi(`matches?limit=${PAGE_LIMIT}`);
  setText(byId("matches-title"), "Matches");
  show(matches, next ? `These are the first ${PAGE_LIMIT}.` : matches.length ? "" : "None is open.");
}

export async function showPublicMatches() {
  const listings = await listMatches().catch(() => undefined);
  const matches = (listings ?? []).map((each) => ({ ...each, people: each.players, max_players: each.maxPlayers }));
  setText(byId("matches-title"), "Public matches");
  show(matches, !listings ? "The server gives no public list." : matches.length ? "" : "None is open.");
}
