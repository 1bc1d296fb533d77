// Finds hitscan shots. A game can show one only as a row of stationary projectiles, which is too brief and
// sparse to see.
/** @import { Entity } from "../sdk/index.js" */
import { centreOf } from "./shapes.js";
import { isProjectile } from "./entities.js";

const TOLERANCE = 2; // how many pixels a projectile may lie off the line

/**
 * @param {Entity[]} row
 * @param {Entity} next
 */
function continues(row, next) {
  const last = row[row.length - 1];
  if (next.kind !== last.kind || next.id !== last.id + 1) return false;
  if (row.length < 2) return true;
  const before = row[row.length - 2];
  return Math.hypot(2 * last.x - before.x - next.x, 2 * last.y - before.y - next.y) <= TOLERANCE;
}

export class BeamFinder {
  /** Ids only increase, so an entity with a higher id than this was spawned since the last frame. */
  #newestId = Infinity;

  /**
   * Returns each evenly spaced row of projectiles that has just appeared.
   * @param {readonly Entity[]} entities oldest first
   */
  find(entities) {
    /** @type {Entity[][]} */
    const rows = [];
    for (const entity of entities) {
      const isNew = entity.id > this.#newestId && !entity.tiledId;
      if (!isNew || entity.isPlayer || !entity.visible || entity.vx || entity.vy || !isProjectile(entity)) continue;
      const row = rows.at(-1);
      if (row && continues(row, entity)) row.push(entity);
      else rows.push([entity]);
    }
    const newest = entities.at(-1)?.id ?? 0;
    this.#newestId = this.#newestId === Infinity ? newest : Math.max(this.#newestId, newest);
    return rows
      .filter((row) => row.length > 1)
      .map((row) => ({ projectile: row[0], from: centreOf(row[0]), to: centreOf(row[row.length - 1]) }));
  }
}
