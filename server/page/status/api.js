// Asking the server, with the admin token if the visitor has given one.

const TOKEN_KEY = "tickbox.adminToken";
const PATIENCE_MS = 5000;

/** The server's own refusal, as opposed to its silence. */
export class Refusal extends Error {
  /** @param {{ code: string, message: string }} error */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

export function hasToken() {
  return sessionStorage.getItem(TOKEN_KEY) !== null;
}

/** @param {string} token or "", to forget it */
export function keepToken(token) {
  if (token) sessionStorage.setItem(TOKEN_KEY, token);
  else sessionStorage.removeItem(TOKEN_KEY);
}

/**
 * @param {string} path
 * @param {string} [method]
 */
export async function ask(path, method = "GET") {
  const token = sessionStorage.getItem(TOKEN_KEY);
  // A header takes bytes, a character each.
  const bytes = String.fromCharCode(...new TextEncoder().encode(token ?? ""));
  const headers = new Headers(token ? { authorization: `Bearer ${bytes}` } : {});
  const response = await fetch(path, { method, headers, signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Refusal((await response.json()).error);
  return response;
}

/**
 * @param {string} path under the API's own
 * @param {string} [method]
 */
export async function callApi(path, method) {
  return (await ask(`api/v1/${path}`, method)).json();
}
