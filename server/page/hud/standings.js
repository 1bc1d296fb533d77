// The score strip: team scores, the match's shared values, and the leading players' scores.
/** @import { Client, Data } from "../sdk/index.js" */
/** @import { Roster } from "../roster.js" */
import { byId, make, setKeyedRows, setRows, setText, tinted } from "../dom.js";
import { colorOf, teamColor } from "../draw/palette.js";
import { goalOf, nameOf, displayName, valueText } from "../format.js";

const LEADERS_SHOWN = 6;
const SHOWN_ELSEWHERE = ["title", "goal", "text"];

/** @param {{ [key: string]: Data }} shared */
function sharedRows(shared) {
  return Object.entries(shared)
    .filter(([key, value]) => !SHOWN_ELSEWHERE.includes(key) || typeof value !== "string")
    .map(([key, value]) => ({ name: displayName(key), value: valueText(value), color: "" }));
}

/** @param {Client} client */
function showTotals({ match, teams, you }) {
  const rows = [
    ...teams.map(({ name, score }, index) => ({ name, value: String(score), color: teamColor(teams, index + 1) })),
    ...sharedRows(match.score && !teams.length ? { Together: match.score } : {}),
    ...sharedRows(match.shared),
    ...sharedRows(you?.shared ?? {}),
    ...sharedRows(match.privateValues),
  ];
  setRows(byId("totals"), rows, ({ name, value, color }) =>
    tinted(make("li", color ? "chip team" : "chip", make("span", "name", name), make("b", "", value)), color),
  );
}

/**
 * @param {Client} client
 * @param {Roster} roster
 */
function showPlayers({ match, teams }, roster) {
  const tag = match.you ? "span" : "button"; // a spectator picks whom to follow
  const rows = roster.bestFirst().filter((player, index) => index < LEADERS_SHOWN || player.isYou);
  setKeyedRows(byId("scores"), rows, {
    key: ({ id }) => `${tag} ${id}`,
    create: () => make("li", "", make(tag, "chip", make("i", "dot"), make("span", "name"), make("b", ""))),
    fill(item, player) {
      const [chip, , name, score] = /** @type {NodeListOf<HTMLElement>} */ (item.querySelectorAll("*"));
      tinted(chip, colorOf(player, teams)).dataset.player = String(player.id);
      chip.classList.toggle("you", player.isYou);
      chip.classList.toggle("away", player.away);
      setText(name, nameOf(player));
      setText(score, String(player.score));
    },
  });
}

/**
 * @param {Client} client
 * @param {Roster} roster
 */
export function showStandings(client, roster) {
  setText(byId("goal"), goalOf(client.match));
  showTotals(client);
  showPlayers(client, roster);
}
