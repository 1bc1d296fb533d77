// Keeps a core running: at the game's updates or, when those stop, as in a hidden tab, by itself.
import { Core } from "./core.js";
import { writeData } from "./data.js";
import { SocketTransport } from "./socket.js";
import { loadModule } from "./wasm.js";
/** @import { ConnectOptions, GameEvent, Impairment, MatchState, Status } from "../index.js" */

/** @type {Status[]} */
const STATUSES = ["connecting", "connected", "resuming", "closed"];
/** @type {MatchState[]} */
export const STATES = ["lobby", "countdown", "playing", "paused", "game_over"];
/** @type {GameEvent["type"][]} */
const EVENT_TYPES = ["state", "pickup", "hit", "death", "join", "leave", "custom"];

const UNATTENDED_AFTER_MS = 100;
const WATCH_EVERY_MS = 50;
const MAX_HELD_EVENTS = 4096;

function defaultUrl() {
  const page = globalThis.location;
  return page?.host ? `${page.protocol === "https:" ? "wss" : "ws"}://${page.host}/play` : "ws://127.0.0.1:7780/play";
}

/**
 * The addresses in one of the header's lists.
 * @param {Core} core
 * @param {number} client
 * @param {string} getter
 */
export function listAddresses(core, client, getter) {
  const addresses = [];
  for (let at; (at = core.c[getter](client, addresses.length)); ) addresses.push(at);
  return addresses;
}

/**
 * @param {Core} core
 * @param {number} client
 * @returns {GameEvent[]}
 */
export function readEvents(core, client) {
  return listAddresses(core, client, "tbx_client_event").flatMap((at) => {
    const event = core.read("tbx_event_info", at);
    event.type = EVENT_TYPES[event.type];
    if (event.type === "state") Object.assign(event, { from: STATES[event.other], to: STATES[event.value] });
    return event.type ? [event] : [];
  });
}

export class Session {
  /** Counts the core's updates: what was read from it is good until this changes. */
  steps = 0;
  /** @type {GameEvent[]} */
  #events = [];
  #attendedAt = -Infinity;
  #timer;
  /** @type {Set<() => void>} */
  #waiters = new Set();

  /** @param {ConnectOptions & { list?: boolean }} options */
  static async open(options) {
    const WebSocket = options.WebSocket ?? globalThis.WebSocket;
    if (!WebSocket) throw new TypeError('there is no global WebSocket: pass one, such as the "ws" package\'s');
    const url = String(options.url ?? defaultUrl());
    const transport = new SocketTransport(url, WebSocket);
    const core = await Core.start(await loadModule(options.wasm), transport);
    options.signal?.throwIfAborted();

    const data = writeData(core, options.options);
    const texts = core.lend(url, options.name ?? "", options.match ?? "", options.token ?? "").map(({ at }) => at);
    const switches = [options.create, options.spectate, options.list].map(Boolean);
    const session = new Session(core, core.c.tbx_web_connect(...texts, ...switches, data, options.timeout ?? 0));
    session.impair(options);
    // A hidden tab's timers are slowed to one a second, or a minute, but its messages are not.
    transport.onArrival = () => session.#stepIfUnattended();
    return session;
  }

  /**
   * @param {Core} core
   * @param {number} client The tbx_client.
   */
  constructor(core, client) {
    this.core = core;
    this.client = client;
    this.#timer = setInterval(() => this.#stepIfUnattended(), WATCH_EVERY_MS);
  }

  get status() {
    return STATUSES[this.core.c.tbx_client_status(this.client)];
  }

  get reason() {
    return this.core.textAt(this.core.c.tbx_client_reason(this.client));
  }

  get reasonCode() {
    return this.core.textAt(this.core.c.tbx_client_reason_code(this.client));
  }

  /** @param {Impairment} impairment */
  impair({ latencyMs = 0, jitterMs = 0, lossPercent = 0 }) {
    this.core.c.tbx_client_impair(this.client, latencyMs, jitterMs, lossPercent);
  }

  /** @param {string} getter */
  list(getter) {
    return listAddresses(this.core, this.client, getter);
  }

  #step() {
    this.core.c.tbx_client_update(this.client);
    this.steps++;
    for (const event of readEvents(this.core, this.client)) this.#events.push(event);
    if (this.status === "closed") clearInterval(this.#timer);
    for (const check of this.#waiters) check();
  }

  #stepIfUnattended() {
    if (performance.now() - this.#attendedAt < UNATTENDED_AFTER_MS) return;
    this.#step();
    this.#events.splice(0, this.#events.length - MAX_HELD_EVENTS);
  }

  /** The game's own update. Returns the events since its last. */
  update() {
    this.#attendedAt = performance.now();
    this.#step();
    return this.#events.splice(0);
  }

  /**
   * @param {(status: Status) => boolean} wanted
   * @returns {Promise<void>}
   */
  until(wanted) {
    return new Promise((resolve) => {
      const check = () => {
        if (!wanted(this.status)) return;
        this.#waiters.delete(check);
        resolve();
      };
      this.#waiters.add(check);
      check();
    });
  }

  leave() {
    this.core.c.tbx_client_leave(this.client);
    this.#attendedAt = -Infinity; // a game that leaves may well stop updating
    return this.until((status) => status === "closed");
  }
}
