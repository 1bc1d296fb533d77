// Finds hitscan shots. A game can show one only as a row of still specks, which is too brief and sparse to see.
/** @import { Entity } from "../sdk/index.js" */
import { centreOf } from "./shapes.js";
import { isSpeck } from "./things.js";

const STRAYING = 2; // pixels off the line that a speck may lie

/**
 * @param {Entity[]} row
 * @param {Entity} next
 */
function continues(row, next) {
  const last = row[row.length - 1];
  if (next.kind !== last.kind || next.id !== last.id + 1) return false;
  if (row.length < 2) return true;
  const before = row[row.length - 2];
  return Math.hypot(2 * last.x - before.x - next.x, 2 * last.y - before.y - next.y) <= STRAYING;
}

export class BeamFinder {
  /** Ids only rise, so whatever is past this one was spawned since the last frame. */
  #newestId = Infinity;

  /**
   * Returns each evenly spaced row of specks that has just appeared.
   * @param {readonly Entity[]} entities oldest first
   */
  find(entities) {
    /** @type {Entity[][]} */
    const rows = [];
    for (const entity of entities) {
      const isNew = entity.id > this.#newestId && !entity.tiledId;
      if (!isNew || entity.isPlayer || !entity.visible || entity.vx || entity.vy || !isSpeck(entity)) continue;
      const row = rows.at(-1);
      if (row && continues(row, entity)) row.push(entity);
      else rows.push([entity]);
    }
    const newest = entities.at(-1)?.id ?? 0;
    this.#newestId = this.#newestId === Infinity ? newest : Math.max(this.#newestId, newest);
    return rows
      .filter((row) => row.length > 1)
      .map((row) => ({ speck: row[0], from: centreOf(row[0]), to: centreOf(row[row.length - 1]) }));
  }
}
