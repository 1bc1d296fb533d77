// Entities other than players. A kind's look follows from what it is and does, never from its name.
/** @import { Entity } from "../sdk/index.js" */
/** @import { Pen } from "./shapes.js" */
import { drawLedge } from "./level.js";
import { INK } from "./palette.js";
import { TURN, centreOf, disc, glow, outline, star } from "./shapes.js";

/** @typedef {(pen: Pen, thing: Entity, color: string, time: number) => void} Look */

const SPECK_SIZE = 12;
const TREASURE_SIZE = 20;
const TRAIL_SECONDS = 0.05;
const STRIPE_GAP = 11;
const MAX_STRIPES = 100;
const SHADE = "#00000047";
const WARNING = "#0b0e1799";
const SHINE = "#ffffff38";

/** @param {Entity} thing */
export function isSpeck(thing) {
  return Math.max(thing.w, thing.h) <= SPECK_SIZE && !thing.isPickup && !thing.solid && thing.priority >= 0;
}

/** @param {Entity} thing */
function isScenery(thing) {
  return thing.priority < 0 && !thing.isPickup && !thing.isHarmful && !thing.solid;
}

/** @type {Look} */
function scenery(pen, thing, color) {
  pen.fillStyle = color;
  if (thing.round) disc(pen, thing.x + thing.w / 2, thing.y + thing.h / 2, thing.w / 2, color);
  else pen.fillRect(thing.x, thing.y, thing.w, thing.h);
}

/** @type {Look} */
function speck(pen, thing, color) {
  const centre = centreOf(thing);
  glow(pen, centre, thing.w * 2, color);
  pen.beginPath();
  pen.moveTo(centre.x, centre.y);
  pen.lineTo(centre.x - thing.vx * TRAIL_SECONDS, centre.y - thing.vy * TRAIL_SECONDS);
  pen.strokeStyle = `${color}66`;
  pen.lineWidth = thing.w * 0.7;
  pen.stroke();
  outline(pen, thing);
  pen.fillStyle = color;
  pen.fill();
}

/** @type {Look} */
function pickup(pen, thing, color, time) {
  const centre = centreOf(thing);
  const radius = Math.min(thing.w, thing.h) / 2;
  const pulse = Math.sin(time * 3 + thing.id);
  glow(pen, centre, radius * (2.6 + 0.25 * pulse), color);
  outline(pen, thing);
  pen.fillStyle = color;
  pen.fill();
  if (2 * radius >= TREASURE_SIZE) {
    disc(pen, centre.x, centre.y, radius * 0.78, SHADE);
    star(pen, centre, { points: 4, outer: radius * (0.68 + 0.06 * pulse), inner: radius * 0.22, angle: 0 });
    pen.fillStyle = "#ffffff";
    pen.fill();
  } else {
    outline(pen, thing, -radius * 0.38);
    pen.strokeStyle = SHADE;
    pen.lineWidth = radius * 0.2;
    pen.stroke();
  }
}

/** @type {Look} */
function saw(pen, thing, color, time) {
  const centre = centreOf(thing);
  const radius = thing.w / 2;
  glow(pen, centre, radius * 2, color);
  star(pen, centre, { points: 10, outer: radius * 1.12, inner: radius * 0.76, angle: time * TURN * 0.8 });
  pen.fillStyle = color;
  pen.fill();
  disc(pen, centre.x, centre.y, radius * 0.52, SHADE);
  disc(pen, centre.x, centre.y, radius * 0.22, INK.night);
}

/** @type {Look} */
function striped(pen, thing, color, time) {
  block(pen, thing, color, time);
  const { x, y, w, h } = thing;
  // A big hazard gets wider stripes, so that it costs no more to draw.
  const gap = Math.max(STRIPE_GAP, (w + h) / MAX_STRIPES);
  pen.save();
  outline(pen, thing, -Math.min(3, w / 4, h / 4));
  pen.clip();
  pen.beginPath();
  for (let along = gap / 2; along < w + h; along += gap) {
    pen.moveTo(x + along, y);
    pen.lineTo(x + along - h, y + h);
  }
  pen.strokeStyle = WARNING;
  pen.lineWidth = gap / 3;
  pen.stroke();
  pen.restore();
}

/** @type {Look} */
function block(pen, thing, color) {
  outline(pen, { ...thing, y: thing.y + 3 });
  pen.fillStyle = SHADE;
  pen.fill();
  outline(pen, thing);
  pen.fillStyle = color;
  pen.fill();
  if (Math.min(thing.w, thing.h) < 4) return;
  outline(pen, thing, -1);
  pen.strokeStyle = SHINE;
  pen.lineWidth = 2;
  pen.stroke();
}

/** A hazard on the move, with chevrons that point its way. @type {Look} */
function charger(pen, thing, color, time) {
  block(pen, thing, color, time);
  const { x, y } = centreOf(thing);
  const size = Math.min(thing.w, thing.h) * 0.22;
  const front = (Math.abs(thing.vx) > Math.abs(thing.vy) ? thing.w : thing.h) / 2 - 1.5 * size;
  pen.save();
  pen.translate(x, y);
  pen.rotate(Math.atan2(thing.vy, thing.vx));
  pen.beginPath();
  for (const tip of [front, front - 1.7 * size]) {
    pen.moveTo(tip - size, -size);
    pen.lineTo(tip, 0);
    pen.lineTo(tip - size, size);
  }
  pen.strokeStyle = WARNING;
  pen.lineWidth = size * 0.55;
  pen.stroke();
  pen.restore();
}

/**
 * @param {Entity} thing
 * @returns {Look}
 */
function lookOf(thing) {
  if (isScenery(thing)) return scenery;
  if (thing.isPickup) return pickup;
  if (isSpeck(thing)) return speck;
  if (thing.oneWay) return drawLedge;
  if (!thing.isHarmful) return block;
  if (thing.round) return saw;
  return thing.vx || thing.vy ? charger : striped;
}

/** @type {Look} */
export function drawThing(pen, thing, color, time) {
  lookOf(thing)(pen, thing, color, time);
}
