// Finding and compiling the core and Lua, in a page, a bundle or Node.
/** @import { ServerOptions } from "../index.js" */

/** @type {Map<unknown, Promise<WebAssembly.Module>>} */
const compiled = new Map();

/** @param {string | URL} place */
async function readFile(place) {
  const files = "node:fs/promises"; // in a variable, or a bundler for browsers would try to resolve it
  return (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(place);
}

/** @param {string | URL} place */
async function fetchBytes(place) {
  if (String(place).startsWith("file:")) return readFile(new URL(place));
  if (!globalThis.location && !/^(https?|data|blob):/.test(String(place))) return readFile(place);
  const response = await fetch(place);
  if (!response.ok) throw new Error(`could not load ${place}: HTTP ${response.status}`);
  return response.arrayBuffer();
}

/** @param {ServerOptions["wasm"]} source */
async function compile(source = new URL("../tickbox.wasm", import.meta.url)) {
  if (source instanceof WebAssembly.Module) return source;
  return WebAssembly.compile(typeof source === "string" || source instanceof URL ? await fetchBytes(source) : source);
}

/**
 * Where the Lua module is: by default, beside the core.
 * @param {ServerOptions} options
 */
export function luaSource({ wasm, luaWasm }) {
  if (luaWasm) return luaWasm;
  const hasFolder = (typeof wasm === "string" || wasm instanceof URL) && !/^(data|blob):/.test(String(wasm));
  if (!hasFolder) return new URL("../tickbox-lua.wasm", import.meta.url);
  return String(wasm).replace(/[^/\\?]*(\?.*)?$/, "tickbox-lua.wasm$1");
}

/**
 * Compiles each source once, unless that fails.
 * @param {ServerOptions["wasm"]} source
 */
export function loadModule(source) {
  const key = source instanceof URL ? source.href : source;
  const module = compiled.get(key) ?? compile(source);
  compiled.set(key, module);
  module.catch(() => compiled.delete(key));
  return module;
}
