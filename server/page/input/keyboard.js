// Tracks the keys that are held. Keys are identified by physical position, so WASD works on any layout.
/** @import { Binding, DeviceInput } from "./bindings.js" */

const LEFT = ["KeyA", "ArrowLeft"];
const RIGHT = ["KeyD", "ArrowRight"];
const UP = ["KeyW", "ArrowUp"];
const DOWN = ["KeyS", "ArrowDown"];

/**
 * False for the browser's shortcuts, and for keys that operate a focused control.
 * @param {KeyboardEvent} event
 */
export function isGameKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  if (!(event.target instanceof Element)) return true;
  if (event.target.closest("dialog, form")) return false;
  if (event.target.matches("input")) return !event.code.startsWith("Arrow");
  return !event.target.matches("button") || (event.code !== "Space" && event.key !== "Enter");
}

export class Keyboard {
  /** @type {Set<string>} */
  #held = new Set();

  /**
   * @param {() => void} changed called at once, so that a tap between two frames counts
   * @param {AbortSignal} signal
   */
  constructor(changed, signal) {
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      // macOS sends no keyup for a key that is released while Command is down.
      if (event.metaKey) this.release();
      if (!isGameKey(event)) return;
      if (event.code === "Space" || event.code.startsWith("Arrow")) event.preventDefault();
      this.#held.add(event.code);
      changed();
    };
    addEventListener("keydown", press, { signal });
    addEventListener("keyup", (event) => this.#held.delete(event.code) && changed(), { signal });
  }

  release() {
    this.#held.clear();
  }

  /**
   * @param {Binding[]} bindings
   * @returns {DeviceInput}
   */
  read(bindings) {
    /** @param {string[]} keys */
    const any = (keys) => Number(keys.some((key) => this.#held.has(key)));
    const x = any(RIGHT) - any(LEFT);
    // Diagonal input reduces horizontal speed, so Up is ignored while running if it is also the jump key.
    const upJumps = bindings.some(({ keys }) => keys.includes(UP[0]));
    return {
      move: { x, y: any(DOWN) - (x && upJumps ? 0 : any(UP)) },
      held: bindings.filter(({ keys }) => any(keys)).map(({ name }) => name),
    };
  }
}
