// The match's players. If the game limits the view, players outside it keep their last known state.
/** @import { Client, Entity } from "./sdk/index.js" */

export class Roster {
  /** @type {Map<number, Entity>} */
  #players = new Map();
  /** Players who left are still drawn for a moment, but must not be listed. @type {Set<number>} */
  #left = new Set();
  #round = 0;

  /** @param {Client} client */
  update(client) {
    const { viewW, round } = client.match;
    if (!viewW || round !== this.#round) this.#players.clear();
    this.#round = round;
    for (const event of client.events) {
      if (event.type !== "leave" || !viewW) continue;
      this.#left.add(event.entity);
      this.#players.delete(event.entity);
    }
    for (const entity of client.entities) {
      if (entity.isPlayer && !this.#left.has(entity.id)) this.#players.set(entity.id, entity);
    }
  }

  /** @param {number} id */
  find(id) {
    return this.#players.get(id);
  }

  oldestFirst() {
    return [...this.#players.values()].sort((a, b) => a.id - b.id);
  }

  bestFirst() {
    return this.oldestFirst().sort((a, b) => b.score - a.score);
  }
}
