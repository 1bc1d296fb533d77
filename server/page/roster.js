// The match's players. If the game limits the view and has no roster, those outside it keep their last known state.
/** @import { Client, Entity, Player } from "./sdk/index.js" */
import { labelPlayers } from "./player-labels.js";

/** @typedef {Player & { isPlayer: true, color: number, lastSeen: Entity | undefined }} Member */

export class Roster {
  /** @type {Map<number, Member>} */
  #members = new Map();
  #round = 0;
  #isOver = false;

  constructor() {
    labelPlayers([]);
  }

  /** @param {Client} client */
  update(client) {
    const { match, players } = client;
    const known = this.#members;
    // A round's result stands, whoever leaves while it is shown.
    const isSettled = this.#isOver && match.state === "game_over" && match.round === this.#round;
    const isComplete = !match.viewW || players.length >= match.players;
    if (!isSettled && (isComplete || match.round !== this.#round)) this.#members = new Map();
    this.#round = match.round;
    this.#isOver = match.state === "game_over";
    for (const event of client.events) if (event.type === "leave" && !isSettled) this.#members.delete(event.entity);
    for (const player of players) {
      const lastSeen = client.find(player.id) ?? known.get(player.id)?.lastSeen;
      const won = player.won || (isSettled && Boolean(known.get(player.id)?.won));
      this.#members.set(player.id, { ...player, won, isPlayer: true, color: lastSeen?.color ?? -1, lastSeen });
    }
    labelPlayers(this.oldestFirst());
  }

  /** @param {number} id */
  find(id) {
    return this.#members.get(id);
  }

  oldestFirst() {
    return [...this.#members.values()].sort((a, b) => a.id - b.id);
  }

  bestFirst() {
    return this.oldestFirst().sort((a, b) => b.score - a.score);
  }
}
