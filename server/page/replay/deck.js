// A replay's controls: play and pause, the speed, and the place on its timeline.
import { byId, inputById, setText } from "../dom.js";
import { minutesAndSeconds } from "../words.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const SKIP_SECONDS = 5;

export class Deck {
  /** In seconds. */
  place = 0;
  #length;
  #tickSeconds;
  #isPlaying = true;
  #isDragged = false;
  #hasJumped = false;
  #timeline = inputById("replay-timeline");
  #speed = /** @type {HTMLSelectElement} */ (byId("replay-speed"));

  /** @type {Record<string, () => void>} */
  #keys = {
    " ": () => this.#toggle(),
    k: () => this.#toggle(),
    ArrowLeft: () => this.#seek(this.place - SKIP_SECONDS),
    ArrowRight: () => this.#seek(this.place + SKIP_SECONDS),
    ArrowUp: () => this.#changeSpeed(1),
    ArrowDown: () => this.#changeSpeed(-1),
    Home: () => this.#seek(0),
    End: () => this.#seek(this.#length),
    ",": () => this.#step(-1),
    ".": () => this.#step(1),
  };

  /**
   * @param {number} length in seconds
   * @param {number} tickRate
   * @param {AbortSignal} signal
   */
  constructor(length, tickRate, signal) {
    this.#length = length;
    this.#tickSeconds = 1 / tickRate;
    this.#timeline.max = String(length);
    this.#speed.replaceChildren(...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed), false, speed === 1)));

    byId("replay-toggle").addEventListener("click", () => this.#toggle(), { signal });
    this.#timeline.addEventListener("input", () => this.#seek(this.#timeline.valueAsNumber), { signal });
    this.#timeline.addEventListener("pointerdown", () => (this.#isDragged = true), { signal });
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, () => (this.#isDragged = false), { signal });
    }
    // Ahead of the spectator's keys, for whom the arrows choose a player.
    addEventListener("keydown", (event) => this.#onKey(event), { signal, capture: true });
  }

  /** How fast the replay's time passes: 0 while it stands still. */
  get pace() {
    return this.#isPlaying && !this.#isDragged ? Number(this.#speed.value) : 0;
  }

  /**
   * Once a frame. Returns whether the place has jumped since the last.
   * @param {number} elapsed seconds
   */
  advance(elapsed) {
    const hasJumped = this.#hasJumped;
    this.#hasJumped = false;
    if (!hasJumped) this.place = Math.min(this.place + elapsed * this.pace, this.#length);
    if (this.place === this.#length && !this.#isDragged) this.#isPlaying = false;
    return hasJumped;
  }

  /** @param {number} place the one that is on the screen */
  show(place) {
    const [now, length] = [place, this.#length].map((seconds) => minutesAndSeconds(Math.floor(seconds)));
    const label = this.#isPlaying ? "Pause" : "Play";
    if (byId("replay-toggle").ariaLabel !== label) byId("replay-toggle").ariaLabel = label;
    if (!this.#hasJumped) this.#timeline.value = String(place);
    this.#timeline.ariaValueText = `${now} of ${length}`;
    setText(byId("replay-time"), `${now} / ${length}`);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const target = event.target instanceof Element ? event.target : document.body;
    const worksControl = event.key === " " && target.matches("button, select");
    const action = this.#keys[event.key];
    if (!action || worksControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  #toggle() {
    this.#isPlaying = !this.#isPlaying;
    if (this.#isPlaying && this.place === this.#length) this.#seek(0);
  }

  /** @param {number} place */
  #seek(place) {
    this.place = Math.min(Math.max(place, 0), this.#length);
    this.#hasJumped = true;
  }

  /** @param {number} ticks */
  #step(ticks) {
    this.#isPlaying = false;
    this.#seek((Math.round(this.place / this.#tickSeconds) + ticks) * this.#tickSeconds);
  }

  /** @param {number} steps */
  #changeSpeed(steps) {
    this.#speed.selectedIndex = Math.min(Math.max(this.#speed.selectedIndex + steps, 0), SPEEDS.length - 1);
  }
}
