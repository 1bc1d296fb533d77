// The client that a game holds. index.d.ts says what each member does.
import { writeData } from "./data.js";
/** @import { Client, Data, Entity, GameEvent, Impairment, Shape, Wall } from "../index.js" */
/** @import { Session } from "./session.js" */

/** @implements {Client} */
export class WebClient {
  /** @type {GameEvent[]} */
  events = [];
  #session;
  #core;
  #client;
  /** @type {Map<string, { version: number, value: any }>} */
  #cache = new Map();

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#core = session.core;
    this.#client = session.client;
  }

  // BEGIN GENERATED methods, by client-sdk/tools/generate_bindings.py
  /** @type {Client["suspend"]} */
  suspend() {
    this.#core.c.tbx_client_suspend(this.#client);
  }

  /** @type {Client["resumeKey"]} */
  resumeKey() {
    return this.#core.textAt(this.#core.c.tbx_client_resume_key(this.#client));
  }

  /** @type {Client["move"]} */
  move(x, y) {
    this.#core.c.tbx_client_move(this.#client, x, y);
  }

  /** @type {Client["aim"]} */
  aim(x, y) {
    this.#core.c.tbx_client_aim(this.#client, x, y);
  }

  /** @type {Client["button"]} */
  button(name, down) {
    const texts = this.#core.copyIn(name);
    return this.#core.c.tbx_client_button(this.#client, texts[0].at, Boolean(down)) !== 0;
  }

  /** @type {Client["misprediction"]} */
  misprediction() {
    return this.#core.textAt(this.#core.c.tbx_client_misprediction(this.#client));
  }

  /** @type {Client["controllerError"]} */
  controllerError() {
    return this.#core.textAt(this.#core.c.tbx_client_controller_error(this.#client));
  }

  /** @type {Client["levelVersion"]} */
  levelVersion() {
    return this.#core.c.tbx_client_level_version(this.#client) >>> 0;
  }

  /** @type {Client["pause"]} */
  pause(paused) {
    return this.#core.c.tbx_client_pause(this.#client, Boolean(paused)) !== 0;
  }

  /** @type {Client["ready"]} */
  ready(ready) {
    return this.#core.c.tbx_client_ready(this.#client, Boolean(ready)) !== 0;
  }

  /** @type {Client["follow"]} */
  follow(player) {
    return this.#core.c.tbx_client_follow(this.#client, player) !== 0;
  }
  // END GENERATED

  update() {
    this.events = this.#session.update();
    return this.status;
  }

  get status() {
    return this.#session.status;
  }

  get reason() {
    return this.#session.reason;
  }

  get reasonCode() {
    return this.#session.reasonCode;
  }

  get notice() {
    return this.#core.textAt(this.#core.c.tbx_client_notice(this.#client));
  }

  get noticeCode() {
    return this.#core.textAt(this.#core.c.tbx_client_notice_code(this.#client));
  }

  /**
   * Reads from the core on first use, so a game pays only for what it looks at.
   * @template T
   * @param {string} key
   * @param {() => T} read
   * @returns {T}
   */
  #cached(key, read, version = this.#session.steps) {
    if (this.#cache.get(key)?.version !== version) this.#cache.set(key, { version, value: read() });
    return this.#cache.get(key)?.value;
  }

  /**
   * @param {string} getter
   * @param {string} struct
   */
  #readAll(getter, struct) {
    return this.#session.list(getter).map((at) => this.#core.read(struct, at));
  }

  get match() {
    return this.#cached("match", () => {
      const match = this.#core.read("tbx_match_info", this.#core.c.tbx_client_match(this.#client));
      return { ...match, shared: match.shared ?? {}, privateValues: match.privateValues ?? {} };
    });
  }

  /** @returns {Entity[]} */
  get entities() {
    return this.#cached("entities", () => {
      const entities = this.#readAll("tbx_client_entity", "tbx_entity_info");
      for (const entity of entities) {
        entity.shared ??= {};
        entity.state ??= {};
      }
      return entities;
    });
  }

  get you() {
    return this.find(this.match.you);
  }

  /** @param {number} id */
  find(id) {
    return this.#cached("byId", () => new Map(this.entities.map((entity) => [entity.id, entity]))).get(id);
  }

  /** @returns {Wall[]} */
  get walls() {
    const read = () => this.#readAll("tbx_client_wall", "tbx_wall_info");
    return this.#cached("walls", read, this.levelVersion());
  }

  /** @returns {Shape[]} */
  get shapes() {
    const read = () => this.#readAll("tbx_client_shape", "tbx_shape_info");
    return this.#cached("shapes", read, this.levelVersion());
  }

  get players() {
    return this.#cached("players", () => this.#readAll("tbx_client_player", "tbx_player_info"));
  }

  get teams() {
    return this.#cached("teams", () => this.#readAll("tbx_client_team", "tbx_team_info"));
  }

  get buttons() {
    const read = () => this.#session.list("tbx_client_button_name").map((at) => this.#core.textAt(at));
    return this.#cached("buttons", read);
  }

  get stats() {
    return this.#core.read("tbx_stats", this.#core.c.tbx_client_stats(this.#client));
  }

  /**
   * @param {string} name
   * @param {Data} [data]
   */
  send(name, data) {
    const packed = writeData(this.#core, data);
    return this.#core.c.tbx_web_send(this.#client, this.#core.copyIn(name)[0].at, packed) !== 0;
  }

  /** @param {Impairment} impairment */
  impair(impairment) {
    this.#session.impair(impairment);
  }

  leave() {
    return this.#session.leave();
  }
}
