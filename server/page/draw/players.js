// Players: a body with eyes that show where it faces, and a name and health above it.
/** @import { Entity } from "../sdk/index.js" */
/** @import { Pen } from "./shapes.js" */
import { nameOf } from "../words.js";
import { INK } from "./palette.js";
import { centreOf, disc, glow, outline } from "./shapes.js";

const FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif';
const LONGEST_LABEL = 16; // characters

/** @param {Entity} player */
function gazeOf({ facingX, facingY, vx, vy }) {
  if (facingX || facingY) return { x: facingX, y: facingY };
  const speed = Math.hypot(vx, vy) || 1;
  return { x: vx / speed, y: vy / speed };
}

/**
 * @param {Pen} pen
 * @param {Entity} player
 */
function drawEyes(pen, player) {
  const centre = centreOf(player);
  const gaze = gazeOf(player);
  const size = Math.min(player.w, player.h);
  const y = centre.y - size * 0.06 + gaze.y * size * 0.1;
  for (const side of [-1, 1]) {
    const x = centre.x + side * size * 0.18 + gaze.x * size * 0.1;
    if (player.away) {
      pen.fillStyle = INK.night;
      pen.fillRect(x - size * 0.12, y, size * 0.24, size * 0.07);
    } else {
      disc(pen, x, y, size * 0.155, "#ffffff");
      disc(pen, x + gaze.x * size * 0.06, y + gaze.y * size * 0.06, size * 0.085, INK.night);
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Entity} player
 * @param {string} color
 */
function drawPointer(pen, player, color) {
  const { x, y } = centreOf(player);
  const reach = Math.max(player.w, player.h) / 2 + 5;
  const { facingX: dx, facingY: dy } = player;
  pen.beginPath();
  pen.moveTo(x + dx * (reach + 6), y + dy * (reach + 6));
  pen.lineTo(x + dx * reach - dy * 4, y + dy * reach + dx * 4);
  pen.lineTo(x + dx * reach + dy * 4, y + dy * reach - dx * 4);
  pen.fillStyle = color;
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {Entity} player
 * @param {string} color
 * @param {{ isFocus: boolean, time: number }} moment
 */
export function drawPlayer(pen, player, color, { isFocus, time }) {
  if (!player.alive) {
    outline(pen, player);
    pen.strokeStyle = `${color}66`;
    pen.lineWidth = 1.5;
    pen.stroke();
    return;
  }
  if (isFocus) glow(pen, centreOf(player), Math.max(player.w, player.h) * 1.7, color);
  pen.globalAlpha = player.away ? 0.45 : 1;
  outline(pen, player);
  pen.fillStyle = color;
  pen.fill();
  pen.strokeStyle = isFocus ? "#ffffff" : "#0b0e1780";
  pen.lineWidth = isFocus ? 2.5 : 1.5;
  pen.stroke();
  drawEyes(pen, player);
  if (player.facingX || player.facingY) drawPointer(pen, player, isFocus ? "#ffffff" : color);
  if (player.invulnerable) {
    pen.globalAlpha = 0.55 + 0.3 * Math.sin(time * 14);
    outline(pen, player, 5);
    pen.strokeStyle = "#ffffff";
    pen.lineWidth = 1.5;
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

/**
 * Text with a dark edge, to be read over anything.
 * @param {Pen} pen
 * @param {string} text
 * @param {{ x: number, y: number, size: number, color: string }} where the middle of its baseline
 */
export function drawText(pen, text, { x, y, size, color }) {
  pen.font = `600 ${size}px ${FONT}`;
  pen.textAlign = "center";
  pen.strokeStyle = "#0b0e17cc";
  pen.lineWidth = size / 4;
  pen.strokeText(text, x, y);
  pen.fillStyle = color;
  pen.fillText(text, x, y);
}

/**
 * A bar above whatever has lost some of its health.
 * @param {Pen} pen
 * @param {Entity} entity
 */
export function drawHealth(pen, entity) {
  if (entity.health <= 0 || entity.health >= entity.maxHealth) return;
  const share = entity.health / entity.maxHealth;
  const w = Math.min(Math.max(entity.w, 24), 64);
  const x = entity.x + (entity.w - w) / 2;
  pen.fillStyle = INK.night;
  pen.fillRect(x - 1, entity.y - 10, w + 2, 5);
  pen.fillStyle = share > 0.4 ? INK.good : INK.bad;
  pen.fillRect(x, entity.y - 9, w * share, 3);
}

/**
 * @param {Pen} pen
 * @param {Entity} player
 * @param {{ isFocus: boolean, scale: number }} view names keep their size on the screen at any scale
 */
export function drawName(pen, player, { isFocus, scale }) {
  const letters = [...nameOf(player)];
  const name = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : letters.join("");
  pen.globalAlpha = player.alive ? 1 : 0.5;
  drawText(pen, player.away ? `${name} (away)` : name, {
    x: centreOf(player).x,
    y: player.y - 14,
    size: (isFocus ? 13 : 11.5) / scale,
    color: isFocus ? "#ffffff" : INK.muted,
  });
  pen.globalAlpha = 1;
}

/**
 * Where the server's newest snapshot has a player, joined to where it is drawn.
 * @param {Pen} pen
 * @param {Entity} player
 */
export function drawServerPlace(pen, player) {
  const ghost = { ...player, x: player.serverX, y: player.serverY };
  const from = centreOf(player);
  const to = centreOf(ghost);
  outline(pen, ghost, 1);
  pen.moveTo(from.x, from.y);
  pen.lineTo(to.x, to.y);
  pen.strokeStyle = INK.server;
  pen.lineWidth = player.isYou ? 2 : 1;
  pen.setLineDash([4, 4]);
  pen.stroke();
  pen.setLineDash([]);
}
