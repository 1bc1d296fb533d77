// The Tickbox client. Connect; then each frame set the input, update, and draw what it gives you.
//
// Units are pixels and seconds. x, y is the top-left corner, and y points down. Everything read from a client is
// a plain object that is yours to keep: a later update makes new ones.

/** Joins a match, and resolves once there is a world to draw. Rejects with a {@link TickboxError}. */
export function connect(options?: ConnectOptions): Promise<Client>;

/** The server's public matches. Rejects with a {@link TickboxError}. */
export function listMatches(options?: ServerOptions): Promise<Listing[]>;

export class TickboxError extends Error {
  constructor(code: string, message: string);
  /** "full", "no_such_match", "wrong_version", "unreachable", "timed_out", "bad_request"... */
  readonly code: string;
}

/** A game's own data: whatever msgpack and Lua can both hold. A Lua string that is not UTF-8 is bytes. */
export type Data = null | boolean | number | string | Uint8Array | Data[] | { [key: string]: Data };

export interface ServerOptions {
  /** Such as "ws://127.0.0.1:7780/play". The default is /play on the page's host; in Node, it is that example. */
  url?: string | URL;
  /** Seconds to wait for a server that does not answer; 5. */
  timeout?: number;
  /** Gives up the attempt, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** A WebSocket class, such as the `ws` package's. Needed where there is no global one, as in Node 20. */
  WebSocket?: new (url: string) => unknown;
  /** Where tickbox.wasm is, or its contents, for a bundler that does not copy the file. */
  wasm?: string | URL | BufferSource | WebAssembly.Module;
  /** The same for tickbox-lua.wasm, which only a game with a controller loads. By default, it is beside `wasm`. */
  luaWasm?: string | URL | BufferSource | WebAssembly.Module;
}

/** Simulated network faults, for testing a game. */
export interface Impairment {
  /** Added to the round trip. */
  latencyMs?: number;
  /** How much the round trip varies, up or down. */
  jitterMs?: number;
  /** In each direction, in short bursts. */
  lossPercent?: number;
}

export interface ConnectOptions extends ServerOptions, Impairment {
  /** Up to 32 bytes of UTF-8. */
  name?: string;
  /** A match's code; by default, any with a free seat. */
  match?: string;
  /** Opens a private match, which others join by its code. */
  create?: boolean;
  spectate?: boolean;
  /** For the game's `join` rule; up to 256 bytes once packed. */
  options?: Data;
  /** From your backend, for a server that has a secret. Send it over wss://. */
  token?: string;
  /** An earlier client's `resumeKey()`: take its seat again, in place of joining. */
  resume?: string;
}

export interface Client {
  // A request to the server returns false if the client is not connected, or if it is past a limit.

  // BEGIN GENERATED method declarations, by client-sdk/tools/generate_bindings.py
  /** Closes without leaving, with the reason "suspended". The seat waits for as long as after a dropped connection. */
  suspend(): void;
  /**
   * A text with which a new client can take this one's seat, as after a reload. Empty until it has a seat. Keep it
   * secret.
   */
  resumeKey(): string;
  /** Input holds until it is changed. Vectors are capped at length 1. */
  move(x: number, y: number): void;
  /** Input holds until it is changed. Vectors are capped at length 1. */
  aim(x: number, y: number): void;
  /**
   * A press counts even if it is released before the next update. The buttons are "jump", "dash" and the game's own;
   * for any other this gives false.
   */
  button(name: string, down: boolean): boolean;
  /** The value that was last mispredicted, such as "state.fuel: predicted 3, server 5"; or "". */
  misprediction(): string;
  /** Why this client does not run the game's controllers, and so does not predict your player; or "". */
  controllerError(): string;
  /** A number that changes whenever the walls may have, and is 0 until the client has connected. */
  levelVersion(): number;
  /** Heeded from the leader alone. */
  pause(paused: boolean): boolean;
  ready(ready: boolean): boolean;
  /** The centre of a spectator's view. */
  follow(player: number): boolean;
  // END GENERATED

  /** Receives, predicts and sends. Call it at any frame rate. If calls stop, the client keeps itself connected. */
  update(): Status;

