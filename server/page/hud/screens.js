// The card shown over the game outside of play: connecting, lobby, countdown, pause and game over.
/** @import { Client, MatchState } from "../sdk/index.js" */
/** @import { Member, Roster } from "../roster.js" */
import { byId, make, setRows, setText, tinted } from "../dom.js";
import { colorOf } from "../draw/palette.js";
import { pluralize, nameOf } from "../format.js";

const MAX_NAMED_WINNERS = 3;

/**
 * @typedef {object} Screen
 * @property {string} id for the style sheet
 * @property {string} title
 * @property {string} [kicker] a small heading above the title
 * @property {Row[]} [rows]
 * @property {string} [note]
 * @property {{ label: string, act: () => void }} [action]
 */
/** @typedef {{ rank?: number, name: string, color: string, value: string, classes: string }} Row */
/** @typedef {(client: Client, roster: Roster, isLastRound: boolean) => Screen | undefined} ScreenBuilder */

/**
 * @param {Client} client
 * @param {Member} player
 * @param {string} value
 * @returns {Row}
 */
function rowOf({ teams }, player, value) {
  const classes = `${player.isYou ? "you" : ""} ${player.won ? "winner" : ""}`;
  return { name: nameOf(player), color: colorOf(player, teams), value, classes };
}

/** @type {ScreenBuilder} */
function lobby(client, roster) {
  const { match, you } = client;
  /** @param {Member} player */
  const readiness = (player) => (!match.waitsForReady ? "" : player.ready || player.isBot ? "Ready" : "Not ready");
  const allReady = roster.oldestFirst().every((player) => readiness(player) !== "Not ready");
  const label = you?.ready ? "Not ready after all" : "I am ready";
  return {
    id: "lobby",
    kicker: match.timeLeft >= 0 ? `Starts in ${Math.ceil(match.timeLeft)}` : "Lobby",
    title: allReady ? "Waiting for players" : "Ready to play?",
    rows: roster.oldestFirst().map((player) => rowOf(client, player, readiness(player))),
    note: `${pluralize(match.players, "player")} · Match code ${match.code}`,
    action: you && match.waitsForReady ? { label, act: () => client.ready(!you.ready) } : undefined,
  };
}

/** @type {ScreenBuilder} */
function countdown({ match }) {
  return { id: "countdown", kicker: "Get ready", title: String(Math.max(Math.ceil(match.timeLeft), 1)) };
}

/** @type {ScreenBuilder} */
function paused(client, roster) {
  const { leader, you, timeLeft } = client.match;
  const screen = { id: "paused", kicker: timeLeft >= 0 ? `Resumes in ${Math.ceil(timeLeft)}` : "", title: "Paused" };
  if (you && you === leader) return { ...screen, action: { label: "Resume", act: () => client.pause(false) } };
  if (!leader) return { ...screen, note: "The server has paused the match, and no player can resume it." };
  const leading = roster.find(leader);
  const name = leading ? nameOf(leading) : "The match's leader";
  if (!leading?.away) return { ...screen, note: `${name} can resume.` };
  return { ...screen, note: `${name} has lost the connection. If they do not return, the next player can resume.` };
}

/**
 * @param {Client} client
 * @param {Roster} roster
 */
export function winnerText({ match, teams }, roster) {
  if (match.resultPending) return "Saving the result…";
  if (match.allWon) return "Everyone wins!";
  if (match.winnerTeam) return `Team ${teams[match.winnerTeam - 1].name} wins!`;
  const winners = roster.oldestFirst().filter((player) => player.won);
  if (winners.length > MAX_NAMED_WINNERS) return `${winners.length} players win!`;
  if (winners.length > 1) return `${new Intl.ListFormat("en-GB").format(winners.map(nameOf))} win!`;
  const winner = roster.find(match.winner) ?? winners.at(0);
  if (!winner && !match.winner) return "No winner";
  if (winner?.isYou) return "You win!";
  return `${winner ? nameOf(winner) : "Another player"} wins!`;
}

/** @type {ScreenBuilder} */
function gameOver(client, roster, isLastRound) {
  const { round, timeLeft } = client.match;
  const players = roster.bestFirst();
  return {
    id: "game_over",
    kicker: `Round ${round} is over`,
    title: winnerText(client, roster),
    rows: players.map((player) => ({
      ...rowOf(client, player, String(player.score)),
      rank: players.findIndex(({ score }) => score === player.score) + 1,
    })),
    note: timeLeft >= 0 && !isLastRound ? `Next round in ${Math.max(Math.ceil(timeLeft), 1)}` : "",
  };
}

/** @type {Record<MatchState, ScreenBuilder>} */
const SCREENS = { lobby, countdown, playing: () => undefined, paused, game_over: gameOver };

/** @type {Screen} */
const RESUMING = { id: "waiting", title: "Reconnecting…", note: "The connection dropped. Your place is being kept." };

/** @param {Row} row */
function renderRow({ rank, name, color, value, classes }) {
  const item = make("li", classes, make("i", "dot"), make("span", "name", name), make("b", "", value));
  if (rank) item.prepend(make("span", "rank", String(rank)));
  return tinted(item, color);
}

/** @param {Screen | undefined} screen */
function render(screen) {
  byId("screen").hidden = !screen;
  if (!screen) return;
  byId("screen").dataset.screen = screen.id;
  setText(byId("screen-kicker"), screen.kicker ?? "");
  setText(byId("screen-title"), screen.title);
  setRows(byId("screen-list"), screen.rows ?? [], renderRow);
  setText(byId("screen-note"), screen.note ?? "");
  const button = byId("screen-action");
  button.hidden = !screen.action;
  button.onclick = screen.action?.act ?? null;
  setText(button, screen.action?.label ?? "");
}

/**
 * Shows a card in place of a match, until there is one.
 * @param {Screen} screen
 */
export function showWithoutMatch(screen) {
  delete byId("play").dataset.role;
  byId("notice").hidden = true;
  render(screen);
}

/**
 * @param {Client} client
 * @param {Roster} roster
 * @param {boolean} isLastRound
 */
export function showScreen(client, roster, isLastRound) {
  render(client.status === "resuming" ? RESUMING : SCREENS[client.match.state](client, roster, isLastRound));
}
