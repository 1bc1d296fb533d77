// The dialog that lists one match's players.
import { byId, make, setRows, setText } from "../dom.js";
import { toSentence } from "../format.js";
import { ApiError, callApi } from "./api.js";
import { count } from "./units.js";

/**
 * @typedef {{ name: string, account: string?, team: string?, score: number, away: boolean, bot: boolean }} Player
 */

const dialog = /** @type {HTMLDialogElement} */ (byId("roster"));
let shownCode = "";

/**
 * @param {Player[]} players
 * @param {string} note
 */
function show(players, note) {
  setText(byId("roster-note"), note);
  setRows(byId("players"), players, ({ name, account, team, score, away, bot }) => {
    const notes = [account, team, bot && "bot", away && "away"].filter(Boolean).join(" · ");
    return make("li", "", make("span", "name", name), make("small", "name", notes), make("b", "", count(score)));
  });
}

export async function refreshRoster() {
  if (!dialog.open) return;
  const code = shownCode;
  try {
    /** @type {{ players: Player[] }} */
    const { players } = await callApi(`matches/${code}`);
    players.sort((a, b) => b.score - a.score);
    if (code === shownCode) show(players, players.length ? "" : "Nobody has joined.");
  } catch (error) {
    if (code === shownCode) show([], error instanceof ApiError ? toSentence(error.message) : "No answer.");
  }
}

/** @param {string} code */
export function openRoster(code) {
  shownCode = code;
  setText(byId("roster-title"), code);
  show([], "");
  dialog.showModal();
  void refreshRoster();
}
