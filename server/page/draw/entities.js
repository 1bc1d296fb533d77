// Draws entities other than players. The style depends on an entity's fields. Only a ladder, which no field marks,
// is known by its kind's name.
/** @import { Entity } from "../sdk/index.js" */
/** @import { Context } from "./shapes.js" */
import { drawArrowhead, drawBoulder } from "./angles.js";
import { drawLedge } from "./level.js";
import { COLORS } from "./palette.js";
import { TAU, centreOf, disc, glow, identityOf, outline, star } from "./shapes.js";

/** @typedef {(ctx: Context, entity: Entity, color: string, time: number) => void} DrawStyle */

const PROJECTILE_SIZE = 12;
const LARGE_PICKUP_SIZE = 20;
const TRAIL_SECONDS = 0.05;
const STRIPE_GAP = 11;
const MAX_STRIPES = 100;
const RUNG_GAP = 14;
const MAX_RUNGS = 200;
const SHADE = "#00000047";
const WARNING = "#0b0e1799";
const SHINE = "#ffffff38";

/** @param {Entity} entity */
export function isProjectile(entity) {
  return Math.max(entity.w, entity.h) <= PROJECTILE_SIZE && !entity.isPickup && !entity.solid && entity.priority >= 0;
}

/** @param {Entity} entity */
export function isLadder(entity) {
  return entity.kind === "ladder";
}

/** @param {Entity} entity */
function isScenery(entity) {
  return entity.priority < 0 && !entity.isPickup && !entity.isHarmful && !entity.solid;
}

/** @type {DrawStyle} */
function scenery(ctx, entity, color) {
  ctx.fillStyle = color;
  if (entity.round) disc(ctx, entity.x + entity.w / 2, entity.y + entity.h / 2, entity.w / 2, color);
  else ctx.fillRect(entity.x, entity.y, entity.w, entity.h);
}

/** @type {DrawStyle} */
function ladder(ctx, { x, y, w, h }, color) {
  const rail = Math.min(3, w / 4);
  const gap = Math.max(RUNG_GAP, h / MAX_RUNGS);
  ctx.fillStyle = color;
  ctx.fillRect(x, y, rail, h);
  ctx.fillRect(x + w - rail, y, rail, h);
  for (let down = gap / 2; down + rail < h; down += gap) ctx.fillRect(x, y + down, w, rail);
}

/** @type {DrawStyle} */
function projectile(ctx, entity, color) {
  const centre = centreOf(entity);
  glow(ctx, centre, entity.w * 2, color);
  ctx.beginPath();
  ctx.moveTo(centre.x, centre.y);
  ctx.lineTo(centre.x - entity.vx * TRAIL_SECONDS, centre.y - entity.vy * TRAIL_SECONDS);
  ctx.strokeStyle = `${color}66`;
  ctx.lineWidth = entity.w * 0.7;
  ctx.stroke();
  outline(ctx, entity);
  ctx.fillStyle = color;
  ctx.fill();
}

/** @type {DrawStyle} */
function pickup(ctx, entity, color, time) {
  const centre = centreOf(entity);
  const radius = Math.min(entity.w, entity.h) / 2;
  const pulse = Math.sin(time * 3 + identityOf(entity));
  glow(ctx, centre, radius * (2.6 + 0.25 * pulse), color);
  outline(ctx, entity);
  ctx.fillStyle = color;
  ctx.fill();
  if (2 * radius >= LARGE_PICKUP_SIZE) {
    disc(ctx, centre.x, centre.y, radius * 0.78, SHADE);
    star(ctx, centre, { points: 4, outer: radius * (0.68 + 0.06 * pulse), inner: radius * 0.22, angle: 0 });
    ctx.fillStyle = "#ffffff";
    ctx.fill();
  } else {
    outline(ctx, entity, -radius * 0.38);
    ctx.strokeStyle = SHADE;
    ctx.lineWidth = radius * 0.2;
    ctx.stroke();
  }
}

