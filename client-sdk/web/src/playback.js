// A client that shows recorded messages. The server's page plays replays with it; it is no part of the package's
// interface.
import { WebClient } from "./client.js";
import { Core } from "./core.js";
import { listAddresses, readEvents } from "./session.js";
import { loadModule } from "./wasm.js";
/** @import { GameEvent } from "../index.js" */

// The values of tbx_playback_result.
const WANTS_MORE = 1;
const MALFORMED = 2;

const NO_TRANSPORT = { now: () => 0, open() {}, close() {}, send() {}, receive: () => undefined };

/** @param {unknown} isValid */
function check(isValid) {
  if (!isValid) throw new Error("damaged: it holds a malformed message");
}

/** Wraps core/playback.h. It also stands in for the Session that a WebClient reads from. */
export class Playback {
  steps = 0;
  status = "connected";
  /** What the page draws. */
  spectator;
  /** @type {GameEvent[]} */
  #events = [];

  /** @param {string} code The match's. */
  static async open(code) {
    return new Playback(await Core.start(await loadModule(undefined), NO_TRANSPORT), code);
  }

  /**
   * @param {Core} core
   * @param {string} code
   */
  constructor(core, code) {
    this.core = core;
    this.client = core.c.tbx_web_playback(core.copyIn(code)[0].at);
    this.spectator = new WebClient(/** @type {any} */ (this));
    this.spectator.follow = () => true; // everyone is in sight
  }

  /** @param {Uint8Array} messages */
  setup(messages) {
    const [{ at, size }] = this.core.copyIn(messages);
    check(this.core.c.tbx_web_playback_setup(at, size));
  }

  /** @param {number} tick */
  rewind(tick) {
    check(this.core.c.tbx_web_playback_rewind(tick));
  }

  /** @param {Uint8Array} snapshots */
  load(snapshots) {
    const [{ at, size }] = this.core.copyIn(snapshots);
    this.core.c.tbx_web_playback_load(at, size);
  }

  /**
   * Returns false if more snapshots must be loaded first.
   * @param {number} time In ticks.
   * @param {boolean} withEvents
   */
  show(time, withEvents) {
    const result = this.core.c.tbx_web_playback_show(time);
    check(result !== MALFORMED);
    this.steps++;
    if (withEvents) this.#events = this.#events.concat(readEvents(this.core, this.client));
    return result !== WANTS_MORE;
  }

  update() {
    return this.#events.splice(0);
  }

  /** @param {string} getter */
  list(getter) {
    return listAddresses(this.core, this.client, getter);
  }
}
