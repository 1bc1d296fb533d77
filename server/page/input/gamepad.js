// The first gamepad, in the standard layout: the left stick or the pad moves, and the right stick aims.
/** @import { Binding, DeviceInput } from "./bindings.js" */

const DEAD_ZONE = 0.2;
const PAD = { start: 9, up: 12, down: 13, left: 14, right: 15 };

export function findGamepad() {
  // Some browsers offer gamepads only over HTTPS or on localhost.
  return navigator.getGamepads?.().find((pad) => pad?.connected) ?? undefined;
}

/** @param {Gamepad | undefined} pad */
export function isStartHeld(pad) {
  return pad?.buttons[PAD.start]?.pressed ?? false;
}

/** A stick's tilt, rescaled to start from 0 at the edge of its dead zone. */
function tilt(x = 0, y = 0) {
  const length = Math.hypot(x, y);
  if (length <= DEAD_ZONE) return undefined;
  const gain = (length - DEAD_ZONE) / (1 - DEAD_ZONE) / length;
  return { x: x * gain, y: y * gain };
}

/**
 * @param {Gamepad | undefined} pad
 * @param {Binding[]} bindings
 * @returns {DeviceInput}
 */
export function readGamepad(pad, bindings) {
  if (!pad) return { held: [] };
  /** @param {number} index */
  const down = (index) => Number(pad.buttons[index]?.pressed ?? false);
  const cross = { x: down(PAD.right) - down(PAD.left), y: down(PAD.down) - down(PAD.up) };
  return {
    move: tilt(pad.axes[0], pad.axes[1]) ?? cross,
    aim: tilt(pad.axes[2], pad.axes[3]),
    held: bindings.filter((binding) => binding.pad.some(down)).map(({ name }) => name),
  };
}
