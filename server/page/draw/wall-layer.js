// Draws the walls. Where many are in sight, it paints them once on tiles of the screen and copies those, since
// filling a thousand paths at every frame is too slow without a GPU.
/** @import { Shape } from "../sdk/index.js" */
/** @import { Box, Context } from "./shapes.js" */
import { drawWalls } from "./level.js";
import { LevelIndex } from "./level-index.js";

const TILE = 256; // device pixels
const MARGIN = 32; // world pixels: how far a shadow or a ledge may reach past its wall
const MAX_DRAWN_DIRECTLY = 100;

export class WallLayer {
  #index = new LevelIndex([]);
  #zoom = 0;
  /** The last frame's tiles, by place. An empty one is null. @type {Map<string, HTMLCanvasElement | null>} */
  #tiles = new Map();

  /**
   * @param {Context} ctx whose transform has an offset of whole device pixels
   * @param {readonly Shape[]} shapes
   * @param {Box} shown
   */
  draw(ctx, shapes, shown) {
    const { a: zoom, e: left, f: top } = ctx.getTransform();
    if (shapes !== this.#index.shapes || zoom !== this.#zoom) this.#tiles.clear();
    if (shapes !== this.#index.shapes) this.#index = new LevelIndex(shapes);
    this.#zoom = zoom;
    const near = this.#near(shown);
    if (near.length > MAX_DRAWN_DIRECTLY) this.#copyTiles(ctx, left, top);
    else drawWalls(ctx, near);
  }

  /** @param {Box} area */
  #near({ x, y, w, h }) {
    return this.#index.within({ x: x - MARGIN, y: y - MARGIN, w: w + 2 * MARGIN, h: h + 2 * MARGIN });
  }

  /**
   * @param {Context} ctx
   * @param {number} left where the world's origin is on the canvas
   * @param {number} top
   */
  #copyTiles(ctx, left, top) {
    const kept = this.#tiles;
    this.#tiles = new Map();
    ctx.save();
    ctx.resetTransform();
    for (let y = Math.floor(-top / TILE) * TILE; top + y < ctx.canvas.height; y += TILE) {
      for (let x = Math.floor(-left / TILE) * TILE; left + x < ctx.canvas.width; x += TILE) {
        const key = `${x},${y}`;
        const tile = kept.get(key) ?? this.#paint(x, y);
        this.#tiles.set(key, tile);
        if (tile) ctx.drawImage(tile, left + x, top + y);
      }
    }
    ctx.restore();
  }

  /**
   * @param {number} x in device pixels from the world's origin
   * @param {number} y
   */
  #paint(x, y) {
    const zoom = this.#zoom;
    const shapes = this.#near({ x: x / zoom, y: y / zoom, w: TILE / zoom, h: TILE / zoom });
    if (!shapes.length) return null;
    const tile = Object.assign(document.createElement("canvas"), { width: TILE, height: TILE });
    const ctx = /** @type {Context} */ (tile.getContext("2d"));
    ctx.setTransform(zoom, 0, 0, zoom, -x, -y);
    ctx.lineCap = ctx.lineJoin = "round";
    drawWalls(ctx, shapes);
    return tile;
  }
}
