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
  /** Such as "ws://127.0.0.1:7780/play". By default /play on the page's host, and that example outside a page. */
  url?: string | URL;
  /** Seconds to wait for a server that does not answer; 5. */
  timeout?: number;
  /** Gives up the attempt, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Where there is no global one, as in Node 20: the `ws` package's, say. */
  WebSocket?: new (url: string) => unknown;
  /** Where tickbox.wasm is, or its contents, for a bundler that does not carry it along by itself. */
  wasm?: string | URL | BufferSource | WebAssembly.Module;
}

/** A bad network, to try a game on. */
export interface Impairment {
  /** Added to the round trip. */
  latencyMs?: number;
  /** By which that varies, either way. */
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
}

/** While it is "resuming", the client is getting its player back after a drop, and the world stands still. */
export type Status = "connecting" | "connected" | "resuming" | "closed";

export interface Client {
  /** Input holds until it is changed. Vectors are capped at length 1. */
  move(x: number, y: number): void;
  aim(x: number, y: number): void;
  /** A press counts even if it is released before the next update. False for a name not in `buttons`. */
  button(name: string, down: boolean): boolean;

  /** Receives, predicts and sends. Call it at any frame rate. If calls stop, the client keeps itself connected. */
  update(): Status;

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
  /** The same array until the server sends a level again. */
  readonly walls: readonly Wall[];
  /** Team 1 is at 0. */
  readonly teams: readonly Team[];
  /** "jump", "dash" and the game's own. */
  readonly buttons: readonly string[];
  /** Those that the last update brought, once each and in order. After a long gap, the newest 4,096. */
  readonly events: readonly GameEvent[];
  readonly stats: Stats;

  // These four give false if the client is not connected, or the request is past a limit.

  /** Heeded from the leader alone. */
  pause(paused: boolean): boolean;
  ready(ready: boolean): boolean;
  /** Centres a spectator's view on a player. */
  follow(player: number): boolean;
  /** To the game's `message` rule: a name of up to 32 bytes, and up to 256 bytes of packed data. */
  send(name: string, data?: Data): boolean;

  /** Replaces the bad network of the options, at any time. */
  impair(impairment: Impairment): void;

  /** Gives up the seat, and resolves once the client is closed. A closed client keeps its last world. */
  leave(): Promise<void>;
}

export type MatchState = "lobby" | "countdown" | "playing" | "paused" | "game_over";

export interface Match {
  code: string;
  game: string;
  level: string;
  /** The world. */
  x: number;
  y: number;
  w: number;
  h: number;
  /** How much of it the server tells of, about the player; 0 for all. */
  viewW: number;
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
  /** In game over: a player's id, or a team (from 1), or everyone, or none of the three. */
  winner: number;
  winnerTeam: number;
  allWon: boolean;
  /** What the rules put in `match.shared`. */
  shared: { [key: string]: Data };
  /** In game over: the server has yet to store the result, and names no winner until then. */
  resultPending: boolean;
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
  y: number;
  w: number;
  h: number;
  vx: number;
  vy: number;
  /** A unit vector, where its kind has `facing`. */
  facingX: number;
  facingY: number;
  /** As of the newest snapshot. */
  serverX: number;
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
  canDash: boolean;
  /** What the rules put in its `shared`. */
  shared: { [key: string]: Data };
}

/** A line has no width, or no height. */
export interface Wall {
  x: number;
  y: number;
  w: number;
  h: number;
  oneWay: boolean;
  visible: boolean;
}

export interface Team {
  name: string;
  score: number;
}

export interface GameEvent {
  /**
   * - "state": the match went `from` one state `to` another.
   * - "pickup": `entity` took `other`, for `value` points.
   * - "hit": `entity` lost `value` health to `other`.
   * - "death": `entity` was killed by `other`.
   * - "join", "leave": the player `entity`, called `name`.
   * - "custom": from the game's rules, with `name` and `data`.
   */
  type: "state" | "pickup" | "hit" | "death" | "join" | "leave" | "custom";
  tick: number;
  /** Ids, or 0. */
  entity: number;
  other: number;
  value: number;
  /** The centre of `entity`. */
  x: number;
  y: number;
  name: string;
  data: Data;
  from?: MatchState;
  to?: MatchState;
}

export interface Listing {
  code: string;
  state: MatchState;
  players: number;
  maxPlayers: number;
  bots: number;
  spectators: number;
}

export interface Stats {
  /** As the game feels it: with the waits for a tick and a frame. */
  roundTripMs: number;
  /** From the newest confirmed input to the snapshot that confirmed it. */
  inputLatencyMs: number;
  /** How far behind the newest snapshot others are drawn. */
  delayMs: number;
  // The rest count from connecting.
  snapshots: number;
  snapshotsMissed: number;
  /** Snapshots that moved your predicted player. */
  corrections: number;
  inputsConfirmed: number;
  inputsLate: number;
  bytesReceived: number;
  bytesSent: number;
  resumes: number;
  /** Always 0 here: TLS rejects what is forged before the client sees it. */
  packetsRejected: number;
}
