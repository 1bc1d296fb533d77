// A game's own data as JavaScript values. The core packs and unpacks it, an item at a time.
import { ENUMS } from "./enums.js";
/** @import { Data } from "../index.js" */
/** @import { Core } from "./core.js" */

/**
 * @param {Core} core
 * @returns {Data}
 */
function readValue(core) {
  const { type, number, bytes, size } = core.read("tbx_item", core.c.tbx_web_next());
  switch (type) {
    case "bool":
      return number !== 0;
    case "number":
      return number;
    case "text":
      return core.textAt(bytes, size);
    case "bytes":
      return core.bytes.slice(bytes, bytes + size);
    case "list":
      return Array.from({ length: size }, () => readValue(core));
    case "map":
      // Unlike assignment, this takes "__proto__" as a key like any other.
      return Object.fromEntries(Array.from({ length: size }, () => [readValue(core), readValue(core)]));
    default:
      return null;
  }
}

/**
 * @param {Core} core
 * @param {number} at A tbx_data.
 */
export function readData(core, at) {
  return core.c.tbx_web_read(at) ? readValue(core) : null;
}

/**
 * Returns false once the buffer is full, which also stops the recursion on a cyclic value.
 * @param {Core} core
 * @param {Data | undefined} value
 * @returns {boolean}
 */
function writeValue(core, value) {
  const put = (/** @type {string} */ kind, { number = 0, at = 0, size = 0 }) =>
    core.c.tbx_web_put(ENUMS.tbx_item_kind.indexOf(kind), number, at, size) !== 0;
  const putAll = (/** @type {Data[]} */ items) => Array.from(items).every((item) => writeValue(core, item));

  if (value === null || value === undefined) return put("nil", {});
  if (typeof value === "boolean") return put("bool", { number: Number(value) });
  if (typeof value === "number") return put("number", { number: value });
  if (typeof value === "string") return put("text", core.copyIn(value)[0]);
  if (value instanceof Uint8Array) return put("bytes", core.copyIn(value)[0]);
  if (Array.isArray(value)) return put("list", { size: value.length }) && putAll(value);
  if (typeof value !== "object") throw new TypeError(`a ${typeof value} cannot be sent to a game`);
  const pairs = Object.entries(value).filter(([, item]) => item !== undefined);
  return put("map", { size: pairs.length }) && pairs.every(putAll);
}

/**
 * Returns a tbx_data, which lasts until the next call.
 * @param {Core} core
 * @param {Data | undefined} value
 */
export function writeData(core, value) {
  const data = core.c.tbx_web_write();
  if (value !== undefined) writeValue(core, value);
  return data;
}
