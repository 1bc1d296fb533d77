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
  /** Unpacked ahead of time, so that no frame waits for it. @type {Promise<Uint8Array> | undefined} */
  #next;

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
    this.#playback = playback;
    this.client = playback.spectator;
    this.ending = file.ending;
    playback.rewind(file.header.first_tick);
    this.#tickRate = this.client.match.tickRate;
    this.seconds = Math.max(file.views[file.views.length - 1].tick - file.keyframes[0].tick, 0) / this.#tickRate;
  }

  /**
   * Calls must not overlap.
   * @param {number} seconds
   * @param {boolean} withEvents whether to deliver the events passed on the way: true for playing, false for seeking
   */
  async goTo(seconds, withEvents) {
    const { header, keyframes } = this.#file;
    // Rounded, so that floating-point error cannot leave the end just before the last tick.
    const time = keyframes[0].tick + Math.round(seconds * this.#tickRate * 1000) / 1000;
    if (time < this.#time || !withEvents) {
      const keyframe = keyframes.reduce((found, each) => (each.tick <= time ? each : found));
      if (time < this.#time || keyframe.tick > this.#time) this.#rewind(keyframe);
    }
    this.#time = time;
    while (!this.#playback.show(header.first_tick + time, withEvents) && this.#next) {
      this.#playback.load(await this.#next);
      this.#unpackNext();
    }
    this.client.update();
  }

  /** @param {Keyframe} keyframe */
  #rewind({ tick, blocks, nextView }) {
    this.#playback.rewind(this.#file.header.first_tick + tick);
    this.#blocks = blocks.concat(this.#file.views.slice(nextView)).values();
    this.#unpackNext();
  }

  #unpackNext() {
    const block = this.#blocks.next().value;
    this.#next = block && unpack(block);
    this.#next?.catch(() => {}); // a failure is reported only if playback reaches this block
  }
}
