// Outlines and glows that the other drawing modules share.

/** @typedef {CanvasRenderingContext2D} Context */
/** @typedef {{ x: number, y: number, w: number, h: number }} Box */

export const TAU = 2 * Math.PI;

const GLOW_SIZE = 64;
const MAX_GLOWS = 128; // rules may change a colour at every tick

/** @type {Map<string, HTMLCanvasElement>} */
const glows = new Map();

/** @param {Box} box */
export function centreOf({ x, y, w, h }) {
  return { x: x + w / 2, y: y + h / 2 };
}

/**
 * A number that stays the same when a predicted spawn becomes the server's entity, which changes its id.
 * @param {{ id: number, predictedId: number }} entity
 */
export function identityOf({ id, predictedId }) {
  return predictedId || id;
}

/**
 * @param {Box} a
 * @param {Box} b
 */
export function overlaps(a, b) {
  return a.x <= b.x + b.w && b.x <= a.x + a.w && a.y <= b.y + b.h && b.y <= a.y + a.h;
}

/**
 * @param {Box} box
 * @param {number} margin
 */
export function grow({ x, y, w, h }, margin) {
  return { x: x - margin, y: y - margin, w: w + 2 * margin, h: h + 2 * margin };
}

/**
 * Starts a path around a box or a ball.
 * @param {Context} ctx
 * @param {Box & { round?: boolean }} shape
 * @param {number} [margin] by which to grow it
 */
export function outline(ctx, { x, y, w, h, round }, margin = 0) {
  const corner = round ? Math.min(w, h) / 2 : Math.min(w * 0.28, h * 0.28, 7);
  ctx.beginPath();
  ctx.roundRect(x - margin, y - margin, w + 2 * margin, h + 2 * margin, Math.max(corner + margin, 0));
}

/**
 * @param {Context} ctx
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} color
 */
export function disc(ctx, x, y, radius, color) {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, TAU);
  ctx.fillStyle = color;
  ctx.fill();
}

/**
 * Starts a path around a star, whose points are at `outer` and whose notches are at `inner`.
 * @param {Context} ctx
 * @param {{ x: number, y: number }} centre
 * @param {{ points: number, outer: number, inner: number, angle: number }} form
 */
export function star(ctx, { x, y }, { points, outer, inner, angle }) {
  ctx.beginPath();
  for (let corner = 0; corner < 2 * points; corner++) {
    const radius = corner % 2 ? inner : outer;
    const bearing = angle + (corner * Math.PI) / points;
    ctx.lineTo(x + radius * Math.cos(bearing), y + radius * Math.sin(bearing));
  }
  ctx.closePath();
}

/** @param {string} color as #rrggbb */
function paintGlow(color) {
  const sprite = Object.assign(document.createElement("canvas"), { width: GLOW_SIZE, height: GLOW_SIZE });
  const ctx = /** @type {Context} */ (sprite.getContext("2d"));
  const middle = GLOW_SIZE / 2;
  const fade = ctx.createRadialGradient(middle, middle, 0, middle, middle, middle);
  fade.addColorStop(0, `${color}80`);
  fade.addColorStop(0.5, `${color}26`);
  fade.addColorStop(1, `${color}00`);
  ctx.fillStyle = fade;
  ctx.fillRect(0, 0, GLOW_SIZE, GLOW_SIZE);
  return sprite;
}

/**
 * Draws a glow from a sprite, because the canvas's own blur is too slow on phones.
 * @param {Context} ctx
 * @param {{ x: number, y: number }} centre
 * @param {number} radius
 * @param {string} color as #rrggbb
 */
export function glow(ctx, { x, y }, radius, color) {
  if (glows.size > MAX_GLOWS) glows.clear();
  const sprite = glows.get(color) ?? paintGlow(color);
  glows.set(color, sprite);
  ctx.drawImage(sprite, x - radius, y - radius, 2 * radius, 2 * radius);
}
