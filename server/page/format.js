// Formats numbers, match states and the server's reasons as text for the page.
/** @import { Data, Match, MatchState } from "./sdk/index.js" */
import { labelOf } from "./player-labels.js";

/** @type {Record<MatchState, string>} */
export const STATE_NAMES = {
  lobby: "Lobby",
  countdown: "Starting",
  playing: "Playing",
  paused: "Paused",
  game_over: "Round over",
};

/** @type {Record<string, string>} */
const REASON_TEXTS = {
  unreachable: "The server cannot be reached. Is it still running?",
  timed_out: "The connection to the server was lost.",
  disconnected: "The connection to the server was lost.",
  token_required: "This server is by invitation. Open it from the game's own site, or with a link that you were given.",
  token_expired: "Your link has expired. Get a new one where you got this one.",
  token_reused: "Your link has been used, and works only once. Get a new one where you got this one.",
  encryption_required: "This server takes only encrypted connections. Open the page by its https:// address.",
};

/**
 * @param {string} code
 * @param {string} reason
 */
export function explainReason(code, reason) {
  return REASON_TEXTS[code] ?? toSentence(code === "token_invalid" ? `your link was refused: ${reason}` : reason);
}

/** @param {string} text a message from the server */
export function toSentence(text) {
  return `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, "")}.`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function pluralize(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} seconds a whole number */
export function minutesAndSeconds(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {Data | undefined} value */
export function textOrNothing(value) {
  return typeof value === "string" ? value : "";
}

/**
 * What wins the round, or "".
 * @param {Match} match
 */
export function goalOf({ shared, scoreToWin, timeLimit, scoring }) {
  if (typeof shared.goal === "string") return shared.goal;
  if (scoring === "shared") return scoreToWin ? `Reach ${scoreToWin} together` : "";
  if (scoreToWin) return `First ${scoring === "team" ? "team " : ""}to ${scoreToWin} wins`;
  return timeLimit ? "Highest score wins" : "";
}

/** @param {string} identifier such as a kind's or a button's name */
export function displayName(identifier) {
  return identifier.replaceAll("_", " ");
}

/** @param {{ id: number, name: string, isPlayer: boolean, kind?: string }} entity or a member of the roster */
export function nameOf(entity) {
  if (!entity.isPlayer) return displayName(entity.kind ?? "");
  const count = labelOf(entity.id)?.count ?? 1;
  return entity.name ? `${entity.name}${count > 1 ? ` (${count})` : ""}` : `Player ${entity.id}`;
}

/**
 * @param {Data} value
 * @returns {string}
 */
export function valueText(value) {
  if (typeof value === "number") return String(Math.round(value * 100) / 100);
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "string") return value;
  if (value === null || value instanceof Uint8Array) return "–";
  const items = Array.isArray(value)
    ? value.map(valueText)
    : Object.entries(value).map(([key, item]) => `${key} ${valueText(item)}`);
  return items.join(", ") || "–";
}
