// The Tickbox client for browsers and Node: the C core as WebAssembly, over a WebSocket. See index.d.ts.
import { WebClient } from "./src/client.js";
import { Session } from "./src/session.js";
/** @import * as Declared from "./index.js" */

/** @implements {Declared.TickboxError} */
export class TickboxError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.name = "TickboxError";
    this.code = code;
  }
}

/**
 * Opens a session, and waits until it has connected or closed.
 * @param {Parameters<typeof Session.open>[0]} options
 */
async function attempt(options) {
  const session = await Session.open(options);
  const giveUp = () => session.leave();
  options.signal?.addEventListener("abort", giveUp);
  if (options.signal?.aborted) giveUp();
  await session.until((status) => status !== "connecting");
  options.signal?.removeEventListener("abort", giveUp);
  options.signal?.throwIfAborted();
  return session;
}

/** @type {typeof Declared.connect} */
export async function connect(options = {}) {
  const session = await attempt({ ...options, list: false });
  if (session.status === "closed") throw new TickboxError(session.reasonCode, session.reason);
  return new WebClient(session);
}

/** @type {typeof Declared.listMatches} */
export async function listMatches(options = {}) {
  const session = await attempt({ ...options, list: true });
  if (session.reasonCode !== "listed") throw new TickboxError(session.reasonCode, session.reason);
  return session.list("tbx_client_listing").map((at) => session.core.read("tbx_listing", at));
}
