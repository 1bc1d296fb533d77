// Players: a body with eyes that show where it faces, or a ship, and a name and health above it.
/** @import { Entity } from "../sdk/index.js" */
/** @import { Sprites } from "./art/sprites.js" */
/** @import { Context } from "./shapes.js" */
import { nameOf } from "../format.js";
import { drawShip } from "./angles.js";
import { COLORS } from "./palette.js";
import { centreOf, disc, glow, outline } from "./shapes.js";

const FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif';
const LONGEST_NAME = 16; // characters
const LONGEST_CAPTION = 48;

/** @param {Entity} player */
function lookDirection({ facingX, facingY, vx, vy }) {
  if (facingX || facingY) return { x: facingX, y: facingY };
  const speed = Math.hypot(vx, vy) || 1;
  return { x: vx / speed, y: vy / speed };
}

/**
 * @param {Context} ctx
 * @param {Entity} player
 */
function drawEyes(ctx, player) {
  const centre = centreOf(player);
  const gaze = lookDirection(player);
  const size = Math.min(player.w, player.h);
  const y = centre.y - size * 0.06 + gaze.y * size * 0.1;
  for (const side of [-1, 1]) {
    const x = centre.x + side * size * 0.18 + gaze.x * size * 0.1;
    if (player.away) {
      ctx.fillStyle = COLORS.background;
      ctx.fillRect(x - size * 0.12, y, size * 0.24, size * 0.07);
    } else {
      disc(ctx, x, y, size * 0.155, "#ffffff");
      disc(ctx, x + gaze.x * size * 0.06, y + gaze.y * size * 0.06, size * 0.085, COLORS.background);
    }
  }
}

/**
 * @param {Context} ctx
 * @param {Entity} player
 * @param {string} color
 */
function drawPointer(ctx, player, color) {
  const { x, y } = centreOf(player);
  const reach = Math.max(player.w, player.h) / 2 + 5;
  const { facingX: dx, facingY: dy } = player;
  ctx.beginPath();
  ctx.moveTo(x + dx * (reach + 6), y + dy * (reach + 6));
  ctx.lineTo(x + dx * reach - dy * 4, y + dy * reach + dx * 4);
  ctx.lineTo(x + dx * reach + dy * 4, y + dy * reach - dx * 4);
  ctx.fillStyle = color;
  ctx.fill();
}

/**
 * Outlines the body in the current stroke style.
 * @param {Context} ctx
 * @param {Entity} player
 * @param {string} color
 * @param {string} pointerColor
 */
function drawBody(ctx, player, color, pointerColor) {
  outline(ctx, player);
  ctx.fillStyle = color;
  ctx.fill();
  ctx.stroke();
  drawEyes(ctx, player);
  if (player.facingX || player.facingY) drawPointer(ctx, player, pointerColor);
}

/**
 * @param {Context} ctx
 * @param {Entity} player
 * @param {string} color
 * @param {{ isFocus: boolean, hasAngle: boolean, time: number }} moment
 * @param {Sprites} [sprites]
 */
export function drawPlayer(ctx, player, color, { isFocus, hasAngle, time }, sprites) {
  if (!player.alive) {
    outline(ctx, player);
    ctx.strokeStyle = `${color}66`;
    ctx.lineWidth = 1.5;
    ctx.stroke();
    return;
  }
  if (isFocus) glow(ctx, centreOf(player), Math.max(player.w, player.h) * 1.7, color);
  ctx.globalAlpha = player.away ? 0.45 : 1;
  ctx.strokeStyle = isFocus ? "#ffffff" : "#0b0e1780";
  ctx.lineWidth = isFocus ? 2.5 : 1.5;
  if (sprites?.draw(ctx, player, color, hasAngle)) {
    if (isFocus && player.aims) drawPointer(ctx, player, "#ffffff");
  } else if (hasAngle && player.round && !player.canJump) {
    ctx.lineWidth = 1.5;
    drawShip(ctx, player, color, time);
  } else {
    const facing = hasAngle ? { facingX: Math.cos(player.angle), facingY: Math.sin(player.angle) } : {};
    drawBody(ctx, { ...player, ...facing }, color, isFocus ? "#ffffff" : color);
  }
  if (player.invulnerable) {
    ctx.globalAlpha = 0.55 + 0.3 * Math.sin(time * 14);
    outline(ctx, player, 5);
    ctx.strokeStyle = "#ffffff";
    ctx.lineWidth = 1.5;
    ctx.stroke();
  }
  ctx.globalAlpha = 1;
}

