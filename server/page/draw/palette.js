// The canvas's colours, and the ones that stand in where a game gives none.
/** @import { Entity } from "../sdk/index.js" */

export const INK = {
  night: "#0b0e17",
  floor: "#141a2a",
  grid: "#1b2236",
  wall: "#323c5e",
  wallEdge: "#5666a0",
  ledge: "#8f9fd6",
  text: "#eef2ff",
  muted: "#c3cbe6",
  good: "#6ee7a8",
  bad: "#ff6b7a",
  gold: "#ffd166",
  server: "#ff7ad9",
};

const SIDES = ["#ff6b6b", "#5aa9ff", "#6ee7a8", "#ffd166", "#c792ff", "#ff9f5b", "#5ad1e6", "#f9a8d4"];
/** A team that is named for a colour should not get another. */
const SIDE_NAMES = ["red", "blue", "green", "yellow", "purple", "orange", "cyan", "pink"];

/**
 * @param {readonly { name: string }[]} teams
 * @param {number} team from 1
 */
export function teamColor(teams, team) {
  const named = teams.map(({ name }) => SIDES[SIDE_NAMES.indexOf(name.toLowerCase())]);
  return named[team - 1] ?? SIDES.filter((color) => !named.includes(color))[team - 1] ?? INK.muted;
}

/**
 * @param {Entity} entity
 * @param {readonly { name: string }[]} teams
 */
export function colorOf(entity, teams) {
  if (entity.color >= 0) return `#${entity.color.toString(16).padStart(6, "0")}`;
  if (entity.team) return teamColor(teams, entity.team);
  if (entity.isPlayer) return SIDES[entity.id % SIDES.length];
  if (entity.isPickup) return INK.gold;
  if (entity.isHarmful) return INK.bad;
  return entity.solid ? INK.wallEdge : INK.ledge;
}
