// Notices that a game is seen from the side. Every game lists "jump", and nothing else says whether it is of use.
/** @import { Client } from "../sdk/index.js" */

const SNAPSHOTS_TO_BE_SURE = 5;

export class GravitySensor {
  hasFeltGravity = false;
  #restingFor = 0;
  #tick = 0;

  /**
   * Seen from above, a player is grounded only while it pushes down on a wall. With gravity, it rests there.
   * @param {Client} client
   * @param {boolean} isPushingDown
   */
  update({ match, you }, isPushingDown) {
    const isResting = match.state === "playing" && you?.alive && you.grounded && !isPushingDown;
    this.#restingFor = isResting ? this.#restingFor + Number(match.tick !== this.#tick) : 0;
    this.#tick = match.tick;
    this.hasFeltGravity ||= this.#restingFor >= SNAPSHOTS_TO_BE_SURE;
  }
}
