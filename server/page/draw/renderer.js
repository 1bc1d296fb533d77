// Draws a frame of the match on the canvas, from the floor up.
/** @import { Client, Entity } from "../sdk/index.js" */
/** @import { Context } from "./shapes.js" */
import { byId } from "../dom.js";
import { AngledKinds } from "./angles.js";
import { Camera } from "./camera.js";
import { Effects } from "./effects.js";
import { drawFloor } from "./level.js";
import { COLORS, colorOf } from "./palette.js";
import { drawHealth, drawName, drawPlayer, drawServerPosition } from "./players.js";
import { centreOf, overlaps } from "./shapes.js";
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
  #walls = new WallLayer();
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

    const { x, y, w, h } = this.camera.box;
    const near = { x: x - CULL_MARGIN, y: y - CULL_MARGIN, w: w + 2 * CULL_MARGIN, h: h + 2 * CULL_MARGIN };
    const shown = entities.filter((entity) => entity.visible && overlaps(entity, near));
    const players = shown.filter((entity) => entity.isPlayer);
    players.sort((a, b) => Number(a.id === focus?.id) - Number(b.id === focus?.id));

    this.#startFrame(size);
    this.#drawWorld(shown.filter((entity) => !entity.isPlayer && entity.alive));
    this.#drawPlayers(players, focus);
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

  /** @param {Entity[]} entities */
  #drawWorld(entities) {
    const ctx = this.#ctx;
    const { match, shapes, teams } = this.#client;
    ctx.save();
    ctx.beginPath();
    ctx.roundRect(match.x, match.y, match.w, match.h, WORLD_CORNER);
    ctx.clip();
    drawFloor(ctx, match, this.camera.box);
    for (const entity of entities.sort((a, b) => a.priority - b.priority)) {
      drawEntity(ctx, entity, colorOf(entity, teams), { hasAngle: this.#angled.includes(entity), time: this.#time });
    }
    // Walls are drawn over entities, so that an entity passing through a wall is hidden.
    this.#walls.draw(ctx, shapes, this.camera.box);
    for (const entity of entities) drawHealth(ctx, entity);
    ctx.restore();
  }

  /**
   * @param {Entity[]} players
   * @param {Entity | undefined} focus
   */
  #drawPlayers(players, focus) {
    const ctx = this.#ctx;
    for (const player of players) {
      const color = colorOf(player, this.#client.teams);
      const hasAngle = this.#angled.includes(player);
      drawPlayer(ctx, player, color, { isFocus: player.id === focus?.id, hasAngle, time: this.#time });
    }
    for (const player of players) {
      drawHealth(ctx, player);
      drawName(ctx, player, { isFocus: player.id === focus?.id, scale: this.camera.scale });
    }
  }
}
