// The browser's frames, which pace a match and a replay alike.

/** Seconds: after a hidden tab, effects and the camera carry on from where they were. */
export const LONGEST_FRAME = 0.1;

/** @returns {Promise<number>} the frame's time, in seconds */
export function nextFrame() {
  return new Promise((resolve) => requestAnimationFrame((ms) => resolve(ms / 1000)));
}
