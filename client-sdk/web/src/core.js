// One instance of the C core, and the ways that text and structs cross between it and JavaScript.
import { readData } from "./data.js";

/**
 * What the core needs of the outside.
 * @typedef {object} Transport
 * @property {() => number} now Seconds, from any start.
 * @property {() => void} open
 * @property {(tellServer: boolean) => void} close
 * @property {(message: Uint8Array<ArrayBuffer>, mayDrop: boolean) => void} send
 * @property {() => Arrival | undefined} receive
 *
 * @typedef {{ type: number, bytes: Uint8Array }} Arrival
 * @typedef {(core: Core, address: number) => unknown} Reader
 * @typedef {{ name: string, offset: number, read: Reader }} Field
 */

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @type {Record<string, Reader>} */
const READERS = {
  bool: (core, at) => core.view.getUint8(at) !== 0,
  int32: (core, at) => core.view.getInt32(at, true),
  uint32: (core, at) => core.view.getUint32(at, true),
  int64: (core, at) => Number(core.view.getBigInt64(at, true)),
  double: (core, at) => core.view.getFloat64(at, true),
  text: (core, at) => core.textAt(core.view.getUint32(at, true)),
  data: readData,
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
   */
  static async start(module, transport) {
    const core = new Core();
    const { exports } = await WebAssembly.instantiate(module, core.#imports(transport));
    core.c = /** @type {any} */ (exports);
    core.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    core.c._initialize();
    core.c.tbx_web_describe();
    return core;
  }

  /**
   * @param {Transport} transport
   * @returns {Record<string, Record<string, (...values: number[]) => unknown>>}
   */
  #imports(transport) {
    const unsupported = () => 52; // ENOSYS: snprintf links these, and never calls them
    return {
      wasi_snapshot_preview1: { fd_close: unsupported, fd_seek: unsupported, fd_write: unsupported },
      host: {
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
        field: (struct, name, type, offset) => {
          const field = { name: camelCase(this.textAt(name)), offset, read: READERS[this.textAt(type)] };
          (this.#fields[this.textAt(struct)] ??= []).push(field);
        },
      },
    };
  }

  // Memory that grows empties the views of it.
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
  lend(...texts) {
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
}
