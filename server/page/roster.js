// The match's players. If the game limits the view and has no roster, those outside it keep their last known state.
/** @import { Client, Entity, Player } from "./sdk/index.js" */

/** @typedef {Player & { isPlayer: true, color: number, lastSeen: Entity | undefined }} Member */

export class Roster {
  /** @type {Map<number, Member>} */
  #members = new Map();
  #round = 0;

  /** @param {Client} client */
  update(client) {
    const { match, players } = client;
    const known = this.#members;
    const isComplete = !match.viewW || players.length >= match.players;
    if (isComplete || match.round !== this.#round) this.#members = new Map();
    this.#round = match.round;
    for (const event of client.events) if (event.type === "leave") this.#members.delete(event.entity);
    for (const player of players) {
      const lastSeen = client.find(player.id) ?? known.get(player.id)?.lastSeen;
      this.#members.set(player.id, { ...player, isPlayer: true, color: lastSeen?.color ?? -1, lastSeen });
    }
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
