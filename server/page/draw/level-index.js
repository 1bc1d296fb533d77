// Finds the level's visible shapes near the camera, so that a frame's cost does not grow with the map.
/** @import { Shape } from "../sdk/index.js" */
/** @import { Box } from "./shapes.js" */
import { overlaps } from "./shapes.js";

const CELL = 256;
const ROW = 1 << 16; // more cells than any level is wide

export class LevelIndex {
  /** Each small shape, by the cell of its top-left corner. @type {Map<number, Shape[]>} */
  #cells = new Map();
  /** @type {Shape[]} */
  #large = [];

  /** @param {readonly Shape[]} shapes */
  constructor(shapes) {
    this.shapes = shapes;
    for (const shape of shapes) {
      if (!shape.visible) continue;
      const key = Math.floor(shape.y / CELL) * ROW + Math.floor(shape.x / CELL);
      const list = shape.w > CELL || shape.h > CELL ? this.#large : this.#cells.get(key);
      if (list) list.push(shape);
      else this.#cells.set(key, [shape]);
    }
  }

  /** @param {Box} area */
  within(area) {
    const lists = [this.#large];
    for (let row = Math.floor(area.y / CELL) - 1; row * CELL <= area.y + area.h; row++) {
      for (let column = Math.floor(area.x / CELL) - 1; column * CELL <= area.x + area.w; column++) {
        lists.push(this.#cells.get(row * ROW + column) ?? []);
      }
    }
    return lists.flatMap((list) => list.filter((shape) => overlaps(shape, area)));
  }
}
