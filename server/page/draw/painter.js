// Draws a frame of the match on the canvas, from the floor up.
/** @import { Client, Entity } from "../sdk/index.js" */
/** @import { Pen } from "./shapes.js" */
import { byId } from "../dom.js";
import { Camera } from "./camera.js";
import { Effects } from "./effects.js";
import { drawFloor, drawWalls } from "./level.js";
import { INK, colorOf } from "./palette.js";
import { drawHealth, drawName, drawPlayer, drawServerPlace } from "./players.js";
import { centreOf, overlaps } from "./shapes.js";
import { drawThing } from "./things.js";

const OVERHANG = 64; // world pixels: how far a glow or a name may reach past its entity
const WORLD_CORNER = 10;

export class Painter {
  camera = new Camera();
  /** How fast the match's time passes, which a replay may change. The camera keeps to the viewer's. */
  pace = 1;
  #client;
  #canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
  #pen = /** @type {Pen} */ (this.#canvas.getContext("2d", { alpha: false }));
  #effects = new Effects();
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  /** Seconds for which things have spun and pulsed. */
  #time = 0;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  /**
   * @param {Entity | undefined} focus your player, or the one that you follow
   * @param {number} elapsed seconds since the last frame
   * @param {boolean} withServerPlaces
   */
  paint(focus, elapsed, withServerPlaces) {
    const { match, entities } = this.#client;
    const size = this.#measure();
    if (!size.w || !size.h) return;
    if (match.state !== "paused" && !this.#reducedMotion.matches) this.#time += elapsed * this.pace;
    this.camera.follow(match, size, centreOf(focus ?? match), elapsed);
    this.#effects.update(this.#client, elapsed * this.pace);

    const { x, y, w, h } = this.camera.box;
    const near = { x: x - OVERHANG, y: y - OVERHANG, w: w + 2 * OVERHANG, h: h + 2 * OVERHANG };
    const shown = entities.filter((entity) => entity.visible && overlaps(entity, near));
    const players = shown.filter((entity) => entity.isPlayer);
    players.sort((a, b) => Number(a.id === focus?.id) - Number(b.id === focus?.id));

    this.#startFrame(size);
    this.#drawWorld(shown.filter((entity) => !entity.isPlayer && entity.alive), near);
    this.#drawPlayers(players, focus);
    if (withServerPlaces) for (const player of players) drawServerPlace(this.#pen, player);
    this.#effects.draw(this.#pen);
  }

  #measure() {
    const style = getComputedStyle(this.#canvas);
    const [x, y] = ["--covered-x", "--covered-y"].map((name) => parseFloat(style.getPropertyValue(name)) || 0);
    return { w: this.#canvas.clientWidth, h: this.#canvas.clientHeight, covered: { x, y } };
  }

  /**
   * Gives the canvas a pixel for each of the screen's, clears it, and sets the pen to the world's units.
   * @param {{ w: number, h: number }} size
   */
  #startFrame(size) {
    const width = Math.round(size.w * devicePixelRatio);
    const height = Math.round(size.h * devicePixelRatio);
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
    const pen = this.#pen;
    const zoom = this.camera.scale * devicePixelRatio;
    pen.resetTransform();
    pen.fillStyle = INK.night;
    pen.fillRect(0, 0, width, height);
    // Whole pixels, or edges would shimmer as the camera glides.
    pen.setTransform(zoom, 0, 0, zoom, -Math.round(this.camera.box.x * zoom), -Math.round(this.camera.box.y * zoom));
    pen.lineCap = pen.lineJoin = "round";
  }

  /**
   * @param {Entity[]} things
   * @param {import("./shapes.js").Box} near
   */
  #drawWorld(things, near) {
    const pen = this.#pen;
    const { match, walls, teams } = this.#client;
    pen.save();
    pen.beginPath();
    pen.roundRect(match.x, match.y, match.w, match.h, WORLD_CORNER);
    pen.clip();
    drawFloor(pen, match, this.camera.box);
    for (const thing of things.sort((a, b) => a.priority - b.priority)) {
      drawThing(pen, thing, colorOf(thing, teams), this.#time);
    }
    // Over the things, so that what passes through a wall goes out of sight.
    drawWalls(pen, walls.filter((wall) => wall.visible && overlaps(wall, near)));
    for (const thing of things) drawHealth(pen, thing);
    pen.restore();
  }

  /**
   * @param {Entity[]} players
   * @param {Entity | undefined} focus
   */
  #drawPlayers(players, focus) {
    const pen = this.#pen;
    for (const player of players) {
      const color = colorOf(player, this.#client.teams);
      drawPlayer(pen, player, color, { isFocus: player.id === focus?.id, time: this.#time });
    }
    for (const player of players) {
      drawHealth(pen, player);
      drawName(pen, player, { isFocus: player.id === focus?.id, scale: this.camera.scale });
    }
  }
}
