// Draws a frame of the match on the canvas, from the floor up.
/** @import { Client, Entity } from "../sdk/index.js" */
/** @import { LevelArt } from "./art/level-art.js" */
/** @import { Context } from "./shapes.js" */
import { artOf } from "./art/level-art.js";
import { byId } from "../dom.js";
import { AngledKinds } from "./angles.js";
import { Camera } from "./camera.js";
import { Effects } from "./effects.js";
import { drawFloor } from "./level.js";
import { COLORS, colorOf } from "./palette.js";
import { drawCaption, drawHealth, drawName, drawPlayer, drawServerPosition } from "./players.js";
import { centreOf, grow, overlaps } from "./shapes.js";
import { drawEntity } from "./entities.js";
import { WallLayer } from "./wall-layer.js";

const CULL_MARGIN = 64; // world pixels: how far a glow or a name may reach past its entity
const WORLD_CORNER = 10;

export class Renderer {
  camera = new Camera();
  /** Scales the time of animations and effects, for replays. The camera always moves in real time. */
  playbackRate = 1;
  #client;
  #canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
  #ctx = /** @type {Context} */ (this.#canvas.getContext("2d", { alpha: false }));
  #effects = new Effects();
  #angled = new AngledKinds();
  #walls = new WallLayer([]);
  /** @type {LevelArt | undefined} */
  #art;
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  /** The animation clock, in seconds. */
  #time = 0;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  /**
   * @param {Entity | undefined} focus your player, or the one that you follow
   * @param {number} elapsed seconds since the last frame
   * @param {boolean} withServerPositions
   */
  render(focus, elapsed, withServerPositions) {
    const { match, entities } = this.#client;
    const size = this.#measure();
    if (!size.w || !size.h) return;
    if (match.state !== "paused" && !this.#reducedMotion.matches) this.#time += elapsed * this.playbackRate;
    this.camera.follow(match, size, centreOf(focus ?? match), elapsed);
    this.#effects.update(this.#client, elapsed * this.playbackRate);
    this.#angled.update(entities);

    const near = grow(this.camera.box, CULL_MARGIN);
    const shown = entities.filter((entity) => entity.visible && overlaps(entity, near));
    this.#art = artOf(match);
    this.#art?.sprites.update(shown);
    if (this.#art) this.#art.tiles.time = 1000 * this.#time;
    const players = shown.filter((entity) => entity.isPlayer);
    players.sort((a, b) => Number(a.id === focus?.id) - Number(b.id === focus?.id));

    this.#startFrame(size);
    const others = shown.filter((entity) => !entity.isPlayer && entity.alive);
    this.#withinWorld(() => this.#drawWorld(others));
    this.#drawPlayers(players, focus);
    if (this.#art) this.#withinWorld(() => this.#art?.drawAbove(this.#ctx, this.camera.box));
    this.#drawLabels([...others, ...players], focus);
    if (withServerPositions) for (const player of players) drawServerPosition(this.#ctx, player);
    this.#effects.draw(this.#ctx);
  }

  #measure() {
    const style = getComputedStyle(this.#canvas);
    const [x, y] = ["--covered-x", "--covered-y"].map((name) => parseFloat(style.getPropertyValue(name)) || 0);
    return { w: this.#canvas.clientWidth, h: this.#canvas.clientHeight, covered: { x, y } };
  }

  /**
   * Sizes the canvas in device pixels, clears it, and sets the transform to world coordinates.
   * @param {{ w: number, h: number }} size
   */
  #startFrame(size) {
    const width = Math.round(size.w * devicePixelRatio);
    const height = Math.round(size.h * devicePixelRatio);
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
    const ctx = this.#ctx;
    const zoom = this.camera.scale * devicePixelRatio;
    ctx.resetTransform();
    ctx.fillStyle = COLORS.background;
    ctx.fillRect(0, 0, width, height);
    // The offset is rounded to whole pixels, or edges would shimmer as the camera moves.
    ctx.setTransform(zoom, 0, 0, zoom, -Math.round(this.camera.box.x * zoom), -Math.round(this.camera.box.y * zoom));
    ctx.lineCap = ctx.lineJoin = "round";
  }

  /** @param {() => void} draw */
  #withinWorld(draw) {
    const { x, y, w, h } = this.#client.match;
    this.#ctx.save();
    this.#ctx.beginPath();
    // Without a GPU, copying through a rounded clip is slow.
    if (this.#art) this.#ctx.rect(x, y, w, h);
    else this.#ctx.roundRect(x, y, w, h, WORLD_CORNER);
    this.#ctx.clip();
    draw();
    this.#ctx.restore();
  }

  /** @param {Entity[]} entities */
  #drawWorld(entities) {
    const [ctx, art, shown] = [this.#ctx, this.#art, this.camera.box];
    const { match, shapes, teams } = this.#client;
    if (art?.plainWalls) {
      ctx.fillStyle = art.background ?? COLORS.floor;
      ctx.fillRect(match.x, match.y, match.w, match.h);
    } else {
      drawFloor(ctx, match, shown);
    }
    art?.drawBelow(ctx, shown);
    for (const entity of entities.sort((a, b) => a.priority - b.priority)) {
      const [color, hasAngle] = [colorOf(entity, teams), this.#angled.includes(entity)];
      if (art?.sprites.draw(ctx, entity, color, hasAngle)) continue;
      drawEntity(ctx, entity, color, { hasAngle, time: this.#time });
    }
    // Walls are drawn over entities, so that an entity passing through a wall is hidden.
    const walls = art?.plainWalls ?? shapes;
    if (walls !== this.#walls.shapes) this.#walls = new WallLayer(walls);
    this.#walls.draw(ctx, shown);
  }

  /**
   * @param {Entity[]} players
   * @param {Entity | undefined} focus
   */
  #drawPlayers(players, focus) {
    for (const player of players) {
      const color = colorOf(player, this.#client.teams);
      const hasAngle = this.#angled.includes(player);
      const moment = { isFocus: player.id === focus?.id, hasAngle, time: this.#time };
      drawPlayer(this.#ctx, player, color, moment, this.#art?.sprites);
    }
  }

  /**
   * @param {Entity[]} entities
   * @param {Entity | undefined} focus
   */
  #drawLabels(entities, focus) {
    const { scale } = this.camera;
    for (const entity of entities) {
      drawHealth(this.#ctx, entity);
      drawCaption(this.#ctx, entity, scale);
      if (entity.isPlayer) drawName(this.#ctx, entity, { isFocus: entity.id === focus?.id, scale });
    }
  }
}
