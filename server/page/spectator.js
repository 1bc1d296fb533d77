// Chooses the player that a spectator follows.
/** @import { Client } from "./sdk/index.js" */
/** @import { Roster } from "./roster.js" */
import { byId, setText } from "./dom.js";
import { isGameKey } from "./input/keyboard.js";
import { nameOf } from "./format.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, KeyA: -1, ArrowRight: 1, KeyD: 1 };

export class Spectator {
  #client;
  #roster;
  #followed = 0;

  /**
   * @param {Client} client
   * @param {Roster} roster
   * @param {AbortSignal} signal
   */
  constructor(client, roster, signal) {
    this.#client = client;
    this.#roster = roster;
    byId("spectating").hidden = client.match.you !== 0;
    if (client.match.you) return;

    /** @param {KeyboardEvent} event */
    const onKey = (event) => event.code in STEPS && isGameKey(event) && this.#step(STEPS[event.code]);
    /** @param {MouseEvent} event */
    const onScore = ({ target }) => {
      const chip = target instanceof Element && target.closest("[data-player]");
      if (chip) this.#follow(Number(chip.getAttribute("data-player")));
    };
    addEventListener("keydown", onKey, { signal });
    byId("scores").addEventListener("click", onScore, { signal });
    byId("follow-previous").addEventListener("click", () => this.#step(-1), { signal });
    byId("follow-next").addEventListener("click", () => this.#step(1), { signal });
  }

  /** Returns the player for the camera to follow, if there is one. */
  update() {
    if (!this.#roster.find(this.#followed)) {
      const players = this.#roster.oldestFirst();
      const first = players.find((player) => !player.isBot) ?? players.at(0);
      if (first) this.#follow(first.id);
    }
    const followed = this.#roster.find(this.#followed);
    setText(byId("followed"), followed ? nameOf(followed) : "the match");
    return followed?.lastSeen;
  }

  /** @param {number} id */
  #follow(id) {
    if (this.#client.follow(id)) this.#followed = id;
  }

  /** @param {number} offset */
  #step(offset) {
    const players = this.#roster.oldestFirst();
    const index = players.findIndex((player) => player.id === this.#followed);
    const next = players.at((index + offset) % players.length);
    if (next) this.#follow(next.id);
  }
}
