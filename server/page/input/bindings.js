// Which key, mouse button and gamepad button presses each of a game's buttons.

/**
 * @typedef {object} Binding
 * @property {string} name the game's name for the button
 * @property {string[]} keys as in KeyboardEvent.code
 * @property {number} mouse a bit of MouseEvent.buttons, or 0
 * @property {number[]} pad button indices in the standard gamepad layout
 */

/** The input from one device. @typedef {{ move?: Vector, aim?: Vector, held: string[] }} DeviceInput */
/** @typedef {{ x: number, y: number }} Vector */

const PAD = { A: 0, B: 1, X: 2, Y: 3, LB: 4, RB: 5, LT: 6, RT: 7 };
const OWN_KEYS = [
  ...[..."JKLUIO"].map((letter) => `Key${letter}`),
  ...[..."1234567890"].map((digit) => `Digit${digit}`),
  ...[..."QERFTGYHZXCVBM"].map((letter) => `Key${letter}`),
];
const OWN_MOUSE = [1, 2, 4];
const OWN_PAD = [PAD.RT, PAD.LT, PAD.X, PAD.Y, PAD.RB];

/** @type {Record<number, string>} */
const MOUSE_LABELS = { 1: "Click", 2: "Right click", 4: "Middle click" };

/**
 * @param {readonly string[]} buttons "jump", "dash" and the game's own
 * @param {boolean} isSideView whether up should jump as well
 * @returns {Binding[]}
 */
export function bind(buttons, isSideView) {
  const own = buttons.filter((name) => name !== "jump" && name !== "dash");
  return [
    ...own.map((name, index) => ({
      name,
      keys: OWN_KEYS.slice(index, index + 1),
      mouse: OWN_MOUSE[index] ?? 0,
      pad: OWN_PAD.slice(index, index + 1),
    })),
    { name: "jump", keys: isSideView ? ["Space", "KeyW", "ArrowUp"] : ["Space"], mouse: 0, pad: [PAD.A] },
    { name: "dash", keys: ["ShiftLeft", "ShiftRight"], mouse: 0, pad: [PAD.B, PAD.LB] },
  ];
}

/** @param {Binding} binding */
export function keyLabels({ keys, mouse }) {
  const labels = keys.slice(0, 1).map((code) => code.replace(/^Key|^Digit|Left$/, ""));
  return mouse ? [MOUSE_LABELS[mouse], ...labels] : labels;
}

/** @param {Binding} binding */
export function padLabels({ pad }) {
  return pad.slice(0, 1).map((index) => Object.keys(PAD)[index]);
}
