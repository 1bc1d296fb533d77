// The status page's main loop: polls the server once a second, and shows what the visitor has access to.
import { byId, inputById, setText } from "../dom.js";
import { serverButtons } from "./actions.js";
import { ApiError, callApi, explain, fetchFromServer, hasToken, isSignedIn, storeToken } from "./api.js";
import { showFigures } from "./figures.js";
import { clearMatches, showAllMatches, showPublicMatches } from "./matches.js";
import { clearPlayers, refreshPlayers } from "./players.js";
import { extendPlots } from "./plots.js";
import { Interval, Reading } from "./reading.js";
import { clearRecords, refreshRecords } from "./records.js";

const REFRESH_MS = 1000;

/** Undefined until the server has responded. @type {boolean | undefined} */
let hasApi;
/** @type {Reading | undefined} */
let previous;
let wake = () => {};

/** @param {string} text */
function showError(text) {
  byId("trouble").hidden = !text;
  setText(byId("trouble"), text);
}

/** @param {string} condition */
function showCondition(condition) {
  byId("condition").hidden = !condition;
  byId("condition").dataset.condition = condition;
  setText(byId("condition"), condition);
  byId("live").classList.toggle("stale", condition === "Not answering");
}

/** Returns the request's error code, or "" if it succeeded. @param {Promise<unknown>} request */
function errorCodeOf(request) {
  return request.then(() => "", (error) => (error instanceof ApiError ? error.code : Promise.reject(error)));
}

async function showMetrics() {
  const response = await fetchFromServer("metrics");
  const now = new Reading(await response.text(), Date.parse(response.headers.get("date") ?? ""));
  const before = previous?.value("process_start_time_seconds") === now.value("process_start_time_seconds") && previous;
  const interval = before ? new Interval(before, now) : undefined;
  previous = now;
  showFigures(now, interval);
  if (interval) extendPlots(interval);
  byId("live").hidden = false;
  const isStalled = await errorCodeOf(fetchFromServer("healthz"));
  showCondition(isStalled ? "Stalled" : now.value("tickbox_draining") ? "Draining" : "Running");
}

function showAccess() {
  byId("sign-in").hidden = isSignedIn() || !(hasApi || hasToken());
  byId("api-off").hidden = hasApi !== false;
  document.body.classList.toggle("signed-in", isSignedIn());
}

/** Takes all that only an admin may see off the screen at once, whether or not the server answers. */
function signOut() {
  storeToken("");
  for (const clear of [clearMatches, clearPlayers, clearRecords]) clear();
  setText(byId("outcome"), "");
  showError("");
  showAccess();
}

/** @param {unknown} error */
function recover(error) {
  const code = error instanceof ApiError ? error.code : "";
  if (!code || code === "draining") {
    previous = undefined;
    showCondition("Not answering");
    if (hasToken() && !isSignedIn()) showError("The server is not answering, so the token has not been checked.");
  } else if (!hasToken()) {
    byId("live").hidden = true;
    showCondition("");
  } else if (code !== "signed_out") {
    // Retrying a wrong token each second would hit this address's limit. Any other refusal may pass.
    if (code === "token_invalid" || code === "api_off") signOut();
    hasApi = code !== "api_off";
    showError(explain(error));
  }
}

async function refresh() {
  if (hasToken()) {
    const { keeps_data: keepsData, restart_refused: refusal } = await callApi("status");
    hasApi = true;
    showError(refusal ? `The last restart was refused: ${refusal}` : "");
    await Promise.all([showAllMatches(), showMetrics(), refreshPlayers(), refreshRecords(keepsData)]);
  } else {
    hasApi ||= (await errorCodeOf(callApi("status"))) !== "api_off"; // a restart may turn it on
    await showMetrics();
    await showPublicMatches();
  }
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  storeToken(inputById("token").value.trim());
  inputById("token").value = "";
  showError("");
  wake();
});
byId("sign-out").addEventListener("click", () => {
  signOut();
  wake();
});
byId("sign-out").before(...serverButtons());

for (;;) {
  const delay = new Promise((resolve) => {
    wake = () => resolve(undefined);
    setTimeout(resolve, REFRESH_MS);
  });
  await refresh().catch(recover);
  showAccess();
  await delay;
}
