// Finds the parts of a level that are near the camera, so that a frame's cost does not grow with the map.
/** @import { Box } from "./shapes.js" */
import { overlaps } from "./shapes.js";

const CELL = 256;
const ROW = 1 << 16; // more cells than any level is wide

/** @template {Box} Part */
export class BoxIndex {
  /** Each small part, by the cell of its top-left corner. @type {Map<number, Part[]>} */
  #cells = new Map();
  /** @type {Part[]} */
  #large = [];

  /** @param {readonly Part[]} parts */
  constructor(parts) {
    for (const part of parts) {
      const key = Math.floor(part.y / CELL) * ROW + Math.floor(part.x / CELL);
      const list = part.w > CELL || part.h > CELL ? this.#large : this.#cells.get(key);
      if (list) list.push(part);
      else this.#cells.set(key, [part]);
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
    return lists.flatMap((list) => list.filter((part) => overlaps(part, area)));
  }
}