  /** While it is "resuming", the client is reconnecting to its player, and the world stands still. */
  readonly status: Status;
  /** Why it closed, for a person; "" until then. */
  readonly reason: string;
  /** The same for a program: "left", "shutdown", "timed_out"... */
  readonly reasonCode: string;
  /** What the server last announced, for a person; "" until then. */
  readonly notice: string;
  /** The same for a program: "draining" says that the server will stop after this round. */
  readonly noticeCode: string;

  readonly match: Match;
  /** Oldest first. */
  readonly entities: readonly Entity[];
  /** Your own player; undefined for a spectator. */
  readonly you: Entity | undefined;
  find(id: number): Entity | undefined;
  /** The walls as boxes, with slopes as steps. The same array until the server sends a level again. */
  readonly walls: readonly Wall[];
  /** The walls in their true shapes. The same array until the server sends a level again. */
  readonly shapes: readonly Shape[];
  /** Oldest first: all of them if the game has `players.roster`, and otherwise those in sight and the winners. */
  readonly players: readonly Player[];
  /** Team 1 is at 0. */
  readonly teams: readonly Team[];
  /** "jump", "dash" and the game's own. */
  readonly buttons: readonly string[];
  /** The events of the last update, once each and in order. After a long gap, the newest 4,096. */
  readonly events: readonly GameEvent[];
  /** Counts are since connecting. `packetsRejected` is always 0, since TLS drops forged data first. */
  readonly stats: Stats;

  /** To the game's `message` rule: a name of up to 32 bytes, and up to 256 bytes of packed data. */
  send(name: string, data?: Data): boolean;

  /** Replaces the simulated latency, jitter and loss, at any time. */
  impair(impairment: Impairment): void;

  /** Gives up the seat, and resolves once the client is closed. A closed client keeps its last world. */
  leave(): Promise<void>;
}

// BEGIN GENERATED types, by client-sdk/tools/generate_bindings.py
export type Status = "connecting" | "connected" | "resuming" | "closed";
export type MatchState = "lobby" | "countdown" | "playing" | "paused" | "game_over";
export type GameEventType = "state" | "pickup" | "hit" | "death" | "join" | "leave" | "custom" | "jump" | "land";
export type ShapeType = "box" | "circle" | "polygon" | "polyline";
export type Scoring = "player" | "team" | "shared";

export interface Match {
  code: string;
  game: string;
  level: string;
  /** The world. */
  x: number;
  /** The world. */
  y: number;
  /** The world. */
  w: number;
  /** The world. */
  h: number;
  /** How much of it the server tells of, about the player; 0 for all. */
  viewW: number;
  /** How much of it the server tells of, about the player; 0 for all. */
  viewH: number;
  tickRate: number;
  snapshotRate: number;
  /** Of the newest snapshot. */
  tick: number;
  state: MatchState;
  round: number;
  players: number;
  /** Played in this round. */
  time: number;
  /** In this state; negative where no timer ends it. */
  timeLeft: number;
  /** Your entity's id; 0 for a spectator. */
  you: number;
  /** The player who may pause. */
  leader: number;
  waitsForReady: boolean;
  /** Shared by all. */
  score: number;
  /** In game over: the id of the player who won alone, or 0. */
  winner: number;
  /** In game over: the team that won, from 1, or 0. */
  winnerTeam: number;
  /** In game over: whether everyone won. */
  allWon: boolean;
  /** What the rules put in `match.shared`. */
  shared: { [key: string]: Data };
  /** In game over: the server has yet to store the result, and names no winner until then. */
  resultPending: boolean;
  /** What the rules put in your player's `private`. */
  privateValues: { [key: string]: Data };
  /** The digest of the art that the server has for this match, or "". */
  art: string;
  /** 0 for none. */
  scoreToWin: number;
  /** Of a round; 0 for none. */
  timeLimit: number;
  /** Whose score counts. */
  scoring: Scoring;
  /** Send "chat" with a text, and get custom events of that name. */
  hasChat: boolean;
}

