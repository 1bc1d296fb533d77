// The floor and the walls.
/** @import { Wall } from "../sdk/index.js" */
/** @import { Box, Context } from "./shapes.js" */
import { COLORS } from "./palette.js";

const GRID = 32;
const EDGE = 1.5;
const LINE = 3; // how thick a wall with no thickness is drawn
const LEDGE = 5;
const LEDGE_FADE = 22;

/**
 * @param {Context} ctx
 * @param {Box} world
 * @param {Box} shown
 */
export function drawFloor(ctx, world, shown) {
  ctx.fillStyle = COLORS.floor;
  ctx.fillRect(world.x, world.y, world.w, world.h);
  ctx.fillStyle = COLORS.grid;
  for (let x = Math.ceil(shown.x / GRID) * GRID; x < shown.x + shown.w; x += GRID) {
    ctx.fillRect(x - 0.5, shown.y, 1, shown.h);
  }
  for (let y = Math.ceil(shown.y / GRID) * GRID; y < shown.y + shown.h; y += GRID) {
    ctx.fillRect(shown.x, y - 0.5, shown.w, 1);
  }
}

/**
 * Draws a one-way platform, as a bright top that fades downward.
 * @param {Context} ctx
 * @param {Box} ledge
 * @param {string} color as #rrggbb
 */
export function drawLedge(ctx, { x, y, w, h }, color) {
  const depth = Math.max(Math.min(h, LEDGE_FADE), 2 * LEDGE);
  const fade = ctx.createLinearGradient(0, y, 0, y + depth);
  fade.addColorStop(0, `${color}70`);
  fade.addColorStop(1, `${color}00`);
  ctx.fillStyle = fade;
  ctx.fillRect(x + 2, y, w - 4, depth);
  ctx.fillStyle = color;
  ctx.beginPath();
  ctx.roundRect(x, y, w, LEDGE, LEDGE / 2);
  ctx.fill();
}

/**
 * @param {Context} ctx
 * @param {Wall[]} walls
 */
export function drawWalls(ctx, walls) {
  for (const wall of walls) if (wall.oneWay) drawLedge(ctx, wall, COLORS.ledge);
  const blocks = walls.filter((wall) => !wall.oneWay && wall.w && wall.h);
  // All outlines are drawn before all fills, so that walls which touch look like one wall.
  ctx.fillStyle = "#0000004d";
  for (const { x, y, w, h } of blocks) ctx.fillRect(x, y + h, w, 6);
  ctx.fillStyle = COLORS.wallEdge;
  for (const { x, y, w, h } of blocks) ctx.fillRect(x - EDGE, y - EDGE, w + 2 * EDGE, h + 2 * EDGE);
  ctx.fillStyle = COLORS.wall;
  for (const { x, y, w, h } of blocks) ctx.fillRect(x - 0.5, y - 0.5, w + 1, h + 1);

  ctx.fillStyle = COLORS.ledge;
  for (const { x, y, w, h, oneWay } of walls) {
    if (!oneWay && !(w && h)) ctx.fillRect(x - LINE / 2, y - LINE / 2, w + LINE, h + LINE);
  }
}
