// The event feed: short-lived lines that report joins, leaves and deaths.
/** @import { Client, GameEvent } from "../sdk/index.js" */
import { byId, make } from "../dom.js";
import { nameOf } from "../format.js";

const MAX_LINES = 3;
const SHOWN_SECONDS = 3;

/**
 * @param {GameEvent} event
 * @param {Client} client
 */
function describeDeath(event, client) {
  const victim = client.find(event.entity);
  const cause = client.find(event.other);
  const killer = cause?.owner ? client.find(cause.owner) : cause;
  if (!victim?.isPlayer || !killer?.isPlayer || killer.id === victim.id) return "";
  return `${nameOf(killer)} knocked out ${nameOf(victim)}`;
}

/**
 * @param {GameEvent} event
 * @param {Client} client
 */
function describe(event, client) {
  if (event.type === "death") return describeDeath(event, client);
  if (event.entity === client.match.you || client.find(event.entity)?.isBot) return "";
  if (event.type === "join") return `${event.name || "A player"} joined`;
  return event.type === "leave" ? `${event.name || "A player"} left` : "";
}

/** @param {string} text */
export function addToFeed(text) {
  const feed = byId("feed");
  const line = feed.appendChild(make("li", "", text));
  setTimeout(() => line.remove(), 1000 * SHOWN_SECONDS);
  if (feed.children.length > MAX_LINES) feed.firstElementChild?.remove();
}

/** @param {Client} client */
export function showEvents(client) {
  const { tick, tickRate } = client.match;
  for (const event of client.events) {
    const text = tick - event.tick < SHOWN_SECONDS * tickRate && describe(event, client);
    if (text) addToFeed(text);
  }
}
