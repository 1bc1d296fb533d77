// Draws an entity as the tile object that placed it, or as its kind's tile.
/** @import { Entity } from "../../sdk/index.js" */
/** @import { Box, Context } from "../shapes.js" */
/** @import { Tiles } from "./tiles.js" */
/** @import { LevelEntry, Sprite } from "./types.js" */
import { centreOf, identityOf } from "../shapes.js";
import { FLIPPED_ACROSS, drawPicture } from "./tiles.js";

const LEAST_RUNNING_SPEED = 8; // pixels a second
const SMALLEST_BODY = 1 / 3; // of its tile, for the tile to keep its own size
const MOST_DISTORTION = 1.5; // past this, a tile is repeated along the entity
const MAX_REPEATS = 256;

/**
 * Most specific first.
 * @param {Entity} entity
 */
function posesOf({ state, canJump, grounded, vx, vy }) {
  const poses = Object.keys(state).filter((flag) => state[flag] === true);
  if (canJump && !grounded) poses.push("jumping");
  if (Math.hypot(vx, canJump ? 0 : vy) >= LEAST_RUNNING_SPEED) poses.push("running");
  return poses;
}

/**
 * Where to draw a kind's tile, about the entity's centre. A body is most often a little smaller than its picture.
 * @param {Entity} entity
 * @param {{ width: number, height: number }} picture
 * @returns {Box[]}
 */
function fit({ w, h, canJump }, { width, height }) {
  const [across, down] = [w / width, h / height];
  const cover = Math.max(across, down);
  const keepsSize = cover >= SMALLEST_BODY && cover <= 1;
  if (keepsSize || cover <= MOST_DISTORTION * Math.min(across, down)) {
    const size = keepsSize ? { w: width, h: height } : { w: width * cover, h: height * cover };
    return [{ x: -size.w / 2, y: canJump ? h / 2 - size.h : -size.h / 2, ...size }];
  }
  const count = Math.min(Math.round(cover / Math.min(across, down)), MAX_REPEATS);
  return Array.from({ length: count }, (_, at) =>
    across > down
      ? { x: (at / count - 0.5) * w, y: -h / 2, w: w / count, h }
      : { x: -w / 2, y: (at / count - 0.5) * h, w, h: h / count });
}

export class Sprites {
  #tiles;
  #sprites;
  #placed;
  /** An entity that stops keeps looking the way it went. @type {Set<number>} */
  #facingLeft = new Set();

  /**
   * @param {Tiles} tiles
   * @param {LevelEntry} entry
   */
  constructor(tiles, { sprites, placed }) {
    this.#tiles = tiles;
    this.#sprites = new Map(Object.entries(sprites));
    this.#placed = placed;
  }

  /** @param {readonly Entity[]} entities */
  update(entities) {
    const before = this.#facingLeft;
    this.#facingLeft = new Set();
    for (const entity of entities) {
      const heading = entity.facingX || (Math.abs(entity.vx) >= LEAST_RUNNING_SPEED ? entity.vx : 0);
      if (heading < 0 || (!heading && before.has(identityOf(entity)))) this.#facingLeft.add(identityOf(entity));
    }
  }

  /**
   * Returns false if the entity has no picture.
   * @param {Context} ctx
   * @param {Entity} entity
   * @param {string} color for a tile that asks to be tinted
   * @param {boolean} hasAngle
   */
  draw(ctx, entity, color, hasAngle) {
    const { kind, tiledId, w, h } = entity;
    const placed = this.#placed[tiledId];
    /** @type {Sprite | undefined} */
    const own = placed ? { ...this.#sprites.get(kind), gid: placed } : this.#sprites.get(kind);
    const sprite = posesOf(entity).map((pose) => this.#sprites.get(`${kind}.${pose}`)).find(Boolean) ?? own;
    const picture = sprite && this.#tiles.picture(sprite.gid, sprite.tint ? color : "");
    if (!picture) return false;

    const boxes = placed || sprite.stretch ? [{ x: -w / 2, y: -h / 2, w, h }] : fit(entity, picture);
    // A placed tile is as its author flipped it, unless its kind has a facing.
    const turnsAround = !hasAngle && (!placed || entity.facingX || entity.facingY);
    const flips = turnsAround ? (this.#facingLeft.has(identityOf(entity)) ? FLIPPED_ACROSS : 0) : (placed ?? 0);
    const { x, y } = centreOf(entity);
    ctx.save();
    ctx.imageSmoothingEnabled = boxes[0].w * ctx.getTransform().a < picture.width;
    ctx.translate(x, y);
    ctx.rotate(entity.angle);
    for (const box of boxes) drawPicture(ctx, picture, flips, box);
    ctx.restore();
    return true;
  }
}
