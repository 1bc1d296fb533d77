// One instance of the C core, and the ways that text and structs cross between it and JavaScript.
import { readData, writeData } from "./data.js";
import { ENUMS } from "./enums.js";
import { LuaModule } from "./lua.js";

/**
 * The clock and the connection that the core uses.
 * @typedef {object} Transport
 * @property {() => number} now Seconds, from any start.
 * @property {() => void} open
 * @property {(tellServer: boolean) => void} close
 * @property {(message: Uint8Array<ArrayBuffer>, mayDrop: boolean) => void} send
 * @property {() => Arrival | undefined} receive
 *
 * @typedef {{ type: number, bytes: Uint8Array }} Arrival
 * @typedef {(core: Core, address: number) => unknown} Reader
 * @typedef {{ name: string, type: string, offset: number, read: Reader }} Field
 */

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

const TEXT = "const char *";

/** Reads a tbx_points, which is an address and a count. @type {Reader} */
function readPoints({ view }, at) {
  const start = view.getUint32(at, true);
  const numbers = new Array(2 * view.getUint32(at + 4, true));
  for (let index = 0; index < numbers.length; index++) numbers[index] = view.getFloat64(start + 8 * index, true);
  return numbers;
}

/** By C type. @type {Record<string, Reader>} */
const READERS = {
  bool: (core, at) => core.view.getUint8(at) !== 0,
  int32_t: (core, at) => core.view.getInt32(at, true),
  uint32_t: (core, at) => core.view.getUint32(at, true),
  size_t: (core, at) => core.view.getUint32(at, true),
  int64_t: (core, at) => Number(core.view.getBigInt64(at, true)),
  double: (core, at) => core.view.getFloat64(at, true),
  [TEXT]: (core, at) => core.textAt(core.view.getUint32(at, true)),
  tbx_data: readData,
  tbx_points: readPoints,
};
for (const [type, names] of Object.entries(ENUMS)) READERS[type] = (core, at) => names[core.view.getInt32(at, true)];

/** By C type. @type {Record<string, (core: Core, at: number, value: any) => void>} */
const WRITERS = {
  bool: (core, at, value) => core.view.setUint8(at, value ? 1 : 0),
  int32_t: (core, at, value) => core.view.setInt32(at, value ?? 0, true),
  uint32_t: (core, at, value) => core.view.setUint32(at, value ?? 0, true),
  double: (core, at, value) => core.view.setFloat64(at, value ?? 0, true),
  tbx_data: (core, at, value) => core.c.tbx_web_copy_data(at, writeData(core, value)),
};

/** @param {string} name */
const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

export class Core {
  /** The module's functions: those of tickbox.h and bridge.h. @type {Record<string, (...values: any[]) => number>} */
  c = {};
  /** By struct. @type {Record<string, Field[]>} */
  #fields = {};
  #memory = /** @type {WebAssembly.Memory} */ ({});
  #bytes = new Uint8Array();
  #view = new DataView(this.#bytes.buffer);

  /**
   * Nothing needs freeing: the instance and its memory go when the last reference does.
   * @param {WebAssembly.Module} module
   * @param {Transport} transport
   * @param {() => Promise<WebAssembly.Module>} [loadLua] Called if the game turns out to have a controller.
   */
  static async start(module, transport, loadLua = () => Promise.reject()) {
    const core = new Core();
    const { exports } = await WebAssembly.instantiate(module, core.#imports(transport, new LuaModule(core, loadLua)));
    core.c = /** @type {any} */ (exports);
    core.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    core.c._initialize();
    core.c.tbx_web_describe();
    return core;
  }

  /**
   * @param {Transport} transport
   * @param {LuaModule} lua
   * @returns {Record<string, Record<string, (...values: number[]) => unknown>>}
   */
  #imports(transport, lua) {
    const unsupported = () => 52; // ENOSYS: snprintf links these, and never calls them
    return {
      wasi_snapshot_preview1: { fd_close: unsupported, fd_seek: unsupported, fd_write: unsupported },
      host: {
        ...lua.importsOfCore(),
        now: () => transport.now(),
        open: () => transport.open(),
        close: (tellServer) => transport.close(tellServer !== 0),
        send: (at, size, mayDrop) => transport.send(this.bytes.slice(at, at + size), mayDrop !== 0),
        receive: (at, capacity, sizeAt) => {
          const arrival = transport.receive();
          if (!arrival) return -1;
          if (arrival.bytes.length <= capacity) this.bytes.set(arrival.bytes, at);
          this.view.setUint32(sizeAt, arrival.bytes.length, true);
          return arrival.type;
        },
        field: (structAt, nameAt, typeAt, offset) => {
          const [struct, name, type] = [structAt, nameAt, typeAt].map((at) => this.textAt(at));
          // An item's bytes have no terminator, so they are read as an address.
          const read = struct === "tbx_item" && type === TEXT ? READERS.size_t : READERS[type];
          (this.#fields[struct] ??= []).push({ name: camelCase(name), type, offset, read });
        },
      },
    };
  }

  // When the memory grows, the old views of it become empty.
  #refreshViews() {
    if (this.#bytes.length > 0) return;
    this.#bytes = new Uint8Array(this.#memory.buffer);
    this.#view = new DataView(this.#memory.buffer);
  }

  get bytes() {
    this.#refreshViews();
    return this.#bytes;
  }

  get view() {
    this.#refreshViews();
    return this.#view;
  }

  /**
   * @param {number} at
   * @param {number} [size] By default, up to the NUL.
   */
  textAt(at, size = at && this.bytes.indexOf(0, at) - at) {
    return size ? decoder.decode(this.bytes.subarray(at, at + size)) : "";
  }

  /**
   * Copies texts in as C strings, which last until the next call.
   * @param {(string | Uint8Array)[]} texts
   */
  copyIn(...texts) {
    const encoded = texts.map((text) => (text instanceof Uint8Array ? text : encoder.encode(text)));
    let next = this.c.tbx_web_scratch(encoded.reduce((sum, bytes) => sum + bytes.length + 1, 0));
    return encoded.map((bytes) => {
      const at = next;
      this.bytes.set(bytes, at);
      this.bytes[at + bytes.length] = 0;
      next += bytes.length + 1;
      return { at, size: bytes.length };
    });
  }

  /**
   * A struct as a plain object.
   * @param {string} struct
   * @param {number} at
   * @returns {any}
   */
  read(struct, at) {
    /** @type {Record<string, unknown>} */
    const object = {};
    for (const { name, offset, read } of this.#fields[struct]) object[name] = read(this, at + offset);
    return object;
  }

  /**
   * Creates the instance's client, and returns its address.
   * @param {Record<string, any>} options The fields of tbx_client_options, in camel case.
   */
  connect(options) {
    const at = this.c.tbx_web_options();
    const fields = this.#fields.tbx_client_options;
    const texts = fields.filter(({ type }) => type === TEXT);
    for (const { name, type, offset } of fields) if (type !== TEXT) WRITERS[type](this, at + offset, options[name]);
    // Texts go last, since writing data reuses the buffer that holds them.
    const copies = this.copyIn(...texts.map(({ name }) => options[name] ?? ""));
    texts.forEach(({ offset }, index) => this.view.setUint32(at + offset, copies[index].at, true));
    return this.c.tbx_web_connect();
  }
}
