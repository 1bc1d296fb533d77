// The status page's main loop: polls the server once a second, and shows what the visitor has access to.
import { byId, inputById, setText } from "../dom.js";
import { toSentence } from "../format.js";
import { ApiError, fetchFromServer, callApi, hasToken, storeToken } from "./api.js";
import { showFigures } from "./figures.js";
import { showAllMatches, showPublicMatches } from "./matches.js";
import { extendPlots } from "./plots.js";
import { Interval, Reading } from "./reading.js";
import { refreshRoster } from "./roster.js";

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
  const now = new Reading(await (await fetchFromServer("metrics")).text());
  const before = previous?.value("process_start_time_seconds") === now.value("process_start_time_seconds") && previous;
  const interval = before ? new Interval(before, now) : undefined;
  previous = now;
  showFigures(now, interval);
  if (interval) extendPlots(interval);
  byId("live").hidden = false;
  const isStalled = await errorCodeOf(fetchFromServer("healthz"));
  showCondition(isStalled ? "Stalled" : now.value("tickbox_draining") ? "Draining" : "Running");
}

/** @param {unknown} error */
function recover(error) {
  if (!(error instanceof ApiError) || error.code === "draining") {
    previous = undefined;
    showCondition("Not answering");
  } else if (hasToken()) {
    // Retrying a wrong token each second would hit this address's rate limit.
    storeToken("");
    hasApi = error.code !== "api_off";
    showError(toSentence(error.message));
  } else {
    byId("live").hidden = true;
    showCondition("");
  }
}

async function refresh() {
  if (hasToken()) {
    await showAllMatches();
    hasApi = true;
    await Promise.all([showMetrics(), refreshRoster()]);
  } else {
    hasApi ??= (await errorCodeOf(callApi("status"))) !== "api_off";
    await showMetrics();
    await showPublicMatches();
  }
}

/** @param {string} token */
function signIn(token) {
  storeToken(token);
  inputById("token").value = "";
  showError("");
  wake();
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(inputById("token").value.trim());
});
byId("sign-out").addEventListener("click", () => signIn(""));

for (;;) {
  const delay = new Promise((resolve) => {
    wake = () => resolve(undefined);
    setTimeout(resolve, REFRESH_MS);
  });
  await refresh().catch(recover);
  byId("sign-in").hidden = hasToken() || !hasApi;
  byId("sign-out").hidden = !hasToken();
  byId("api-off").hidden = hasApi !== false;
  await delay;
}