/**
 * Draws text with a dark outline, so that it is legible on any background.
 * @param {Context} ctx
 * @param {string} text
 * @param {{ x: number, y: number, size: number, color: string }} where the middle of its baseline
 */
export function drawText(ctx, text, { x, y, size, color }) {
  ctx.font = `600 ${size}px ${FONT}`;
  ctx.textAlign = "center";
  ctx.strokeStyle = "#0b0e17cc";
  ctx.lineWidth = size / 4;
  ctx.strokeText(text, x, y);
  ctx.fillStyle = color;
  ctx.fillText(text, x, y);
}

/**
 * @param {string} text
 * @param {number} longest
 */
function shorten(text, longest) {
  const letters = [...text];
  return letters.length > longest ? `${letters.slice(0, longest - 1).join("")}…` : text;
}

/**
 * Draws an entity's `shared.text` under it.
 * @param {Context} ctx
 * @param {Entity} entity
 * @param {number} scale
 */
export function drawCaption(ctx, entity, scale) {
  const { text } = entity.shared;
  if (typeof text !== "string") return;
  const where = { x: centreOf(entity).x, y: entity.y + entity.h + 16 / scale };
  drawText(ctx, shorten(text, LONGEST_CAPTION), { ...where, size: 12 / scale, color: COLORS.gold });
}

/**
 * Draws a health bar above an entity that has lost health.
 * @param {Context} ctx
 * @param {Entity} entity
 */
export function drawHealth(ctx, entity) {
  if (entity.health <= 0 || entity.health >= entity.maxHealth) return;
  const share = entity.health / entity.maxHealth;
  const w = Math.min(Math.max(entity.w, 24), 64);
  const x = entity.x + (entity.w - w) / 2;
  ctx.fillStyle = COLORS.background;
  ctx.fillRect(x - 1, entity.y - 10, w + 2, 5);
  ctx.fillStyle = share > 0.4 ? COLORS.good : COLORS.bad;
  ctx.fillRect(x, entity.y - 9, w * share, 3);
}

/**
 * @param {Context} ctx
 * @param {Entity} player
 * @param {{ isFocus: boolean, scale: number }} view names keep their size on the screen at any scale
 */
export function drawName(ctx, player, { isFocus, scale }) {
  const name = nameOf({ ...player, name: shorten(player.name, LONGEST_NAME) });
  ctx.globalAlpha = player.alive ? 1 : 0.5;
  drawText(ctx, player.away ? `${name} (away)` : name, {
    x: centreOf(player).x,
    y: player.y - 14,
    size: (isFocus ? 13 : 11.5) / scale,
    color: isFocus ? "#ffffff" : COLORS.muted,
  });
  ctx.globalAlpha = 1;
}

/**
 * Marks a player's position in the newest snapshot, with a line to its drawn position.
 * @param {Context} ctx
 * @param {Entity} player
 */
export function drawServerPosition(ctx, player) {
  const ghost = { ...player, x: player.serverX, y: player.serverY };
  const from = centreOf(player);
  const to = centreOf(ghost);
  outline(ctx, ghost, 1);
  ctx.moveTo(from.x, from.y);
  ctx.lineTo(to.x, to.y);
  ctx.strokeStyle = COLORS.server;
  ctx.lineWidth = player.isYou ? 2 : 1;
  ctx.setLineDash([4, 4]);
  ctx.stroke();
  ctx.setLineDash([]);
}
