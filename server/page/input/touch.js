// The stick and buttons on a touch screen. Dragging from a button aims.
/** @import { Binding, DeviceInput, Vector } from "./bindings.js" */
import { byId, make, setRows } from "../dom.js";
import { displayName } from "../format.js";

// In CSS pixels, from the middle of the stick or from where a button was touched.
const STICK_REACH = 40;
const STICK_DEAD_ZONE = 8;
const AIM_DEAD_ZONE = 16;
const AIM_PATIENCE_MS = 300; // a finger that rests this long is not going to aim

/** `pressesAt` is when its button counts as held. */
/** @typedef {{ pad: HTMLElement, origin: Vector, offset: Vector, pressesAt: number }} Finger */

export class TouchPads {
  #area = byId("touch");
  #stick = byId("stick");
  #changed;
  /** @type {Map<number, Finger>} */
  #fingers = new Map();

  /**
   * @param {() => void} changed
   * @param {AbortSignal} signal
   */
  constructor(changed, signal) {
    this.#changed = changed;
    this.#area.hidden = !matchMedia("(pointer: coarse)").matches;
    /** @param {PointerEvent} event */
    const reveal = (event) => {
      if (event.pointerType === "touch") this.#area.hidden = false;
    };
    byId("canvas").addEventListener("pointerdown", reveal, { signal });
    this.#area.addEventListener("pointerdown", (event) => this.#land(event), { signal });
    this.#area.addEventListener("pointermove", (event) => this.#drag(event), { signal });
    this.#area.addEventListener("pointerup", (event) => this.#lift(event), { signal });
    this.#area.addEventListener("pointercancel", (event) => this.#lift(event), { signal });
    this.#area.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  }

  /**
   * @param {Binding[]} bindings
   * @param {boolean} aims whether the buttons that a mouse would press wait for a drag to aim them
   */
  offer(bindings, aims) {
    const pads = bindings.map(({ name, mouse }) => ({ name, isAimed: aims && mouse > 0 }));
    setRows(byId("touch-buttons"), pads, ({ name, isAimed }) => {
      const button = make("div", isAimed ? "pad aimed" : "pad", displayName(name));
      if (isAimed) button.append(make("small", "", "drag to aim"));
      button.setAttribute("role", "button");
      button.dataset.button = name;
      return button;
    });
  }

  release() {
    this.#fingers.clear();
    this.#show();
  }

  /** @returns {DeviceInput} */
  read() {
    /** @type {DeviceInput} */
    const intent = { held: [] };
    for (const { pad, offset, pressesAt } of this.#fingers.values()) {
      const length = Math.hypot(offset.x, offset.y);
      if (pad.dataset.button) {
        if (pressesAt <= performance.now()) intent.held.push(pad.dataset.button);
        if (length > AIM_DEAD_ZONE) intent.aim = offset;
      } else if (length > STICK_DEAD_ZONE) {
        const reach = Math.max(length, STICK_REACH);
        intent.move = { x: offset.x / reach, y: offset.y / reach };
      }
    }
    return intent;
  }

  /** @param {PointerEvent} event */
  #land(event) {
    const pad = event.target instanceof Element && event.target.closest(".pad");
    if (!(pad instanceof HTMLElement)) return;
    this.#area.setPointerCapture(event.pointerId);
    const box = pad.getBoundingClientRect();
    const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    const origin = pad === this.#stick ? middle : { x: event.clientX, y: event.clientY };
    const pressesAt = pad.matches(".aimed") ? performance.now() + AIM_PATIENCE_MS : 0;
    this.#fingers.set(event.pointerId, { pad, origin, offset: { x: 0, y: 0 }, pressesAt });
    this.#drag(event);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const finger = this.#fingers.get(event.pointerId);
    if (!finger) return;
    finger.offset = { x: event.clientX - finger.origin.x, y: event.clientY - finger.origin.y };
    if (Math.hypot(finger.offset.x, finger.offset.y) > AIM_DEAD_ZONE) finger.pressesAt = 0;
    this.#show();
    this.#changed();
  }

  /** @param {PointerEvent} event */
  #lift(event) {
    const finger = this.#fingers.get(event.pointerId);
    if (finger && event.type === "pointerup") {
      finger.pressesAt = 0; // a tap presses too
      this.#changed();
    }
    this.#fingers.delete(event.pointerId);
    this.#show();
    this.#changed();
  }

  #show() {
    const { move } = this.read();
    this.#stick.style.setProperty("--x", String(move?.x ?? 0));
    this.#stick.style.setProperty("--y", String(move?.y ?? 0));
    for (const pad of this.#area.querySelectorAll(".pad")) {
      pad.classList.toggle("held", [...this.#fingers.values()].some((finger) => finger.pad === pad));
    }
  }
}
