// The HUD: everything around and over the canvas, and its keyboard shortcuts.
/** @import { Client } from "../sdk/index.js" */
/** @import { Roster } from "../roster.js" */
import { byId } from "../dom.js";
import { findGamepad, isStartHeld } from "../input/gamepad.js";
import { isGameKey } from "../input/keyboard.js";
import { offerChat, showChat } from "./chat.js";
import { showEvents } from "./feed.js";
import { offerInvitation } from "./invitation.js";
import { NetworkOverlay } from "./network.js";
import { showScreen } from "./screens.js";
import { showStandings } from "./standings.js";
import { showStatus } from "./status.js";

/**
 * Clicks the first of these buttons that is visible.
 * @param {string[]} ids
 */
function press(ids) {
  ids.map(byId).find((button) => !button.closest("[hidden]"))?.click();
}

/** @type {Record<string, string[]>} */
const SHORTCUTS = {
  KeyN: ["network-toggle"],
  KeyP: ["pause"],
  Enter: ["screen-action", "chat-toggle"],
  NumpadEnter: ["screen-action", "chat-toggle"],
};

export class Hud {
  network;
  #client;
  #roster;
  #wasStartHeld = false;

  /**
   * @param {Client} client
   * @param {Roster} roster
   * @param {AbortSignal} signal
   */
  constructor(client, roster, signal) {
    this.#client = client;
    this.#roster = roster;
    this.network = new NetworkOverlay(client, signal);
    offerInvitation(client.match.code, signal);
    offerChat(client, signal);
    for (const id of ["feed", "chat-log"]) byId(id).replaceChildren(); // left over from the previous match

    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      if (event.repeat || !isGameKey(event) || !SHORTCUTS[event.code]) return;
      event.preventDefault(); // or the key would also reach the field that it opens
      press(SHORTCUTS[event.code]);
    };
    // After a click, the focus returns to the canvas so that keys control the game. Keyboard users keep their focus.
    /** @param {MouseEvent} event */
    const refocus = (event) =>
      event.detail > 0 && !document.activeElement?.closest("dialog, form") && byId("canvas").focus();
    addEventListener("keydown", onKey, { signal });
    byId("play").addEventListener("click", refocus, { signal });
    byId("pause").addEventListener("click", () => client.pause(client.match.state !== "paused"), { signal });
  }

  /** @param {number} now in seconds */
  update(now) {
    const client = this.#client;
    showStatus(client);
    showStandings(client, this.#roster);
    showScreen(client, this.#roster, client.noticeCode === "draining");
    showEvents(client);
    showChat(client, this.#roster);
    this.network.update(now);

    const startHeld = isStartHeld(findGamepad());
    if (startHeld && !this.#wasStartHeld) press(["screen-action", "pause"]);
    this.#wasStartHeld = startHeld;
  }
}
