// Updates the core when the game does. If the game stops updating, as in a hidden tab, it updates the core by itself.
import { Core } from "./core.js";
import { ENUMS } from "./enums.js";
import { SocketTransport } from "./socket.js";
import { loadModule, luaSource } from "./wasm.js";
/** @import { ConnectOptions, GameEvent, Impairment, Status } from "../index.js" */

const IDLE_AFTER_MS = 100;
const IDLE_CHECK_MS = 50;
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
    const states = ENUMS.tbx_match_phase;
    if (event.type === "state") Object.assign(event, { from: states[event.other], to: states[event.value] });
    return event.type ? [event] : [];
  });
}

export class Session {
  /** Counts the core's updates: cached reads are valid until this changes. */
  steps = 0;
  /** @type {GameEvent[]} */
  #events = [];
  #lastGameUpdate = -Infinity;
  #timer;
  /** @type {Set<() => void>} */
  #waiters = new Set();

  /** @param {ConnectOptions & { list?: boolean }} options */
  static async open(options) {
    const WebSocket = options.WebSocket ?? globalThis.WebSocket;
    if (!WebSocket) throw new TypeError('there is no global WebSocket: pass one, such as the "ws" package\'s');
    const url = String(options.url ?? defaultUrl());
    const transport = new SocketTransport(url, WebSocket);
    const core = await Core.start(await loadModule(options.wasm), transport, () => loadModule(luaSource(options)));
    options.signal?.throwIfAborted();

    // A WebSocket is encrypted by TLS, so the options for the protocol's own encryption do not apply.
    const session = new Session(core, core.connect({ ...options, address: url, serverKey: "", plaintext: false }));
    // A hidden tab's timers are slowed to one a second, or a minute, but its messages are not.
    transport.onArrival = () => session.#stepIfIdle();
    return session;
  }

  /**
   * @param {Core} core
   * @param {number} client The tbx_client.
   */
  constructor(core, client) {
    this.core = core;
    this.client = client;
    this.#timer = setInterval(() => this.#stepIfIdle(), IDLE_CHECK_MS);
  }

  /** @returns {Status} */
  get status() {
    return ENUMS.tbx_status[this.core.c.tbx_client_status(this.client)];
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

  #stepIfIdle() {
    if (performance.now() - this.#lastGameUpdate < IDLE_AFTER_MS) return;
    this.#step();
    this.#events.splice(0, this.#events.length - MAX_HELD_EVENTS);
  }

  /** The game's own update. Returns the events since its last. */
  update() {
    this.#lastGameUpdate = performance.now();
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
    this.#lastGameUpdate = -Infinity; // a game that leaves may well stop updating
    return this.until((status) => status === "closed");
  }
}
