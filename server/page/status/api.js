// Sends requests to the server, with the admin token if the visitor has given one.
import { toSentence } from "../format.js";

const TOKEN_KEY = "tickbox.adminToken";
const TIMEOUT_MS = 5000;

/** An error response from the server, as opposed to a network failure. */
export class ApiError extends Error {
  /** @param {{ code: string, message: string }} error */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

let isAccepted = false;

export function hasToken() {
  return sessionStorage.getItem(TOKEN_KEY) !== null;
}

/** Whether the server has taken the token. */
export function isSignedIn() {
  return isAccepted;
}

/** @param {unknown} error from a request */
export function explain(error) {
  return error instanceof ApiError ? toSentence(error.message) : "The server is not answering.";
}

/** @param {string} token or "", to forget it */
export function storeToken(token) {
  isAccepted = false;
  if (token) sessionStorage.setItem(TOKEN_KEY, token);
  else sessionStorage.removeItem(TOKEN_KEY);
}

/**
 * @param {string} path
 * @param {string} [method]
 */
export async function fetchFromServer(path, method = "GET") {
  const token = sessionStorage.getItem(TOKEN_KEY);
  // A header value is a byte string, so each UTF-8 byte becomes one character.
  const bytes = String.fromCharCode(...new TextEncoder().encode(token ?? ""));
  const headers = new Headers(token ? { authorization: `Bearer ${bytes}` } : {});
  const response = await fetch(path, { method, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new ApiError((await response.json()).error);
  return response;
}

/**
 * @param {string} path relative to /api/v1/
 * @param {string} [method]
 */
export async function callApi(path, method) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const answer = await (await fetchFromServer(`api/v1/${path}`, method)).json();
  // An answer that comes after signing out must not reach the screen.
  if (token !== sessionStorage.getItem(TOKEN_KEY)) throw new ApiError({ code: "signed_out", message: "signed out" });
  isAccepted = true;
  return answer;
}