/** @type {DrawStyle} */
function saw(ctx, entity, color, time) {
  const centre = centreOf(entity);
  const radius = entity.w / 2;
  glow(ctx, centre, radius * 2, color);
  star(ctx, centre, { points: 10, outer: radius * 1.12, inner: radius * 0.76, angle: time * TAU * 0.8 });
  ctx.fillStyle = color;
  ctx.fill();
  disc(ctx, centre.x, centre.y, radius * 0.52, SHADE);
  disc(ctx, centre.x, centre.y, radius * 0.22, COLORS.background);
}

/** @type {DrawStyle} */
function striped(ctx, entity, color, time) {
  block(ctx, entity, color, time);
  const { x, y, w, h } = entity;
  // A big hazard gets wider stripes, so that it costs no more to draw.
  const gap = Math.max(STRIPE_GAP, (w + h) / MAX_STRIPES);
  ctx.save();
  outline(ctx, entity, -Math.min(3, w / 4, h / 4));
  ctx.clip();
  ctx.beginPath();
  for (let along = gap / 2; along < w + h; along += gap) {
    ctx.moveTo(x + along, y);
    ctx.lineTo(x + along - h, y + h);
  }
  ctx.strokeStyle = WARNING;
  ctx.lineWidth = gap / 3;
  ctx.stroke();
  ctx.restore();
}

/** @type {DrawStyle} */
function block(ctx, entity, color) {
  outline(ctx, { ...entity, y: entity.y + 3 });
  ctx.fillStyle = SHADE;
  ctx.fill();
  outline(ctx, entity);
  ctx.fillStyle = color;
  ctx.fill();
  if (Math.min(entity.w, entity.h) < 4) return;
  outline(ctx, entity, -1);
  ctx.strokeStyle = SHINE;
  ctx.lineWidth = 2;
  ctx.stroke();
}

/** Chevrons point in the direction of movement. @type {DrawStyle} */
function movingHazard(ctx, entity, color, time) {
  block(ctx, entity, color, time);
  const { x, y } = centreOf(entity);
  const size = Math.min(entity.w, entity.h) * 0.22;
  const front = (Math.abs(entity.vx) > Math.abs(entity.vy) ? entity.w : entity.h) / 2 - 1.5 * size;
  ctx.save();
  ctx.translate(x, y);
  ctx.rotate(Math.atan2(entity.vy, entity.vx));
  ctx.beginPath();
  for (const tip of [front, front - 1.7 * size]) {
    ctx.moveTo(tip - size, -size);
    ctx.lineTo(tip, 0);
    ctx.lineTo(tip - size, size);
  }
  ctx.strokeStyle = WARNING;
  ctx.lineWidth = size * 0.55;
  ctx.stroke();
  ctx.restore();
}

/**
 * @param {Entity} entity
 * @returns {DrawStyle}
 */
function styleOf(entity) {
  if (isLadder(entity)) return ladder;
  if (isScenery(entity)) return scenery;
  if (entity.isPickup) return pickup;
  if (isProjectile(entity)) return projectile;
  if (entity.oneWay) return drawLedge;
  if (!entity.isHarmful) return block;
  if (entity.round) return saw;
  return entity.vx || entity.vy ? movingHazard : striped;
}

/**
 * @param {Context} ctx
 * @param {Entity} entity
 * @param {string} color
 * @param {{ hasAngle: boolean, time: number }} moment
 */
export function drawEntity(ctx, entity, color, { hasAngle, time }) {
  const style = styleOf(entity);
  if (!hasAngle) {
    style(ctx, entity, color, time);
  } else if (style === saw) {
    drawBoulder(ctx, entity, color);
  } else {
    // Chevrons that point along the velocity would contradict the arrowhead.
    (style === movingHazard ? block : style)(ctx, entity, color, time);
    drawArrowhead(ctx, entity);
  }
}
