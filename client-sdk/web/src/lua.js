// Loads Lua, a second module in the core's memory, and passes the core's calls of controllers.h on to it.
/** @import { Core } from "./core.js" */

// The values of tbx_lua_status, and TBX_JS_TRAPPED.
const READY = 0;
const LOADING = 1;
const MISSING = 2;
const TRAPPED = 1;

const LUA_ERROR = Symbol("Lua error");
const BAD_FILE = 8; // EBADF

export class LuaModule {
  #core;
  #load;
  /** @type {number | undefined} */
  #status;
  /** The module's functions. @type {Record<string, (...values: number[]) => number>} */
  #c = {};

  /**
   * @param {Core} core
   * @param {() => Promise<WebAssembly.Module>} load
   */
  constructor(core, load) {
    this.#core = core;
    this.#load = load;
  }

  /** @returns {Record<string, (...values: number[]) => number>} */
  importsOfCore() {
    return {
      request_lua: (versionAt) => this.#request(versionAt),
      controllers_new: this.#guarded("tbx_controllers_new"),
      controllers_free: this.#guarded("tbx_controllers_free"),
      controllers_renew_budget: this.#guarded("tbx_controllers_renew_budget"),
      controllers_run: this.#guarded("tbx_controllers_run"),
    };
  }

  /** @param {number} versionAt */
  #request(versionAt) {
    if (this.#status === undefined) {
      this.#status = LOADING;
      this.#start(this.#core.textAt(versionAt)).then(
        () => (this.#status = READY),
        (error) => {
          this.#status = MISSING;
          if (error) console.warn(`Tickbox has no Lua, so it will not predict this game's controllers: ${error}`);
        },
      );
    }
    return this.#status;
  }

  /** @param {string} version The core's. */
  async #start(version) {
    const module = await this.#load();
    this.#c = /** @type {any} */ ((await WebAssembly.instantiate(module, this.#imports(module))).exports);
    const found = this.#core.textAt(this.#c.tbx_lua_sdk_version());
    if (found !== version) throw new Error(`tickbox-lua.wasm is of version ${found}, and the core of ${version}`);
    this.#c._initialize();
  }

  /**
   * A trap leaves the module's stack and data in an unknown state, so nothing in it is called again.
   * @param {string} name
   */
  #guarded(name) {
    return (/** @type {number[]} */ ...values) => {
      if (this.#status !== READY) return TRAPPED;
      try {
        return this.#c[name](...values);
      } catch {
        this.#status = MISSING;
        return TRAPPED;
      }
    };
  }

  /**
   * @param {WebAssembly.Module} module
   * @returns {WebAssembly.Imports}
   */
  #imports(module) {
    const { memory, malloc, calloc, realloc, free } = this.#core.c;
    // Lua links the C library's functions for files, which the sandbox never lets a script reach.
    const files = Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, () => BAD_FILE]));
    return {
      env: { memory },
      wasi_snapshot_preview1: {
        ...files,
        /** @type {(clock: number, precision: bigint, at: number) => number} */
        clock_time_get: (_clock, _precision, at) => {
          this.#core.view.setBigUint64(at, BigInt(Math.floor(performance.now() * 1e6)), true);
          return 0;
        },
      },
      host: {
        malloc,
        calloc,
        realloc,
        free,
        try: (/** @type {number} */ call) => {
          try {
            this.#c.tbx_lua_call(call);
          } catch (error) {
            if (error !== LUA_ERROR) throw error;
          }
        },
        throw: () => {
          throw LUA_ERROR;
        },
      },
    };
  }
}
