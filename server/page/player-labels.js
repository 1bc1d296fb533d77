// Tells players apart: each has a colour of its own, and a number after a name that an earlier player has too.
// Both stay the same for as long as the player does.

export const PLAYER_COLORS = ["#ff6b6b", "#5aa9ff", "#6ee7a8", "#ffd166", "#c792ff", "#ff9f5b", "#5ad1e6", "#f9a8d4",
  "#b6e354", "#eef2ff", "#8a7dff", "#c98f62", "#ff5fd2", "#2fb8a0", "#9aa7b8", "#e6e0a0"];

/** `count` is 1 for the first player of that name. @typedef {{ color: string, name: string, count: number }} Label */

/** Of the players in the match on screen, by id. @type {Map<number, Label>} */
let labels = new Map();

/** @param {number} id */
export function labelOf(id) {
  return labels.get(id);
}

/** @param {readonly { id: number, name: string }[]} players oldest first */
export function labelPlayers(players) {
  const before = labels;
  labels = new Map();
  /** @type {Set<string>} */
  const taken = new Set();
  /**
   * @param {number} id
   * @param {Label} label
   */
  const give = (id, label) => {
    labels.set(id, label);
    taken.add(label.color).add(`${label.count} ${label.name}`);
  };
  for (const { id, name } of players) {
    const label = before.get(id);
    if (label?.name === name) give(id, label);
  }
  for (const { id, name } of players.filter((player) => !labels.has(player.id))) {
    // Starting from the id makes most colours the same on every player's screen.
    const colors = PLAYER_COLORS.map((_, step) => PLAYER_COLORS[(id + step) % PLAYER_COLORS.length]);
    let count = 1;
    while (taken.has(`${count} ${name}`)) count++;
    give(id, { color: colors.find((color) => !taken.has(color)) ?? colors[0], name, count });
  }
}
