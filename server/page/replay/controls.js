// A replay's controls: play and pause, the speed, and the position on the timeline.
import { byId, inputById, setText } from "../dom.js";
import { minutesAndSeconds } from "../format.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const SKIP_SECONDS = 5;

export class ReplayControls {
  /** In seconds. */
  position = 0;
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
    ArrowLeft: () => this.#seek(this.position - SKIP_SECONDS),
    ArrowRight: () => this.#seek(this.position + SKIP_SECONDS),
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
    // Uses the capture phase to run before the spectator's listener, which also handles the arrow keys.
    addEventListener("keydown", (event) => this.#onKey(event), { signal, capture: true });
  }

  /** The selected speed, or 0 while the replay is paused or the timeline is being dragged. */
  get playbackRate() {
    return this.#isPlaying && !this.#isDragged ? Number(this.#speed.value) : 0;
  }

  /**
   * Call once a frame. Returns whether there was a seek since the last call.
   * @param {number} elapsed seconds
   */
  advance(elapsed) {
    const hasJumped = this.#hasJumped;
    this.#hasJumped = false;
    if (!hasJumped) this.position = Math.min(this.position + elapsed * this.playbackRate, this.#length);
    if (this.position === this.#length && !this.#isDragged) this.#isPlaying = false;
    return hasJumped;
  }

  /** @param {number} position the nearest that can be shown, in place of the one asked for */
  settleAt(position) {
    if (position < this.position) this.#isPlaying = false;
    this.position = position;
  }

  /** @param {number} position of the frame on the screen, in seconds */
  show(position) {
    const [now, length] = [position, this.#length].map((seconds) => minutesAndSeconds(Math.floor(seconds)));
    const label = this.#isPlaying ? "Pause" : "Play";
    if (byId("replay-toggle").ariaLabel !== label) byId("replay-toggle").ariaLabel = label;
    if (!this.#hasJumped) this.#timeline.value = String(position);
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
    if (this.#isPlaying && this.position === this.#length) this.#seek(0);
  }

  /** @param {number} position */
  #seek(position) {
    this.position = Math.min(Math.max(position, 0), this.#length);
    this.#hasJumped = true;
  }

  /** @param {number} ticks */
  #step(ticks) {
    this.#isPlaying = false;
    this.#seek((Math.round(this.position / this.#tickSeconds) + ticks) * this.#tickSeconds);
  }

  /** @param {number} steps */
  #changeSpeed(steps) {
    this.#speed.selectedIndex = Math.min(Math.max(this.#speed.selectedIndex + steps, 0), SPEEDS.length - 1);
  }
}
