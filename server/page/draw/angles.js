// Draws what has an angle. The shape that collides never turns, so the angle shows in what is drawn on it.
/** @import { Entity } from "../sdk/index.js" */
/** @import { Context } from "./shapes.js" */
import { TAU, centreOf, identityOf } from "./shapes.js";

/** @typedef {[number, number][]} Corners in radii from the centre, with the angle along +x */

/** @type {Corners} */
const HULL = [[1.25, 0], [-0.85, 0.85], [-0.45, 0], [-0.85, -0.85]];
/** @type {Corners} */
const COCKPIT = [[0.6, 0], [-0.05, 0.24], [-0.05, -0.24]];
/** @type {Corners} */
const ARROWHEAD = [[0.6, 0], [-0.35, 0.45], [-0.1, 0], [-0.35, -0.45]];
const BOULDER_CORNERS = 11;
const DARK = "#0b0e1799";

/** An angle of 0 also means none, so a kind has angles from when one of its entities is first seen with another. */
export class AngledKinds {
  /** @type {Set<string>} */
  #kinds = new Set();

  /** @param {readonly Entity[]} entities */
  update(entities) {
    for (const entity of entities) if (entity.angle) this.#kinds.add(entity.kind);
  }

  /** @param {Entity} entity */
  includes(entity) {
    return this.#kinds.has(entity.kind);
  }
}

/**
 * Fills a polygon that is turned by the entity's angle, and leaves it as the path.
 * @param {Context} ctx
 * @param {Entity} entity
 * @param {Corners} corners
 * @param {string} color
 */
function fillTurned(ctx, entity, corners, color) {
  const { x, y } = centreOf(entity);
  const radius = Math.min(entity.w, entity.h) / 2;
  const [cos, sin] = [radius * Math.cos(entity.angle), radius * Math.sin(entity.angle)];
  ctx.beginPath();
  for (const [ahead, aside] of corners) ctx.lineTo(x + ahead * cos - aside * sin, y + ahead * sin + aside * cos);
  ctx.closePath();
  ctx.fillStyle = color;
  ctx.fill();
}

/**
 * @param {Context} ctx
 * @param {Entity} entity
 */
export function drawArrowhead(ctx, entity) {
  fillTurned(ctx, entity, ARROWHEAD, DARK);
}

/**
 * Outlines the hull in the current stroke style.
 * @param {Context} ctx
 * @param {Entity} player
 * @param {string} color
 * @param {number} time
 */
export function drawShip(ctx, player, color, time) {
  if (Object(player.state).thrusting === true) {
    const tail = -1.7 - 0.25 * Math.sin(time * 40);
    fillTurned(ctx, player, [[-0.4, 0.45], [tail, 0], [-0.4, -0.45]], "#ff9f5b");
  }
  fillTurned(ctx, player, HULL, color);
  ctx.stroke();
  fillTurned(ctx, player, COCKPIT, DARK);
}

/**
 * Each boulder has its own uneven outline, close to the circle that collides.
 * @param {Context} ctx
 * @param {Entity} entity
 * @param {string} color
 */
export function drawBoulder(ctx, entity, color) {
  /** @type {Corners} */
  const corners = Array.from({ length: BOULDER_CORNERS }, (_, corner) => {
    const reach = 0.97 + 0.1 * Math.sin((identityOf(entity) % 97) * (corner + 1) + corner * corner);
    const bearing = (corner * TAU) / BOULDER_CORNERS;
    return [reach * Math.cos(bearing), reach * Math.sin(bearing)];
  });
  fillTurned(ctx, entity, corners, color);
  ctx.strokeStyle = "#ffffff59";
  ctx.lineWidth = 2;
  ctx.stroke();
  fillTurned(ctx, entity, ARROWHEAD.map(([ahead, aside]) => [0.45 + ahead / 2, aside / 2]), "#0b0e1759");
}
