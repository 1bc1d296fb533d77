// The canvas's colours, and the defaults for entities that have none.
/** @import { Entity } from "../sdk/index.js" */
import { PLAYER_COLORS, labelOf } from "../player-labels.js";

export const COLORS = {
  background: "#0b0e17",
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

const TEAM_COLORS = PLAYER_COLORS.slice(0, 8);
/** A team that is named after a colour gets that colour. */
const TEAM_COLOR_NAMES = ["red", "blue", "green", "yellow", "purple", "orange", "cyan", "pink"];

/**
 * @param {readonly { name: string }[]} teams
 * @param {number} team from 1
 */
export function teamColor(teams, team) {
  const named = teams.map(({ name }) => TEAM_COLORS[TEAM_COLOR_NAMES.indexOf(name.toLowerCase())]);
  return named[team - 1] ?? TEAM_COLORS.filter((color) => !named.includes(color))[team - 1] ?? COLORS.muted;
}

/**
 * @param {Pick<Entity, "id" | "color" | "team" | "isPlayer"> & Partial<Entity>} entity or a member of the roster
 * @param {readonly { name: string }[]} teams
 */
export function colorOf(entity, teams) {
  if (entity.color >= 0) return `#${entity.color.toString(16).padStart(6, "0")}`;
  if (entity.team) return teamColor(teams, entity.team);
  if (entity.isPlayer) return labelOf(entity.id)?.color ?? COLORS.muted;
  if (entity.isPickup) return COLORS.gold;
  if (entity.isHarmful) return COLORS.bad;
  return entity.solid ? COLORS.wallEdge : COLORS.ledge;
}
