// Moves a replay's client to any time, by playing forward from its current time or from the preceding keyframe.
/** @import { Block, Keyframe, ReplayFile } from "./file.js" */
import { Playback } from "../sdk/src/playback.js";
import { readReplay, unpack } from "./file.js";

export class ReplayPlayer {
  /** The renderer and the HUD read this like a spectator's client. */
  client;
  seconds = 0;
  ending;
  #file;
  #playback;
  #tickRate = 0;
  /** In ticks since the replay's first tick. */
  #time = Infinity;
  /** @type {Iterator<Block, undefined>} */
  #blocks = [].values();
  /** Unpacked ahead, so that no frame waits. @type {{ block: Block, bytes: Promise<Uint8Array> } | undefined} */
  #next;
  /** The block that is being played. @type {Block | undefined} */
  #current;
  /** @type {Set<Block>} */
  #damaged = new Set();
  #start;

  /** @param {Blob} blob */
  static async open(blob) {
    const file = await readReplay(blob);
    const playback = await Playback.open(file.header.match);
    for (const block of file.setup) playback.setup(await unpack(block));
    const replayPlayer = new ReplayPlayer(file, playback);
    await replayPlayer.goTo(0, false);
    return replayPlayer;
  }

  /**
   * @param {ReplayFile} file
   * @param {Playback} playback
   */
  constructor(file, playback) {
    this.#file = file;
    this.#start = file.keyframes[0].tick;
    this.#playback = playback;
    this.client = playback.spectator;
    this.ending = file.ending;
    playback.rewind(file.header.first_tick);
    this.#tickRate = this.client.match.tickRate;
    this.seconds = Math.max(file.views[file.views.length - 1].tick - this.#start, 0) / this.#tickRate;
  }

  /**
   * Returns the time that it reached: a later one past damage, or an earlier one if nothing after it can be shown.
   * Calls must not overlap.
   * @param {number} seconds
   * @param {boolean} withEvents whether to deliver the events passed on the way: true for playing, false for seeking
   */
  async goTo(seconds, withEvents) {
    // Rounded, so that floating-point error cannot leave the end just before the last tick.
    const wanted = this.#start + Math.round(seconds * this.#tickRate * 1000) / 1000;
    for (;;) {
      const time = this.#damaged.size ? this.#avoidDamage(wanted) : wanted;
      try {
        await this.#playTo(time, withEvents && time === wanted);
        return time === wanted ? seconds : (time - this.#start) / this.#tickRate;
      } catch (error) {
        if (!this.#current) throw error;
        const damaged = this.#current;
        this.#damaged.add(damaged);
        this.#file.keyframes = this.#file.keyframes.filter(({ blocks }) => !blocks.includes(damaged));
        if (!this.#file.keyframes.length) throw error;
        this.#time = Infinity;
      }
    }
  }

  /** A view builds on the one before it, so a damaged one spoils all until the next keyframe. @param {number} time */
  #avoidDamage(time) {
    const { views, keyframes } = this.#file;
    const next = keyframes.findIndex(({ tick }) => tick > time);
    if (next === 0) return keyframes[0].tick;
    const { tick, nextView } = keyframes[(next < 0 ? keyframes.length : next) - 1];
    const broken = views.findIndex((view, at) => at >= nextView && this.#damaged.has(view));
    const lastWhole = broken < 0 ? Infinity : broken > nextView ? views[broken - 1].tick : tick;
    return time <= lastWhole ? time : (keyframes[next]?.tick ?? lastWhole);
  }

  /**
   * @param {number} time
   * @param {boolean} withEvents
   */
  async #playTo(time, withEvents) {
    const { header, keyframes } = this.#file;
    if (time < this.#time || !withEvents || !this.#next) {
      const keyframe = keyframes.reduce((found, each) => (each.tick <= time ? each : found));
      if (time < this.#time || keyframe.tick > this.#time) this.#rewind(keyframe);
    }
    this.#time = time;
    while (!this.#playback.show(header.first_tick + time, withEvents) && this.#next) {
      this.#current = this.#next.block;
      this.#playback.load(await this.#next.bytes);
      this.#unpackNext();
    }
    this.client.update();
  }

  /** @param {Keyframe} keyframe */
  #rewind({ tick, blocks, nextView }) {
    this.#current = undefined;
    this.#playback.rewind(this.#file.header.first_tick + tick);
    this.#blocks = blocks.concat(this.#file.views.slice(nextView)).values();
    this.#unpackNext();
  }

  #unpackNext() {
    const block = this.#blocks.next().value;
    this.#next = block && !this.#damaged.has(block) ? { block, bytes: unpack(block) } : undefined;
    this.#next?.bytes.catch(() => {}); // a failure counts only if playback reaches this block
  }
}
