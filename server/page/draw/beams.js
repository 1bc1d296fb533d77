// Finds hitscan shots. A game can show one only as a row of stationary projectiles, which is too brief and
// sparse to see.
/** @import { Entity } from "../sdk/index.js" */
import { centreOf, identityOf } from "./shapes.js";
import { isProjectile } from "./entities.js";

const TOLERANCE = 2; // how many pixels a projectile may lie off the line

/**
 * @param {Entity[]} row
 * @param {Entity} next
 */
function continues(row, next) {
  const last = row[row.length - 1];
  if (next.kind !== last.kind || Math.abs(identityOf(next) - identityOf(last)) !== 1) return false;
  if (row.length < 2) return true;
  const before = row[row.length - 2];
  return Math.hypot(2 * last.x - before.x - next.x, 2 * last.y - before.y - next.y) <= TOLERANCE;
}

export class BeamFinder {
  /** Ids only increase, so an entity with a higher id than this was spawned since the last frame. */
  #newestId = Infinity;
  /** The last frame's predicted spawns. They are not new when they get the server's ids. @type {Set<number>} */
  #predicted = new Set();

  /**
   * Returns each evenly spaced row of projectiles that has just appeared.
   * @param {readonly Entity[]} entities oldest first
   */
  find(entities) {
    /** @type {Entity[][]} */
    const rows = [];
    for (const entity of entities) {
      const { id, predictedId, tiledId } = entity;
      const isNew = predictedId ? !this.#predicted.has(predictedId) : id > this.#newestId && !tiledId;
      if (!isNew || entity.isPlayer || !entity.visible || entity.vx || entity.vy || !isProjectile(entity)) continue;
      const row = rows.at(-1);
      if (row && continues(row, entity)) row.push(entity);
      else rows.push([entity]);
    }
    this.#predicted = new Set(entities.map(({ predictedId }) => predictedId).filter(Boolean));
    const newest = entities.filter(({ predictedId }) => !predictedId).at(-1)?.id ?? 0;
    this.#newestId = this.#newestId === Infinity ? newest : Math.max(this.#newestId, newest);
    return rows
      .filter((row) => row.length > 1)
      .map((row) => ({ projectile: row[0], from: centreOf(row[0]), to: centreOf(row[row.length - 1]) }));
  }
}
