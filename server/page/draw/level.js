// The floor and the walls.
/** @import { Wall } from "../sdk/index.js" */
/** @import { Box, Pen } from "./shapes.js" */
import { INK } from "./palette.js";

const GRID = 32;
const EDGE = 1.5;
const LINE = 3; // how thick a wall with no thickness is drawn
const LEDGE = 5;
const LEDGE_FADE = 22;

/**
 * @param {Pen} pen
 * @param {Box} world
 * @param {Box} shown
 */
export function drawFloor(pen, world, shown) {
  pen.fillStyle = INK.floor;
  pen.fillRect(world.x, world.y, world.w, world.h);
  pen.fillStyle = INK.grid;
  for (let x = Math.ceil(shown.x / GRID) * GRID; x < shown.x + shown.w; x += GRID) {
    pen.fillRect(x - 0.5, shown.y, 1, shown.h);
  }
  for (let y = Math.ceil(shown.y / GRID) * GRID; y < shown.y + shown.h; y += GRID) {
    pen.fillRect(shown.x, y - 0.5, shown.w, 1);
  }
}

/**
 * A bright top that fades downward: it holds from above alone.
 * @param {Pen} pen
 * @param {Box} ledge
 * @param {string} color as #rrggbb
 */
export function drawLedge(pen, { x, y, w, h }, color) {
  const depth = Math.max(Math.min(h, LEDGE_FADE), 2 * LEDGE);
  const fade = pen.createLinearGradient(0, y, 0, y + depth);
  fade.addColorStop(0, `${color}70`);
  fade.addColorStop(1, `${color}00`);
  pen.fillStyle = fade;
  pen.fillRect(x + 2, y, w - 4, depth);
  pen.fillStyle = color;
  pen.beginPath();
  pen.roundRect(x, y, w, LEDGE, LEDGE / 2);
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {Wall[]} walls
 */
export function drawWalls(pen, walls) {
  for (const wall of walls) if (wall.oneWay) drawLedge(pen, wall, INK.ledge);
  const blocks = walls.filter((wall) => !wall.oneWay && wall.w && wall.h);
  // Every edge goes under every face, so that walls which touch read as one.
  pen.fillStyle = "#0000004d";
  for (const { x, y, w, h } of blocks) pen.fillRect(x, y + h, w, 6);
  pen.fillStyle = INK.wallEdge;
  for (const { x, y, w, h } of blocks) pen.fillRect(x - EDGE, y - EDGE, w + 2 * EDGE, h + 2 * EDGE);
  pen.fillStyle = INK.wall;
  for (const { x, y, w, h } of blocks) pen.fillRect(x - 0.5, y - 0.5, w + 1, h + 1);

  pen.fillStyle = INK.ledge;
  for (const { x, y, w, h, oneWay } of walls) {
    if (!oneWay && !(w && h)) pen.fillRect(x - LINE / 2, y - LINE / 2, w + LINE, h + LINE);
  }
}