export interface Entity {
  /** Never reused in a match. */
  id: number;
  /** Its object's in the level, or 0. */
  tiledId: number;
  owner: number;
  /** From 1; 0 for none. */
  team: number;
  kind: string;
  name: string;
  /** Where to draw it in this frame: predicted, or interpolated. */
  x: number;
  /** Where to draw it in this frame: predicted, or interpolated. */
  y: number;
  /** Where to draw it in this frame: predicted, or interpolated. */
  w: number;
  /** Where to draw it in this frame: predicted, or interpolated. */
  h: number;
  vx: number;
  vy: number;
  /** A unit vector, where its kind has `facing`. */
  facingX: number;
  /** A unit vector, where its kind has `facing`. */
  facingY: number;
  /** As of the newest snapshot. */
  serverX: number;
  /** As of the newest snapshot. */
  serverY: number;
  score: number;
  health: number;
  maxHealth: number;
  /** 0xRRGGBB, or -1 for none. */
  color: number;
  /** Its kind's: drawing the lowest first, and players last, layers most games well. */
  priority: number;
  round: boolean;
  visible: boolean;
  solid: boolean;
  oneWay: boolean;
  isPickup: boolean;
  isHarmful: boolean;
  isPlayer: boolean;
  isBot: boolean;
  isYou: boolean;
  alive: boolean;
  grounded: boolean;
  invulnerable: boolean;
  ready: boolean;
  away: boolean;
  /** Whether those buttons do anything, rules aside. */
  canJump: boolean;
  /** Whether those buttons do anything, rules aside. */
  canDash: boolean;
  /** What the rules put in its `shared`. */
  shared: { [key: string]: Data };
  /** In radians, clockwise from +x; it turns smoothly, the short way round. */
  angle: number;
  /** A map of its kind's `state`; of another player's, only the booleans. */
  state: { [key: string]: Data };
  /** The time until you can dash again; 0 for others. */
  dashCooldown: number;
  /** Of what your controller spawned: the id that it had before the server's came; or 0. */
  predictedId: number;
  dashing: boolean;
  /** It faces where its player aims. */
  aims: boolean;
}

export interface Wall {
  /** A line has no width, or no height. */
  x: number;
  /** A line has no width, or no height. */
  y: number;
  /** A line has no width, or no height. */
  w: number;
  /** A line has no width, or no height. */
  h: number;
  oneWay: boolean;
  visible: boolean;
}

export interface Shape {
  type: ShapeType;
  /** The box around it. */
  x: number;
  /** The box around it. */
  y: number;
  /** The box around it. */
  w: number;
  /** The box around it. */
  h: number;
  oneWay: boolean;
  visible: boolean;
  /** A polyline's, or a polygon's, which may be concave and wind either way. */
  points: number[];
  /** The triangles that fill a polygon, as three points each. */
  triangles: number[];
}

export interface Team {
  name: string;
  score: number;
}

export interface Player {
  id: number;
  /** From 1; 0 for none. */
  team: number;
  name: string;
  score: number;
  isBot: boolean;
  isYou: boolean;
  ready: boolean;
  away: boolean;
  /** In game over. */
  won: boolean;
}

export interface GameEvent {
  type: GameEventType;
  tick: number;
  /** Ids, or 0. */
  entity: number;
  /** Ids, or 0. */
  other: number;
  value: number;
  /** The centre of `entity`. */
  x: number;
  /** The centre of `entity`. */
  y: number;
  name: string;
  data: Data;
}

export interface Listing {
  code: string;
  state: MatchState;
  players: number;
  maxPlayers: number;
  bots: number;
  spectators: number;
  level: string;
  /** What the rules put in `match.shared.title`, or "". */
  title: string;
}

export interface Stats {
  /** As the game feels it: with the waits for a tick and a frame. */
  roundTripMs: number;
  /** From the newest confirmed input to the snapshot that confirmed it. */
  inputLatencyMs: number;
  /** How far behind the newest snapshot others are drawn. */
  delayMs: number;
  snapshots: number;
  snapshotsMissed: number;
  /** Snapshots that moved your predicted player. */
  corrections: number;
  inputsConfirmed: number;
  inputsLate: number;
  bytesReceived: number;
  bytesSent: number;
  resumes: number;
  /** As forged, altered or replayed. */
  packetsRejected: number;
  /** Snapshots in which your player was not as predicted, whether or not that moved it. */
  mispredictions: number;
}
// END GENERATED

/**
 * By `type`:
 * - "state": the match went `from` one state `to` another.
 * - "pickup": `entity` took `other`, for `value` points.
 * - "hit": `entity` lost `value` health to `other`.
 * - "death": `entity` was killed by `other`.
 * - "join", "leave": the player `entity`, called `name`.
 * - "custom": from the game's rules, with `name` and `data`.
 */
export interface GameEvent {
  from?: MatchState;
  to?: MatchState;
}
