// Brings a replay's client to any moment of it: onward from where it is, or from the keyframe before.
/** @import { Block, Keyframe, ReplayFile } from "./file.js" */
import { Playback } from "../sdk/src/playback.js";
import { readReplay, unpack } from "./file.js";

export class Projector {
  /** The page's painter and HUD read this as they do a spectator's. */
  client;
  seconds = 0;
  ending;
  #file;
  #playback;
  #tickRate = 0;
  /** In ticks from the replay's first. */
  #time = Infinity;
  /** @type {Iterator<Block, undefined>} */
  #blocks = [].values();
  /** Unpacked ahead of time, so that no frame waits for it. @type {Promise<Uint8Array> | undefined} */
  #next;

  /** @param {Blob} blob */
  static async open(blob) {
    const file = await readReplay(blob);
    const playback = await Playback.open(file.head.match);
    for (const block of file.stage) playback.brief(await unpack(block));
    const projector = new Projector(file, playback);
    await projector.goTo(0, false);
    return projector;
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
    playback.rewind(file.head.first_tick);
    this.#tickRate = this.client.match.tickRate;
    this.seconds = Math.max(file.views[file.views.length - 1].tick - file.keyframes[0].tick, 0) / this.#tickRate;
  }

  /**
   * One call at a time.
   * @param {number} seconds
   * @param {boolean} withEvents whether those on the way are wanted: they are in playing, and not in seeking
   */
  async goTo(seconds, withEvents) {
    const { head, keyframes } = this.#file;
    // Rounded, or the end could fall a hair short of the last tick.
    const time = keyframes[0].tick + Math.round(seconds * this.#tickRate * 1000) / 1000;
    if (time < this.#time || !withEvents) {
      const keyframe = keyframes.reduce((found, each) => (each.tick <= time ? each : found));
      if (time < this.#time || keyframe.tick > this.#time) this.#rewind(keyframe);
    }
    this.#time = time;
    while (!this.#playback.show(head.first_tick + time, withEvents) && this.#next) {
      this.#playback.load(await this.#next);
      this.#unpackNext();
    }
    this.client.update();
  }

  /** @param {Keyframe} keyframe */
  #rewind({ tick, blocks, nextView }) {
    this.#playback.rewind(this.#file.head.first_tick + tick);
    this.#blocks = blocks.concat(this.#file.views.slice(nextView)).values();
    this.#unpackNext();
  }

  #unpackNext() {
    const block = this.#blocks.next().value;
    this.#next = block && unpack(block);
    this.#next?.catch(() => {}); // its failure counts when it is reached, if it ever is
  }
}
