// Plays or spectates one match: connects, runs the frame loop, and leaves.
/** @import { Client } from "./sdk/index.js" */
/** @import { Choice as MenuChoice } from "./menu.js" */
import { TickboxError, connect } from "./sdk/index.js";
import { confirm } from "./confirm.js";
import { byId } from "./dom.js";
import { Renderer } from "./draw/renderer.js";
import { MAX_FRAME_SECONDS, nextFrame } from "./frames.js";
import { addToFeed } from "./hud/feed.js";
import { Hud } from "./hud/hud.js";
import { showWithoutMatch, winnerText } from "./hud/screens.js";
import { Controls } from "./input/controls.js";
import { forgetLink, readLink } from "./link.js";
import { Roster } from "./roster.js";
import { Spectator } from "./spectator.js";
import { keepForTab, recallForTab } from "./tab-storage.js";
import { recallName } from "./name.js";
import { explainReason } from "./format.js";

/** `client` is one that has joined already. @typedef {MenuChoice & { client?: Client }} Choice */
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
 * A link to watch a match needs no name, so it needs no menu.
 * @returns {Choice | undefined}
 */
export function linkedSpectator() {
  const { match, spectate, name } = readLink();
  return match && spectate ? { name: name || recallName(), match, spectate } : undefined;
}

/**
 * @param {Client} client
 * @param {Roster} roster
 * @param {AbortSignal} signal stops the frame loop, and removes every listener
 */
async function runFrames(client, roster, signal) {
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

/** @param {unknown} error */
function explainError(error) {
  if (error instanceof TickboxError) return explainReason(error.code, error.message);
  reportError(error);
  return `The page has failed: ${String(error)}`;
}

/**
 * A spectator keeps watching until there is a seat to go to.
 * @param {MenuChoice} choice
 * @param {AbortSignal} signal
 * @returns {Promise<Client>} never settles if the player does not join in
 */
function offerSeat(choice, signal) {
  const button = byId("take-seat");
  return new Promise((resolve) => {
    const join = async () => {
      button.toggleAttribute("disabled", true);
      await connect({ ...choice, signal }).then(resolve, (error) => signal.aborted || addToFeed(explainError(error)));
      button.toggleAttribute("disabled", false);
    };
    button.addEventListener("click", () => void join(), { signal });
  });
}

/**
 * @param {Choice} choice
 * @param {AbortController} controller aborted when the player leaves
 * @returns {Promise<Ending>}
 */
async function joinAndPlay(choice, controller) {
  const { signal } = controller;
  const client = choice.client ?? (await connect({ ...choice, token: readLink().token, signal }));
  forgetLink();
  keepForTab("seat", client.resumeKey());
  const roster = new Roster();
  /** @type {Ending} */
  const ending = {};
  void offerSeat({ name: choice.name, match: client.match.code }, signal).then((seated) => {
    ending.next = { name: choice.name, client: seated };
    controller.abort();
  });
  // A reload cannot be told from a closed tab, so the seat waits either way.
  addEventListener("pagehide", () => client.suspend(), { signal });

  try {
    await runFrames(client, roster, signal);
    // The browser has brought the page back from its history.
    if (client.reasonCode === "suspended") return { next: { name: choice.name, resume: client.resumeKey() } };
    if (signal.aborted) return ending;
    const result = client.match.state === "game_over" && !client.match.resultPending ? winnerText(client, roster) : "";
    const reason = explainReason(client.reasonCode, client.reason);
    return { errorText: result ? `${result.replace(/\w$/, "$&.")} ${reason}` : reason };
  } finally {
    void client.leave();
  }
}

/**
 * A thumb finds the button by accident, so a player on a touch screen is asked first.
 * @param {AbortController} controller
 */
async function leave(controller) {
  const needsAsking = byId("play").dataset.role === "player" && !byId("touch").hidden;
  const request = { question: "Leave the match?", detail: "You give up your seat and your score.", verb: "Leave" };
  if (!needsAsking || (await confirm({ ...request, signal: controller.signal }))) controller.abort();
}

/**
 * @param {Choice} choice
 * @returns {Promise<Ending>}
 */
export async function playMatch(choice) {
  const controller = new AbortController();
  byId("leave").addEventListener("click", () => void leave(controller), { signal: controller.signal });
  byId("menu").hidden = true;
  byId("play").hidden = false;
  showWithoutMatch({ id: "waiting", title: "Connecting…", action: { label: "Cancel", act: () => controller.abort() } });
  try {
    return await joinAndPlay(choice, controller);
  } catch (error) {
    if (controller.signal.aborted) return {};
    if (error instanceof TickboxError && error.code === "no_such_match") forgetLink();
    return { errorText: explainError(error) };
  } finally {
    if (!isHidden) keepForTab("seat", "");
    controller.abort();
    byId("play").hidden = true;
    document.title = "Tickbox";
  }
}
