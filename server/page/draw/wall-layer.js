// Draws the walls as plain shapes: directly, or from a cache where many are in sight.
/** @import { Shape } from "../sdk/index.js" */
/** @import { Box, Context } from "./shapes.js" */
import { BoxIndex } from "./box-index.js";
import { ChunkCache } from "./chunk-cache.js";
import { drawWalls } from "./level.js";
import { grow } from "./shapes.js";

const MARGIN = 32; // world pixels: how far a shadow or a ledge may reach past its wall
const MAX_DRAWN_DIRECTLY = 100;

export class WallLayer {
  shapes;
  #index;
  #cache = new ChunkCache((area) => this.#painterOf(area));

  /** @param {readonly Shape[]} shapes */
  constructor(shapes) {
    this.shapes = shapes;
    this.#index = new BoxIndex(shapes.filter((shape) => shape.visible));
  }

  /**
   * @param {Context} ctx
   * @param {Box} shown
   */
  draw(ctx, shown) {
    const near = this.#index.within(grow(shown, MARGIN));
    if (near.length > MAX_DRAWN_DIRECTLY) this.#cache.draw(ctx);
    else drawWalls(ctx, near);
  }

  /** @param {Box} area */
  #painterOf(area) {
    const shapes = this.#index.within(grow(area, MARGIN));
    if (!shapes.length) return undefined;
    return (/** @type {Context} */ ctx) => {
      ctx.lineCap = ctx.lineJoin = "round";
      drawWalls(ctx, shapes);
      return Infinity;
    };
  }
}
