// Animation frame timing, for both matches and replays.

/** Caps a frame's elapsed time, so that effects and the camera do not jump after the tab was hidden. */
export const MAX_FRAME_SECONDS = 0.1;

/** @returns {Promise<number>} the frame's time, in seconds */
export function nextFrame() {
  return new Promise((resolve) => requestAnimationFrame((ms) => resolve(ms / 1000)));
}
