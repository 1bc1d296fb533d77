// The game's chat: the latest lines over the game, and a field to write one.
/** @import { Client } from "../sdk/index.js" */
/** @import { Roster } from "../roster.js" */
import { byId, inputById, make, tinted } from "../dom.js";
import { colorOf } from "../draw/palette.js";
import { nameOf } from "../format.js";
import { fitText } from "../name.js";

const MAX_LINES = 8;
const MAX_BYTES = 200;
const LEAST_GAP_MS = 1000; // the server drops what comes faster for long

/**
 * @param {Client} client
 * @param {Roster} roster
 */
export function showChat(client, roster) {
  const log = byId("chat-log");
  for (const { type, name, data } of client.match.hasChat ? client.events : []) {
    const { id, name: sender, text } = Object(data);
    if (type !== "custom" || name !== "chat" || typeof text !== "string") continue;
    const member = roster.find(id);
    const who = member ? nameOf(member) : String(sender ?? "");
    const label = tinted(make("b", "name", who), member ? colorOf(member, client.teams) : "");
    log.append(make("li", "", label, " ", make("bdi", "", text)));
    if (log.children.length > MAX_LINES) log.firstElementChild?.remove();
  }
}

/**
 * @param {Client} client
 * @param {AbortSignal} signal
 */
export function offerChat(client, signal) {
  const [form, field, toggle] = [byId("chat-form"), inputById("chat-text"), byId("chat-toggle")];
  let sentAt = -Infinity;
  /** @param {boolean} isOpen */
  const open = (isOpen) => {
    form.hidden = !isOpen;
    toggle.ariaPressed = String(isOpen);
    (isOpen ? field : byId("canvas")).focus();
  };
  /** A line that cannot go yet stays in the field. @param {SubmitEvent} event */
  const send = (event) => {
    event.preventDefault();
    const text = fitText(field.value, MAX_BYTES);
    if (text && (event.timeStamp - sentAt < LEAST_GAP_MS || !client.send("chat", text))) return;
    if (text) sentAt = event.timeStamp;
    field.value = "";
    open(false);
  };
  toggle.hidden = !client.match.hasChat || !client.match.you;
  toggle.addEventListener("click", () => open(form.hidden), { signal });
  form.addEventListener("submit", send, { signal });
  field.addEventListener("keydown", ({ key }) => key === "Escape" && open(false), { signal });
  signal.addEventListener("abort", () => {
    open(false);
    toggle.hidden = true;
  });
}
