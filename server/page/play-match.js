// Plays or spectates one match: connects, runs the frame loop, and leaves.
/** @import { Client } from "./sdk/index.js" */
/** @import { Choice } from "./menu.js" */
import { TickboxError, connect } from "./sdk/index.js";
import { byId } from "./dom.js";
import { Renderer } from "./draw/renderer.js";
import { MAX_FRAME_SECONDS, nextFrame } from "./frames.js";
import { Hud } from "./hud/hud.js";
import { showConnecting } from "./hud/screens.js";
import { Controls } from "./input/controls.js";
import { readLink } from "./link.js";
import { Roster } from "./roster.js";
import { Spectator } from "./spectator.js";
import { keepForTab, recallForTab } from "./tab-storage.js";
import { recallName } from "./name.js";
import { explainReason } from "./format.js";

/**
 * @typedef {object} Ending
 * @property {string} [errorText] why it ended, unless the player chose to leave
 * @property {Choice} [next] what to open next, instead of the menu
 */

let isHidden = false;
addEventListener("pagehide", () => (isHidden = true));
addEventListener("pageshow", () => (isHidden = false));

/**
 * The seat that this tab had before a reload, unless its address now names another match.
 * @returns {Choice | undefined}
 */
export function seatToResume() {
  const resume = recallForTab("seat");
  return resume && resume.startsWith(readLink().match) ? { name: recallName(), resume } : undefined;
}

/**
 * @param {Client} client
 * @param {AbortSignal} signal stops the frame loop, and removes every listener
 */
async function runFrames(client, signal) {
  const roster = new Roster();
  const spectator = new Spectator(client, roster, signal);
  const renderer = new Renderer(client);
  const controls = new Controls(client, renderer.camera, signal);
  const hud = new Hud(client, roster, signal);
  byId("canvas").focus();

  for (let last = await nextFrame(); !signal.aborted; ) {
    const now = await nextFrame();
    const elapsed = Math.min(now - last, MAX_FRAME_SECONDS);
    last = now;

    controls.poll();
    if (client.update() === "closed") return;
    roster.update(client);
    renderer.render(client.you ?? spectator.update(), elapsed, hud.network.isOpen);
    hud.update(now);
  }
}

/**
 * @param {Choice} choice
 * @param {AbortController} controller aborted when the player leaves
 * @returns {Promise<Ending>}
 */
async function joinAndPlay(choice, controller) {
  const { signal } = controller;
  const client = await connect({ ...choice, token: readLink().token, signal });
  keepForTab("seat", client.resumeKey());
  /** @type {Ending} */
  const ending = {};
  const takeSeat = () => {
    ending.next = { name: choice.name, match: client.match.code };
    controller.abort();
  };
  byId("take-seat").addEventListener("click", takeSeat, { signal });
  // A reload cannot be told from a closed tab, so the seat waits either way.
  addEventListener("pagehide", () => client.suspend(), { signal });

  try {
    await runFrames(client, signal);
    // The browser has brought the page back from its history.
    if (client.reasonCode === "suspended") return { next: { name: choice.name, resume: client.resumeKey() } };
    return signal.aborted ? ending : { errorText: explainReason(client.reasonCode, client.reason) };
  } finally {
    void client.leave();
  }
}

/**
 * @param {Choice} choice
 * @returns {Promise<Ending>}
 */
export async function playMatch(choice) {
  const controller = new AbortController();
  byId("leave").addEventListener("click", () => controller.abort(), { signal: controller.signal });
  byId("menu").hidden = true;
  byId("play").hidden = false;
  showConnecting(() => controller.abort());
  try {
    return await joinAndPlay(choice, controller);
  } catch (error) {
    if (controller.signal.aborted) return {};
    if (error instanceof TickboxError) return { errorText: explainReason(error.code, error.message) };
    reportError(error);
    return { errorText: `The page has failed: ${String(error)}` };
  } finally {
    if (!isHidden) keepForTab("seat", "");
    controller.abort();
    byId("play").hidden = true;
    document.title = "Tickbox";
  }
}
