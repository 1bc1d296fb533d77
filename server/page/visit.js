// One visit to a match: connecting, a frame at a time of input and drawing, and leaving.
/** @import { Client } from "./sdk/index.js" */
/** @import { Choice } from "./menu.js" */
import { TickboxError, connect } from "./sdk/index.js";
import { byId } from "./dom.js";
import { Painter } from "./draw/painter.js";
import { LONGEST_FRAME, nextFrame } from "./frames.js";
import { Hud } from "./hud/hud.js";
import { showConnecting } from "./hud/screens.js";
import { Controls } from "./input/controls.js";
import { readLink } from "./link.js";
import { Roster } from "./roster.js";
import { Spectator } from "./spectator.js";
import { explain } from "./words.js";

/**
 * @typedef {object} Ending
 * @property {string} [trouble] why it ended, unless the player chose to leave
 * @property {Choice} [next] where to go in place of the menu
 */

/**
 * @param {Client} client
 * @param {AbortSignal} signal ends the frames, and removes every listener
 */
async function runFrames(client, signal) {
  const roster = new Roster();
  const spectator = new Spectator(client, roster, signal);
  const painter = new Painter(client);
  const controls = new Controls(client, painter.camera, signal);
  const hud = new Hud(client, roster, signal);
  byId("canvas").focus();

  for (let last = await nextFrame(); !signal.aborted; ) {
    const now = await nextFrame();
    const elapsed = Math.min(now - last, LONGEST_FRAME);
    last = now;

    controls.poll();
    if (client.update() === "closed") return;
    roster.update(client);
    painter.paint(client.you ?? spectator.update(), elapsed, hud.network.isOpen);
    hud.update(now);
  }
}

/**
 * @param {Choice} choice
 * @param {AbortController} stay aborted when the player leaves
 * @returns {Promise<Ending>}
 */
async function joinAndPlay(choice, stay) {
  const { signal } = stay;
  const client = await connect({ ...choice, token: readLink().token, signal });
  /** @type {Ending} */
  const ending = {};
  const takeSeat = () => {
    ending.next = { name: choice.name, match: client.match.code };
    stay.abort();
  };
  byId("take-seat").addEventListener("click", takeSeat, { signal });
  // Else a closed tab would hold its seat, as if its connection had only dropped.
  addEventListener("pagehide", () => void client.leave(), { signal });

  try {
    await runFrames(client, signal);
    return signal.aborted ? ending : { trouble: explain(client.reasonCode, client.reason) };
  } finally {
    void client.leave();
  }
}

/**
 * @param {Choice} choice
 * @returns {Promise<Ending>}
 */
export async function visit(choice) {
  const stay = new AbortController();
  byId("leave").addEventListener("click", () => stay.abort(), { signal: stay.signal });
  byId("play").hidden = false;
  showConnecting(() => stay.abort());
  try {
    return await joinAndPlay(choice, stay);
  } catch (error) {
    if (stay.signal.aborted) return {};
    if (error instanceof TickboxError) return { trouble: explain(error.code, error.message) };
    reportError(error);
    return { trouble: `The page has failed: ${String(error)}` };
  } finally {
    stay.abort();
    byId("play").hidden = true;
    document.title = "Tickbox";
  }
}
