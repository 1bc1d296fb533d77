// The floor and the walls.
/** @import { Shape } from "../sdk/index.js" */
/** @import { Box, Context } from "./shapes.js" */
import { COLORS } from "./palette.js";
import { TAU } from "./shapes.js";

const GRID = 32;
const EDGE = 1.5;
const LINE = 3; // how thick a wall with no thickness is drawn
const LEDGE = 5;
const LEDGE_FADE = 22;
const SHADOW = 6;

/** @type {WeakMap<Shape, Path2D>} */
const paths = new WeakMap();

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
 * @param {Context} ctx
 * @param {Box} area
 * @param {string} color as #rrggbb
 */
function fadeDownward(ctx, { x, y, w, h }, color) {
  const depth = Math.max(Math.min(h, LEDGE_FADE), 2 * LEDGE);
  const fade = ctx.createLinearGradient(0, y, 0, y + depth);
  fade.addColorStop(0, `${color}70`);
  fade.addColorStop(1, `${color}00`);
  ctx.fillStyle = fade;
  ctx.fillRect(x, y, w, depth);
}

/**
 * Draws a one-way platform, as a bright top that fades downward.
 * @param {Context} ctx
 * @param {Box} ledge
 * @param {string} color as #rrggbb
 */
export function drawLedge(ctx, { x, y, w, h }, color) {
  fadeDownward(ctx, { x: x + 2, y, w: w - 4, h }, color);
  ctx.fillStyle = color;
  ctx.beginPath();
  ctx.roundRect(x, y, w, LEDGE, LEDGE / 2);
  ctx.fill();
}

/**
 * The edges of a polygon or a polyline that face upward, each as [x, y, toX, toY].
 * @param {Shape} shape
 */
function topEdges({ type, points }) {
  const ends = type === "polygon" ? [...points, points[0], points[1]] : points;
  const edges = Array.from({ length: ends.length / 2 - 1 }, (_, index) => ends.slice(2 * index, 2 * index + 4));
  const winding = type === "polygon" ? edges.reduce((sum, [x, y, toX, toY]) => sum + x * toY - toX * y, 0) : 0;
  return edges.filter(([x, , toX]) => toX !== x && (toX - x) * winding >= 0);
}

/**
 * @param {Context} ctx
 * @param {Shape} shape a one-way polygon or polyline
 */
function drawSlopedLedge(ctx, shape) {
  ctx.beginPath();
  for (const [x, y, toX, toY] of topEdges(shape)) {
    ctx.save();
    ctx.transform(1, (toY - y) / (toX - x), 0, 1, x, y);
    fadeDownward(ctx, { x: 0, y: 0, w: toX - x, h: shape.type === "polygon" ? shape.h : 0 }, COLORS.ledge);
    ctx.restore();
    ctx.moveTo(x, y + LEDGE / 2);
    ctx.lineTo(toX, toY + LEDGE / 2);
  }
  ctx.strokeStyle = COLORS.ledge;
  ctx.lineWidth = LEDGE;
  ctx.stroke();
}

/** @param {Shape} shape */
function pathOf(shape) {
  let path = paths.get(shape);
  if (path) return path;
  paths.set(shape, (path = new Path2D()));
  const { type, x, y, w, h, points } = shape;
  if (type === "circle") path.arc(x + w / 2, y + h / 2, w / 2, 0, TAU);
  for (let index = 0; index < points.length; index += 2) path.lineTo(points[index], points[index + 1]);
  if (type !== "polyline") path.closePath();
  return path;
}

/**
 * @param {Context} ctx
 * @param {Shape[]} blocks
 * @param {string} color
 * @param {number} margin by which to grow them
 */
function fillBlocks(ctx, blocks, color, margin) {
  ctx.fillStyle = ctx.strokeStyle = color;
  ctx.lineWidth = 2 * margin;
  for (const block of blocks) {
    if (block.type === "box") {
      ctx.fillRect(block.x - margin, block.y - margin, block.w + 2 * margin, block.h + 2 * margin);
    } else {
      ctx.fill(pathOf(block), "evenodd");
      if (margin) ctx.stroke(pathOf(block));
    }
  }
}

/** @param {Shape} shape */
function hasArea({ type, w, h, triangles }) {
  return type === "box" || type === "circle" ? w > 0 && h > 0 : triangles.length > 0;
}

/**
 * @param {Context} ctx
 * @param {Shape[]} shapes
 */
export function drawWalls(ctx, shapes) {
  for (const ledge of shapes.filter((shape) => shape.oneWay)) {
    if (ledge.points.length) drawSlopedLedge(ctx, ledge);
    else drawLedge(ctx, ledge, COLORS.ledge);
  }
  const blocks = shapes.filter((shape) => !shape.oneWay && hasArea(shape));
  ctx.save();
  ctx.translate(0, SHADOW);
  fillBlocks(ctx, blocks, "#0000004d", 0);
  ctx.restore();
  // All outlines are drawn before all fills, so that walls which touch look like one wall.
  fillBlocks(ctx, blocks, COLORS.wallEdge, EDGE);
  fillBlocks(ctx, blocks, COLORS.wall, 0.5);

  ctx.fillStyle = ctx.strokeStyle = COLORS.ledge;
  ctx.lineWidth = LINE;
  for (const line of shapes.filter((shape) => !shape.oneWay && !hasArea(shape))) {
    if (line.points.length) ctx.stroke(pathOf(line));
    else ctx.fillRect(line.x - LINE / 2, line.y - LINE / 2, line.w + LINE, line.h + LINE);
  }
}
