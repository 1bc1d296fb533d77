// A game's own data as JavaScript values. The core packs and unpacks it, a token at a time.
/** @import { Data } from "../index.js" */
/** @import { Core } from "./core.js" */

/**
 * @param {Core} core
 * @returns {Data}
 */
function readValue(core) {
  const { type, number, bytes, size } = core.read("tbx_web_token", core.c.tbx_web_next());
  switch (type) {
    case "bool":
      return number !== 0;
    case "number":
      return number;
    case "string":
      return core.textAt(bytes, size);
    case "array":
      return Array.from({ length: number }, () => readValue(core));
    case "map":
      // Unlike assignment, this takes "__proto__" as a key like any other.
      return Object.fromEntries(Array.from({ length: number }, () => [readValue(core), readValue(core)]));
    default:
      return null;
  }
}

/**
 * @param {Core} core
 * @param {number} at A tbx_data.
 */
export function readData(core, at) {
  if (!core.c.tbx_web_read(at)) return null;
  return readValue(core);
}

/**
 * @param {Core} core
 * @param {Data | undefined} value
 */
function writeValue(core, value) {
  const { c } = core;
  if (!c.tbx_web_has_room()) return; // which also ends a value that holds itself
  if (value === null || value === undefined) {
    c.tbx_web_put_nil();
  } else if (typeof value === "boolean") {
    c.tbx_web_put_bool(value);
  } else if (typeof value === "number") {
    c.tbx_web_put_number(value);
  } else if (typeof value === "string") {
    const [{ at, size }] = core.lend(value);
    c.tbx_web_put_string(at, size);
  } else if (Array.isArray(value)) {
    c.tbx_web_put_array(value.length);
    for (const item of value) writeValue(core, item);
  } else if (typeof value === "object") {
    const pairs = Object.entries(value).filter(([, item]) => item !== undefined);
    c.tbx_web_put_map(pairs.length);
    for (const item of pairs.flat()) writeValue(core, item);
  } else {
    throw new TypeError(`a ${typeof value} cannot be sent to a game`);
  }
}

/**
 * Returns a tbx_data, which lasts until the next call.
 * @param {Core} core
 * @param {Data | undefined} value
 */
export function writeData(core, value) {
  core.c.tbx_web_write();
  if (value !== undefined) writeValue(core, value);
  return core.c.tbx_web_written();
}
