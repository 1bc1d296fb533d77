// Short visual effects for pickups, hits, deaths and beams.
/** @import { Client, GameEvent } from "../sdk/index.js" */
/** @import { Context } from "./shapes.js" */
import { BeamFinder } from "./beams.js";
import { COLORS, colorOf } from "./palette.js";
import { drawText } from "./players.js";
import { TAU, disc } from "./shapes.js";

/** @typedef {{ x: number, y: number }} Point */
/**
 * `progress` runs from 0 to 1.
 * @typedef {{ seconds: number, draw: (ctx: Context, progress: number) => void }} Effect
 */

const MAX_EFFECTS = 200;
const STALE_AFTER = 1; // seconds: what happened while the tab was hidden is not played back

/** @param {number} progress */
const easeOut = (progress) => 1 - (1 - progress) ** 3;

/**
 * @param {Point} at
 * @param {string} color
 * @param {number} reach
 * @returns {Effect}
 */
function burst({ x, y }, color, reach) {
  const sparks = Array.from({ length: reach / 3 }, () => ({ angle: Math.random() * TAU, share: Math.random() }));
  return {
    seconds: 0.5,
    draw(ctx, progress) {
      const radius = reach * easeOut(progress);
      ctx.beginPath();
      ctx.arc(x, y, radius * 0.8, 0, TAU);
      ctx.strokeStyle = color;
      ctx.lineWidth = 2.5 * (1 - progress);
      ctx.stroke();
      for (const { angle, share } of sparks) {
        const distance = radius * (0.5 + 0.7 * share);
        disc(ctx, x + distance * Math.cos(angle), y + distance * Math.sin(angle), 3 * (1 - progress), color);
      }
    },
  };
}

/**
 * @param {Point} at
 * @param {string} text
 * @param {string} color
 * @returns {Effect}
 */
function caption({ x, y }, text, color) {
  return {
    seconds: 0.9,
    draw: (ctx, progress) => drawText(ctx, text, { x, y: y - 36 - 20 * easeOut(progress), size: 16, color }),
  };
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {string} color
 * @returns {Effect}
 */
function beam(from, to, color) {
  return {
    seconds: 0.4,
    draw(ctx, progress) {
      ctx.beginPath();
      ctx.moveTo(from.x, from.y);
      ctx.lineTo(to.x, to.y);
      ctx.strokeStyle = `${color}38`;
      ctx.lineWidth = 12 * (1 - progress);
      ctx.stroke();
      ctx.strokeStyle = color;
      ctx.lineWidth = 3.5 * (1 - progress);
      ctx.stroke();
    },
  };
}

/**
 * @param {GameEvent} event
 * @param {Client} client
 * @returns {Effect[]}
 */
function effectsOf(event, client) {
  const spec = client.find(event.type === "pickup" ? event.other : event.entity);
  const color = spec ? colorOf(spec, client.teams) : COLORS.gold;
  if (event.type === "pickup") {
    const points = `${event.value > 0 ? "+" : ""}${event.value}`;
    return event.value ? [burst(event, color, 26), caption(event, points, color)] : [burst(event, color, 26)];
  }
  if (event.type === "hit") return [burst(event, COLORS.bad, 24), caption(event, `−${event.value}`, COLORS.bad)];
  return event.type === "death" ? [burst(event, color, 54)] : [];
}

export class Effects {
  /** @type {(Effect & { age: number })[]} */
  #running = [];
  #beams = new BeamFinder();

  /**
   * @param {Client} client
   * @param {number} elapsed
   */
  update(client, elapsed) {
    const { tick, tickRate } = client.match;
    const fresh = client.events.filter((event) => tick - event.tick < STALE_AFTER * tickRate);
    const started = [
      ...fresh.flatMap((event) => effectsOf(event, client)),
      ...this.#beams
        .find(client.entities)
        .map(({ projectile, from, to }) => beam(from, to, colorOf(projectile, client.teams))),
    ];
    for (const effect of this.#running) effect.age += elapsed;
    this.#running = this.#running
      .filter(({ age, seconds }) => age < seconds)
      .concat(started.map((effect) => ({ ...effect, age: 0 })))
      .slice(-MAX_EFFECTS);
  }

  /** @param {Context} ctx */
  draw(ctx) {
    for (const effect of this.#running) {
      const progress = effect.age / effect.seconds;
      ctx.globalAlpha = 1 - progress ** 3;
      effect.draw(ctx, progress);
    }
    ctx.globalAlpha = 1;
  }
}
