// What the server has stored: the rounds' results, the leaderboard and the replays, a page at a time.
import { byId, make, setRows, setText } from "../dom.js";
import { minutesAndSeconds } from "../format.js";
import { callApi, explain } from "./api.js";
import { bytes, count } from "./units.js";

const PAGE = 20;
const REFRESH_MS = 5000; // each reading costs the server a query on its disk

/** Text, or the id of a replay to link to. @typedef {string | { replay: string }} Cell */
/** @typedef {{ headings: string[], cursor: string, cellsOf: (record: any) => Cell[] }} View */

/** @param {string} date */
const when = (date) => new Date(date).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** @param {{ outcome: string, winner: string?, players: { name: string, won: boolean }[] }} result */
function winnersOf({ outcome, winner, players }) {
  if (outcome === "everyone") return "Everyone";
  return winner ?? (players.filter(({ won }) => won).map(({ name }) => name).join(", ") || "Nobody");
}

/** By the API's name for the list. @type {Record<string, View>} */
const VIEWS = {
  results: {
    headings: ["Ended", "Match", "Round", "Played", "Players", "Winner", ""],
    cursor: "before",
    cellsOf: (result) => [when(result.ended_at), result.match, count(result.round),
      minutesAndSeconds(Math.round(result.played_ms / 1000)), count(result.players.length), winnersOf(result),
      { replay: result.id }],
  },
  leaderboard: {
    headings: ["Rank", "Name", "Account", "Rounds", "Wins", "Score", "Best"],
    cursor: "offset",
    cellsOf: ({ rank, name, player, rounds, wins, score, best }) =>
      [count(rank), name, player ?? "–", ...[rounds, wins, score, best].map(count)],
  },
  replays: {
    headings: ["Written", "Round", "Size", ""],
    cursor: "before",
    cellsOf: (replay) => [when(replay.written_at), replay.id, bytes(replay.bytes), { replay: replay.id }],
  },
};

/** `cursors` has the start of each page after the first, up to the one shown. */
/** @typedef {{ list: string, cursors: string[] }} Page */

/** @type {Page} */
let shown = { list: "results", cursors: [] };
let nextCursor = "";
let readAt = -Infinity;

/** @param {Cell} cell */
function render(cell) {
  if (typeof cell === "string") return make("td", "name", cell);
  const href = `./?${new URLSearchParams(cell)}`;
  return make("td", "", Object.assign(make("a", "button", "Replay"), { href, target: "_blank", rel: "noopener" }));
}

/**
 * @param {Cell[][]} rows
 * @param {string} note
 */
function show(rows, note) {
  setRows(byId("record-headings"), rows.length ? VIEWS[shown.list].headings : [], (text) => make("th", "", text));
  setRows(byId("records"), rows, (cells) => make("tr", "", ...cells.map(render)));
  setText(byId("records-note"), note);
  byId("records-next").hidden = !rows.length || !nextCursor;
  byId("records-back").hidden = !shown.cursors.length;
  for (const list of Object.keys(VIEWS)) byId(`show-${list}`).ariaPressed = String(list === shown.list);
}

/** @param {Page} wanted */
async function read(wanted) {
  shown = wanted;
  readAt = performance.now();
  const { cursor, cellsOf } = VIEWS[wanted.list];
  const start = wanted.cursors.at(-1);
  const query = new URLSearchParams({ limit: String(PAGE), ...(start && { [cursor]: start }) });
  try {
    const page = await callApi(`${wanted.list}?${query}`);
    if (wanted !== shown) return;
    const records = page[wanted.list];
    nextCursor = String(page.next ?? (cursor === "offset" && records.length === PAGE ? records.at(-1).rank : ""));
    show(records.map(cellsOf), records.length ? "" : "There are none yet.");
  } catch (error) {
    if (wanted === shown) show([], explain(error));
  }
}

/** @param {boolean} keepsData */
export async function refreshRecords(keepsData) {
  if (!keepsData) show([], "Nothing is kept. Start the server with --data.");
  else if (performance.now() - readAt >= REFRESH_MS) await read(shown);
}

export function clearRecords() {
  shown = { list: "results", cursors: [] };
  readAt = -Infinity;
  show([], "");
}

for (const list of Object.keys(VIEWS)) byId(`show-${list}`).onclick = () => read({ list, cursors: [] });
byId("records-next").onclick = () => read({ ...shown, cursors: [...shown.cursors, nextCursor] });
byId("records-back").onclick = () => read({ ...shown, cursors: shown.cursors.slice(0, -1) });
