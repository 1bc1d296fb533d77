// The mouse over the canvas: it aims from the player to the pointer, and presses the game's first buttons.
/** @import { Entity } from "../sdk/index.js" */
/** @import { Camera } from "../draw/camera.js" */
/** @import { Binding, DeviceInput, Vector } from "./bindings.js" */
import { byId } from "../dom.js";
import { centreOf } from "../draw/shapes.js";

export class Mouse {
  #camera;
  #buttons = 0;
  /** On the canvas, in CSS pixels. @type {Vector | undefined} */
  #pointer;

  /**
   * @param {Camera} camera
   * @param {() => void} changed
   * @param {AbortSignal} signal
   */
  constructor(camera, changed, signal) {
    this.#camera = camera;
    const canvas = byId("canvas");
    /** @param {PointerEvent} event */
    const track = (event) => {
      if (event.pointerType === "touch") return;
      if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
      this.#pointer = event.type === "pointerleave" ? undefined : { x: event.offsetX, y: event.offsetY };
      if (event.buttons === this.#buttons) return;
      this.#buttons = this.#pointer ? event.buttons : 0;
      changed();
    };
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointerleave"])) {
      canvas.addEventListener(type, track, { signal });
    }
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  }

  release() {
    this.#buttons = 0;
    this.#pointer = undefined;
  }

  /**
   * @param {Binding[]} bindings
   * @param {Entity | undefined} you
   * @returns {DeviceInput}
   */
  read(bindings, you) {
    const held = bindings.filter(({ mouse }) => mouse & this.#buttons).map(({ name }) => name);
    if (!this.#pointer || !you) return { held };
    const target = this.#camera.toWorld(this.#pointer);
    const centre = centreOf(you);
    return { aim: { x: target.x - centre.x, y: target.y - centre.y }, held };
  }
}
