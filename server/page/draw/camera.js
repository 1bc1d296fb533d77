// Chooses what the canvas shows: the whole world if it is legible at that size, or else the area around a player.
/** @import { Match } from "../sdk/index.js" */

/** @typedef {{ x: number, y: number }} Point */
/** The canvas's size in CSS pixels, and how far the controls overlap it from its edges. */
/** @typedef {{ w: number, h: number, covered: Point }} Size */

const PADDING = 8; // CSS pixels around a world that fits
const SMALLEST_FIT = 0.62;
const LARGEST_FIT = 3;
const FOLLOW_RATE = 9; // per second: how fast the gap to the player decays
const VIEW_SLACK = 48; // world pixels: half of the margin that the server adds to a game's view

/**
 * @param {number} value
 * @param {number} lowest
 * @param {number} highest
 */
function clamp(value, lowest, highest) {
  return Math.min(Math.max(value, lowest), highest);
}

/**
 * @param {Match} match
 * @param {Size} size
 */
function chooseScale(match, size) {
  const fitting = Math.min((size.w - 2 * PADDING) / match.w, (size.h - 2 * PADDING) / match.h, LARGEST_FIT);
  const following = clamp(Math.sqrt(size.w * size.h) / 800, 0.8, 2);
  const wanted = fitting >= Math.max(SMALLEST_FIT, following / 2) ? fitting : following;
  // The server sends nothing outside the game's view, so entities would vanish at the edges of a wider picture.
  const across = match.viewW && match.viewW < 2 * match.w ? size.w / match.viewW : 0;
  const down = match.viewH && match.viewH < 2 * match.h ? size.h / match.viewH : 0;
  return Math.max(wanted, across, down);
}

/**
 * Clamps the camera's centre on one axis. The camera stops once the world's edge is clear of the controls, unless that
 * would show an area outside the game's view.
 * @param {number} wanted
 * @param {{ start: number, length: number, shown: number, covered: number, view: number, focus: number }} axis
 */
function confine(wanted, { start, length, shown, covered, view, focus }) {
  const half = shown / 2 - covered;
  const inside = shown >= length ? start + length / 2 : clamp(wanted, start + half, start + length - half);
  if (!view || view >= 2 * length) return inside;
  const leeway = (view - shown) / 2 + VIEW_SLACK;
  return clamp(inside, focus - leeway, focus + leeway);
}

export class Camera {
  /** CSS pixels per world pixel. */
  scale = 1;
  /** The part of the world that is shown. */
  box = { x: 0, y: 0, w: 0, h: 0 };
  /** @type {Point | undefined} */
  #centre;

  /**
   * @param {Match} match
   * @param {Size} size of the canvas
   * @param {Point} focus
   * @param {number} elapsed seconds since the last frame
   */
  follow(match, size, focus, elapsed) {
    this.scale = chooseScale(match, size);
    const w = size.w / this.scale;
    const h = size.h / this.scale;
    const from = this.#centre ?? focus;
    const share = 1 - Math.exp(-FOLLOW_RATE * elapsed);
    const across = { start: match.x, length: match.w, shown: w, view: match.viewW, focus: focus.x };
    const down = { start: match.y, length: match.h, shown: h, view: match.viewH, focus: focus.y };
    const x = confine(from.x + (focus.x - from.x) * share, { ...across, covered: size.covered.x / this.scale });
    const y = confine(from.y + (focus.y - from.y) * share, { ...down, covered: size.covered.y / this.scale });
    this.#centre = { x, y };
    this.box = { x: x - w / 2, y: y - h / 2, w, h };
  }

  /** @param {Point} point on the canvas, in CSS pixels */
  toWorld({ x, y }) {
    return { x: this.box.x + x / this.scale, y: this.box.y + y / this.scale };
  }
}
