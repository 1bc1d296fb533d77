// The score strip: team scores, the match's shared values, and the leading players' scores.
/** @import { Client, Data } from "../sdk/index.js" */
/** @import { Roster } from "../roster.js" */
import { byId, make, setRows, tinted } from "../dom.js";
import { colorOf, teamColor } from "../draw/palette.js";
import { nameOf, displayName, valueText } from "../format.js";

const LEADERS_SHOWN = 6;

/** @param {{ [key: string]: Data }} shared */
function sharedRows(shared) {
  return Object.entries(shared).map(([key, value]) => ({ name: displayName(key), value: valueText(value), color: "" }));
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
  const rows = roster
    .bestFirst()
    .filter((player, index) => index < LEADERS_SHOWN || player.isYou)
    .map((player) => ({
      id: player.id,
      name: nameOf(player),
      score: player.score,
      color: colorOf(player, teams),
      classes: `chip${player.isYou ? " you" : ""}${player.away ? " away" : ""}`,
      tag: match.you ? "span" : "button", // a spectator picks whom to follow
    }));
  setRows(byId("scores"), rows, ({ id, name, score, color, classes, tag }) => {
    const chip = make(tag, classes, make("i", "dot"), make("span", "name", name), make("b", "", String(score)));
    chip.dataset.player = String(id);
    return make("li", "", tinted(chip, color));
  });
}

/**
 * @param {Client} client
 * @param {Roster} roster
 */
export function showStandings(client, roster) {
  showTotals(client);
  showPlayers(client, roster);
}
