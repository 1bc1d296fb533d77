// Lists of players: those of one match, in a dialog, and those that a search finds.
import { byId, inputById, make, setKeyedRows, setText } from "../dom.js";
import { kickButton } from "./actions.js";
import { callApi, explain } from "./api.js";
import { count } from "./units.js";

const MAX_FOUND = 50;

/**
 * @typedef {{ id: number, name: string, account: string?, team: string?, score: number, away: boolean, bot: boolean,
 *             match: string }} Player
 */

const dialog = /** @type {HTMLDialogElement} */ (byId("roster"));
const query = inputById("player-name");
let shownCode = "";

/**
 * @param {"players" | "found"} list
 * @param {Player[]} players
 * @param {string} note
 */
function show(list, players, note) {
  setText(byId(`${list}-note`), note);
  setKeyedRows(byId(list), players, {
    key: ({ match, id }) => `${match} ${id}`,
    create: (player) =>
      make("li", "", make("span", "name"), make("small", "name"), make("b", ""), player.bot ? "" : kickButton(player)),
    fill(item, { id, name, account, team, score, away, bot, match }) {
      const notes = [list === "found" && match, `id ${id}`, account, team, bot && "bot", away && "away"];
      [name, notes.filter(Boolean).join(" · "), count(score)].forEach((text, at) =>
        setText(/** @type {HTMLElement} */ (item.children[at]), text));
    },
  });
}

async function refreshRoster() {
  const match = shownCode;
  try {
    /** @type {{ players: Player[] }} */
    const { players } = await callApi(`matches/${match}`);
    const rows = players.map((player) => ({ ...player, match }));
    if (match === shownCode) show("players", rows, rows.length ? "" : "Nobody has joined.");
  } catch (error) {
    if (match === shownCode) show("players", [], explain(error));
  }
}

async function refreshSearch() {
  const name = query.value.trim();
  if (!name) return show("found", [], "");
  try {
    /** @type {{ players: Player[] }} */
    const { players } = await callApi(`players?${new URLSearchParams({ name, limit: String(MAX_FOUND) })}`);
    const note = players.length === MAX_FOUND ? `These are the first ${MAX_FOUND}.` : "";
    if (name === query.value.trim()) show("found", players, players.length ? note : "Nobody of that name is playing.");
  } catch (error) {
    if (name === query.value.trim()) show("found", [], explain(error));
  }
}

export function refreshPlayers() {
  return Promise.all([dialog.open && refreshRoster(), refreshSearch()]);
}

export function clearPlayers() {
  dialog.close();
  shownCode = query.value = "";
  show("players", [], "");
  show("found", [], "");
  for (const id of ["roster-title", "roster-outcome"]) setText(byId(id), "");
}

/** @param {string} code */
export function openRoster(code) {
  shownCode = code;
  setText(byId("roster-title"), code);
  setText(byId("roster-outcome"), "");
  show("players", [], "");
  dialog.showModal();
  void refreshRoster();
}

query.addEventListener("input", () => void refreshSearch());
