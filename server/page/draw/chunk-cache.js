// Keeps what seldom changes as square chunks of the screen, and copies those at each frame. Drawing thousands of
// tiles or paths again and again is too slow without a GPU.
/** @import { Box, Context } from "./shapes.js" */

const SIDE = 256; // device pixels
const SPARE_MS = 3; // of a frame, for chunks that are out of date or just out of sight

/**
 * Returns undefined if the area is empty. Otherwise it returns a function that draws the area, and gives the time at
 * which the drawing goes out of date.
 * @typedef {(area: Box) => ((ctx: Context) => number) | undefined} Painter
 */
/** @typedef {{ canvas?: HTMLCanvasElement, expires: number }} Chunk */

export class ChunkCache {
  #painter;
  #zoom = 0;
  /** Those in sight or next to it, by place. @type {Map<string, Chunk>} */
  #chunks = new Map();

  /** @param {Painter} painter */
  constructor(painter) {
    this.#painter = painter;
  }

  /**
   * @param {Context} ctx
   * @param {number} [time] on the clock of the painter's results
   */
  draw(ctx, time = 0) {
    const { a: zoom, e, f } = ctx.getTransform();
    const [left, top] = [Math.round(e), Math.round(f)];
    const { width, height } = ctx.canvas;
    const kept = zoom === this.#zoom ? this.#chunks : new Map();
    this.#zoom = zoom;
    this.#chunks = new Map();
    const places = [];
    for (let y = (Math.floor(-top / SIDE) - 1) * SIDE; top + y < height + SIDE; y += SIDE) {
      for (let x = (Math.floor(-left / SIDE) - 1) * SIDE; left + x < width + SIDE; x += SIDE) {
        const key = `${x},${y}`;
        const isShown = left + x > -SIDE && left + x < width && top + y > -SIDE && top + y < height;
        places.push({ x, y, key, isShown, chunk: kept.get(key) ?? { expires: -Infinity } });
      }
    }

    const deadline = performance.now() + SPARE_MS;
    ctx.save();
    ctx.resetTransform();
    // The longest out of date come first, so that each gets its turn.
    for (const { x, y, key, isShown, chunk } of places.sort((a, b) => a.chunk.expires - b.chunk.expires || 0)) {
      const isNew = chunk.expires === -Infinity;
      const isWanted = isNew || (isShown && chunk.expires <= time);
      if (isWanted && ((isNew && isShown) || performance.now() < deadline)) this.#paint(chunk, x, y);
      this.#chunks.set(key, chunk);
      if (isShown && chunk.canvas) ctx.drawImage(chunk.canvas, left + x, top + y);
    }
    ctx.restore();
  }

  /**
   * @param {Chunk} chunk
   * @param {number} x in device pixels from the world's origin
   * @param {number} y
   */
  #paint(chunk, x, y) {
    const zoom = this.#zoom;
    const draw = this.#painter({ x: x / zoom, y: y / zoom, w: SIDE / zoom, h: SIDE / zoom });
    chunk.expires = Infinity;
    if (!draw) return;
    chunk.canvas ??= Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
    const ctx = /** @type {Context} */ (chunk.canvas.getContext("2d"));
    ctx.resetTransform();
    ctx.clearRect(0, 0, SIDE, SIDE);
    ctx.setTransform(zoom, 0, 0, zoom, -x, -y);
    chunk.expires = draw(ctx);
  }
}
